//! A problem in a file, with its place.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub path: String,
    pub position: Position,
    /// The line at `position`, so that the problem can be shown without the file. A very
    /// long line is cut short.
    pub source_line: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// Lines and columns count from 1. Columns and lengths are in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

impl Diagnostic {
    /// The problem as rustc would show it, with ANSI colours. It names `path:line:column`.
    pub fn render(&self) -> String {
        self.render_with(&Renderer::styled())
    }

    /// Like [`Diagnostic::render`], without colours.
    pub fn render_plain(&self) -> String {
        self.render_with(&Renderer::plain())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// By path, then by position. Those at one place stay in the order in which they were found.
    pub(crate) fn sort(diagnostics: &mut [Self]) {
        diagnostics
            .sort_by_cached_key(|it| (it.path.clone(), it.position.line, it.position.column));
    }

    fn render_with(&self, renderer: &Renderer) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let Position { line, column, .. } = self.position;
        let group = Group::with_title(level.primary_title(&self.message));
        let group = match self.marked_bytes() {
            Some(marked) => group.element(
                Snippet::source(&self.source_line)
                    .path(&self.path)
                    .line_start(line)
                    .annotation(AnnotationKind::Primary.span(marked)),
            ),
            None => group.element(Origin::path(&self.path).line(line).char_column(column)),
        };
        // The library trusts a help text, and this one may quote the file.
        let help = self.help.iter().map(|help| help.replace(char::is_control, "\u{fffd}"));
        renderer.render(&[group.elements(help.map(|help| Level::HELP.message(help)))])
    }

    /// Where `position` lies in `source_line`, unless that is empty or was cut off before it.
    fn marked_bytes(&self) -> Option<Range<usize>> {
        let line = &self.source_line;
        let offset = |index| line.char_indices().map(|(at, _)| at).chain([line.len()]).nth(index);
        let first = self.position.column.saturating_sub(1);
        let end = offset(first.saturating_add(self.position.length)).unwrap_or(line.len());
        offset(first).filter(|_| !line.is_empty()).map(|start| start..end)
    }
}
