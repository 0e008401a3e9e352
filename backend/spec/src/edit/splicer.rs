//! Walks the document in the order of its text, and decides what has to be written where.

use std::{collections::HashMap, ops::Range, sync::Arc};

use indexmap::IndexMap;

use super::{
    block,
    changes::{Changes, Fate, NO_CHANGES, content},
    flow,
    replace::{Slot, replace},
    source::Source,
};
use crate::{
    write::{COLUMN_KEYS, SPEC_KEYS, Value, scalar::Context},
    yaml::{self, Entry, Mapping, Node, Sequence, Style},
};

/// An entry or an item as it is written, from its key or its dash to the end of its value.
pub struct Member {
    pub span: Range<usize>,
    pub is_removed: bool,
}

/// A new entry, or a new item if it has no key.
pub struct Addition {
    /// The position of the member that it goes before.
    pub before: usize,
    pub key: Option<String>,
    pub value: Value,
}

pub fn edit(text: &str, root: &Node, changes: &Changes) -> String {
    let mut splicer = Splicer { source: Source::new(text), anchors: HashMap::new(), root };
    let slot = Slot { context: Context::Block, opens_at: root.span.start, indent: 0 };
    splicer.node(root, changes, slot);
    splicer.source.finish()
}

struct Splicer<'a> {
    source: Source,
    /// What each anchor that is still there now stands for, by the node that its aliases share.
    anchors: HashMap<*const yaml::Value, Value>,
    root: &'a Node,
}

impl Splicer<'_> {
    fn node(&mut self, node: &Node, changes: &Changes, slot: Slot) {
        let meant = || changes.applied_to(content(node));
        if node.is_alias {
            let meant = meant();
            if self.anchored(node) != Some(&meant) {
                replace(&mut self.source, node, &meant, slot);
            }
            return;
        }
        match (&changes.fate, &*node.value) {
            (Fate::Set(value), _) => replace(&mut self.source, node, value, slot),
            _ if needs_new_brackets(&self.source, node, changes) => {
                replace(&mut self.source, node, &meant(), slot);
            }
            (_, yaml::Value::Sequence(list)) => self.sequence(node, list, changes),
            (_, yaml::Value::Mapping(mapping)) => self.mapping(node, mapping, changes),
            (_, yaml::Value::Scalar(_)) => {}
        }
        if node.anchor.is_some() {
            self.anchors.insert(Arc::as_ptr(&node.value), meant());
        }
    }

    fn sequence(&mut self, node: &Node, list: &Sequence, changes: &Changes) {
        let mut members = self.members(node, list.style, list.items.iter());
        for (index, (item, member)) in list.items.iter().zip(&mut members).enumerate() {
            let slot = self.slot(node, list.style, member.span.start + "-".len());
            self.member(member, item, changes.of_item(index), slot);
        }
        let additions = changes.inserted.iter().flat_map(|(&before, items)| {
            let neighbour = list.items.get(before.saturating_sub(1));
            items.iter().map(move |item| Addition {
                before,
                key: None,
                value: neighbour.map_or_else(|| item.clone(), |it| styled_like(item.clone(), it)),
            })
        });
        self.reshape(node, list.style, &members, additions.collect());
    }

    fn mapping(&mut self, node: &Node, mapping: &Mapping, changes: &Changes) {
        let own = mapping.entries.iter().filter(|entry| !entry.is_merged);
        let mut written: Vec<&Entry> = own.chain(&mapping.merges).collect();
        written.sort_by_key(|entry| entry.key_span.start);
        let is_merge =
            |entry: &Entry| mapping.merges.iter().any(|merge| std::ptr::eq(merge, entry));

        let mut members = self.members(node, mapping.style, written.iter().map(|it| &it.value));
        for (&entry, member) in written.iter().zip(&mut members).filter(|(it, _)| !is_merge(it)) {
            let colon = self.source.next_token(entry.key_span.end);
            let slot = self.slot(node, mapping.style, colon + ":".len());
            let changes = changes.of_key(&entry.key);
            if let Some(key) = entry.anchored_key.as_ref().filter(|_| !changes.is_removed()) {
                self.anchors.insert(Arc::as_ptr(&key.value), content(key));
            }
            self.member(member, &entry.value, changes, slot);
        }

        let Value::Map(mut missing) = changes.applied_to(content(node)) else { return };
        // Nothing can take a merged key away, so a merge that brings too much is written out.
        let inherited = self
            .inherited(mapping)
            .filter(|inherited| inherited.keys().all(|key| missing.contains_key(key)));
        for (&entry, member) in written.iter().zip(&mut members) {
            if !is_merge(entry) {
                missing.swap_remove(&entry.key);
            } else if inherited.is_some() {
                self.note_anchors(&entry.value);
            } else {
                member.is_removed = true;
            }
        }
        missing.retain(|key, value| inherited.as_ref().and_then(|it| it.get(key)) != Some(value));

        let order = if std::ptr::eq(node, self.root) { SPEC_KEYS } else { COLUMN_KEYS };
        let additions = place_keys(missing, &written, mapping.style, order);
        self.reshape(node, mapping.style, &members, additions);
    }

    fn member(&mut self, member: &mut Member, value: &Node, changes: &Changes, slot: Slot) {
        member.is_removed = changes.is_removed();
        if !member.is_removed {
            self.node(value, changes, slot);
        }
    }

    /// Registers the anchors in the value of a `<<` that stays as it is.
    fn note_anchors(&mut self, merge: &Node) {
        for source in sources(merge).iter().filter(|source| !source.is_alias) {
            let slot = self.slot(source, Style::Flow, source.span.start);
            self.node(source, &NO_CHANGES, slot);
        }
    }

    /// What the `<<` entries of `mapping` now bring. `None` if one has lost its anchor.
    fn inherited(&self, mapping: &Mapping) -> Option<IndexMap<String, Value>> {
        let mut inherited = IndexMap::new();
        for source in mapping.merges.iter().flat_map(|merge| sources(&merge.value)) {
            let now =
                if source.is_alias { self.anchored(source)?.clone() } else { content(source) };
            let Value::Map(entries) = now else { return None };
            for (key, value) in entries {
                inherited.entry(key).or_insert(value);
            }
        }
        Some(inherited)
    }

    fn anchored(&self, alias: &Node) -> Option<&Value> {
        self.anchors.get(&Arc::as_ptr(&alias.value))
    }

    fn members<'n>(
        &self,
        node: &Node,
        style: Style,
        values: impl Iterator<Item = &'n Node>,
    ) -> Vec<Member> {
        let source = &self.source;
        let mut at = node.span.start + usize::from(is_bracketed(source, node, style));
        let member = |value| {
            let span = source.next_token(at)..source.end_of(value);
            at = flow::comma_after(source, span.end).map_or(span.end, |comma| comma + 1);
            Member { span, is_removed: false }
        };
        values.map(member).collect()
    }

    fn slot(&self, parent: &Node, style: Style, opens_at: usize) -> Slot {
        match style {
            Style::Flow => Slot { context: Context::Flow, opens_at, indent: 0 },
            Style::Block => {
                let indent = self.source.column(parent.span.start);
                Slot { context: Context::Block, opens_at, indent }
            }
        }
    }

    fn reshape(&mut self, node: &Node, style: Style, members: &[Member], new: Vec<Addition>) {
        if new.is_empty() && !members.iter().any(|member| member.is_removed) {
            return;
        }
        match style {
            Style::Block => block::reshape(&mut self.source, members, &new),
            Style::Flow => flow::reshape(&mut self.source, node.span.start, members, &new),
        }
    }
}

