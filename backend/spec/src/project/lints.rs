//! The rules that span several specs.

use std::collections::{HashMap, HashSet, hash_map::Entry};

use crate::{
    Declaration, Diagnostic, Kind, Name, Object, ObjectName, Spec,
    read::{Reading, Subject},
};

/// A long circle is named by this many of its objects.
const CIRCLE_NAMES: usize = 10;

pub(super) fn repeated_names(readings: &[Reading]) -> Vec<Diagnostic> {
    let mut first = HashMap::new();
    let repeat = |subject| {
        let subject: &Subject = subject;
        match first.entry(&subject.name) {
            Entry::Vacant(slot) => slot.insert(subject.path()),
            Entry::Occupied(path) => {
                let message = format!("{} already has a spec, in {}", subject.name, path.get());
                return Some(subject.error(message));
            }
        };
        None
    };
    subjects(readings).filter_map(repeat).collect()
}

/// `others` reads the specs that are not being checked, which may still use a function.
pub(super) fn unused_functions(
    readings: &[Reading],
    others: impl FnOnce() -> Vec<Reading>,
) -> Vec<Diagnostic> {
    let mut unused: Vec<&Subject> =
        subjects(readings).filter(|it| it.kind == Kind::Function).collect();
    keep_unused(&mut unused, readings);
    if !unused.is_empty() {
        keep_unused(&mut unused, &others());
    }
    let error = |subject: &Subject| Diagnostic {
        help: Some("only the functions of masks and row filters are managed".to_owned()),
        ..subject.error(format!("no mask or row filter uses {}", subject.name))
    };
    unused.into_iter().map(error).collect()
}

fn keep_unused(functions: &mut Vec<&Subject>, readings: &[Reading]) {
    let may_be_table = |it: &Reading| it.subject.as_ref().is_none_or(|it| it.kind == Kind::Table);
    // A table with errors may well use them.
    if readings.iter().any(|reading| reading.spec.is_none() && may_be_table(reading)) {
        return functions.clear();
    }
    let specs = readings.iter().filter_map(|reading| reading.spec.as_ref());
    let used: HashSet<&ObjectName> =
        specs.flat_map(|spec| spec.declaration.called_functions()).collect();
    functions.retain(|it| it.name.as_object().is_some_and(|name| !used.contains(name)));
}

pub(super) fn circles(readings: &[Reading]) -> Vec<Diagnostic> {
    let (subjects, specs): (Vec<&Subject>, Vec<&Spec>) =
        readings.iter().filter_map(|it| it.subject.as_ref().zip(it.spec.as_ref())).unzip();
    let index: HashMap<&Name, usize> = subjects.iter().map(|it| &it.name).zip(0..).collect();
    let needs = specs.iter().enumerate().map(|(own, spec)| {
        let needed =
            dependencies(spec).into_iter().filter_map(|it| index.get(&Name::from(it)).copied());
        needed.filter(|&other| other != own).collect()
    });
    let error = |mut circle: Vec<usize>| {
        let first = (0..circle.len()).min_by_key(|&at| circle[at]).unwrap_or_default();
        circle.rotate_left(first);
        let shown = circle.iter().take(CIRCLE_NAMES).map(|&at| subjects[at].name.to_string());
        let more = (circle.len() > CIRCLE_NAMES).then(|| "…".to_owned());
        let names: Vec<String> = shown.chain(more).collect();
        let subject = subjects[circle[0]];
        let chain = format!("{} -> {}", names.join(" -> "), subject.name);
        subject.error(format!("these depend on each other in a circle: {chain}"))
    };
    find_circles(&needs.collect::<Vec<_>>()).into_iter().map(error).collect()
}

/// Circles that share no node, of which there is one if the graph has any. Walks depth first.
fn find_circles(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        OnPathAt(usize),
        Done,
    }
    let mut visits = vec![Visit::NotYet; needs.len()];
    let mut edges: Vec<_> = needs.iter().map(|needed| needed.iter().copied()).collect();
    let (mut circles, mut path) = (Vec::new(), Vec::new());
    let mut roots = 0..needs.len();
    loop {
        let next = match path.last() {
            Some(&last) => edges.get_mut(last).and_then(Iterator::next),
            None => roots.next(),
        };
        match next.map(|node: usize| (node, visits[node])) {
            Some((node, Visit::NotYet)) => {
                visits[node] = Visit::OnPathAt(path.len());
                path.push(node);
            }
            Some((_, Visit::OnPathAt(start))) => {
                let circle = path.split_off(start);
                circle.iter().for_each(|&node| visits[node] = Visit::Done);
                circles.push(circle);
            }
            Some((_, Visit::Done)) => {}
            None => match path.pop() {
                Some(finished) => visits[finished] = Visit::Done,
                None => return circles,
            },
        }
    }
}

fn subjects(readings: &[Reading]) -> impl Iterator<Item = &Subject> {
    readings.iter().filter_map(|reading| reading.subject.as_ref())
}

fn dependencies(spec: &Spec) -> Vec<ObjectName> {
    match &spec.declaration {
        Declaration::Object(Object::View(view)) => Vec::from_iter(view.query.names()),
        Declaration::Object(Object::Function(function)) => Vec::from_iter(function.body.names()),
        other => other.called_functions().into_iter().cloned().collect(),
    }
}
