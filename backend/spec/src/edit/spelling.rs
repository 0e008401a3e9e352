//! Keeps the variables of a string when its text changes.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{
    SpecSet, variables,
    write::{Value, Writer},
};

/// A string as a spec has it, and what that reads as.
#[derive(Debug)]
pub struct Spelling<'a> {
    written: &'a str,
    filled: String,
    uses: Vec<Use<'a>>,
}

/// One `${…}`, and where its value is in the filled text.
#[derive(Debug)]
struct Use<'a> {
    reference: &'a str,
    span: Range<usize>,
}

/// Text that two strings share: where it is in the old one, and where it starts in the new one.
type Shared = (Range<usize>, usize);

impl<'a> Spelling<'a> {
    pub fn new(written: &'a str, specs: &SpecSet) -> Self {
        let (mut filled, mut uses, mut copied) = (String::new(), Vec::new(), 0);
        for span in variables::references(written).map(|reference| reference.span.range()) {
            let Some(value) = specs.substitute(&written[span.clone()]) else { continue };
            filled += &written[copied..span.start];
            copied = span.end;
            let start = filled.len();
            filled += &value;
            uses.push(Use { reference: &written[span], span: start..filled.len() });
        }
        filled += &written[copied..];
        Self { written, filled, uses }
    }

    pub fn filled(self) -> String {
        self.filled
    }

    /// For a full name: a writer that spells its catalog and its schema as this does.
    pub fn writer(&self) -> Writer {
        let dots = self.filled.rmatch_indices('.').map(|(at, _)| at);
        let between_uses = dots.filter(|at| self.uses.iter().all(|it| !it.span.contains(at)));
        let prefix = |end: usize| {
            let uses = self.uses.iter().filter(|it| it.span.end <= end);
            let length = uses.fold(end, |sum, it| sum + it.reference.len() - it.span.len());
            (self.filled[..end].replace('`', ""), self.written[..length].to_owned())
        };
        let prefixes = between_uses.map(prefix).filter(|(_, written)| written.contains("${"));
        Writer { prefixes: prefixes.collect() }
    }

    /// `text`, with each variable of this string wherever its value still appears.
    ///
    /// What was spelt out stays spelt out. In new text, only a variable that moved is put back, or
    /// one that qualifies names: `${days}` must not take over every new `1`.
    pub fn respell(&self, text: &str) -> Value {
        if self.uses.is_empty() {
            return Value::text(text);
        }
        let shared = shared_text(&self.filled, text);
        let mut places = Vec::new();
        for usage in &self.uses {
            let stayed = usage.place_in(&shared);
            let new_places = self.new_places(usage, stayed.is_some(), text, &shared);
            places.extend(stayed.into_iter().chain(new_places).map(|at| (at, usage.reference)));
        }
        places.sort_by_key(|(place, _)| (place.start, place.end));

        let (mut written, mut copied) = (String::new(), 0);
        for (place, reference) in places {
            if place.start >= copied {
                written += &text[copied..place.start];
                written += reference;
                copied = place.end;
            }
        }
        Value::spelt(text, written + &text[copied..])
    }

    fn new_places(
        &self,
        usage: &Use,
        stayed: bool,
        text: &str,
        shared: &[Shared],
    ) -> Vec<Range<usize>> {
        let value = &self.filled[usage.span.clone()];
        let old = Neighbours::of(&self.filled, &usage.span);
        if value.is_empty() || (stayed && !old.qualifies) {
            return Vec::new();
        }
        let is_new = |place: &Range<usize>| {
            let covers =
                |(old, start): &Shared| *start <= place.start && place.end <= start + old.len();
            !shared.iter().any(covers)
        };
        let places = text.match_indices(value).map(|(at, _)| at..at + value.len());
        places.filter(|place| Neighbours::of(text, place) == old && is_new(place)).collect()
    }
}

impl Use<'_> {
    fn place_in(&self, shared: &[Shared]) -> Option<Range<usize>> {
        let covers = |(old, _): &&Shared| old.start <= self.span.start && self.span.end <= old.end;
        let (old, new_start) = shared.iter().find(covers)?;
        let start = new_start + (self.span.start - old.start);
        Some(start..start + self.span.len())
    }
}

/// The rest of the word that a value is in, and that word's place in a dotted name.
#[derive(PartialEq)]
struct Neighbours<'a> {
    before: &'a str,
    after: &'a str,
    is_qualified: bool,
    qualifies: bool,
}

impl<'a> Neighbours<'a> {
    fn of(text: &'a str, span: &Range<usize>) -> Self {
        let (left, right) = (&text[..span.start], &text[span.end..]);
        let (outer_left, outer_right) =
            (left.trim_end_matches(is_word), right.trim_start_matches(is_word));
        Self {
            before: &left[outer_left.len()..],
            after: &right[..right.len() - outer_right.len()],
            is_qualified: outer_left.trim_end_matches('`').ends_with('.'),
            qualifies: outer_right.trim_start_matches('`').starts_with('.'),
        }
    }
}

fn shared_text(old: &str, new: &str) -> Vec<Shared> {
    let (old, new) = (words(old), words(new));
    let length = |words: &[&str]| words.iter().map(|word| word.len()).sum::<usize>();
    let (mut shared, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let old_end = old_at + length(&old[operation.old_range()]);
        if operation.tag() == DiffTag::Equal {
            shared.push((old_at..old_end, new_at));
        }
        old_at = old_end;
        new_at += length(&new[operation.new_range()]);
    }
    shared
}

/// Whole words and single other characters, which together are `text`.
fn words(text: &str) -> Vec<&str> {
    let pieces = text.split_inclusive(|c| !is_word(c));
    let split = pieces.map(|piece| piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len()));
    split.flat_map(|(word, other)| [word, other]).filter(|word| !word.is_empty()).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
