//! Comments, owners, tags, properties and grants.

use std::collections::{BTreeSet, HashSet};

use super::keys;
use crate::{
    Directives, Entries, Governance, Grants, Kind, Privilege,
    decode::{Fields, Item, listed},
    problem::Problem,
    property,
    yaml::ScalarStyle,
};

pub(super) fn read(fields: &Fields, kind: Kind, directives: &mut Directives) -> Governance {
    let (tags, removed) = fields.get("tags").map(entries).unwrap_or_default();
    directives.removed_tags = removed;
    Governance {
        comment: fields.read("comment", Item::text),
        owner: fields.read("owner", Item::non_blank).map(|owner| owner.trim().to_owned()),
        tags,
        grants: fields.read("grants", |list| grants(list, kind)).unwrap_or_default(),
    }
}

pub(super) fn properties(fields: &Fields, directives: &mut Directives) -> Entries {
    let Some(mapping) = fields.get("properties") else {
        return Entries::new();
    };
    let (set, removed) = entries(mapping);
    for entry in mapping.node.entries() {
        let key = entry.key.as_str();
        let is_unmarked =
            removed.contains(key) || (set.contains_key(key) && !property::is_marked(&set));
        let problem = if property::RESERVED.contains(&key) {
            Problem::error(
                entry.key_span,
                format!("Delta keeps `{key}`, so no spec may declare it"),
            )
        } else if key == property::MARKER && is_unmarked {
            let message = format!("`{key}` marks what Polder manages, and can only be `true`");
            Problem::error(entry.value.span, message)
        } else {
            continue;
        };
        mapping.decoder.report(problem);
    }
    directives.removed_properties = removed;
    set
}

/// Tags or properties: those to set, and the keys to remove.
pub(super) fn entries(mapping: Item) -> (Entries, BTreeSet<String>) {
    let (mut set, mut removed) = (Entries::new(), BTreeSet::new());
    for value in mapping.entries().unwrap_or_default() {
        let key = value.key.to_owned();
        match value.node.as_scalar() {
            _ if key.trim().is_empty() => value.forbid("a key cannot be blank"),
            Some(scalar) if scalar.style == ScalarStyle::Omitted => value.decoder.report(
                Problem::error(value.span(), format!("`{key}` has no value"))
                    .help("write `null` to remove it, or `''` for an empty value"),
            ),
            Some(scalar) if scalar.is_null() => removed.extend([key]),
            _ => set.extend(value.text().map(|text| (key, text))),
        }
    }
    (set, removed)
}

fn grants(list: Item, kind: Kind) -> Option<Grants> {
    let mut seen = HashSet::new();
    let grants = list.each(|grant| {
        let fields = grant.fields(keys::grant(kind))?;
        let principal = fields.read("principal", Item::non_blank);
        let privileges = fields.read("privileges", |list| list.each(|item| privilege(item, kind)));
        let principal = principal?;
        if !seen.insert(Grants::principal_key(&principal)) {
            return grant.reject(format!("`{principal}` already has a grant; join the two lists"));
        }
        Some((principal, privileges?.into_iter().collect()))
    })?;
    Some(Grants(grants.into_iter().collect()))
}

fn privilege(item: Item, kind: Kind) -> Option<Privilege> {
    let privilege = Privilege::new(&item.text()?);
    if Privilege::grantable_on(kind).any(|name| name == privilege.as_str()) {
        return Some(privilege);
    }
    let problem = Problem::error(item.span(), format!("`{privilege}` is no privilege on a {kind}"))
        .help(format!("a {kind} has {}", listed(Privilege::grantable_on(kind))));
    item.decoder.report_unknown(problem, privilege.as_str(), Privilege::grantable_on(kind));
    None
}
