//! Reads the SQL that a catalog prints. Unlike a spec's, it may hold clauses that mean nothing
//! here, and those are passed over.

use super::{
    Cursor, TokenKind, tokens,
    types::{self, Colon},
};
use crate::{Column, DataType, Expression, Field, Fill, Identity, problem::Problem};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

/// The columns in the output of `SHOW CREATE TABLE`, without their tags and masks.
pub fn columns(statement: &str) -> Result<Vec<Column>, Unreadable> {
    let text = without_collations(statement);
    let mut cursor = Cursor::new(&text);
    cursor.skip_until(|at| at.is_at("("));
    let entries = cursor.expect("(").and_then(|()| cursor.list_until(")", entry));
    Ok(entries?.into_iter().flatten().collect())
}

pub fn data_type(text: &str) -> Result<DataType, Unreadable> {
    Ok(types::read(&mut Cursor::new(&without_collations(text)), Colon::Optional)?)
}

/// `None` for a constraint.
fn entry(cursor: &mut Cursor) -> Result<Option<Column>, Problem> {
    let is_at_end = |at: &Cursor| at.peek().is_none() || at.is_at(",") || at.is_at(")");
    if is_at_constraint(cursor) {
        cursor.skip_until(is_at_end);
        return Ok(None);
    }
    let mut column =
        Column::from(Field::new(cursor.name()?, types::read(cursor, Colon::Optional)?));
    let clauses = ["NOT NULL", "COMMENT", "DEFAULT", "GENERATED", "MASK"];
    let is_at_clause = |at: &Cursor| is_at_end(at) || clauses.iter().any(|it| at.is_at(it));
    while !is_at_end(cursor) {
        if cursor.eat("NOT NULL") {
            column.field.nullable = false;
        } else if cursor.eat("COMMENT") {
            column.field.comment = Some(cursor.take("text in quotes", |it| it.string(unescape))?);
        } else if cursor.eat("DEFAULT") {
            let span = cursor.skip_until(is_at_clause);
            column.fill = Some(Fill::Default(Expression(cursor.source(span).to_owned())));
        } else if cursor.eat("GENERATED") {
            column.fill = Some(generation(cursor)?);
        } else {
            // Such as a mask, which Unity Catalog is asked for, and whose name may hold a keyword.
            cursor.advance();
            cursor.skip_until(|at| is_at_clause(at) && at.source(at.previous()) != ".");
        }
    }
    Ok(Some(column))
}

/// Reserved words are printed bare, so a column may be called `constraint`.
fn is_at_constraint(cursor: &Cursor) -> bool {
    let is_at_rule =
        |at: &Cursor| ["PRIMARY KEY", "FOREIGN KEY", "CHECK ("].iter().any(|it| at.is_at(it));
    if !cursor.is_at("CONSTRAINT") {
        return is_at_rule(cursor);
    }
    let mut ahead = cursor.clone();
    ahead.advance();
    ahead.advance();
    is_at_rule(&ahead)
}

fn generation(cursor: &mut Cursor) -> Result<Fill, Problem> {
    let always = !cursor.eat("BY DEFAULT");
    cursor.expect(if always { "ALWAYS AS" } else { "AS" })?;
    if !cursor.eat("IDENTITY") {
        let span = cursor.bracketed()?;
        return Ok(Fill::Generated(Expression(cursor.source(span).to_owned())));
    }
    let has_options = cursor.eat("(");
    let mut option = |phrase| if cursor.eat(phrase) { cursor.integer() } else { Ok(1) };
    let identity =
        Identity { always, start: option("START WITH")?, increment: option("INCREMENT BY")? };
    if has_options {
        cursor.expect(")")?;
    }
    Ok(Fill::Identity(identity))
}

fn unescape(escaped: char, text: &mut String) {
    match escaped {
        'b' => text.push('\u{8}'),
        'Z' => text.push('\u{1a}'),
        '%' | '_' => text.extend(['\\', escaped]),
        other => text.push(other),
    }
}

/// Every string type is printed with its collation, which is no part of a shape.
fn without_collations(text: &str) -> String {
    let all: Vec<_> = tokens(text).collect();
    let (mut kept, mut from) = (String::new(), 0);
    for [before, keyword, name] in all.array_windows() {
        let follows_type = before.is("STRING") || before.is(")");
        if follows_type && keyword.is("COLLATE") && name.kind == TokenKind::Word {
            kept.push_str(&text[from..before.span.end]);
            from = name.span.end;
        }
    }
    kept + &text[from..]
}

impl From<Problem> for Unreadable {
    fn from(problem: Problem) -> Self {
        Self(problem.message)
    }
}
