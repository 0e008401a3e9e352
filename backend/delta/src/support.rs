//! What the embedded engine can do, told before anything runs.

use polder_planner::{
    Action, Feature, Limits, LiveObject, Platform, Reshaping, Rewrite, Support, Value,
};
use polder_spec::{Constraint, DataType, Field, Fill, Kind, Object, Table, property, same_name};

use crate::{
    error::{Result, refuse},
    log::{checks, properties},
    rows::{self, Stage, any_type},
    steps,
    stores::openable,
};

#[derive(Debug, Clone, Copy)]
pub struct LakePlatform;

impl Platform for LakePlatform {
    fn reshaping(&self) -> Reshaping {
        Reshaping::OneCommit
    }

    fn support(&self, kind: Kind, action: &Action, object: Option<&LiveObject>) -> Support {
        match support(kind, action, object, Expressions::Tried) {
            Support::Runs => caveat(action, object).map_or(Support::Runs, Support::RunsWithCaveat),
            other => other,
        }
    }

    fn support_untried(&self, kind: Kind, action: &Action, object: Option<&LiveObject>) -> Support {
        support(kind, action, object, Expressions::Untried)
    }
}

/// Trying an action's expressions evaluates them, though on none of the table's rows.
#[derive(Clone, Copy, PartialEq)]
enum Expressions {
    Tried,
    Untried,
}

fn support(
    kind: Kind,
    action: &Action,
    object: Option<&LiveObject>,
    expressions: Expressions,
) -> Support {
    let is_folder = kind == Kind::Schema && matches!(action, Action::Create { .. });
    match vet_with(action, object, expressions) {
        Err(cause) => Support::Blocked(cause.to_string()),
        Ok(()) if is_folder || (kind == Kind::Table && !is_only_recorded(action)) => Support::Runs,
        Ok(()) => Support::RecordedOnly,
    }
}

fn caveat(action: &Action, live: Option<&LiveObject>) -> Option<String> {
    let Action::AddConstraint { constraint: Constraint::Check(check) } = action else {
        return None;
    };
    let table = live?.shape.as_table()?;
    let is_known = rows::is_known_to_delta_rs(&checks::portable(&check.expression, table), table);
    let caveat = "delta-rs cannot evaluate this check, so Python's deltalake will refuse every write to the table.";
    (!is_known).then(|| caveat.to_owned())
}

/// Whether an action on a table changes only its catalog document.
pub fn is_only_recorded(action: &Action) -> bool {
    match action {
        Action::AddConstraint { constraint } | Action::DropConstraint { constraint } => {
            !matches!(constraint, Constraint::Check(_))
        }
        _ => matches!(
            action,
            Action::SetOwner { .. }
                | Action::SetTags { .. }
                | Action::UnsetTag { .. }
                | Action::Grant { .. }
                | Action::Revoke { .. }
                | Action::ClusterBy { .. }
        ),
    }
}

/// Refuses an action that cannot be made soundly, and names the cause.
pub fn vet(action: &Action, live: Option<&LiveObject>) -> Result<()> {
    vet_with(action, live, Expressions::Tried)
}

fn vet_with(action: &Action, live: Option<&LiveObject>, expressions: Expressions) -> Result<()> {
    match (action, live.and_then(|live| Some((live, live.shape.as_table()?)))) {
        (Action::SetMask { .. } | Action::SetRowFilter { .. }, _) => refuse!("{NO_MASKS}"),
        (Action::Create { object }, _) => vet_create(object),
        (_, Some((live, table))) => vet_change(action, live, table, expressions),
        (_, None) => Ok(()),
    }
}

/// Refuses what a hold or the table's store rules out.
pub fn vet_restraints(action: &Action, limits: &Limits) -> Result<()> {
    if action.loses_data() {
        vet_limit(&limits.no_losses)?;
    }
    match action {
        Action::Drop | Action::RenameTable { .. } => vet_limit(&limits.no_moves),
        _ => Ok(()),
    }
}

const NO_MASKS: &str = "a lake cannot enforce a mask or a row filter, and recording one would only look like protection";

