//! One file's edit, and how it is shown.

use std::time::Duration;

use polder_api::{DiffLine, FileDiff, Hunk, LineKind};
use polder_planner::adopt::FileChange;
use serde::{Deserialize, Serialize};
use similar::{Change, ChangeTag, TextDiff};

const CONTEXT_LINES: usize = 3;

/// After this the diff is still right, only longer than it need be.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// The stored form of a [`FileChange`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub path: String,
    pub before: Option<String>,
    pub after: String,
}

impl From<FileChange> for Edit {
    fn from(FileChange { path, before, after }: FileChange) -> Self {
        Self { path, before, after }
    }
}

impl Edit {
    pub fn patch(&self) -> String {
        let Self { path, before, after } = self.clone();
        FileChange { path, before, after }.patch()
    }

    pub fn view(&self) -> FileDiff {
        let before = self.before.as_deref().unwrap_or_default();
        let diff =
            TextDiff::configure().timeout(TIME_LIMIT).diff_lines(before, self.after.as_str());
        let hunk = |operations: &Vec<_>| Hunk {
            lines: operations
                .iter()
                .flat_map(|operation| diff.iter_changes(operation))
                .map(line)
                .collect(),
        };
        let hunks: Vec<Hunk> = diff.grouped_ops(CONTEXT_LINES).iter().map(hunk).collect();
        let with = |kind| {
            hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.kind == kind).count()
                as u32
        };
        let (added, removed) = (with(LineKind::Added), with(LineKind::Removed));
        FileDiff { path: self.path.clone(), is_new: self.before.is_none(), added, removed, hunks }
    }
}

fn line(change: Change<&str>) -> DiffLine {
    DiffLine {
        kind: match change.tag() {
            ChangeTag::Equal => LineKind::Context,
            ChangeTag::Insert => LineKind::Added,
            ChangeTag::Delete => LineKind::Removed,
        },
        old_number: change.old_index().map(|index| index as u32 + 1),
        new_number: change.new_index().map(|index| index as u32 + 1),
        text: change.value().trim_end_matches(['\r', '\n']).to_owned(),
    }
}
