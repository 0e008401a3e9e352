//! Maintenance files, alone and in a project.

use polder_spec::{
    MemoryFiles,
    maintenance::{self, Exclusions, Job, LoadedJobs, Setting},
};
use serde_json::json;

use crate::support::*;

pub const READINGS: &str = "table: c.s.readings\npartitioned_by: [place]\ncolumns:\n\
    - {name: id, type: int}\n- {name: at, type: timestamp}\n- {name: place, type: string}\n";
const EVERYTHING: &str = include_str!("fixtures/maintenance.yml");
const FILE: &str = "maintenance/m.yml";

fn read(text: &str, environment: &str) -> LoadedJobs {
    let files = MemoryFiles::from_iter([(FILE, text)]);
    maintenance::read(&files, &[FILE.to_owned()], &Setting::alone(environment))
}

fn jobs(text: &str, environment: &str) -> Vec<Job> {
    let LoadedJobs { jobs, diagnostics } = read(text, environment);
    jobs.unwrap_or_else(|| panic!("{}", render(&diagnostics)))
}

fn with_rule(rule: &str) -> String {
    format!("jobs:\n- name: j\n  paths: [/x]\n  rules:\n  - {rule}")
}

#[test]
fn a_file_with_everything_is_read_for_one_environment() {
    let bronze = json!({
        "name": "Bronze in lakeprd", "file": FILE, "tables": [], "exclude": [], "schedule": null,
        "paths": ["abfss://raw@lakeprd.dfs.core.windows.net/bronze/"],
        "rules": [
            {"type": "backup", "name": "Nightly", "mode": "sync", "keep_days": null},
            {"type": "retention", "column": "__sdp_ingest_timestamp", "days": 365,
             "max_delete_percent": null, "zone": null, "purge": false},
            {"type": "optimize", "zorder_by": []},
            {"type": "vacuum", "hours": 168},
        ],
    });
    let readings = json!({
        "name": "Readings", "file": FILE, "paths": [], "tables": ["c.s.readings"],
        "exclude": ["scratch_*"], "schedule": {"cron": "0 3 * * *", "zone": "Europe/Amsterdam"},
        "rules": [
            {"type": "backup", "name": "Weekly", "mode": "archive", "keep_days": 365},
            {"type": "retention", "column": "At", "days": 3650,
             "max_delete_percent": 20, "zone": "UTC", "purge": true},
            {"type": "optimize", "zorder_by": ["id"]},
            {"type": "vacuum", "hours": 365},
        ],
    });
    assert_eq!(json!(jobs(EVERYTHING, "prd")), json!([bronze, readings]));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    assert_eq!(jobs(&saved, "DEV"), jobs(EVERYTHING, "dev"));
}

#[test]
fn each_spelling_of_a_backup_reads_the_same() {
    let expected = jobs(&with_rule("{type: backup, name: a, mode: Full}"), "dev");
    for rule in [
        "type: backup, name: a, type: Full",
        "type: full, type: backup, name: a",
        "name: a, type: Full",
    ] {
        assert_eq!(jobs(&with_rule(&format!("{{{rule}}}")), "dev"), expected, "{rule}");
    }
}

#[test]
fn a_value_cannot_change_the_shape_of_the_file() {
    let text = "variables: [{name: v, values: {dev: 'a, /b] #', tst: a, acc: a, prd: a}}]\n\
                jobs: [{name: j, paths: [${{ variables.v }}], rules: [{type: optimize}]}]";
    assert_eq!(jobs(text, "dev")[0].paths, ["a, /b] #"]);
}

#[test]
fn a_variable_needs_a_value_for_every_environment() {
    let text = "variables: [{name: v, values: {dev: 1, prd: 2}}]\njobs: []";
    assert!(render(&read(text, "dev").diagnostics).contains("no value for `tst`, `acc`"));
    assert!(render(&read(EVERYTHING, "qa").diagnostics).contains("no value for `qa`"));
    check(&[("stevin.yml", "targets: {dev: {}, prd: {}}"), (FILE, text)], &[]);
    let marked = text.replace("values", "▸values");
    check(&[("stevin.yml", "targets: {dev: {}, qa: {}}"), (FILE, &marked)], &["for `qa`"]);
}

