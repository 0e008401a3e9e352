//! Writes specs for objects that exist.

use polder_spec::{Name, SchemaName, SpecSet};

use crate::{LiveState, Remark};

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
pub fn import(
    _schema: &SchemaName,
    _live: &LiveState,
    _project: &SpecSet,
    _format: Format,
) -> Import {
    todo!()
}

/// The project file for a first import, whose specs are under `tables`.
pub fn project_file(_catalog: &str, _lake: Option<&str>) -> String {
    todo!()
}
