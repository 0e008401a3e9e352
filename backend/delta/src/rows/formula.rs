//! A check or a `using`, ready to be evaluated over batches.

use std::sync::{Arc, LazyLock};

use deltalake::{
    arrow::{
        array::{ArrayRef, RecordBatch},
        datatypes::DataType as Arrow,
    },
    datafusion::{
        common::{
            DFSchema, plan_err,
            tree_node::{Transformed, TreeNode},
        },
        error::Result as Planned,
        execution::SessionState,
        logical_expr::{self, Expr, ExprSchemable, Operator, simplify::SimplifyContext},
        optimizer::simplify_expressions::ExprSimplifier,
        physical_expr::{PhysicalExpr, expressions::BinaryExpr},
        prelude::{SessionConfig, SessionContext, binary_expr, cast, ident, lit, when},
    },
};
use polder_spec::{Expression, Table};

use super::{arrays, sql};
use crate::error::{Error, Result};

static SESSION: LazyLock<SessionState> = LazyLock::new(|| {
    let mut config = SessionConfig::new();
    config.options_mut().sql_parser.enable_ident_normalization = false;
    // As on Databricks, `0.1` is a decimal.
    config.options_mut().sql_parser.parse_float_as_decimal = true;
    SessionContext::new_with_config(config).state()
});

/// Whether delta-rs, which takes a stored check as DataFusion's own SQL, can make sense of this one.
pub fn is_known_to_delta_rs(check: &Expression, table: &Table) -> bool {
    let schema = arrays::schema(table).ok().and_then(|schema| DFSchema::try_from(schema).ok());
    schema.is_none_or(|schema| SESSION.create_logical_expr(&check.0, &schema).is_ok())
}

#[derive(Debug)]
pub struct Formula {
    source: Expression,
    compiled: Arc<dyn PhysicalExpr>,
}

impl Formula {
    pub fn compile(expression: &Expression, table: &Table) -> Result<Self> {
        Self::build(expression, table, Ok)
    }

    /// Is evaluated only where `column` is NULL, since it may fail on the other rows.
    pub fn compile_for_nulls(expression: &Expression, table: &Table, column: &str) -> Result<Self> {
        Self::build(expression, table, |value| when(ident(column).is_null(), value).end())
    }

    pub fn evaluate(&self, rows: &RecordBatch) -> Result<ArrayRef> {
        let values = self.compiled.evaluate(rows).and_then(|it| it.into_array(rows.num_rows()));
        values.map_err(|cause| {
            Error::Refused(format!("`{}` failed: {}", self.source, Error::from(cause)))
        })
    }

    fn build(
        expression: &Expression,
        table: &Table,
        wrap: impl FnOnce(Expr) -> Planned<Expr>,
    ) -> Result<Self> {
        let compile = || -> Result<Arc<dyn PhysicalExpr>> {
            let schema = DFSchema::try_from(arrays::schema(table)?)?;
            let logical =
                SESSION.create_logical_expr(&sql::translate(expression, table)?, &schema)?;
            let logical = logical.transform_up(|expr| as_on_databricks(expr, &schema))?.data;
            // Some functions, `now` and `coalesce` among them, exist only to be simplified away.
            let context = SimplifyContext::builder()
                .with_schema(Arc::new(schema.clone()))
                .with_query_execution_start_time(Some(chrono::Utc::now()))
                .build();
            let simplifier = ExprSimplifier::new(context);
            let logical = simplifier.simplify(simplifier.coerce(wrap(logical)?, &schema)?)?;
            Ok(SESSION.create_physical_expr(logical, &schema)?.transform_up(fail_on_overflow)?.data)
        };
        let compiled = compile().map_err(|cause| {
            Error::Refused(format!("the embedded engine cannot evaluate `{expression}`: {cause}"))
        })?;
        Ok(Self { source: expression.clone(), compiled })
    }
}

/// Mends or refuses the differences that depend on types.
fn as_on_databricks(expr: Expr, schema: &DFSchema) -> Planned<Transformed<Expr>> {
    match expr {
        Expr::BinaryExpr(logical_expr::BinaryExpr { left, op, right }) => {
            let types = [left.get_type(schema)?, right.get_type(schema)?];
            Ok(Transformed::yes(arithmetic(*left, op, *right, &types)?))
        }
        Expr::Cast(logical_expr::Cast { expr: ref inner, ref field })
        | Expr::TryCast(logical_expr::TryCast { expr: ref inner, ref field }) => {
            let (from, to) = (inner.get_type(schema)?, field.data_type());
            let is_unlike = match from {
                Arrow::Timestamp(..) => !to.is_temporal(),
                Arrow::Date32 => to.is_numeric(),
                _ => from.is_numeric() && *to == Arrow::Date32,
            };
            if is_unlike {
                return plan_err!(
                    "a cast from {from} to {to} gives another result than on Databricks"
                );
            }
            Ok(Transformed::no(expr))
        }
        other => Ok(Transformed::no(other)),
    }
}

fn arithmetic(left: Expr, operator: Operator, right: Expr, types: &[Arrow; 2]) -> Planned<Expr> {
    let double = |expr: Expr| cast(expr, Arrow::Float64);
    let has_double = types.iter().any(Arrow::is_floating);
    Ok(match operator {
        // DataFusion cuts a decimal quotient four digits after those of the dividend.
        Operator::Divide if !has_double && types.iter().any(Arrow::is_decimal) => {
            cast(left, Arrow::Decimal256(76, 20)) / right
        }
        // `7 / 2` is 3.5. Dividing by zero is an error, which DataFusion raises for integers only.
        Operator::Divide => {
            let divisor = double(right);
            let error = double(lit(1) / cast(divisor.clone(), Arrow::Int64));
            double(left) / when(divisor.clone().eq(lit(0.0)), error).otherwise(divisor)?
        }
        // Beside a decimal, DataFusion would round the double instead.
        _ if has_double && types.iter().any(Arrow::is_decimal) => {
            binary_expr(double(left), operator, double(right))
        }
        _ => binary_expr(left, operator, right),
    })
}

/// DataFusion's integers wrap around unless told otherwise.
fn fail_on_overflow(expr: Arc<dyn PhysicalExpr>) -> Planned<Transformed<Arc<dyn PhysicalExpr>>> {
    Ok(match expr.downcast_ref::<BinaryExpr>() {
        Some(it) => {
            let checked = BinaryExpr::new(it.left().clone(), *it.op(), it.right().clone());
            Transformed::yes(Arc::new(checked.with_fail_on_overflow(true)))
        }
        None => Transformed::no(expr),
    })
}
