//! What is refused for its size, and what is just small enough.

use polder_spec::{MemoryFiles, limits};

use crate::support::*;

#[track_caller]
fn assert_refused(files: &MemoryFiles, says: &str) {
    let loaded = load(files);
    let messages: Vec<&str> = loaded.diagnostics.iter().map(|it| &*it.message).collect();
    assert!(loaded.specs.is_none() && messages.iter().any(|it| it.contains(says)), "{messages:?}");
}

fn one(path: &str, text: &str) -> MemoryFiles {
    project(&[(path, text)])
}

#[test]
fn a_spec_may_fill_one_mebibyte() {
    let columns: String = (0..27_000).map(|n| format!("- {{name: c{n}, type: int}}\n")).collect();
    let all: String = (0..27_000).map(|n| format!("C{n},")).collect();
    let mut text = format!("{PUMPS}{columns}partitioned_by: [{all}]\n#");
    text += &"#".repeat(limits::FILE_BYTES - text.len());
    assert_eq!(table(&spec(&text)).partitioned_by.len(), 27_000);
    assert_refused(&one("tables/t.yml", &(text + "#")), "the limit is 1048576");
}

#[test]
fn yaml_nests_64_deep() {
    let nested =
        |depth: usize| format!("version: {}{}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    valid(load(&one("stevin.yml", &nested(64))));
    let through_alias = format!("version: [&a {0}{1}, {0}*a{1}]", "[".repeat(40), "]".repeat(40));
    for text in [nested(65), nested(400_000), "- ".repeat(400_000), through_alias] {
        assert_refused(&one("stevin.yml", &text), "nested more than 64 deep");
    }
}

#[test]
fn types_and_sql_nest_64_deep() {
    let brackets = |depth| format!("{}id{}", "(".repeat(depth), ")".repeat(depth));
    let generated = |sql: &str| format!("{PUMPS}- {{name: a, type: long, generated: '{sql}'}}");
    spec(&generated(&brackets(64)));
    let arrays = |depth| format!("{}int{}", "array<".repeat(depth), ">".repeat(depth));
    for (path, text) in [
        ("tables/t.yml", generated(&brackets(65))),
        ("tables/t.yml", format!("view: c.s.v\nquery: SELECT {}", brackets(400_000))),
        ("tables/t.yml", format!("{PUMPS}- {{name: a, type: {{array: {}}}}}", arrays(64))),
        ("tables/t.sql", format!("CREATE TABLE c.s.t (a {})", arrays(100_000))),
    ] {
        assert_refused(&one(path, &text), "nested more than 64 deep");
    }
    assert_refused(&one("tables/t.yml", &generated(&["id"; 1001].join("+"))), "over 2000 names");
    spec(&generated(&format!("id in ({}0)", "1,".repeat(5000))));
}

#[test]
fn aliases_and_variables_cannot_blow_a_file_up() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(10));
    let laughs = format!("a0: &a0 ha\n{}", (1..30).map(level).collect::<String>());
    assert_refused(&one("tables/t.yml", &laughs), "aliases add over 4 MiB");
    let project_file = format!("targets: {{dev: {{vars: {{a: {}}}}}}}", "x".repeat(500_000));
    let spec = format!("schema: c.s\ncomment: {}", "${a}".repeat(10_000));
    assert_refused(
        &project(&[("stevin.yml", &project_file), ("tables/t.yml", &spec)]),
        "variables add over",
    );
    assert_refused(
        &one("tables/t.yml", &PUMPS.replace("id", &"x".repeat(1025))),
        "at most 1024 bytes",
    );
}

#[test]
fn a_project_holds_50_000_files() {
    let files = (0..=50_000).map(|n| (format!("tables/{n}.yml"), ""));
    let loaded = load(&with_project(files.collect()));
    assert_eq!(
        Vec::from_iter(loaded.diagnostics.iter().map(|it| &*it.message)),
        ["a project holds at most 50000 spec files"]
    );
}

#[test]
fn a_long_circle_is_found_without_recursion() {
    let view = |n| format!("view: c.s.v{n}\nquery: FROM c.s.v{}", (n + 1) % 10_000);
    let files = (0..10_000).map(|n| (format!("tables/{n}.yml"), view(n)));
    assert_refused(&with_project(files.collect()), "c.s.v9 -> … -> c.s.v0");
}

#[test]
fn problems_past_the_first_hundred_are_counted() {
    let keys: String = (0..5000).map(|n| format!("k{n}: 1, ")).collect();
    let found = load(&one("tables/t.yml", &format!("{{schema: c.s, {keys}}}"))).diagnostics;
    assert_eq!(found.len(), 101);
    assert_eq!(found[100].message, "4900 more problems in this file are not shown");
    assert_eq!(found[0].source_line.len(), 2000);
}
