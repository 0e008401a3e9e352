//! Reads what dbt builds from its manifest.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::{Files, ObjectName, SchemaName, decode::Item, limits};

#[derive(Deserialize)]
struct Manifest {
    nodes: BTreeMap<String, Node>,
}

#[derive(Deserialize)]
struct Node {
    resource_type: Option<String>,
    database: Option<String>,
    schema: Option<String>,
    name: Option<String>,
    alias: Option<String>,
    config: Option<Config>,
}

#[derive(Deserialize)]
struct Config {
    materialized: Option<String>,
}

/// The relations in the manifest at `path`, which the project file names at `place`.
pub(super) fn relations(
    files: &dyn Files,
    path: &str,
    place: Item,
) -> Option<BTreeSet<ObjectName>> {
    let source = place.source(files, path, limits::MANIFEST_BYTES)?;
    let manifest = serde_json::from_str::<Manifest>(&source.text);
    let manifest =
        place.accept(manifest.map_err(|it| format!("{path} is no dbt manifest: {it}")))?;
    Some(manifest.nodes.into_values().filter_map(Node::relation).collect())
}

impl Node {
    fn relation(self) -> Option<ObjectName> {
        let is_built = matches!(self.resource_type?.as_str(), "model" | "seed" | "snapshot");
        let materialized = self.config.and_then(|config| config.materialized);
        if !is_built || materialized.as_deref() == Some("ephemeral") {
            return None;
        }
        let name = self.alias.filter(|alias| !alias.is_empty()).or(self.name)?;
        let (catalog, schema) = (self.database?, self.schema?);
        let [catalog, schema, name] = [&catalog, &schema, &name].map(|part| part.trim_matches('`'));
        SchemaName::new(catalog, schema).ok()?.join(name).ok()
    }
}
