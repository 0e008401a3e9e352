//! The model's types in Arrow, and taking nested arrays apart and together.

use std::sync::Arc;

use deltalake::arrow::{
    array::{
        Array, ArrayRef, AsArray, ListArray, MapArray, RecordBatch, RecordBatchOptions, StructArray,
    },
    buffer::{NullBuffer, OffsetBuffer},
    compute::{CastOptions, cast, cast_with_options},
    datatypes::{DataType as Arrow, Field as ArrowField, Fields, Schema, SchemaRef, TimeUnit},
};
use polder_spec::{DataType, Field, Table};

use crate::error::{Result, refuse};

/// The layout that rows are worked on in. Everything is nullable, so that NULLs can be counted.
pub fn schema(table: &Table) -> Result<SchemaRef> {
    Ok(Arc::new(Schema::new(fields(table.columns.iter().map(|column| &column.field))?)))
}

pub fn arrow_type(data_type: &DataType) -> Result<Arrow> {
    Ok(match data_type {
        DataType::Boolean => Arrow::Boolean,
        DataType::TinyInt => Arrow::Int8,
        DataType::SmallInt => Arrow::Int16,
        DataType::Int => Arrow::Int32,
        DataType::BigInt => Arrow::Int64,
        DataType::Float => Arrow::Float32,
        DataType::Double => Arrow::Float64,
        DataType::Decimal { precision, scale } => {
            Arrow::Decimal128(*precision, scale.cast_signed())
        }
        DataType::String | DataType::Char(_) | DataType::Varchar(_) => Arrow::Utf8,
        DataType::Binary => Arrow::Binary,
        DataType::Date => Arrow::Date32,
        DataType::Timestamp => Arrow::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        DataType::TimestampNtz => Arrow::Timestamp(TimeUnit::Microsecond, None),
        DataType::Void => Arrow::Null,
        DataType::Variant => Arrow::Struct(fields(
            &["metadata", "value"].map(|it| Field::new(it, DataType::Binary)),
        )?),
        DataType::Array(element) => Arrow::new_list(arrow_type(element)?, true),
        DataType::Map { key, value } => {
            let key = ArrowField::new("key", arrow_type(key)?, false);
            let value = ArrowField::new("value", arrow_type(value)?, true);
            Arrow::Map(ArrowField::new_struct("entries", vec![key, value], false).into(), false)
        }
        DataType::Struct(inner) => Arrow::Struct(fields(inner)?),
        DataType::Other(name) => refuse!("the embedded engine does not know the type {name}"),
    })
}

fn fields<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Result<Fields> {
    let field = |it: &Field| Ok(ArrowField::new(&it.name, arrow_type(&it.data_type)?, true));
    fields.into_iter().map(field).collect()
}

pub fn batch(schema: &SchemaRef, columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
    let options = RecordBatchOptions::new().with_row_count(Some(rows));
    Ok(RecordBatch::try_new_with_options(schema.clone(), columns, &options)?)
}

/// The same values under the names and encodings of `schema`.
pub fn conform(rows: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
    batch(schema, conform_each(rows.columns(), schema.fields())?, rows.num_rows())
}

/// Goes by position, where Arrow's own cast goes by name and would undo a swap of two names.
pub fn conform_array(array: &ArrayRef, target: &Arrow) -> Result<ArrayRef> {
    if array.data_type() == target {
        return Ok(array.clone());
    }
    let Some(nested) = Nested::of(array)? else {
        let strictly = CastOptions { safe: false, ..CastOptions::default() };
        return Ok(cast_with_options(array, target, &strictly)?);
    };
    let children = conform_each(&nested.children, &inner_fields(target))?;
    nested.rebuild(target, children)
}

fn conform_each(arrays: &[ArrayRef], fields: &Fields) -> Result<Vec<ArrayRef>> {
    arrays
        .iter()
        .zip(fields)
        .map(|(array, field)| conform_array(array, field.data_type()))
        .collect()
}

fn inner_fields(data_type: &Arrow) -> Fields {
    match data_type {
        Arrow::Struct(fields) => fields.clone(),
        Arrow::List(element) => vec![element.clone()].into(),
        Arrow::Map(entries, _) => inner_fields(entries.data_type()),
        _ => Fields::empty(),
    }
}

/// A struct, list or map, taken apart.
pub struct Nested {
    /// A struct's fields, a list's elements, or a map's keys and values. They hold what the
    /// array's rows hold and no more: a field of a NULL struct is NULL.
    pub children: Vec<ArrayRef>,
    pub nulls: Option<NullBuffer>,
    offsets: Option<OffsetBuffer<i32>>,
    rows: usize,
}

impl Nested {
    pub fn of(array: &ArrayRef) -> Result<Option<Self>> {
        let repeated = |offsets: &OffsetBuffer<i32>, children: &[ArrayRef]| {
            let (first, last) = (offsets[0] as usize, offsets[offsets.len() - 1] as usize);
            let children = children.iter().map(|child| child.slice(first, last - first));
            (children.collect(), Some(OffsetBuffer::from_lengths(offsets.lengths())))
        };
        let (children, offsets) = match array.data_type() {
            Arrow::Struct(_) => (array.as_struct().flatten().1, None),
            Arrow::List(_) => {
                let list = array.as_list::<i32>();
                repeated(list.offsets(), std::slice::from_ref(list.values()))
            }
            Arrow::LargeList(element)
            | Arrow::ListView(element)
            | Arrow::FixedSizeList(element, _) => {
                return Self::of(&cast(array, &Arrow::List(element.clone()))?);
            }
            Arrow::Map(..) => {
                repeated(array.as_map().offsets(), array.as_map().entries().columns())
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { children, nulls: array.nulls().cloned(), offsets, rows: array.len() }))
    }

    /// The same rows around other children.
    pub fn rebuild(self, target: &Arrow, mut children: Vec<ArrayRef>) -> Result<ArrayRef> {
        Ok(match (target, self.offsets) {
            (Arrow::Struct(fields), None) => Arc::new(StructArray::try_new_with_length(
                fields.clone(),
                children,
                self.nulls,
                self.rows,
            )?),
            (Arrow::List(element), Some(offsets)) if children.len() == 1 => Arc::new(
                ListArray::try_new(element.clone(), offsets, children.remove(0), self.nulls)?,
            ),
            (Arrow::Map(field, sorted), Some(offsets)) => {
                let entries = StructArray::try_new(inner_fields(target), children, None)?;
                Arc::new(MapArray::try_new(field.clone(), offsets, entries, self.nulls, *sorted)?)
            }
            _ => refuse!("a value cannot become {target}"),
        })
    }
}