fn sources(merge: &Node) -> &[Node] {
    match merge.as_sequence() {
        Some(list) if !merge.is_alias => &list.items,
        _ => std::slice::from_ref(merge),
    }
}

fn style_of(node: &Node) -> Option<Style> {
    node.as_mapping().map(|it| it.style).or(node.as_sequence().map(|it| it.style))
}

/// The lone pair in `[a: b]` is in flow style, and has no braces.
fn is_bracketed(source: &Source, node: &Node, style: Style) -> bool {
    style == Style::Flow && source.after(node.span.start).starts_with(['[', '{'])
}

/// Without brackets a block cannot be empty, and a lone pair cannot have another key.
fn needs_new_brackets(source: &Source, node: &Node, changes: &Changes) -> bool {
    let Some(style) = style_of(node).filter(|style| !is_bracketed(source, node, *style)) else {
        return false;
    };
    match changes.applied_to(content(node)) {
        Value::Map(new) if style == Style::Flow => {
            !new.keys().eq(node.entries().iter().map(|entry| &entry.key))
        }
        new => super::is_empty(&new),
    }
}

fn place_keys(
    new: IndexMap<String, Value>,
    written: &[&Entry],
    style: Style,
    order: &[&str],
) -> Vec<Addition> {
    let rank = |key: &str| order.iter().position(|known| *known == key);
    let place = |(key, value): (String, Value)| {
        let mut earlier = order[..rank(&key).unwrap_or(0)].iter().rev();
        let nearest = earlier.find_map(|key| written.iter().position(|entry| entry.key == *key));
        let before = nearest.filter(|_| style == Style::Block).map_or(written.len(), |at| at + 1);
        Addition { before, key: Some(key), value }
    };
    let mut additions: Vec<_> = new.into_iter().map(place).collect();
    additions.sort_by_key(|addition| (addition.before, addition.key.as_deref().and_then(rank)));
    additions
}

/// `value` in flow style where `model` is, and in block style where that is.
fn styled_like(value: Value, model: &Node) -> Value {
    match (value, style_of(model)) {
        (value, Some(Style::Flow)) => value.inline(),
        (Value::Inline(inner), Some(Style::Block)) if matches!(*inner, Value::Map(_)) => *inner,
        (Value::Map(entries), Some(Style::Block)) => {
            let restyle = |(key, value): (String, Value)| {
                // Constraints of different kinds have one key each, and should still look alike.
                let only = model.entries().first().filter(|_| model.entries().len() == 1);
                let value = match model.get(&key).or(only.map(|entry| &entry.value)) {
                    Some(model) => styled_like(value, model),
                    None => value,
                };
                (key, value)
            };
            Value::Map(entries.into_iter().map(restyle).collect())
        }
        (value, _) => value,
    }
}
