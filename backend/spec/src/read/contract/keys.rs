//! A contract's keys, enumerations and partitions.

use std::collections::HashMap;

use super::{is_set, physical_name, required};
use crate::{
    Check, Column, Constraint, DataType, Expression, Field, ForeignKey, ObjectName, PrimaryKey,
    Seed, decode::Item, model::fold_case, read::seed::numeral, sql,
};

/// An object of a contract, whose columns have been read.
pub(super) struct Described<'a> {
    pub name: &'a ObjectName,
    pub object: Item<'a>,
    /// All objects of the contract.
    pub objects: &'a [Item<'a>],
    pub properties: &'a [Item<'a>],
    /// One for each property.
    pub columns: &'a [Column],
}

/// A table and a column of it.
type End = (ObjectName, String);

impl<'a> Described<'a> {
    pub fn constraints(&self) -> Vec<Constraint> {
        let key = self.flagged("primaryKey", "primaryKeyPosition");
        let primary_key = (!key.is_empty()).then_some(PrimaryKey { name: None, columns: key });
        let checks = self.fields().filter_map(|(property, field)| enumeration(property, field));
        (primary_key.map(Constraint::PrimaryKey).into_iter())
            .chain(checks.map(Constraint::Check))
            .chain(self.foreign_keys().into_iter().map(Constraint::ForeignKey))
            .collect()
    }

    pub fn partitioning(&self) -> Vec<String> {
        self.flagged("partitioned", "partitionKeyPosition")
    }

    fn fields(&self) -> impl Iterator<Item = (Item<'a>, &'a Field)> {
        self.properties.iter().copied().zip(self.columns.iter().map(|column| &column.field))
    }

    /// The columns with `flag`, by `position`. The standard writes -1 for no position.
    fn flagged(&self, flag: &str, position: &str) -> Vec<String> {
        let mut flagged: Vec<_> = self.fields().filter(|(item, _)| is_set(*item, flag)).collect();
        flagged.sort_by_cached_key(|(property, _)| {
            property.get(position).and_then(Item::integer).filter(|at| *at >= 0).unwrap_or(i64::MAX)
        });
        flagged.into_iter().map(|(_, field)| field.name.clone()).collect()
    }

    fn foreign_keys(&self) -> Vec<ForeignKey> {
        let relationships = |element: Item<'a>| {
            element.get("relationships").and_then(Item::list).unwrap_or_default().into_iter()
        };
        let of_columns = self.fields().flat_map(|(property, field)| {
            relationships(property).map(move |relationship| (relationship, Some(field)))
        });
        let all: Vec<_> =
            of_columns.chain(relationships(self.object).map(|it| (it, None))).collect();
        let ends = if all.is_empty() { HashMap::new() } else { self.ends() };
        let read = |(relationship, field): (Item, Option<&Field>)| {
            let key = self.foreign_key(relationship, field, &ends);
            if key.is_none() {
                let message = "this relationship is left out: it is no foreign key from this \
                               table's columns to a table of the same schema";
                relationship.warn(message);
            }
            key
        };
        all.into_iter().filter_map(read).collect()
    }

    fn foreign_key(
        &self,
        relationship: Item,
        field: Option<&Field>,
        ends: &HashMap<String, End>,
    ) -> Option<ForeignKey> {
        if relationship.get("type").is_some_and(|kind| kind.node.as_str() != Some("foreignKey")) {
            return None;
        }
        let known =
            |reference: &str| ends.get(&fold_case(reference.trim_start_matches('/'))).cloned();
        let (from, columns) = match field {
            Some(field) => (self.name.clone(), vec![field.name.clone()]),
            None => columns_of(relationship.get("from")?, known)?,
        };
        let (references, referenced_columns) = columns_of(relationship.get("to")?, |reference| {
            known(reference).or_else(|| self.outside_contract(reference))
        })?;
        (from == *self.name && columns.len() == referenced_columns.len()).then_some(ForeignKey {
            name: None,
            columns,
            references,
            referenced_columns,
        })
    }

    /// Every top-level property of the contract, by each folded reference that leads to it.
    fn ends(&self) -> HashMap<String, End> {
        let mut ends = HashMap::new();
        for &object in self.objects {
            let Some(table) = self.table_of(object) else { continue };
            for property in object.get("properties").and_then(Item::list).unwrap_or_default() {
                let Some(column) = physical_name(property) else { continue };
                for reference in references_to(object, property) {
                    ends.insert(fold_case(&reference), (table.clone(), column.to_owned()));
                }
            }
        }
        ends
    }

    fn table_of(&self, object: Item) -> Option<ObjectName> {
        if object.span() == self.object.span() {
            return Some(self.name.clone());
        }
        self.name.schema().join(physical_name(object)?).ok()
    }

    /// Reads `object.property` as a table beside this one.
    fn outside_contract(&self, reference: &str) -> Option<End> {
        let (table, column) = reference.split_once('.')?;
        let is_plain =
            !reference.contains(['/', '#']) && !column.is_empty() && !column.contains('.');
        is_plain.then_some((self.name.schema().join(table).ok()?, column.to_owned()))
    }
}

