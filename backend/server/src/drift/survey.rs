//! From one read to the rows that describe it. No I/O.

use std::collections::BTreeMap;

use polder_api::{FindingId, ObjectCounts, ObjectState, Origin};
use polder_planner::{Baselines, Difference, Live, Subject};
use polder_spec::{Aspect, Declaration, Name, Object, Spec, SpecFormat};

use sha2::{Digest, Sha256};

use super::{Reading, attribution, finding, holdings::widens_access, object};
use crate::{
    db::{self, Stored, storable},
    estate::likeness,
};

pub(super) struct Survey {
    states: BTreeMap<Name, ObjectState>,
    pub findings: Vec<finding::Model>,
}

impl Survey {
    /// The baselines have been advanced to this reading. `surprises` are findings, but no drift.
    pub fn new(reading: &Reading, baselines: Baselines, surprises: &[Difference]) -> Self {
        let specs = reading.specs_by_name();
        let mut states: BTreeMap<&Name, ObjectState> = BTreeMap::new();
        // Each kind of evidence overrules those before it.
        states.extend(reading.unmanaged().map(|name| (name, ObjectState::Unmanaged)));
        states.extend(specs.keys().map(|name| (name, ObjectState::InSync)));
        let mut findings = BTreeMap::new();
        for difference in &reading.plan.differences {
            let origin = origin(baselines.origin(difference));
            let state = states.entry(&difference.object).or_insert(ObjectState::Pending);
            let has_drifted = origin != Origin::Pending || *state == ObjectState::Drifted;
            *state = if has_drifted { ObjectState::Drifted } else { ObjectState::Pending };
            let finding =
                finding(reading, difference, origin, specs.get(&difference.object).copied());
            findings.insert((&difference.object, finding.subject.clone()), finding);
        }
        for grant in surprises {
            let found = finding(reading, grant, Origin::Drift, specs.get(&grant.object).copied());
            let is_handed_over = !reading.specs.manages(Aspect::Grants);
            let handed_over =
                is_handed_over.then(|| "The project file leaves grants to another tool.".into());
            let finding = finding::Model {
                is_drift: false,
                not_adoptable: handed_over.or(found.not_adoptable),
                attribution: Some(Stored(attribution::unrecorded())),
                ..found
            };
            findings.entry((&grant.object, finding.subject.clone())).or_insert(finding);
        }
        let unread =
            reading.live.objects.iter().filter(|(_, live)| matches!(live, Live::NotRead { .. }));
        states.extend(unread.map(|(name, _)| (name, ObjectState::NotRead)));
        states.extend(
            reading.plan.not_read.iter().map(|remark| (&remark.object, ObjectState::NotRead)),
        );

        let states = states.into_iter().map(|(name, state)| (name.clone(), state)).collect();
        Self { states, findings: findings.into_values().collect() }
    }

    /// Made one by one, because each holds a copy of its shape.
    pub fn objects(&self, reading: &Reading) -> impl Iterator<Item = object::Model> {
        let specs = reading.specs_by_name();
        let states = self.states.iter();
        states.map(move |(name, state)| object(reading, name, *state, specs.get(name).copied()))
    }

    pub fn counts(&self) -> ObjectCounts {
        let with = |state| self.states.values().filter(|it| **it == state).count() as u32;
        ObjectCounts {
            in_sync: with(ObjectState::InSync),
            pending: with(ObjectState::Pending),
            drifted: with(ObjectState::Drifted),
            unmanaged: with(ObjectState::Unmanaged),
            not_read: with(ObjectState::NotRead),
        }
    }
}

fn object(
    reading: &Reading,
    name: &Name,
    state: ObjectState,
    spec: Option<&Spec>,
) -> object::Model {
    let shape = reading.live.get(name).map(|live| &live.shape);
    let kind = spec.map(Spec::kind).or(shape.map(Object::kind));
    let counterpart = storable(&likeness::counterpart(name, &reading.specs.target.variables));
    let tag = |(key, value): (&String, &String)| match value.is_empty() {
        true => storable(key),
        false => storable(&format!("{key}={value}")),
    };
    let remark = || {
        reading
            .plan
            .not_read
            .iter()
            .find(|remark| remark.object == *name)
            .map(|remark| &*remark.text)
    };
    let cause =
        (state == ObjectState::NotRead).then(|| reading.live.not_read(name).or_else(remark));
    object::Model {
        environment_id: reading.environment.id,
        name: storable(&name.to_string()),
        kind: kind.map(|kind| kind.to_string()),
        state,
        spec_path: spec.map(|spec| spec.path.clone()),
        cause: cause.flatten().map(storable),
        read_at: reading.started_at,
        likeness: shape.map(|shape| likeness::digest(shape, &counterpart)),
        counterpart,
        schema_name: storable(name.schema().schema()),
        owner: shape.and_then(|shape| shape.governance().owner.as_deref()).map(storable),
        tags: shape.iter().flat_map(|shape| &shape.governance().tags).map(tag).collect(),
        shape: shape.cloned().map(Stored),
    }
}

fn finding(
    reading: &Reading,
    difference: &Difference,
    origin: Origin,
    spec: Option<&Spec>,
) -> finding::Model {
    let attribution =
        reading.attributions.get(&(difference.object.clone(), difference.subject.clone()));
    finding::Model {
        id: FindingId(db::new_id()),
        environment_id: reading.environment.id,
        object: storable(&difference.object.to_string()),
        subject: indexable(&difference.subject.key()),
        difference: Stored(difference.clone()),
        origin,
        not_adoptable: not_adoptable(difference, spec).map(str::to_owned),
        first_seen_at: reading.started_at,
        last_seen_at: reading.started_at,
        is_drift: true,
        widens_access: origin != Origin::Pending && widens_access(difference),
        attribution: attribution.cloned().map(Stored),
        assignee_id: None,
        snooze: None,
        snoozed_until: None,
    }
}

/// An index entry holds less than a deeply nested field's path may have.
fn indexable(key: &str) -> String {
    const LONGEST: usize = 500;
    match key.len() <= LONGEST {
        true => storable(key),
        false => hex::encode(Sha256::digest(key)),
    }
}

fn not_adoptable(difference: &Difference, spec: Option<&Spec>) -> Option<&'static str> {
    let Some(spec) = spec else { return Some("It has no spec. Import it instead.") };
    if matches!(difference.subject, Subject::Existence | Subject::Marker | Subject::Seed) {
        Some("No edit of the spec can settle this. Apply a plan instead.")
    } else if spec.format != SpecFormat::Yaml
        || matches!(spec.declaration, Declaration::Governed(_))
    {
        Some("Polder edits only YAML specs that state the whole object themselves.")
    } else {
        None
    }
}

fn origin(origin: polder_planner::Origin) -> Origin {
    match origin {
        polder_planner::Origin::Drift => Origin::Drift,
        polder_planner::Origin::Pending => Origin::Pending,
        polder_planner::Origin::Both => Origin::Both,
    }
}
