//! The reader answers any input with specs or with errors, and never panics.

use polder_spec::Diagnostic;
use proptest::{prelude::*, sample::Index};

use crate::support::*;

const FILES: [(&str, &str); 7] = [
    (
        "stevin.yml",
        "bundle: databricks.yml\ncontract_roles: {readers: r, writers: [w]}\nschemas:\n  ${catalog}.s: strict",
    ),
    ("databricks.yml", include_str!("fixtures/databricks.yml")),
    ("contract.yml", include_str!("fixtures/contract.yml")),
    ("tables/a.yml", include_str!("fixtures/table.yml")),
    ("tables/b.sql", include_str!("fixtures/table.sql")),
    (
        "tables/c.yml",
        "table: c.s.pumps\nfrom_contract: ../contract.yml\ncolumns: [{name: id, tags: {a: b}}]",
    ),
    (
        "tables/d.sql",
        "CREATE VIEW ${catalog}.s.v COMMENT 'é' AS SELECT 1; GRANT SELECT ON ${catalog}.s.v TO p",
    ),
];

const PIECES: [&str; 38] = [
    "",
    "",
    "",
    "\n",
    "\r",
    "\t",
    "  ",
    "- ",
    ": ",
    "? ",
    ",",
    ";",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "<",
    ">",
    "'",
    "\"",
    "`",
    "\\",
    "#",
    "--",
    "/*",
    "&a ",
    "*a",
    "<<: ",
    "|\n",
    "!",
    "---\n",
    "${",
    "${catalog}",
    "null",
    "é",
    "\u{feff}",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_project_gives_specs_or_errors(
        file in 0..FILES.len(),
        edits in prop::collection::vec((any::<Index>(), 0..12usize, prop::sample::select(&PIECES[..])), 1..4),
    ) {
        let (path, text) = FILES[file];
        let mut text = text.to_owned();
        for (at, removed, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + removed), piece);
        }
        let mut files = project(&FILES);
        files.0.insert(path.into(), text.into());
        let loaded = load(&files);
        prop_assert_eq!(loaded.specs.is_none(), loaded.diagnostics.iter().any(Diagnostic::is_error));
        for diagnostic in loaded.diagnostics {
            let Diagnostic { path, position, .. } = &diagnostic;
            let shown = diagnostic.render_plain();
            prop_assert!(shown.contains(&format!("{path}:{}:{}", position.line, position.column)), "{}", shown);
        }
    }
}

#[test]
fn the_undamaged_project_is_valid() {
    assert_eq!(specs(&FILES).specs.len(), 4);
}
