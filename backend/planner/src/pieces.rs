//! Tells the columns and fields in an expression from its other words.

use polder_spec::Expression;
use sqlparser::{
    dialect::DatabricksDialect,
    keywords::Keyword,
    tokenizer::{Location, Token, Tokenizer},
};

use crate::fields::fold;

/// The folded names of the columns that `expression` reads.
pub fn columns_read(expression: &Expression) -> Vec<String> {
    let columns = pieces(expression).into_iter().filter_map(|piece| match piece.role {
        Role::Column(name) => Some(fold(&name)),
        Role::Field(_) | Role::Other => None,
    });
    columns.collect()
}

/// A token of an expression. Working on tokens keeps the text as it was written, and serves for
/// expressions that the parser does not know.
pub struct Piece<'a> {
    pub written: &'a str,
    pub role: Role,
}

pub enum Role {
    Column(String),
    /// Follows a dot.
    Field(String),
    Other,
}

pub fn pieces(Expression(text): &Expression) -> Vec<Piece<'_>> {
    let Ok(tokens) = Tokenizer::new(&DatabricksDialect {}, text).tokenize_with_location() else {
        return vec![Piece { written: text, role: Role::Other }];
    };
    let is_solid = |token: &&Token| !matches!(token, Token::Whitespace(_));
    let mut rest = text.as_str();
    let mut pieces = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let written;
        (written, rest) = rest.split_at(length(rest, token.span.start, token.span.end));
        let role = match &token.token {
            Token::Word(word) => role(
                &word.value,
                tokens[..at].iter().rev().map(|token| &token.token).find(is_solid),
                tokens[at + 1..].iter().map(|token| &token.token).find(is_solid),
            ),
            _ => Role::Other,
        };
        pieces.push(Piece { written, role });
    }
    pieces
}

fn role(word: &str, before: Option<&Token>, after: Option<&Token>) -> Role {
    match (before, after) {
        // A function, the type of a literal as in `DATE '…'`, and the type of a cast.
        (_, Some(Token::LParen | Token::SingleQuotedString(_))) => Role::Other,
        (Some(Token::DoubleColon), _) => Role::Other,
        (Some(Token::Word(before)), _) if before.keyword == Keyword::AS => Role::Other,
        // The unit of `INTERVAL 1 DAY`, and the part of `EXTRACT(DAY FROM …)`.
        (Some(Token::Number(..) | Token::SingleQuotedString(_)), _) => Role::Other,
        (Some(Token::LParen), Some(Token::Word(after))) if after.keyword == Keyword::FROM => {
            Role::Other
        }
        (Some(Token::Period), _) => Role::Field(word.to_owned()),
        _ => Role::Column(word.to_owned()),
    }
}

/// The number of bytes up to `end`, in a text that begins at `start`.
fn length(text: &str, start: Location, end: Location) -> usize {
    let mut at = start;
    for (offset, character) in text.char_indices() {
        if at == end {
            return offset;
        }
        at = match character {
            '\n' => Location::new(at.line + 1, 1),
            _ => Location::new(at.line, at.column + 1),
        };
    }
    text.len()
}
