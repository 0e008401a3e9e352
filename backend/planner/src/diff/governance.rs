//! What every kind of object is compared for: properties, tags, grants and the owner.

use std::collections::{BTreeSet, HashMap};

use polder_spec::{Entries, Governance, Grants, Object, property, same_name};

use super::Differ;
use crate::{Action, Subject};

impl Differ<'_> {
    pub(super) fn properties_and_tags(&mut self, wanted: &Object, live: &Object) {
        let none = Entries::new();
        let live_properties = live.properties().unwrap_or(&none);
        let live_tags = &live.governance().tags;
        for (key, value) in to_set(wanted.properties().unwrap_or(&none), live_properties) {
            // The marker is the claim's business.
            if key != property::MARKER {
                self.act(Subject::Property(key.clone()), Action::SetProperty { key, value });
            }
        }
        for (key, value) in to_set(&wanted.governance().tags, live_tags) {
            let subject = Subject::Tag(key.clone());
            self.act(subject, Action::SetTags { column: None, tags: [(key, value)].into() });
        }
        for key in to_unset(&self.directives.removed_properties, live_properties) {
            self.act(Subject::Property(key.clone()), Action::UnsetProperty { key });
        }
        for key in to_unset(&self.directives.removed_tags, live_tags) {
            self.act(Subject::Tag(key.clone()), Action::UnsetTag { column: None, key });
        }
    }

    pub(super) fn grants(&mut self, wanted: &Governance, live: &Governance) {
        let held: HashMap<_, _> =
            live.grants.0.iter().map(|(name, held)| (Grants::principal_key(name), held)).collect();
        let nothing = BTreeSet::new();
        for (principal, wanted) in &wanted.grants.0 {
            let key = Grants::principal_key(principal);
            let held = held.get(&key).copied().unwrap_or(&nothing);
            let (missing, extra) = (wanted - held, held - wanted);
            if !missing.is_empty() {
                let grant = Action::Grant { principal: principal.clone(), privileges: missing };
                self.act(Subject::Grant(key.clone()), grant);
            }
            if !extra.is_empty() {
                let revoke = Action::Revoke { principal: principal.clone(), privileges: extra };
                self.act(Subject::Grant(key), revoke);
            }
        }
    }

    pub(super) fn owner(&mut self, wanted: &Governance, live: &Governance) {
        if let Some(owner) = &wanted.owner
            && !live.owner.as_ref().is_some_and(|live| same_name(live, owner))
        {
            self.act(Subject::Owner, Action::SetOwner { owner: owner.clone() });
        }
    }
}

pub(super) fn to_set(wanted: &Entries, live: &Entries) -> Vec<(String, String)> {
    let differing = wanted.iter().filter(|(key, value)| live.get(*key) != Some(value));
    differing.map(|(key, value)| (key.clone(), value.clone())).collect()
}

pub(super) fn to_unset(removed: &BTreeSet<String>, live: &Entries) -> Vec<String> {
    removed.iter().filter(|key| live.contains_key(*key)).cloned().collect()
}
