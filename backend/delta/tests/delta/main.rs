//! What needs a hand inside a run: races, kills and locks. `e2e/lake` tests each kind of change
//! from outside, with a second reader.

mod backups;
mod damage;
mod interruptions;
mod locks;
mod properties;
mod skims;
mod support;
mod upkeep;
