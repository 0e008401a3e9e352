//! Lays values out as YAML.
//!
//! The text starts where the cursor is, which is column `indent`. It breaks lines with LF, and
//! has no break at its end.

use super::{
    Value,
    scalar::{self, Context, Quotes},
};

/// How much deeper a nested block is.
pub const STEP: usize = 2;

/// YAML looks only 1,024 characters ahead for the colon, so a longer key is announced with `?`.
const LONGEST_IMPLICIT_KEY: usize = 1000;

/// `value` in block style, as far as it has one.
pub fn block(value: &Value, indent: usize) -> String {
    let lines: Vec<String> = match value {
        Value::List(items) => items.iter().map(|item| block_item(item, indent)).collect(),
        Value::Map(entries) => entries.iter().map(|(k, v)| block_entry(k, v, indent)).collect(),
        Value::Text(text) | Value::Template(text) if text.contains('\n') => {
            let literal = scalar::literal_block(text, indent);
            literal.map(|(header, lines)| format!("{header}{lines}")).into_iter().collect()
        }
        _ => Vec::new(),
    };
    if lines.is_empty() {
        return one_line(value, Context::Block);
    }
    lines.join(&format!("\n{:indent$}", ""))
}

pub fn block_item(item: &Value, indent: usize) -> String {
    format!("- {}", block(item, indent + STEP))
}

pub fn block_entry(key: &str, value: &Value, indent: usize) -> String {
    let mut key = scalar::one_line(key, Quotes::None, Context::Block);
    if key.len() > LONGEST_IMPLICIT_KEY {
        key = format!("? {key}\n{:indent$}", "");
    }
    let indent = indent + STEP;
    let text = block(value, indent);
    match value {
        Value::List(items) if !items.is_empty() => format!("{key}:\n{:indent$}{text}", ""),
        Value::Map(entries) if !entries.is_empty() => format!("{key}:\n{:indent$}{text}", ""),
        _ => format!("{key}: {text}"),
    }
}

pub fn one_line(value: &Value, context: Context) -> String {
    match value {
        Value::Bare(text) => text.clone(),
        Value::Text(text) | Value::Template(text) => scalar::one_line(text, Quotes::None, context),
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(|item| one_line(item, Context::Flow)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map(entries) => {
            let entries: Vec<_> = entries.iter().map(|(k, v)| flow_entry(k, v)).collect();
            format!("{{{}}}", entries.join(", "))
        }
        Value::Inline(value) => one_line(value, context),
    }
}

pub fn flow_entry(key: &str, value: &Value) -> String {
    let key = scalar::one_line(key, Quotes::None, Context::Flow);
    let mark = if key.len() > LONGEST_IMPLICIT_KEY { "? " } else { "" };
    format!("{mark}{key}: {}", one_line(value, Context::Flow))
}
