//! What each action does to a shape. This defines the result of a step for every engine.

mod table;

use std::collections::BTreeSet;

use polder_spec::{Entries, Grants, Name, Object, Privilege, property};

use crate::{
    Action, LiveObject,
    fields::{Positions, fields_of},
};
use table::TableEdit;

/// The action does not fit the object, which must have changed since it was planned.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(pub String);

impl Action {
    /// What the action leaves of the object called `name`, where `None` is an absent one.
    ///
    /// A change that already holds leaves the shape as it is. Keys, clustering, partitioning, masks
    /// and the row filter follow a renamed column, and what cannot outlive a dropped one goes.
    /// For a table rename, `shape` is the old table. An action on a copy or a clone changes nothing,
    /// and neither does a restore, whose outcome only the table's log knows.
    pub fn apply_to(&self, name: &Name, shape: Option<Object>) -> Result<Option<Object>, Mismatch> {
        let mut draft = Draft::new(name.clone(), shape.map(LiveObject::from));
        draft.apply(self)?;
        Ok(draft.object.map(|object| object.shape))
    }
}

/// An object as the actions so far have left it.
pub struct Draft {
    name: Name,
    object: Option<LiveObject>,
    /// Kept from action to action, so that a step on a wide table does not search its columns.
    columns: Positions,
}

impl Draft {
    pub fn new(name: Name, object: Option<LiveObject>) -> Self {
        let table = object.as_ref().and_then(|object| object.shape.as_table());
        let columns = Positions::of(table.into_iter().flat_map(|table| fields_of(&table.columns)));
        Self { name, object, columns }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn object(&self) -> Option<&LiveObject> {
        self.object.as_ref()
    }

    pub fn into_object(self) -> Option<LiveObject> {
        self.object
    }

    /// The draft is unchanged if the action does not fit.
    pub fn apply(&mut self, action: &Action) -> Result<(), Mismatch> {
        match action {
            Action::Create { object } | Action::Replace { object } => {
                let present = self.object.as_ref().map(|present| present.shape.kind());
                if let Some(kind) = present.filter(|kind| *kind != object.kind()) {
                    return Err(Mismatch(format!("{} is a {kind}", self.name)));
                }
                if present.is_none() || matches!(action, Action::Replace { .. }) {
                    *self = Self::new(self.name.clone(), Some(created(object).into()));
                }
            }
            Action::Drop => self.object = None,
            Action::DropCopy { .. } => {}
            _ => self.alter(action)?,
        }
        Ok(())
    }

    fn alter(&mut self, action: &Action) -> Result<(), Mismatch> {
        let Some(LiveObject { shape, .. }) = &mut self.object else {
            return Err(Mismatch(format!("{} does not exist", self.name)));
        };
        match action {
            Action::SetComment { comment } => shape.governance_mut().comment.clone_from(comment),
            Action::SetOwner { owner } => shape.governance_mut().owner = Some(owner.clone()),
            Action::SetTags { column: None, tags } => {
                shape.governance_mut().tags.extend(tags.clone());
            }
            Action::UnsetTag { column: None, key } => {
                shape.governance_mut().tags.remove(key);
            }
            Action::Grant { principal, privileges } => {
                change_grant(&mut shape.governance_mut().grants, principal, |held| {
                    held | privileges
                });
            }
            Action::Revoke { principal, privileges } => {
                change_grant(&mut shape.governance_mut().grants, principal, |held| {
                    held - privileges
                });
            }
            Action::Claim => mark(properties(shape)?),
            Action::Enable { feature } => feature.turn_on(properties(shape)?),
            Action::SetProperty { key, value } => {
                properties(shape)?.insert(key.clone(), value.clone());
            }
            Action::UnsetProperty { key } => {
                properties(shape)?.remove(key);
            }
            _ => {
                let (Object::Table(table), Name::Object(name)) = (shape, &self.name) else {
                    return Err(Mismatch(format!("{} is not a table", self.name)));
                };
                TableEdit { name, table, columns: &mut self.columns }.apply(action)?;
            }
        }
        Ok(())
    }
}

pub fn mark(properties: &mut Entries) {
    if !property::is_marked(properties) {
        properties.insert(property::MARKER.to_owned(), "true".to_owned());
    }
}

fn created(object: &Object) -> Object {
    let mut object = object.clone();
    if let Object::Table(table) = &mut object {
        table::turn_on_implied_features(table);
    }
    object
}

fn properties(shape: &mut Object) -> Result<&mut Entries, Mismatch> {
    let kind = shape.kind();
    shape.properties_mut().ok_or_else(|| Mismatch(format!("a {kind} has no properties")))
}

fn change_grant(
    grants: &mut Grants,
    principal: &str,
    change: impl FnOnce(&BTreeSet<Privilege>) -> BTreeSet<Privilege>,
) {
    let principal = grants.of(principal).map_or(principal, |(spelt, _)| spelt).to_owned();
    let privileges = change(&grants.0.remove(&principal).unwrap_or_default());
    if !privileges.is_empty() {
        grants.0.insert(principal, privileges);
    }
}
