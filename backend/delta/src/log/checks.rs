//! Checks as the log spells them. Spark and delta-rs read the same text by different rules:
//! `"A"` is a string to one and a column to the other, and only Spark ignores a name's case.

use polder_spec::{Expression, Table};
use sqlparser::{
    dialect::DatabricksDialect,
    tokenizer::{Token, Tokenizer},
};

/// A stored check in Databricks SQL. delta-rs puts double quotes around any name that is not
/// plain lower case, so one of those that names a column is that column.
pub fn read(stored: &str, table: &Table) -> Expression {
    let is_plain = |name: &str| name.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '_'));
    let is_column = |name: &str| table.columns.iter().any(|column| column.field.name == name);
    respelt(stored, |token| match token {
        Token::DoubleQuotedString(name) if !is_plain(&name) && is_column(&name) => {
            Token::make_word(&name, Some('`'))
        }
        other => other,
    })
}

/// The check in a spelling that means the same to both, as far as there is one.
pub fn portable(check: &Expression, table: &Table) -> Expression {
    let respelt = respelt(&check.0, |token| match token {
        Token::DoubleQuotedString(text) if !text.contains('\'') => Token::SingleQuotedString(text),
        Token::Word(mut word) => {
            if let Some(column) = table.column(&word.value) {
                word.value.clone_from(&column.field.name);
            }
            Token::Word(word)
        }
        other => other,
    });
    if respelt.canonical() == check.canonical() { respelt } else { check.clone() }
}

fn respelt(sql: &str, respell: impl Fn(Token) -> Token) -> Expression {
    let tokens = Tokenizer::new(&DatabricksDialect, sql).with_unescape(false).tokenize();
    let tokens = tokens.unwrap_or_default();
    let respelt: Vec<Token> = tokens.iter().cloned().map(respell).collect();
    let is_unchanged = respelt == tokens;
    Expression(if is_unchanged {
        sql.to_owned()
    } else {
        respelt.iter().map(Token::to_string).collect()
    })
}
