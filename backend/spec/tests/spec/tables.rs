//! Table specs: columns, types, constraints and layout.

use polder_spec::{Clustering, Constraint, Declaration, Expression, Fill, Identity};

use crate::support::*;

fn check_pumps(rows: &[(&str, &str)]) {
    check_each("tables/t.yml", PUMPS, rows);
}

#[test]
fn a_table_with_everything() {
    let set = specs(&[("tables/t.yml", include_str!("fixtures/table.yml"))]);
    insta::assert_json_snapshot!(set.specs[0].declaration);
    let directives = &set.specs[0].directives;
    assert_eq!(directives.renamed_from, Some("lowland.water.mills".parse().unwrap()));
    let renames = directives.renamed_fields.iter().map(|(path, old)| format!("{old} -> {path}"));
    assert_eq!(Vec::from_iter(renames), ["rate -> flow", "w -> parts.element.weight"]);
    assert_eq!(directives.using["flow"], Expression("rate * 60".into()));
    assert_eq!(Vec::from_iter(&directives.removed_column_tags["keeper"]), ["old"]);
}

#[test]
fn the_long_and_short_forms_of_a_type_are_equal() {
    let long = "{struct: [{name: a b, type: {array: {element: {map: {key: string, value: {array: long}}}, \
                contains_null: no}}, nullable: no, comment: Hi}]}";
    let short = "\"struct<`a b`: array<map<string, array<bigint>>> not null comment 'Hi'>\"";
    let [long, short] = [long, short].map(|it| spec(&format!("{PUMPS}- {{name: a, type: {it}}}")));
    assert_same(&long, &short);
}

#[test]
fn column_names_are_matched_ignoring_case() {
    let spec = spec(&format!("{PUMPS}cluster_by: [ID]\nconstraints: [primary_key: [Id]]"));
    assert_eq!(table(&spec).cluster_by, Clustering::Columns(vec!["id".into()]));
    assert!(
        matches!(&table(&spec).constraints[0], Constraint::PrimaryKey(key) if key.columns == ["id"])
    );
}

#[test]
fn layouts() {
    let layout = |text: &str| {
        let spec = spec(&format!("{PUMPS}{text}"));
        (table(&spec).cluster_by.clone(), spec.directives.states_partitioning)
    };
    assert_eq!(layout("cluster_by: []"), (Clustering::None, false));
    assert_eq!(layout("cluster_by: AUTO\npartitioned_by: []"), (Clustering::Auto, true));
    assert_eq!(layout("partitioned_by: [id]"), (Clustering::None, true));
    check_pumps(&[
        ("cluster_by: ▸id", "a list of columns, or `auto`"),
        ("cluster_by: [▸idd]", "did you mean `id`?"),
        ("cluster_by: [id, ▸ID]", "twice"),
        ("partitioned_by: ▸id", "write `[id]`"),
        ("partitioned_by: [▸day]", "no column `day`"),
        ("cluster_by: auto\n▸partitioned_by: [id]", "not both"),
    ]);
    let more = ["a", "b", "c", "d"].map(|name| format!("- {{name: {name}, type: int}}\n")).concat();
    check_pumps(&[(&format!("{more}cluster_by: ▹[id, a, b, c, d]"), "at most 4")]);
}

#[test]
fn columns() {
    check(&[("tables/t.yml", "table: c.s.t\ncolumns: ▸[]")], &["cannot be empty"]);
    check_pumps(&[
        ("- ▸{type: int}", "needs the key `name`"),
        ("- ▸name: a\n  comment: x", "`a` has no `type`"),
        ("- {name: ▸'', type: int}", "cannot be blank"),
        ("- {name: ▸ID, type: int}", "already a column `id`"),
        ("- {name: a, type: ▹strng}", "did you mean `string`?"),
        ("- {name: a, type: ▸interval day}", "bad type"),
        ("- {name: a, type: int, renamed_from: ▸A}", "from itself"),
        ("- {name: a, type: int, renamed_from: ▸b}\n- {name: b, type: int}", "still a column"),
        (
            "- {name: a, type: int, renamed_from: x}\n- {name: b, type: int, renamed_from: ▸x}",
            "another",
        ),
        ("- {name: a, type: int, generated: ▸b + 1}", "no column `b`"),
        ("- ▸{name: a, type: int, generated: id, default: '1'}", "only one of"),
        ("- {name: a, type: int, mask: ▸s.blur}", "catalog.schema.name"),
        ("- {name: a, type: int, mask: {function: c.s.f, using_columns: [▸b]}}", "no column `b`"),
        ("row_filter: ▸{function: c.s.f}", "needs the key `columns`"),
        ("row_filter: {function: c.s.f, columns: [▸b]}", "no column `b`"),
    ]);
}

