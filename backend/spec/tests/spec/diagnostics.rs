//! Problems as a person reads them.

use crate::support::*;

#[test]
fn all_problems_of_a_project_are_shown_in_one_pass() {
    let pumps = "\
table: ${catalgo}.water.pumps
clustered_by: [pump_id]
columns:
  - {name: pump_id, type: bigint}
  - {name: flöw, type: decimal(9,3)}
  - {name: state, type: strng}
constraints:
  - primary_key: [pump_id]
  - check: {name: ok, expression: flöw > 0 AND stat <> ''}
grants:
  - {principal: surveyors, privileges: [SELCT]}
";
    let files = project(&[
        ("tables/pumps.yml", pumps),
        ("tables/gates.sql", "CREATE TABLE ${catalog}.water.gates (id INT) USING CSV"),
        ("tables/empty.yml", ""),
        ("tables/tabs.yml", "schema: c.s\ntags:\n\ta: b"),
    ]);
    insta::assert_snapshot!(render(&load(&files).diagnostics));
}

#[test]
fn a_files_text_cannot_steer_the_terminal() {
    let files = project(&[("tables/t.yml", "schema: c.s\n\"\\e[2J\": 1\ngrants: \"\\e[2J\"")]);
    let shown = render(&load(&files).diagnostics);
    assert!(shown.contains("unknown key") && !shown.contains('\u{1b}'), "{shown:?}");
}
