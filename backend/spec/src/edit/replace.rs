//! Writes a new value in place of a node, in the node's own style as far as that can hold it.

use super::source::Source;
use crate::{
    write::{
        Value, layout,
        scalar::{self, Context, Quotes},
    },
    yaml::{self, Mapping, Node, ScalarStyle, Sequence, Style},
};

/// Where a value stands.
#[derive(Clone, Copy)]
pub struct Slot {
    pub context: Context,
    /// In a block, just after the `:` or the `-` that introduces it.
    pub opens_at: usize,
    /// Of the block that holds it.
    pub indent: usize,
}

pub fn replace(source: &mut Source, node: &Node, value: &Value, slot: Slot) {
    let style = node.as_scalar().filter(|_| !node.is_alias).map(|scalar| scalar.style);
    let end = source.end_of(node);
    // What is replaced on the node's first line, and what on the lines after it. A comment between
    // the two stays.
    let first_line = match style {
        Some(ScalarStyle::Literal | ScalarStyle::Folded) => {
            let header = source.after(node.span.start).find(char::is_whitespace).unwrap_or(0);
            node.span.start..node.span.start + header
        }
        _ if is_block_collection(node) && source.starts_line(node.span.start) => {
            let at = node.anchor.map_or(slot.opens_at, |anchor| anchor.end);
            at..at
        }
        _ => node.span.range(),
    };
    let later_lines = source.line_end(first_line.end)..source.line_end(end);

    let (text, lines) = as_block_scalar(source, node, style, value, slot)
        .unwrap_or_else(|| (on_one_line(style, value, slot.context), String::new()));
    let space = if first_line.is_empty() { " " } else { "" };
    source.replace(first_line, format!("{space}{text}"));
    source.replace(later_lines, lines);
}

fn is_block_collection(node: &Node) -> bool {
    !node.is_alias
        && matches!(
            &*node.value,
            yaml::Value::Mapping(Mapping { style: Style::Block, .. })
                | yaml::Value::Sequence(Sequence { style: Style::Block, .. })
        )
}

fn on_one_line(old: Option<ScalarStyle>, value: &Value, context: Context) -> String {
    let (Value::Text(text) | Value::Template(text)) = value else {
        return layout::one_line(value, context);
    };
    let quotes = match old {
        Some(ScalarStyle::SingleQuoted) => Quotes::Single,
        Some(ScalarStyle::DoubleQuoted) => Quotes::Double,
        _ => Quotes::None,
    };
    scalar::one_line(text, quotes, context)
}

/// A header and its lines, for text that was a block or has several lines.
fn as_block_scalar(
    source: &Source,
    node: &Node,
    old: Option<ScalarStyle>,
    value: &Value,
    slot: Slot,
) -> Option<(String, String)> {
    let (Value::Text(text) | Value::Template(text)) = value else { return None };
    let was_block = matches!(old, Some(ScalarStyle::Literal | ScalarStyle::Folded));
    let has_lines = text.trim_end_matches('\n').contains('\n');
    let indent = match slot.context {
        Context::Block if was_block && !node.as_str()?.trim().is_empty() => {
            let body = source.after(source.next_line(node.span.start));
            let line = body.lines().find(|line| !line.trim().is_empty())?;
            line.len() - line.trim_start_matches(' ').len()
        }
        Context::Block if has_lines => slot.indent + layout::STEP,
        _ => return None,
    };
    if source.would_extend_block(source.next_line(source.end_of(node)), indent) {
        return None;
    }
    let (header, lines) = scalar::literal_block(text, indent)?;
    // `>` would join the lines of a query, and a `--` comment would swallow the next.
    let stays_folded = old == Some(ScalarStyle::Folded) && !has_lines;
    Some((if stays_folded { header.replace('|', ">") } else { header.to_owned() }, lines))
}
