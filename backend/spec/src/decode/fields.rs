//! A mapping, checked against its [`Shape`].

use super::{Item, Shape, closest, listed};
use crate::{
    problem::Problem,
    yaml::{Scalar, ScalarStyle, Style},
};

/// The values of the keys that are known and allowed.
pub(crate) struct Fields<'a> {
    pub mapping: Item<'a>,
    shape: &'static Shape,
    values: Vec<Item<'a>>,
    /// Keys that the writer meant to give, and whose fault has been reported.
    spoilt: Vec<&'static str>,
}

impl<'a> Item<'a> {
    /// Reports keys that are unknown, repeated, handed over or missing.
    pub fn fields(self, shape: &'static Shape) -> Option<Fields<'a>> {
        let Some(mapping) = self.node.as_mapping() else {
            return self.mismatch(&format!("{} as a mapping", shape.noun));
        };
        let mut fields = Fields { mapping: self, shape, values: Vec::new(), spoilt: Vec::new() };
        let mut entries = mapping.entries.iter().map(|entry| self.child(entry)).peekable();
        while let Some(value) = entries.next() {
            let is_cut = mapping.style == Style::Flow && is_cut_by_comma(value);
            let is_piece = |next: &Item| shape.key(next.key).is_none();
            if is_cut && entries.peek().is_some_and(is_piece) {
                while entries.next_if(is_piece).is_some() {}
                fields.report_cut(value);
            } else {
                fields.add(value);
            }
        }
        for key in shape.keys.iter().filter(|key| key.is_required && !fields.mentions(key.name)) {
            self.error(format!("{} needs the key `{}`", shape.noun, key.name));
        }
        Some(fields)
    }

    /// The value of a mapping that must have exactly one of the keys of `shape`.
    pub fn one_key(self, shape: &'static Shape) -> Option<Self> {
        match self.fields(shape)?.values[..] {
            [only] => Some(only),
            [] if !self.node.entries().is_empty() => None,
            _ => {
                self.reject(format!("{} has exactly one of {}", shape.noun, listed(shape.names())))
            }
        }
    }
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.values.iter().copied().find(|value| value.key == key)
    }

    /// Reads the value of `key`, if it is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(Item<'a>) -> Option<T>) -> Option<T> {
        debug_assert!(self.shape.key(key).is_some(), "{} has no key {key}", self.shape.noun);
        self.get(key).and_then(read)
    }

    /// Whether the writer gave `key`, if only misspelt.
    pub fn mentions(&self, key: &str) -> bool {
        self.get(key).is_some() || self.spoilt.contains(&key)
    }

    /// Reports and removes those of `keys` that are there. `place` ends the sentence.
    pub fn forbid(&mut self, keys: &[&str], place: &str) {
        for value in self.values.extract_if(.., |value| keys.contains(&value.key)) {
            value.forbid(format!("`{}` is not allowed {place}", value.key));
        }
    }

    fn add(&mut self, value: Item<'a>) {
        let Some(key) = self.shape.key(value.key) else {
            return self.report_unknown(value);
        };
        if self.get(key.name).is_some() {
            return value.forbid(format!("the key `{}` appears twice", key.name));
        }
        match key.aspect.filter(|aspect| value.decoder.unmanaged.contains(aspect)) {
            Some(aspect) => value.forbid(format!(
                "`{}` is not allowed, because the project file sets `manage.{aspect}` to false",
                key.name
            )),
            None => self.values.push(value),
        }
    }

    fn report_unknown(&mut self, value: Item) {
        let is_omitted = |scalar: &Scalar| scalar.style == ScalarStyle::Omitted;
        let is_flow = self.mapping.node.as_mapping().is_some_and(|m| m.style == Style::Flow);
        let meant = closest(value.key, self.shape.names());
        let help = match meant {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if is_flow && value.node.as_scalar().is_some_and(is_omitted) => {
                "inside `{ }`, put a space after `:`, and quotes around text with a comma"
                    .to_owned()
            }
            None => format!("the keys are {}", listed(self.shape.names())),
        };
        self.spoilt.extend(meant.filter(|meant| !self.spoilt.contains(meant)));
        let message = format!("unknown key `{}` in {}", value.key, self.shape.noun);
        value.decoder.report(Problem::error(value.key_span, message).help(help));
    }

    fn report_cut(&mut self, value: Item) {
        self.spoilt.extend(self.shape.key(value.key).map(|key| key.name));
        let message = format!("inside `{{ }}`, the comma ends this `{}` too soon", value.key);
        let problem = Problem::error(value.span(), message).help("put the whole value in quotes");
        value.decoder.report(problem);
    }
}

/// Whether a bare value stops inside its own brackets, as `decimal(8` does.
fn is_cut_by_comma(value: Item) -> bool {
    let Some(scalar) = value.node.as_scalar().filter(|scalar| scalar.is_bare) else {
        return false;
    };
    let is_open =
        |open, close| scalar.text.matches(open).count() > scalar.text.matches(close).count();
    is_open('(', ')') || (is_open('<', '>') && value.key != "expression")
}
