//! Sorting files along a Z-curve in bounded memory. All of this blocks.
//!
//! A sample gives each column's ranks and cuts the curve into stretches. Rows are spilled to one
//! temporary file for each stretch, and then each of those is sorted in memory.

use std::{
    fs::File,
    io::{BufWriter, Seek},
    sync::Arc,
};

use delta_kernel::schema::{SchemaRef as StoredSchema, StructType};
use deltalake::arrow::{
    array::{ArrayRef, RecordBatch, UInt32Array},
    compute::{interleave_record_batch, take_record_batch},
    ipc::{reader::StreamReader, writer::StreamWriter},
    row::{OwnedRow, RowConverter, SortField},
};

use super::FileReader;
use crate::{
    error::{Error, Result},
    log::FileAction,
};

/// The rows that are sorted at once take this much memory.
const RUN_BYTES: usize = 128 << 20;
const BATCH_BYTES: usize = 4 << 20;
const MAX_STRETCHES: usize = 256;
const SAMPLE_ROWS: usize = 16_384;
const SAMPLE_BYTES: usize = 16 << 20;

type Spill = StreamWriter<BufWriter<File>>;

/// Hands the live rows of `files` to `emit`, ordered by the columns of `schema` at `keys`.
pub fn zorder(
    reader: &FileReader,
    files: &[Arc<FileAction>],
    schema: &StoredSchema,
    keys: &[usize],
    emit: &mut dyn FnMut(&RecordBatch) -> Result<()>,
) -> Result<()> {
    let (sample, decoded_bytes) = sample(reader, files, schema, keys)?;
    let Some(curve) = Curve::through(&sample, keys)? else { return Ok(()) };
    let mut rows = files.iter().flat_map(|file| -> Box<dyn Iterator<Item = _>> {
        match reader.open(file, schema) {
            Ok(open) => Box::new(open.live_rows()),
            Err(cause) => Box::new(std::iter::once(Err(cause))),
        }
    });
    let stretches = decoded_bytes.div_ceil(RUN_BYTES * 2 / 3).min(MAX_STRETCHES);
    if stretches <= 1 {
        return curve.sort(&mut rows, emit);
    }
    for spill in curve.spill(&mut rows, &curve.cuts(&sample, stretches)?)?.into_iter().flatten() {
        let mut file = spill.into_inner()?.into_inner().map_err(|it| it.into_error())?;
        file.rewind()?;
        let mut rows = StreamReader::try_new_buffered(file, None)?.map(|batch| {
            if reader.cancel.is_cancelled() { Err(Error::Cancelled) } else { Ok(batch?) }
        });
        curve.sort(&mut rows, emit)?;
    }
    Ok(())
}

/// Evenly spaced values of the key columns, and about how much memory all the rows take.
fn sample(
    reader: &FileReader,
    files: &[Arc<FileAction>],
    schema: &StoredSchema,
    keys: &[usize],
) -> Result<(Vec<RecordBatch>, usize)> {
    let fields = keys.iter().filter_map(|key| schema.field_at_index(*key)).cloned();
    let schema = Arc::new(StructType::try_new(fields)?);
    let every = |batch: &RecordBatch, step: usize| {
        let places = (0..batch.num_rows() as u32).step_by(step);
        take_record_batch(batch, &UInt32Array::from_iter_values(places))
    };
    let (mut sample, mut step, mut decoded_bytes) = (Vec::new(), 1, 0);
    let (mut rows, mut bytes) = (0, 0);
    for file in files {
        let open = reader.open(file, &schema)?;
        decoded_bytes += open.decoded_bytes as usize;
        for batch in open.live_rows() {
            let picked = every(&batch?, step)?;
            (rows, bytes) = (rows + picked.num_rows(), bytes + memory(&picked));
            sample.push(picked);
            if rows > 2 * SAMPLE_ROWS || bytes > SAMPLE_BYTES {
                let all = deltalake::arrow::compute::concat_batches(&sample[0].schema(), &sample)?;
                sample = vec![every(&all, 2)?];
                (rows, bytes, step) = (rows / 2, bytes / 2, step.saturating_mul(2));
            }
        }
    }
    Ok((sample, decoded_bytes))
}

/// Counts what the rows take, where Arrow counts a shared buffer once for each column.
fn memory(batch: &RecordBatch) -> usize {
    let of = |column: &ArrayRef| column.to_data().get_slice_memory_size();
    batch.columns().iter().map(|it| of(it).unwrap_or(it.get_array_memory_size())).sum()
}

struct Curve {
    axes: Vec<Axis>,
}

/// Goes by rank, so that columns of any type and spread weigh the same.
struct Axis {
    column: usize,
    converter: RowConverter,
    sorted_sample: Vec<OwnedRow>,
}

/// Rows in memory, and for each its place on the curve, its batch and its place in that.
struct Run {
    batches: Vec<RecordBatch>,
    order: Vec<(u64, u32, u32)>,
    rows_per_batch: usize,
}

