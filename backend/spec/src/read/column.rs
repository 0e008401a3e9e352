//! Reads a table's columns, and checks what refers to them.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{
    data_type::{self, Place},
    governance, keys,
};
use crate::{
    Column, DataType, Directives, Expression, Field, FieldPath, Fill, FunctionCall, GovernedColumn,
    Identity,
    decode::{Fields, Item},
    limits,
    model::fold_case,
    problem::Problem,
    same_name, sql,
};

/// The names of columns, sibling fields, parameters or checks, which must differ in more than case.
pub(super) struct Names {
    noun: &'static str,
    /// As written, by their folded form.
    written: IndexMap<String, String>,
    old: HashSet<String>,
    /// If not, a name that is missing here may still be right.
    pub is_complete: bool,
}

impl Names {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, written: IndexMap::new(), old: HashSet::new(), is_complete: true }
    }

    /// Reads a name that must be new.
    pub fn add(&mut self, item: Item) -> Option<String> {
        let name = item.non_blank().and_then(|name| match name.len() {
            ..=limits::NAME_BYTES => Some(name),
            _ => item.reject(format!("a name holds at most {} bytes", limits::NAME_BYTES)),
        });
        self.is_complete &= name.is_some();
        self.insert(name.as_deref()?, item);
        name
    }

    pub fn insert(&mut self, name: &str, place: Item) {
        if let Some(first) = self.written.insert(fold_case(name), name.to_owned()) {
            place.error(format!("there is already a {} `{first}`", self.noun));
        }
    }

    /// Reads the `renamed_from` of `name`, once all names are in.
    pub fn old_name(&mut self, item: Item, name: &str) -> Option<String> {
        let old = item.non_blank()?;
        let (noun, folded) = (self.noun, fold_case(&old));
        if same_name(&old, name) {
            item.reject(format!("`{name}` cannot be renamed from itself; case makes no difference"))
        } else if self.written.contains_key(&folded) {
            item.reject(format!("`{old}` is still a {noun} of this spec"))
        } else if !self.old.insert(folded) {
            item.reject(format!("another {noun} is renamed from `{old}`"))
        } else {
            Some(old)
        }
    }

    /// The spec's spelling of `name`, which is used at `place`.
    pub fn resolve(&self, name: &str, place: Item) -> Option<String> {
        match self.written.get(&fold_case(name)) {
            Some(written) => return Some(written.clone()),
            None if !self.is_complete => return Some(name.to_owned()),
            None => {}
        }
        let problem = Problem::error(place.span(), format!("there is no {} `{name}`", self.noun));
        place.decoder.report_unknown(problem, name, self.written.values().map(String::as_str));
        None
    }

    /// Reads a list of these names, as the spec spells them.
    pub fn list(&self, list: Item) -> Option<Vec<String>> {
        list.each(|item| self.resolve(&item.non_blank()?, item))
    }

    /// Like [`Names::list`], where a name may not be repeated.
    pub fn distinct_list(&self, list: Item) -> Option<Vec<String>> {
        let mut seen = HashSet::new();
        list.each(|item| match self.resolve(&item.non_blank()?, item)? {
            name if seen.insert(fold_case(&name)) => Some(name),
            name => item.reject(format!("`{name}` is in this list twice")),
        })
    }

    /// Reads an expression over these columns.
    pub fn expression(&self, item: Item) -> Option<Expression> {
        let expression = expression(item)?;
        for column in expression.columns() {
            self.resolve(&column, item);
        }
        Some(expression)
    }
}

/// The columns that could be read, by their folded names.
pub(super) type Columns = IndexMap<String, Column>;

/// A column's entry whose name could be read.
pub(super) struct Entry<'a> {
    pub name: String,
    pub fields: Fields<'a>,
}

/// The entries of `columns`, and their names.
pub(super) fn entries<'a>(table: &Fields<'a>) -> (Vec<Entry<'a>>, Names) {
    let mut names = Names::new("column");
    let items = table.read("columns", Item::non_empty_list).unwrap_or_default();
    let entry = |item: &Item<'a>| {
        let fields = item.fields(&keys::COLUMN)?;
        Some(Entry { name: fields.read("name", |name| names.add(name))?, fields })
    };
    let entries: Vec<Entry> = items.iter().filter_map(entry).collect();
    let is_unread = items.is_empty() && table.mentions("columns");
    names.is_complete &= entries.len() == items.len() && !is_unread;
    (entries, names)
}

