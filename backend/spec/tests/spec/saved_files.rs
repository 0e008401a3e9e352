//! Files as editors, Windows and spreadsheets save them.

use polder_spec::MemoryFiles;

use crate::{seeds::SOILS, support::*};

fn clean() -> MemoryFiles {
    project(&[
        ("stevin.yml", "# Café\ntargets:\n  dev:\n    vars:\n      catalog: lowland\n"),
        ("tables/a.yml", include_str!("fixtures/table.yml")),
        ("tables/b.sql", include_str!("fixtures/table.sql")),
        ("tables/c.yml", "view: c.s.c\ncomment: >\n  Één\n  regel\nquery: |\n  SELECT 'a\n  b'\n"),
        ("tables/d.sql", "CREATE VIEW c.s.d AS\nSELECT 'é\nb' -- why\nFROM t;\n"),
        ("tables/e.yml", &format!("{SOILS}e.csv\n")),
        ("tables/e.csv", "code,density\n\"lœss\nlight\",1.10\nclay,\n"),
        ("tables/f.yml", "table: c.s.pumps\nfrom_contract: ../contract.yml\n"),
        ("contract.yml", include_str!("fixtures/contract.yml")),
    ])
}

fn resaved(path: &str, save: impl Fn(&str) -> Vec<u8>) -> MemoryFiles {
    let mut files = clean();
    let content = files.0.get_mut(path).unwrap();
    *content = save(str::from_utf8(content).unwrap());
    files
}

#[test]
fn marks_line_endings_and_blank_lines_change_nothing() {
    let expected = valid(load(&clean())).specs;
    let ways: [fn(&str) -> String; 5] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
        |text| format!("\n\n{text}\n\n"),
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
    ];
    for path in clean().0.keys() {
        for (number, way) in ways.iter().enumerate() {
            let files = resaved(path, |text| way(text).into_bytes());
            assert_eq!(valid(load(&files)).specs, expected, "{path}, saved in way {number}");
        }
    }
}

#[test]
fn a_spreadsheets_empty_rows_are_skipped() {
    let files = resaved("tables/e.csv", |text| format!(",\n{text},\n \n\"\",\"\"\n").into_bytes());
    assert_eq!(valid(load(&files)).specs, valid(load(&clean())).specs);
}

#[test]
fn other_encodings_are_named_as_the_cause() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let latin1 = |text: &str| text.replace('œ', "ö").chars().map(|c| c as u8).collect();
    for path in ["stevin.yml", "tables/c.yml", "tables/d.sql", "tables/e.csv"] {
        let marked = resaved(path, |text| utf16(&format!("\u{feff}{text}")));
        for files in [marked, resaved(path, utf16), resaved(path, latin1)] {
            let loaded = load(&files);
            let shown = render(&loaded.diagnostics);
            assert!(loaded.specs.is_none() && shown.contains(path), "{shown}");
            assert!(shown.contains("not UTF-8") && shown.contains("save it as UTF-8"), "{shown}");
        }
    }
}

#[test]
fn columns_count_characters_whatever_the_mark_and_the_line_endings() {
    let files =
        project(&[("tables/t.yml", "\u{feff}{comment: één, x: 1,\r\n y: 2, schema: c.s}\r\n")]);
    let found = load(&files).diagnostics;
    let places = found.iter().map(|it| (it.position.line, it.position.column, &*it.source_line));
    assert_eq!(
        Vec::from_iter(places),
        [(1, 16, "{comment: één, x: 1,"), (2, 2, " y: 2, schema: c.s}")]
    );
}
