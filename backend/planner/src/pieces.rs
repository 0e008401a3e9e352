//! Tells the columns and fields in an expression from its other words.

use polder_spec::{Expression, same_name};
use sqlparser::{
    dialect::DatabricksDialect,
    keywords::Keyword,
    tokenizer::{Location, Token, Tokenizer, Word},
};

use crate::fields::fold;

/// The keywords that stand between two values.
const INFIXES: &[&str] = &[
    "and", "between", "div", "else", "for", "from", "ilike", "in", "like", "or", "placing",
    "regexp", "rlike", "then", "when", "zone",
];
const CONSTANTS: &[&str] = &["null", "true", "false"];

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

pub fn pieces(expression: &Expression) -> Vec<Piece<'_>> {
    let mut rest = expression.0.as_str();
    let Ok(tokens) = Tokenizer::new(&DatabricksDialect {}, rest).tokenize_with_location() else {
        return vec![Piece { written: rest, role: Role::Other }];
    };
    let is_solid = |token: &&Token| !matches!(token, Token::Whitespace(_));
    let solid = Vec::from_iter(tokens.iter().map(|token| &token.token).filter(is_solid));
    let mut roles = roles(&solid, &expression.columns()).into_iter();
    let mut pieces = Vec::new();
    for token in &tokens {
        let written;
        (written, rest) = rest.split_at(length(rest, token.span.start, token.span.end));
        let role = if is_solid(&&token.token) { roles.next() } else { None };
        pieces.push(Piece { written, role: role.unwrap_or(Role::Other) });
    }
    pieces
}

/// Few keywords are reserved: `CASE WHEN end > 0 THEN end END` reads a column twice. A keyword can
/// be a column only where a value may start. `parsed` are the columns that the parser found, if any.
fn roles(tokens: &[&Token], parsed: &[String]) -> Vec<Role> {
    let is_ruled_out =
        |word: &Word| !parsed.is_empty() && !parsed.iter().any(|it| same_name(it, &word.value));
    let (mut roles, mut follows_value) = (Vec::new(), false);
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..at], tokens.get(at + 1).copied());
        let role;
        (role, follows_value) = match token {
            Token::Word(word) if word.keyword == Keyword::NoKeyword => {
                (name_role(word, before, after), true)
            }
            Token::Word(_) if follows_value => (Role::Other, !is_one_of(token, INFIXES)),
            Token::Word(word) if before.last() == Some(&&Token::Period) => {
                (name_role(word, before, after), true)
            }
            Token::Word(_) if is_prefix(token, before, after) => (Role::Other, false),
            Token::Word(word) if is_ruled_out(word) || is_one_of(token, CONSTANTS) => {
                (Role::Other, true)
            }
            Token::Word(word) => (name_role(word, before, after), true),
            _ => {
                (Role::Other, is_literal(token) || matches!(token, Token::RParen | Token::RBracket))
            }
        };
        roles.push(role);
    }
    roles
}

fn name_role(word: &Word, before: &[&Token], after: Option<&Token>) -> Role {
    match (before, after) {
        // A function, the type of a literal as in `DATE '…'`, and the type of a cast.
        (_, Some(Token::LParen | Token::SingleQuotedString(_))) => Role::Other,
        ([.., Token::DoubleColon], _) => Role::Other,
        ([.., last], _) if is_one_of(last, &["as"]) => Role::Other,
        // The unit of `INTERVAL 1 DAY`, and the part of `EXTRACT(DAY FROM …)`.
        ([.., last], _) if is_literal(last) => Role::Other,
        ([.., function, Token::LParen], _) if is_one_of(function, &["extract"]) => Role::Other,
        ([.., Token::Period], _) => Role::Field(word.value.clone()),
        _ => Role::Column(word.value.clone()),
    }
}

/// Whether a keyword that stands where a value may start only leads up to one.
fn is_prefix(token: &Token, before: &[&Token], after: Option<&Token>) -> bool {
    let follows = |words| before.last().is_some_and(|last| is_one_of(last, words));
    let precedes_value = after.is_some_and(|next| match next {
        Token::Word(_) => {
            !is_one_of(next, INFIXES) && !is_one_of(next, &["is", "not", "end", "as"])
        }
        _ => is_literal(next),
    });
    is_one_of(token, &["not", "case", "distinct", "select"])
        || (is_one_of(token, &["when"]) && follows(&["case"]))
        || (is_one_of(token, &["interval", "both", "leading", "trailing"]) && precedes_value)
}

fn is_one_of(token: &Token, keywords: &[&str]) -> bool {
    let Token::Word(Word { value, quote_style: None, .. }) = token else { return false };
    keywords.iter().any(|keyword| value.eq_ignore_ascii_case(keyword))
}

fn is_literal(token: &Token) -> bool {
    matches!(token, Token::Number(..) | Token::SingleQuotedString(_) | Token::DoubleQuotedString(_))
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
