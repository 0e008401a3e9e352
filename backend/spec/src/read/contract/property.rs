//! Turns a contract's properties into columns and fields.

use super::{description, is_set, required, tags};
use crate::{
    Column, DataType, Field, SpecSet,
    decode::Item,
    read::{column::Names, data_type::lint},
};

/// Where a property lies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Column,
    InStruct,
    InCollection,
}

pub(super) fn column(property: Item, names: &mut Names, rules: &SpecSet) -> Option<Column> {
    let field = field(property, names, Level::Column, rules)?;
    lint(property, &field.data_type, 0, false);
    Some(Column { tags: tags(property, rules), ..field.into() })
}

fn field(property: Item, siblings: &mut Names, level: Level, rules: &SpecSet) -> Option<Field> {
    let name = siblings.add(property.get("physicalName").or_else(|| required(property, "name"))?);
    let is_key = level == Level::Column && is_set(property, "primaryKey");
    let mut nullable = !is_key && !is_set(property, "required");
    if level == Level::InCollection && !nullable {
        property.warn("`required` is left out: Delta cannot enforce it in an array or a map");
        nullable = true;
    }
    if level != Level::Column {
        report_column_keys(property);
    }
    let data_type = data_type(property, level, rules)?;
    Some(Field { name: name?, data_type, nullable, comment: description(property, rules) })
}

fn report_column_keys(nested: Item) {
    let is_stated =
        |item: &Item| item.node.as_str().map_or(!item.node.items().is_empty(), |it| it != "false");
    for key in ["enum", "tags", "classification", "relationships", "primaryKey", "partitioned"] {
        if let Some(item) = nested.get(key).filter(is_stated) {
            item.warn(format!("`{key}` is left out: only a top-level column can have it"));
        }
    }
}

fn data_type(property: Item, level: Level, rules: &SpecSet) -> Option<DataType> {
    let logical = property.get("logicalType").and_then(Item::text).map(|it| it.to_lowercase());
    let is_or_may_be = |kind: &str| logical.as_deref().is_none_or(|logical| logical == kind);
    let inner = |item| data_type(item, Level::InCollection, rules).map(Box::new);
    if let Some(list) = property.get("properties").filter(|list| !list.node.items().is_empty()) {
        let level = if level == Level::Column { Level::InStruct } else { level };
        let mut names = Names::new("field");
        return list.each(|item| field(item, &mut names, level, rules)).map(DataType::Struct);
    }
    if let Some(items) = property.get("items").filter(|_| is_or_may_be("array")) {
        return inner(items).map(DataType::Array);
    }
    if let Some(map) = property.get("map").filter(|_| is_or_may_be("map")) {
        let (key, value) =
            (required(map, "key").and_then(inner), required(map, "value").and_then(inner));
        return Some(DataType::Map { key: key?, value: value? });
    }
    let physical = property.get("physicalType").and_then(|item| item.text()?.parse().ok());
    physical.filter(is_known).or_else(|| logical_type(property, logical.as_deref()))
}

fn is_known(data_type: &DataType) -> bool {
    match data_type {
        DataType::Other(_) => false,
        DataType::Array(element) => is_known(element),
        DataType::Map { key, value } => is_known(key) && is_known(value),
        DataType::Struct(fields) => fields.iter().all(|field| is_known(&field.data_type)),
        _ => true,
    }
}

fn logical_type(property: Item, logical: Option<&str>) -> Option<DataType> {
    Some(match logical {
        Some("string") => DataType::String,
        Some("date") => DataType::Date,
        Some("timestamp") => DataType::Timestamp,
        Some("boolean") => DataType::Boolean,
        Some("integer") => DataType::BigInt,
        Some("number") => DataType::Double,
        Some("vector") => vector(property)?,
        _ => {
            let place = property.get("logicalType").unwrap_or(property);
            return place.reject("this gives no column type; add a `physicalType` that Delta has");
        }
    })
}

fn vector(property: Item) -> Option<DataType> {
    let elements = ["float32", "float16", "bfloat16", "float64", "int8", "uint8", "binary"];
    let stated = property.get("logicalTypeOptions").and_then(|options| options.get("elementType"));
    let element =
        match stated.map_or(Some("float32"), |it| it.word(&elements, str::to_lowercase))? {
            "binary" => return Some(DataType::Binary),
            "float64" => DataType::Double,
            "int8" => DataType::TinyInt,
            "uint8" => DataType::SmallInt,
            _ => DataType::Float,
        };
    Some(DataType::Array(element.into()))
}
