//! Splits SQL where Databricks does.
//!
//! Whether a `;` is inside a string decides whether a spec could add a statement. sqlparser's
//! tokenizer reads `r'\'` and a comment that ends in `\` otherwise than Databricks, so it cannot say.

use crate::problem::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A run of letters, digits and `_`: a keyword, a name or a piece of a number.
    Word,
    /// A name in backticks.
    Quoted,
    String,
    Comment,
    /// Any other single character.
    Symbol,
    /// A string, quoted name or comment that runs to the end of the text.
    Unclosed,
}

/// Every token but white space.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (kind, length) = scan(rest)?;
        let (kind, length) = length.map_or((TokenKind::Unclosed, rest.len()), |n| (kind, n));
        let start = text.len() - rest.len();
        let token;
        (token, rest) = rest.split_at(length);
        Some(Token { kind, text: token, span: Span::new(start, start + length) })
    })
}

impl Token<'_> {
    /// Whether this is the keyword or the symbol `text`, in any case.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Symbol)
            && self.text.eq_ignore_ascii_case(text)
    }

    /// The name that a word or a quoted name stands for.
    pub fn name(&self) -> Option<String> {
        match self.kind {
            TokenKind::Word => Some(self.text.to_owned()),
            TokenKind::Quoted => Some(self.text[1..self.text.len() - 1].replace("``", "`")),
            _ => None,
        }
    }

    /// The text that a string stands for. `other` writes an escape other than `\n \t \r \0 \\ \' \"`.
    pub fn string(&self, other: impl Fn(char, &mut String)) -> Option<String> {
        if self.kind != TokenKind::String {
            return None;
        }
        let quoted = &self.text[..self.text.len() - 1];
        if let Some(raw) = quoted.strip_prefix(['r', 'R']) {
            return Some(raw[1..].to_owned());
        }
        let mut characters = quoted.chars();
        let quote = characters.next()?;
        let mut value = String::new();
        while let Some(character) = characters.next() {
            if character != '\\' && character != quote {
                value.push(character);
                continue;
            }
            match characters.next()? {
                'n' => value.push('\n'),
                't' => value.push('\t'),
                'r' => value.push('\r'),
                '0' => value.push('\0'),
                escaped @ ('\\' | '\'' | '"') => value.push(escaped),
                escaped => other(escaped, &mut value),
            }
        }
        Some(value)
    }
}

/// The kind of the token that `text` starts with, and its length unless it is not closed.
fn scan(text: &str) -> Option<(TokenKind, Option<usize>)> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let first = text.chars().next()?;
    Some(match text.as_bytes() {
        [b'-', b'-', ..] => (TokenKind::Comment, Some(line_comment(text))),
        // A hint is made of tokens, and a string in it may hold `*/`.
        [b'/', b'*', b'+', ..] => (TokenKind::Symbol, Some(3)),
        [b'/', b'*', ..] => (TokenKind::Comment, block_comment(text.as_bytes())),
        [b'r' | b'R', quote @ (b'\'' | b'"'), rest @ ..] => {
            (TokenKind::String, rest.iter().position(|byte| byte == quote).map(|end| end + 3))
        }
        [b'\'' | b'"', ..] => (TokenKind::String, quoted(text.as_bytes())),
        [b'`', ..] => (TokenKind::Quoted, quoted(text.as_bytes())),
        _ if is_in_word(first) => {
            (TokenKind::Word, Some(text.find(|c| !is_in_word(c)).unwrap_or(text.len())))
        }
        _ => (TokenKind::Symbol, Some(first.len_utf8())),
    })
}

fn quoted(text: &[u8]) -> Option<usize> {
    let quote = text[0];
    let mut at = 1;
    loop {
        match *text.get(at)? {
            b'\\' if quote != b'`' => at += 2,
            byte if byte != quote => at += 1,
            _ if text.get(at + 1) == Some(&quote) => at += 2,
            _ => return Some(at + 1),
        }
    }
}

/// A backslash at the end of the line carries the comment on to the next.
fn line_comment(text: &str) -> usize {
    let ends = |&(at, end): &(usize, &str)| end == "\r" || !text[..at].ends_with('\\');
    text.match_indices(['\r', '\n']).find(ends).map_or(text.len(), |(at, _)| at)
}

fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.get(at..at + 2)? {
            b"/*" if text.get(at + 2) != Some(&b'+') => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}
