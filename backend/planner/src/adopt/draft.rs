//! A spec's text while it is being edited, and the edits that every part of it needs.

use std::collections::BTreeSet;

use polder_spec::{
    ObjectName, Spec, SpecSet,
    edit::{Editor, Route, Spelling},
    write::{Value, Writer},
};
use similar::{Algorithm, capture_diff_slices};

use crate::{Subject, fields::fold_all};

/// Routes are those of the text as it was, so the spec's model tells where everything is.
pub struct Draft<'a> {
    pub editor: Editor<'a>,
    /// Spells a new name with the variables of the spec's own.
    pub writer: Writer,
    pub picked: &'a BTreeSet<Subject>,
    specs: &'a SpecSet,
}

impl<'a> Draft<'a> {
    pub fn new(
        text: &'a str,
        spec: &Spec,
        specs: &'a SpecSet,
        picked: &'a BTreeSet<Subject>,
    ) -> Result<Self, String> {
        let editor = Editor::new(text).map_err(|error| error.to_string())?;
        let mut draft = Self { editor, writer: Writer::default(), picked, specs };
        draft.writer = draft.spelling(&Route::ROOT.key(&spec.kind().to_string())).writer();
        Ok(draft)
    }

    pub fn finish(self) -> Result<String, String> {
        self.editor.finish().map_err(|error| error.to_string())
    }

    pub fn takes(&self, subject: Subject) -> bool {
        self.picked.contains(&subject)
    }

    pub fn is_mapping(&self, route: &Route) -> bool {
        matches!(self.editor.get(route), Some(Value::Map(_)))
    }

    /// The string at `route`, with its variables filled in.
    pub fn text(&self, route: &Route) -> String {
        self.spelling(route).filled()
    }

    /// The strings of the list at `route`, with their variables filled in.
    pub fn texts(&self, list: &Route) -> Vec<String> {
        (0..self.editor.length(list)).map(|index| self.text(&list.index(index))).collect()
    }

    pub fn set_or_remove(&mut self, route: &Route, value: Option<Value>) {
        match value {
            Some(value) => self.editor.set(route, value),
            None => self.editor.remove(route),
        }
    }

    pub fn set_text(&mut self, route: &Route, text: &str) {
        self.editor.set(route, self.spelling(route).respell(text));
    }

    pub fn follow_text(&mut self, route: &Route, text: Option<&String>) {
        self.set_or_remove(route, text.map(|text| self.spelling(route).respell(text)));
    }

    /// Blank space around SQL means nothing, so a block keeps the ending that it has.
    pub fn set_sql(&mut self, route: &Route, sql: &str) {
        let ending = if self.text(route).ends_with('\n') { "\n" } else { "" };
        self.set_text(route, &format!("{}{ending}", sql.trim()));
    }

    pub fn follow_name(&mut self, route: &Route, declared: &ObjectName, live: &ObjectName) {
        if declared != live {
            self.editor.set(route, self.spelling(route).writer().object_name(live));
        }
    }

    /// Makes the list of column names at `list` hold `live`, and leaves the names that fit.
    pub fn follow_columns(&mut self, list: &Route, live: &[String]) {
        if !matches!(self.editor.get(list), Some(Value::List(_))) {
            return self.editor.set(list, Value::names(live));
        }
        let declared = self.texts(list);
        for (item, name) in self.align(list, &declared, live, |at| Value::text(&live[at])) {
            self.follow_word(&list.index(item), &live[name]);
        }
    }

    /// Sets a name that is matched ignoring case.
    pub fn follow_word(&mut self, route: &Route, live: &str) {
        if !polder_spec::same_name(&self.text(route), live) {
            self.set_text(route, live);
        }
    }

    /// Adds and removes as few items of `list` as it takes to pair each `live` name with one.
    /// Returns the pairs of positions, whose names may still differ.
    pub fn align(
        &mut self,
        list: &Route,
        declared: &[String],
        live: &[String],
        new_item: impl Fn(usize) -> Value,
    ) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        let mut next_item = 0;
        for operation in capture_diff_slices(Algorithm::Myers, &fold_all(declared), &fold_all(live))
        {
            let old = next_item..next_item + operation.old_range().len();
            let new = operation.new_range();
            pairs.extend(old.clone().zip(new.clone()));
            old.clone().skip(new.len()).for_each(|at| self.editor.remove(&list.index(at)));
            new.skip(old.len()).for_each(|at| self.editor.insert(list, old.end, new_item(at)));
            next_item = old.end;
        }
        pairs
    }

    fn spelling(&self, route: &Route) -> Spelling<'_> {
        let written = self.editor.get(route).and_then(Value::as_str).unwrap_or_default();
        Spelling::new(written, self.specs)
    }
}
