//! The hashes that are stored, and so must come out the same in every release.
//!
//! They are taken over JSON with sorted keys. The types in that JSON may grow only by fields that
//! are left out while they hold their default.

use std::collections::BTreeMap;

use itertools::Itertools;
use polder_spec::{Name, Object, Seed, Spec};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Live, LiveObject, LiveState, Plan, Scope, Step};

const ABSENT: &str = "absent";

/// A hash of each live shape that a plan starts from, absent objects included.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(BTreeMap<Name, String>);

impl Fingerprint {
    /// What [`Fingerprint::changed`] needs to have been read.
    pub fn scope(&self) -> Scope {
        Scope { objects: self.0.keys().cloned().collect(), ..Scope::default() }
    }

    /// The objects whose shape is no longer what it was. Rows and versions do not count.
    ///
    /// An object that can no longer be read counts as changed.
    pub fn changed(&self, live: &LiveState) -> Vec<Name> {
        let is_unchanged = |name: &Name, hash: &str| match live.objects.get(name) {
            _ if live.not_read(name).is_some() => false,
            Some(Live::Read(object)) => hash == shape_hash(object),
            Some(_) => false,
            None => hash == ABSENT,
        };
        let changed = self.0.iter().filter(|(name, hash)| !is_unchanged(name, hash));
        changed.map(|(name, _)| name.clone()).collect()
    }

    pub(crate) fn insert(&mut self, name: Name, object: Option<&LiveObject>) {
        self.0.insert(name, object.map_or_else(|| ABSENT.to_owned(), shape_hash));
    }

    pub(crate) fn digest(&self) -> String {
        json_hash(json!(self))
    }
}

impl Plan {
    /// What an approval is bound to: the target, the steps and the shapes that they start from.
    pub fn hash(&self) -> String {
        let step = |step: &Step| {
            let Step { object, kind, action, risk, summary, cost, sql, blocked, recorded_only } =
                step;
            json!([object, kind, action, risk, summary, cost, sql, blocked, recorded_only])
        };
        json_hash(json!([self.target, self.steps.iter().map(step).collect_vec(), self.fingerprint]))
    }
}

/// Covers what the specs say, and not where or how it is written.
pub fn specs_hash(specs: &[&Spec]) -> String {
    let spec = |Spec { declaration, directives: said, .. }: &Spec| {
        json_hash(json!([
            declaration,
            said.renamed_from,
            said.renamed_fields.iter().collect_vec(),
            said.using,
            said.removed_tags,
            said.removed_properties,
            said.removed_column_tags,
            said.states_partitioning,
            said.seed,
        ]))
    };
    json_hash(specs.iter().copied().map(spec).sorted().collect())
}

/// The value of `deltaplan.seed`, which stevin computes in the same way.
pub fn seed_digest(seed: &Seed) -> String {
    let row = |row: &Vec<Option<String>>| {
        row.iter().map(|cell| cell.as_deref().unwrap_or("\0")).join("\x1f")
    };
    let mut lines = [seed.columns.join("\x1f")].into_iter().chain(seed.rows.iter().map(row));
    hex::encode(&Sha256::digest(lines.join("\n"))[..8])
}

fn shape_hash(object: &LiveObject) -> String {
    // An engine may list constraints and policies in any order.
    let mut shape = object.shape.clone();
    if let Object::Table(table) = &mut shape {
        table.constraints.sort_by_cached_key(|constraint| constraint.name_on(&table.name));
    }
    json_hash(json!([shape, object.policies.iter().sorted().collect_vec()]))
}

fn json_hash(mut value: Value) -> String {
    value.sort_all_objects();
    hex::encode(Sha256::digest(value.to_string()))
}
