//! Reads a seed's rows, and checks them against the table's columns.
//!
//! Whatever is wrong with the data is reported at the `seed` value, with its row in the message.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{
    Context,
    column::{Columns, Names},
};
use crate::{
    DataType, Field, Seed, decode::Item, limits, model::fold_case, source::Source, yaml::Node,
};

/// A seed that is not yet checked, with words for where each row was written.
struct Rows {
    seed: Seed,
    places: Vec<String>,
}

pub(super) fn read(
    item: Item,
    names: &Names,
    columns: &Columns,
    context: &Context,
) -> Option<Seed> {
    let rows = match item.node.as_sequence() {
        Some(list) => inline(&list.items),
        None if item.node.as_str().is_none() => {
            return item.mismatch("the path of a CSV file, or a list of rows");
        }
        None => {
            let path = item.path_beside(context.path)?;
            csv(&item.source(context.reader.files, &path, limits::SEED_BYTES)?)
        }
    };
    let Rows { seed, places } = item.accept(rows)?;
    if seed.rows.is_empty() || seed.columns.is_empty() {
        return item.reject("a seed needs at least one row with a value");
    }
    for (index, name) in seed.columns.iter().enumerate() {
        let Some(field) = seeded_field(name, names, columns, item) else { continue };
        for (row, place) in seed.rows.iter().zip(&places) {
            check_cell(row[index].as_deref(), field, place, item);
        }
    }
    Some(seed)
}

fn check_cell(cell: Option<&str>, field: &Field, place: &str, seed: Item) {
    let name = &field.name;
    match cell.map(|value| (value, check(value, &field.data_type))) {
        Some((value, Err(wanted))) => {
            seed.error(format!("{place}: `{name}` takes {wanted}, and not `{value}`"));
        }
        None if !field.nullable => {
            seed.warn(format!("{place}: `{name}` is NOT NULL, and has no value"))
        }
        _ => {}
    }
}

fn seeded_field<'c>(
    name: &str,
    names: &Names,
    columns: &'c Columns,
    item: Item,
) -> Option<&'c Field> {
    let spelling = names.resolve(name, item)?;
    if spelling != name {
        return item.reject(format!("the seed must spell `{name}` as the spec does: `{spelling}`"));
    }
    let field = &columns.get(&fold_case(name))?.field;
    if matches!(field.data_type, DataType::Array(_) | DataType::Map { .. } | DataType::Struct(_)) {
        return item.reject(format!("`{name}` is not a scalar column, so it cannot be seeded"));
    }
    Some(field)
}

fn inline(rows: &[Node]) -> Result<Rows, String> {
    let columns: IndexSet<&String> =
        rows.iter().flat_map(Node::entries).map(|it| &it.key).collect();
    check_size(rows.len(), rows.len() * columns.len())?;
    let places: Vec<String> = (1..=rows.len()).map(|number| format!("row {number}")).collect();
    let cells = |(row, place): (&Node, &String)| {
        let mapping = row.as_mapping().ok_or_else(|| format!("{place} is not a mapping"))?;
        let mut cells = vec![None; columns.len()];
        let mut seen = HashSet::new();
        for entry in &mapping.entries {
            if entry.value.as_scalar().is_none() {
                return Err(format!("{place}: `{}` is not a single value", entry.key));
            }
            let index = columns.get_index_of(&entry.key).filter(|index| seen.insert(*index));
            let index = index.ok_or_else(|| format!("{place} has `{}` twice", entry.key))?;
            cells[index] = entry.value.as_str().map(str::to_owned);
        }
        Ok(cells)
    };

    let rows = rows.iter().zip(&places).map(cells).collect::<Result<_, _>>()?;
    Ok(Rows { seed: Seed { columns: columns.into_iter().cloned().collect(), rows }, places })
}

fn csv(source: &Source) -> Result<Rows, String> {
    let path = &source.path;
    let mut records = csv_records(source)?.into_iter();
    let (_, header) = records.next().ok_or_else(|| format!("{path} is empty"))?;
    let columns = column_names(&header, path)?;
    let (mut rows, mut places) = (Vec::new(), Vec::new());
    for (place, record) in records {
        let (cells, names) = (record.len(), columns.len());
        if cells != names {
            return Err(format!(
                "{place} has {cells} cells, and the header in the first row has {names}"
            ));
        }
        rows.push(record.iter().map(|cell| (!cell.is_empty()).then(|| cell.to_owned())).collect());
        places.push(place);
    }
    Ok(Rows { seed: Seed { columns, rows }, places })
}

