//! A YAML document as an owned tree that knows where and how each part was written.
//!
//! Spans are byte ranges in the text given to [`parse`], a byte-order mark included.

mod parse;

use std::sync::Arc;

pub(crate) use parse::parse;

pub(crate) use crate::problem::Span;

#[derive(Debug, Clone)]
pub(crate) struct Node {
    /// Exactly the node's own text: no anchor or tag before it, and no comment or line break after.
    ///
    /// Quotes and brackets are inside. A block scalar runs from its `|` or `>` to the end of its
    /// last line that is not blank, a block sequence from its first `-`, and a block mapping from
    /// its first key. An omitted value is empty, and lies just after its `:` or `-`.
    pub span: Span,
    /// The `&name` before it.
    pub anchor: Option<Span>,
    /// If so, `span` is the `*name`, while the spans inside `value` lie at the anchor.
    pub is_alias: bool,
    pub value: Arc<Value>,
}

#[derive(Debug)]
pub(crate) enum Value {
    Scalar(Scalar),
    Sequence(Sequence),
    Mapping(Mapping),
}

#[derive(Debug)]
pub(crate) struct Scalar {
    /// With escapes and folding undone, and never read as a number or a date.
    pub text: String,
    pub style: ScalarStyle,
    /// Neither quoted, a block nor tagged `!!str`, so it may stand for null, a boolean or a number.
    pub is_bare: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScalarStyle {
    /// Nothing was written, as in `key:`.
    Omitted,
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// `|`
    Literal,
    /// `>`
    Folded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Block,
    Flow,
}

#[derive(Debug)]
pub(crate) struct Sequence {
    pub style: Style,
    pub items: Vec<Node>,
}

#[derive(Debug)]
pub(crate) struct Mapping {
    pub style: Style,
    /// Those written here, in order and with any repeated key, then those that `<<` brings in.
    pub entries: Vec<Entry>,
    /// The `<<` entries themselves.
    pub merges: Vec<Entry>,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    /// The key as a node, if aliases may stand for it.
    pub anchored_key: Option<Box<Node>>,
    pub value: Node,
    /// It came through `<<`, so its spans lie in another mapping.
    pub is_merged: bool,
}

impl Node {
    pub fn new(span: Span, value: Value) -> Self {
        Self { span, anchor: None, is_alias: false, value: Arc::new(value) }
    }

    /// Text that was not written, and is reported at `span`.
    pub fn text(span: Span, text: &str) -> Self {
        let style = ScalarStyle::DoubleQuoted;
        Self::new(span, Value::Scalar(Scalar { text: text.to_owned(), style, is_bare: false }))
    }

    pub fn as_scalar(&self) -> Option<&Scalar> {
        match &*self.value {
            Value::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn as_sequence(&self) -> Option<&Sequence> {
        match &*self.value {
            Value::Sequence(sequence) => Some(sequence),
            _ => None,
        }
    }

    pub fn as_mapping(&self) -> Option<&Mapping> {
        match &*self.value {
            Value::Mapping(mapping) => Some(mapping),
            _ => None,
        }
    }

    /// The text of a scalar that is not null.
    pub fn as_str(&self) -> Option<&str> {
        self.as_scalar().filter(|scalar| !scalar.is_null()).map(|scalar| scalar.text.as_str())
    }

    /// The value of `key`, if this is a mapping that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        Some(&self.as_mapping()?.entry(key)?.value)
    }

    /// Empty unless this is a sequence.
    pub fn items(&self) -> &[Node] {
        self.as_sequence().map_or(&[], |sequence| &sequence.items)
    }

    /// Empty unless this is a mapping.
    pub fn entries(&self) -> &[Entry] {
        self.as_mapping().map_or(&[], |mapping| &mapping.entries)
    }
}

impl Scalar {
    /// Whether it is written as null, or omitted.
    pub fn is_null(&self) -> bool {
        self.is_bare && matches!(self.text.as_str(), "" | "~" | "null" | "Null" | "NULL")
    }
}

impl Mapping {
    /// The first entry with this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }
}
