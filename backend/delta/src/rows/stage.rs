//! What one step does to rows.
//!
//! Checking a plan and running it use the same stage, so a count of zero means that the step fits.

use deltalake::arrow::{
    array::{ArrayRef, AsArray, RecordBatch, new_null_array},
    compute::{is_null, kernels::zip::zip},
    datatypes::SchemaRef,
};
use polder_planner::{Action, Value};
use polder_spec::{Constraint, Field, FieldPath, Table, same_name};

use super::{
    arrays,
    convert::{Matching, convert, count_loss, inspect},
    formula::Formula,
    tally::Tally,
};
use crate::error::{Error, Result, refuse};

#[derive(Debug)]
pub struct Stage {
    outputs: Vec<Output>,
    /// The input columns that no output continues.
    dropped: Vec<usize>,
    checks: Vec<(String, Formula)>,
    schema: SchemaRef,
}

#[derive(Debug)]
struct Output {
    field: Field,
    source: Option<usize>,
    recipe: Recipe,
    /// Whether its values may break a promise that they kept before.
    is_new: bool,
    partitions: bool,
}

#[derive(Debug)]
enum Recipe {
    Planned(Value),
    /// The source, with a field added or dropped inside it.
    Refitted,
    Computed(Formula),
    /// The source, and the formula where that is NULL.
    Filled(Formula),
}

impl Stage {
    /// The stage that takes rows of `before` to rows of `after`. For a seed, `before` is the
    /// table of [`super::seed_rows`]. Fails if an expression or a cast is beyond the engine.
    pub fn new(action: &Action, before: &Table, after: &Table) -> Result<Self> {
        let outputs = (after.columns.iter().enumerate())
            .map(|(index, _)| Output::new(action, before, after, index))
            .collect::<Result<Vec<_>>>()?;
        let mut is_kept = vec![false; before.columns.len()];
        outputs.iter().filter_map(|output| output.source).for_each(|source| is_kept[source] = true);

        let is_new =
            |name: &String| outputs.iter().any(|it| it.is_new && same_name(&it.field.name, name));
        let checks = after.checks().filter(|check| match action {
            Action::AddConstraint { constraint: Constraint::Check(added) } => added == *check,
            Action::Rewrite { .. } | Action::Backfill { .. } | Action::LoadSeed { .. } => {
                let columns = check.expression.columns();
                columns.is_empty()
                    || columns.iter().any(is_new)
                    || !before.checks().any(|old| old == *check)
            }
            _ => false,
        });
        let checks =
            checks.map(|it| Ok((it.name.clone(), Formula::compile(&it.expression, after)?)));
        let stage = Self {
            checks: checks.collect::<Result<_>>()?,
            dropped: (0..is_kept.len()).filter(|&column| !is_kept[column]).collect(),
            outputs,
            schema: arrays::schema(after)?,
        };
        stage.run(&super::none(before)?, &mut Tally::default())?;
        Ok(stage)
    }

    pub fn run(&self, rows: &RecordBatch, tally: &mut Tally) -> Result<RecordBatch> {
        for &column in &self.dropped {
            let path = FieldPath::column(rows.schema_ref().field(column).name());
            count_loss(rows.column(column), &path, tally);
        }
        let columns = self.outputs.iter().map(|output| output.values(rows, tally));
        let rows = arrays::batch(&self.schema, columns.collect::<Result<_>>()?, rows.num_rows())?;
        for (name, formula) in &self.checks {
            let results = formula.evaluate(&rows)?;
            let Some(results) = results.as_boolean_opt() else {
                refuse!("the check {name} is no condition: it gives {}", results.data_type())
            };
            // Delta takes NULL as a breach, unlike standard SQL.
            tally.faults(
                format!("rows that break the check {name}"),
                results.len() - results.true_count(),
            );
        }
        Ok(rows)
    }
}

impl Output {
    fn new(action: &Action, before: &Table, after: &Table, index: usize) -> Result<Self> {
        let field = after.columns[index].field.clone();
        let position =
            |name: &str| before.columns.iter().position(|it| same_name(&it.field.name, name));
        let is_named = |name: &str| same_name(name, &field.name);
        let (source, recipe) = match action {
            Action::Rewrite { rewrite } => {
                let planned = rewrite.columns.iter().find(|it| is_named(&it.column.field.name));
                let planned = planned.ok_or_else(|| {
                    Error::Refused(format!("nothing is planned for {}", field.name))
                })?;
                let recipe = match &planned.value {
                    Value::Using(using) => Recipe::Computed(Formula::compile(using, before)?),
                    value => Recipe::Planned(value.clone()),
                };
                (planned.source.as_deref().and_then(position), recipe)
            }
            Action::Backfill { column, using } if is_named(column) => (
                position(column),
                Recipe::Filled(Formula::compile_for_nulls(using, before, &field.name)?),
            ),
            Action::LoadSeed { .. } => (position(&field.name), Recipe::Planned(Value::Cast)),
            Action::RenameField { .. } => (Some(index), Recipe::Planned(Value::Keep)),
            Action::AddField { parent: Some(path), .. } | Action::DropField { path }
                if is_named(&path.column) =>
            {
                (position(&field.name), Recipe::Refitted)
            }
            _ => (position(&field.name), Recipe::Planned(Value::Keep)),
        };
        let old = source.map(|source| &before.columns[source].field);
        let is_as_before = matches!(recipe, Recipe::Planned(Value::Keep))
            && old.is_some_and(|old| {
                old.data_type == field.data_type && old.nullable == field.nullable
            });
        let partitions = |table: &Table| table.partitioned_by.iter().any(|name| is_named(name));
        let partitions = partitions(after) && !(is_as_before && partitions(before));
        Ok(Self { field, source, recipe, is_new: !is_as_before, partitions })
    }

    fn values(&self, rows: &RecordBatch, tally: &mut Tally) -> Result<ArrayRef> {
        let (to, path) = (&self.field.data_type, FieldPath::column(&self.field.name));
        let values = match (&self.recipe, self.source.map(|source| rows.column(source))) {
            (Recipe::Computed(formula), _) => {
                convert(&formula.evaluate(rows)?, to, Matching::Completely, &path, tally)?
            }
            (Recipe::Planned(Value::Null), _) | (_, None) => {
                new_null_array(&arrays::arrow_type(to)?, rows.num_rows())
            }
            (Recipe::Planned(value), Some(old)) => {
                convert(old, to, Matching::Planned(value), &path, tally)?
            }
            (Recipe::Refitted, Some(old)) => convert(old, to, Matching::ByName, &path, tally)?,
            (Recipe::Filled(formula), Some(old)) => {
                let filling =
                    convert(&formula.evaluate(rows)?, to, Matching::Completely, &path, tally)?;
                zip(&is_null(old)?, &filling, old)?
            }
        };
        if self.is_new {
            inspect(&values, &self.field, 0, &path, tally)?;
        }
        if let Some(texts) = values.as_string_opt::<i32>().filter(|_| self.partitions) {
            let is_null_in_a_path =
                |text: &&str| matches!(*text, "" | "__HIVE_DEFAULT_PARTITION__");
            let empty = texts.iter().flatten().filter(is_null_in_a_path).count();
            tally.faults(
                format!(
                    "strings in {path}, such as empty ones, that a partition would turn into NULL"
                ),
                empty,
            );
        }
        Ok(values)
    }
}
