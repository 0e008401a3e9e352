//! The project file, and the specs that it names.

mod bundle;
mod dbt;
mod file;
pub(crate) mod keys;
mod lints;
mod load;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Diagnostic, FileError, Files, Name, ObjectName, SchemaName, Spec, limits,
    maintenance::Job,
    read::{Reader, Reading},
    source::{Source, unreadable},
    variables::{self, Scope},
};

/// The first of these in a folder is its project file.
pub const PROJECT_FILE_NAMES: [&str; 5] =
    ["polder.yml", "stevin.yml", "stevin.yaml", "deltaplan.yml", "deltaplan.yaml"];

pub type Variables = BTreeMap<String, String>;

/// What a spec can ask of a bundle, such as `resources.schemas.raw.name`: its text, or why that is
/// not known.
pub type BundleValues = BTreeMap<String, Result<String, String>>;

#[derive(Debug, Clone)]
pub struct Project {
    /// Empty for an implicit project.
    pub path: String,
    /// The entries of `specs`, as paths from the root of the files.
    pub spec_paths: Vec<String>,
    /// The entries of `maintenance`, likewise.
    pub maintenance_paths: Vec<String>,
    /// Never empty. A bundle's variables are not here, but in the target of a [`SpecSet`].
    pub targets: Vec<Target>,
    file: Option<file::ProjectFile>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Target {
    pub name: String,
    pub variables: Variables,
    pub mode: Mode,
    pub default: bool,
    /// As written: a URL, or a folder relative to the project file.
    pub lake: Option<String>,
    pub profile: Option<String>,
    pub warehouse_id: Option<String>,
    /// The workspace of a bundle's target.
    pub host: Option<String>,
    /// The warehouse that a bundle's `warehouse_id` looks up.
    pub warehouse_name: Option<String>,
}

/// What happens to a marked table or view that has no spec.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// It is kept.
    #[default]
    Additive,
    /// It is dropped.
    Strict,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("there is no target `{name}`; the project has {}", .known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("the project has no default target; choose one of {}", .known.join(", "))]
    NoDefault { known: Vec<String> },
}

/// The outcome of reading a target's specs.
#[derive(Debug, Clone)]
pub struct Loaded {
    /// `None` if any of the diagnostics is an error.
    pub specs: Option<SpecSet>,
    /// By path, then by position.
    pub diagnostics: Vec<Diagnostic>,
}

/// Everything that a project asks of one target. It has passed validation, and may hold no specs.
#[derive(Debug, Clone, Default)]
pub struct SpecSet {
    pub target: Target,
    /// In path order.
    pub specs: Vec<Spec>,
    /// Those of the maintenance files, in path order and then as written.
    pub jobs: Vec<Job>,
    pub history_schema: Option<SchemaName>,
    pub schema_modes: BTreeMap<SchemaName, Mode>,
    /// The aspects that `manage` hands over to another tool.
    pub unmanaged: BTreeSet<Aspect>,
    /// What dbt builds.
    pub dbt_relations: BTreeSet<ObjectName>,
    /// In the project file's order. A part of `None` matches any.
    pub owned_elsewhere: Vec<([Option<String>; 3], String)>,
    /// What a bundle declares, and so creates.
    pub bundle_schemas: BTreeSet<SchemaName>,
    pub bundle_volumes: BTreeSet<ObjectName>,
    pub bundle_values: BundleValues,
    /// The principals of each role that a contract may name.
    pub contract_roles: Option<BTreeMap<String, Vec<String>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Aspect {
    Comments,
    Grants,
    Masks,
    Owner,
    Properties,
    RowFilters,
    Tags,
    Policies,
}

/// What the terminal knows and a server must not use. The default knows nothing.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    /// The `BUNDLE_VAR_<name>` variables, by name.
    pub bundle_variables: Variables,
    /// What `databricks bundle validate -o json` printed for the target.
    pub resolved_bundle: Option<String>,
    /// Set by `validate`, which lets a bundle's resource names pass even if they are unknown.
    pub only_validating: bool,
}

