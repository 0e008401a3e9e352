//! Casting scalars without changing what they say.

use std::sync::Arc;

use deltalake::arrow::{
    array::{Array, ArrayRef, AsArray, StringArray},
    compute::{CastOptions, cast, cast_with_options, kernels::cmp::not_distinct},
    datatypes::{DataType as Arrow, TimeUnit},
    util::display::FormatOptions,
};

use crate::error::Result;

pub struct Cast {
    pub values: ArrayRef,
    /// How many values became NULL, or lost digits or their time of day.
    pub damaged: usize,
}

#[derive(PartialEq, Clone, Copy)]
enum Family {
    Nothing,
    Boolean,
    Number,
    Text,
    Bytes,
    Time,
    Other,
}

/// Whether Arrow's cast means what Databricks' does. From a number to a timestamp, say, one
/// counts microseconds and the other seconds.
pub fn is_sound(from: &Arrow, to: &Arrow) -> bool {
    use Family::{Boolean, Bytes, Nothing, Number, Other, Text, Time};
    match (family(from), family(to)) {
        (Nothing, _) => true,
        (Other, _) | (_, Other | Nothing) => from == to,
        (Text, _) | (_, Text) | (Bytes, Bytes) | (Time, Time) => true,
        (Number | Boolean, Number | Boolean) => deltalake::arrow::compute::can_cast_types(from, to),
        _ => false,
    }
}

pub fn exactly(source: &ArrayRef, to: &Arrow) -> Result<Cast> {
    let mut values = cast_with_options(source, to, &AS_SPARK_PRINTS)?;
    if let Some(printed) =
        values.as_string_opt::<i32>().filter(|_| source.data_type().is_floating())
    {
        values = Arc::new(printed.iter().map(|it| it.map(as_java_prints)).collect::<StringArray>());
    }
    let nulled = values.logical_null_count().saturating_sub(source.logical_null_count());
    let cut = match (family(source.data_type()), family(to)) {
        (Family::Text, Family::Time) => times_cut(source, &values)?,
        (Family::Text | Family::Number, Family::Number) => {
            changed(source, &values, is_same_number)?
        }
        (Family::Number, Family::Boolean) | (Family::Time, Family::Time) => {
            changed(source, &values, |_, _| false)?
        }
        _ => 0,
    };
    Ok(Cast { values, damaged: nulled + cut })
}

const AS_SPARK_PRINTS: CastOptions = CastOptions {
    safe: true,
    format_options: FormatOptions::new()
        .with_timestamp_format(Some("%Y-%m-%d %H:%M:%S%.f"))
        .with_timestamp_tz_format(Some("%Y-%m-%d %H:%M:%S%.f")),
};

fn family(data_type: &Arrow) -> Family {
    match data_type {
        Arrow::Null => Family::Nothing,
        Arrow::Boolean => Family::Boolean,
        Arrow::Utf8 | Arrow::Utf8View | Arrow::LargeUtf8 => Family::Text,
        Arrow::Binary | Arrow::BinaryView | Arrow::LargeBinary => Family::Bytes,
        Arrow::Date32 | Arrow::Date64 | Arrow::Timestamp(..) => Family::Time,
        numeric if numeric.is_numeric() => Family::Number,
        _ => Family::Other,
    }
}

/// Counts the values that do not come back from the cast, unless they are printed as `equals`.
fn changed(source: &ArrayRef, values: &ArrayRef, equals: fn(&str, &str) -> bool) -> Result<usize> {
    let came_back = not_distinct(source, &cast(values, source.data_type())?)?;
    if came_back.false_count() == 0 {
        return Ok(0);
    }
    let (before, after) = (cast(source, &Arrow::Utf8)?, cast(values, &Arrow::Utf8)?);
    let printed = before.as_string::<i32>().iter().zip(after.as_string::<i32>());
    let is_changed = |(came_back, pair): &(bool, (Option<&str>, Option<&str>))| match pair {
        (Some(before), Some(after)) => !came_back && !equals(before, after),
        _ => false,
    };
    Ok(came_back.values().iter().zip(printed).filter(is_changed).count())
}

/// Counts the texts that state more than the date or the microsecond that was kept of them.
fn times_cut(source: &ArrayRef, values: &ArrayRef) -> Result<usize> {
    let instant = Arrow::Timestamp(TimeUnit::Microsecond, None);
    let (stated, kept) = (cast(source, &instant)?, cast(values, &instant)?);
    let is_kept = not_distinct(&stated, &kept)?;
    let has_nanoseconds = |text: &str| {
        let fraction = text.split_once('.').map_or("", |(_, fraction)| fraction);
        fraction.chars().take_while(char::is_ascii_digit).skip(6).any(|digit| digit != '0')
    };
    let texts = cast(source, &Arrow::Utf8)?;
    let texts = texts.as_string::<i32>();
    // Databricks drops a text's zone where the target has none, and Arrow moves the time to UTC.
    let has_no_zone = !matches!(values.data_type(), Arrow::Timestamp(_, Some(_)));
    let is_shifted = |text: &str| {
        let time = text.get("2024-01-01".len()..).unwrap_or_default();
        let offset = time.rsplit_once(['+', '-', '/']).map_or("", |(_, offset)| offset);
        has_no_zone && offset.contains(|it| !matches!(it, '0' | ':'))
    };
    let is_cut = |&row: &usize| {
        let text = texts.value(row);
        stated.is_valid(row) && (!is_kept.value(row) || has_nanoseconds(text) || is_shifted(text))
    };
    Ok((0..values.len()).filter(|&row| values.is_valid(row)).filter(is_cut).count())
}

/// Spark prints a float as Java does: plainly from 0.001 up to ten million, and else as `1.0E20`.
fn as_java_prints(printed: &str) -> String {
    let Some((is_negative, digits, last_power)) = digits(printed).filter(|it| !it.1.is_empty())
    else {
        return printed.replace("inf", "Infinity");
    };
    let power = last_power + digits.len() as i64 - 1;
    if (-3..7).contains(&power) {
        return printed.to_owned();
    }
    let (first, rest) = digits.split_at(1);
    let (sign, rest) =
        (if is_negative { "-" } else { "" }, if rest.is_empty() { "0" } else { rest });
    format!("{sign}{first}.{rest}E{power}")
}

/// `1.50` and `15e-1` are the same number.
fn is_same_number(a: &str, b: &str) -> bool {
    match (digits(a), digits(b)) {
        (Some(a), Some(b)) => a == b,
        // Both are words, such as `NaN` or `Infinity`. A numeral that became one overflowed.
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// A numeral's sign, its significant digits, and the power of ten of the last of them.
fn digits(numeral: &str) -> Option<(bool, String, i64)> {
    let numeral = numeral.trim();
    let (mantissa, exponent) = numeral.split_once(['e', 'E']).unwrap_or((numeral, "0"));
    let unsigned = mantissa.trim_start_matches(['+', '-']);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = format!("{whole}{fraction}");
    if !all.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = all.trim_matches('0');
    if significant.is_empty() {
        return Some((false, String::new(), 0));
    }
    let zeros = all.len() - all.trim_end_matches('0').len();
    let power = exponent.parse::<i64>().ok()?.saturating_add(zeros as i64 - fraction.len() as i64);
    Some((mantissa.starts_with('-'), significant.to_owned(), power))
}
