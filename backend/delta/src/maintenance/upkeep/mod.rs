//! Retention, optimize and vacuum.

use polder_engine::{
    Attempt,
    maintenance::{Evidence, Occasion, Remedy, Sweep},
};
use polder_spec::Location;

use crate::{error::Result, stores::Stores};

pub fn sweep(_stores: Stores, _occasion: Occasion, _neighbours: Vec<Location>) -> Box<dyn Sweep> {
    todo!()
}

pub async fn apply_remedy(_stores: &Stores, _remedy: &Remedy, _attempt: &Attempt) -> Result<()> {
    todo!()
}

pub async fn evidence(
    _stores: &Stores,
    _table: &Location,
    _backups: Option<&Location>,
) -> Result<Vec<Evidence>> {
    todo!()
}
