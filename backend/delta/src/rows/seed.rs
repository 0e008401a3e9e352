//! A seed's rows, ready to be cast to their columns.

use std::sync::Arc;

use chrono::NaiveDateTime;
use deltalake::arrow::array::{ArrayRef, RecordBatch, StringArray};
use polder_spec::{DataType, Field, Seed, Table};

use super::arrays;
use crate::error::Result;

/// The rows as text, and the table of strings that they are the rows of.
pub fn seed_rows(seed: &Seed, table: &Table) -> Result<(Table, RecordBatch)> {
    let columns = seed.columns.iter().map(|name| Field::new(name, DataType::String).into());
    let texts = Table::new(table.name.clone(), columns.collect());
    let values = seed.columns.iter().enumerate().map(|(index, name)| -> ArrayRef {
        let data_type = table.column(name).map_or(&DataType::String, |it| &it.field.data_type);
        let cells =
            seed.rows.iter().map(|row| Some(literal(row.get(index)?.as_deref()?, data_type)));
        Arc::new(cells.collect::<StringArray>())
    });
    let rows = arrays::batch(&arrays::schema(&texts)?, values.collect(), seed.rows.len())?;
    Ok((texts, rows))
}

/// A seed's value is a literal, and those may be written more freely than an exact cast allows.
fn literal(text: &str, data_type: &DataType) -> String {
    let trimmed = text.trim();
    let finite = |number: &f64| number.is_finite();
    let plain = match data_type {
        DataType::Float => {
            trimmed.parse::<f32>().ok().filter(|it| it.is_finite()).map(|it| it.to_string())
        }
        DataType::Double => trimmed.parse().ok().filter(finite).map(|it| it.to_string()),
        DataType::TinyInt | DataType::SmallInt | DataType::Int | DataType::BigInt => {
            let (whole, fraction) = trimmed.split_once('.').unwrap_or((trimmed, ""));
            fraction.bytes().all(|digit| digit == b'0').then(|| whole.to_owned())
        }
        DataType::Timestamp | DataType::TimestampNtz => {
            let to_the_minute = NaiveDateTime::parse_from_str(&trimmed.replace('T', " "), "%F %R");
            to_the_minute.ok().map(|time| time.to_string())
        }
        DataType::String | DataType::Char(_) | DataType::Varchar(_) => return text.to_owned(),
        _ => None,
    };
    plain.unwrap_or_else(|| trimmed.to_owned())
}
