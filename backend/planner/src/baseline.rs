//! Telling a change made outside from a spec that is merged and not yet applied.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use polder_spec::{FieldPath, Name, SpecSet};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Difference, LiveState, Subject,
    diff::{Change, Diff, Rules},
    facts::{Facts, KEY_NAME},
};

/// Which side moved since an object and its spec last agreed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The object: someone changed it outside Polder.
    Drift,
    /// The spec: it is merged and not yet applied.
    Pending,
    /// Each moved its own way.
    Both,
}

/// An object's last applied or in-sync shape. Servers store its JSON, which may only grow.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baseline {
    /// Canonical text by [`Subject::key`]. Empty for an object that has not existed so far.
    agreed: BTreeMap<String, String>,
    /// The origin of each difference at the last read, by the same keys.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    origins: BTreeMap<String, Origin>,
}

/// The baselines of one environment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baselines(pub BTreeMap<Name, Baseline>);

impl Baselines {
    /// Moves each baseline up to `live` wherever the object agrees with its spec, and leaves it
    /// where they differ. Call it after every read, the one that follows an apply included.
    ///
    /// The baseline of an object that has no spec and no longer exists is removed.
    pub fn advance(&mut self, specs: &SpecSet, live: &LiveState) {
        for spec in &specs.specs {
            let Ok(diff) = Diff::new(spec, specs, live, Rules::new(specs)) else { continue };
            let current = diff.live.map_or_else(|| spec.name(), |live| live.shape.name());
            let own = self.0.get(&spec.name());
            // A table that is about to be renamed brings its past along.
            let before = match own {
                Some(own) if !own.agreed.is_empty() || diff.renamed_from().is_none() => Some(own),
                _ => self.0.get(&current),
            };
            let advanced = Sides::new(&diff).advance(before);
            self.0.insert(spec.name(), advanced);
        }
        let declared: HashSet<Name> = specs.specs.iter().map(|spec| spec.name()).collect();
        self.0.retain(|name, _| {
            declared.contains(name)
                || live.objects.contains_key(name)
                || live.not_read(name).is_some()
        });
    }

    /// Which side had moved at the last [`Baselines::advance`].
    pub fn origin(&self, difference: &Difference) -> Origin {
        let baseline = self.0.get(&difference.object);
        let origin = baseline.and_then(|baseline| baseline.origins.get(&difference.subject.key()));
        // What only a plan asks for, such as a strict drop, has no baseline.
        origin.copied().unwrap_or(Origin::Pending)
    }
}

struct Sides<'a> {
    diff: &'a Diff<'a>,
    declared: Facts,
    live: Facts,
    differing: HashSet<&'a Subject>,
    /// The columns and fields that the spec renames, by their new paths.
    renamed: HashSet<&'a FieldPath>,
    /// The columns and fields that only one side has.
    one_sided: HashSet<&'a FieldPath>,
}

impl<'a> Sides<'a> {
    fn new(diff: &'a Diff<'a>) -> Self {
        let fields_where = |is_meant: fn(&Action) -> bool| {
            let path = |change: &'a Change| match (&change.subject, change.action()?) {
                (Subject::Field(path), action) if is_meant(action) => Some(path),
                _ => None,
            };
            diff.changes.iter().filter_map(path).collect()
        };
        Self {
            diff,
            declared: if diff.changes.is_empty() {
                Facts::default()
            } else {
                Facts::declared(diff)
            },
            live: Facts::live(diff),
            differing: diff.changes.iter().map(|change| &change.subject).collect(),
            renamed: fields_where(|action| matches!(action, Action::RenameField { .. })),
            one_sided: fields_where(|action| {
                matches!(action, Action::AddField { .. } | Action::DropField { .. })
            }),
        }
    }

    fn advance(&self, before: Option<&Baseline>) -> Baseline {
        let is_comparable =
            self.diff.live.is_some_and(|live| live.shape.kind() == self.diff.spec.kind());
        let agreed = if is_comparable {
            self.agreed(before)
        } else {
            before.map(|before| before.agreed.clone()).unwrap_or_default()
        };
        let origin = |subject: &&Subject| {
            let key = subject.key();
            let origin = self.origin(subject, agreed.get(&key).map(String::as_str));
            (key, origin)
        };
        Baseline { origins: self.differing.iter().map(origin).collect(), agreed }
    }

    fn agreed(&self, before: Option<&Baseline>) -> BTreeMap<String, String> {
        let subjects = self.live.subjects().chain(self.declared.subjects());
        let subjects: BTreeSet<_> = subjects.chain(self.differing.iter().copied()).collect();
        let in_the_way: HashSet<_> =
            self.diff.checks_in_the_way().iter().map(Subject::from).collect();
        let entry = |subject: &Subject| {
            let key = subject.key();
            let text = match before {
                // An apply will drop it to make room, and may stop before it is back.
                _ if in_the_way.contains(subject) && !self.differing.contains(subject) => None,
                _ if !self.is_disputed(subject) => self.live.canonical(subject),
                Some(before) => before.agreed.get(&key).map(String::as_str),
                // With no past to go by, the spec is taken to be what the object once was.
                None => self.declared.canonical(subject),
            };
            Some((key, text?.to_owned()))
        };
        subjects.into_iter().filter_map(entry).collect()
    }

    fn is_disputed(&self, subject: &Subject) -> bool {
        let lies_in = |fields: &HashSet<&FieldPath>| {
            !fields.is_empty() && subject.fields().any(|path| fields.contains(&path))
        };
        // A renamed column has no past under its new name, so it starts from what it is now.
        *subject != Subject::Existence
            && !lies_in(&self.renamed)
            && (self.differing.contains(subject) || lies_in(&self.one_sided))
    }

    fn origin(&self, subject: &Subject, agreed: Option<&str>) -> Origin {
        let (declared, live) = (self.declared.canonical(subject), self.live.canonical(subject));
        let spec_moved = !agrees(subject, agreed, declared);
        match subject {
            Subject::Marker | Subject::Seed => Origin::Pending,
            Subject::Grant(_) => grant_origin(agreed, declared, live),
            // An apply may have stopped between dropping the old constraint and adding the new.
            Subject::PrimaryKey | Subject::Check(_) | Subject::ForeignKey(_)
                if live.is_none() && spec_moved =>
            {
                Origin::Pending
            }
            _ => three_way(agreed != live, spec_moved),
        }
    }
}

fn agrees(subject: &Subject, agreed: Option<&str>, declared: Option<&str>) -> bool {
    let is_key = matches!(subject, Subject::PrimaryKey | Subject::ForeignKey(_));
    let unnamed = agreed.filter(|_| is_key).and_then(|key| key.split_once(KEY_NAME));
    agreed == declared || unnamed.is_some_and(|(key, _)| Some(key) == declared)
}

/// Goes privilege by privilege, because a grant and a revoke are two steps.
fn grant_origin(agreed: Option<&str>, declared: Option<&str>, live: Option<&str>) -> Origin {
    let [agreed, declared, live] = [agreed, declared, live]
        .map(|held| held.into_iter().flat_map(|held| held.split(", ")).collect::<BTreeSet<_>>());
    let disputed = &declared ^ &live;
    let has_moved = |side: &BTreeSet<&str>| !(side ^ &agreed).is_disjoint(&disputed);
    three_way(has_moved(&live), has_moved(&declared))
}

fn three_way(object_moved: bool, spec_moved: bool) -> Origin {
    match (object_moved, spec_moved) {
        (false, _) => Origin::Pending,
        (true, false) => Origin::Drift,
        (true, true) => Origin::Both,
    }
}
