//! Tells a spec's kind, and reads the kinds other than tables.

use super::{
    Context,
    column::Names,
    data_type::{self, Place},
    governance, keys, table,
};
use crate::{
    Declaration, Directives, Function, Kind, Name, Object, Parameter, Schema, SqlText, View,
    Volume,
    decode::{Fields, Item, closest, listed},
    problem::{Problem, Span},
    sql,
};

/// A spec whose kind is known.
pub(super) struct Head<'a> {
    pub kind: Kind,
    pub name: Option<Name>,
    pub name_span: Span,
    fields: Fields<'a>,
}

impl<'a> Head<'a> {
    pub fn read(root: Item<'a>) -> Option<Self> {
        let Some(mapping) = root.node.as_mapping() else {
            return root.mismatch("keys such as `table:`");
        };
        let is_present = |(kind, _): &&(Kind, _)| mapping.entry(&kind.to_string()).is_some();
        let Some(&(kind, shape)) = keys::KINDS.iter().find(is_present) else {
            root.decoder.report(no_kind(root));
            return None;
        };
        let fields = root.fields(shape)?;
        let written = fields.get(&kind.to_string())?;
        let name = match kind {
            Kind::Schema => written.parsed().map(Name::Schema),
            _ => written.parsed().map(Name::Object),
        };
        Some(Self { kind, name, name_span: written.span(), fields })
    }

    pub fn read_body(self, context: &mut Context) -> Option<(Declaration, Directives)> {
        let Self { kind, name, fields, .. } = self;
        let mut directives = Directives::default();
        let governance = governance::read(&fields, kind, &mut directives);
        let schema = name.as_ref().map(|name| name.schema().clone());
        let name = name.as_ref().and_then(Name::as_object).cloned();
        let object = match kind {
            Kind::Table => return table::read(fields, name, governance, directives, context),
            Kind::View => {
                let properties = governance::properties(&fields, &mut directives);
                let query = fields.read("query", query);
                Object::View(View { name: name?, query: query?, properties, governance })
            }
            Kind::Function => {
                let parameters = fields.read("parameters", parameters).unwrap_or_default();
                let returns = fields.read("returns", |item| data_type::read(item, Place::alone()));
                let body = fields.read("body", sql_text);
                let (name, returns, body) = (name?, returns?, body?);
                Object::Function(Function { name, parameters, returns, body, governance })
            }
            Kind::Schema => Object::Schema(Schema { name: schema?, governance }),
            Kind::Volume => Object::Volume(Volume { name: name?, governance }),
        };
        Some((Declaration::Object(object), directives))
    }
}

fn no_kind(root: Item) -> Problem {
    let kinds = ["table", "view", "function", "schema", "volume"];
    let misspelt = root.node.entries().iter().find_map(|entry| {
        Some(format!("did you mean `{}` for `{}`?", closest(&entry.key, kinds)?, entry.key))
    });
    let message = format!("a spec needs one of the keys {}", listed(kinds));
    Problem { help: misspelt, ..Problem::error(root.span(), message) }
}

fn sql_text(item: Item) -> Option<SqlText> {
    item.accept(sql::text::query(&item.text()?))
}

fn query(item: Item) -> Option<SqlText> {
    let query = sql_text(item)?;
    let left = query.0.find("${").and_then(|start| query.0[start..].split_inclusive('}').next());
    match left.filter(|left| left.ends_with('}')) {
        Some(left) => item.reject(format!("`{left}` is left in the query, and is no variable")),
        None => Some(query),
    }
}

fn parameters(list: Item) -> Option<Vec<Parameter>> {
    let mut names = Names::new("parameter");
    list.each(|item| {
        let fields = item.fields(&keys::PARAMETER)?;
        let name = fields.read("name", |name| names.add(name));
        let data_type = fields.read("type", |item| data_type::read(item, Place::alone()));
        Some(Parameter { name: name?, data_type: data_type? })
    })
}
