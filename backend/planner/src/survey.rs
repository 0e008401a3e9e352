//! Looks over specs and live state as a whole, before any step is made.

use std::collections::{BTreeSet, HashMap, HashSet};

use polder_spec::{Declaration, Kind, Mode, Name, ObjectName, SchemaName, Spec, SpecSet, property};

use crate::{
    Live, LiveObject, LiveState, PlanError, Remark,
    diff::{Diff, Need},
};

/// The objects without a spec, in the schemas that have one.
#[derive(Default)]
pub struct Neighbours<'a> {
    /// By schema, tables before views.
    pub dropped: Vec<&'a LiveObject>,
    pub kept: Vec<Remark>,
}

pub struct Survey<'a> {
    specs: &'a SpecSet,
    live: &'a LiveState,
    declared: HashSet<Name>,
    live_schemas: HashSet<&'a SchemaName>,
}

/// A schema that holds both of these is loaded by dlt.
pub fn dlt_tables(schema: &SchemaName) -> impl Iterator<Item = Name> {
    ["_dlt_loads", "_dlt_version"].into_iter().flat_map(|name| schema.join(name)).map(Name::from)
}

/// Who else shapes the table or view `name`, by the project's word or by what its schema holds.
pub fn other_owner<'a>(name: &ObjectName, specs: &'a SpecSet, live: &LiveState) -> Option<&'a str> {
    let is_dlt = || dlt_tables(name.schema()).all(|table| live.objects.contains_key(&table));
    specs.other_owner(name).or_else(|| is_dlt().then_some("dlt"))
}

impl<'a> Survey<'a> {
    pub fn new(specs: &'a SpecSet, live: &'a LiveState) -> Self {
        let declared = specs.specs.iter().map(Spec::name).collect();
        Self {
            specs,
            live,
            declared,
            live_schemas: live.objects.keys().map(Name::schema).collect(),
        }
    }

    pub fn has_schema(&self, schema: &SchemaName) -> bool {
        self.live_schemas.contains(schema)
    }

    /// Fails with every reason why the specs cannot be planned.
    pub fn admit(&self, diffs: &[Diff]) -> Result<(), PlanError> {
        let (mut refused, mut awaited) = (Vec::new(), Vec::new());
        let mut heirs = HashMap::new();
        for diff in diffs {
            let at = |cause| format!("{}: {cause}", diff.spec.path);
            let rival = diff.renamed_from().and_then(|old| {
                let rival = heirs.insert(old, &diff.spec.path)?;
                Some(format!("{old} is renamed by {rival} too"))
            });
            refused.extend(self.objections(diff).chain(rival).map(at));
            awaited.extend(self.awaited(diff).map(at));
        }
        match (refused.is_empty(), awaited.is_empty()) {
            (false, _) => Err(PlanError::Refused(refused.join("\n"))),
            (true, false) => Err(PlanError::NotYet(awaited.join("\n"))),
            (true, true) => Ok(()),
        }
    }

    pub fn neighbours(&self) -> Neighbours<'a> {
        let schemas: BTreeSet<&SchemaName> = self.declared.iter().map(Name::schema).collect();
        let old_names: HashSet<Name> = (self.specs.specs.iter())
            .filter_map(|spec| spec.directives.renamed_from.clone().map(Name::from))
            .collect();
        let is_neighbour = |name: &Name| {
            name.as_object().is_some()
                && schemas.contains(name.schema())
                && !self.declared.contains(name)
                && !old_names.contains(name)
        };
        let mut neighbours = Neighbours::default();
        for (name, live) in self.live.objects.iter().filter(|(name, _)| is_neighbour(name)) {
            let text = match live {
                Live::Read(object) => match self.reason_to_keep(name, object) {
                    Some(reason) => reason,
                    None => {
                        neighbours.dropped.push(object);
                        continue;
                    }
                },
                Live::NotRead { cause } => format!("has no spec, and could not be read: {cause}"),
                Live::OutOfScope { kind } => format!("{kind}, which is out of Polder's scope"),
            };
            neighbours.kept.push(Remark::new(name, text));
        }
        let place = |live: &&LiveObject| (live.shape.name().schema().clone(), live.shape.kind());
        neighbours.dropped.sort_by_cached_key(place);
        neighbours
    }

    fn reason_to_keep(&self, name: &Name, object: &LiveObject) -> Option<String> {
        let kind = object.shape.kind();
        let is_marked = object.shape.properties().is_some_and(property::is_marked);
        match (self.other_owner(name, kind), self.specs.mode(name.schema())) {
            (Some(owner), _) => Some(format!("{kind} owned by {owner}")),
            _ if !is_marked => Some(format!("{kind} without a spec")),
            (None, Mode::Additive) => Some(format!("orphaned {kind}, whose spec is gone")),
            (None, Mode::Strict) => None,
        }
    }

    fn other_owner(&self, name: &Name, kind: Kind) -> Option<&str> {
        let object = name.as_object().filter(|_| matches!(kind, Kind::Table | Kind::View))?;
        other_owner(object, self.specs, self.live)
    }

    fn objections(&self, diff: &'a Diff) -> impl Iterator<Item = String> {
        let impossible = diff.changes.iter().filter_map(|change| match &change.need {
            Need::Impossible(cause) => Some(cause.clone()),
            _ => None,
        });
        let old_name = diff.renamed_from().cloned().map(Name::from).and_then(|old| {
            match self.other_owner(&old, Kind::Table) {
                Some(owner) => Some(format!("{old} cannot be renamed, because {owner} owns it")),
                None => (self.declared.contains(&old))
                    .then(|| format!("{old} cannot be renamed while it has a spec of its own")),
            }
        });
        self.ownership_objection(diff.spec).into_iter().chain(impossible).chain(old_name)
    }

    fn ownership_objection(&self, spec: &Spec) -> Option<String> {
        let name = spec.name();
        match (&spec.declaration, self.other_owner(&name, spec.kind())) {
            _ if self.specs.is_bundled(&name) => Some(format!("{name} is declared by the bundle")),
            (_, Some("dbt")) => Some(format!("{name} is built by dbt, so it cannot have a spec")),
            (Declaration::Object(_), Some(owner)) => Some(format!(
                "{name} is owned by {owner}, so only a table spec without column types may name it"
            )),
            (Declaration::Governed(_), None) => Some(format!(
                "{name} has no column types and no other owner; \
                 give its columns types, or list it under `owned_elsewhere`"
            )),
            (Declaration::Object(_), None) | (Declaration::Governed(_), Some(_)) => None,
        }
    }

    fn awaited(&self, diff: &Diff) -> Option<String> {
        let name = diff.spec.name();
        let schema = name.schema();
        if self.specs.bundle_schemas.contains(schema) && !self.has_schema(schema) {
            return Some(format!(
                "{schema} does not exist yet; deploy the bundle that declares it"
            ));
        }
        let is_governed = matches!(diff.spec.declaration, Declaration::Governed(_));
        let owner = self.other_owner(&name, Kind::Table).filter(|_| is_governed)?;
        diff.live.is_none().then(|| format!("{name} does not exist yet; {owner} creates it"))
    }
}
