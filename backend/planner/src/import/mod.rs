//! Writes specs for objects that exist.

mod declare;
mod file_name;
mod text;

use std::collections::BTreeSet;

use polder_spec::{
    Declaration, Kind, Name, Object, ObjectName, SchemaName, SpecSet,
    write::{self, Value},
};

use self::declare::Stated;
pub(crate) use self::declare::managed;
use crate::{Live, LiveState, Remark, survey::other_owner};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Yaml,
    /// SQL where that can state the object, and YAML where it cannot.
    Sql,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Import {
    pub specs: Vec<ImportedSpec>,
    /// The objects that got no spec, and why.
    pub skipped: Vec<Remark>,
    /// The objects whose spec lacks something that could not be read, and why.
    pub incomplete: Vec<Remark>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImportedSpec {
    pub object: Name,
    /// Safe to join to a folder: it holds no separator.
    pub file_name: String,
    pub text: String,
}

/// Specs for everything in `schema`. `project` gives the variables, the other owners and what is
/// managed; its own specs play no part.
pub fn import(schema: &SchemaName, live: &LiveState, project: &SpecSet, format: Format) -> Import {
    let mut import = Import::default();
    let mut called = BTreeSet::new();
    // Functions come last, because only those that an imported table calls may have a spec.
    let mut found: Vec<_> =
        live.objects.iter().filter(|(name, _)| name.schema() == schema).collect();
    found.sort_by_key(|(name, _)| live.get(name).map(|it| it.shape.kind()) == Some(Kind::Function));
    if found.is_empty() {
        import.skip(schema.clone().into(), "the schema does not exist".to_owned());
    }

    for (name, state) in found {
        let outcome = state_object(state, live, project, &called).and_then(|stated| {
            let Some(stated) = stated else { return Ok(None) };
            let spec = text::imported(name, &stated, live, project, format)?;
            called.extend(stated.declaration.called_functions().into_iter().cloned());
            Ok(Some(spec))
        });
        if let Some(cause) = live.get(name).and_then(|object| object.hidden_grants.as_ref()) {
            import.incomplete.push(Remark::new(name, cause));
        }
        match outcome {
            Ok(spec) => import.specs.extend(spec),
            Err(cause) => import.skip(name.clone(), cause),
        }
    }
    for namesake in live.namesakes.iter().filter(|object| object.name().schema() == schema) {
        import.skip(namesake.name(), shared_name(namesake));
    }
    import.specs.sort_by(|a, b| a.file_name.cmp(&b.file_name));
    import
}

/// The project file for a first import, whose specs are under `tables`.
pub fn project_file(catalog: &str, lake: Option<&str>) -> String {
    with_one_target("dev", Some(catalog), lake, Some("${catalog}.stevin"))
}

/// The project file for a first import on a server, which keeps connections out of git.
///
/// With a `catalog`, the specs name it through a variable, and so can serve further targets.
pub fn starter_file(target: &str, catalog: Option<&str>) -> String {
    with_one_target(target, catalog, None, None)
}

fn with_one_target(
    name: &str,
    catalog: Option<&str>,
    lake: Option<&str>,
    history_schema: Option<&str>,
) -> String {
    // Variables are not filled in within a target, so there any text stands for itself.
    let as_it_is = |text: &str| Value::Template(text.to_owned());
    let variables = catalog.map(|catalog| Value::map([("catalog", Some(as_it_is(catalog)))]));
    let target = Value::map([("vars", variables), ("lake", lake.map(as_it_is))]);
    let project = Value::map([
        ("version", Some(Value::bare(1))),
        ("specs", Some(Value::names(["tables"]))),
        ("history_schema", history_schema.map(as_it_is)),
        ("targets", Some(Value::map([(name, Some(target))]))),
    ]);
    write::document(&project).expect("templates can always be written")
}

impl Import {
    fn skip(&mut self, object: Name, text: String) {
        self.skipped.push(Remark { object, text });
    }
}

/// What a spec should say of one object, or why it may have none. `None` if it needs none.
fn state_object(
    state: &Live,
    live: &LiveState,
    project: &SpecSet,
    called: &BTreeSet<ObjectName>,
) -> Result<Option<Stated>, String> {
    let object = match state {
        Live::Read(object) => &object.shape,
        Live::NotRead { cause } => return Err(format!("it could not be read: {cause}")),
        Live::OutOfScope { kind } => return Err(format!("Polder leaves a {kind} alone")),
    };
    let stated = Stated::of(object, project);
    let by_bundle = || Err("the bundle declares it".to_owned());
    match object {
        Object::Schema(schema) if project.bundle_schemas.contains(&schema.name) => by_bundle(),
        Object::Volume(volume) if project.bundle_volumes.contains(&volume.name) => by_bundle(),
        Object::Schema(_) => Ok(stated.governs_something().then_some(stated)),
        Object::Function(function) if !called.contains(&function.name) => {
            Err("no imported table uses it as a mask or a row filter".to_owned())
        }
        Object::Function(_) | Object::Volume(_) => Ok(Some(stated)),
        Object::Table(polder_spec::Table { name, .. })
        | Object::View(polder_spec::View { name, .. }) => match other_owner(name, project, live) {
            None => Ok(Some(stated)),
            Some(owner) => state_for_other_owner(stated, owner).map(Some),
        },
    }
}

fn state_for_other_owner(stated: Stated, owner: &str) -> Result<Stated, String> {
    let is_table = matches!(stated.declaration, Declaration::Object(Object::Table(_)));
    if owner == "dbt" || !is_table {
        return Err(format!("it belongs to {owner}"));
    }
    Some(stated.governance_only())
        .filter(Stated::governs_something)
        .ok_or_else(|| format!("it belongs to {owner}, and has nothing to govern"))
}

fn shared_name(namesake: &Object) -> String {
    let kind = namesake.kind();
    format!("this {kind} shares its name with another object, and a project has one spec a name")
}