fn vet_create(object: &Object) -> Result<()> {
    let name = object.name();
    let parts = [name.schema().catalog(), name.schema().schema()];
    parts
        .into_iter()
        .chain(name.as_object().map(|it| it.name()))
        .try_for_each(|it| openable(it).map(drop))?;
    let Some(table) = object.as_table() else { return Ok(()) };
    if table.row_filter.is_some() || table.columns.iter().any(|column| column.mask.is_some()) {
        refuse!("{NO_MASKS}");
    }
    for column in &table.columns {
        let what = match column.fill {
            Some(Fill::Identity(_)) => "an identity column",
            Some(Fill::Default(_)) => "a column default",
            Some(Fill::Generated(_)) | None => continue,
        };
        refuse!("delta-rs cannot write to a table that has {what}, such as {}", column.field.name);
    }
    for (key, value) in &table.properties {
        properties::vet(key, Some(value), None)?;
    }
    table.columns.iter().try_for_each(|column| vet_field(&column.field, table))?;
    vet_partitioning(table)
}

fn vet_change(
    action: &Action,
    live: &LiveObject,
    table: &Table,
    expressions: Expressions,
) -> Result<()> {
    let has_feature =
        |name: &str| table.properties.contains_key(&format!("{}{name}", property::FEATURE_PREFIX));
    let is_clustered = has_feature("clustering") || has_feature("liquid");
    vet_restraints(action, &live.limits)?;
    match action {
        Action::ClusterBy { .. } if is_clustered => {
            refuse!("the table has liquid clustering, which the embedded engine cannot change")
        }
        Action::Drop | Action::RenameTable { .. } => return Ok(()),
        _ if is_only_recorded(action) => return Ok(()),
        _ => vet_limit(&live.limits.no_commits)?,
    }
    match action {
        Action::SetProperty { key, value } => {
            properties::vet(key, Some(value), Some(&table.properties))
        }
        Action::UnsetProperty { key } => properties::vet(key, None, Some(&table.properties)),
        Action::AddField { field, .. } => vet_field(field, table),
        Action::RenameField { .. } | Action::DropField { .. }
            if !property::has_column_mapping(&table.properties) =>
        {
            refuse!("without column mapping, a column cannot be renamed or dropped in place")
        }
        Action::DropField { path } if is_clustered && clusters_by(table, &path.column) => {
            refuse!(
                "the table has liquid clustering on {}, which the embedded engine cannot change",
                path.column
            )
        }
        Action::RenameField { .. } | Action::DropField { .. } => {
            vet_shape(table, &steps::outcome(action, table)?)
        }
        Action::SetDefault { default: Some(_), .. } if !has_feature("allowColumnDefaults") => {
            refuse!("delta-rs cannot write to a table that has a column default")
        }
        Action::Clone { .. } => {
            refuse!(
                "the embedded engine makes no clones; it records the version before each step, to restore"
            )
        }
        Action::Enable { feature: Feature::TypeWidening | Feature::ColumnDefaults }
        | Action::Widen { .. }
        | Action::SetGeneration { .. }
        | Action::StageRewrite { .. }
        | Action::ReplaceTable { .. }
        | Action::DropCopy { .. } => refuse!("only Databricks can make this change"),
        _ if steps::writes_rows(action) => vet_write(action, live, table, expressions),
        _ => vet_verification(action, live, table, expressions),
    }
}

fn vet_verification(
    action: &Action,
    live: &LiveObject,
    table: &Table,
    expressions: Expressions,
) -> Result<()> {
    // A table that this plan creates has no version yet, and no rows to verify.
    let (Some(columns), Some(_)) = (steps::columns_to_verify(action), live.version) else {
        return Ok(());
    };
    vet_limit(&live.limits.no_scans)?;
    if expressions == Expressions::Untried {
        return Ok(());
    }
    let [before, after] =
        [table, &steps::outcome(action, table)?].map(|it| steps::narrowed(it, &columns));
    Stage::new(action, &before, &after).map(drop)
}