#[test]
fn faults_in_a_rule() {
    let start = "variables: [{name: days, values: {dev: soon}}]\n".to_owned() + &with_rule("");
    let rows = [
        ("{type: retention, days: ▸-1}", "a whole number from 0 to 365000"),
        ("{type: retention, days: ▸1.5}", "a whole number"),
        ("{type: retention, days: ▸99999999999999999999}", "a whole number"),
        ("{type: retention, days: ▹0}", "deletes every row"),
        ("▸{type: retention}", "needs the key `days`"),
        ("{type: retention, days: 1, max_delete_percent: ▸101}", "from 0 to 100"),
        ("{type: retention, days: 1, zone: ▸Mars}", "IANA name"),
        ("{type: retention, days: 1, ▸days: 2}", "appears twice"),
        ("{type: retention, days: ▸${{ variables.days }}}", "`soon`"),
        ("{type: retention, days: ▸${{ variables.dais }}}", "did you mean `days`"),
        ("{type: retention, days: ▸${{ vars.days }}}", "is written `${{ variables.name }}`"),
        ("{type: vacuum, hours: ▸null}", "a whole number"),
        ("{type: vacuum, ▸hour: 900}", "did you mean `hours`"),
        ("{type: vacuum, ▸type: retention}", "appears twice"),
        ("{type: ▸vacum}", "did you mean `vacuum`"),
        ("▸optimize", "`type: optimize`"),
        ("▸{type: backup, name: a}", "needs a `mode`"),
        ("{type: backup, name: ▸a1, mode: Full}", "only the letters"),
        ("{type: backup, name: a, type: ▸Ful}", "did you mean `full`"),
        ("{type: backup, name: a, type: Full, ▸mode: Sync}", "appears twice"),
        ("{type: backup, name: a, mode: Sync, ▸keep_days: 3}", "only an Archive"),
        ("▹{type: vacuum}\n  - {type: backup, name: a, mode: Full}", "before the job's backup"),
    ];
    check_each(FILE, &start, &rows);
}

#[test]
fn faults_in_a_job() {
    let rows = [
        ("▸{name: j, rules: *r}", "needs `paths` or `tables`"),
        ("{name: ▸FIRST, paths: [a], rules: *r}", "already a job `FIRST`"),
        ("{name: j, paths: [a], rules: ▸[]}", "cannot be empty"),
        ("{name: j, paths: [▸'gs://b/a'], rules: *r}", "gs:// is not supported"),
        ("{name: j, paths: [▸''], rules: *r}", "cannot be blank"),
        ("{name: j, paths: [a], exclude: [▸'[a'], rules: *r}", "not a valid pattern"),
        ("{name: j, paths: [a], schedule: ▸daily, rules: *r}", "five fields"),
        ("{name: j, paths: [a], schedule: {cron: ▸0 0 30 2 *}, rules: *r}", "never comes round"),
        ("{name: j, tables: [▸pumps], rules: *r}", "no table's spec matches"),
    ];
    check_each(FILE, "jobs:\n- {name: first, paths: [a], rules: &r [{type: optimize}]}\n- ", &rows);
}

#[test]
fn a_listed_file_that_is_missing_is_reported_in_the_project_file() {
    check(&[("stevin.yml", "maintenance: ▸[upkeep.yml]")], &["cannot read upkeep.yml"]);
}

#[test]
fn tables_are_matched_against_the_specs() {
    let text =
        "jobs:\n- name: j\n  tables: ['READ*', '${catalog}.s.t']\n  rules: [{type: optimize}]";
    let other = PUMPS.replace("c.s.pumps", "${catalog}.s.t");
    let files = [("tables/a.yml", READINGS), ("tables/b.yml", PUMPS), ("tables/c.yml", &other)];
    let set = specs(&[&files[..], &[(FILE, text)]].concat());
    assert_eq!(json!(set.jobs[0].tables), json!(["c.s.readings", "lowland.s.t"]));
    assert!(render(&read(text, "dev").diagnostics).contains("there is no project here"));
}

#[test]
fn a_column_that_a_covered_spec_lacks_is_reported() {
    let lacking: &[&str] = &["the spec of c.s.readings has no column `seen`"];
    for (covers, rule, says) in [
        ("tables: [readings]", "retention, days: 1, column: ▸seen", lacking),
        ("paths: [C/s/Readings/]", "retention, days: 1, column: ▸seen", lacking),
        ("paths: [c]", "retention, days: 1, column: ▹seen", lacking),
        ("paths: ['s3://b/lake/c/s']", "retention, days: 1, column: ▹seen", lacking),
        ("paths: ['s3://other/lake', c/other]", "retention, days: 1, column: seen", &[]),
        ("paths: [.], exclude: [s.readings]", "retention, days: 1, column: seen", &[]),
        ("tables: [readings]", "retention, days: 1, column: ▸place", &["has the type string"]),
        ("tables: [readings]", "optimize, zorder_by: ▸[id, seen]", lacking),
        ("tables: [readings]", "optimize, zorder_by: ▸[place]", &["is partitioned by"]),
    ] {
        let text = format!("jobs: [{{name: j, {covers}, rules: [{{type: {rule}}}]}}]");
        let project = ("stevin.yml", "targets: {dev: {lake: 's3://b/lake'}}");
        check(&[project, ("tables/t.yml", READINGS), (FILE, &text)], says);
    }
}

#[test]
fn a_folder_with_a_backslash_is_excluded_as_it_is_written() {
    for pattern in [r"/lake/a\b", r"a\b"] {
        let exclusions = Exclusions::new(&[pattern.to_owned()]).unwrap();
        assert!(exclusions.covers(&r"/lake/a\b".parse().unwrap(), &[]), "{pattern}");
    }
}
