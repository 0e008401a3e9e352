//! Parses the `CREATE` of an SQL spec, and the `ALTER … SET TAGS` and `GRANT` after it.

use indexmap::IndexMap;

use super::{
    builder::{Keys, Tree},
    table,
};
use crate::{
    Grants, Kind,
    model::fold_case,
    problem::{Problem, Span},
    sql::{
        self, Cursor, TokenKind,
        types::{self, Colon},
    },
};

pub(super) fn parse(text: &str) -> Result<Tree, Problem> {
    let cursor = &mut Cursor::new(text);
    let start = cursor.here();
    if cursor.peek().is_none() {
        return Err(Problem::error(start, "there is nothing in this file"));
    }
    cursor.expect("CREATE")?;
    cursor.eat("OR REPLACE");
    let Some(kind) = kind(cursor) else {
        return Err(cursor.expected("`TABLE`, `VIEW`, `FUNCTION` or `SCHEMA`"));
    };
    cursor.eat("IF NOT EXISTS");
    let (name, name_span) = dotted_name(cursor)?;
    let mut keys = match kind {
        Kind::Table => table::parse(cursor)?,
        Kind::View => view(cursor)?,
        Kind::Function => function(cursor)?,
        Kind::Schema => Vec::from_iter(comment(cursor)?),
        Kind::Volume => return Err(only_yaml(start, "a volume")),
    };
    let mut sequel = Sequel { kind, name: &name, tags: Vec::new(), grants: IndexMap::new() };
    sequel.parse(cursor)?;
    keys.extend(sequel.into_keys());
    let name = (kind.to_string(), Tree::text(&name, name_span));
    let keys = keys.into_iter().map(|(key, value)| (key.to_owned(), value));
    Ok(Tree::mapping(std::iter::once(name).chain(keys), start))
}

fn kind(cursor: &mut Cursor) -> Option<Kind> {
    let kinds = [Kind::Table, Kind::View, Kind::Function, Kind::Schema, Kind::Volume];
    let kind = kinds.into_iter().find(|kind| cursor.eat(&kind.to_string()));
    kind.or_else(|| cursor.eat("DATABASE").then_some(Kind::Schema))
}

fn view(cursor: &mut Cursor) -> Result<Keys, Problem> {
    if cursor.is_at("(") {
        let message = "a view's column list is not supported; name the columns in the query";
        return Err(Problem::error(cursor.here(), message));
    }
    let mut keys = Keys::new();
    while !cursor.eat("AS") {
        let clause = shared_clause(cursor)?;
        keys.push(clause.ok_or_else(|| cursor.expected("`COMMENT`, `TBLPROPERTIES` or `AS`"))?);
    }
    keys.push(("query", rest_of_statement(cursor)));
    Ok(keys)
}

fn function(cursor: &mut Cursor) -> Result<Keys, Problem> {
    let parameters = list(cursor, |cursor| {
        let name = name(cursor)?;
        let span = name.span;
        Ok(Tree::mapping([("name", name), ("type", data_type(cursor)?)], span))
    })?;
    cursor.expect("RETURNS")?;
    if cursor.is_at("TABLE") {
        return Err(Problem::error(
            cursor.here(),
            "a function that returns a table is not supported",
        ));
    }
    let mut keys = vec![("parameters", parameters), ("returns", data_type(cursor)?)];
    // Databricks works these out from the body.
    let implied =
        ["LANGUAGE SQL", "DETERMINISTIC", "NOT DETERMINISTIC", "CONTAINS SQL", "READS SQL DATA"];
    while !cursor.eat("RETURN") {
        if implied.iter().any(|clause| cursor.eat(clause)) {
            continue;
        }
        if cursor.is_at("LANGUAGE") || cursor.is_at("AS") {
            return Err(Problem::error(cursor.here(), "only SQL functions are supported"));
        }
        keys.push(comment(cursor)?.ok_or_else(|| cursor.expected("`COMMENT` or `RETURN`"))?);
    }
    keys.push(("body", rest_of_statement(cursor)));
    Ok(keys)
}

/// The statements after the `CREATE`.
struct Sequel<'a> {
    kind: Kind,
    name: &'a str,
    tags: Vec<(String, Tree)>,
    /// Each principal with all its privileges, however many statements give them.
    grants: IndexMap<String, (Tree, Vec<Tree>)>,
}