#[test]
fn nested_fields() {
    check_each(
        "tables/t.yml",
        &format!("{PUMPS}- name: a\n  type: "),
        &[
            ("▸{array: int, map: {key: int, value: int}}", "exactly one of"),
            ("▸{}", "exactly one of"),
            ("{map: ▸{key: int}}", "needs the key `value`"),
            ("{array: ▸{struct: []}}", "goes under `element`"),
            ("{struct: [▸{name: b}]}", "needs the key `type`"),
            ("{struct: [{name: b, type: int, ▸tags: {}}]}", "`tags` in a nested field"),
            ("{struct: [{name: b, type: int, ▸default: '1'}]}", "`default` in a nested field"),
            ("{struct: [{name: b, type: int}, {name: ▸B, type: int}]}", "already a field"),
            (
                "{struct: [{name: b, type: int, renamed_from: ▸c}, {name: c, type: int}]}",
                "still a field",
            ),
            (
                "{array: {element: {struct: [{name: b, type: int, nullable: ▸no}]}}}",
                "in an array or a map",
            ),
            ("{array: ▸'struct<b:int not null>'}", "in an array or a map"),
            ("▸map<int, struct<b:struct<c:int not null>>>", "`c` lies in"),
            ("▸struct<b:int, B:int>", "already a field"),
        ],
    );
}

#[test]
fn identities() {
    for (written, always, start, increment) in [
        ("ALWAYS", true, 1, 1),
        ("by default", false, 1, 1),
        ("{}", true, 1, 1),
        ("{generated: By_Default, start: -5, increment: 1_000}", false, -5, 1000),
    ] {
        let spec = spec(&format!("{PUMPS}- {{name: n, type: long, identity: {written}}}"));
        assert_eq!(
            table(&spec).columns[1].fill,
            Some(Fill::Identity(Identity { always, start, increment }))
        );
    }
    check_each(
        "tables/t.yml",
        &format!("{PUMPS}- name: n\n  type: bigint\n  identity: "),
        &[
            ("▸true", "takes `always`, `by_default`"),
            ("{increment: ▸0}", "cannot be 0"),
            ("{start: ▸'1'}", "without quotes"),
            ("{start: ▸0x10}", "a whole number"),
        ],
    );
}

#[test]
fn constraints() {
    check_each(
        "tables/t.yml",
        &format!("{PUMPS}- {{name: a, type: int}}\nconstraints:\n"),
        &[
            ("- ▸primary_key: [id]\n  check: {name: c, expression: id > 0}", "exactly one of"),
            ("- ▸unique: [id]", "unknown key `unique`"),
            ("- primary_key: ▸[]", "cannot be empty"),
            ("- primary_key: [id, ▸a]", "cannot be nullable"),
            ("- primary_key: {columns: [▸b]}", "no column `b`"),
            ("- primary_key: [id]\n- ▸primary_key: [id]", "only one primary key"),
            ("- check: ▸{expression: id > 0}", "needs the key `name`"),
            (
                "- check: {name: c, expression: a > 0}\n- check: {name: ▸C, expression: a > 1}",
                "already a check",
            ),
            (
                "- foreign_key: {columns: [▸b], references: c.s.t, referenced_columns: [b]}",
                "no column `b`",
            ),
            (
                "- foreign_key: {columns: [a], references: ▸t, referenced_columns: [b]}",
                "catalog.schema.name",
            ),
            (
                "- foreign_key:\n    ▸columns: [a]\n    references: c.s.t\n    referenced_columns: []",
                "lists 0",
            ),
        ],
    );
}

