//! Turns any spec into a whole object, so that one comparison serves them all.

use std::borrow::Cow;

use polder_spec::{
    Aspect, Column, Declaration, Entries, Field, GovernedTable, Grants, Kind, Object, Spec,
    SpecSet, Table,
};

use crate::fields::{Positions, edit_nested, fields_of};

pub fn wanted<'a>(spec: &'a Spec, specs: &SpecSet, live: Option<&Object>) -> Cow<'a, Object> {
    let (mut wanted, is_governed) = match &spec.declaration {
        Declaration::Object(object) => (Cow::Borrowed(object), false),
        Declaration::Governed(governed) => {
            let table = governed_table(governed, live.and_then(Object::as_table));
            (Cow::Owned(Object::Table(table)), true)
        }
    };
    for aspect in &specs.unmanaged {
        leave_out(*aspect, wanted.to_mut());
    }
    let keeps_comment = is_governed
        || matches!(spec.kind(), Kind::Schema | Kind::Volume)
        || !specs.manages(Aspect::Comments);
    if keeps_comment && wanted.governance().comment.is_none() {
        let comment = live.and_then(|live| live.governance().comment.clone());
        wanted.to_mut().governance_mut().comment = comment;
    }
    wanted
}

/// The live table's shape under the spec's governance.
fn governed_table(governed: &GovernedTable, live: Option<&Table>) -> Table {
    let ungoverned = |live: &Column| Column { tags: Entries::new(), mask: None, ..live.clone() };
    let columns = live.iter().flat_map(|live| &live.columns).map(ungoverned).collect();
    let mut table = Table {
        cluster_by: live.map(|live| live.cluster_by.clone()).unwrap_or_default(),
        partitioned_by: live.map(|live| live.partitioned_by.clone()).unwrap_or_default(),
        row_filter: governed.row_filter.clone(),
        governance: governed.governance.clone(),
        ..Table::new(governed.name.clone(), columns)
    };
    let positions = Positions::of(fields_of(&table.columns));
    for named in &governed.columns {
        let Some(at) = positions.get(&named.name) else { continue };
        let column = &mut table.columns[at];
        column.field.name.clone_from(&named.name);
        column.field.comment = named.comment.clone().or(column.field.comment.take());
        column.tags.clone_from(&named.tags);
        column.mask.clone_from(&named.mask);
    }
    table
}

/// A spec cannot use the keys of such an aspect, but a contract or a type may still bring it in.
fn leave_out(aspect: Aspect, object: &mut Object) {
    let governance = object.governance_mut();
    match aspect {
        Aspect::Comments => governance.comment = None,
        Aspect::Grants => governance.grants = Grants::default(),
        Aspect::Owner => governance.owner = None,
        Aspect::Tags => governance.tags.clear(),
        Aspect::Masks | Aspect::Properties | Aspect::RowFilters | Aspect::Policies => {}
    }
    let Object::Table(table) = object else { return };
    let uncomment = |field: &mut Field| field.comment = None;
    for column in &mut table.columns {
        match aspect {
            Aspect::Comments => {
                uncomment(&mut column.field);
                edit_nested(&mut column.field.data_type, &uncomment);
            }
            Aspect::Tags => column.tags.clear(),
            _ => {}
        }
    }
}
