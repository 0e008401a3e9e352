//! A plan for people: in a terminal, as Markdown, or as a page that needs nothing else.
//!
//! Names, comments and causes are users' text, and stay text in each of them.

mod html;
mod markdown;
mod text;

use std::collections::HashMap;

use itertools::Itertools;
use polder_spec::{Kind, Name};

pub use html::html;
pub use markdown::{code, markdown};
pub use text::text;

use crate::{Difference, Plan, Remark, Risk, Step, Subject};

/// What every format shows, in the order in which it shows it.
struct Report<'a> {
    /// The answer, in a sentence.
    headline: String,
    /// What a reviewer must not miss.
    warnings: Vec<String>,
    groups: Vec<Group<'a>>,
    /// The lists that are not empty, by title.
    appendices: Vec<(&'static str, Vec<Remark>)>,
}

/// Steps on one object that run one after the other.
struct Group<'a> {
    object: &'a Name,
    kind: Kind,
    /// Only in the object's first group.
    differences: Vec<&'a Difference>,
    /// With their numbers in the plan.
    steps: Vec<(usize, &'a Step)>,
}

impl<'a> Report<'a> {
    fn new(plan: &'a Plan) -> Self {
        let appendices = [
            ("Not read", plan.not_read.clone()),
            ("Notes", plan.notes.clone()),
            ("Left alone", by_object(&plan.unmanaged)),
        ];
        Self {
            headline: headline(plan),
            warnings: warnings(plan),
            groups: groups(plan),
            appendices: appendices.into_iter().filter(|(_, list)| !list.is_empty()).collect(),
        }
    }
}

/// "1 step", "2 steps".
/// `1 step`, `2 steps`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn headline(plan: &Plan) -> String {
    let title = match plan.target.as_str() {
        "" => "Plan".to_owned(),
        target => format!("Plan for {target}"),
    };
    let Some(risk) = plan.risk() else {
        let scope = if plan.not_read.is_empty() { "" } else { " to what could be read" };
        return format!("{title}: no changes{scope}.");
    };
    let objects = count(plan.steps.iter().map(|step| &step.object).unique().count(), "object");
    format!("{title}: {} on {objects}, highest risk {risk}.", count(plan.steps.len(), "step"))
}

fn warnings(plan: &Plan) -> Vec<String> {
    let steps = |is_meant: fn(&Step) -> bool, consequence: &str| {
        let numbers: Vec<usize> = plan.steps.iter().positions(is_meant).map(|at| at + 1).collect();
        match numbers.as_slice() {
            [] => None,
            [only] => Some(format!("Step {only} {consequence}.")),
            few if few.len() <= 10 => {
                Some(format!("Steps {} {consequence}.", few.iter().join(", ")))
            }
            many => Some(format!("{} steps {consequence}.", many.len())),
        }
    };
    let not_read = count(plan.not_read.len(), "object");
    let warnings = [
        steps(|step| step.blocked.is_some(), "cannot run, so the plan cannot be applied"),
        steps(|step| step.risk == Risk::Destructive, "will destroy something"),
        (!plan.not_read.is_empty()).then(|| format!("{not_read} could not be read.")),
    ];
    warnings.into_iter().flatten().collect()
}

fn groups(plan: &Plan) -> Vec<Group<'_>> {
    let mut differences: HashMap<_, _> = plan.differences.iter().into_group_map_by(|it| &it.object);
    let runs = (1..).zip(&plan.steps).chunk_by(|(_, step)| (&step.object, step.kind));
    let groups = runs.into_iter().map(|((object, kind), steps)| Group {
        object,
        kind,
        differences: differences.remove(object).unwrap_or_default(),
        steps: steps.collect(),
    });
    groups.collect()
}

fn by_object(remarks: &[Remark]) -> Vec<Remark> {
    let runs = remarks.chunk_by(|a, b| a.object == b.object);
    runs.map(|run| Remark::new(&run[0].object, run.iter().map(|it| &it.text).join(", "))).collect()
}

/// A difference as a line of a diff, which leads from what is live to what is declared.
struct Line {
    sign: char,
    text: String,
}

impl From<&Difference> for Line {
    fn from(difference: &Difference) -> Self {
        let (sign, change) = match (&difference.live, &difference.declared) {
            (Some(live), Some(declared)) => ('~', format!("{live} → {declared}")),
            (None, declared) => ('+', declared.clone().unwrap_or_default()),
            (Some(live), None) => ('-', live.clone()),
        };
        let change = change.lines().map(str::trim).join(" ");
        match &difference.subject {
            Subject::Existence => Self { sign, text: change },
            subject => Self { sign, text: format!("{subject}: {change}") },
        }
    }
}

/// Text on one line, with what would move a cursor or reorder the line written as an escape.
fn visible(text: &str) -> String {
    let is_unsafe = |it: char| {
        (it.is_control() && it != '\t')
            || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match is_unsafe(character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}
