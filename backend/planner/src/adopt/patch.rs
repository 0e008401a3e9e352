//! A changed file as a patch.

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

use super::FileChange;

const CONTEXT_LINES: usize = 3;

impl FileChange {
    /// The change as a patch that `git apply` takes. Patches of several files can be joined.
    pub fn patch(&self) -> String {
        if self.before.as_ref() == Some(&self.after) {
            return String::new();
        }
        let (old, new) = (quoted_path("a", &self.path), quoted_path("b", &self.path));
        let origin = match self.before {
            Some(_) => format!("--- {old}"),
            None => "new file mode 100644\n--- /dev/null".to_owned(),
        };
        let hunks = hunks(self.before.as_deref().unwrap_or_default(), &self.after);
        format!("diff --git {old} {new}\n{origin}\n+++ {new}\n{hunks}")
    }
}

/// `similar`'s own text diff also ends a line at a lone CR, where git does not.
fn hunks(before: &str, after: &str) -> String {
    let old: Vec<_> = before.split_inclusive('\n').collect();
    let new: Vec<_> = after.split_inclusive('\n').collect();
    let operations = capture_diff_slices(Algorithm::Patience, &old, &new);
    let mut text = String::new();
    for hunk in group_diff_ops(operations, CONTEXT_LINES) {
        text += &format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&hunk));
        for line in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            text.push(match line.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            });
            text += line.value();
            if !text.ends_with('\n') {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

/// Git reads a path in C's quotes, which any path that is not plain needs.
fn quoted_path(side: &str, path: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.to_string(),
    };
    let escaped: String = path.chars().map(escape).collect();
    if escaped == path && !path.contains(' ') {
        format!("{side}/{path}")
    } else {
        format!("\"{side}/{escaped}\"")
    }
}
