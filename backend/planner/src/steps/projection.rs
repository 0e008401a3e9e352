//! Works out each column of a rebuilt table, and where its values come from.

use polder_spec::{Column, DataType, Field, Fill, PathSegment};

use super::{TableDiff, create::respell};
use crate::{
    FieldValue, Reshaping, Rewrite, RewrittenColumn, Value,
    diff::{Place, actions, pair, wanted_partitions},
    fields::{fields_of, is_scalar, widens},
    moves::Moves,
};

pub struct Projection {
    /// Its columns are the final ones, but for their tags, masks and fills, which are the live ones.
    pub rewrite: Rewrite,
    /// Why a column has no value.
    pub obstacle: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Order {
    Declared,
    /// New ones come last.
    Live,
}

pub fn project(table: &TableDiff, reshaping: Reshaping) -> Projection {
    // One commit stands in for changes made in place, so it moves nothing that they would not.
    let field_order = if reshaping == Reshaping::OneCommit { Order::Live } else { Order::Declared };
    let column_order = if table.diff.rules.column_order { Order::Declared } else { field_order };
    let (wanted, live) = (&table.wanted.columns, &table.live.columns);
    let directives = &table.diff.spec.directives;
    let projector = Projector { table, reshaping, field_order };
    let pairing = pair(fields_of(wanted), fields_of(live), None, directives);
    let (mut columns, mut obstacle) = (Vec::new(), None);
    for (wanted, source) in arrange(wanted, pairing.sources, column_order) {
        let live = source.map(|at| &live[at]);
        // No rewrite can add such a column. It gets a step of its own, which says so.
        if live.is_none() && matches!(wanted.fill, Some(Fill::Identity(_) | Fill::Generated(_))) {
            continue;
        }
        let (field, value) = projector.field(None, &wanted.field, live.map(|live| &live.field));
        let value = match (value, directives.using.get(&wanted.field.name)) {
            (Some(Value::Keep), _) => Value::Keep,
            (_, Some(using)) => Value::Using(using.clone()),
            (Some(value), None) => value,
            (None, None) => {
                obstacle.get_or_insert_with(|| needs_using(&field, live));
                Value::Cast
            }
        };
        let source = live.map(|live| live.field.name.clone());
        let column = match live {
            Some(live) => Column { field, ..live.clone() },
            None => field.into(),
        };
        columns.push(RewrittenColumn { column, source, value });
    }
    let from = fields_of(live).cloned().collect();
    let partitioned_by = partitions(table, &columns);
    Projection { rewrite: Rewrite { from, columns, partitioned_by, checks: Vec::new() }, obstacle }
}

fn partitions(table: &TableDiff, columns: &[RewrittenColumn]) -> Vec<String> {
    match wanted_partitions(table.wanted, table.diff.spec.directives.states_partitioning) {
        Some(wanted) => respell(wanted, columns.iter().map(|new| &new.column.field)),
        None => Moves::of(actions(&table.diff.changes)).remaining(&table.live.partitioned_by),
    }
}

fn needs_using(field: &Field, live: Option<&Column>) -> String {
    let from = live.map(|live| live.field.data_type.to_string()).unwrap_or_default();
    let Field { name, data_type, .. } = field;
    format!("nothing says how to turn {name} from {from} into {data_type}; give it a `using`")
}

fn arrange<T>(wanted: &[T], sources: Vec<Option<usize>>, order: Order) -> Vec<(&T, Option<usize>)> {
    let mut pairs: Vec<_> = wanted.iter().zip(sources).collect();
    if order == Order::Live {
        pairs.sort_by_key(|(_, source)| source.unwrap_or(usize::MAX));
    }
    pairs
}

struct Projector<'a> {
    table: &'a TableDiff<'a>,
    reshaping: Reshaping,
    field_order: Order,
}

/// Each method gives the final shape, and the value if one follows from the types.
impl Projector<'_> {
    fn field(
        &self,
        parent: Option<&Place>,
        wanted: &Field,
        live: Option<&Field>,
    ) -> (Field, Option<Value>) {
        let Some(live) = live else { return (wanted.clone(), Some(Value::Null)) };
        let place = Place::of(parent, wanted, Some(live));
        let (data_type, value) = self.data_type(&place, &wanted.data_type, &live.data_type);
        let commented = if self.table.diff.rules.field_comments { wanted } else { live };
        let (name, comment) = (place.name().to_owned(), commented.comment.clone());
        (Field { name, data_type, nullable: wanted.nullable, comment }, value)
    }

    fn data_type(
        &self,
        place: &Place,
        wanted: &DataType,
        live: &DataType,
    ) -> (DataType, Option<Value>) {
        let part = |segment, wanted, live| self.data_type(&place.join(segment), wanted, live);
        match (wanted, live) {
            (DataType::Struct(wanted), DataType::Struct(live)) => self.fields(place, wanted, live),
            (DataType::Array(wanted), DataType::Array(live)) => {
                let (element, value) = part(PathSegment::Element, wanted, live);
                let value = value.map(|value| match value {
                    Value::Keep => Value::Keep,
                    item => Value::Array(Box::new(item)),
                });
                (DataType::Array(Box::new(element)), value)
            }
            (DataType::Map { key, value }, DataType::Map { key: live_key, value: live_value }) => {
                let (key, keys) = part(PathSegment::Key, key, live_key);
                let (value, values) = part(PathSegment::Value, value, live_value);
                let map = DataType::Map { key: Box::new(key), value: Box::new(value) };
                let value = keys.zip(values).and_then(|parts| match parts {
                    (Value::Keep, Value::Keep) => Some(Value::Keep),
                    (key, value) => (self.reshaping == Reshaping::OneCommit)
                        .then(|| Value::Map { key: Box::new(key), value: Box::new(value) }),
                });
                (map, value)
            }
            _ if wanted == live => (wanted.clone(), Some(Value::Keep)),
            _ => {
                let mut parents = place.actual.nested.iter();
                let casts =
                    match parents.any(|it| matches!(it, PathSegment::Key | PathSegment::Value)) {
                        true => widens(live, wanted),
                        false => is_scalar(wanted) && is_scalar(live),
                    };
                (wanted.clone(), casts.then_some(Value::Cast))
            }
        }
    }

    fn fields(&self, place: &Place, wanted: &[Field], live: &[Field]) -> (DataType, Option<Value>) {
        let directives = &self.table.diff.spec.directives;
        let pairing = pair(wanted.iter(), live.iter(), Some(place), directives);
        let mut is_kept = pairing.dropped.is_empty();
        let mut projected = Vec::new();
        for (wanted, at) in arrange(wanted, pairing.sources, self.field_order) {
            let source = at.map(|at| &live[at]);
            let (field, value) = self.field(Some(place), wanted, source);
            let source = source.map(|live| live.name.clone());
            is_kept &= value == Some(Value::Keep) && source.as_ref() == Some(&field.name);
            projected.push((at, field, value.map(|value| FieldValue { source, value })));
        }
        // A struct that is copied as it is keeps its order, which no spec is compared for.
        if is_kept {
            projected.sort_by_key(|(at, ..)| *at);
        }
        let (fields, values): (_, Vec<_>) =
            projected.into_iter().map(|(_, field, value)| (field, value)).unzip();
        let value = match is_kept {
            true => Some(Value::Keep),
            false => values.into_iter().collect::<Option<_>>().map(Value::Struct),
        };
        (DataType::Struct(fields), value)
    }
}
