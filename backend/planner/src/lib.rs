//! From specs and live state to ordered steps, and from live state back to specs. Does no I/O.
//!
//! One differ, in `diff`, finds the changes between a spec and its live object. `steps` orders them
//! into a [`Plan`], and `drift` words the same changes as [`Difference`]s.

mod action;
pub mod adopt;
mod apply;
mod baseline;
mod diff;
mod drift;
mod facts;
mod fields;
mod hash;
pub mod import;
mod live;
mod moves;
mod order;
mod pieces;
mod plan;
mod planning;
mod platform;
pub mod render;
mod restore;
pub mod review;
mod revoke;
mod select;
pub mod sql;
mod steps;
mod survey;
mod unmanaged;

pub use action::*;
pub use apply::Mismatch;
pub use baseline::*;
pub use drift::*;
pub use hash::Fingerprint;
pub use live::*;
pub use plan::*;
pub use planning::*;
pub use platform::*;
pub use restore::*;
pub use select::*;
