//! The kinds other than tables, what all kinds share, and the rules across specs.

use polder_spec::{Kind, Project, SchemaName, Surroundings};

use crate::support::*;

const BLUR: &str = "function: c.s.blur\nreturns: string\nbody: \"'***'\"\n";

#[test]
fn the_first_kind_key_decides() {
    assert_eq!(spec("volume: c.s.v").kind(), Kind::Volume);
    check_each(
        "tables/t.yml",
        "",
        &[
            ("▸table: c.s.t\nview: c.s.v\nquery: SELECT 1", "unknown key `table` in a view"),
            ("▸volume: c.s.v\nschema: c.s", "unknown key `volume` in a schema"),
            ("# why\n▸comment: x\ntabel: c.s.t", "did you mean `table` for `tabel`?"),
        ],
    );
}

#[test]
fn a_name_with_backticks_in_it_parses_as_it_prints() {
    for part in ["`a`", "``", "`", "`a", "a`"] {
        let name = SchemaName::new("a`b", part).unwrap().join(part).unwrap();
        assert_eq!(name.to_string().parse(), Ok(name));
    }
}

#[test]
fn names() {
    assert_eq!(spec("schema: '`My-Catalog`.`a``b`'").name().to_string(), "my-catalog.a`b");
    check_each(
        "tables/t.yml",
        "",
        &[
            ("schema: ▸c.s.t", "the form catalog.schema"),
            ("volume: ▸c.s", "the form catalog.schema.name"),
            ("volume: ▸c..v", "cannot be empty"),
            ("volume: ▸c.`s.v`", "holds a dot"),
        ],
    );
}

#[test]
fn views() {
    check_each("tables/t.yml", "", &[("▸view: c.s.v", "needs the key `query`")]);
    check_each(
        "tables/t.yml",
        "view: c.s.v\n",
        &[
            ("query: ▸' '", "blank"),
            ("query: ▸SELECT 1; DROP TABLE t", "another statement"),
            ("query: ▸SELECT * FROM ${my-catalog}.s.t", "`${my-catalog}` is left"),
            ("query: SELECT 1;\n▸columns: []", "unknown key"),
        ],
    );
}

#[test]
fn functions() {
    let user = ("tables/t.yml", &*format!("{PUMPS}- {{name: a, type: string, mask: c.s.BLUR}}"));
    check(&[("tables/f.yml", BLUR), user], &[]);
    for (text, says) in [
        ("▸tags: {}", "unknown key"),
        ("parameters: [{name: a, type: int}, {name: ▸A, type: int}]", "already a parameter"),
        ("parameters: [▸{name: a}]", "needs the key `type`"),
    ] {
        check(&[("tables/f.yml", &format!("{BLUR}{text}")), user], &[says]);
    }
    check(
        &[("tables/f.yml", "▸function: c.s.blur\nbody: '1'"), user],
        &["needs the key `returns`"],
    );
}

#[test]
fn a_function_must_be_used_unless_a_broken_table_may_use_it() {
    check(&[("tables/f.yml", &BLUR.replace("c.s", "▸c.s"))], &["no mask or row filter uses"]);
    let broken = format!("{PUMPS}- {{name: a, type: string, ▸maks: c.s.blur}}");
    check(&[("tables/f.yml", BLUR), ("tables/t.yml", &broken)], &["did you mean `mask`?"]);
}

#[test]
fn a_function_that_is_validated_alone_may_be_used_by_the_rest_of_the_project() {
    let user = format!("{PUMPS}row_filter: {{function: c.s.blur, columns: []}}");
    let files = project(&[("tables/f.yml", BLUR), ("tables/t.yml", &user)]);
    let mut project = Project::read(&files, "stevin.yml").unwrap();
    project.spec_paths = vec!["tables/f.yml".into()];
    let loaded = project.load(&files, &project.targets[0], &Surroundings::default());
    assert_eq!(valid(loaded).specs.len(), 1);
}

#[test]
fn privileges_depend_on_the_kind() {
    spec(
        "schema: c.s\ngrants: [{principal: p, privileges: [use_schema, execute, Read Volume, manage]}]",
    );
    spec("volume: c.s.v\ngrants: [{principal: p, privileges: [WRITE VOLUME, all privileges]}]");
    check_each(
        "tables/t.yml",
        "volume: c.s.v\ngrants:\n- ",
        &[
            ("{principal: p, privileges: [▸SELECT]}", "a volume has `READ VOLUME`"),
            ("{principal: p, privileges: [▸read volumes]}", "did you mean `READ VOLUME`?"),
            ("{principal: p, privileges: ▸MANAGE}", "expected a list"),
            ("▸{principal: p}", "needs the key `privileges`"),
            (
                "{principal: a@x.org, privileges: []}\n- ▸{principal: A@X.org, privileges: []}",
                "already",
            ),
        ],
    );
    spec(
        "schema: c.s\ngrants: [{principal: ops, privileges: []}, {principal: Ops, privileges: []}]",
    );
    check(&[("tables/t.yml", "schema: c.s\nowner: ▸' '")], &["cannot be blank"]);
}

#[test]
fn a_name_has_one_spec_whatever_the_kinds_and_other_errors() {
    let first = ("tables/a.yml", "volume: c.s.x\n▸color: red");
    check(
        &[first, ("tables/b.sql", "CREATE VIEW ▸C.s.X AS SELECT 1")],
        &["color", "in tables/a.yml"],
    );
}

#[test]
fn a_circle_is_reported_once_on_its_first_file() {
    let view = |name: &str, reads: &str| format!("view: {name}\nquery: SELECT * FROM {reads}");
    check(
        &[
            ("tables/a.yml", &view("c.s.a", "c.s.c")),
            ("tables/b.yml", &view("▸c.s.b", "`C`.s.`c`")),
            ("tables/c.yml", &view("c.s.c", "c.s.b, c.s.elsewhere")),
        ],
        &["c.s.b -> c.s.c -> c.s.b"],
    );
    let filter = "function: ▸c.s.f\nreturns: boolean\nbody: EXISTS (SELECT 1 FROM c.s.pumps)";
    let table = format!("{PUMPS}row_filter: {{function: c.s.f, columns: []}}");
    check(&[("tables/f.yml", filter), ("tables/t.yml", &table)], &["in a circle"]);
}

#[test]
fn one_spec_is_read_from_text_under_the_rules_of_a_set() {
    let set = specs(&[("stevin.yml", "manage: {tags: no}\ntargets: {dev: {vars: {c: low}}}")]);
    let read = |text| set.read_spec(&project(&[]), "tables/new.yml", text);
    assert_eq!(read("\u{feff}schema: ${c}.s").unwrap().name().to_string(), "low.s");
    assert!(read("schema: c.s\ntags: {}").unwrap_err()[0].message.contains("manage.tags"));
}
