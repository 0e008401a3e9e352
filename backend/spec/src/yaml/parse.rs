//! Builds the tree from the events of the YAML parser, which no other file sees.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarKind, ScanError, StructureStyle, Tag};

use super::{Entry, Mapping, Node, Scalar, ScalarStyle, Sequence, Span, Style, Value};
use crate::{limits, problem::Problem};

/// Reads a text that holds exactly one document.
pub(crate) fn parse(text: &str) -> Result<Node, Problem> {
    let body = text.trim_start_matches('\u{feff}');
    let skipped = text.len() - body.len();
    let options = granit_parser::options! { emit_anchor_events: true };
    let events = Parser::new_from_str_with_options(body, options).map(|event| match event {
        Ok((event, span)) => {
            let range = span.byte_range().unwrap_or_default();
            let header = event
                .scalar()
                .and_then(|(_, style)| Some(style.block_syntax()?.header_byte_range(&span)?.start));
            Ok((event, Span::new(skipped + header.unwrap_or(range.start), skipped + range.end)))
        }
        Err(error) => Err(syntax_error(&error, text, skipped)),
    });
    let builder = Builder {
        text,
        events: events.peekable(),
        anchored: HashMap::new(),
        end_of_last: skipped,
        expansion: 0,
    };
    builder.document()
}

type Located<'a> = Result<(Event<'a>, Span), Problem>;

struct Builder<'a, I: Iterator<Item = Located<'a>>> {
    text: &'a str,
    events: std::iter::Peekable<I>,
    anchored: HashMap<usize, Anchored>,
    /// Where the last scalar, alias, anchor or indicator ended.
    end_of_last: usize,
    /// The bytes that the aliases so far would add if they were written out.
    expansion: usize,
}

struct Anchored {
    node: Node,
    bytes: usize,
    height: usize,
}

impl<'a, I: Iterator<Item = Located<'a>>> Builder<'a, I> {
    fn document(mut self) -> Result<Node, Problem> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::DocumentStart { .. }, span) if root.is_some() => {
                    let problem = Problem::error(span, "a second YAML document starts here");
                    return Err(problem.help("a file holds one document; give this its own file"));
                }
                (Event::DocumentStart { explicit, .. }, span) => {
                    self.end_of_last = if explicit { span.end } else { span.start };
                    root = Some(self.node(0)?);
                }
                (Event::StreamEnd { .. }, _) => break,
                _ => {}
            }
        }
        let is_omitted = |node: &Node| node.span.range().is_empty();
        root.filter(|root| !is_omitted(root))
            .ok_or_else(|| Problem::error(Span::at(0), "there is nothing in this file"))
    }

    fn next(&mut self) -> Located<'a> {
        let end = Span::at(self.text.len());
        self.events.next().unwrap_or_else(|| Err(Problem::error(end, "the YAML ends too soon")))
    }

    fn next_if(&mut self, wanted: impl Fn(&Event) -> bool) -> Option<Span> {
        let event = self.events.next_if(|next| next.as_ref().is_ok_and(|(event, _)| wanted(event)));
        Some(event?.ok()?.1)
    }

    fn node(&mut self, depth: usize) -> Result<Node, Problem> {
        let (event, span) = self.next()?;
        if let Event::Alias { anchor_id, .. } = event {
            return self.alias(anchor_id, span, depth);
        }
        let is_text = is_tagged_as_text(event.tag(), span)?;
        let anchor = self.next_if(|event| matches!(event, Event::Anchor { .. }));
        self.end_of_last = anchor.map_or(self.end_of_last, |anchor| anchor.end);
        let expansion_before = self.expansion;
        let (node, anchor_id) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                (self.scalar(&value, scalar_style(&style), is_text, span), anchor_id)
            }
            _ if depth == limits::NESTING => return Err(too_deep(span)),
            Event::SequenceStart { style, anchor_id, .. } => {
                (self.sequence(style.into(), span, depth + 1)?, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                (self.mapping(style.into(), span, depth + 1)?, anchor_id)
            }
            _ => return Err(Problem::error(span, "expected a value")),
        };
        self.end_of_last = node.span.end;
        if anchor.is_some() {
            let bytes = node.span.range().len() + self.expansion - expansion_before;
            let anchored = Anchored { node: node.clone(), bytes, height: height(&node) };
            self.anchored.insert(anchor_id, anchored);
        }
        Ok(Node { anchor, ..node })
    }

    fn alias(&mut self, anchor_id: usize, span: Span, depth: usize) -> Result<Node, Problem> {
        let Some(anchored) = self.anchored.get(&anchor_id) else {
            return Err(Problem::error(
                span,
                "this alias lies inside the value that it stands for",
            ));
        };
        self.expansion += anchored.bytes;
        if self.expansion > limits::EXPANSION_BYTES {
            let limit = limits::EXPANSION_BYTES >> 20;
            return Err(Problem::error(span, format!("aliases add over {limit} MiB to this file")));
        }
        if depth + anchored.height > limits::NESTING {
            return Err(too_deep(span));
        }
        self.end_of_last = span.end;
        Ok(Node { span, is_alias: true, ..anchored.node.clone() })
    }

    fn scalar(&self, text: &str, style: ScalarStyle, is_text: bool, span: Span) -> Node {
        let (text, span) = match style {
            ScalarStyle::Omitted => ("", Span::at(self.end_of_last)),
            _ => {
                let written = self.text[span.range()].trim_end_matches([' ', '\t', '\r', '\n']);
                (text, Span::new(span.start, span.start + written.len()))
            }
        };
        let is_bare = !is_text && matches!(style, ScalarStyle::Omitted | ScalarStyle::Plain);
        Node::new(span, Value::Scalar(Scalar { text: text.to_owned(), style, is_bare }))
    }

    fn sequence(&mut self, style: Style, opening: Span, depth: usize) -> Result<Node, Problem> {
        // The parser starts a sequence that is not indented after its first `-`.
        let start = match style {
            Style::Block => self.find('-').unwrap_or(opening.start),
            Style::Flow => opening.start,
        };
        self.end_of_last = start;
        let mut items = Vec::new();
        let closing = loop {
            if let Some(span) = self.next_if(|event| matches!(event, Event::SequenceEnd { .. })) {
                break span;
            }
            self.pass('-');
            items.push(self.node(depth)?);
        };
        let end = if style == Style::Flow { closing.end } else { self.end_of_last };
        Ok(Node::new(Span::new(start, end), Value::Sequence(Sequence { style, items })))
    }

    fn mapping(&mut self, style: Style, opening: Span, depth: usize) -> Result<Node, Problem> {
        // The lone pair in `[a: b]` is in flow style, and has no braces.
        let is_braced = style == Style::Flow && self.text[opening.range()].starts_with('{');
        self.end_of_last = opening.start;
        let (mut entries, mut merges) = (Vec::new(), Vec::new());
        let end = loop {
            if let Some(span) = self.next_if(|event| matches!(event, Event::MappingEnd { .. })) {
                break if is_braced { span.end } else { self.end_of_last };
            }
            let key = self.node(depth)?;
            let Some(name) = key.as_scalar() else {
                return Err(Problem::error(key.span, "a key must be text").help(QUOTE_HELP));
            };
            let list = if name.is_bare && name.text == "<<" { &mut merges } else { &mut entries };
            self.pass(':');
            let value = self.node(depth)?;
            list.push(Entry {
                key: name.text.clone(),
                key_span: key.span,
                anchored_key: (key.anchor.is_some() && !key.is_alias).then(|| Box::new(key)),
                value,
                is_merged: false,
            });
        };
        merge(&mut entries, &merges)?;
        let span = Span::new(opening.start, end);
        Ok(Node::new(span, Value::Mapping(Mapping { style, entries, merges })))
    }

    /// The offset of `indicator`, if only spacing and comments lie between it and the last node.
    fn find(&self, indicator: char) -> Option<usize> {
        let mut rest = self.text[self.end_of_last..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        rest.starts_with(indicator).then(|| self.text.len() - rest.len())
    }

    /// Steps over a `:` or a `-`, for which the parser has no event.
    fn pass(&mut self, indicator: char) {
        self.end_of_last = self.find(indicator).map_or(self.end_of_last, |offset| offset + 1);
    }
}

