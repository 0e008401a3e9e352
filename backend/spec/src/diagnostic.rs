//! A problem in a file, with its place.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub path: String,
    pub position: Position,
    /// The line at `position`, so that the problem can be shown without the file.
    pub source_line: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// Lines and columns count from 1. Columns and lengths are in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

impl Diagnostic {
    /// The problem as rustc would show it, with ANSI colours. It names `path:line:column`.
    pub fn render(&self) -> String {
        todo!()
    }
}
