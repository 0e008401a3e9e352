//! The tree that an SQL spec is lowered to, while it grows.

use crate::{
    problem::Span,
    yaml::{Entry, Mapping, Node, Scalar, ScalarStyle, Sequence, Style, Value},
};

#[derive(Clone)]
pub(super) struct Tree {
    pub span: Span,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Text(String),
    Integer(i64),
    List(Vec<Tree>),
    Mapping(Vec<(String, Tree)>),
}

impl Tree {
    pub fn text(text: impl AsRef<str>, span: Span) -> Self {
        // A checkout's line endings are no part of what a spec means.
        Self { span, content: Content::Text(text.as_ref().replace("\r\n", "\n")) }
    }

    pub fn integer(number: i64, span: Span) -> Self {
        Self { span, content: Content::Integer(number) }
    }

    pub fn list(items: Vec<Self>, span: Span) -> Self {
        Self { span, content: Content::List(items) }
    }

    pub fn mapping<K: Into<String>>(
        entries: impl IntoIterator<Item = (K, Self)>,
        span: Span,
    ) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Self { span, content: Content::Mapping(entries) }
    }

    pub fn into_node(self, locate: &impl Fn(Span) -> Span) -> Node {
        let scalar =
            |text, is_bare| Value::Scalar(Scalar { text, style: ScalarStyle::Plain, is_bare });
        let entry = |(key, value): (String, Self)| {
            let value = value.into_node(locate);
            Entry { key, key_span: value.span, anchored_key: None, value, is_merged: false }
        };
        let value = match self.content {
            Content::Text(text) => scalar(text, false),
            Content::Integer(number) => scalar(number.to_string(), true),
            Content::List(items) => Value::Sequence(Sequence {
                style: Style::Block,
                items: items.into_iter().map(|item| item.into_node(locate)).collect(),
            }),
            Content::Mapping(entries) => Value::Mapping(Mapping {
                style: Style::Block,
                entries: entries.into_iter().map(entry).collect(),
                merges: Vec::new(),
            }),
        };
        Node::new(locate(self.span), value)
    }
}

/// The keys of a mapping so far. A clause that is repeated becomes a repeated key, which is refused.
pub(super) type Keys = Vec<(&'static str, Tree)>;