#[test]
fn an_expression_cannot_leave_its_place_in_a_statement() {
    let start = format!("{PUMPS}- name: a\n  type: string\n  default: ▸|\n    ");
    check_each(
        "tables/t.yml",
        &start,
        &[
            ("1; DROP TABLE t", "another statement"),
            ("r'\\'; DROP TABLE t --'", "another statement"),
            ("1 -- \\\n    '\n    ; DROP TABLE t --'", "another statement"),
            ("1) AS SELECT (1", "closes nothing"),
            ("(1", "`)` is missing"),
            ("'open", "never closed"),
            ("1 /* /* */", "never closed"),
            ("1, other = 2", "`,` starts something else"),
            ("a FROM secrets UNION SELECT 1", "`FROM` starts something else"),
            ("0 MASK c.s.f", "`MASK` starts something else"),
            ("(SELECT /*+ h('*/') */ 1); DROP TABLE t; -- ')", "another statement"),
            ("1 /* /*+ */; DROP TABLE t; -- */", "another statement"),
            ("$$'$$; DROP TABLE t; $$'$$", "a `$` outside quotes"),
            ("-- nothing", "blank"),
        ],
    );
    for (written, kept) in
        [("';' -- why", "';'"), ("id is distinct from 1", "id is distinct from 1")]
    {
        let spec = spec(&format!("{}{written}", start.replace('▸', "")));
        assert_eq!(table(&spec).columns[1].fill, Some(Fill::Default(Expression(kept.into()))));
    }
}

#[test]
fn a_table_is_renamed_within_its_schema() {
    for old in ["Mills", "`mills`", "C.s.mills"] {
        let spec = spec(&format!("{PUMPS}renamed_from: '{old}'"));
        assert_eq!(spec.directives.renamed_from, Some("c.s.mills".parse().unwrap()));
    }
    check_pumps(&[
        ("renamed_from: ▸PUMPS", "from itself"),
        ("renamed_from: ▸c.other.pumps", "another schema"),
        ("renamed_from: ▸s.mills", "catalog.schema.name"),
    ]);
}

#[test]
fn properties_that_are_not_the_specs_to_set() {
    check_pumps(&[
        ("properties: {▸delta.minReaderVersion: 2}", "Delta keeps"),
        ("properties: {▸delta.columnMapping.maxColumnId: null}", "Delta keeps"),
        ("properties: {deltaplan.managed: ▸null}", "can only be `true`"),
        ("properties: {deltaplan.managed: ▸false}", "can only be `true`"),
    ]);
}

#[test]
fn a_spec_without_types_only_governs() {
    let project = ("stevin.yml", "owned_elsewhere: {c.s.*: the telemetry team}");
    let start =
        "table: c.s.t\nrow_filter: {function: c.s.f, columns: [unlisted]}\ncolumns:\n- name: a\n";
    let set = specs(&[project, ("tables/t.yml", &format!("{start}  mask: c.s.m"))]);
    let Declaration::Governed(governed) = &set.specs[0].declaration else { panic!() };
    assert_eq!(governed.columns[0].mask.as_ref().unwrap().function.name(), "m");
    for key in ["cluster_by", "partitioned_by", "properties", "constraints", "seed", "renamed_from"]
    {
        check(&[project, ("tables/t.yml", &format!("{start}▸{key}: x"))], &["only governs"]);
    }
    for key in ["nullable", "renamed_from", "using", "identity", "generated", "default"] {
        check(&[project, ("tables/t.yml", &format!("{start}  ▸{key}: x"))], &["only governs"]);
    }
    check(&[project, ("tables/t.yml", &format!("{start}- ▸b"))], &["a column as a mapping"]);
    check(&[("tables/t.yml", "table: ▹c.s.t")], &["no known owner"]);
}
