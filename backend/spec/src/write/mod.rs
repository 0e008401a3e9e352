//! The model as new spec text: a [`Writer`] makes a [`Value`] of it, and [`document`] prints that.

pub(crate) mod layout;
mod model;
mod names;
pub(crate) mod scalar;
mod value;

pub(crate) use model::{COLUMN_KEYS, SPEC_KEYS};
pub use names::Writer;
pub use value::{Unwritable, Value};

/// The text of a new YAML file that holds `root`.
pub fn document(root: &Value) -> Result<String, Unwritable> {
    root.check_writable()?;
    Ok(format!("{}\n", layout::block(root, 0)))
}