/// The ways in which a relationship can name `property`.
fn references_to<'a>(object: Item<'a>, property: Item<'a>) -> Vec<String> {
    let text = |element: Item<'a>, key| element.get(key)?.node.as_str();
    let names =
        |element| [text(element, "name"), text(element, "physicalName")].into_iter().flatten();
    let by_name = names(object)
        .flat_map(|table| names(property).map(move |column| format!("{table}.{column}")));
    let ids = text(object, "id").zip(text(property, "id"));
    by_name
        .chain(ids.map(|(table, column)| format!("schema/{table}/properties/{column}")))
        .collect()
}

/// The table and columns of one reference, or of a list of them that lead to one table.
fn columns_of(item: Item, end: impl Fn(&str) -> Option<End>) -> Option<(ObjectName, Vec<String>)> {
    let references =
        item.node.as_sequence().map_or(std::slice::from_ref(item.node), |it| &it.items);
    let ends: Vec<End> = references.iter().map(|it| end(it.as_str()?)).collect::<Option<_>>()?;
    let table = ends.first()?.0.clone();
    let columns = ends.into_iter().map(|(other, column)| (other == table).then_some(column));
    let columns = columns.collect::<Option<_>>()?;
    Some((table, columns))
}

fn enumeration(property: Item, field: &Field) -> Option<Check> {
    let mut entries = property.get("enum")?.non_empty_list()?;
    // Whether NULL is allowed is for `required` to say.
    entries.retain(|entry| !entry.node.as_scalar().is_some_and(|scalar| scalar.is_null()));
    let value = |entry| match entry {
        Item { node, .. } if node.as_mapping().is_some() => {
            literal(required(entry, "value")?, field)
        }
        _ => literal(entry, field),
    };
    let values: Vec<String> = entries.into_iter().filter_map(value).collect();
    let column = sql::quote(&field.name);
    let or_null = if field.nullable { format!("{column} IS NULL OR ") } else { String::new() };
    let expression = Expression(format!("{or_null}{column} IN ({})", values.join(", ")));
    (!values.is_empty()).then(|| Check { name: format!("{}_enum", field.name), expression })
}

fn literal(value: Item, field: &Field) -> Option<String> {
    use DataType::*;
    let text = value.text()?;
    let literal = match field.data_type {
        TinyInt | SmallInt | Int | BigInt | Float | Double | Decimal { .. } => {
            numeral(&text).map(|_| text.clone())
        }
        Boolean => Seed::boolean(&text).map(|value| value.to_string().to_uppercase()),
        _ => Some(sql::string_literal(&text)),
    };
    literal
        .or_else(|| value.reject(format!("`{text}` is no value of the type `{}`", field.data_type)))
}