impl Entry<'_> {
    pub fn typed(&self, names: &mut Names, directives: &mut Directives) -> Option<Column> {
        let Self { name, fields } = self;
        if !fields.mentions("type") {
            let problem = Problem::error(fields.mapping.span(), format!("`{name}` has no `type`"))
                .help("give every column a type, or none in a spec that only governs the table");
            fields.mapping.decoder.report(problem);
        }
        let place = Place::column(name, &mut directives.renamed_fields);
        let data_type = fields.read("type", |item| data_type::read(item, place));
        if let Some(old_name) = fields.read("renamed_from", |item| names.old_name(item, name)) {
            directives.renamed_fields.insert(FieldPath::column(name), old_name);
        }
        directives.using.extend(fields.read("using", expression).map(|sql| (name.clone(), sql)));
        let fill = self.fill(data_type.as_ref(), names);
        let GovernedColumn { name, comment, tags, mask } = self.governed(names, directives);
        let nullable = match fields.mentions("nullable") {
            true => fields.read("nullable", Item::boolean)?,
            false => true,
        };
        let field = Field { name, data_type: data_type?, nullable, comment };
        Some(Column { field, tags, mask, fill })
    }

    /// What a spec may say of a column that it does not shape. `place` ends the refusal of the rest.
    pub fn untyped(
        mut self,
        place: &str,
        names: &Names,
        directives: &mut Directives,
    ) -> GovernedColumn {
        let shaping =
            ["type", "nullable", "renamed_from", "using", "identity", "generated", "default"];
        self.fields.forbid(&shaping, place);
        self.governed(names, directives)
    }

    fn governed(&self, names: &Names, directives: &mut Directives) -> GovernedColumn {
        let (tags, removed) = self.fields.get("tags").map(governance::entries).unwrap_or_default();
        if !removed.is_empty() {
            directives.removed_column_tags.insert(self.name.clone(), removed);
        }
        GovernedColumn {
            name: self.name.clone(),
            comment: self.fields.read("comment", Item::text),
            tags,
            mask: self.fields.read("mask", |item| mask(item, names)),
        }
    }

    fn fill(&self, data_type: Option<&DataType>, names: &Names) -> Option<Fill> {
        let fields = &self.fields;
        if ["identity", "generated", "default"].map(|key| fields.get(key)).iter().flatten().count()
            > 1
        {
            let message = "a column takes only one of `identity`, `generated` and `default`";
            fields.mapping.error(message);
        }
        let identity = fields.read("identity", |item| match data_type {
            None | Some(DataType::BigInt) => identity(item),
            Some(other) => item.reject(format!("an identity must be `bigint`, and not `{other}`")),
        });
        let generated = fields.read("generated", |item| names.expression(item));
        let default = fields.read("default", expression);
        identity
            .map(Fill::Identity)
            .or(generated.map(Fill::Generated))
            .or(default.map(Fill::Default))
    }
}

pub(super) fn row_filter(item: Item, columns: &Names) -> Option<FunctionCall> {
    let fields = item.fields(&keys::ROW_FILTER)?;
    let function = fields.read("function", Item::parsed);
    let columns = fields.read("columns", |list| columns.list(list));
    Some(FunctionCall { function: function?, columns: columns? })
}

fn mask(item: Item, columns: &Names) -> Option<FunctionCall> {
    if item.node.as_mapping().is_none() {
        return Some(FunctionCall { function: item.parsed()?, columns: Vec::new() });
    }
    let fields = item.fields(&keys::MASK)?;
    let columns = fields.read("using_columns", |list| columns.list(list)).unwrap_or_default();
    Some(FunctionCall { function: fields.read("function", Item::parsed)?, columns })
}

fn identity(item: Item) -> Option<Identity> {
    let is_always = |item: Item| {
        let fold = |text: &str| text.to_lowercase().replace(' ', "_");
        Some(item.word(keys::IDENTITY_KINDS, fold)? == "always")
    };
    if item.node.as_mapping().is_none() {
        return Some(Identity { always: is_always(item)?, start: 1, increment: 1 });
    }
    let fields = item.fields(&keys::IDENTITY)?;
    let increment = fields.read("increment", |item| match item.integer()? {
        0 => item.reject("an identity's `increment` cannot be 0"),
        increment => Some(increment),
    });
    Some(Identity {
        always: fields.read("generated", is_always).unwrap_or(true),
        start: fields.read("start", Item::integer).unwrap_or(1),
        increment: increment.unwrap_or(1),
    })
}

fn expression(item: Item) -> Option<Expression> {
    item.accept(sql::text::expression(&item.text()?))
}
