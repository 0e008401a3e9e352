//! What objects are. The same types describe what a spec asks for and what a catalog holds.
//!
//! Plans store these types, so their serde form is a released format: it may only grow.

mod data_type;
mod expression;
mod grant;
mod location;
mod name;
mod object;
pub mod property;
mod table;

pub use data_type::{DataType, Field, FieldPath, PathSegment, TypeError};
pub use expression::{Expression, SqlText};
pub use grant::{Grants, Privilege};
pub use location::{Location, LocationError, Store};
pub use name::{Name, NameError, ObjectName, SchemaName, fold_case, same_name};
pub use object::*;
pub use table::*;

/// Keeps values that say nothing out of stored JSON.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
