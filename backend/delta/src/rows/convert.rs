//! Taking a column's values to another type, and counting what does not fit or is left behind.

use deltalake::arrow::{
    array::{Array, ArrayRef, AsArray, new_null_array},
    datatypes::DataType as Arrow,
};
use polder_planner::Value;
use polder_spec::{DataType, Field, FieldPath, PathSegment, same_name};

use super::{
    arrays::{self, Nested},
    cast,
    tally::Tally,
};
use crate::error::{Result, refuse};

/// How the fields of a new struct are found in the old one.
#[derive(Debug, Clone, Copy)]
pub enum Matching<'a> {
    Planned(&'a Value),
    /// A field that was added is NULL, and one that was dropped is a loss.
    ByName,
    /// By name, and each must be there: a misspelling in an expression must not empty a field.
    Completely,
}

pub fn convert(
    source: &ArrayRef,
    to: &DataType,
    matching: Matching<'_>,
    path: &FieldPath,
    tally: &mut Tally,
) -> Result<ArrayRef> {
    let target = arrays::arrow_type(to)?;
    match matching {
        Matching::Planned(Value::Keep) => return arrays::conform_array(source, &target),
        _ if source.data_type().is_null() => return Ok(new_null_array(&target, source.len())),
        _ => {}
    }
    let (nested, inner) = match (source.data_type(), to, Nested::of(source)?) {
        (_, DataType::Variant, _) if *source.data_type() == target => return Ok(source.clone()),
        (Arrow::Struct(old), DataType::Struct(new), Some(nested)) => {
            let names: Vec<&str> = old.iter().map(|field| field.name().as_str()).collect();
            let old = Struct { names, values: &nested.children, rows: source.len() };
            let fields = old.convert(new, matching, path, tally)?;
            (nested, fields)
        }
        (Arrow::Map(..), DataType::Map { key, value }, Some(nested)) => {
            let [keys, values] = [PathSegment::Key, PathSegment::Value].map(|it| path.join(it));
            let [by_key, by_value] = match matching {
                Matching::Planned(Value::Map { key, value }) => {
                    [Matching::Planned(key), Matching::Planned(value)]
                }
                other => [other; 2],
            };
            let keys = convert(&nested.children[0], key, by_key, &keys, tally)?;
            let values = convert(&nested.children[1], value, by_value, &values, tally)?;
            (nested, vec![keys, values])
        }
        (Arrow::List(_) | Arrow::LargeList(_), DataType::Array(element), Some(nested)) => {
            let matching = match matching {
                Matching::Planned(Value::Array(value)) => Matching::Planned(value),
                other => other,
            };
            let path = path.join(PathSegment::Element);
            let elements = convert(&nested.children[0], element, matching, &path, tally)?;
            (nested, vec![elements])
        }
        (from, _, None) if *from == target => return Ok(source.clone()),
        (from, _, None) if cast::is_sound(from, &target) => {
            let cast = cast::exactly(source, &target)?;
            tally.faults(format!("values of {path} that do not fit {to} exactly"), cast.damaged);
            return Ok(cast.values);
        }
        _ => {
            refuse!("the embedded engine has no safe cast of {path} to {to}; say how with `using`")
        }
    };
    nested.rebuild(&target, inner)
}

/// Counts the values that break what `field` promises: NOT NULL and lengths, at any depth.
/// `absent` rows are NULL because their struct is.
pub fn inspect(
    values: &ArrayRef,
    field: &Field,
    absent: usize,
    path: &FieldPath,
    tally: &mut Tally,
) -> Result<()> {
    let nulls = values.logical_null_count();
    if !field.nullable {
        tally.faults(format!("rows where {path} is NULL"), nulls - absent);
    }
    let unnamed = |segment, data_type: &DataType| (segment, Field::new("", data_type.clone()), 0);
    let inner = match &field.data_type {
        DataType::Char(limit) | DataType::Varchar(limit) => {
            let texts = values.as_string::<i32>().iter().flatten();
            let too_long = texts.filter(|text| text.chars().count() > *limit as usize).count();
            tally.faults(format!("values of {path} with more than {limit} characters"), too_long);
            return Ok(());
        }
        DataType::Struct(fields) => fields
            .iter()
            .map(|it| (PathSegment::Field(it.name.clone()), it.clone(), nulls))
            .collect(),
        DataType::Array(element) => vec![unnamed(PathSegment::Element, element)],
        DataType::Map { key, value } => {
            vec![unnamed(PathSegment::Key, key), unnamed(PathSegment::Value, value)]
        }
        _ => return Ok(()),
    };
    let children = Nested::of(values)?.map(|nested| nested.children).unwrap_or_default();
    for (child, (segment, field, absent)) in children.iter().zip(inner) {
        inspect(child, &field, absent, &path.join(segment), tally)?;
    }
    Ok(())
}

pub fn count_loss(values: &ArrayRef, path: &FieldPath, tally: &mut Tally) {
    tally.losses(format!("values in {path}"), values.len() - values.logical_null_count());
}

struct Struct<'a> {
    names: Vec<&'a str>,
    values: &'a [ArrayRef],
    rows: usize,
}

impl Struct<'_> {
    fn convert(
        &self,
        to: &[Field],
        matching: Matching<'_>,
        path: &FieldPath,
        tally: &mut Tally,
    ) -> Result<Vec<ArrayRef>> {
        let inside = |name: &str| path.join(PathSegment::Field(name.to_owned()));
        let mut is_kept = vec![false; self.names.len()];
        let mut converted = Vec::new();
        for (index, field) in to.iter().enumerate() {
            let (source, matching) = match matching {
                Matching::Planned(Value::Struct(values)) if index < values.len() => {
                    (values[index].source.as_deref(), Matching::Planned(&values[index].value))
                }
                other => (Some(field.name.as_str()), other),
            };
            let found =
                source.and_then(|it| self.names.iter().position(|name| same_name(name, it)));
            converted.push(match found {
                Some(old) => {
                    is_kept[old] = true;
                    convert(
                        &self.values[old],
                        &field.data_type,
                        matching,
                        &inside(&field.name),
                        tally,
                    )?
                }
                None if matches!(matching, Matching::Completely) => {
                    refuse!("the expression for {path} gives no field {}", field.name)
                }
                None => new_null_array(&arrays::arrow_type(&field.data_type)?, self.rows),
            });
        }
        for old in (0..self.names.len()).filter(|&old| !is_kept[old]) {
            count_loss(&self.values[old], &inside(self.names[old]), tally);
        }
        Ok(converted)
    }
}
