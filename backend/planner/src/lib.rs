//! From specs and live state to ordered steps, and from live state back to specs. Does no I/O.

mod action;
pub mod adopt;
mod drift;
pub mod import;
mod live;
mod plan;
mod platform;

pub use action::*;
pub use drift::*;
pub use live::*;
pub use plan::*;
pub use platform::*;
