//! What a Delta log cannot hold: one small document for each object, beside the tables.
//!
//! These are recorded and not enforced. Their JSON is a released format, which may only grow.

use std::collections::BTreeMap;

use object_store::{PutMode, path::Path};
use polder_engine::Stamp;
use polder_spec::{
    Clustering, Constraint, Entries, Governance, Kind, Name, Object, SchemaName, Table,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Lake;
use crate::{
    error::{Result, refuse},
    stores::{Folder, openable},
};

pub(crate) const FOLDER: &str = "_polder.catalog";
const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Document<T> {
    format: u32,
    /// The step that wrote it last, which tells a resumed run that this part is done.
    written_by: String,
    pub content: T,
}

/// The part of a table that is not in its log. Any other object's document holds it whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Recorded {
    #[serde(flatten)]
    governance: Governance,
    cluster_by: Clustering,
    keys: Vec<Constraint>,
    column_tags: BTreeMap<String, Entries>,
}

impl<T> Document<T> {
    pub fn is_by(&self, stamp: &Stamp) -> bool {
        self.written_by == stamp.to_string()
    }
}

impl Recorded {
    pub fn of(table: &Table) -> Self {
        let is_key = |constraint: &&Constraint| !matches!(constraint, Constraint::Check(_));
        let tagged = table.columns.iter().filter(|column| !column.tags.is_empty());
        Self {
            governance: Governance { comment: None, ..table.governance.clone() },
            cluster_by: table.cluster_by.clone(),
            keys: table.constraints.iter().filter(is_key).cloned().collect(),
            column_tags: tagged.map(|it| (it.field.name.clone(), it.tags.clone())).collect(),
        }
    }

    /// Completes a table that was read from its log. A notebook may have replaced the columns
    /// since, so whatever names a column that is gone is left out.
    pub fn complete(self, mut table: Table) -> Table {
        for (name, tags) in self.column_tags {
            if let Some(column) = table.column_mut(&name) {
                column.tags = tags;
            }
        }
        let exist = |columns: &[String]| columns.iter().all(|name| table.column(name).is_some());
        let keys = self.keys.into_iter().filter(|key| match key {
            Constraint::PrimaryKey(key) => exist(&key.columns),
            Constraint::ForeignKey(key) => exist(&key.columns),
            Constraint::Check(_) => false,
        });
        let keys: Vec<Constraint> = keys.collect();
        let cluster_by = match self.cluster_by {
            _ if table.cluster_by != Clustering::None => table.cluster_by,
            Clustering::Columns(columns) if !exist(&columns) => Clustering::None,
            recorded => recorded,
        };
        Table {
            cluster_by,
            constraints: keys.into_iter().chain(table.constraints).collect(),
            governance: Governance { comment: table.governance.comment, ..self.governance },
            ..table
        }
    }
}

/// The `cluster_by` that is recorded beside the table in this folder, if it is in a lake.
pub(crate) async fn recorded_clustering(table: &Folder) -> Result<Vec<String>> {
    let (Some(schema), Some(name)) = (table.path.parent(), table.path.filename()) else {
        return Ok(Vec::new());
    };
    let file = format!("{}.{}.json", name.to_lowercase(), Kind::Table);
    let path = schema.join(FOLDER).join(openable(&file)?);
    let document = table.get_json::<Document<Recorded>>(&path).await?;
    Ok(match document.map(|document| document.content.cluster_by) {
        Some(Clustering::Columns(columns)) => columns,
        _ => Vec::new(),
    })
}

impl Lake {
    pub(crate) async fn document<T: DeserializeOwned>(
        &self,
        name: &Name,
        kind: Kind,
    ) -> Result<Option<Document<T>>> {
        let path = self.document_path(name, kind).await?;
        let Some(document) = self.root.get_json::<serde_json::Value>(&path).await? else {
            return Ok(None);
        };
        if document["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            refuse!("/{path} was written by a newer Polder");
        }
        match serde_json::from_value(document) {
            Ok(document) => Ok(Some(document)),
            Err(cause) => refuse!("/{path} is damaged: {cause}"),
        }
    }

    /// A view, function, volume or schema, under the name of the place where its document is:
    /// a schema's folder may have been copied or renamed.
    pub(crate) async fn recorded_object(&self, name: &Name, kind: Kind) -> Result<Option<Object>> {
        let document = self.document::<serde_json::Value>(name, kind).await?;
        let Some(Document { content: serde_json::Value::Object(mut content), .. }) = document
        else {
            return Ok(None);
        };
        content.insert("name".to_owned(), name.to_string().into());
        Ok(Some(serde_json::from_value(content.into())?))
    }

    pub(crate) async fn record(
        &self,
        name: &Name,
        kind: Kind,
        content: &impl Serialize,
        stamp: &Stamp,
    ) -> Result<()> {
        let document = Document { format: FORMAT, written_by: stamp.to_string(), content };
        self.root
            .put_json(&self.document_path(name, kind).await?, &document, PutMode::Overwrite)
            .await
    }

    pub(crate) async fn forget(&self, name: &Name, kind: Kind) -> Result<()> {
        self.root.delete(&self.document_path(name, kind).await?).await
    }

    /// The views, functions and volumes that have a document in `schema`.
    pub(crate) async fn recorded_objects(&self, schema: &SchemaName) -> Result<Vec<(Name, Kind)>> {
        let folder = self.schema_folder(schema).await?.join(FOLDER);
        let files = self.root.store.list_with_delimiter(Some(&folder)).await?.objects;
        let object = |file: &str| {
            let (name, kind) = file.strip_suffix(".json")?.split_once('.')?;
            let kinds = [Kind::View, Kind::Function, Kind::Volume];
            let kind = kinds.into_iter().find(|known| known.to_string() == kind)?;
            Some((schema.join(name).ok()?.into(), kind))
        };
        let mut objects: Vec<(Name, Kind)> =
            files.iter().filter_map(|file| object(file.location.filename()?)).collect();
        objects.sort();
        Ok(objects)
    }

    async fn document_path(&self, name: &Name, kind: Kind) -> Result<Path> {
        let file = match name {
            Name::Schema(_) => "schema.json".to_owned(),
            Name::Object(object) => format!("{}.{kind}.json", object.name()),
        };
        Ok(self.schema_folder(name.schema()).await?.join(FOLDER).join(openable(&file)?))
    }
}