const QUOTE_HELP: &str = "put quotes around text that holds `: `, ` #`, brackets or a `${variable}` \
                          inside `{ }` or `[ ]`";

/// Adds what the `<<` entries bring. A key written in the mapping wins, then the earliest source.
fn merge(entries: &mut Vec<Entry>, merges: &[Entry]) -> Result<(), Problem> {
    if merges.is_empty() {
        return Ok(());
    }
    let mut taken: HashSet<String> = entries.iter().map(|entry| entry.key.clone()).collect();
    for Entry { value, .. } in merges {
        let sources = value.as_sequence().map_or(std::slice::from_ref(value), |list| &list.items);
        for source in sources {
            let Some(mapping) = source.as_mapping() else {
                return Err(Problem::error(source.span, "`<<` takes a mapping or a list of them"));
            };
            let new = mapping.entries.iter().filter(|entry| taken.insert(entry.key.clone()));
            entries.extend(new.map(|entry| Entry { is_merged: true, ..entry.clone() }));
        }
    }
    Ok(())
}

fn height(node: &Node) -> usize {
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    usize::from(node.as_scalar().is_none()) + children.map(height).max().unwrap_or(0)
}

fn is_tagged_as_text(tag: Option<&Tag>, span: Span) -> Result<bool, Problem> {
    match tag {
        Some(tag) if tag.is_custom() => {
            let problem = Problem::error(span, format!("the YAML tag `{tag}` means nothing here"));
            Err(problem.help("put quotes around text that starts with `!`"))
        }
        _ => Ok(tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"))),
    }
}

fn scalar_style(style: &granit_parser::ScalarStyle) -> ScalarStyle {
    match style.kind() {
        _ if style.is_omitted() => ScalarStyle::Omitted,
        ScalarKind::SingleQuoted => ScalarStyle::SingleQuoted,
        ScalarKind::DoubleQuoted => ScalarStyle::DoubleQuoted,
        ScalarKind::Literal => ScalarStyle::Literal,
        ScalarKind::Folded => ScalarStyle::Folded,
        _ => ScalarStyle::Plain,
    }
}

impl From<StructureStyle> for Style {
    fn from(style: StructureStyle) -> Self {
        if style == StructureStyle::Flow { Self::Flow } else { Self::Block }
    }
}

fn too_deep(span: Span) -> Problem {
    Problem::error(span, format!("the YAML is nested more than {} deep", limits::NESTING))
}

fn syntax_error(error: &ScanError, text: &str, skipped: usize) -> Problem {
    let offset = skipped + error.marker().byte_offset().unwrap_or_default();
    let span = Span::at(text.floor_char_boundary(offset));
    let problem = Problem::error(span, format!("this is not valid YAML: {}", error.info()));
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(span),
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation => problem.help("indent with spaces"),
        ErrorKind::ExpectedFlowMappingSeparator
        | ErrorKind::ExpectedFlowSequenceSeparator
        | ErrorKind::MappingValueNotAllowed => problem.help(QUOTE_HELP),
        _ => problem,
    }
}
