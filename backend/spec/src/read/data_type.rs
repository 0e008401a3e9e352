//! Reads a type in its short or its long form.

use std::collections::{BTreeMap, HashSet};

use super::{column::Names, keys};
use crate::{
    DataType, Field, FieldPath, PathSegment,
    decode::{Fields, Item},
    limits,
    model::fold_case,
    problem::Problem,
    sql::types,
};

/// Where a type stands.
pub(super) struct Place<'a> {
    path: FieldPath,
    /// Collects the old names of fields. `None` outside a table, where nothing is renamed.
    renames: Option<&'a mut BTreeMap<FieldPath, String>>,
}

impl<'a> Place<'a> {
    pub fn column(name: &str, renames: &'a mut BTreeMap<FieldPath, String>) -> Self {
        Self { path: FieldPath::column(name), renames: Some(renames) }
    }

    /// A parameter or a result.
    pub fn alone() -> Self {
        Self { path: FieldPath::column(""), renames: None }
    }

    fn inside(&mut self, segment: PathSegment) -> Place<'_> {
        Place { path: self.path.join(segment), renames: self.renames.as_deref_mut() }
    }

    fn is_in_collection(&self) -> bool {
        self.path.nested.iter().any(|segment| !matches!(segment, PathSegment::Field(_)))
    }
}

pub(super) fn read(item: Item, mut place: Place) -> Option<DataType> {
    if item.node.as_mapping().is_none() {
        let text = item.text()?;
        let data_type = item.accept(text.parse().map_err(|error| format!("bad type: {error}")))?;
        lint(item, &data_type, place.path.nested.len(), place.is_in_collection());
        return Some(data_type);
    }
    let form = item.one_key(&keys::LONG_TYPE)?;
    let mut inner = |item, segment| read(item, place.inside(segment)).map(Box::new);
    match form.key {
        "array" if form.node.as_mapping().is_none() => {
            inner(form, PathSegment::Element).map(DataType::Array)
        }
        "array" if keys::LONG_TYPE.names().any(|key| form.node.get(key).is_some()) => {
            form.reject("a long-form type in an array goes under `element`")
        }
        "array" => {
            let fields = form.fields(&keys::ARRAY)?;
            fields.read("contains_null", Item::boolean);
            fields.read("element", |item| inner(item, PathSegment::Element)).map(DataType::Array)
        }
        "map" => {
            let fields = form.fields(&keys::MAP)?;
            let key = fields.read("key", |item| inner(item, PathSegment::Key));
            let value = fields.read("value", |item| inner(item, PathSegment::Value));
            Some(DataType::Map { key: key?, value: value? })
        }
        _ => struct_fields(form, place).map(DataType::Struct),
    }
}

fn struct_fields<'a>(list: Item<'a>, mut place: Place) -> Option<Vec<Field>> {
    let mut names = Names::new("field");
    let named = |item: &Item<'a>| {
        let fields = item.fields(&keys::FIELD)?;
        Some((fields.read("name", |name| names.add(name))?, fields))
    };
    let items = list.list()?;
    let named: Vec<_> = items.iter().map(named).collect();
    let fields: Vec<Option<Field>> = named
        .into_iter()
        .map(|named| named.and_then(|(name, fields)| field(name, &fields, &mut names, &mut place)))
        .collect();
    fields.into_iter().collect()
}

fn field(name: String, fields: &Fields, siblings: &mut Names, parent: &mut Place) -> Option<Field> {
    let mut place = parent.inside(PathSegment::Field(name.clone()));
    let nullable = fields.read("nullable", |item| match item.boolean()? {
        false if place.is_in_collection() => item.reject(not_null_in_collection(&name)),
        nullable => Some(nullable),
    });
    let old_name = fields.read("renamed_from", |item| siblings.old_name(item, &name));
    if let (Some(old_name), Some(renames)) = (old_name, &mut place.renames) {
        renames.insert(place.path.clone(), old_name);
    }
    let comment = fields.read("comment", Item::text);
    let data_type = fields.read("type", |item| read(item, place))?;
    Some(Field { name, data_type, nullable: nullable.unwrap_or(true), comment })
}

/// Reports at `item` what is wrong inside a type that was written as one piece.
pub(super) fn lint(item: Item, data_type: &DataType, depth: usize, is_in_collection: bool) {
    match data_type {
        _ if depth > limits::NESTING => {
            item.error(format!("the type is nested more than {} deep", limits::NESTING));
        }
        DataType::Array(element) => lint(item, element, depth + 1, true),
        DataType::Map { key, value } => {
            lint(item, key, depth + 1, true);
            lint(item, value, depth + 1, true);
        }
        DataType::Struct(fields) => {
            let mut seen = HashSet::new();
            for Field { name, data_type, nullable, .. } in fields {
                if !seen.insert(fold_case(name)) {
                    item.error(format!("there is already a field `{name}`"));
                }
                if is_in_collection && !nullable {
                    item.error(not_null_in_collection(name));
                }
                lint(item, data_type, depth + 1, is_in_collection);
            }
        }
        DataType::Other(word) => {
            let message = format!("unknown type `{word}`, which is passed on as it is");
            let known = types::PLAIN.iter().map(|(name, _)| *name).chain(["decimal", "varchar"]);
            item.decoder.report_unknown(Problem::warning(item.span(), message), word, known);
        }
        _ => {}
    }
}

fn not_null_in_collection(field: &str) -> String {
    format!("`{field}` lies in an array or a map, where Delta cannot enforce NOT NULL")
}
