//! Loads projects from text, and checks where their problems lie.

use polder_spec::{
    Declaration, Diagnostic, Loaded, MemoryFiles, Object, Project, Severity, Spec, SpecSet,
    Surroundings, Table,
};
use proptest::test_runner::{Config, RngSeed};

pub const PROJECT: &str = "targets: {dev: {vars: {catalog: lowland}}}";
/// The start of a valid spec, to which a test adds columns or keys.
pub const PUMPS: &str = "table: c.s.pumps\ncolumns:\n- {name: id, type: bigint, nullable: false}\n";

/// Marks where an error starts.
const ERROR: char = '▸';
/// Marks where a warning starts.
const WARNING: char = '▹';

/// Asserts that the project has a problem at each mark and nowhere else, and that each problem's
/// message or help holds the matching piece of `says`.
#[track_caller]
pub fn check(files: &[(&str, &str)], says: &[&str]) {
    let unmarked = files.iter().map(|(path, text)| (*path, text.replace([ERROR, WARNING], "")));
    let Loaded { specs, diagnostics } = load(&with_project(unmarked.collect()));
    let shown = render(&diagnostics);
    let mut expected: Vec<_> = files.iter().flat_map(|(path, text)| marks(path, text)).collect();
    expected.sort_by_key(|(path, ..)| *path);
    let found =
        diagnostics.iter().map(|it| (&*it.path, it.position.line, it.position.column, it.severity));
    assert_eq!(found.collect::<Vec<_>>(), expected, "\n{shown}");
    assert_eq!(says.len(), diagnostics.len(), "\n{shown}");
    for (diagnostic, piece) in diagnostics.iter().zip(says) {
        let words = format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or(""));
        assert!(words.contains(piece), "expected {piece:?} in\n{shown}");
    }
    assert_eq!(specs.is_none(), diagnostics.iter().any(Diagnostic::is_error));
}

/// [`check`] for one spec each, made of `start` and the text in a row, with one problem.
#[track_caller]
pub fn check_each(path: &str, start: &str, rows: &[(&str, &str)]) {
    for (text, says) in rows {
        check(&[(path, &format!("{start}{text}"))], &[says]);
    }
}

fn marks<'a>(path: &'a str, text: &str) -> Vec<(&'a str, usize, usize, Severity)> {
    let mut marks = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let mut column = 1;
        for character in text.chars() {
            match character {
                ERROR => marks.push((path, line, column, Severity::Error)),
                WARNING => marks.push((path, line, column, Severity::Warning)),
                _ => column += 1,
            }
        }
    }
    marks
}

/// Adds what is missing of a project file and a `tables` folder.
pub fn with_project(mut files: MemoryFiles) -> MemoryFiles {
    files.0.entry("stevin.yml".into()).or_insert(PROJECT.into());
    files.0.entry("tables/README.md".into()).or_default();
    files
}

pub fn project(files: &[(&str, &str)]) -> MemoryFiles {
    with_project(files.iter().copied().collect())
}

pub fn load(files: &MemoryFiles) -> Loaded {
    load_in(files, None, &Surroundings::default())
}

pub fn load_in(files: &MemoryFiles, target: Option<&str>, surroundings: &Surroundings) -> Loaded {
    match Project::read(files, "stevin.yml") {
        Ok(project) => {
            let target = project.target(target).unwrap_or(&project.targets[0]);
            project.load(files, target, surroundings)
        }
        Err(diagnostics) => Loaded { specs: None, diagnostics },
    }
}

#[track_caller]
pub fn valid(loaded: Loaded) -> SpecSet {
    loaded.specs.unwrap_or_else(|| panic!("{}", render(&loaded.diagnostics)))
}

#[track_caller]
pub fn specs(files: &[(&str, &str)]) -> SpecSet {
    valid(load(&project(files)))
}

#[track_caller]
pub fn spec(text: &str) -> Spec {
    specs(&[("tables/t.yml", text)]).specs.remove(0)
}

#[track_caller]
pub fn table(spec: &Spec) -> &Table {
    match &spec.declaration {
        Declaration::Object(Object::Table(table)) => table,
        other => panic!("not a table: {other:?}"),
    }
}

/// Asserts that two specs ask for the same, whatever their files.
#[track_caller]
pub fn assert_same(a: &Spec, b: &Spec) {
    assert_eq!((&a.declaration, &a.directives), (&b.declaration, &b.directives));
}

pub fn render(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::render_plain).collect::<Vec<_>>().join("\n\n")
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
