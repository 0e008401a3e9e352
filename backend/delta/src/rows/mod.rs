//! A table's rows: scanned, taken through a step, counted, and written. Everything streams.

mod arrays;
mod cast;
mod convert;
mod copy;
mod formula;
mod nan;
mod parquet;
mod reader;
mod seed;
mod sql;
mod stage;
mod tally;
mod write;
mod zorder;

use std::sync::Arc;

use deltalake::{
    arrow::{array::RecordBatch, datatypes::SchemaRef},
    delta_datafusion::{TableProviderBuilder, create_session},
};
use futures::{StreamExt, stream::BoxStream};
use polder_spec::{DataType, Table};
use tokio_util::sync::CancellationToken;

pub use self::{
    copy::{CHANGE_DATA, Layout, StoredColumn},
    formula::is_known_to_delta_rs,
    reader::{FileReader, StoredRows},
    seed::seed_rows,
    stage::Stage,
    tally::Tally,
    write::Writer,
    zorder::zorder,
};
use crate::{
    error::{Error, Result, refuse},
    log::Snapshot,
};

/// Batches in the layout of [`arrays::schema`].
pub type Rows = BoxStream<'static, Result<RecordBatch>>;

/// Reads the columns of `table`, which may be fewer than the snapshot has.
pub async fn scan(snapshot: &Snapshot, table: &Table, cancel: CancellationToken) -> Result<Rows> {
    if let Some(cause) = snapshot.definition.limits().no_scans {
        refuse!("{cause}");
    }
    let session = create_session().into_inner();
    let provider = TableProviderBuilder::default()
        .with_log_store(snapshot.log.store.clone())
        .with_table_version(snapshot.version)
        .with_session(Arc::new(session.state()))
        .await?;
    let columns =
        table.columns.iter().map(|it| deltalake::datafusion::prelude::ident(&it.field.name));
    let batches = session.read_table(provider)?.select(columns)?.execute_stream().await?;
    let schema: SchemaRef = arrays::schema(table)?;
    let conformed = batches.map(move |batch| match cancel.is_cancelled() {
        true => Err(Error::Cancelled),
        false => arrays::conform(&batch?, &schema),
    });
    Ok(conformed.boxed())
}

/// No rows, in the layout of `table`.
pub fn none(table: &Table) -> Result<RecordBatch> {
    Ok(RecordBatch::new_empty(arrays::schema(table)?))
}

/// Whether the type, or any type inside it, passes `test`.
pub fn any_type(data_type: &DataType, test: &impl Fn(&DataType) -> bool) -> bool {
    test(data_type)
        || match data_type {
            DataType::Array(element) => any_type(element, test),
            DataType::Map { key, value } => any_type(key, test) || any_type(value, test),
            DataType::Struct(fields) => fields.iter().any(|it| any_type(&it.data_type, test)),
            _ => false,
        }
}
