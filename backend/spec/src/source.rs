//! A file's text, and the lines and columns of its problems.

use crate::{
    Diagnostic, FileError, Files, Position, limits,
    problem::{Problem, Span},
    yaml::{self, Node},
};

/// A diagnostic keeps this many characters of its line.
const LINE_CHARACTERS: usize = 2000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Source {
    pub path: String,
    pub text: String,
}

/// Why a file gave no text.
pub(crate) enum Unread {
    File(FileError),
    /// At the first byte that is not text.
    NotUtf8(Box<Diagnostic>),
}

impl Source {
    pub fn new(path: &str, text: &str) -> Self {
        Self { path: path.to_owned(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    pub fn read(files: &dyn Files, path: &str, limit: usize) -> Result<Self, Unread> {
        let bytes = files.read(path, limit as u64).map_err(Unread::File)?;
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // UTF-16 without a byte-order mark is valid UTF-8, with a NUL in every other byte.
        let text = valid.split('\0').next().unwrap_or_default();
        let source = Self::new(path, text);
        if text.len() == bytes.len() {
            return Ok(source);
        }
        let problem = Problem::error(Span::at(source.text.len()), "this file is not UTF-8 text")
            .help("save it as UTF-8; UTF-16, Latin-1 and Windows code pages are not read");
        Err(Unread::NotUtf8(source.diagnostic(problem).into()))
    }

    /// Reads a file that nothing else points at, so that any failure is reported on the file.
    pub fn open(files: &dyn Files, path: &str) -> Result<Self, Box<Diagnostic>> {
        Self::read(files, path, limits::FILE_BYTES).map_err(|unread| match unread {
            Unread::File(error) => unreadable(path, &error).into(),
            Unread::NotUtf8(diagnostic) => diagnostic,
        })
    }

    pub fn yaml(&self) -> Result<Node, Box<Diagnostic>> {
        yaml::parse(&self.text).map_err(|problem| self.diagnostic(problem).into())
    }

    pub fn diagnostic(&self, problem: Problem) -> Diagnostic {
        self.locate(problem, &self.line_starts())
    }

    pub fn diagnostics(&self, problems: Vec<Problem>) -> Vec<Diagnostic> {
        let starts = if problems.is_empty() { Vec::new() } else { self.line_starts() };
        problems.into_iter().map(|problem| self.locate(problem, &starts)).collect()
    }

    fn line_starts(&self) -> Vec<usize> {
        let line_break = if self.text.contains('\n') { '\n' } else { '\r' };
        let after_breaks = self.text.match_indices(line_break).map(|(at, _)| at + 1);
        std::iter::once(0).chain(after_breaks).collect()
    }

    fn locate(&self, problem: Problem, line_starts: &[usize]) -> Diagnostic {
        let start = self.text.floor_char_boundary(problem.span.start);
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let line_start = line_starts[line - 1];
        let line_end = line_starts.get(line).copied().unwrap_or(self.text.len());
        let line_text = self.text[line_start..line_end].trim_end_matches(['\r', '\n']);
        let end = self.text.floor_char_boundary(problem.span.end).min(line_start + line_text.len());
        Diagnostic {
            severity: problem.severity,
            message: problem.message,
            help: problem.help,
            path: self.path.clone(),
            position: Position {
                line,
                column: self.text[line_start..start].chars().count() + 1,
                length: self.text[start..end.max(start)].chars().count().max(1),
            },
            source_line: line_text.chars().take(LINE_CHARACTERS).collect(),
        }
    }
}

impl Unread {
    /// The failure as a problem at `span`, where another file names the one at `path`.
    pub fn at(self, span: Span, path: &str) -> Problem {
        match self {
            Self::File(error) => Problem::error(span, format!("cannot read {path}: {error}")),
            Self::NotUtf8(diagnostic) => {
                let line = diagnostic.position.line;
                let message = format!("{path} is not UTF-8 text, from line {line} on");
                Problem { help: diagnostic.help, ..Problem::error(span, message) }
            }
        }
    }
}

pub(crate) fn unreadable(path: &str, error: &FileError) -> Diagnostic {
    let problem = Problem::error(Span::at(0), format!("cannot read {path}: {error}"));
    Source::new(path, "").diagnostic(problem)
}

/// The path that `relative` leads to from the folder of `file`. `None` if it is absolute.
pub(crate) fn beside(file: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '\\']) || relative.get(1..2) == Some(":") {
        return None;
    }
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let is_listed = |own: &str| extensions.iter().any(|listed| own.eq_ignore_ascii_case(listed));
    path.rsplit_once('.').is_some_and(|(_, extension)| is_listed(extension))
}
