//! Short texts with a grammar of their own.

use std::{
    fmt::{Debug, Display},
    str::FromStr,
};

use polder_api::ChainHead;
use polder_engine::{Allowance, maintenance::ages};
use polder_spec::{DataType, Expression, Location, Name, SqlText, maintenance::Exclusions, shown};
use serde::{Serialize, de::DeserializeOwned};

pub fn data_type(text: &str) {
    prints_as_it_parses::<DataType>(text);
    if let Ok(shown) = shown::data_type(text) {
        survives_json(&shown);
    }
}

pub fn name(text: &str) {
    if let Some(name) = prints_as_it_parses::<Name>(text) {
        assert_eq!(Location::in_catalog(name.clone()).as_name(), Some(name));
    }
    if let Some(location) = prints_as_it_parses::<Location>(text)
        && let Some(parent) = location.parent()
    {
        assert_eq!(parent.join(&parent.path_to(&location).unwrap()), Ok(location));
    }
}

pub fn sql(text: &str) {
    let (expression, query) = (Expression(text.to_owned()), SqlText(text.to_owned()));
    let indented = format!(" \n{text}");
    assert_eq!(expression.canonical(), Expression(indented.clone()).canonical());
    assert_eq!(query.canonical(), SqlText(indented).canonical());
    expression.columns();
    query.names();
    query.selects_all();
    for column in shown::columns(text).unwrap_or_default() {
        survives_json(&column);
    }
}

pub fn setting(text: &str) {
    prints_as_it_parses::<Allowance>(text);
    prints_as_it_parses::<ChainHead>(text);
    if let Some(length) = ages::interval(text) {
        let rounded = ages::interval(&ages::interval_text(length)).unwrap();
        assert!(rounded >= length, "a retention may only be rounded up");
    }
    // Compiling patterns is slow, so only some inputs are taken for one.
    if let Some(pattern) = text.strip_prefix("exclude ")
        && let Ok(exclusions) = Exclusions::new(&[pattern.to_owned()])
        && let Ok(location) = pattern.parse()
    {
        assert!(exclusions.covers(&location, &[]), "a path excludes itself");
    }
}

pub fn survives_json<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
}

fn prints_as_it_parses<T: FromStr<Err: Debug> + Display + PartialEq + Debug>(
    text: &str,
) -> Option<T> {
    let value: T = text.parse().ok()?;
    assert_eq!(value.to_string().parse::<T>().unwrap(), value);
    Some(value)
}
