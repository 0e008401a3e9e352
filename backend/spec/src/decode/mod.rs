//! Takes values out of a YAML tree, and collects what is wrong with them.
//!
//! A function that returns `None` has already said why, so callers carry on with what they have and
//! add nothing. That gives every problem in one pass, and each only once.

mod fields;
mod item;
mod shape;
mod suggest;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
};

pub(crate) use fields::Fields;
pub(crate) use item::Item;
pub(crate) use shape::{Form, Key, Shape};
pub(crate) use suggest::{Suggester, closest};

use crate::{
    Aspect, Severity, limits,
    problem::{Problem, Span},
    variables::Scope,
    yaml::Node,
};

/// A message that quotes a long value is cut to this many bytes.
const MESSAGE_BYTES: usize = 600;

/// The reading of one file.
#[derive(Default)]
pub(crate) struct Decoder<'a> {
    /// `None` where `${name}` is ordinary text.
    scope: Option<Scope<'a>>,
    unmanaged: BTreeSet<Aspect>,
    problems: RefCell<Vec<Problem>>,
    /// The first problem that is not shown, and how many there are.
    overflow: Cell<Option<(Span, usize)>>,
    has_failed: Cell<bool>,
    suggester: Suggester,
}

impl<'a> Decoder<'a> {
    pub fn new(scope: Option<Scope<'a>>, unmanaged: BTreeSet<Aspect>) -> Self {
        Self { scope, unmanaged, ..Self::default() }
    }

    pub fn root(&'a self, node: &'a Node) -> Item<'a> {
        Item { node, key: "", key_span: node.span, decoder: self }
    }

    pub fn scope(&self) -> Option<&Scope<'a>> {
        self.scope.as_ref()
    }

    pub fn report(&self, mut problem: Problem) {
        self.has_failed.set(self.has_failed.get() || problem.severity == Severity::Error);
        let mut problems = self.problems.borrow_mut();
        if problems.len() == limits::PROBLEMS_PER_FILE {
            let (first, count) = self.overflow.get().unwrap_or((problem.span, 0));
            self.overflow.set(Some((first, count + 1)));
            return;
        }
        if problem.message.len() > MESSAGE_BYTES {
            let kept = problem.message.floor_char_boundary(MESSAGE_BYTES);
            problem.message = format!("{}…", &problem.message[..kept]);
        }
        // What is wrong under an anchor is met again at each alias.
        if !problems
            .iter()
            .any(|known| known.span == problem.span && known.message == problem.message)
        {
            problems.push(problem);
        }
    }

    /// Reports `problem` with the candidate that `word` is a misspelling of, if there is one.
    pub fn report_unknown<'c>(
        &self,
        problem: Problem,
        word: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) {
        self.report(self.suggester.suggest(problem, word, candidates));
    }

    /// The value, or else `None` with the problem reported.
    pub fn accept<T>(&self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|problem| self.report(problem)).ok()
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed.get()
    }

    pub fn problems(&self) -> Vec<Problem> {
        let rest = self.overflow.get().map(|(span, count)| {
            let problem = if self.has_failed() { Problem::error } else { Problem::warning };
            problem(span, format!("{count} more problems in this file are not shown"))
        });
        self.problems.borrow().iter().cloned().chain(rest).collect()
    }
}

/// Words in backticks, with commas between them.
pub(crate) fn listed<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    words.into_iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}
