//! Databricks SQL expressions in DataFusion's spelling.
//!
//! The two agree on much and differ quietly on some: `concat` skips NULLs in one, arrays count
//! from 1 in the other. So only what is known to mean the same is translated, and the rest refused.

use polder_spec::{DataType, Expression, Table, same_name};
use sqlparser::{
    ast::{
        self, BinaryOperator as Binary, CastKind, CeilFloorKind, DateTimeField, Expr, FunctionArg,
        FunctionArgExpr, FunctionArguments, Ident, InTarget, UnaryOperator as Unary, Value,
    },
    dialect::DatabricksDialect,
    parser::Parser,
    tokenizer::Token,
};

use crate::error::{Error, Result, refuse};

/// Functions that have the same name and meaning in both.
const SAME: [&str; 28] = [
    "abs",
    "btrim",
    "char_length",
    "character_length",
    "coalesce",
    "concat_ws",
    "contains",
    "current_date",
    "current_timestamp",
    "exp",
    "greatest",
    "ifnull",
    "isnan",
    "least",
    "length",
    "lower",
    "lpad",
    "md5",
    "named_struct",
    "now",
    "nullif",
    "nvl",
    "nvl2",
    "pow",
    "power",
    "replace",
    "round",
    "rpad",
];

pub fn translate(expression: &Expression, table: &Table) -> Result<String> {
    let parsed =
        Parser::new(&DatabricksDialect {}).try_with_sql(&expression.0).and_then(|mut parser| {
            let parsed = parser.parse_expr()?;
            parser.expect_token(&Token::EOF).map(|_| parsed)
        });
    Translator { table }.expr(&parsed.map_err(|cause| Error::Refused(cause.to_string()))?)
}

struct Translator<'a> {
    table: &'a Table,
}

