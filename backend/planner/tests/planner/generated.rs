//! What holds for any two specs, on either kind of engine.

use std::collections::BTreeSet;

use polder_planner::{
    Baselines, Databricks, Options, Origin, Plan, Platform, Risk, Subject, differences, plan,
};
use proptest::prelude::*;

use crate::support::{
    self, Embedded,
    generate::{project, seeded},
};

const PLATFORMS: [&dyn Platform; 2] = [&Databricks, &Embedded];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn after_an_apply_the_plan_is_empty(before in project(), after in project(), check_order: bool) {
        let (start, specs) = (support::live(&before), support::specs(&after));
        let options = Options { check_order, ..Options::default() };
        for platform in PLATFORMS {
            let first = plan(&specs, &start, platform, &options).unwrap();
            let mut causes = first.steps.iter().filter_map(|step| step.blocked.as_ref());
            if let Some(cause) = causes.next() {
                prop_assert!(cause.contains("`using`"), "{cause}");
                continue;
            }
            let mut live = start.clone();
            for step in first.steps.chunks(1) {
                support::apply(step, &mut live);
                let once = live.clone();
                support::apply(step, &mut live);
                prop_assert_eq!(&once, &live, "a step that already holds changes nothing");
            }
            prop_assert_eq!(plan(&specs, &live, platform, &options).unwrap().steps, []);
        }
    }

    #[test]
    fn steps_and_differences_go_together(before in project(), after in project()) {
        let (live, specs) = (support::live(&before), support::specs(&after));
        let expected: Vec<_> =
            specs.specs.iter().flat_map(|spec| differences(spec, &specs, &live)).collect();
        for platform in PLATFORMS {
            let plan = support::plan(&specs, &live, platform);
            let stepped: BTreeSet<_> = plan.steps.iter().map(|step| &step.object).collect();
            prop_assert_eq!(stepped, expected.iter().map(|it| &it.object).collect());
            let keys: BTreeSet<_> =
                plan.differences.iter().map(|it| (&it.object, it.subject.key())).collect();
            prop_assert_eq!(keys.len(), expected.len());
            for difference in &plan.differences {
                prop_assert!(expected.contains(difference));
                prop_assert_ne!(&difference.declared, &difference.live, "{}", difference.subject);
            }
            let loses_a_field = (expected.iter())
                .any(|it| matches!(it.subject, Subject::Field(_)) && it.declared.is_none());
            if loses_a_field && plan.steps.iter().all(|step| step.blocked.is_none()) {
                prop_assert_eq!(plan.risk(), Some(Risk::Destructive));
            }
        }
    }

    #[test]
    fn a_changed_spec_is_pending_and_never_drift(before in project(), after in project()) {
        let (live, specs) = (support::live(&before), support::specs(&after));
        let mut baselines = Baselines::default();
        baselines.advance(&support::specs(&before), &live);
        baselines.advance(&specs, &live);
        // An object that gets its first spec has no past to go by.
        let differences = support::plan(&specs, &live, &Embedded).differences.into_iter();
        for difference in differences.filter(|it| before.contains(&format!("{}: ", it.kind))) {
            let origin = baselines.origin(&difference);
            prop_assert_eq!(origin, Origin::Pending, "{:?}", difference);
        }
    }

    #[test]
    fn a_saved_plan_reads_back(before in project(), after in project()) {
        let (live, specs) = (support::live(&before), support::specs(&after));
        for platform in PLATFORMS {
            let plan = support::plan(&specs, &live, platform);
            // Like Postgres's `jsonb`, a `Value` does not keep the order of keys.
            let saved = serde_json::to_value(&plan).unwrap().to_string();
            let read: Plan = serde_json::from_str(&saved).unwrap();
            prop_assert_eq!(read.hash(), plan.hash());
            prop_assert_eq!(read, plan);
        }
    }
}
