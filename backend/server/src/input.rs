//! Checks on what people type into forms.

use std::{fmt::Display, str::FromStr};

use chrono::{DateTime, Datelike, Utc};

use crate::{
    error::{Error, Result},
    wording::sentence,
};

const MAX_LINE_LENGTH: usize = 1000;
const MAX_TEXT_LENGTH: usize = 10_000;
const MAX_NAME_LENGTH: usize = 100;

/// A name for people to read, without the spaces around it.
pub(crate) fn name(field: &'static str, text: &str) -> Result<String> {
    bounded_line(field, text, MAX_NAME_LENGTH)
}

/// One line of text that is not empty, without the spaces around it.
pub(crate) fn line(field: &'static str, text: &str) -> Result<String> {
    bounded_line(field, text, MAX_LINE_LENGTH)
}

/// Any number of lines, such as a comment.
pub(crate) fn paragraphs(field: &'static str, text: &str) -> Result<String> {
    let text = text.trim().replace("\r\n", "\n");
    bounded_line(field, &text.replace(['\n', '\t'], " "), MAX_TEXT_LENGTH).map(|_| text)
}

/// Any characters, such as a commit's message.
pub(crate) fn require_short(field: &'static str, text: &str) -> Result<()> {
    if text.chars().count() > MAX_TEXT_LENGTH {
        let detail = format!("The {field} may have at most {MAX_TEXT_LENGTH} characters.");
        return Err(Error::invalid(field, detail));
    }
    Ok(())
}

/// Such as a table's full name.
pub(crate) fn parsed<T: FromStr<Err: Display>>(field: &'static str, text: &str) -> Result<T> {
    line(field, text)?.parse().map_err(|cause| Error::invalid(field, sentence(cause)))
}

/// For a time that is stored and shown again. RFC 3339 has four digits for the year.
pub(crate) fn require_ordinary(field: &'static str, time: DateTime<Utc>) -> Result<()> {
    match time.year() {
        1..=9999 => Ok(()),
        _ => Err(Error::invalid(field, "Give a time in the years 1 to 9999.")),
    }
}

/// An empty form field means the same as one that was left out.
pub(crate) fn filled(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}

fn bounded_line(field: &'static str, text: &str, max_length: usize) -> Result<String> {
    let text = text.trim();
    let fault = if text.is_empty() {
        "may not be empty".to_owned()
    } else if text.chars().count() > max_length {
        format!("may have at most {max_length} characters")
    } else if text.contains(char::is_control) {
        "must be one line of text".to_owned()
    } else {
        return Ok(text.to_owned());
    };
    Err(Error::invalid(field, format!("The {} {fault}.", field.replace('_', " "))))
}