impl Sequel<'_> {
    fn parse(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        while cursor.peek().is_some() {
            cursor.expect(";")?;
            if cursor.eat("ALTER") {
                self.set_tags(cursor)?;
            } else if cursor.eat("GRANT") {
                self.grant(cursor)?;
            } else if cursor.peek().is_some_and(|token| !token.is(";")) {
                let help = "a spec is one CREATE, then ALTER … SET TAGS and GRANT on that object";
                return Err(cursor.expected("`ALTER` or `GRANT`").help(help));
            }
        }
        Ok(())
    }

    fn set_tags(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        self.same_object(cursor)?;
        if cursor.is_at("ALTER") || cursor.is_at("CHANGE") {
            return Err(only_yaml(cursor.here(), "a column's tags or mask"));
        }
        if self.kind == Kind::Schema {
            return Err(only_yaml(cursor.here(), "a schema's tags or owner"));
        }
        cursor.expect("SET TAGS").map_err(|problem| {
            problem.help("state the rest in the CREATE, or use YAML for an owner or a row filter")
        })?;
        self.tags.extend(entries(cursor)?);
        Ok(())
    }

    fn grant(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let privileges = cursor.list_until("ON", |cursor| {
            let span = cursor.skip_until(|at| [",", "ON", ";"].iter().any(|end| at.is_at(end)));
            Ok(Tree::text(cursor.source(span), span))
        })?;
        if privileges.is_empty() {
            return Err(Problem::error(cursor.previous(), "expected a privilege before `ON`"));
        }
        self.same_object(cursor)?;
        cursor.expect("TO")?;
        let principal = cursor.name().or_else(|problem| cursor.string().or(Err(problem)))?;
        let new = (Tree::text(&principal, cursor.previous()), Vec::new());
        self.grants.entry(Grants::principal_key(&principal)).or_insert(new).1.extend(privileges);
        Ok(())
    }

    fn same_object(&self, cursor: &mut Cursor) -> Result<(), Problem> {
        let start = cursor.here();
        let kind = kind(cursor).unwrap_or(Kind::Table);
        let (name, span) = dotted_name(cursor)?;
        let is_same_kind = kind == self.kind || (kind, self.kind) == (Kind::Table, Kind::View);
        if is_same_kind && fold_case(&name) == fold_case(self.name) {
            return Ok(());
        }
        let message =
            format!("this file is about the {} {}, and nothing else", self.kind, self.name);
        Err(Problem::error(start.to(span), message))
    }

    fn into_keys(self) -> Keys {
        let mut keys = Keys::new();
        if let Some(span) = self.tags.first().map(|(_, value)| value.span) {
            keys.push(("tags", Tree::mapping(self.tags, span)));
        }
        let grant = |(principal, privileges): (Tree, Vec<Tree>)| {
            let span = principal.span;
            let keys = [("principal", principal), ("privileges", Tree::list(privileges, span))];
            Tree::mapping(keys, span)
        };
        let grants: Vec<Tree> = self.grants.into_values().map(grant).collect();
        if let Some(span) = grants.first().map(|grant| grant.span) {
            keys.push(("grants", Tree::list(grants, span)));
        }
        keys
    }
}

/// A `COMMENT` or a `TBLPROPERTIES`, if one comes next.
pub(super) fn shared_clause(cursor: &mut Cursor) -> Result<Option<(&'static str, Tree)>, Problem> {
    let start = cursor.here();
    if !cursor.eat("TBLPROPERTIES") {
        return comment(cursor);
    }
    Ok(Some(("properties", Tree::mapping(entries(cursor)?, start))))
}

pub(super) fn comment(cursor: &mut Cursor) -> Result<Option<(&'static str, Tree)>, Problem> {
    let text = cursor.eat("COMMENT").then(|| cursor.string()).transpose()?;
    Ok(text.map(|text| ("comment", Tree::text(text, cursor.previous()))))
}

/// `('key' = 'value', …)`. Keys, numbers and booleans may go without quotes.
fn entries(cursor: &mut Cursor) -> Result<Vec<(String, Tree)>, Problem> {
    let text = |cursor: &mut Cursor| match cursor.peek().map(|token| token.kind) {
        Some(TokenKind::Quoted) => cursor.name(),
        _ if cursor.is_at("NULL") => Err(only_yaml(cursor.here(), "the removal of a key")),
        Some(TokenKind::Word) => {
            let start = cursor.here();
            cursor.advance();
            while cursor.eat(".") && cursor.name().is_ok() {}
            Ok(cursor.source(start.to(cursor.previous())).to_owned())
        }
        _ => cursor.string(),
    };
    cursor.expect("(")?;
    cursor.list_until(")", |cursor| {
        let start = cursor.here();
        let key = text(cursor)?;
        cursor.eat("=");
        Ok((key, Tree::text(text(cursor)?, start.to(cursor.previous()))))
    })
}

/// A query or a body, exactly as it was written.
fn rest_of_statement(cursor: &mut Cursor) -> Tree {
    let start = cursor.previous().end;
    let code = cursor.skip_until(|cursor| cursor.is_at(";"));
    let end = cursor.peek().map_or(code.end, |semicolon| semicolon.span.start).max(start);
    Tree::text(cursor.source(Span::new(start, end)).trim(), code)
}

/// A name with dots, as YAML would have it.
pub(super) fn dotted_name(cursor: &mut Cursor) -> Result<(String, Span), Problem> {
    let start = cursor.here();
    let mut parts = vec![sql::quote_if_needed(&cursor.name()?)];
    while cursor.eat(".") {
        parts.push(sql::quote_if_needed(&cursor.name()?));
    }
    if cursor.is_at("-") {
        return Err(Problem::error(cursor.here(), "a name that holds `-` needs backticks"));
    }
    Ok((parts.join("."), start.to(cursor.previous())))
}

pub(super) fn name(cursor: &mut Cursor) -> Result<Tree, Problem> {
    Ok(Tree::text(cursor.name()?, cursor.previous()))
}

pub(super) fn data_type(cursor: &mut Cursor) -> Result<Tree, Problem> {
    let start = cursor.here();
    let data_type = types::read(cursor, Colon::Optional)?;
    Ok(Tree::text(data_type.to_string(), start.to(cursor.previous())))
}

/// Items in brackets.
pub(super) fn list(
    cursor: &mut Cursor,
    item: impl FnMut(&mut Cursor) -> Result<Tree, Problem>,
) -> Result<Tree, Problem> {
    let start = cursor.here();
    cursor.expect("(")?;
    Ok(Tree::list(cursor.list_until(")", item)?, start.to(cursor.previous())))
}

pub(super) fn only_yaml(span: Span, what: &str) -> Problem {
    Problem::error(span, format!("only a YAML spec can state {what}"))
}
