//! Finding the schemas of a lake that no spec describes yet.

use std::collections::BTreeMap;

use polder_spec::SchemaName;

use super::Lake;
use crate::{error::Result, paths::LOG};

impl Lake {
    /// With how many folders each has. A disk's `lost+found` must be no obstacle, so a folder that
    /// cannot be listed is passed over.
    pub(crate) async fn find_schemas(&self) -> Result<BTreeMap<SchemaName, usize>> {
        let mut found = BTreeMap::new();
        for catalog in self.list(&self.root.path).await?.folders.keys() {
            for schema in self.folders_of(catalog).await.unwrap_or_default() {
                if let Ok(Some(folders)) = self.size_of(&schema).await {
                    found.insert(schema, folders);
                }
            }
        }
        Ok(found)
    }

    async fn folders_of(&self, catalog: &str) -> Result<Vec<SchemaName>> {
        let listing = self.list(&self.child(self.root.path.clone(), catalog).await?).await?;
        Ok(listing.folders.keys().filter_map(|it| SchemaName::new(catalog, it).ok()).collect())
    }

    /// `None` unless one of its folders is a Delta table.
    async fn size_of(&self, schema: &SchemaName) -> Result<Option<usize>> {
        let listing = self.list(&self.schema_folder(schema).await?).await?;
        for table in listing.folders.keys().filter_map(|folder| schema.join(folder).ok()) {
            let inside = async { self.list(&self.table_folder(&table).await?).await };
            if inside.await.is_ok_and(|inside| inside.folders.contains_key(LOG)) {
                return Ok(Some(listing.folders.len()));
            }
        }
        Ok(None)
    }
}
