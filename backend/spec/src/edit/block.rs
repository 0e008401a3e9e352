//! Adds to and removes from a list or a mapping in block style.

use super::{
    source::Source,
    splicer::{Addition, Member},
};
use crate::write::{
    Value, layout,
    scalar::{self, Context, Quotes},
};

/// A block has at least one member, and keeps at least one.
pub fn reshape(source: &mut Source, members: &[Member], additions: &[Addition]) {
    let first = members[0].span.start;
    let indent = source.column(first);
    for Member { span, .. } in members.iter().filter(|member| member.is_removed) {
        if source.starts_line(span.start) {
            source.delete_lines(span.clone());
        } else {
            // It shares its line with a dash, which the next member takes over.
            source.delete_and_pull_up(span.start..source.line_end(span.end));
        }
    }
    for addition in additions {
        let at = match addition.before.checked_sub(1) {
            Some(previous) => line_after(source, &members[previous], indent),
            None if source.starts_line(first) => source.line_start(first),
            None => first,
        };
        let text = lay_out(addition, indent, source.would_extend_block(at, indent + layout::STEP));
        if at == source.line_start(at) {
            source.insert(at, format!("{:indent$}{text}\n", ""));
        } else {
            source.insert(at, format!("{text}\n{:indent$}", ""));
        }
    }
}

/// Comments that follow a member and are indented under it are about that member.
fn line_after(source: &Source, member: &Member, indent: usize) -> usize {
    let mut line = source.next_line(member.span.end);
    loop {
        let text = source.spaces_after(line);
        if text - line <= indent || !source.after(text).starts_with('#') {
            return line;
        }
        line = source.next_line(line);
    }
}

fn lay_out(Addition { key, value, .. }: &Addition, indent: usize, no_block_scalar: bool) -> String {
    if no_block_scalar && has_line_break(value) {
        let opening = key.as_ref().map_or("-".to_owned(), |key| {
            format!("{}:", scalar::one_line(key, Quotes::None, Context::Block))
        });
        return format!("{opening} {}", layout::one_line(value, Context::Block));
    }
    match key {
        Some(key) => layout::block_entry(key, value, indent),
        None => layout::block_item(value, indent),
    }
}

fn has_line_break(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_line_break),
        Value::Map(entries) => entries.values().any(has_line_break),
        _ => value.as_str().is_some_and(|text| text.contains('\n')),
    }
}
