//! Small helpers for text that people read.

use std::fmt::Display;

use chrono::{DateTime, Utc};
pub(crate) use polder_planner::render::count;

/// Turns an error's message, which by custom is a clause, into a sentence.
pub(crate) fn sentence(clause: impl Display) -> String {
    let mut text = clause.to_string().trim().to_owned();
    // A name or a path keeps its spelling.
    let first_word = text.split(' ').next().unwrap_or_default();
    if !first_word.is_empty() && first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        text[..1].make_ascii_uppercase();
    }
    if !text.ends_with(['.', '?']) {
        text.push('.');
    }
    text
}

/// Names one thing, and counts several.
pub(crate) fn name_or_count(names: &[impl Display], noun: &str) -> String {
    match names {
        [only] => only.to_string(),
        _ => count(names.len(), noun),
    }
}

/// `2027-01-31 09:00 UTC`
pub(crate) fn time(at: DateTime<Utc>) -> String {
    at.format("%Y-%m-%d %H:%M UTC").to_string()
}

/// Someone's text as a Markdown code span, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 300;
    let shown = &text[..text.floor_char_boundary(LONGEST)];
    polder_planner::render::code(&if shown == text {
        text.to_owned()
    } else {
        format!("{shown}…")
    })
}

/// The usual abbreviation of a commit's id.
pub(crate) fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