impl Translator<'_> {
    fn expr(&self, expr: &Expr) -> Result<String> {
        let sql = |expr: &Expr| self.expr(expr);
        let not = |negated: &bool| if *negated { "NOT " } else { "" };
        Ok(match expr {
            Expr::Identifier(name) => self.column(name, &[])?,
            Expr::CompoundIdentifier(path) if !path.is_empty() => {
                self.column(&path[0], &path[1..])?
            }
            Expr::Value(literal) => value(&literal.value)?,
            Expr::TypedString(it) => {
                format!("CAST({} AS {})", value(&it.value.value)?, type_name(&it.data_type)?)
            }
            Expr::Nested(inner) => sql(inner)?,
            Expr::BinaryOp { left, op, right } => {
                format!("({} {} {})", sql(left)?, operator(op)?, sql(right)?)
            }
            Expr::UnaryOp { op: op @ (Unary::Plus | Unary::Minus | Unary::Not), expr } => {
                format!("({op} {})", sql(expr)?)
            }
            Expr::UnaryOp { op: Unary::BangNot, expr } => format!("(NOT {})", sql(expr)?),
            Expr::IsNull(it) => format!("({} IS NULL)", sql(it)?),
            Expr::IsNotNull(it) => format!("({} IS NOT NULL)", sql(it)?),
            Expr::IsTrue(it) => format!("({} IS TRUE)", sql(it)?),
            Expr::IsNotTrue(it) => format!("({} IS NOT TRUE)", sql(it)?),
            Expr::IsFalse(it) => format!("({} IS FALSE)", sql(it)?),
            Expr::IsNotFalse(it) => format!("({} IS NOT FALSE)", sql(it)?),
            Expr::IsDistinctFrom(a, b) => format!("({} IS DISTINCT FROM {})", sql(a)?, sql(b)?),
            Expr::IsNotDistinctFrom(a, b) => {
                format!("({} IS NOT DISTINCT FROM {})", sql(a)?, sql(b)?)
            }
            Expr::In { expr, target: InTarget::List(list), negated, .. } => {
                format!("({} {}IN ({}))", sql(expr)?, not(negated), self.list(list)?.join(", "))
            }
            Expr::Between { expr, negated, low, high } => {
                format!("({} {}BETWEEN {} AND {})", sql(expr)?, not(negated), sql(low)?, sql(high)?)
            }
            Expr::Like { negated, any: false, expr, pattern, escape_char: None } => {
                format!("({} {}LIKE {})", sql(expr)?, not(negated), sql(pattern)?)
            }
            Expr::ILike { negated, any: false, expr, pattern, escape_char: None } => {
                format!("({} {}ILIKE {})", sql(expr)?, not(negated), sql(pattern)?)
            }
            Expr::RLike { negated, expr, pattern, .. } => {
                format!("({}regexp_like({}, {}))", not(negated), sql(expr)?, sql(pattern)?)
            }
            Expr::Cast { kind, expr, data_type, format: None } => {
                let cast = if *kind == CastKind::TryCast { "TRY_CAST" } else { "CAST" };
                format!("{cast}({} AS {})", sql(expr)?, type_name(data_type)?)
            }
            Expr::Ceil { expr, field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) } => {
                format!("ceil({})", sql(expr)?)
            }
            Expr::Floor {
                expr,
                field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime),
            } => {
                format!("floor({})", sql(expr)?)
            }
            Expr::Trim { expr, trim_where: None, trim_what: None, trim_characters: None } => {
                format!("btrim({})", sql(expr)?)
            }
            // Below 1, Databricks counts from the end.
            Expr::Substring { expr, substring_from: Some(from), substring_for, .. }
                if is_positive(from) =>
            {
                let arguments = [expr, from].into_iter().chain(substring_for).map(|it| &**it);
                format!("substr({})", self.list(arguments)?.join(", "))
            }
            Expr::Case { operand, conditions, else_result, .. } => {
                let mut case = format!("CASE {}", self.list(operand.as_deref())?.concat());
                for when in conditions {
                    case += &format!(" WHEN {} THEN {}", sql(&when.condition)?, sql(&when.result)?);
                }
                let otherwise = else_result.as_deref().map_or(Ok("NULL".to_owned()), sql)?;
                format!("({case} ELSE {otherwise} END)")
            }
            Expr::Interval(ast::Interval {
                value,
                leading_field: Some(unit),
                last_field: None,
                ..
            }) => {
                format!("(INTERVAL {} {unit})", sql(value)?)
            }
            Expr::Function(call) if call.over.is_none() && call.filter.is_none() => {
                self.call(call)?
            }
            other => return Err(untranslated(other)),
        })
    }

    fn list<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<String>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// Databricks finds names in any letter case, and DataFusion only as they are spelt.
    fn column(&self, name: &Ident, nested: &[Ident]) -> Result<String> {
        let Some(column) = self.table.column(&name.value) else {
            refuse!("the table has no column {}", name.value)
        };
        let mut field = &column.field;
        let mut sql = format!("\"{}\"", field.name.replace('"', "\"\""));
        for name in nested {
            let DataType::Struct(fields) = &field.data_type else {
                refuse!("{} is no struct", field.name)
            };
            let Some(inner) = fields.iter().find(|it| same_name(&it.name, &name.value)) else {
                refuse!("{} has no field {}", field.name, name.value)
            };
            field = inner;
            sql = format!("get_field({sql}, {})", text(&field.name));
        }
        Ok(sql)
    }

    fn call(&self, call: &ast::Function) -> Result<String> {
        let given = match &call.args {
            FunctionArguments::None => &[][..],
            FunctionArguments::List(list) => &list.args,
            FunctionArguments::Subquery(_) => return Err(untranslated(call)),
        };
        let positional = given.iter().map(|argument| match argument {
            FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Ok(expr),
            _ => Err(untranslated(call)),
        });
        let given: Vec<&Expr> = positional.collect::<Result<_>>()?;
        let arguments = self.list(given.iter().copied())?;
        let all = arguments.join(", ");
        let name = call.name.to_string().to_lowercase();
        Ok(match (name.as_str(), &arguments[..]) {
            (name, _) if SAME.contains(&name) => format!("{name}({all})"),
            ("ltrim" | "rtrim" | "reverse" | "sqrt" | "upper", [_]) => format!("{name}({all})"),
            ("left" | "right", [_, _]) if is_positive(given[1]) => format!("{name}({all})"),
            ("ln" | "log10", [it]) => format!("(CASE WHEN {it} > 0 THEN {name}({it}) END)"),
            ("startswith", [_, _]) => format!("starts_with({all})"),
            ("endswith", [_, _]) => format!("ends_with({all})"),
            ("regexp_like", [_, _]) => format!("regexp_like({all})"),
            ("concat", [_, ..]) => format!("({})", arguments.join(" || ")),
            ("if" | "iff", [test, yes, no]) => {
                format!("(CASE WHEN {test} THEN {yes} ELSE {no} END)")
            }
            ("isnull", [it]) => format!("({it} IS NULL)"),
            ("isnotnull", [it]) => format!("({it} IS NOT NULL)"),
            ("date" | "to_date", [it]) => format!("CAST({it} AS DATE)"),
            ("timestamp" | "to_timestamp", [it]) => format!("CAST({it} AS TIMESTAMP(6))"),
            ("timestamp_seconds", [it]) => format!("to_timestamp_micros({it} * 1000000)"),
            ("timestamp_millis", [it]) => format!("to_timestamp_micros({it} * 1000)"),
            ("year" | "month" | "day" | "hour" | "minute", [it]) => {
                format!("date_part('{name}', {it})")
            }
            ("array", _) => format!("make_array({all})"),
            ("array_size" | "size", [it]) => format!("array_length({it})"),
            _ => return Err(untranslated(format_args!("the function {name}"))),
        })
    }
}

