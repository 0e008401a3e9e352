//! How much of a live object a new spec states.

use polder_spec::{
    Aspect, Column, Declaration, Entries, Field, Governance, GovernedColumn, GovernedTable, Grants,
    Kind, Object, Privilege, SpecSet, property, write::Value,
};

use crate::fields::edit_nested;

pub struct Stated {
    pub declaration: Declaration,
    /// What no spec could say and a plan leaves alone, each with its cause.
    pub left_out: Vec<String>,
}

/// `object` without the aspects that `project` hands over to other tools.
pub fn managed(object: &Object, project: &SpecSet) -> Object {
    let mut object = object.clone();
    // Some engines can empty a comment and not remove it.
    clear_comments(&mut object, |comment| comment.is_empty());
    for aspect in &project.unmanaged {
        clear(&mut object, *aspect);
    }
    object
}

impl Stated {
    pub fn of(object: &Object, project: &SpecSet) -> Self {
        let mut object = managed(object, project);
        let mut left_out = Vec::new();
        let kind = object.kind();

        let governance = object.governance_mut();
        governance.owner = None;
        keep_writable(&mut governance.tags, "tag", &mut left_out);
        keep_nameable(&mut governance.grants, kind, &mut left_out);
        if let Some(properties) = object.properties_mut() {
            properties.retain(|key, value| is_chosen(key, value));
            keep_writable(properties, "property", &mut left_out);
        }
        for column in columns_mut(&mut object) {
            keep_writable(&mut column.tags, "column tag", &mut left_out);
        }
        Self { declaration: Declaration::Object(object), left_out }
    }

    /// Only what may be said of a table that someone else shapes.
    pub fn governance_only(self) -> Self {
        let Declaration::Object(Object::Table(table)) = self.declaration else { return self };
        let governed = |Column { field, tags, mask, .. }| {
            let says_something = field.comment.is_some() || !tags.is_empty() || mask.is_some();
            says_something.then_some(GovernedColumn {
                name: field.name,
                comment: field.comment,
                tags,
                mask,
            })
        };
        let declaration = Declaration::Governed(GovernedTable {
            name: table.name,
            governance: table.governance,
            row_filter: table.row_filter,
            columns: table.columns.into_iter().filter_map(governed).collect(),
        });
        Self { declaration, left_out: self.left_out }
    }

    pub fn governs_something(&self) -> bool {
        let nothing = Governance::default();
        match &self.declaration {
            Declaration::Object(object) => *object.governance() != nothing,
            Declaration::Governed(table) => {
                table.governance != nothing
                    || table.row_filter.is_some()
                    || !table.columns.is_empty()
            }
        }
    }
}

/// Whether a person chose this property. Two features count, because a new table needs them too.
fn is_chosen(key: &str, value: &str) -> bool {
    [property::COLUMN_MAPPING_MODE, property::TYPE_WIDENING].contains(&key)
        || !(property::is_bookkeeping(key) || property::is_platform_default(key, value))
}

fn keep_writable(entries: &mut Entries, what: &str, left_out: &mut Vec<String>) {
    entries.retain(|key, value| {
        let unwritable = Value::text(value).check_writable().err();
        left_out.extend(unwritable.iter().map(|cause| format!("the {what} {key:?}: {cause}")));
        unwritable.is_none()
    });
}

/// Naming a principal without one of its privileges would revoke that privilege.
fn keep_nameable(Grants(grants): &mut Grants, kind: Kind, left_out: &mut Vec<String>) {
    grants.retain(|principal, privileges| {
        let unknown = privileges
            .iter()
            .find(|it| Privilege::grantable_on(kind).all(|known| known != it.as_str()));
        left_out.extend(unknown.map(|privilege| {
            format!("the grants of {principal:?}: no spec can name {privilege} on a {kind}")
        }));
        unknown.is_none() && !privileges.is_empty()
    });
}

fn clear(object: &mut Object, aspect: Aspect) {
    match aspect {
        Aspect::Comments => clear_comments(object, |_| true),
        Aspect::Tags => {
            object.governance_mut().tags.clear();
            columns_mut(object).for_each(|column| column.tags.clear());
        }
        Aspect::Grants => object.governance_mut().grants = Grants::default(),
        Aspect::Owner => object.governance_mut().owner = None,
        Aspect::Masks => columns_mut(object).for_each(|column| column.mask = None),
        Aspect::Properties => object.properties_mut().into_iter().for_each(Entries::clear),
        Aspect::RowFilters => {
            if let Object::Table(table) = object {
                table.row_filter = None;
            }
        }
        Aspect::Policies => {}
    }
}

/// Removes the comments, at any depth, that `is_unwanted` picks.
fn clear_comments(object: &mut Object, is_unwanted: fn(&mut String) -> bool) {
    let clear = |field: &mut Field| drop(field.comment.take_if(is_unwanted));
    object.governance_mut().comment.take_if(is_unwanted);
    for column in columns_mut(object) {
        clear(&mut column.field);
        edit_nested(&mut column.field.data_type, &clear);
    }
}

fn columns_mut(object: &mut Object) -> impl Iterator<Item = &mut Column> {
    match object {
        Object::Table(table) => table.columns.iter_mut(),
        _ => [].iter_mut(),
    }
}
