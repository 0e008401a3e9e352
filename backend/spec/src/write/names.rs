//! Writes names with variables, so that a spec that is promoted does not point back at dev.

use super::Value;
use crate::{
    Kind, Name, ObjectName, Variables, same_name,
    sql::{Token, quote, tokens},
};

/// Turns the model into values. The default one writes every name in full.
#[derive(Debug, Clone, Default)]
pub struct Writer {
    /// A catalog or a `catalog.schema`, and how to write it. The first that fits a name is used.
    pub(crate) prefixes: Vec<(String, String)>,
}

impl Writer {
    /// Writes `catalog` as the variable that has it for a value, if there is one.
    pub fn for_catalog(catalog: &str, variables: &Variables) -> Self {
        let fitting = variables.iter().filter(|(_, value)| same_name(value, catalog));
        let variable = fitting.min_by_key(|(name, _)| *name != "catalog");
        let prefix = variable.map(|(name, value)| (value.clone(), format!("${{{name}}}")));
        Self { prefixes: prefix.into_iter().collect() }
    }

    pub fn name(&self, name: &Name) -> Value {
        let schema = name.schema();
        let parts = [schema.catalog(), schema.schema()].into_iter();
        let parts = parts.chain(name.as_object().map(ObjectName::name));
        let full = parts.map(quote_part).collect::<Vec<_>>().join(".");
        let shortened = self.prefixes.iter().find_map(|(prefix, written)| {
            let rest = full.strip_prefix(&prefix.to_lowercase())?;
            rest.starts_with('.').then(|| format!("{written}{rest}"))
        });
        shortened.map_or_else(|| Value::text(&full), |written| Value::spelt(&full, written))
    }

    pub fn object_name(&self, name: &ObjectName) -> Value {
        self.name(&name.clone().into())
    }

    /// The SQL of an object of `kind`, with the variable at the start of each full name.
    ///
    /// Queries are compared as text, so a catalog in another letter case has to stay as it is.
    pub fn sql(&self, sql: &str, kind: Kind) -> String {
        let Some((catalog, written)) = self.prefixes.last() else { return sql.to_owned() };
        let dots = if kind == Kind::Schema { 1 } else { 2 };
        let tokens: Vec<Token> = tokens(sql).collect();
        let is_dot = |token: Option<&Token>| token.is_some_and(|token| token.is("."));

        let (mut result, mut copied) = (String::new(), 0);
        for (at, token) in tokens.iter().enumerate() {
            let starts_name = !is_dot(tokens[..at].last())
                && (0..dots).all(|dot| is_dot(tokens.get(at + 2 * dot + 1)));
            if starts_name && token.name().as_ref() == Some(catalog) {
                result += &sql[copied..token.span.start];
                result += &token.text.replacen(catalog, written, 1);
                copied = token.span.end;
            }
        }
        result + &sql[copied..]
    }
}

/// Only a part that could be misread gets backticks, because stevin takes them for part of a name.
fn quote_part(part: &str) -> String {
    if part.starts_with('`') || part.trim() != part { quote(part) } else { part.to_owned() }
}
