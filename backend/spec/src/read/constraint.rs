//! Reads primary keys, checks and foreign keys.

use super::{
    column::{Columns, Names},
    keys,
};
use crate::{
    Check, Constraint, ForeignKey, PrimaryKey, decode::Item, model::fold_case, problem::Problem,
};

pub(super) fn read(list: Item, names: &Names, columns: &Columns) -> Option<Vec<Constraint>> {
    let mut check_names = Names::new("check");
    let mut has_primary_key = false;
    list.each(|item| {
        let constraint = item.one_key(&keys::CONSTRAINT)?;
        match constraint.key {
            "check" => check(constraint, &mut check_names, names).map(Constraint::Check),
            "foreign_key" => foreign_key(constraint, names).map(Constraint::ForeignKey),
            _ => {
                if std::mem::replace(&mut has_primary_key, true) {
                    constraint.forbid("a table has only one primary key");
                }
                primary_key(constraint, names, columns).map(Constraint::PrimaryKey)
            }
        }
    })
}

fn primary_key(item: Item, names: &Names, columns: &Columns) -> Option<PrimaryKey> {
    let (list, name) = match item.node.as_mapping() {
        None => (item, None),
        Some(_) => {
            let fields = item.fields(&keys::PRIMARY_KEY)?;
            (fields.get("columns")?, fields.read("name", Item::non_blank))
        }
    };
    let places = list.non_empty_list()?;
    let key = names.distinct_list(list)?;
    for (name, place) in key.iter().zip(places) {
        if columns.get(&fold_case(name)).is_some_and(|column| column.field.nullable) {
            let message = format!("`{name}` is in the primary key, so it cannot be nullable");
            let help = "give the column `nullable: false`, or NOT NULL in SQL";
            item.decoder.report(Problem::error(place.span(), message).help(help));
        }
    }
    Some(PrimaryKey { name, columns: key })
}

fn check(item: Item, check_names: &mut Names, columns: &Names) -> Option<Check> {
    let fields = item.fields(&keys::CHECK)?;
    let name = fields.read("name", |name| check_names.add(name));
    let expression = fields.read("expression", |item| columns.expression(item));
    Some(Check { name: name?, expression: expression? })
}

fn foreign_key(item: Item, names: &Names) -> Option<ForeignKey> {
    let fields = item.fields(&keys::FOREIGN_KEY)?;
    let name = fields.read("name", Item::non_blank);
    let columns = fields.read("columns", |list| {
        list.non_empty_list()?;
        names.distinct_list(list)
    });
    let references = fields.read("references", Item::parsed);
    let referenced = fields.read("referenced_columns", |list| list.each(Item::non_blank));
    let (columns, referenced_columns) = (columns?, referenced?);
    if columns.len() != referenced_columns.len() {
        let (own, other) = (columns.len(), referenced_columns.len());
        return item
            .reject(format!("`columns` lists {own} and `referenced_columns` lists {other}"));
    }
    Some(ForeignKey { name, columns, references: references?, referenced_columns })
}
