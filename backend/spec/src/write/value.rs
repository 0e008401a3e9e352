//! YAML content, apart from its layout.

use indexmap::IndexMap;

use crate::variables;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    /// A boolean, a number or a null, as it is spelt. It is never quoted.
    Bare(String),
    /// A string that must read back as exactly this.
    Text(String),
    /// A string whose `${…}` are meant as variables.
    Template(String),
    List(Vec<Value>),
    Map(IndexMap<String, Value>),
    /// A list or mapping that reads best on one line.
    Inline(Box<Value>),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "a value holds `{0}`, which a spec would read as a variable, and there is no escape for it"
)]
pub struct Unwritable(String);

impl Value {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn bare(value: impl ToString) -> Self {
        Self::Bare(value.to_string())
    }

    /// `text`, as `written` spells it with variables.
    ///
    /// Where `text` itself looks like a variable it stays [`Value::Text`], and so cannot be written.
    pub fn spelt(text: &str, written: String) -> Self {
        if written == text || first_reference(text).is_some() {
            Self::text(text)
        } else {
            Self::Template(written)
        }
    }

    /// A list of strings, on one line.
    pub fn names(names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::List(names.into_iter().map(Self::text).collect()).inline()
    }

    /// A mapping of the entries that have a value.
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Self {
        let present = entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        Self::Map(present.collect())
    }

    pub fn inline(self) -> Self {
        match self {
            Self::List(_) | Self::Map(_) => Self::Inline(Box::new(self)),
            _ => self,
        }
    }

    /// A scalar's text, with its variables unfilled.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Bare(text) | Self::Text(text) | Self::Template(text) => Some(text),
            Self::List(_) | Self::Map(_) | Self::Inline(_) => None,
        }
    }

    pub fn check_writable(&self) -> Result<(), Unwritable> {
        match self {
            Self::Text(text) => {
                first_reference(text).map_or(Ok(()), |found| Err(Unwritable(found.to_owned())))
            }
            Self::Bare(_) | Self::Template(_) => Ok(()),
            Self::List(items) => items.iter().try_for_each(Self::check_writable),
            Self::Map(entries) => entries.values().try_for_each(Self::check_writable),
            Self::Inline(value) => value.check_writable(),
        }
    }
}

fn first_reference(text: &str) -> Option<&str> {
    variables::references(text).next().map(|reference| &text[reference.span.range()])
}
