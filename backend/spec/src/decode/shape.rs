//! Describes the mappings of a file format. The reader and the JSON Schema both work from these.

use std::ops::RangeInclusive;

use crate::{Aspect, Kind};

/// A mapping whose keys are fixed.
pub(crate) struct Shape {
    /// For messages: "a column".
    pub noun: &'static str,
    pub keys: &'static [Key],
}

pub(crate) struct Key {
    pub name: &'static str,
    pub form: Form,
    /// What an editor shows for it.
    pub description: &'static str,
    pub is_required: bool,
    /// It is refused where `manage` hands this over.
    pub aspect: Option<Aspect>,
}

/// What a value looks like.
pub(crate) enum Form {
    Anything,
    Text,
    TextOrNull,
    Boolean,
    Integer,
    /// A whole number in this range, or a variable that gives one.
    Count(RangeInclusive<u32>),
    /// One of these, in exactly this spelling.
    Exactly(&'static [&'static str]),
    /// Text, for which an editor offers these.
    Suggesting(&'static [&'static str]),
    Privilege(Kind),
    /// A type, in short or long form.
    Type,
    List(&'static Form),
    /// A mapping whose keys are free.
    Map(&'static Form),
    Mapping(&'static Shape),
    /// A mapping with exactly one of the shape's keys.
    OneKey(&'static Shape),
    Either(&'static [Form]),
}

impl Shape {
    pub fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().find(|key| key.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.iter().map(|key| key.name)
    }
}

impl Key {
    pub const fn optional(name: &'static str, form: Form, description: &'static str) -> Self {
        Self { name, form, description, is_required: false, aspect: None }
    }

    pub const fn required(name: &'static str, form: Form, description: &'static str) -> Self {
        Self { is_required: true, ..Self::optional(name, form, description) }
    }

    pub const fn part_of(self, aspect: Aspect) -> Self {
        Self { aspect: Some(aspect), ..self }
    }
}
