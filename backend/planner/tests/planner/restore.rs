//! Plans that go back to an earlier version.

use polder_planner::{Action, LiveObject, Restoration, Risk, plan_restore};

use crate::support::{self, check::table};

fn restoration() -> Restoration {
    let object =
        |columns| support::object_mut(&mut support::live(&table(columns, "")), "c.s.t").clone();
    Restoration {
        table: "c.s.t".parse().unwrap(),
        now: LiveObject { version: Some(7), ..object(&["a bigint", "n struct<x:int not null>"]) },
        version: 5,
        then: Ok(object(&["a int"]).shape),
        later_writes: vec!["version 6, WRITE".to_owned(), "version 7, ADD COLUMNS".to_owned()],
    }
}

#[test]
fn a_restore_says_what_it_loses_and_how_the_shape_goes_back() {
    let plan = plan_restore("dev", &[restoration()]);
    let [step] = plan.steps.as_slice() else { panic!("{:?}", plan.steps) };
    assert_eq!(step.action, Action::Restore { version: 5, from_version: 7 });
    assert_eq!((step.risk, &step.blocked), (Risk::Destructive, &None));
    assert_eq!(step.sql.as_deref(), Some("RESTORE TABLE `c`.`s`.`t` TO VERSION AS OF 5"));
    assert!(
        step.cost.starts_with("Loses 2 later writes: version 6, WRITE; version 7, ADD COLUMNS.")
    );
    let differences: Vec<_> = (plan.differences.iter())
        .map(|it| (it.subject.to_string(), it.live.as_deref(), it.declared.as_deref()))
        .collect();
    let expected = [
        ("column a".to_owned(), Some("bigint"), Some("int")),
        ("column n".to_owned(), Some("struct<x:int not null>"), None),
    ];
    assert_eq!(differences, expected);
}

#[test]
fn a_restore_is_blocked_when_the_old_version_is_gone() {
    let gone = Restoration { then: Err("its files were vacuumed".to_owned()), ..restoration() };
    let plan = plan_restore("dev", &[gone]);
    assert_eq!(plan.steps[0].blocked.as_deref(), Some("its files were vacuumed"));
}

#[test]
fn a_table_at_its_version_gets_no_step() {
    let plan = plan_restore("dev", &[Restoration { version: 7, ..restoration() }]);
    assert_eq!((plan.steps.len(), plan.notes.len()), (0, 1));
}
