//! Lowers an SQL spec to the tree of the YAML spec that says the same, with spans in the SQL.

mod builder;
mod statements;
mod table;

use crate::{
    decode::Decoder,
    problem::{Problem, Span},
    variables::{self, Scope},
    yaml::Node,
};

pub(super) fn lower(written: &str, scope: Scope) -> Result<Node, Vec<Problem>> {
    let decoder = Decoder::default();
    let mut offsets = Offsets::default();
    let Ok(text) = variables::fill(written, |reference| {
        let value = decoder.accept(scope.value(reference.name, reference.span)).unwrap_or_default();
        offsets.record(reference.span, value.len());
        Ok::<_, std::convert::Infallible>(value)
    });
    if decoder.has_failed() {
        return Err(decoder.problems());
    }
    match statements::parse(&text) {
        Ok(spec) => Ok(spec.into_node(&|span| offsets.written(span))),
        Err(problem) => Err(vec![Problem { span: offsets.written(problem.span), ..problem }]),
    }
}

/// Leads from the text with its variables filled in back to the text as written.
#[derive(Default)]
struct Offsets {
    /// The span of each value, with that of its reference.
    replaced: Vec<(Span, Span)>,
}

impl Offsets {
    fn record(&mut self, reference: Span, length: usize) {
        let (value, previous) = self.replaced.last().copied().unwrap_or_default();
        let start = value.end + (reference.start - previous.end);
        self.replaced.push((Span::new(start, start + length), reference));
    }

    fn written(&self, span: Span) -> Span {
        let offset = |offset: usize, inside: fn(Span) -> usize| {
            let before = self.replaced.partition_point(|(value, _)| value.start < offset);
            let (value, reference) = self.replaced[..before].last().copied().unwrap_or_default();
            offset.checked_sub(value.end).map_or(inside(reference), |after| reference.end + after)
        };
        Span::new(offset(span.start, |span| span.start), offset(span.end, |span| span.end))
    }
}
