//! What holds for any spec, in any layout, after any change to its table.

use std::collections::BTreeSet;

use polder_planner::{Difference, Subject, differences, import::Format};
use polder_spec::same_name;
use proptest::{prelude::*, test_runner::Config};
use serde_json::Value;

use super::{adopt_some, layouts::Layout, live, lone_spec, tables::Dice};
use crate::{
    import::{catalog, imported},
    support::{self, generate},
};

/// A spec as it was saved, and its table as it is now.
struct Drifted {
    spec: Value,
    text: String,
    parts: Vec<(Vec<String>, String)>,
    live: polder_planner::LiveState,
}

fn drifted(seed: u64, rerolled: Option<u64>) -> Drifted {
    let spec = Dice { seed, rerolled: None }.table();
    let mut layout = Layout::new(seed);
    let text = layout.print(&serde_yaml::to_value(&spec).unwrap());
    let live = live(&Dice { seed, rerolled }.table().to_string());
    Drifted { spec, text, parts: layout.parts, live }
}

fn subjects(differences: &[Difference]) -> BTreeSet<&Subject> {
    differences.iter().map(|difference| &difference.subject).collect()
}

/// The top-level key that `subject` is written under, and the column if that is `columns`.
fn place(subject: &Subject) -> (&'static str, Option<&str>) {
    match subject {
        Subject::Field(path) | Subject::Nullability(path) | Subject::FieldComment(path) => {
            ("columns", Some(&path.column))
        }
        Subject::ColumnTag(column, _) | Subject::Fill(column) | Subject::Mask(column) => {
            ("columns", Some(column))
        }
        Subject::Comment => ("comment", None),
        Subject::Owner => ("owner", None),
        Subject::Tag(_) => ("tags", None),
        Subject::Property(_) => ("properties", None),
        Subject::Grant(_) => ("grants", None),
        Subject::Clustering => ("cluster_by", None),
        Subject::Partitioning => ("partitioned_by", None),
        Subject::RowFilter => ("row_filter", None),
        _ => ("constraints", None),
    }
}

proptest! {
    // A smaller seed is no simpler a case.
    #![proptest_config(Config { max_shrink_iters: 0, ..generate::seeded() })]

    /// These specs have renames, backfills and seeds, and nothing to do with the live objects.
    #[test]
    fn only_directives_outlast_an_adopt(declared in generate::project(), actual in generate::project()) {
        let live = support::live(&actual);
        for text in declared.split("---\n") {
            match adopt_some(text, &live, |_| true) {
                Ok(adoption) => prop_assert!(
                    adoption.remaining.iter().all(|it| it.subject == Subject::Seed
                        || it.subject == Subject::Existence
                        || text.contains("renamed_from")),
                    "{adoption:?}"
                ),
                // A column came back under the name that another was renamed from.
                Err(refusal) => prop_assert!(refusal.cause.contains("at `renamed_from"), "{refusal}"),
            }
        }
    }

    #[test]
    fn no_drift_means_no_edit(seed: u64) {
        let Drifted { text, live, .. } = drifted(seed, None);
        prop_assert_eq!(adopt_some(&text, &live, |_| true).unwrap().change, None);
    }

    #[test]
    fn after_an_adopt_there_is_no_drift(seed: u64, one_in in 1..12u64) {
        let Drifted { text, live, .. } = drifted(seed, Some(one_in));
        let adoption = adopt_some(&text, &live, |_| true);
        prop_assert!(adoption.is_ok(), "{adoption:?}\n{text}");
        let after = adoption.unwrap().change.map_or(text.clone(), |change| change.after);
        let (specs, _) = lone_spec(&after);
        prop_assert_eq!(differences(&specs.specs[0], &specs, &live), []);
        let has_lone_lf = |text: &str| text.replace("\r\n", "").contains('\n');
        prop_assert_eq!(has_lone_lf(&text), has_lone_lf(&after));
        prop_assert_eq!(text.contains('\r'), after.contains('\r'));
    }

    #[test]
    fn one_finding_moves_no_byte_outside_its_place(seed: u64, pick: prop::sample::Index) {
        let Drifted { spec, text, parts, live } = drifted(seed, Some(4));
        let found = adopt_some(&text, &live, |_| false).unwrap().remaining;
        let alone: Vec<_> = subjects(&found).into_iter().collect();
        prop_assume!(!alone.is_empty());
        let picked = *pick.get(&alone);
        let adoption = match adopt_some(&text, &live, |it| it.subject == *picked) {
            // Layout and columns can depend on each other, and then one alone is refused.
            Err(refusal) if refusal.cause.contains("would make it invalid") => {
                let is_layout = |it: &&Subject| matches!(it, Subject::Clustering | Subject::Partitioning);
                prop_assert!(alone.iter().any(is_layout), "{refusal}\n{text}");
                return Ok(());
            }
            other => other.map_err(|it| TestCaseError::fail(format!("{it}\n{text}")))?,
        };

        let after = adoption.change.unwrap().after;
        let (key, column) = place(picked);
        let is_elsewhere = |route: &[String]| match (route, column) {
            ([first, index], Some(column)) if first == key => {
                let name = &spec[key][index.parse::<usize>().unwrap()]["name"];
                !same_name(name.as_str().unwrap(), column)
            }
            _ => route[0] != key,
        };
        // An alias of what was edited has to be written out.
        for (_, part) in parts.iter().filter(|(at, part)| is_elsewhere(at) && !part.contains("*a")) {
            prop_assert!(after.contains(part), "{picked} moved\n{part}\nin\n{text}\nto\n{after}");
        }
        let is_pending = |it: &&Subject| place(it).0 == "columns" && *it != picked;
        let (before, left) = (alone.into_iter(), subjects(&adoption.remaining).into_iter());
        prop_assert!(before.filter(is_pending).eq(left.filter(is_pending)));
    }

    #[test]
    fn after_an_import_a_plan_only_claims(seed: u64, as_sql: bool) {
        let live = catalog(&[&Dice { seed, rerolled: None }.table().to_string()]);
        let import = imported(&live, &[], if as_sql { Format::Sql } else { Format::Yaml });
        prop_assert_eq!((import.specs.len(), import.skipped), (1, vec![]));
    }
}
