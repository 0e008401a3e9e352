//! Finds the word that was meant.

use std::cell::Cell;

use crate::problem::Problem;

// Comparing is slow and only a courtesy, so these keep it from growing faster than the file.
const SEARCHES_PER_FILE: usize = 25;
const CANDIDATES: usize = 1000;
const WORD_BYTES: usize = 48;

/// Suggests names from lists that a file can make as long as it likes.
#[derive(Default)]
pub(crate) struct Suggester {
    searches: Cell<usize>,
}

impl Suggester {
    /// Adds to `problem` the candidate that `word` is a misspelling of, if there is one.
    pub fn suggest<'c>(
        &self,
        problem: Problem,
        word: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Problem {
        if self.searches.replace(self.searches.get() + 1) >= SEARCHES_PER_FILE {
            return problem;
        }
        match closest(word, candidates) {
            Some(meant) => problem.help(format!("did you mean `{meant}`?")),
            None => problem,
        }
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'c>(
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    if word.len() > WORD_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let tolerance = (word.len() / 3).max(1);
    (candidates.into_iter().take(CANDIDATES))
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
