//! Packing small files into large ones, in Z-order if the table has one.

use std::{collections::BTreeMap, sync::Arc};

use delta_kernel::schema::DataType;
use polder_engine::maintenance::{OptimizeOutcome, Outcome, Turn};
use polder_spec::maintenance::Optimize;
use serde_json::{Map, Value, json};

use super::{
    budget::Work,
    table::{Table, Written},
};
use crate::{
    error::{Result, refuse},
    lake::catalog,
    log::{Edit, FileAction, PartitionValues},
    rows::{FileReader, Layout, zorder},
};

/// The tag of a file that is in Z-order. It holds the physical names of the columns.
pub const ORDERED_BY: &str = "polderZOrderBy";
/// Files are ordered together up to this size, which bounds the temporary disk space.
const CUBE_BYTES: u64 = 8 << 30;
const MAX_KEYS: usize = 8;

/// Files of one partition that are rewritten together.
type Bin = Vec<Arc<FileAction>>;

#[derive(Debug, Clone)]
struct Order {
    /// The places of its columns in a data file.
    keys: Vec<usize>,
    tag: Value,
}

pub async fn optimize(table: &mut Table, rule: &Optimize, turn: &Turn) -> Result<Outcome> {
    if let Some((_, outcome)) = table.earlier_outcome(turn).await? {
        return Ok(outcome);
    }
    if let Some(hold) = table.hold() {
        return Ok(Outcome::skipped(hold.to_string()));
    }
    let layout = Arc::new(Layout::of(&table.replay)?);
    let mut outcome = OptimizeOutcome::default();
    let wanted = match &rule.zorder_by[..] {
        [] => catalog::recorded_clustering(table.folder()).await?,
        named => named.to_vec(),
    };
    let order = Order::by(&wanted, &layout, &mut outcome);
    let bins = bins(table, &layout, order.as_ref());
    if bins.is_empty() {
        return Ok(Outcome::Optimize(outcome));
    }

    let mut edit = rewrite(table, &layout, order.as_ref(), bins).await?;
    if let Some(skipped) = table.held_meanwhile(&edit).await? {
        return Ok(skipped);
    }
    outcome.files_removed = edit.removed.len() as u64;
    outcome.files_added = edit.added.len() as u64;
    outcome.bytes_rewritten = bytes(&edit.removed);
    describe(&mut edit, &outcome);
    let outcome = Outcome::Optimize(outcome);
    table.commit(edit, &outcome, turn).await?;
    Ok(outcome)
}

impl Order {
    /// One rule serves many tables, so a column that this one cannot be ordered by is only noted.
    fn by(wanted: &[String], layout: &Layout, outcome: &mut OptimizeOutcome) -> Option<Self> {
        let (mut keys, mut physical_names) = (Vec::new(), Vec::new());
        for name in wanted {
            let column = layout.column(name);
            let key = column.and_then(|column| layout.stored.index_of(&column.physical.name));
            let why_not = match (column, key) {
                (None, _) => "the table has no such column",
                (Some(column), _) if column.is_partition => "it is a partition column",
                (_, Some(key)) if keys.contains(&key) => continue,
                _ if keys.len() == MAX_KEYS => "an order has at most 8 columns",
                (Some(column), Some(key))
                    if matches!(column.physical.data_type, DataType::Primitive(_)) =>
                {
                    keys.push(key);
                    physical_names.push(&column.physical.name);
                    outcome.zorder_by.push(column.name.clone());
                    continue;
                }
                _ => "its type has no order",
            };
            outcome.notes.push(format!("Not ordered by {name}: {why_not}."));
        }
        (!keys.is_empty()).then(|| Self { keys, tag: json!(physical_names).to_string().into() })
    }

    fn is_kept_by(&self, file: &FileAction) -> bool {
        file.tags.as_ref().is_some_and(|tags| tags.get(ORDERED_BY) == Some(&self.tag))
    }

    fn tags(&self) -> Map<String, Value> {
        [(ORDERED_BY.to_owned(), self.tag.clone())].into_iter().collect()
    }
}

