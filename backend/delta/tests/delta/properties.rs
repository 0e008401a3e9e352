//! After an apply on a real table the plan is empty, whatever the specs before and after.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed},
};

use crate::support::{Memory, TestLake};

/// Any type of a family can be cast to any other of it.
const FAMILIES: [&[&str]; 4] = [
    &["int", "bigint", "double", "decimal(12,2)", "string"],
    &["string", "varchar(9)", "date", "timestamp_ntz"],
    &["struct<x: int>", "struct<x: bigint, y: char(2) comment 'Y'>", "struct<y: string>"],
    &["array<struct<x: int>>", "array<struct<x: int, y: date>>", "array<struct<x: string>>"],
];

fn column(family: usize) -> impl Strategy<Value = Option<String>> {
    let extras = subsequence(vec![", comment: Noted", ", tags: {unit: cm}"], 0..=2);
    let column = (select(FAMILIES[family]), extras, prop::bool::weighted(0.2));
    option::weighted(
        0.8,
        column.prop_map(move |(data_type, extras, is_renamed)| {
            let name = match is_renamed {
                true => format!("new{family}, renamed_from: c{family}"),
                false => format!("c{family}"),
            };
            format!("  - {{name: {name}, type: \"{data_type}\"{}}}\n", extras.concat())
        }),
    )
}

fn spec() -> impl Strategy<Value = String> {
    let rest = vec![
        "comment: Pumps\n",
        "tags: {tier: gold}\n",
        "properties: {delta.columnMapping.mode: name, delta.enableChangeDataFeed: 'true'}\n",
        "constraints: [{primary_key: [id]}, {check: {name: Known, expression: id > 0}}]\n",
        "grants: [{principal: analysts, privileges: [SELECT]}]\n",
    ];
    let layout =
        select(&["", "cluster_by: [id]\n", "partitioned_by: [day]\n", "partitioned_by: []\n"]);
    let columns: Vec<_> = (0..FAMILIES.len()).map(column).collect();
    (columns, subsequence(rest, 0..=5), layout).prop_map(|(columns, rest, layout)| {
        format!(
            "table: dev.iot.readings\nseed: [{{id: 1, day: 2024-02-29}}, {{id: 2}}]\ncolumns:\n  \
             - {{name: id, type: bigint, nullable: false}}\n  - {{name: day, type: date}}\n{}{}{layout}",
            columns.into_iter().flatten().collect::<String>(),
            rest.concat(),
        )
    })
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 60, failure_persistence: None, ..Config::default() })]

    #[test]
    fn after_an_apply_the_plan_is_empty_and_the_rows_are_there(specs in vec(spec(), 3)) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let test = TestLake::new();
            for spec in &specs {
                test.apply(&test.plan(spec).await, &Memory::default()).await.unwrap();
                assert_eq!(test.plan(spec).await.steps, []);
                assert_eq!(test.rows().await, 2);
            }
        });
    }
}
