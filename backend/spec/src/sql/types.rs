//! Parses the short form of a type.

use std::ops::RangeInclusive;

use super::{Cursor, is_identifier};
use crate::{DataType, Field, limits, problem::Problem};

/// The types without parameters. The first name of each is the one that it prints as.
pub(crate) static PLAIN: [(&str, DataType); 20] = [
    ("boolean", DataType::Boolean),
    ("tinyint", DataType::TinyInt),
    ("smallint", DataType::SmallInt),
    ("int", DataType::Int),
    ("bigint", DataType::BigInt),
    ("float", DataType::Float),
    ("double", DataType::Double),
    ("string", DataType::String),
    ("binary", DataType::Binary),
    ("date", DataType::Date),
    ("timestamp", DataType::Timestamp),
    ("timestamp_ntz", DataType::TimestampNtz),
    ("variant", DataType::Variant),
    ("void", DataType::Void),
    ("bool", DataType::Boolean),
    ("byte", DataType::TinyInt),
    ("short", DataType::SmallInt),
    ("integer", DataType::Int),
    ("long", DataType::BigInt),
    ("real", DataType::Float),
];

/// Whether a struct's field needs a `:` between its name and its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colon {
    Required,
    Optional,
}

pub(crate) fn parse(text: &str) -> Result<DataType, Problem> {
    let mut cursor = Cursor::new(text);
    let data_type = read(&mut cursor, Colon::Required)?;
    match cursor.peek() {
        None => Ok(data_type),
        Some(_) => Err(cursor.expected(&format!("the type to end after `{data_type}`"))),
    }
}

/// Reads one type, and leaves the cursor after it.
pub(crate) fn read(cursor: &mut Cursor, colon: Colon) -> Result<DataType, Problem> {
    data_type(cursor, colon, 0)
}

fn data_type(cursor: &mut Cursor, colon: Colon, depth: usize) -> Result<DataType, Problem> {
    let word = cursor
        .take("a type", |token| is_identifier(token.text).then(|| token.text.to_lowercase()))?;
    if matches!(word.as_str(), "array" | "map" | "struct") {
        if depth == limits::NESTING {
            let message = format!("the type is nested more than {} deep", limits::NESTING);
            return Err(Problem::error(cursor.previous(), message));
        }
        cursor.expect("<")?;
    }
    let inner_until = |cursor: &mut Cursor, end| {
        let inner = data_type(cursor, colon, depth + 1)?;
        cursor.expect(end).map(|()| Box::new(inner))
    };
    Ok(match word.as_str() {
        "array" => DataType::Array(inner_until(cursor, ">")?),
        "map" => DataType::Map { key: inner_until(cursor, ",")?, value: inner_until(cursor, ">")? },
        "struct" => DataType::Struct(cursor.list_until(">", |at| field(at, colon, depth + 1))?),
        "decimal" | "dec" | "numeric" => decimal(cursor)?,
        "char" => DataType::Char(length(cursor)?),
        "varchar" => DataType::Varchar(length(cursor)?),
        _ if cursor.is_at("(") => {
            return Err(Problem::error(cursor.here(), format!("`{word}` takes no parameters")));
        }
        _ => match PLAIN.iter().find(|(name, _)| *name == word) {
            Some((_, plain)) => plain.clone(),
            None => DataType::Other(word),
        },
    })
}

fn field(cursor: &mut Cursor, colon: Colon, depth: usize) -> Result<Field, Problem> {
    let name = cursor.name()?;
    if !cursor.eat(":") && colon == Colon::Required {
        return Err(cursor.expected(&format!("`:` after the field name `{name}`")));
    }
    let data_type = data_type(cursor, colon, depth)?;
    let nullable = !cursor.eat("not null");
    let comment = cursor.eat("comment").then(|| cursor.string()).transpose()?;
    Ok(Field { name, data_type, nullable, comment })
}

fn decimal(cursor: &mut Cursor) -> Result<DataType, Problem> {
    if !cursor.eat("(") {
        return Ok(DataType::Decimal { precision: 10, scale: 0 });
    }
    let precision = number(cursor, "a precision", 1..=38)?;
    let scale = if cursor.eat(",") { number(cursor, "a scale", 0..=precision)? } else { 0 };
    cursor.expect(")")?;
    Ok(DataType::Decimal { precision, scale })
}

fn length(cursor: &mut Cursor) -> Result<u32, Problem> {
    if !cursor.eat("(") {
        return Err(cursor.expected("a length in brackets"));
    }
    let length = number(cursor, "a length", 1..=i32::MAX.unsigned_abs())?;
    cursor.expect(")").map(|()| length)
}

fn number<T>(cursor: &mut Cursor, what: &str, range: RangeInclusive<T>) -> Result<T, Problem>
where
    T: std::str::FromStr + std::fmt::Display + PartialOrd,
{
    let what = format!("{what} from {} to {}", range.start(), range.end());
    cursor.take(&what, |token| token.text.parse().ok().filter(|number| range.contains(number)))
}