fn bins(table: &Table, layout: &Layout, order: Option<&Order>) -> Vec<Bin> {
    // More than a twentieth of it is deleted.
    let is_holey = |file: &FileAction| {
        file.hidden_rows() > 0 && file.stored_rows().is_none_or(|all| file.hidden_rows() * 20 > all)
    };
    let is_due = |file: &FileAction| is_holey(file) || order.is_some_and(|it| !it.is_kept_by(file));
    let is_small = |file: &FileAction| file.bytes() < layout.file_size / 2;
    let mut partitions: BTreeMap<&Option<PartitionValues>, Bin> = BTreeMap::new();
    for file in table.replay.live().filter(|file| is_small(file) || is_due(file)) {
        partitions.entry(&file.partition_values).or_default().push(file.clone());
    }
    let capacity = if order.is_some() { CUBE_BYTES } else { layout.file_size };
    let mut bins: Vec<Bin> = partitions.into_values().flat_map(|it| pack(it, capacity)).collect();
    // Small files that are in order are only worth rewriting along with some that are not.
    bins.retain(|bin| bin.iter().any(|file| is_due(file)) || (order.is_none() && bin.len() > 1));
    bins
}

/// Keeps files of one age together, so that retention can later drop them whole.
fn pack(mut files: Bin, capacity: u64) -> Vec<Bin> {
    files.sort_by_key(|file| file.modification_time);
    let (mut bins, mut filled): (Vec<Bin>, u64) = (Vec::new(), 0);
    for file in files {
        filled += file.bytes();
        match bins.last_mut() {
            Some(bin) if filled <= capacity => bin.push(file),
            _ => {
                filled = file.bytes();
                bins.push(vec![file]);
            }
        }
    }
    bins
}

async fn rewrite(
    table: &mut Table,
    layout: &Arc<Layout>,
    order: Option<&Order>,
    bins: Vec<Bin>,
) -> Result<Edit> {
    let mut edit = Edit { operation: "OPTIMIZE", removed: bins.concat(), ..Edit::default() };
    let mut works = Vec::new();
    for bin in bins {
        if table.is_preview() {
            edit.added.extend(imagine(table, layout, &bin));
            continue;
        }
        let start = if order.is_some() { Work::sorting } else { Work::streaming };
        let (reader, layout, order) = (table.reader(), layout.clone(), order.cloned());
        let size = bytes(&bin);
        let work: Box<dyn FnOnce() -> _ + Send> =
            Box::new(move || merge(&reader, &layout, order.as_ref(), &bin));
        works.push(start(size, work));
    }
    table.write(works, &mut edit).await?;
    edit.added.iter_mut().for_each(|file| file.tags = order.map(Order::tags));
    Ok(edit)
}

/// The first file stands for all the rows. The others only make up the number.
fn imagine(table: &mut Table, layout: &Layout, bin: &Bin) -> Vec<FileAction> {
    let count = bytes(bin).div_ceil(layout.file_size).max(1);
    let rows = bin.iter().map(|file| file.rows()).sum();
    let first = table.imagined.write(bin, rows, bytes(bin) / count);
    let others = (1..count).map(|_| FileAction {
        partition_values: first.partition_values.clone(),
        ..table.imagined.write(&[], Some(0), first.bytes())
    });
    others.chain([first.clone()]).collect()
}

fn merge(
    reader: &FileReader,
    layout: &Layout,
    order: Option<&Order>,
    bin: &Bin,
) -> Result<Written> {
    let data = match order {
        Some(order) => {
            let mut copy = layout.sized_files(&bin[0])?;
            zorder(reader, bin, &layout.stored, &order.keys, &mut |rows| copy.write(rows))?;
            copy.finish()?
        }
        None => {
            let mut copy = layout.one_file(&bin[0])?;
            for file in bin {
                reader
                    .open(file, &layout.stored)?
                    .live_rows()
                    .try_for_each(|it| copy.write(&it?))?;
            }
            copy.finish()?
        }
    };
    let before: Option<u64> = bin.iter().map(|file| file.rows()).sum();
    let after: u64 = data.iter().filter_map(FileAction::rows).sum();
    if let Some(before) = before.filter(|before| *before != after) {
        refuse!("{before} rows came out as {after}, so the table was left as it is");
    }
    Ok(Written { data, changes: Vec::new() })
}

/// In the words that Spark uses for a table's history.
fn describe(edit: &mut Edit, outcome: &OptimizeOutcome) {
    let parameters = json!({ "predicate": "[]", "zOrderBy": json!(outcome.zorder_by).to_string() });
    let metrics = json!({
        "numRemovedFiles": outcome.files_removed.to_string(),
        "numAddedFiles": outcome.files_added.to_string(),
        "numRemovedBytes": outcome.bytes_rewritten.to_string(),
        "numAddedBytes": edit.added.iter().map(FileAction::bytes).sum::<u64>().to_string(),
    });
    edit.info.insert("operationParameters".to_owned(), parameters);
    edit.info.insert("operationMetrics".to_owned(), metrics);
}

fn bytes(files: &[Arc<FileAction>]) -> u64 {
    files.iter().map(|file| file.bytes()).sum()
}