impl Curve {
    /// `None` if there are no rows.
    fn through(sample: &[RecordBatch], keys: &[usize]) -> Result<Option<Self>> {
        let Some(first) = sample.iter().find(|batch| batch.num_rows() > 0) else { return Ok(None) };
        let axes = keys.iter().enumerate().map(|(index, &column)| {
            let field = SortField::new(first.column(index).data_type().clone());
            let converter = RowConverter::new(vec![field])?;
            let mut sorted_sample = Vec::new();
            for batch in sample {
                let values = converter.convert_columns(&[batch.column(index).clone()])?;
                sorted_sample.extend(values.iter().map(|value| value.owned()));
            }
            sorted_sample.sort_unstable();
            Ok(Axis { column, converter, sorted_sample })
        });
        Ok(Some(Self { axes: axes.collect::<Result<_>>()? }))
    }

    /// Each row's place on the curve, given a column for each axis.
    fn places(&self, columns: &[ArrayRef]) -> Result<Vec<u64>> {
        let count = self.axes.len();
        let bits = (64 / count).min(16);
        let mut places = vec![0; columns[0].len()];
        for (index, (axis, column)) in self.axes.iter().zip(columns).enumerate() {
            let values = axis.converter.convert_columns(std::slice::from_ref(column))?;
            for (place, value) in places.iter_mut().zip(values.iter()) {
                let below = axis.sorted_sample.partition_point(|it| it.row() < value);
                let rank = ((below << bits) / (axis.sorted_sample.len() + 1)) as u64;
                for bit in 0..bits {
                    *place |= (rank >> bit & 1) << (bit * count + count - 1 - index);
                }
            }
        }
        Ok(places)
    }

    /// The places at which the curve falls into about equal stretches.
    fn cuts(&self, sample: &[RecordBatch], stretches: usize) -> Result<Vec<u64>> {
        let mut places = Vec::new();
        for batch in sample {
            places.extend(self.places(batch.columns())?);
        }
        places.sort_unstable();
        Ok((1..stretches).map(|index| places[index * places.len() / stretches]).collect())
    }

    /// More rows than fit in memory, as when many share one value, come out in several sorted runs.
    fn sort(
        &self,
        rows: &mut dyn Iterator<Item = Result<RecordBatch>>,
        emit: &mut dyn FnMut(&RecordBatch) -> Result<()>,
    ) -> Result<()> {
        while let Some(run) = self.next_run(rows)? {
            run.emit(&run.order, emit)?;
        }
        Ok(())
    }

    fn spill(
        &self,
        rows: &mut dyn Iterator<Item = Result<RecordBatch>>,
        cuts: &[u64],
    ) -> Result<Vec<Option<Spill>>> {
        let mut spills: Vec<Option<Spill>> = (0..=cuts.len()).map(|_| None).collect();
        while let Some(run) = self.next_run(rows)? {
            let mut rest = &run.order[..];
            for (index, spill) in spills.iter_mut().enumerate() {
                let is_before_cut = |place| cuts.get(index).is_none_or(|cut| place < *cut);
                let stretch;
                (stretch, rest) = rest.split_at(rest.partition_point(|it| is_before_cut(it.0)));
                run.emit(stretch, &mut |batch| {
                    if spill.is_none() {
                        let file = tempfile::tempfile()?;
                        *spill = Some(StreamWriter::try_new_buffered(file, &batch.schema())?);
                    }
                    Ok(spill.iter_mut().try_for_each(|spill| spill.write(batch))?)
                })?;
            }
        }
        Ok(spills)
    }

    fn next_run(&self, rows: &mut dyn Iterator<Item = Result<RecordBatch>>) -> Result<Option<Run>> {
        let (mut batches, mut order, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < RUN_BYTES
            && let Some(batch) = rows.next().transpose()?
        {
            let keys: Vec<_> = self.axes.iter().map(|it| batch.column(it.column).clone()).collect();
            let places = self.places(&keys)?.into_iter().zip(0..);
            order.extend(places.map(|(place, row)| (place, batches.len() as u32, row)));
            bytes += memory(&batch) + batch.num_rows() * size_of::<(u64, u32, u32)>();
            batches.push(batch);
        }
        order.sort_unstable();
        let rows_per_batch = (order.len() * BATCH_BYTES / bytes.max(1)).max(1);
        Ok((!batches.is_empty()).then_some(Run { batches, order, rows_per_batch }))
    }
}

impl Run {
    fn emit(
        &self,
        order: &[(u64, u32, u32)],
        emit: &mut dyn FnMut(&RecordBatch) -> Result<()>,
    ) -> Result<()> {
        let batches: Vec<&RecordBatch> = self.batches.iter().collect();
        for order in order.chunks(self.rows_per_batch) {
            let picks: Vec<_> = order.iter().map(|it| (it.1 as usize, it.2 as usize)).collect();
            emit(&interleave_record_batch(&batches, &picks)?)?;
        }
        Ok(())
    }
}
