//! Changes to a document's content, as a tree that follows the document's own.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::{
    variables,
    write::{Value, scalar::looks_typed},
    yaml,
};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// What happens to one node, and inside it.
#[derive(Debug, Default)]
pub struct Changes {
    pub fate: Fate,
    /// New items of a list, by the position of the item that they go before.
    pub inserted: BTreeMap<usize, Vec<Value>>,
    children: BTreeMap<Step, Changes>,
}

#[derive(Debug, Default, PartialEq)]
pub enum Fate {
    #[default]
    Kept,
    Set(Value),
    Removed,
}

pub static NO_CHANGES: Changes =
    Changes { fate: Fate::Kept, inserted: BTreeMap::new(), children: BTreeMap::new() };

/// What `node` says, with aliases and merge keys expanded.
pub fn content(node: &yaml::Node) -> Value {
    match &*node.value {
        yaml::Value::Scalar(yaml::Scalar { text, is_bare, .. }) => {
            if *is_bare && looks_typed(text) {
                Value::bare(text)
            } else if variables::references(text).next().is_some() {
                Value::Template(text.clone())
            } else {
                Value::text(text)
            }
        }
        yaml::Value::Sequence(list) => Value::List(list.items.iter().map(content).collect()),
        yaml::Value::Mapping(mapping) => Value::Map(
            mapping.entries.iter().map(|it| (it.key.clone(), content(&it.value))).collect(),
        ),
    }
}

impl Changes {
    pub fn at(&mut self, steps: &[Step]) -> &mut Self {
        steps.iter().fold(self, |changes, step| changes.children.entry(step.clone()).or_default())
    }

    pub fn of_key(&self, key: &str) -> &Self {
        self.children.get(&Step::Key(key.to_owned())).unwrap_or(&NO_CHANGES)
    }

    pub fn of_item(&self, index: usize) -> &Self {
        self.children.get(&Step::Index(index)).unwrap_or(&NO_CHANGES)
    }

    pub fn is_removed(&self) -> bool {
        self.fate == Fate::Removed
    }

    pub fn applied_to(&self, old: Value) -> Value {
        match (&self.fate, old) {
            (Fate::Set(value), _) => value.clone(),
            (_, Value::List(items)) => Value::List(self.applied_to_items(items)),
            (_, Value::Map(entries)) => Value::Map(self.applied_to_entries(entries)),
            (_, scalar) => scalar,
        }
    }

    fn applied_to_items(&self, old: Vec<Value>) -> Vec<Value> {
        let inserted = |before| self.inserted.get(&before).into_iter().flatten().cloned();
        let end = old.len();
        let items = old.into_iter().enumerate().flat_map(|(index, item)| {
            inserted(index).chain(self.of_item(index).unless_removed(item))
        });
        items.chain(inserted(end)).collect()
    }

    fn applied_to_entries(&self, old: IndexMap<String, Value>) -> IndexMap<String, Value> {
        let kept = old.into_iter().filter_map(|(key, value)| {
            let value = self.of_key(&key).unless_removed(value)?;
            Some((key, value))
        });
        let set = self.children.iter().filter_map(|(step, child)| match (step, &child.fate) {
            (Step::Key(key), Fate::Set(value)) => Some((key.clone(), value.clone())),
            _ => None,
        });
        kept.chain(set).collect()
    }

    fn unless_removed(&self, old: Value) -> Option<Value> {
        (!self.is_removed()).then(|| self.applied_to(old))
    }
}
