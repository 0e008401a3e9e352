//! `${name}` references, and filling them in.

use std::cell::Cell;

use crate::{
    BundleValues, Target,
    decode::Suggester,
    limits,
    problem::{Problem, Span},
    sql::is_identifier,
};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Reference<'a> {
    /// Without a leading `var.`.
    pub name: &'a str,
    pub span: Span,
}

/// The variables of one target, for one file.
pub(crate) struct Scope<'a> {
    target: &'a Target,
    bundle: &'a BundleValues,
    /// The bytes that variables have added to the file so far.
    expansion: Cell<usize>,
    suggester: Suggester,
}

pub(crate) fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices("${").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.')?;
        let name = &rest[..length];
        let is_reference = rest[length..].starts_with('}') && name.split('.').all(is_identifier);
        is_reference.then(|| Reference {
            name: name.strip_prefix("var.").unwrap_or(name),
            span: Span::new(start, start + length + 3),
        })
    })
}

/// `text` with each reference replaced by what `value` gives for it.
pub(crate) fn fill<V: AsRef<str>, E>(
    text: &str,
    mut value: impl FnMut(Reference) -> Result<V, E>,
) -> Result<String, E> {
    let mut filled = String::with_capacity(text.len());
    let mut copied = 0;
    for reference in references(text) {
        filled.push_str(&text[copied..reference.span.start]);
        filled.push_str(value(reference)?.as_ref());
        copied = reference.span.end;
    }
    Ok(filled + &text[copied..])
}

/// Counts `value` towards what variables may add to one file.
pub(crate) fn expand<'v>(
    expansion: &Cell<usize>,
    value: &'v str,
    span: Span,
) -> Result<&'v str, Problem> {
    expansion.set(expansion.get() + value.len());
    if expansion.get() > limits::EXPANSION_BYTES {
        let limit = limits::EXPANSION_BYTES >> 20;
        return Err(Problem::error(span, format!("variables add over {limit} MiB to this file")));
    }
    Ok(value)
}

impl<'a> Scope<'a> {
    pub fn new(target: &'a Target, bundle: &'a BundleValues) -> Self {
        Self { target, bundle, expansion: Cell::new(0), suggester: Suggester::default() }
    }

    /// The value of the variable `name`, or a problem at `span`.
    pub fn value(&self, name: &str, span: Span) -> Result<&'a str, Problem> {
        let value = match (self.target.variables.get(name), self.bundle.get(name)) {
            (Some(value), _) | (None, Some(Ok(value))) => value,
            (None, Some(Err(cause))) => {
                let message = format!("the bundle's `{name}` is not known here: {cause}");
                return Err(Problem::error(span, message));
            }
            (None, None) => return Err(self.undefined(name, span)),
        };
        expand(&self.expansion, value, span)
    }

    fn undefined(&self, name: &str, span: Span) -> Problem {
        let target = &self.target.name;
        let problem =
            Problem::error(span, format!("the target `{target}` has no variable `{name}`"))
                .help("give it a value under the target's `vars` in the project file");
        let known = self.target.variables.keys().chain(self.bundle.keys());
        self.suggester.suggest(problem, name, known.map(String::as_str))
    }
}
