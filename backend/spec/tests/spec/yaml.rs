//! The YAML dialect, and variables.

use crate::support::*;

#[test]
fn a_bare_scalar_is_the_text_that_was_typed() {
    let spec = spec(&format!(
        "{PUMPS}tags: {{a: true, b: 010, c: 1.10, d: 2024-01-01, 5: '', e: !!str null}}"
    ));
    let tags = &table(&spec).governance.tags;
    assert_eq!(Vec::from_iter(tags.keys()), ["5", "a", "b", "c", "d", "e"]);
    assert_eq!(Vec::from_iter(tags.values()), ["", "true", "010", "1.10", "2024-01-01", "null"]);
}

#[test]
fn booleans_are_those_of_yaml_1_1_or_quoted() {
    for (words, nullable) in [("true Yes ON 'true'", true), ("False no Off \"false\"", false)] {
        for word in words.split(' ') {
            let spec = spec(&format!("{PUMPS}- {{name: a, type: int, nullable: {word}}}"));
            assert_eq!(table(&spec).columns[1].field.nullable, nullable, "{word}");
        }
    }
    for word in ["'yes'", "tRue", "y", "1", "null", "[true]"] {
        let text = format!("{PUMPS}- {{name: a, type: int, nullable: ▸{word}}}");
        check(&[("tables/t.yml", &text)], &["expected `true` or `false`"]);
    }
}

#[test]
fn null_removes_a_tag_or_a_property_and_is_refused_elsewhere() {
    let spec = spec(&format!("{PUMPS}tags: {{a: null, b: ~}}\nproperties: {{c: Null, d: NULL}}"));
    assert_eq!(Vec::from_iter(&spec.directives.removed_tags), ["a", "b"]);
    assert_eq!(Vec::from_iter(&spec.directives.removed_properties), ["c", "d"]);
    check_each(
        "tables/t.yml",
        PUMPS,
        &[
            ("comment: ▸null", "found null"),
            ("comment:▸\nowner: me", "found nothing"),
            ("tags:▸", "expected a mapping"),
            ("properties:\n  a:▸ # later\n  b: c", "write `null` to remove it"),
            ("-▸\n- {name: a, type: int}", "a column as a mapping"),
        ],
    );
}

#[test]
fn keys_are_exact_and_appear_once() {
    check_each(
        "tables/t.yml",
        PUMPS,
        &[
            ("▸Comment: x", "did you mean `comment`?"),
            ("comment: x\n▸comment: y", "appears twice"),
            ("tags: {a: x, ▸'a': y}", "appears twice"),
            ("tags: {▸[a]: x}", "a key must be text"),
            ("- {name: a, ▸typ: int}", "did you mean `type`?"),
            ("- {▸nmae: a, type: int}\ncluster_by: [a]", "did you mean `name`?"),
            ("- {name: a, type: int, comment: Level, ▸in cm}", "quotes around text with a comma"),
        ],
    );
    check(&[("tables/t.yml", "table: c.s.t\n▸colums: []\ncluster_by: [a]")], &["`columns`?"]);
}

#[test]
fn anchors_and_merge_keys_are_expanded() {
    let shared = spec(
        "table: c.s.t\ntags: &tags {a: b}\ncolumns:\n- &id {name: id, type: &t int, nullable: no}\n\
         - &note {name: note, type: string, comment: N}\n\
         - {<<: [*id, *note], name: other, tags: *tags}\n- {name: last, type: *t}",
    );
    let written_out = spec(
        "table: c.s.t\ntags: {a: b}\ncolumns:\n- {name: id, type: int, nullable: no}\n\
         - {name: note, type: string, comment: N}\n\
         - {name: other, type: int, nullable: no, comment: N, tags: {a: b}}\n- {name: last, type: int}",
    );
    assert_same(&shared, &written_out);
    check_each(
        "tables/t.yml",
        PUMPS,
        &[
            ("- &a {name: a, type: ▸int(1)}\n- {<<: *a, name: b}", "takes no parameters"),
            ("tags: {<<: ▸x}", "`<<` takes a mapping"),
            ("tags: &a {b: ▸*a}", "inside the value that it stands for"),
            ("tags: ▸*nowhere", "unknown anchor"),
        ],
    );
}

#[test]
fn a_file_holds_exactly_one_document() {
    assert_same(&spec(&format!("%YAML 1.1\n# top\n---\n{PUMPS}...\n")), &spec(PUMPS));
    check_each(
        "tables/t.yml",
        "",
        &[
            ("schema: c.s\n▸---\nschema: c.t", "a second YAML document"),
            ("▸", "nothing in this file"),
            ("▸---\n# soon\n", "nothing in this file"),
            ("▸- table: c.s.t", "found a list"),
            ("schema: c.s\ncomment: !include ▸x.md", "tag"),
        ],
    );
}

#[test]
fn an_unquoted_comma_in_flow_style_points_at_the_value() {
    check_each(
        "tables/t.yml",
        PUMPS,
        &[
            ("- {name: a, type: ▸decimal(8,2), nullable: false}", "the comma ends this `type`"),
            ("- {type: ▸map<string, decimal(3,1)>, name: a}", "in quotes"),
            ("- {name: a, type: ▸struct<x:int,y:int,z:int>}", "in quotes"),
            ("- {name: a, type: int, default: ▸coalesce(1, 2)}", "this `default`"),
        ],
    );
}

#[test]
fn variables_are_filled_in_once_and_only_in_values() {
    let set = specs(&[
        ("stevin.yml", "targets: {dev: {vars: {c: Low, t: int, a.b: dotted, again: '${c}'}}}"),
        (
            "tables/t.yml",
            "table: ${var.c}.s.t\ncolumns: [{name: a, type: '${t}'}]\n\
          tags:\n  ${c}: $${c} ${a.b} ${again} ${a-b} ${1} ${c",
        ),
    ]);
    let table = table(&set.specs[0]);
    assert_eq!(table.name.to_string(), "low.s.t");
    assert_eq!(table.columns[0].field.data_type.to_string(), "int");
    assert_eq!(table.governance.tags["${c}"], "$Low dotted ${c} ${a-b} ${1} ${c");
    assert_eq!(set.substitute("${c}.${var.t}").as_deref(), Some("Low.int"));
    assert_eq!(set.substitute("${nowhere}"), None);
}

#[test]
fn an_undefined_variable_is_an_error_at_its_value() {
    check_each(
        "tables/t.yml",
        "",
        &[
            ("schema: ▸${Catalog}.s", "did you mean `catalog`?"),
            ("schema: c.s\ncomment: ▸See ${HOME}", "no variable `HOME`"),
        ],
    );
}