fn vet_write(
    action: &Action,
    live: &LiveObject,
    table: &Table,
    expressions: Expressions,
) -> Result<()> {
    vet_limit(&live.limits.no_rewrites)?;
    if let Some(column) = table.columns.iter().find(|column| column.fill.is_some()) {
        refuse!("the embedded engine cannot work out the generated column {}", column.field.name);
    }
    let after = steps::outcome(action, table)?;
    if let Action::Rewrite { rewrite } = action {
        vet_shape(table, &after)?;
        vet_zones(rewrite, table)?;
    }
    match action {
        _ if expressions == Expressions::Untried => Ok(()),
        Action::LoadSeed { seed, .. } => {
            let (texts, rows) = rows::seed_rows(seed, &after)?;
            let mut tally = rows::Tally::default();
            Stage::new(action, &texts, &after)?.run(&rows, &mut tally)?;
            tally.require_no_faults()
        }
        _ => Stage::new(action, table, &after).map(drop),
    }
}

/// Vets the columns that a rename, a drop or a rewrite leaves.
fn vet_shape(before: &Table, after: &Table) -> Result<()> {
    let is_new = |field: &&Field| before.column(&field.name).is_none_or(|old| old.field != **field);
    after
        .columns
        .iter()
        .map(|it| &it.field)
        .filter(is_new)
        .try_for_each(|it| vet_field(it, after))?;
    let with_statistics =
        after.properties.get(properties::STATS_COLUMNS).into_iter().flat_map(|it| it.split(','));
    for path in with_statistics {
        let column = path.split('.').next().unwrap_or(path).trim().trim_matches('`');
        if before.column(column).is_some() && after.column(column).is_none() {
            refuse!(
                "the property {} names {column}; change that as well",
                properties::STATS_COLUMNS
            );
        }
    }
    vet_partitioning(after)
}

/// Some writers store a timestamp partition in their own zone, without saying which.
fn vet_zones(rewrite: &Rewrite, table: &Table) -> Result<()> {
    let partitions = table.partitioned_by.iter().filter_map(|name| table.column(name));
    for old in partitions.filter(|column| column.field.data_type == DataType::Timestamp) {
        let mut continued = rewrite.columns.iter();
        let Some(new) = continued
            .find(|it| it.source.as_ref().is_some_and(|it| same_name(it, &old.field.name)))
        else {
            continue;
        };
        let still_partitions =
            rewrite.partitioned_by.iter().any(|it| same_name(it, &new.column.field.name));
        if new.value != Value::Keep || !still_partitions {
            refuse!(
                "the log does not say which time zone the partitions of {} are in, so moving them \
                 into the data could shift them",
                old.field.name
            );
        }
    }
    Ok(())
}

fn vet_field(field: &Field, table: &Table) -> Result<()> {
    let is_special =
        |name: &str| name.contains([' ', '\t', '\n', ',', ';', '{', '}', '(', ')', '=']);
    let has_special = |it: &DataType| matches!(it, DataType::Struct(fields) if fields.iter().any(|it| is_special(&it.name)));
    let needs_mapping = is_special(&field.name) || any_type(&field.data_type, &has_special);
    if needs_mapping && !property::has_column_mapping(&table.properties) {
        refuse!(
            "a name in {:?} needs column mapping; set the property {} to `name`",
            field.name,
            property::COLUMN_MAPPING_MODE
        );
    }
    let is_unstorable = |it: &DataType| match it {
        DataType::Struct(fields) => fields.is_empty(),
        other => matches!(other, DataType::Other(_) | DataType::Void),
    };
    if any_type(&field.data_type, &is_unstorable) {
        refuse!("the embedded engine cannot store {} as {}", field.name, field.data_type);
    }
    Ok(())
}

fn vet_partitioning(table: &Table) -> Result<()> {
    for field in table.partitioned_by.iter().filter_map(|name| Some(&table.column(name)?.field)) {
        use DataType::{Array, Binary, Map, Struct, Variant};
        if matches!(field.data_type, Array(_) | Binary | Map { .. } | Struct(_) | Variant) {
            refuse!("{} is {}, which cannot partition a table", field.name, field.data_type);
        }
    }
    if table.partitioned_by.len() >= table.columns.len() {
        refuse!("a table needs at least one column that does not partition it");
    }
    Ok(())
}

fn clusters_by(table: &Table, column: &str) -> bool {
    let polder_spec::Clustering::Columns(keys) = &table.cluster_by else { return false };
    keys.iter().any(|key| same_name(key.split('.').next().unwrap_or(key), column))
}

fn vet_limit(limit: &Option<String>) -> Result<()> {
    match limit {
        Some(cause) => refuse!("{cause}"),
        None => Ok(()),
    }
}
