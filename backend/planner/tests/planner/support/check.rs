//! One way to state a rule: live state and specs in, steps out.

use polder_planner::{Databricks, LiveState, Options, Plan, Platform, Step, plan};

use super::{apply, live, specs};

pub struct Scene {
    pub live: LiveState,
    pub platform: &'static dyn Platform,
    pub options: Options,
}

impl Scene {
    /// A Databricks catalog that holds what the specs `before` describe.
    pub fn new(before: &str) -> Self {
        Self { live: live(before), platform: &Databricks, options: Options::default() }
    }

    /// Expects a line for each step: its risk, its SQL on one line, and after a `!` what blocks it.
    /// Backticks and the schema `c.s` are left out, and `ALTER TABLE t` is `…`.
    ///
    /// If nothing is blocked, it also expects that nothing is left to do after those steps.
    #[track_caller]
    pub fn check(&self, after: &str, expected: &str) -> Plan {
        let specs = specs(after);
        let first = plan(&specs, &self.live, self.platform, &self.options).unwrap();
        let expected: Vec<_> = expected.trim().lines().map(str::trim).collect();
        let actual: Vec<_> = first.steps.iter().map(line).collect();
        assert!(actual == expected, "the steps are:\n{}", actual.join("\n"));
        if first.steps.iter().all(|step| step.blocked.is_none()) {
            let mut live = self.live.clone();
            apply(&first.steps, &mut live);
            assert_eq!(plan(&specs, &live, self.platform, &self.options).unwrap().steps, []);
        }
        first
    }
}

#[track_caller]
pub fn check(before: &str, after: &str, expected: &str) -> Plan {
    Scene::new(before).check(after, expected)
}

/// A spec for the table `c.s.t`. A column is `name type`, then any more keys after a `|`.
pub fn table(columns: &[&str], other_keys: &str) -> String {
    let column = |column: &&str| {
        let (column, keys) = column.split_once(" | ").unwrap_or((column, ""));
        let (name, data_type) = column.split_once(' ').expect("a column should have a type");
        format!("  - {{name: {name}, type: \"{data_type}\", {keys}}}\n")
    };
    let columns: String = columns.iter().map(column).collect();
    format!("table: c.s.t\ncolumns:\n{columns}{other_keys}\n---\n")
}

fn line(step: &Step) -> String {
    let sql = step.sql.as_deref().unwrap_or_default().replace("`c`.`s`.", "").replace('`', "");
    let sql = sql.split_whitespace().collect::<Vec<_>>().join(" ");
    let sql = sql.replace("ALTER TABLE t ", "… ").replace("( ", "(").replace(" )", ")");
    let blocked = step.blocked.iter().map(|cause| format!("! {cause}"));
    let parts = [step.risk.to_string(), sql].into_iter().chain(blocked);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
