//! Every key of the project file.

use crate::decode::{
    Form::{self, *},
    Key, Shape,
};

pub(super) const MODES: &[&str] = &["additive", "strict"];
const PATHS: Form = List(&Text);

pub(crate) static PROJECT: Shape = Shape {
    noun: "the project file",
    keys: &[
        Key::optional("version", Anything, "Accepted, and not looked at."),
        Key::optional("specs", PATHS, "Spec files, and folders of them. [tables] if left out."),
        Key::optional("targets", Map(&Mapping(&TARGET)), "Where the specs are applied, by name."),
        Key::optional("history_schema", Text, "The catalog.schema for the lock and the runs."),
        Key::optional("schemas", Map(&Exactly(MODES)), "A mode for each catalog.schema."),
        Key::optional("manage", Mapping(&MANAGE), "False hands an aspect to another tool."),
        Key::optional("owned_elsewhere", Map(&Text), "Who shapes each catalog.schema.table."),
        Key::optional("dbt", Mapping(&DBT), "Keeps specs away from what dbt builds."),
        Key::optional("contract_roles", Map(&Either(&[Text, List(&Text)])), "Principals by role."),
        Key::optional("bundle", Text, "The Databricks Asset Bundle that gives the targets."),
        Key::optional("maintenance", PATHS, "Maintenance files, and folders of them."),
    ],
};

pub(super) static TARGET: Shape = Shape {
    noun: "a target",
    keys: &[
        Key::optional("vars", Map(&Text), "The value of each ${name} in the specs."),
        Key::optional("mode", Exactly(MODES), "strict drops marked tables that have no spec."),
        Key::optional("default", Boolean, "Used when a command names no target."),
        Key::optional("lake", Text, "A folder or a URL, for the embedded engine."),
        Key::optional("profile", Text, "A Databricks profile."),
        Key::optional("warehouse_id", Text, "A Databricks SQL warehouse."),
    ],
};

pub(super) static MANAGE: Shape = Shape {
    noun: "`manage`",
    keys: &[
        Key::optional("comments", Boolean, "The comments of objects, columns and fields."),
        Key::optional("grants", Boolean, "Who may do what."),
        Key::optional("masks", Boolean, "Column masks."),
        Key::optional("owner", Boolean, "Who owns each object."),
        Key::optional("properties", Boolean, "The properties of tables and views."),
        Key::optional("row_filters", Boolean, "Row filters."),
        Key::optional("tags", Boolean, "The tags of objects and columns."),
        Key::optional("policies", Boolean, "Whether attribute-based policies are read."),
    ],
};

pub(super) static DBT: Shape =
    Shape { noun: "`dbt`", keys: &[Key::required("manifest", Text, "The path of manifest.json.")] };
