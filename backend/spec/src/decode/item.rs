//! One value of a file, read as text, a boolean, a list and so on.

use std::{collections::HashSet, fmt::Display, ops::RangeInclusive, str::FromStr};

use super::{Decoder, listed};
use crate::{
    Files,
    problem::{Problem, Span},
    source::{self, Source},
    variables::{self, Reference},
    yaml::{Entry, Node, ScalarStyle, Value},
};

#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub node: &'a Node,
    /// The nearest key above it. Empty at the root.
    pub key: &'a str,
    pub key_span: Span,
    pub decoder: &'a Decoder<'a>,
}

impl<'a> Item<'a> {
    pub fn span(self) -> Span {
        self.node.span
    }

    pub fn error(self, message: impl Into<String>) {
        self.decoder.report(Problem::error(self.span(), message));
    }

    pub fn warn(self, message: impl Into<String>) {
        self.decoder.report(Problem::warning(self.span(), message));
    }

    /// Reports an error at this value, and gives up on it.
    pub fn reject<T>(self, message: impl Into<String>) -> Option<T> {
        self.error(message);
        None
    }

    /// Reports an error at its key.
    pub fn forbid(self, message: impl Into<String>) {
        self.decoder.report(Problem::error(self.key_span, message));
    }

    /// The value, or else `None` with the error reported here.
    pub fn accept<T>(self, outcome: Result<T, impl Display>) -> Option<T> {
        outcome.map_err(|error| self.error(error.to_string())).ok()
    }

    /// The text as it was typed, with its variables filled in.
    pub fn text(self) -> Option<String> {
        let Some(text) = self.node.as_str() else {
            return self.mismatch("text");
        };
        self.fill(text, self.span())
    }

    /// Fills in the variables of `text`, and reports at `span` each one that has no value.
    pub fn fill(self, text: &str, span: Span) -> Option<String> {
        let Some(scope) = self.decoder.scope() else {
            return Some(text.to_owned());
        };
        let mut is_complete = true;
        let value = |reference: Reference| {
            let value = self.decoder.accept(scope.value(reference.name, span));
            is_complete &= value.is_some();
            Ok::<_, std::convert::Infallible>(value.unwrap_or_default())
        };
        let Ok(filled) = variables::fill(text, value);
        is_complete.then_some(filled)
    }

    /// Text that is more than spacing.
    pub fn non_blank(self) -> Option<String> {
        let text = self.text()?;
        if text.trim().is_empty() {
            return self.reject(format!("{} cannot be blank", self.subject()));
        }
        Some(text)
    }

    pub fn parsed<T: FromStr<Err: Display>>(self) -> Option<T> {
        self.accept(self.text()?.trim().parse())
    }

