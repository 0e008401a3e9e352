//! Seeds, inline and from CSV files.

use polder_spec::Seed;

use crate::support::*;

pub const SOILS: &str = "table: c.s.soils\ncolumns:\n- {name: code, type: string}\n\
    - {name: density, type: 'decimal(4,2)'}\n- {name: porous, type: boolean}\n\
    - {name: layers, type: tinyint}\n- {name: big, type: bigint}\n- {name: since, type: date}\n\
    - {name: photo, type: binary}\n- {name: uses, type: array<string>}\nseed: ";

fn seed(value: &str, csv: &str) -> Seed {
    let files = [("tables/t.yml", &*format!("{SOILS}{value}")), ("data/soils.csv", csv)];
    specs(&files).specs.remove(0).directives.seed.unwrap()
}

#[test]
fn values_keep_their_text_in_both_forms() {
    let inline =
        seed("[{code: NO, density: 1.10}, {porous: Yes, code: '${x}, \"b\"', density: ~}]", "");
    let text = |it: &str| Some(it.to_owned());
    assert_eq!(inline.columns, ["code", "density", "porous"]);
    assert_eq!(
        inline.rows,
        [[text("NO"), text("1.10"), None], [text("${x}, \"b\""), None, text("Yes")]]
    );
    let csv = " code , density,porous\nNO,1.10,\n\"${x}, \"\"b\"\"\",,Yes\n";
    assert_eq!(seed("../data/soils.csv", csv), inline);
}

#[test]
fn numbers_and_dates_in_the_spellings_of_sql() {
    let rows = "[{density: -.5, layers: -128, big: 9223372036854775807, since: 2024-2-29, photo: null}, \
                {density: 1e1, layers: 2.0, since: 2024-01-01T10:00:00}]";
    assert_eq!(seed(rows, "").rows.len(), 2);
}

#[test]
fn bad_inline_data_is_reported_at_the_seed() {
    check_each(
        "tables/t.yml",
        &format!("{SOILS}▸"),
        &[
            ("[]", "at least one row"),
            ("{code: a}", "a list of rows"),
            ("[{code: a}, b]", "row 2 is not a mapping"),
            ("[{code: [a]}]", "not a single value"),
            ("[{code: a, code: b}]", "`code` twice"),
            ("[{cod: a}]", "did you mean `code`?"),
            ("[{Code: a}]", "as the spec does"),
            ("[{uses: a}]", "not a scalar column"),
            ("[{photo: ff}]", "only NULL"),
            ("[{porous: on}]", "row 1: `porous` takes true"),
            ("[{density: nan}]", "a number"),
            ("[{density: 1_000}]", "a number"),
            ("[{density: 1e999}]", "a number"),
            ("[{density: '1); DROP TABLE t'}]", "a number"),
            ("[{layers: 128}]", "from -128 to 127"),
            ("[{layers: 1.5}]", "a whole number"),
            ("[{big: 9223372036854775808}]", "fits a `bigint`"),
            ("[{since: 2023-02-29}]", "a date"),
            ("[{since: 01-02-2024}]", "a date"),
            ("gone.csv", "tables/gone.csv: it does not exist"),
        ],
    );
    check_each("tables/t.yml", PUMPS, &[("seed: ▹[{id: null}]", "`id` is NOT NULL")]);
}

#[test]
fn a_bad_csv_names_the_cause_and_the_line() {
    for (csv, says) in [
        ("", "is empty"),
        ("code\n", "at least one row"),
        ("code;density\npeat;1,10\n", "';' between its columns"),
        ("sep=;\ncode;density\n", "a `sep=` line"),
        ("code\tdensity\n", "'\\t' between its columns"),
        ("code,code\na,b", "`code` twice"),
        ("code,\na,", "column 2 of tables/s.csv has no name"),
        ("code,density\n\n\npeat\n", "line 4 of tables/s.csv has 1 cells"),
        ("density,code\n1,\"peat\n2,clay\n", "line 2 of tables/s.csv opens a quote"),
        (
            "code,density\n\"a\nb\",1\npeat,\"1,10\"",
            "line 4 of tables/s.csv: `density` takes a number",
        ),
    ] {
        check(&[("tables/t.yml", &format!("{SOILS}▸s.csv")), ("tables/s.csv", csv)], &[says]);
    }
}

#[test]
fn a_seed_has_at_most_1000_rows() {
    let csv = |rows| format!("code\n{}", "a\n".repeat(rows));
    assert_eq!(seed("../data/soils.csv", &csv(1000)).rows.len(), 1000);
    let spec = format!("{SOILS}▸s.csv");
    check(&[("tables/t.yml", &spec), ("tables/s.csv", &csv(1001))], &["at most 1000 rows"]);
    let inline = format!("{SOILS}▸[{}]", "{code: a},".repeat(1001));
    check(&[("tables/t.yml", &inline)], &["at most 1000 rows"]);
}
