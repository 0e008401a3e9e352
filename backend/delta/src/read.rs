//! Reading the shapes in a lake: logs and catalog documents, and never rows.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::Ordering::Relaxed,
};

use futures::{StreamExt, stream};
use polder_engine::maintenance::Hold;
use polder_planner::{Live, LiveObject, LiveState, Scope};
use polder_spec::{
    Column, DataType, Governance, Kind, Name, Object, ObjectName, Schema, SchemaName, Table,
};

use crate::{
    Lake,
    error::{Result, refuse},
    holds,
    lake::catalog::Recorded,
    log::Snapshot,
    paths::LOG,
    seal::seal,
    steps::restraints,
    stores::Folder,
};

/// A table whose seal is unbroken since `earlier` is taken from there.
pub async fn scope(lake: &Lake, scope: &Scope, earlier: &LiveState) -> LiveState {
    let mut wanted: BTreeMap<&SchemaName, Wanted> = BTreeMap::new();
    for name in &scope.objects {
        wanted.entry(name.schema()).or_default().objects.insert(name);
    }
    for schema in &scope.schemas {
        wanted.entry(schema).or_default().everything = true;
    }
    let mut state = LiveState::default();
    for (schema, wanted) in wanted {
        if let Err(cause) = read_schema(lake, schema, &wanted, earlier, &mut state).await {
            state.objects.insert(schema.clone().into(), Live::NotRead { cause: cause.to_string() });
        }
    }
    state
}

/// A table's log at one version, completed with what is recorded beside it.
pub async fn shape(lake: &Lake, name: &ObjectName, snapshot: &Snapshot) -> Result<Table> {
    Ok(recorded(lake, name).await?.complete(snapshot.table(name)?))
}

/// A schema is its folder, and needs no document.
pub async fn schema(lake: &Lake, name: &SchemaName) -> Result<Object> {
    let recorded = lake.recorded_object(&name.clone().into(), Kind::Schema).await?;
    let bare = || Object::Schema(Schema { name: name.clone(), governance: Governance::default() });
    Ok(recorded.unwrap_or_else(bare))
}

#[derive(Default)]
struct Wanted<'a> {
    everything: bool,
    objects: BTreeSet<&'a Name>,
}

impl Wanted<'_> {
    fn includes(&self, name: &Name) -> bool {
        self.everything || self.objects.contains(name)
    }
}

async fn read_schema(
    lake: &Lake,
    name: &SchemaName,
    wanted: &Wanted<'_>,
    earlier: &LiveState,
    state: &mut LiveState,
) -> Result<()> {
    let Some(listing) = lake.list_schema(name).await? else { return Ok(()) };
    let recorded =
        if listing.has_catalog { lake.recorded_objects(name).await? } else { Vec::new() };
    state.insert(schema(lake, name).await?);

    let tables = listing.folders.keys().filter_map(|folder| name.join(folder).ok());
    let tables: Vec<ObjectName> = tables.filter(|it| wanted.includes(&it.clone().into())).collect();
    lake.progress.found.fetch_add(tables.len() as u64, Relaxed);
    let held = &holds::covering(&lake.folder(lake.schema_folder(name).await?)?).await?;
    let mut reads = stream::iter(tables)
        .map(|name| async move { (table(lake, &name, held, earlier).await, name) })
        .buffer_unordered(lake.parallelism);
    while let Some((read, name)) = reads.next().await {
        lake.progress.read.fetch_add(1, Relaxed);
        state.objects.extend(or_not_read(read).map(|live| (name.into(), live)));
    }

    for (name, kind) in recorded.into_iter().filter(|(name, _)| wanted.includes(name)) {
        let read = lake.recorded_object(&name, kind).await;
        let is_taken =
            matches!(state.objects.get(&name), Some(Live::Read(_) | Live::NotRead { .. }));
        if is_taken {
            state.namesakes.extend(read.ok().flatten());
        } else {
            let read = read.map(|object| Some(Live::Read(Box::new(object?.into()))));
            state.objects.extend(or_not_read(read).map(|live| (name, live)));
        }
    }
    Ok(())
}

fn or_not_read(read: Result<Option<Live>>) -> Option<Live> {
    read.unwrap_or_else(|cause| Some(Live::NotRead { cause: cause.to_string() }))
}

/// `held_above` are the holds on its schema and above that.
async fn table(
    lake: &Lake,
    name: &ObjectName,
    held_above: &[Hold],
    earlier: &LiveState,
) -> Result<Option<Live>> {
    let folder = lake.folder(lake.table_folder(name).await?)?;
    let recorded = recorded(lake, name).await?;
    // Before the log is read, so that a commit in between breaks the seal.
    let memo = seal(&folder, &recorded).await;
    let table = match earlier.get(&name.clone().into()) {
        Some(unchanged) if memo.is_some() && unchanged.memo == memo => unchanged.clone(),
        _ => {
            let Some(snapshot) = folder.log()?.load(None).await? else {
                return without_log(lake, &folder).await;
            };
            let table = recorded.complete(snapshot.table(name)?);
            require_storable(&table)?;
            LiveObject {
                version: Some(snapshot.version),
                limits: snapshot.definition.limits(),
                memo,
                ..Object::Table(table).into()
            }
        }
    };
    let holds = [&holds::placed_on(&folder).await?, held_above].concat();
    let limits = restraints::with(&folder, &holds, table.limits);
    Ok(Some(Live::Read(Box::new(LiveObject { limits, ..table }))))
}

/// Plans and scans store a type as text, and Delta allows some that have none: nested too deep, or
/// with a field that has no name.
fn require_storable(table: &Table) -> Result<()> {
    for Column { field, .. } in &table.columns {
        if let DataType::Struct(_) | DataType::Array(_) | DataType::Map { .. } = field.data_type
            && let Err(cause) = field.data_type.to_string().parse::<DataType>()
        {
            refuse!("Polder cannot describe the type of its column {}: {cause}", field.name);
        }
    }
    Ok(())
}

/// A create that was killed leaves an empty log folder, and is no obstacle to the next.
async fn without_log(lake: &Lake, folder: &Folder) -> Result<Option<Live>> {
    let inside = lake.list(&folder.path).await?;
    let is_in_use = inside.has_files || inside.folders.keys().any(|it| it != LOG);
    let kind = "folder without a Delta log".to_owned();
    Ok(is_in_use.then_some(Live::OutOfScope { kind }))
}

async fn recorded(lake: &Lake, name: &ObjectName) -> Result<Recorded> {
    let document = lake.document::<Recorded>(&name.clone().into(), Kind::Table).await?;
    Ok(document.map(|document| document.content).unwrap_or_default())
}
