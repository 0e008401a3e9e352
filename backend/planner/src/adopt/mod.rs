//! Edits a spec until it describes the live object.

use polder_spec::{Files, Spec, SpecSet};

use crate::{Difference, LiveState};

/// A file with its new text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub path: String,
    /// `None` if the file is new.
    pub before: Option<String>,
    pub after: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Adoption {
    /// `None` if there was nothing to take.
    pub change: Option<FileChange>,
    /// What a plan would still mend.
    pub remaining: Vec<Difference>,
}

/// Why a spec was left as it is.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{path} cannot be adopted into: {cause}")]
pub struct Refusal {
    pub path: String,
    pub cause: String,
}

/// Writes into `spec` those of its differences that `take` picks, and moves no other byte.
pub fn adopt(
    _spec: &Spec,
    _specs: &SpecSet,
    _files: &dyn Files,
    _live: &LiveState,
    _take: &dyn Fn(&Difference) -> bool,
) -> Result<Adoption, Refusal> {
    todo!()
}

impl FileChange {
    /// The change as a patch that `git apply` takes.
    pub fn patch(&self) -> String {
        todo!()
    }
}
