//! The worked cases of `cases/plans.yml`, each compared with its SQL letter for letter.

use std::collections::BTreeSet;

use polder_planner::{Databricks, Options, Plan, PlanError, Risk, plan, simulate};
use polder_spec::Variables;
use serde::Deserialize;

use crate::support::{self, Texts};

#[derive(Deserialize)]
struct Case {
    name: String,
    vars: Variables,
    before: Texts,
    after: Texts,
    #[serde(default)]
    unmarked: Vec<String>,
    #[serde(default)]
    options: CaseOptions,
    expect: Outcome,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CaseOptions {
    check_order: bool,
    clone: bool,
    select: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Outcome {
    Refused { refused: String },
    Planned { empty: bool, highest_risk: Option<Risk>, risks: BTreeSet<Risk>, steps: Vec<CaseStep> },
}

#[derive(Debug, PartialEq, Deserialize)]
struct CaseStep {
    risk: Risk,
    sql: Option<String>,
}

#[test]
fn every_case_gives_its_plan() {
    let cases: Vec<Case> = support::cases(include_str!("cases/plans.yml"));
    assert!(!cases.is_empty());
    let failures: Vec<String> = (cases.iter())
        .filter_map(|case| {
            let (actual, expected) = (run(case), &case.expect);
            (actual != *expected).then(|| format!("{}:\n{actual:#?}\n{expected:#?}", case.name))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn run(case: &Case) -> Outcome {
    let load = |texts| support::load(&support::project_files(texts, &case.vars));
    let mut live = simulate(&load(&case.before)).unwrap();
    case.unmarked.iter().for_each(|name| support::unmark(&mut live, name));
    let CaseOptions { check_order, clone, ref select } = case.options;
    let options = Options { check_order, clone, select: select.clone(), ..Options::default() };
    let specs = load(&case.after);
    let first = match plan(&specs, &live, &Databricks, &options) {
        Ok(plan) => plan,
        Err(PlanError::Refused(_)) => return Outcome::Refused { refused: "error".to_owned() },
        Err(PlanError::NotYet(_)) => return Outcome::Refused { refused: "not_yet".to_owned() },
    };
    if first.steps.iter().all(|step| step.blocked.is_none()) {
        support::apply(&first.steps, &mut live);
        assert_eq!(plan(&specs, &live, &Databricks, &options).unwrap().steps, [], "{}", case.name);
    }
    outcome(&first)
}

fn outcome(plan: &Plan) -> Outcome {
    let steps = plan.steps.iter().map(|step| {
        assert_eq!(step.sql.is_none(), step.blocked.is_some());
        CaseStep { risk: step.risk, sql: step.sql.as_deref().map(mask_backup_name) }
    });
    Outcome::Planned {
        empty: plan.steps.is_empty(),
        highest_risk: plan.risk(),
        risks: plan.steps.iter().map(|step| step.risk).collect(),
        steps: steps.collect(),
    }
}

fn mask_backup_name(sql: &str) -> String {
    let Some((head, tail)) = sql.split_once("_backup_") else { return sql.to_owned() };
    assert!(tail[..8].chars().all(|digit| digit.is_ascii_hexdigit()), "{sql}");
    format!("{head}_backup_XXXXXXXX{}", &tail[8..])
}
