//! Clients for S3 and Azure. They are built from a root's credential alone, so that nothing in
//! the process's environment can choose one.

use std::sync::Arc;

use object_store::ObjectStore;
use polder_engine::StorageRoot;

use crate::error::Result;

pub fn client(_root: &StorageRoot) -> Result<Arc<dyn ObjectStore>> {
    todo!()
}
