//! A table's protocol and metadata: to the model, and back without losing what the model lacks.

use std::collections::HashMap;

use chrono::Utc;
use delta_kernel::{
    engine::arrow_conversion::TryIntoArrow, table_configuration::TableConfiguration,
};
use deltalake::arrow::datatypes::Schema as ArrowSchema;
use polder_planner::{Action, Limits, Value as Lineage};
use polder_spec::{
    Check, Constraint, DataType, Entries, FieldPath, Fill, ObjectName, Table, property, same_name,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;
use uuid::Uuid;

use super::{
    checks, properties,
    protocol::Protocol,
    schema::{self, StoredField, StoredType},
};
use crate::{
    error::{Error, Result},
    rows::any_type,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Definition {
    pub(super) protocol: Protocol,
    metadata: Metadata,
    fields: Vec<StoredField>,
}

/// A `metaData` action, but for its schema.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    id: String,
    description: Option<String>,
    partition_columns: Vec<String>,
    configuration: Entries,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Definition {
    pub fn read(configuration: &TableConfiguration) -> Result<Self> {
        let stored = configuration.metadata();
        let mut metadata: Metadata = serde_json::from_value(serde_json::to_value(stored)?)?;
        let schema = metadata.rest.remove("schemaString").unwrap_or_default();
        let schema: StoredType = serde_json::from_str(schema.as_str().unwrap_or_default())?;
        let protocol = serde_json::from_value(serde_json::to_value(configuration.protocol())?)?;
        Ok(Self { protocol, metadata, fields: schema.fields().to_vec() })
    }

    /// What a table is before its first commit.
    pub fn blank() -> Self {
        let rest = [
            ("format".to_owned(), json!({"provider": "parquet", "options": {}})),
            ("createdTime".to_owned(), Utc::now().timestamp_millis().into()),
        ];
        let metadata = Metadata {
            id: Uuid::new_v4().to_string(),
            description: None,
            partition_columns: Vec::new(),
            configuration: Entries::new(),
            rest: rest.into_iter().collect(),
        };
        Self { protocol: Protocol::default(), metadata, fields: Vec::new() }
    }

    /// A table keeps it for life.
    pub fn id(&self) -> &str {
        &self.metadata.id
    }

    pub fn table(&self, name: ObjectName) -> Result<Table> {
        let mut table = Table::new(name, self.fields.iter().map(StoredField::column).collect());
        table.governance.comment = self.metadata.description.clone();
        table.partitioned_by = self.metadata.partition_columns.clone();
        for (key, value) in &self.metadata.configuration {
            match key.strip_prefix(property::CHECK_PREFIX) {
                Some(name) => {
                    let expression = checks::read(value, &table);
                    table
                        .constraints
                        .push(Constraint::Check(Check { name: name.to_owned(), expression }));
                }
                None => drop(table.properties.insert(key.clone(), value.clone())),
            }
        }
        for feature in self.protocol.listed() {
            let key = format!("{}{feature}", property::FEATURE_PREFIX);
            table.properties.insert(key, "supported".to_owned());
        }
        Ok(table)
    }

    /// The definition of `after`, which `action` made of this table.
    pub fn changed_to(&self, after: &Table, action: &Action) -> Self {
        let mut next = self.clone();
        next.fields = self.fields_of(after, action);
        next.metadata.description = after.governance.comment.clone();
        let spelt = |name: &String| after.column(name).map_or(name, |it| &it.field.name).clone();
        next.metadata.partition_columns = after.partitioned_by.iter().map(spelt).collect();
        next.configure(after);
        if property::has_column_mapping(&after.properties) {
            // Files that are there already have the logical names, so those must stay.
            let has_named_files = !self.fields.is_empty() && !self.has_column_mapping();
            next.map_columns(has_named_files);
        }
        next.require_features(after);
        next
    }

    /// The definition that restoring `then` gives. What only moves forward stays as it is now.
    pub fn restored_to(&self, then: &Self) -> Self {
        let highest =
            |it: &Self| it.metadata.configuration.get(property::MAX_COLUMN_ID)?.parse::<i64>().ok();
        let has_more_ids = then.has_column_mapping() && highest(self) > highest(then);
        let moves_forward = |key: &str| {
            let prefixes =
                ["delta.inCommitTimestamp", "delta.enableInCommitTimestamps", "delta.rowTracking."];
            prefixes.iter().any(|prefix| key.starts_with(prefix))
                || (key == property::MAX_COLUMN_ID && has_more_ids)
        };
        let mut restored = Self { protocol: self.protocol.clone(), ..then.clone() };
        restored.metadata.id = self.metadata.id.clone();
        let kept = self.metadata.configuration.iter().filter(|(key, _)| moves_forward(key));
        restored
            .metadata
            .configuration
            .extend(kept.map(|(key, value)| (key.clone(), value.clone())));
        restored
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        let mut properties = self.metadata.configuration.iter();
        Some(properties.find(|(it, _)| it.eq_ignore_ascii_case(key))?.1)
    }

    /// For a property that asks nothing of the protocol.
    pub fn with_property(mut self, key: &str, value: &str) -> Self {
        self.metadata.configuration.retain(|it, _| !it.eq_ignore_ascii_case(key));
        self.metadata.configuration.insert(key.to_owned(), value.to_owned());
        self
    }

    /// The `protocol` and `metaData` actions that lead from `base` to this.
    pub fn actions_since(&self, base: Option<&Self>) -> Result<Vec<Value>> {
        let mut actions = Vec::new();
        if base.is_none_or(|base| base.protocol != self.protocol) {
            actions.push(json!({ "protocol": self.protocol }));
        }
        if base.is_none_or(|base| base.metadata != self.metadata || base.fields != self.fields) {
            actions.push(json!({ "metaData": self.stored_metadata()? }));
        }
        Ok(actions)
    }

    /// Has the kernel open this definition, so that no commit leaves a table that cannot be read.
    pub fn validate(&self, table: Url, version: u64) -> Result<TableConfiguration> {
        let metadata = serde_json::from_value(self.stored_metadata()?)?;
        let protocol = serde_json::from_value(json!(self.protocol))?;
        TableConfiguration::try_new(metadata, protocol, table, version).map_err(|cause| {
            Error::Refused(format!("the result would be no valid Delta table: {cause}"))
        })
    }

    /// The columns as data files name them, and those of them that partition the table.
    pub fn physical_layout(
        &self,
        configuration: &TableConfiguration,
    ) -> Result<(ArrowSchema, Vec<String>)> {
        let physical = |name: &String| match schema::find(&self.fields, name) {
            Some(field) if self.has_column_mapping() => field.physical_name().to_owned(),
            _ => name.clone(),
        };
        let partitions = self.metadata.partition_columns.iter().map(physical).collect();
        Ok((configuration.physical_schema().as_ref().try_into_arrow()?, partitions))
    }

    /// The dotted name of the column or field at a physical path.
    pub fn logical_path(&self, physical: &[String]) -> String {
        let mut fields = &self.fields[..];
        let names = physical.iter().map(|part| {
            let field = fields.iter().find(|field| field.physical_name() == part);
            fields = field.map_or(&[], |field| field.data_type.fields());
            field.map_or(part, |field| &field.name).as_str()
        });
        names.collect::<Vec<_>>().join(".")
    }

    pub fn limits(&self) -> Limits {
        let because = |what: &str, features: Vec<&str>| {
            let features = (!features.is_empty()).then(|| features.join(", "))?;
            Some(format!(
                "the embedded engine cannot {what} a table that has the Delta feature {features}"
            ))
        };
        let is_append_only = self.metadata.configuration.get("delta.appendOnly");
        let is_append_only = is_append_only.is_some_and(|value| value.eq_ignore_ascii_case("true"));
        Limits {
            no_commits: because("change", self.protocol.in_the_way_of_commits()),
            no_scans: because("read the rows of", self.protocol.in_the_way_of_scans()),
            no_rewrites: because("write rows to", self.protocol.in_the_way_of_writes())
                .or_else(|| {
                    is_append_only.then(|| "the table is append-only (delta.appendOnly)".to_owned())
                })
                .or_else(|| {
                    let field = self.fields.iter().find(|field| field.has_invariant())?;
                    Some(format!(
                        "the embedded engine cannot check the invariant on {}",
                        field.name
                    ))
                }),
            ..Limits::default()
        }
    }

    fn has_column_mapping(&self) -> bool {
        property::has_column_mapping(&self.metadata.configuration)
    }

    fn fields_of(&self, after: &Table, action: &Action) -> Vec<StoredField> {
        let mut old = self.fields.clone();
        if let Action::RenameField { path, to } = action {
            schema::visit_fields(&mut old, &mut |here, field| {
                if same_path(here, path) {
                    field.name = to.clone();
                }
            });
        }
        let old: HashMap<String, &StoredField> =
            old.iter().map(|it| (it.name.to_lowercase(), it)).collect();
        let stored = after.columns.iter().enumerate().map(|(index, column)| {
            let (source, lineage) = match action {
                Action::Rewrite { rewrite } if index < rewrite.columns.len() => {
                    (rewrite.columns[index].source.as_ref(), &rewrite.columns[index].value)
                }
                _ => (Some(&column.field.name), &Lineage::Keep),
            };
            let old = source.and_then(|source| old.get(&source.to_lowercase()).copied());
            StoredField::from_column(column, old, lineage)
        });
        stored.collect()
    }

    fn configure(&mut self, after: &Table) {
        let old = std::mem::take(&mut self.metadata.configuration);
        for (key, value) in &after.properties {
            let is_new = old.get(key) != Some(value);
            match key.strip_prefix(property::FEATURE_PREFIX) {
                Some(feature) if is_new => {
                    self.protocol.list(feature);
                    continue;
                }
                None if is_new && property::RESERVED.contains(&key.as_str()) => continue,
                _ => self.metadata.configuration.insert(key.clone(), value.clone()),
            };
            if let Some(feature) = properties::feature_for(key, value).filter(|_| is_new) {
                self.protocol.require(feature);
            }
        }
        for Check { name, expression } in after.checks() {
            // Spark finds a check by its name in lower case. One that is there keeps its key.
            let key = format!("{}{name}", property::CHECK_PREFIX);
            let key = if old.contains_key(&key) { key } else { key.to_lowercase() };
            let kept = old.get(&key).filter(|stored| checks::read(stored, after) == *expression);
            let stored = kept.cloned().unwrap_or_else(|| checks::portable(expression, after).0);
            self.metadata.configuration.insert(key, stored);
        }
    }

    /// Gives an id and a physical name to each field that has none.
    fn map_columns(&mut self, keep_names: bool) {
        let highest = self.metadata.configuration.get(property::MAX_COLUMN_ID);
        let mut highest = highest.and_then(|id| id.parse::<i64>().ok()).unwrap_or(0);
        schema::visit_fields(&mut self.fields, &mut |_, field| {
            highest = highest.max(field.mapping_id().unwrap_or(0));
        });
        schema::visit_fields(&mut self.fields, &mut |_, field| {
            if keep_names || field.mapping_id().is_none() {
                highest += 1;
                let fresh = format!("col-{}", Uuid::new_v4());
                field.map_to(highest, if keep_names { field.name.clone() } else { fresh });
            }
        });
        self.metadata.configuration.insert(property::MAX_COLUMN_ID.to_owned(), highest.to_string());
    }

    fn require_features(&mut self, after: &Table) {
        let fields = || after.columns.iter().map(|column| &column.field);
        let holds =
            |wanted: DataType| fields().any(|it| any_type(&it.data_type, &|it| *it == wanted));
        let is_generated =
            after.columns.iter().any(|it| matches!(it.fill, Some(Fill::Generated(_))));
        let needs = [
            ("checkConstraints", after.checks().next().is_some()),
            ("generatedColumns", is_generated),
            ("columnMapping", self.has_column_mapping()),
            ("timestampNtz", holds(DataType::TimestampNtz)),
            ("variantType", holds(DataType::Variant) && !self.protocol.has("variantType-preview")),
            // NOT NULL binds writers through this one.
            ("invariants", fields().any(|field| !field.nullable)),
        ];
        for (feature, _) in needs.into_iter().filter(|(_, is_needed)| *is_needed) {
            self.protocol.require(feature);
        }
    }

    fn stored_metadata(&self) -> Result<Value> {
        let mut metadata = serde_json::to_value(&self.metadata)?;
        let schema = StoredType::Struct { fields: self.fields.clone() };
        metadata["schemaString"] = serde_json::to_string(&schema)?.into();
        Ok(metadata)
    }
}

fn same_path(a: &FieldPath, b: &FieldPath) -> bool {
    same_name(&a.column, &b.column)
        && a.nested.len() == b.nested.len()
        && a.nested.iter().zip(&b.nested).all(|(a, b)| same_name(a.as_str(), b.as_str()))
}
