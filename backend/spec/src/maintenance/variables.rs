//! `${{ variables.name }}`. Values are filled in after parsing, so none can change the YAML's shape.

use std::{cell::Cell, collections::HashMap, sync::Arc};

use super::{Setting, keys};
use crate::{
    decode::{Decoder, Item, listed},
    problem::{Problem, Span},
    variables::expand,
    yaml::{self, Entry, Mapping, Node, Scalar, Sequence, Value},
};

const OPEN: &str = "${{";
const CLOSE: &str = "}}";
// Inside `{ }` and `[ ]`, a reference's braces would end the value. So the parser is given these
// unassigned characters in their place, which have as many bytes and so move no position.
const MASKED_OPEN: &str = "\u{fdd0}";
const MASKED_CLOSE: &str = "\u{7bf}";

/// The variables of a file, for one environment.
#[derive(Default)]
pub(super) struct Values {
    /// `None` where what is wrong with the variable has been reported.
    by_name: HashMap<String, Option<String>>,
    /// The bytes that they have added to the file so far.
    expansion: Cell<usize>,
}

/// Reads YAML in which a reference needs no quotes anywhere.
pub(super) fn parse(text: &str) -> Result<Node, Problem> {
    let mut pieces = text.split(OPEN);
    let mut masked = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(CLOSE).filter(|(inside, _)| !inside.contains(['\n', '{'])) {
            Some((inside, rest)) => masked.extend([MASKED_OPEN, inside, MASKED_CLOSE, rest]),
            None => masked.extend([OPEN, piece]),
        }
    }
    yaml::parse(&masked)
}

pub(super) fn values(variables: Option<Item>, setting: &Setting) -> Values {
    let mut values = Values::default();
    let is_given = |item: &Item| !item.node.as_scalar().is_some_and(Scalar::is_null);
    for item in variables.filter(is_given).and_then(Item::list).unwrap_or_default() {
        let Some(fields) = item.fields(&keys::VARIABLE) else { continue };
        let Some((place, name)) = fields.read("name", |it| Some((it, it.non_blank()?))) else {
            continue;
        };
        if !name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)) {
            place.error("a variable's name holds only letters, digits, `_` and `-`");
        }
        let value = fields.read("values", |item| value(item, &name, setting));
        if values.by_name.insert(name.clone(), value).is_some() {
            place.error(format!("there is already a variable `{name}`"));
        }
    }
    values
}

/// The value for the environment at hand. Checks that the others have one too.
fn value(item: Item, name: &str, setting: &Setting) -> Option<String> {
    let entries = item.entries()?;
    let entry = |environment: &str| {
        let exact = entries.iter().find(|it| it.key == environment);
        exact.or_else(|| entries.iter().find(|it| it.key.eq_ignore_ascii_case(environment)))
    };
    let lacking = setting.environments.iter().copied().filter(|it| entry(it).is_none());
    if let lacking @ [_, ..] = Vec::from_iter(lacking).as_slice() {
        let lacking = listed(lacking.iter().copied());
        let needed = listed(setting.environments.iter().copied());
        let message = format!("the variable `{name}` has no value for {lacking}");
        let problem = Problem::error(item.key_span, message);
        item.decoder.report(problem.help(format!("it needs one for each of {needed}")));
    }
    let text = |entry: &Item| match entry.node.as_str() {
        Some(text) if unmasked(text).contains(OPEN) => {
            entry.reject("a variable's value cannot use another variable")
        }
        Some(text) => Some(text.to_owned()),
        None => entry.mismatch("text or a number"),
    };
    entries.iter().for_each(|entry| drop(text(entry)));
    entry(setting.environment).and_then(text)
}

impl Values {
    /// A copy of `item` without references, unless one of them has no value.
    pub fn fill(&self, item: Item) -> Option<Node> {
        self.fill_node(item.node, item.decoder)
    }

    fn fill_node(&self, node: &Node, decoder: &Decoder) -> Option<Node> {
        let value = match &*node.value {
            Value::Scalar(scalar) => {
                let text = self.fill_text(&scalar.text, node.span, decoder)?;
                let is_bare = scalar.is_bare && text == scalar.text;
                Value::Scalar(Scalar { text, style: scalar.style, is_bare })
            }
            Value::Sequence(Sequence { style, items }) => {
                let items = all(items.iter().map(|item| self.fill_node(item, decoder)))?;
                Value::Sequence(Sequence { style: *style, items })
            }
            Value::Mapping(Mapping { style, entries, .. }) => {
                let entries = all(entries.iter().map(|entry| {
                    let key = self.fill_text(&entry.key, entry.key_span, decoder);
                    let value = self.fill_node(&entry.value, decoder)?;
                    Some(Entry { key: key?, anchored_key: None, value, ..*entry })
                }))?;
                Value::Mapping(Mapping { style: *style, entries, merges: Vec::new() })
            }
        };
        Some(Node { value: Arc::new(value), ..*node })
    }

    fn fill_text(&self, text: &str, span: Span, decoder: &Decoder) -> Option<String> {
        let text = unmasked(text);
        let mut pieces = text.split(OPEN);
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let reference = piece
                .split_once(CLOSE)
                .and_then(|(inside, rest)| Some((inside.trim().strip_prefix("variables.")?, rest)));
            let malformed =
                || Problem::error(span, "a variable is written `${{ variables.name }}`");
            let (name, rest) = decoder.accept(reference.ok_or_else(malformed))?;
            filled.extend([self.value(name, span, decoder)?, rest]);
        }
        Some(filled)
    }

    fn value(&self, name: &str, span: Span, decoder: &Decoder) -> Option<&str> {
        let Some(value) = self.by_name.get(name) else {
            let problem = Problem::error(span, format!("this file has no variable `{name}`"));
            decoder.report_unknown(problem, name, self.by_name.keys().map(String::as_str));
            return None;
        };
        let value = value.as_deref()?;
        decoder.accept(expand(&self.expansion, value, span))
    }
}

fn unmasked(text: &str) -> String {
    text.replace(MASKED_OPEN, OPEN).replace(MASKED_CLOSE, CLOSE)
}

/// Goes on after a failure, so that the later ones are reported too.
fn all<T>(outcomes: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    Vec::from_iter(outcomes).into_iter().collect()
}
