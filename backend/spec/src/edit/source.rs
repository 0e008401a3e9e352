//! The lines of the text being edited, and the splices made to it.

use std::ops::Range;

use crate::yaml::{self, Node, ScalarStyle};

/// Its text always ends with a line break, so that the last line is like any other.
pub struct Source {
    text: String,
    /// The length of the text as it was given.
    given: usize,
    splices: Vec<Splice>,
}

struct Splice {
    range: Range<usize>,
    /// With LF for its line breaks.
    text: String,
    /// Whether the blank space after it goes too.
    pulls_up: bool,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let mut source = Self { text: text.to_owned(), given: text.len(), splices: Vec::new() };
        if !text.ends_with('\n') {
            source.text += source.line_break_near(text.len());
        }
        source
    }

    pub fn before(&self, at: usize) -> &str {
        &self.text[..at]
    }

    pub fn after(&self, at: usize) -> &str {
        &self.text[at..]
    }

    pub fn line_start(&self, at: usize) -> usize {
        let first_line = || self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..at].rfind('\n').map_or_else(first_line, |found| found + 1)
    }

    /// Before the line break.
    pub fn line_end(&self, at: usize) -> usize {
        at + self.after(at).lines().next().map_or(0, str::len)
    }

    pub fn next_line(&self, at: usize) -> usize {
        self.after(at).find('\n').map_or(self.text.len(), |found| at + found + 1)
    }

    pub fn column(&self, at: usize) -> usize {
        self.text[self.line_start(at)..at].chars().count()
    }

    pub fn starts_line(&self, at: usize) -> bool {
        let start = self.spaces_before(at);
        start == 0 || self.text[..start].ends_with(['\n', '\u{feff}'])
    }

    /// Whether at most a comment follows on the line.
    pub fn ends_line(&self, at: usize) -> bool {
        self.after(self.spaces_after(at)).starts_with(['#', '\r', '\n'])
    }

    pub fn spaces_before(&self, at: usize) -> usize {
        self.text[..at].trim_end_matches([' ', '\t']).len()
    }

    pub fn spaces_after(&self, at: usize) -> usize {
        self.text.len() - self.after(at).trim_start_matches([' ', '\t']).len()
    }

    /// The first character from `at` on that is neither blank nor in a comment.
    pub fn next_token(&self, mut at: usize) -> usize {
        while self.ends_line(at) {
            at = self.next_line(at);
        }
        self.spaces_after(at)
    }

    /// Where `node` ends, with the blank lines that a block scalar at its end keeps as content.
    pub fn end_of(&self, node: &Node) -> usize {
        let blank_lines = final_block_scalar(node).map_or(0, |text| {
            let tail = &text[text.trim_end().len()..];
            tail.strip_suffix('\n').unwrap_or(tail).matches('\n').count()
        });
        (0..blank_lines).fold(node.span.end, |at, _| self.line_end(self.next_line(at)))
    }

    /// Whether a block scalar indented by `indent` that ends before `line` would run on into it.
    pub fn would_extend_block(&self, line: usize, indent: usize) -> bool {
        for line in self.after(line).lines() {
            let depth = line.len() - line.trim_start_matches(' ').len();
            if depth < line.len() || depth > indent {
                return depth >= indent;
            }
        }
        false
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.splices.push(Splice { range, text: text.into(), pulls_up: false });
    }

    /// Insertions at one place keep the order in which they were made.
    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub fn delete(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn delete_lines(&mut self, range: Range<usize>) {
        self.delete(self.line_start(range.start)..self.next_line(range.end));
    }

    /// Deletes `range`, and moves whatever comes next to where it began.
    pub fn delete_and_pull_up(&mut self, range: Range<usize>) {
        self.splices.push(Splice { range, text: String::new(), pulls_up: true });
    }

    pub fn finish(mut self) -> String {
        self.splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let (mut result, mut copied, mut pulling) = (String::new(), 0, false);
        let mut push = |piece: &str, pulling: &mut bool| {
            let glues_comment = piece.trim_start().starts_with('#') && !result.ends_with(' ');
            let piece = if *pulling && !glues_comment { piece.trim_start() } else { piece };
            *pulling &= piece.is_empty();
            result += piece;
        };
        for Splice { range, text, pulls_up } in &self.splices {
            // Two deletions may both claim the spaces between them.
            push(&self.text[copied..range.start.max(copied)], &mut pulling);
            if !text.is_empty() {
                push(&text.replace('\n', self.line_break_near(range.start)), &mut pulling);
            }
            copied = range.end.max(copied);
            pulling |= pulls_up;
        }
        // The borrowed line break stays only if whole lines were added after it.
        push(&self.text[copied..self.given.max(copied)], &mut pulling);
        result
    }

    fn line_break_near(&self, at: usize) -> &'static str {
        let found = self.text[..at].rfind('\n').or_else(|| self.text.find('\n'));
        if found.is_some_and(|found| self.text[..found].ends_with('\r')) { "\r\n" } else { "\n" }
    }
}

/// The text of the `|` or `>` scalar that `node` ends in, if it does.
fn final_block_scalar(node: &Node) -> Option<&str> {
    match &*node.value {
        _ if node.is_alias => None,
        yaml::Value::Scalar(scalar) => {
            matches!(scalar.style, ScalarStyle::Literal | ScalarStyle::Folded)
                .then_some(scalar.text.as_str())
        }
        _ => {
            let own = node.entries().iter().filter(|entry| !entry.is_merged);
            let last = node.items().last().or(own.map(|entry| &entry.value).next_back())?;
            final_block_scalar(last).filter(|_| last.span.end == node.span.end)
        }
    }
}
