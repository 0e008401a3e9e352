//! Reads the keys of the project file that specs are held to.
//!
//! Some hold variables. Without a target's, a value that holds one is checked as far as it can be.

use std::collections::BTreeMap;

use super::{SpecSet, file, keys};
use crate::{
    Aspect, SchemaName,
    decode::{Fields, Item},
    variables::references,
};

pub(super) fn read(fields: &Fields, rules: &mut SpecSet) {
    let entries = |key| fields.read(key, Item::entries).unwrap_or_default();
    rules.unmanaged = fields.read("manage", unmanaged).unwrap_or_default().into_iter().collect();
    rules.history_schema = fields.read("history_schema", |item| {
        if awaits_variables(item, item.node.as_str().unwrap_or_default()) {
            None
        } else {
            item.parsed()
        }
    });
    for item in entries("schemas") {
        if let (Some(schema), Some(mode)) = (schema_key(item), file::mode(item)) {
            rules.schema_modes.entry(schema).or_insert(mode);
        }
    }
    for item in entries("owned_elsewhere") {
        if let (Some(pattern), Some(owner)) =
            (key_parts(item, "catalog.schema.table"), item.non_blank())
        {
            rules.owned_elsewhere.push((pattern, owner.trim().to_owned()));
        }
    }
    rules.contract_roles = fields.read("contract_roles", |item| {
        if !rules.manages(Aspect::Grants) {
            item.forbid("`contract_roles` gives grants, and `manage.grants` is false");
        }
        contract_roles(item)
    });
}

/// The path of dbt's manifest, and where it was written.
pub(super) fn manifest<'a>(dbt: Item<'a>, project_path: &str) -> Option<(String, Item<'a>)> {
    let item = dbt.fields(&keys::DBT)?.get("manifest")?;
    Some((item.path_beside(project_path)?, item))
}

fn unmanaged(item: Item) -> Option<Vec<Aspect>> {
    let fields = item.fields(&keys::MANAGE)?;
    let is_off = |key: &&str| fields.read(key, Item::boolean) == Some(false);
    Some(keys::MANAGE.names().filter(is_off).filter_map(|key| key.parse().ok()).collect())
}

fn contract_roles(mapping: Item) -> Option<BTreeMap<String, Vec<String>>> {
    let principals = |role: Item| match role.node.as_sequence() {
        Some(_) => role.each(Item::non_blank),
        None => role.non_blank().map(|principal| vec![principal]),
    };
    let roles = mapping.entries()?.into_iter();
    Some(roles.filter_map(|role| Some((role.key.to_owned(), principals(role)?))).collect())
}

fn schema_key(item: Item) -> Option<SchemaName> {
    match key_parts(item, "catalog.schema")? {
        [Some(catalog), Some(schema)] => SchemaName::new(&catalog, &schema).ok(),
        _ => {
            item.forbid("a key of `schemas` names one schema, so it cannot hold `*`");
            None
        }
    }
}

/// The parts of the key of `item` in lower case, with `None` for a `*`.
fn key_parts<const N: usize>(item: Item, form: &str) -> Option<[Option<String>; N]> {
    let parts: Option<Vec<_>> = split(item.key).into_iter().map(|it| key_part(item, it)).collect();
    let parts = parts?.try_into().ok();
    if parts.is_none() {
        item.forbid(format!("`{}` should have the form {form}", item.key));
    }
    parts
}

fn key_part(item: Item, written: &str) -> Option<Option<String>> {
    if written == "*" {
        return Some(None);
    }
    let part = item.fill(written, item.key_span)?;
    let part = part.strip_prefix('`').and_then(|part| part.strip_suffix('`')).unwrap_or(&part);
    let fault = if part.trim().is_empty() {
        "is empty"
    } else if part.contains('*') {
        "holds a `*`, which can only stand for a whole part"
    } else if part.contains('.') && !awaits_variables(item, written) {
        "holds a dot"
    } else {
        return Some(Some(part.to_lowercase()));
    };
    item.forbid(format!("the part `{written}` of this name {fault}"));
    None
}

/// Splits at the dots that are not inside a reference such as `${var.catalog}`.
fn split(key: &str) -> Vec<&str> {
    let mut references = references(key).peekable();
    let mut parts = Vec::new();
    let mut start = 0;
    for (dot, _) in key.match_indices('.') {
        while references.next_if(|reference| reference.span.end <= dot).is_some() {}
        if references.peek().is_none_or(|reference| reference.span.start > dot) {
            parts.push(&key[start..dot]);
            start = dot + 1;
        }
    }
    parts.push(&key[start..]);
    parts
}

fn awaits_variables(item: Item, text: &str) -> bool {
    item.decoder.scope().is_none() && references(text).next().is_some()
}
