//! Steps through tokens, for the parsers of types and of SQL specs.

use super::{Token, TokenKind, text::code};
use crate::problem::{Problem, Span};

#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    /// Without comments.
    tokens: Vec<Token<'a>>,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: code(text).collect(), position: 0 }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.tokens.get(self.position).copied()
    }

    pub fn advance(&mut self) -> Option<Token<'a>> {
        self.peek().inspect(|_| self.position += 1)
    }

    /// The span of the next token, or the end of the last if there is none.
    pub fn here(&self) -> Span {
        self.peek().map_or(Span::at(self.previous().end), |token| token.span)
    }

    /// The span of the token that was taken last.
    pub fn previous(&self) -> Span {
        self.tokens[..self.position].last().map(|token| token.span).unwrap_or_default()
    }

    /// Whether the keywords or symbols of `phrase`, which has spaces between them, come next.
    pub fn is_at(&self, phrase: &str) -> bool {
        let mut ahead = self.tokens[self.position..].iter();
        phrase.split(' ').all(|word| ahead.next().is_some_and(|token| token.is(word)))
    }

    /// Takes `phrase` if it comes next.
    pub fn eat(&mut self, phrase: &str) -> bool {
        let is_next = self.is_at(phrase);
        if is_next {
            self.position += phrase.split(' ').count();
        }
        is_next
    }

    pub fn expect(&mut self, phrase: &str) -> Result<(), Problem> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    /// Takes the next token if `read` makes something of it.
    pub fn take<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(Token<'a>) -> Option<T>,
    ) -> Result<T, Problem> {
        let value = self.peek().and_then(read).ok_or_else(|| self.expected(what))?;
        self.position += 1;
        Ok(value)
    }

    pub fn name(&mut self) -> Result<String, Problem> {
        self.take("a name", |token| token.name().filter(|name| !name.is_empty()))
    }

    pub fn string(&mut self) -> Result<String, Problem> {
        self.take("text in quotes", |token| token.string(|escaped, text| text.push(escaped)))
    }

    pub fn integer(&mut self) -> Result<i64, Problem> {
        let sign = if self.eat("-") { "-" } else { "" };
        self.take("a number", |token| format!("{sign}{}", token.text).parse().ok())
    }

    /// Passes a pair of brackets, and gives the span of what is between them.
    pub fn bracketed(&mut self) -> Result<Span, Problem> {
        self.expect("(")?;
        let span = self.skip_until(|at| at.is_at(")"));
        self.expect(")")?;
        Ok(span)
    }

    /// Items with commas between them, up to and including `close`.
    pub fn list_until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Passes tokens until `is_end` holds outside the brackets opened on the way, and gives their span.
    pub fn skip_until(&mut self, is_end: impl Fn(&Self) -> bool) -> Span {
        let start = self.here().start;
        let mut depth = 0usize;
        while (depth > 0 || !is_end(self))
            && let Some(token) = self.advance()
        {
            depth = (depth + usize::from(token.is("("))).saturating_sub(token.is(")").into());
        }
        Span::new(start, self.previous().end.max(start))
    }

    pub fn source(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn expected(&self, what: &str) -> Problem {
        let found = match self.peek() {
            None => "nothing more".to_owned(),
            Some(Token { kind: TokenKind::Unclosed, .. }) => {
                "a quote or a comment that is never closed".to_owned()
            }
            Some(token) => format!("`{}`", token.text),
        };
        Problem::error(self.here(), format!("expected {what}, and found {found}"))
    }
}