impl Project {
    /// Reads the project file at `path`, and its bundle. Reports all problems in one pass.
    pub fn read(files: &dyn Files, path: &str) -> Result<Self, Vec<Diagnostic>> {
        file::read(files, path).map_err(|mut diagnostics| {
            Diagnostic::sort(&mut diagnostics);
            diagnostics
        })
    }

    /// The project of someone who has no project file: one target, without variables.
    pub fn implicit(spec_paths: Vec<String>) -> Self {
        Self {
            path: String::new(),
            spec_paths,
            maintenance_paths: Vec::new(),
            targets: vec![Target::implicit()],
            file: None,
        }
    }

    /// The target called `name`, or the default one.
    pub fn target(&self, name: Option<&str>) -> Result<&Target, TargetError> {
        let is_wanted = |target: &&Target| name.map_or(target.default, |name| target.name == name);
        self.targets.iter().find(is_wanted).ok_or_else(|| {
            let known = self.targets.iter().map(|target| target.name.clone()).collect();
            match name {
                Some(name) => TargetError::Unknown { name: name.to_owned(), known },
                None => TargetError::NoDefault { known },
            }
        })
    }

    /// The path of the bundle's file, if the project has one.
    pub fn bundle_path(&self) -> Option<&str> {
        Some(&self.file.as_ref()?.bundle.as_ref()?.path)
    }

    /// Reads and validates every spec and maintenance file, and reports all problems in one pass.
    pub fn load(&self, files: &dyn Files, target: &Target, surroundings: &Surroundings) -> Loaded {
        load::load(self, files, target, surroundings)
    }
}

impl Target {
    fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The target of a project that lists none.
    fn implicit() -> Self {
        Self { default: true, ..Self::named("default") }
    }
}

impl SpecSet {
    /// Reads `text` as if it were the spec at `path`, with this set's variables and rules.
    ///
    /// `files` gives its seed and its contract. Rules that span several specs are not checked.
    pub fn read_spec(
        &self,
        files: &dyn Files,
        path: &str,
        text: &str,
    ) -> Result<Spec, Vec<Diagnostic>> {
        if text.len() > limits::FILE_BYTES {
            let error =
                FileError::TooLarge { size: text.len() as u64, limit: limits::FILE_BYTES as u64 };
            return Err(vec![unreadable(path, &error)]);
        }
        let Reading { spec, mut diagnostics, .. } =
            Reader::new(files, self).read(&Source::new(path, text));
        Diagnostic::sort(&mut diagnostics);
        spec.ok_or(diagnostics)
    }

    /// A string value with its variables filled in, or `None` if one of them is not defined.
    pub fn substitute(&self, text: &str) -> Option<String> {
        let scope = self.scope();
        variables::fill(text, |reference| scope.value(reference.name, reference.span)).ok()
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope::new(&self.target, &self.bundle_values)
    }

    pub fn mode(&self, schema: &SchemaName) -> Mode {
        self.schema_modes.get(schema).copied().unwrap_or(self.target.mode)
    }

    pub fn manages(&self, aspect: Aspect) -> bool {
        !self.unmanaged.contains(&aspect)
    }

    /// Whether the bundle declares `name`, so that no spec may.
    pub fn is_bundled(&self, name: &Name) -> bool {
        match name {
            Name::Schema(schema) => self.bundle_schemas.contains(schema),
            Name::Object(object) => self.bundle_volumes.contains(object),
        }
    }

    /// Who owns `name` by the project's word. A live schema may still show that dlt does.
    pub fn other_owner(&self, name: &ObjectName) -> Option<&str> {
        if self.dbt_relations.contains(name) {
            return Some("dbt");
        }
        let parts = [name.schema().catalog(), name.schema().schema(), name.name()];
        let matches = |pattern: &[Option<String>; 3]| {
            pattern
                .iter()
                .zip(parts)
                .all(|(wanted, part)| wanted.as_ref().is_none_or(|w| w == part))
        };
        self.owned_elsewhere.iter().find(|(pattern, _)| matches(pattern)).map(|(_, label)| &**label)
    }
}
