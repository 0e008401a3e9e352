//! The project file, and the specs that it names.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Diagnostic, Files, ObjectName, SchemaName, Spec};

/// The first of these in a folder is its project file.
pub const PROJECT_FILE_NAMES: [&str; 5] =
    ["polder.yml", "stevin.yml", "stevin.yaml", "deltaplan.yml", "deltaplan.yaml"];

pub type Variables = BTreeMap<String, String>;

#[derive(Debug, Clone)]
pub struct Project {
    pub path: String,
    /// The entries of `specs`, as paths from the root of the files.
    pub spec_paths: Vec<String>,
    pub targets: Vec<Target>,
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
    pub fn read(_files: &dyn Files, _path: &str) -> Result<Self, Vec<Diagnostic>> {
        todo!()
    }

    /// The project of someone who has no project file: one target, without variables.
    pub fn implicit(_spec_paths: Vec<String>) -> Self {
        todo!()
    }

    /// The target called `name`, or the default one.
    pub fn target(&self, _name: Option<&str>) -> Result<&Target, TargetError> {
        todo!()
    }

    /// The path of the bundle's file, if the project has one.
    pub fn bundle_path(&self) -> Option<&str> {
        todo!()
    }

    /// Reads and validates every spec, and reports all problems in one pass.
    pub fn load(
        &self,
        _files: &dyn Files,
        _target: &Target,
        _surroundings: &Surroundings,
    ) -> Loaded {
        todo!()
    }
}

impl SpecSet {
    /// Reads `text` as if it were the spec at `path`, with this set's variables and rules.
    ///
    /// `files` gives its seed and its contract. Rules that span several specs are not checked.
    pub fn read_spec(
        &self,
        _files: &dyn Files,
        _path: &str,
        _text: &str,
    ) -> Result<Spec, Vec<Diagnostic>> {
        todo!()
    }

    /// A string value with its variables filled in, or `None` if one of them is not defined.
    pub fn substitute(&self, _text: &str) -> Option<String> {
        todo!()
    }

    pub fn mode(&self, schema: &SchemaName) -> Mode {
        self.schema_modes.get(schema).copied().unwrap_or(self.target.mode)
    }

    pub fn manages(&self, aspect: Aspect) -> bool {
        !self.unmanaged.contains(&aspect)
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
