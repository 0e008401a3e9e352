//! Which folder a name stands for.
//!
//! Names are lower case and hold no dots, while folders that others made may be anything. So the
//! folder `Areas.v2` is the table `areas_v2`.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use object_store::path::{Path, PathPart};
use polder_spec::{ObjectName, SchemaName};

use super::{Lake, catalog};
use crate::error::{Error, Result, refuse};

/// The folders in a folder, by the name that they stand for.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub folders: BTreeMap<String, Vec<String>>,
    pub has_catalog: bool,
    pub has_files: bool,
}

/// The last listing of each folder, so that a thousand steps do not list a schema a thousand times.
pub(super) type Spellings = Arc<Mutex<HashMap<Path, Arc<Listing>>>>;

/// `name` as a single folder or file name.
pub(crate) fn folder_name(name: &str) -> Result<PathPart<'_>> {
    // The kernel decodes a table's path twice, and would end up in another folder.
    let is_escape = |it: &[u8]| it[0] == b'%' && it[1..].iter().all(u8::is_ascii_hexdigit);
    if name.as_bytes().windows(3).any(is_escape) {
        refuse!("delta-rs cannot open a folder such as {name:?}, with % before two hex digits");
    }
    PathPart::parse(name).map_err(|_| {
        Error::Refused(format!(
            "{name:?} cannot be a folder, because it holds a slash or a control character"
        ))
    })
}

impl Lake {
    pub(crate) async fn table_folder(&self, table: &ObjectName) -> Result<Path> {
        self.child(self.schema_folder(table.schema()).await?, table.name()).await
    }

    pub(crate) async fn schema_folder(&self, schema: &SchemaName) -> Result<Path> {
        let catalog = self.child(self.root.clone(), schema.catalog()).await?;
        self.child(catalog, schema.schema()).await
    }

    /// Lists a schema afresh. `None` if it has no folder.
    pub(crate) async fn list_schema(&self, schema: &SchemaName) -> Result<Option<Arc<Listing>>> {
        let mut folder = self.root.clone();
        for part in [schema.catalog(), schema.schema()] {
            if !self.list(&folder).await?.folders.contains_key(part) {
                return Ok(None);
            }
            folder = self.child(folder, part).await?;
        }
        self.list(&folder).await.map(Some)
    }

    pub(crate) async fn list(&self, folder: &Path) -> Result<Arc<Listing>> {
        let found = self.store.list_with_delimiter(Some(folder)).await?;
        let mut listing = Listing { has_files: !found.objects.is_empty(), ..Listing::default() };
        for spelling in found.common_prefixes.iter().filter_map(Path::filename) {
            if spelling == catalog::FOLDER {
                listing.has_catalog = true;
            } else if !spelling.starts_with('.') {
                let name = spelling.to_lowercase().replace('.', "_");
                listing.folders.entry(name).or_default().push(spelling.to_owned());
            }
        }
        let listing = Arc::new(listing);
        self.listings().insert(folder.clone(), listing.clone());
        Ok(listing)
    }

    async fn child(&self, parent: Path, name: &str) -> Result<Path> {
        let known = self.listings().get(&parent).cloned();
        let listing = match known {
            Some(listing) => listing,
            None => self.list(&parent).await?,
        };
        let spelling = match listing.folders.get(name).map_or(&[][..], Vec::as_slice) {
            [] => name,
            [only] => only,
            several => refuse!("the folders {} all stand for {name}", several.join(", ")),
        };
        Ok(parent.join(folder_name(spelling)?))
    }

    fn listings(&self) -> std::sync::MutexGuard<'_, HashMap<Path, Arc<Listing>>> {
        self.spellings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
