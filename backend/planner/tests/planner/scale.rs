//! Large projects and wide tables, built as values because reading them is not what is tested.

use polder_planner::{Baselines, Databricks, Options, Origin, plan, simulate};
use polder_spec::{
    Column, DataType, Declaration, Directives, Field, FieldPath, Object, Spec, SpecFormat, SpecSet,
    Table,
};

use crate::support::{self, Embedded};

fn spec(name: &str, columns: impl IntoIterator<Item = (String, DataType)>) -> Spec {
    let columns = columns.into_iter().map(|(name, of)| Column::from(Field::new(name, of)));
    let table = Table::new(name.parse().unwrap(), columns.collect());
    Spec {
        path: format!("{name}.yml"),
        format: SpecFormat::Yaml,
        declaration: Declaration::Object(Object::Table(table)),
        directives: Directives::default(),
    }
}

fn project(specs: impl IntoIterator<Item = Spec>) -> SpecSet {
    SpecSet { specs: specs.into_iter().collect(), ..SpecSet::default() }
}

#[test]
fn ten_thousand_tables_each_gain_a_column() {
    let [before, after] = [1, 2].map(|width| {
        let columns = || (0..width).map(|at| (format!("c{at}"), DataType::Int));
        project((0..10_000).map(|at| spec(&format!("c.s{}.t{at}", at % 100), columns())))
    });
    let (live, mut baselines) = (simulate(&before).unwrap(), Baselines::default());
    baselines.advance(&after, &live);
    let plan = support::plan(&after, &live, &Databricks);
    assert_eq!(plan.steps.len(), 10_000);
    assert!(plan.differences.iter().all(|it| baselines.origin(it) == Origin::Drift));
}

#[test]
fn every_one_of_five_thousand_columns_changes() {
    let columns = |names: [&'static str; 3], of: DataType| {
        (0..5_000).map(move |at| (format!("{}_{at}", names[at % 3]), of.clone()))
    };
    let before = spec("c.s.t", columns(["widened", "old", "dropped"], DataType::Int));
    let mut after = spec("c.s.t", columns(["widened", "renamed", "added"], DataType::BigInt).rev());
    after.directives.renamed_fields = (1..5_000)
        .step_by(3)
        .map(|at| (FieldPath::column(format!("renamed_{at}")), format!("old_{at}")))
        .collect();
    let (live, after) = (simulate(&project([before])).unwrap(), project([after]));
    let options = Options { check_order: true, ..Options::default() };

    let in_place = plan(&after, &live, &Databricks, &options).unwrap();
    let (features, changes, moves) = (2, 1_667 + 2 * 1_667 + 2 * 1_666, 5_000);
    assert_eq!(in_place.steps.len(), features + changes + moves);
    assert_eq!(plan(&after, &live, &Embedded, &options).unwrap().steps.len(), 1);
}
