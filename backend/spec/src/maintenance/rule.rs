//! Reads one rule.

use super::{Backup, BackupMode, Optimize, Retention, Rule, Vacuum, keys, schedule::read_zone};
use crate::{
    decode::Item,
    yaml::{Entry, Mapping, Node, Value},
};

const DEFAULT_COLUMN: &str = "__sdp_ingest_timestamp";
const DEFAULT_HOURS: u32 = 168;
const TYPES: &[&str] = &["retention", "optimize", "vacuum", "backup"];

pub(super) fn read(item: Item) -> Option<Rule> {
    let Some(mapping) = item.node.as_mapping() else {
        return item.mismatch("a rule as a mapping, such as `type: optimize`");
    };
    if mapping.entries.iter().any(is_mode_as_type) {
        return backup(Item { node: &with_mode_key(item.node, mapping), ..item });
    }
    let Some(kind) = item.get("type") else {
        return item.reject("a rule needs the key `type`");
    };
    match kind.word(TYPES, str::to_lowercase)? {
        "retention" => retention(item),
        "optimize" => optimize(item),
        "vacuum" => vacuum(item),
        _ => backup(Item { node: &with_mode_key(item.node, mapping), ..item }),
    }
}

fn retention(item: Item) -> Option<Rule> {
    let fields = item.fields(&keys::RETENTION)?;
    let column = match fields.get("column") {
        Some(column) => column.non_blank(),
        None => Some(DEFAULT_COLUMN.to_owned()),
    };
    let percent = fields.read("max_delete_percent", |it| it.count(keys::PERCENT)?.try_into().ok());
    let zone = fields.read("zone", read_zone);
    let purge = fields.read("purge", Item::boolean).unwrap_or(false);
    let days = fields.read("days", |item| {
        let days = item.count(keys::DAYS)?;
        if days == 0 {
            item.warn("`days: 0` deletes every row from before the moment that the job runs");
        }
        Some(days)
    })?;
    let column = column?;
    Some(Rule::Retention(Retention { column, days, max_delete_percent: percent, zone, purge }))
}

fn optimize(item: Item) -> Option<Rule> {
    let zorder_by = item.fields(&keys::OPTIMIZE)?.read("zorder_by", |it| it.each(Item::non_blank));
    Some(Rule::Optimize(Optimize { zorder_by: zorder_by.unwrap_or_default() }))
}

fn vacuum(item: Item) -> Option<Rule> {
    let hours = item.fields(&keys::VACUUM)?.read("hours", |it| it.count(keys::HOURS));
    Some(Rule::Vacuum(Vacuum { hours: hours.unwrap_or(DEFAULT_HOURS) }))
}

fn backup(item: Item) -> Option<Rule> {
    let mut fields = item.fields(&keys::BACKUP)?;
    fields.read("type", |it| it.word(&["backup"], str::to_lowercase));
    if !fields.mentions("mode") {
        item.error("a backup rule needs a `mode`, or a second `type`: Full, Sync or Archive");
    }
    let mode = fields.read("mode", |item| {
        item.word(&["full", "sync", "archive"], str::to_lowercase).and_then(mode)
    });
    if mode.is_some_and(|mode| mode != BackupMode::Archive) {
        fields.forbid(&["keep_days"], "here, because only an Archive keeps older backups");
    }
    let keep_days = fields.read("keep_days", |it| it.count(keys::KEEP_DAYS));
    let name = fields.read("name", |item| {
        let name = item.non_blank()?;
        if !name.chars().all(|it| it.is_ascii_alphabetic()) {
            return item.reject("a backup's name holds only the letters a to z, in either case");
        }
        Some(name)
    })?;
    Some(Rule::Backup(Backup { name, mode: mode?, keep_days }))
}

fn mode(word: &str) -> Option<BackupMode> {
    let modes = [BackupMode::Full, BackupMode::Sync, BackupMode::Archive];
    modes.into_iter().find(|mode| mode.to_string().eq_ignore_ascii_case(word))
}

fn is_mode_as_type(entry: &Entry) -> bool {
    entry.key == "type" && entry.value.as_str().and_then(mode).is_some()
}

/// The published backup rule has `type` twice. This is the same rule with `mode` for one of them.
fn with_mode_key(node: &Node, mapping: &Mapping) -> Node {
    let mut entries = mapping.entries.clone();
    let types = Vec::from_iter((0..entries.len()).filter(|&at| entries[at].key == "type"));
    let written_mode = types.iter().copied().find(|&at| is_mode_as_type(&entries[at]));
    if let Some(at) = written_mode.or(types.get(1).copied()) {
        entries[at].key = "mode".to_owned();
        // A YAML tool that rewrote the file has kept only the later of the two.
        if types.len() == 1 {
            let value = Node::text(entries[at].value.span, "backup");
            entries.push(Entry {
                key: "type".to_owned(),
                anchored_key: None,
                value,
                ..entries[at]
            });
        }
    }
    let mapping = Mapping { style: mapping.style, entries, merges: Vec::new() };
    Node::new(node.span, Value::Mapping(mapping))
}