fn column_names(header: &csv::StringRecord, path: &str) -> Result<Vec<String>, String> {
    let names: Vec<String> = header.iter().map(|name| name.trim().to_owned()).collect();
    if header.as_slice().starts_with("sep=") {
        return Err(format!("{path} starts with a `sep=` line; remove it, and save with commas"));
    }
    if let [only] = names.as_slice()
        && let Some(separator) = only.chars().find(|c| [';', '\t', '|'].contains(c))
    {
        return Err(format!("{path} has {separator:?} between its columns; save it with commas"));
    }
    let mut seen = HashSet::new();
    for (number, name) in (1..).zip(&names) {
        if name.is_empty() {
            let rule = "the first row must name every column";
            return Err(format!("column {number} of {path} has no name; {rule}"));
        } else if !seen.insert(name) {
            return Err(format!("{path} has the column `{name}` twice"));
        }
    }
    Ok(names)
}

/// The records that are not blank, each after its place.
fn csv_records(source: &Source) -> Result<Vec<(String, csv::StringRecord)>, String> {
    // The library lets an open quote run to the end of the file. Such a cell swallows this row.
    const END: &str = "\0";
    let text = format!("{}\n{END}", source.text.replace("\r\n", "\n"));
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut records, mut cells) = (Vec::new(), 0);
    for record in reader.records() {
        let record = record.map_err(|error| format!("cannot read {}: {error}", source.path))?;
        if record.iter().all(|cell| cell.trim().is_empty()) || &record[0] == END {
            continue;
        }
        // A record's position is before the empty lines that precede it.
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line()));
        let skipped = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count() as u64;
        let place = format!("line {} of {}", line + skipped, source.path);
        cells += record.len();
        if record.as_slice().ends_with(END) {
            return Err(format!("{place} opens a quote that is never closed"));
        }
        // The header is in `records` and this row is not, so their number is that of the rows.
        check_size(records.len(), cells)?;
        records.push((place, record));
    }
    Ok(records)
}

fn check_size(rows: usize, cells: usize) -> Result<(), String> {
    use limits::{SEED_CELLS, SEED_ROWS};
    if rows > SEED_ROWS || cells > SEED_CELLS {
        return Err(format!("a seed holds at most {SEED_ROWS} rows and {SEED_CELLS} values"));
    }
    Ok(())
}

/// Whether `value` can be written as a literal of `data_type`, or else what can.
fn check(value: &str, data_type: &DataType) -> Result<(), &'static str> {
    let number = numeral(value.trim());
    let is_whole_in = |bits: i32| {
        let bound = 2f64.powi(bits - 1);
        // An `f64` cannot tell the largest `bigint` from the number after it.
        let is_exact = value.trim().parse::<i64>().is_ok() && bits == 64;
        is_exact || number.is_some_and(|n| n.fract() == 0.0 && (-bound..bound).contains(&n))
    };
    let (is_valid, wanted) = match data_type {
        DataType::Boolean => (Seed::boolean(value).is_some(), "true, false, yes, no, 1 or 0"),
        DataType::TinyInt => (is_whole_in(8), "a whole number from -128 to 127"),
        DataType::SmallInt => (is_whole_in(16), "a whole number from -32768 to 32767"),
        DataType::Int => (is_whole_in(32), "a whole number that fits an `int`"),
        DataType::BigInt => (is_whole_in(64), "a whole number that fits a `bigint`"),
        DataType::Float | DataType::Double | DataType::Decimal { .. } => {
            (number.is_some(), "a number such as 1234.5")
        }
        DataType::Date => (starts_with_date(value), "a date such as 2024-01-31"),
        DataType::Timestamp | DataType::TimestampNtz => {
            (starts_with_date(value), "a time such as 2024-01-31 18:00:00")
        }
        DataType::Binary | DataType::Variant | DataType::Void => (false, "only NULL in a seed"),
        _ => (true, ""),
    };
    if is_valid { Ok(()) } else { Err(wanted) }
}

/// The value of a finite SQL numeral. Rust's own syntax adds only `inf` and `nan`.
pub(super) fn numeral(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether the text before any time of day is a year, a month or a day, as Databricks reads them.
fn starts_with_date(value: &str) -> bool {
    let date = value.trim().split([' ', 'T']).next().unwrap_or_default();
    let parts: Option<Vec<u32>> = date.split('-').map(|part| part.parse().ok()).collect();
    let (year, month, day) = match parts.as_deref() {
        Some(&[year]) => (year, 1, 1),
        Some(&[year, month]) => (year, month, 1),
        Some(&[year, month, day]) => (year, month, day),
        _ => return false,
    };
    let has_full_year = date.split('-').next().is_some_and(|year| year.len() == 4);
    has_full_year && chrono::NaiveDate::from_ymd_opt(year.cast_signed(), month, day).is_some()
}
