//! Projects that must not validate. The inputs are model-written, and the places of their errors
//! were recorded from stevin 0.4.0a4, except where a case says `peer_differs`.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::{load, render};

#[derive(Deserialize)]
struct Case {
    name: String,
    vars: BTreeMap<String, String>,
    files: BTreeMap<String, String>,
    expect: Expect,
}

#[derive(Deserialize)]
struct Expect {
    file: String,
    line: Option<usize>,
}

#[test]
fn each_case_fails_with_one_error_in_its_place() {
    let cases: Vec<Case> = serde_yaml::from_str(include_str!("fixtures/invalid.yml")).unwrap();
    assert_eq!(cases.len(), 25);
    for Case { name, vars, mut files, expect } in cases {
        let project = serde_json::json!({"targets": {"dev": {"vars": vars}}});
        files.entry("stevin.yml".into()).or_insert(project.to_string());
        let loaded = load(&files.into_iter().collect());
        let shown = render(&loaded.diagnostics);
        assert!(loaded.specs.is_none(), "{name} is accepted");
        let errors: Vec<_> = loaded.diagnostics.iter().filter(|it| it.is_error()).collect();
        assert_eq!(errors.len(), 1, "{name}:\n{shown}");
        assert_eq!(errors[0].path, expect.file, "{name}:\n{shown}");
        assert!(expect.line.is_none_or(|line| line == errors[0].position.line), "{name}:\n{shown}");
    }
}
