//! What an expression means, and which columns it reads.

use std::{collections::HashSet, convert::Infallible, ops::ControlFlow};

use sqlparser::{
    ast::{
        AccessExpr, CastKind, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments,
        Ident, Query, Value, VisitMut, VisitorMut,
    },
    dialect::DatabricksDialect,
    parser::Parser,
};

use super::{Token, TokenKind, text};
use crate::limits;

/// Functions that may be written without brackets.
const NILADIC: [&str; 5] =
    ["current_date", "current_time", "current_timestamp", "current_user", "session_user"];

/// Functions whose first argument of three is a unit, such as `DAY`.
const TAKING_A_UNIT: [&str; 7] =
    ["date_add", "date_diff", "dateadd", "datediff", "timediff", "timestampadd", "timestampdiff"];

pub(crate) fn canonical(expression: &str) -> String {
    let Some(mut tree) = parse(expression) else {
        return text::canonical(expression);
    };
    let ControlFlow::Continue(()) = tree.visit(&mut Normalize);
    tree.to_string()
}

pub(crate) fn columns(expression: &str) -> Vec<String> {
    let mut finder = ColumnFinder::default();
    if let Some(mut tree) = parse(expression) {
        let ControlFlow::Continue(()) = tree.visit(&mut finder);
    }
    finder.columns
}

pub(super) fn parses(expression: &str) -> bool {
    parse(expression).is_some()
}

/// How many tokens could make the tree deeper. A list of literals does not, however long.
pub(super) fn terms(code: &[Token]) -> usize {
    let is_literal = |token: &Token| {
        token.kind == TokenKind::String || token.text.starts_with(|c: char| c.is_ascii_digit())
    };
    code.iter().filter(|token| !is_literal(token) && !token.is(",")).count()
}

fn parse(expression: &str) -> Option<Expr> {
    let code: Vec<Token> = text::code(expression).collect();
    if text::outermost(&code).is_err() || terms(&code) > limits::EXPRESSION_TERMS {
        return None;
    }
    let parser = Parser::new(&DatabricksDialect).with_recursion_limit(4 * limits::NESTING);
    let mut parser = parser.try_with_sql(&respell(&code)).ok()?;
    let tree = parser.parse_expr().ok()?;
    (parser.peek_token().token == sqlparser::tokenizer::Token::EOF).then_some(tree)
}

/// Writes the tokens so that sqlparser reads them as Databricks does.
///
/// It would take `'\%'` for `'%'`, so strings reach it with no quote or backslash inside.
fn respell(code: &[Token]) -> String {
    let mut sql = String::new();
    let mut end = 0;
    for token in code {
        if token.span.start > end {
            sql.push(' ');
        }
        end = token.span.end;
        match token.string(|escaped, value| value.extend(['\\', escaped])) {
            Some(value) => {
                let inert = value.replace('%', "%25").replace('\'', "%27").replace('\\', "%5C");
                sql.extend(["'", &inert, "'"]);
            }
            None if token.kind == TokenKind::Word && !token.text.is_ascii() => {
                sql.extend(["`", token.text, "`"]);
            }
            None => sql.push_str(token.text),
        }
    }
    sql
}

/// Gives each meaning one spelling: names in lower case, and brackets around every operation.
struct Normalize;

impl VisitorMut for Normalize {
    type Break = Infallible;

    fn pre_visit_ident(&mut self, name: &mut Ident) -> ControlFlow<Infallible> {
        name.value = name.value.to_lowercase();
        name.quote_style = (!super::is_identifier(&name.value)).then_some('`');
        ControlFlow::Continue(())
    }

    fn post_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Infallible> {
        if let Expr::Cast { kind: kind @ CastKind::DoubleColon, .. } = expr {
            *kind = CastKind::Cast;
        }
        *expr = match std::mem::replace(expr, Expr::value(Value::Null)) {
            Expr::Nested(inner) => *inner,
            Expr::Function(call) if is_call_of(&call, &NILADIC, 0) => {
                Expr::Function(Function { args: FunctionArguments::None, ..call })
            }
            atom @ (Expr::Identifier(_)
            | Expr::CompoundIdentifier(_)
            | Expr::Value(_)
            | Expr::Function(_)) => atom,
            operation => Expr::Nested(Box::new(operation)),
        };
        ControlFlow::Continue(())
    }
}

/// Blanks the names that are not columns on its way down, and collects the rest.
#[derive(Default)]
struct ColumnFinder {
    columns: Vec<String>,
    seen: HashSet<String>,
    /// The parameters of the lambdas around the expression in hand, in lower case.
    bound: Vec<String>,
    /// How many subqueries are around it. Their columns are another table's.
    subqueries: usize,
}

impl ColumnFinder {
    fn found(&mut self, name: &Ident) {
        let folded = name.value.to_lowercase();
        // `10L` and `1.5BD` are numbers that the parser takes for names.
        let is_number = name.value.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let is_builtin = name.quote_style.is_none() && (is_number || NILADIC.contains(&&*folded));
        let is_foreign = self.subqueries > 0 || self.bound.contains(&folded);
        if !is_builtin && !is_foreign && self.seen.insert(folded) {
            self.columns.push(name.value.clone());
        }
    }
}

impl VisitorMut for ColumnFinder {
    type Break = Infallible;

    fn pre_visit_query(&mut self, _: &mut Query) -> ControlFlow<Infallible> {
        self.subqueries += 1;
        ControlFlow::Continue(())
    }

    fn post_visit_query(&mut self, _: &mut Query) -> ControlFlow<Infallible> {
        self.subqueries -= 1;
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Infallible> {
        match expr {
            Expr::Identifier(name) => self.found(name),
            Expr::CompoundIdentifier(path) => path.iter().take(1).for_each(|name| self.found(name)),
            Expr::CompoundFieldAccess { access_chain, .. } => {
                access_chain.retain(|access| !matches!(access, AccessExpr::Dot(_)));
            }
            Expr::Lambda(lambda) => {
                self.bound.extend(lambda.params.iter().map(|p| p.name.value.to_lowercase()));
            }
            Expr::Function(call) if is_call_of(call, &TAKING_A_UNIT, 3) => {
                if let FunctionArguments::List(list) = &mut call.args {
                    list.args[0] = FunctionArg::Unnamed(FunctionArgExpr::Wildcard);
                }
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn post_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Infallible> {
        if let Expr::Lambda(lambda) = expr {
            self.bound.truncate(self.bound.len() - lambda.params.len());
        }
        ControlFlow::Continue(())
    }
}

fn is_call_of(call: &Function, names: &[&str], arguments: usize) -> bool {
    matches!(&call.args, FunctionArguments::List(list) if list.args.len() == arguments)
        && names.contains(&call.name.to_string().to_lowercase().as_str())
}
