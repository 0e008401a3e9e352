//! Adopting, from the text of a spec to the text that it becomes.

mod layouts;
mod patches;
mod picking;
mod properties;
mod tables;

use polder_planner::{
    Difference, LiveState,
    adopt::{Adoption, Refusal, adopt},
    simulate,
};
use polder_spec::{MemoryFiles, SpecSet, Variables};
use serde::Deserialize;

use crate::support::{Texts, cases, load, project_files};

const SPEC_PATH: &str = "tables/spec.yml";
const PROJECT: &str = "targets: {dev: {vars: {catalog: lowland, days: '7'}}}";

/// A project and its files. `stevin.yml` is added if it is not among them.
pub fn project(files: &[(&str, &str)]) -> (SpecSet, MemoryFiles) {
    let files = [("stevin.yml", PROJECT)].into_iter().chain(files.iter().copied());
    let files: MemoryFiles = files.collect();
    (load(&files), files)
}

/// A project of one spec, read by itself so that a function needs no table to use it.
fn lone_spec(text: &str) -> (SpecSet, MemoryFiles) {
    let (mut specs, _) = project(&[(SPEC_PATH, "schema: c.s")]);
    let files = MemoryFiles::from_iter([(SPEC_PATH, text)]);
    let spec = specs.read_spec(&files, SPEC_PATH, text);
    specs.specs = vec![spec.unwrap_or_else(|problems| panic!("{text}\n{problems:#?}"))];
    (specs, files)
}

/// The catalog after `spec` was applied.
pub fn live(spec: &str) -> LiveState {
    simulate(&lone_spec(spec).0).unwrap()
}

fn adopt_some(
    spec: &str,
    live: &LiveState,
    take: impl Fn(&Difference) -> bool,
) -> Result<Adoption, Refusal> {
    let (specs, files) = lone_spec(spec);
    adopt(&specs.specs[0], &specs, &files, live, &take)
}

/// The text of `spec` after everything was adopted.
fn adopted(spec: &str, live: &LiveState) -> Result<String, Refusal> {
    let adoption = adopt_some(spec, live, |_| true)?;
    Ok(adoption.change.map_or(spec.to_owned(), |change| change.after))
}

#[test]
fn the_conformance_cases_pass() {
    #[derive(Deserialize)]
    struct Case {
        name: String,
        vars: Variables,
        #[serde(default)]
        files: Texts,
        spec: String,
        live: String,
        expect: Option<String>,
    }
    let cases: Vec<Case> = cases(include_str!("../cases/adopt.yml"));
    assert_eq!(cases.len(), 27);
    for case in cases {
        let with = |spec: &String, mut texts: Texts| {
            texts.insert(SPEC_PATH.to_owned(), spec.clone());
            project_files(&texts, &case.vars)
        };
        let live = simulate(&load(&with(&case.live, Texts::new()))).unwrap();
        let files = with(&case.spec, case.files.clone());
        let specs = load(&files);

        let outcome = adopt(&specs.specs[0], &specs, &files, &live, &|_| true);
        let text = outcome.clone().map(|it| it.change.map_or(case.spec.clone(), |it| it.after));
        assert_eq!(text.ok(), case.expect, "{}: {outcome:?}", case.name);
    }
}

#[test]
fn edits_are_exact_however_the_file_was_saved() {
    let saved_as: [fn(&str) -> String; 3] =
        [str::to_owned, |text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}")];
    let mut failures = Vec::new();
    for case in include_str!("edits.txt").split("=== ").skip(1) {
        let (title, case) = case.split_once('\n').unwrap();
        let (diff, described) =
            case.split_once("--- live\n").map_or((case, None), |(diff, live)| (diff, Some(live)));
        let side = |other: char| -> String {
            let lines = diff.lines().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let (before, after) = (side('+'), side('-'));
        let live = live(described.unwrap_or(&after));
        failures.extend(saved_as.iter().find_map(|save| match adopted(&save(&before), &live) {
            Ok(text) if text == save(&after) => None,
            Ok(text) => Some(format!("{title}:\n{text}")),
            Err(refusal) => Some(format!("{title}: {refusal}")),
        }));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_end_of_a_file_without_a_final_newline() {
    let check = |before: &str, after: &str| {
        assert_eq!(adopted(before, &live(after)).as_deref(), Ok(after));
    };
    let columns = "table: c.s.t\r\ncolumns:\r\n- name: a\r\n  type:";
    check(&format!("{columns} int"), &format!("{columns} bigint"));
    check(&format!("{columns} int # c"), &format!("{columns} int # c\r\n  comment: New\r\n"));
    check(&format!("{columns} int\r\n  comment: Old"), &format!("{columns} int\r\n"));
    check("view: c.s.v\nquery: |\n  SELECT 1", "view: c.s.v\nquery: |\n  SELECT 2");
    check("view: c.s.v\nquery: SELECT 1", "view: c.s.v\nquery: |-\n  SELECT 1,\n  2");
}

#[test]
fn a_block_that_ends_the_file_keeps_its_value_when_lines_follow() {
    let before = "table: c.s.t\ncolumns:\n- name: a\n  type: int\n  comment: |\n    Last";
    let with_b = before.replace("columns:\n", "columns:\n- {name: b, type: int}\n");
    let after = adopted(before, &live(&with_b)).unwrap();
    assert!(after.ends_with("\n    Last\n- name: b\n  type: int\n"), "{after}");
}
