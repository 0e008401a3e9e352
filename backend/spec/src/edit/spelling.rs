//! Keeps the variables of a string when its text changes.

use std::{collections::HashSet, ops::Range};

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

/// A run of text that two strings share, by its place in each.
struct Shared {
    old: Range<usize>,
    new: Range<usize>,
}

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
        let (mut places, mut sought) = (Vec::new(), HashSet::new());
        for Use { reference, span } in &self.uses {
            let stayed = new_place(span, &shared);
            let neighbours = Neighbours::of(&self.filled, span);
            if (stayed.is_none() || neighbours.qualifies) && sought.insert((reference, neighbours))
            {
                let found = find(text, &self.filled[span.clone()], neighbours);
                let new = found.filter(|place| !is_shared(place, &shared));
                places.extend(new.map(|place| (place, *reference)));
            }
            places.extend(stayed.map(|place| (place, *reference)));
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
}

/// Where `span` of the old text is in the new one, if it is still there.
fn new_place(span: &Range<usize>, shared: &[Shared]) -> Option<Range<usize>> {
    let run = shared.get(shared.partition_point(|run| run.old.end < span.end))?;
    let start = run.new.start + span.start.checked_sub(run.old.start)?;
    Some(start..start + span.len())
}

fn is_shared(place: &Range<usize>, shared: &[Shared]) -> bool {
    let run = shared.get(shared.partition_point(|run| run.new.end < place.end));
    run.is_some_and(|run| run.new.start <= place.start)
}

fn find(text: &str, value: &str, like: Neighbours) -> impl Iterator<Item = Range<usize>> {
    let places = text.match_indices(value).map(|(at, found)| at..at + found.len());
    places.filter(move |place| !place.is_empty() && Neighbours::of(text, place) == like)
}

/// The rest of the word that a value is in, and that word's place in a dotted name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
        let old = old_at..old_at + length(&old[operation.old_range()]);
        let new = new_at..new_at + length(&new[operation.new_range()]);
        (old_at, new_at) = (old.end, new.end);
        if operation.tag() == DiffTag::Equal {
            shared.push(Shared { old, new });
        }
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
