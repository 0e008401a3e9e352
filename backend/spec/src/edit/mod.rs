//! Edits of YAML text that keep every other byte.
//!
//! An [`Editor`] collects changes to the document's *content*, with aliases and merge keys
//! expanded. [`Editor::finish`] then finds the smallest changes to the text that have that effect,
//! so editing through an alias never touches its anchor, and editing an anchor never moves what
//! its aliases stand for.

mod block;
mod changes;
mod flow;
mod replace;
mod second_reader;
mod source;
mod spelling;
mod splicer;

use self::changes::{Changes, Fate, Step, content};
pub use self::spelling::Spelling;
use crate::{
    write::{Unwritable, Value},
    yaml,
};

/// Routes always name places in the text as it was given, whatever has been changed since.
#[derive(Debug)]
pub struct Editor<'a> {
    text: &'a str,
    root: yaml::Node,
    content: Value,
    changes: Changes,
}

/// The keys and positions that lead to a node.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Route(Vec<Step>);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("{0}")]
    Syntax(String),
    #[error(transparent)]
    Unwritable(#[from] Unwritable),
    #[error("the edited YAML would not read back as it was meant: {0}")]
    Misread(String),
}

impl Route {
    pub const ROOT: Self = Self(Vec::new());

    pub fn key(&self, key: &str) -> Self {
        self.join(Step::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.join(Step::Index(index))
    }

    fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

impl<'a> Editor<'a> {
    pub fn new(text: &'a str) -> Result<Self, EditError> {
        let root = yaml::parse(text).map_err(|problem| EditError::Syntax(problem.message))?;
        Ok(Self { text, content: content(&root), root, changes: Changes::default() })
    }

    /// What was at `route` before any change.
    pub fn get(&self, route: &Route) -> Option<&Value> {
        route.0.iter().try_fold(&self.content, |value, step| match (value, step) {
            (Value::Map(entries), Step::Key(key)) => entries.get(key),
            (Value::List(items), Step::Index(index)) => items.get(*index),
            _ => None,
        })
    }

    /// How many items the list had. Anything else has none.
    pub fn length(&self, list: &Route) -> usize {
        match self.get(list) {
            Some(Value::List(items)) => items.len(),
            _ => 0,
        }
    }

    /// Whether the key at `route` comes through `<<`.
    pub fn is_inherited(&self, route: &Route) -> bool {
        let found = route.0.iter().try_fold((&self.root, false), |(node, _), step| match step {
            Step::Key(key) => node.as_mapping()?.entry(key).map(|it| (&it.value, it.is_merged)),
            Step::Index(index) => Some((node.items().get(*index)?, false)),
        });
        found.is_some_and(|(_, is_merged)| is_merged)
    }

    /// Replaces a node, or adds a key to a mapping that lacks it.
    ///
    /// A new key ends a flow mapping. In a block it follows the key that an import puts before it.
    pub fn set(&mut self, route: &Route, value: Value) {
        let is_there = self.get(route) == Some(&value);
        self.changes.at(&route.0).fate = if is_there { Fate::Kept } else { Fate::Set(value) };
    }

    /// Adds an item, in the style of its neighbour.
    pub fn insert(&mut self, list: &Route, before: usize, item: Value) {
        self.changes.at(&list.0).inserted.entry(before).or_default().push(item);
    }

    pub fn append(&mut self, list: &Route, item: Value) {
        self.insert(list, self.length(list), item);
    }

    /// Removes an entry or an item, with the lines that it has to itself.
    pub fn remove(&mut self, route: &Route) {
        self.changes.at(&route.0).fate = Fate::Removed;
    }

    /// Removes a list or a mapping if the changes so far take away the last thing in it.
    pub fn remove_if_emptied(&mut self, route: &Route) {
        let Some(old) = self.get(route).filter(|old| !is_empty(old)).cloned() else { return };
        if is_empty(&self.changes.at(&route.0).applied_to(old)) {
            self.remove(route);
        }
    }

    /// The new text, once a second YAML parser has read from it what was meant.
    pub fn finish(self) -> Result<String, EditError> {
        let meant = self.changes.applied_to(self.content);
        meant.check_writable()?;
        let text = splicer::edit(self.text, &self.root, &self.changes);
        second_reader::check(&text, &meant).map_err(EditError::Misread)?;
        Ok(text)
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
        _ => false,
    }
}