fn operator(operator: &Binary) -> Result<String> {
    use Binary::*;
    match operator {
        Plus | Minus | Multiply | Divide | Modulo | StringConcat | Gt | Lt | GtEq | LtEq | Eq
        | NotEq | And | Or => Ok(operator.to_string()),
        Spaceship => Ok("IS NOT DISTINCT FROM".to_owned()),
        other => Err(untranslated(other)),
    }
}

fn value(value: &Value) -> Result<String> {
    match value {
        Value::SingleQuotedString(it) | Value::DoubleQuotedString(it) => Ok(text(it)),
        // With an exponent it is a double. Without, it is exact.
        Value::Number(it, _) if it.contains(['e', 'E']) => Ok(format!("CAST('{it}' AS DOUBLE)")),
        Value::Number(it, _) => Ok(it.clone()),
        Value::Boolean(_) | Value::Null => Ok(value.to_string()),
        other => Err(untranslated(other)),
    }
}

fn type_name(data_type: &ast::DataType) -> Result<String> {
    Ok(match data_type.to_string().parse::<DataType>() {
        Ok(DataType::String | DataType::Varchar(_) | DataType::Char(_)) => "VARCHAR".to_owned(),
        Ok(DataType::Timestamp | DataType::TimestampNtz) => "TIMESTAMP(6)".to_owned(),
        Ok(DataType::Binary) => "BYTEA".to_owned(),
        Ok(
            DataType::Array(_) | DataType::Map { .. } | DataType::Struct(_) | DataType::Other(_),
        )
        | Err(_) => {
            return Err(untranslated(format_args!("a cast to {data_type}")));
        }
        Ok(plain) => plain.to_string(),
    })
}

fn text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

fn is_positive(expr: &Expr) -> bool {
    expr.to_string().parse::<u32>().is_ok_and(|number| number > 0)
}

fn untranslated(what: impl std::fmt::Display) -> Error {
    Error::Refused(format!("{what} is not known to give the same result as on Databricks"))
}