    /// The one of `words` that the text is, once `fold` has been over it.
    pub fn word(self, words: &[&'static str], fold: fn(&str) -> String) -> Option<&'static str> {
        let text = self.text()?;
        let found = words.iter().copied().find(|word| *word == fold(&text));
        if found.is_none() {
            let words_listed = listed(words.iter().copied());
            let message = format!("{} takes {words_listed}, and not `{text}`", self.subject());
            let problem = Problem::error(self.span(), message);
            self.decoder.report_unknown(problem, &text, words.iter().copied());
        }
        found
    }

    /// A path that is relative to `file`, as a path from the root of the files.
    pub fn path_beside(self, file: &str) -> Option<String> {
        let path = self.non_blank()?;
        source::beside(file, &path)
            .or_else(|| self.reject(format!("`{path}` must be relative to this file")))
    }

    /// The text of the file at `path`, which this value names.
    pub fn source(self, files: &dyn Files, path: &str, limit: usize) -> Option<Source> {
        let source = Source::read(files, path, limit);
        self.decoder.accept(source.map_err(|unread| unread.at(self.span(), path)))
    }

    pub fn boolean(self) -> Option<bool> {
        const EXPECTED: &str = "`true` or `false`";
        let Some(scalar) = self.node.as_scalar().filter(|scalar| !scalar.is_null()) else {
            return self.mismatch(EXPECTED);
        };
        match self.text()?.as_str() {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            "yes" | "Yes" | "YES" | "on" | "On" | "ON" if scalar.is_bare => Some(true),
            "no" | "No" | "NO" | "off" | "Off" | "OFF" if scalar.is_bare => Some(false),
            _ => self.mismatch(EXPECTED),
        }
    }

    pub fn integer(self) -> Option<i64> {
        let bare = self.node.as_scalar().filter(|scalar| scalar.is_bare);
        let number = bare.and_then(|scalar| scalar.text.replace('_', "").parse().ok());
        number.or_else(|| self.mismatch("a whole number without quotes"))
    }

    /// A whole number in `range`. It may have quotes, as a variable often does.
    pub fn count(self, range: RangeInclusive<u32>) -> Option<u32> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        if self.node.as_str().is_none() {
            return self.mismatch(&expected);
        }
        let number = self.text()?.trim().parse().ok().filter(|number| range.contains(number));
        number.or_else(|| self.mismatch(&expected))
    }

    pub fn list(self) -> Option<Vec<Self>> {
        match self.node.as_sequence() {
            Some(list) => Some(list.items.iter().map(|node| Self { node, ..self }).collect()),
            None => self.mismatch("a list"),
        }
    }

    pub fn non_empty_list(self) -> Option<Vec<Self>> {
        let items = self.list()?;
        if items.is_empty() {
            return self.reject(format!("{} cannot be empty", self.subject()));
        }
        Some(items)
    }

    /// Reads every item of a list, also after one that fails.
    pub fn each<T>(self, read: impl FnMut(Self) -> Option<T>) -> Option<Vec<T>> {
        let outcomes: Vec<Option<T>> = self.list()?.into_iter().map(read).collect();
        outcomes.into_iter().collect()
    }

    /// The values of a mapping whose keys are free. A repeated key is reported and left out.
    pub fn entries(self) -> Option<Vec<Self>> {
        let Some(mapping) = self.node.as_mapping() else {
            return self.mismatch("a mapping");
        };
        let mut seen = HashSet::new();
        let is_first = |value: &Self| {
            let is_first = seen.insert(value.key);
            if !is_first {
                value.forbid(format!("the key `{}` appears twice", value.key));
            }
            is_first
        };
        Some(mapping.entries.iter().map(|entry| self.child(entry)).filter(is_first).collect())
    }

    /// The value of `key` unless it is null, for a format whose other keys are not Polder's.
    pub fn get(self, key: &str) -> Option<Self> {
        let entry = self.node.as_mapping()?.entry(key)?;
        let is_null = entry.value.as_scalar().is_some_and(|scalar| scalar.is_null());
        (!is_null).then(|| self.child(entry))
    }

    pub(super) fn child(self, entry: &'a Entry) -> Self {
        Self { node: &entry.value, key: &entry.key, key_span: entry.key_span, ..self }
    }

    /// Reports that this is not what was `expected`.
    pub fn mismatch<T>(self, expected: &str) -> Option<T> {
        let found = match &*self.node.value {
            Value::Sequence(_) => "a list".to_owned(),
            Value::Mapping(_) => "a mapping".to_owned(),
            Value::Scalar(scalar) if scalar.style == ScalarStyle::Omitted => "nothing".to_owned(),
            Value::Scalar(scalar) if scalar.is_null() => "null".to_owned(),
            Value::Scalar(scalar) if scalar.is_bare => format!("`{}`", scalar.text),
            Value::Scalar(scalar) => format!("the text `{}`", scalar.text),
        };
        let help = match (expected, self.node.as_str()) {
            ("a list", Some(text)) if text.len() < 40 => Some(format!("write `[{text}]`")),
            ("text", _) if found != "nothing" => Some("put it in quotes if it is text".to_owned()),
            _ => None,
        };
        let message = format!("expected {expected} in {}, and found {found}", self.subject());
        self.decoder.report(Problem { help, ..Problem::error(self.span(), message) });
        None
    }

    fn subject(self) -> String {
        if self.key.is_empty() { "this file".to_owned() } else { format!("`{}`", self.key) }
    }
}
