//! Reads a table spec: a typed one, one that takes a contract's columns, or one that only governs.

use super::{
    Context,
    column::{self, Columns, Entry, Names},
    constraint, contract, governance, seed,
};
use crate::{
    Clustering, Declaration, Directives, Governance, GovernedTable, Object, ObjectName, Table,
    decode::{Fields, Item},
    model::fold_case,
    problem::Problem,
};

/// Databricks clusters by no more.
const CLUSTERING_COLUMNS: usize = 4;

/// A table spec, part read.
struct Draft<'a> {
    fields: Fields<'a>,
    name: Option<ObjectName>,
    governance: Governance,
    directives: Directives,
    names: Names,
}

pub(super) fn read(
    mut fields: Fields,
    name: Option<ObjectName>,
    governance: Governance,
    directives: Directives,
    context: &mut Context,
) -> Option<(Declaration, Directives)> {
    let (entries, names) = column::entries(&fields);
    let has_contract = fields.mentions("from_contract");
    if !has_contract {
        fields.forbid(&["port"], "without `from_contract`");
    }
    // With no column to judge by, the keys of a typed table are the safer guess.
    let is_unknown = entries.is_empty() && !names.is_complete;
    let is_typed = is_unknown || entries.iter().any(|entry| entry.fields.mentions("type"));
    let mut draft = Draft { fields, name, governance, directives, names };
    let declaration = if has_contract {
        Declaration::Object(Object::Table(draft.contracted(entries, context)?))
    } else if is_typed {
        Declaration::Object(Object::Table(draft.typed(&entries, context)?))
    } else {
        Declaration::Governed(draft.governed(entries)?)
    };
    Some((declaration, draft.directives))
}

impl Draft<'_> {
    fn typed(&mut self, entries: &[Entry], context: &Context) -> Option<Table> {
        let Self { fields, names, directives, .. } = self;
        let columns: Columns = entries
            .iter()
            .filter_map(|entry| Some((fold_case(&entry.name), entry.typed(names, directives)?)))
            .collect();
        let constraints =
            fields.read("constraints", |list| constraint::read(list, names, &columns));
        directives.seed = fields.read("seed", |seed| seed::read(seed, names, &columns, context));
        directives.renamed_from =
            fields.read("renamed_from", |item| old_name(item, self.name.as_ref()?));
        let table = self.table(columns)?;
        Some(Table { constraints: constraints.unwrap_or_default(), ..table })
    }

    fn contracted(&mut self, entries: Vec<Entry>, context: &mut Context) -> Option<Table> {
        const PLACE: &str = "beside `from_contract`, which gives the table's shape";
        self.fields.forbid(&["constraints", "seed", "renamed_from"], PLACE);
        let mut promised = contract::read(&self.fields, self.name.as_ref(), context);
        self.names = Names::new("column");
        self.names.is_complete = promised.is_some();
        let mut columns = Columns::new();
        for column in promised.iter_mut().flat_map(|table| table.columns.drain(..)) {
            self.names.insert(&column.field.name, self.fields.mapping);
            columns.insert(fold_case(&column.field.name), column);
        }
        for mut entry in entries {
            let place = entry.fields.get("name")?;
            entry.name = self.names.resolve(&entry.name, place).unwrap_or(entry.name);
            let own = entry.untyped(PLACE, &self.names, &mut self.directives);
            let Some(column) = columns.get_mut(&fold_case(&own.name)) else { continue };
            let removed = self.directives.removed_column_tags.get(&own.name);
            column.tags.retain(|key, _| removed.is_none_or(|removed| !removed.contains(key)));
            column.tags.extend(own.tags);
            column.field.comment = own.comment.or(column.field.comment.take());
            column.mask = own.mask;
        }
        let table = self.table(columns);
        Some(self.inherit(table?, promised?))
    }

    /// Adds to the spec's `table` what the contract says and the spec does not.
    fn inherit(&mut self, mut table: Table, promised: Table) -> Table {
        let (own, theirs) = (&mut table.governance, promised.governance);
        own.comment = own.comment.take().or(theirs.comment);
        for (key, value) in theirs.tags {
            if !self.directives.removed_tags.contains(&key) {
                own.tags.entry(key).or_insert(value);
            }
        }
        own.grants.extend(theirs.grants.0);
        if !self.directives.states_partitioning && table.cluster_by == Clustering::None {
            self.directives.states_partitioning = !promised.partitioned_by.is_empty();
            table.partitioned_by = promised.partitioned_by;
        }
        Table { constraints: promised.constraints, ..table }
    }

    fn governed(&mut self, entries: Vec<Entry>) -> Option<GovernedTable> {
        const PLACE: &str = "in a spec without column types, which only governs the table";
        let Self { fields, names, directives, .. } = self;
        let shaping =
            ["cluster_by", "partitioned_by", "properties", "constraints", "seed", "renamed_from"];
        fields.forbid(&shaping, PLACE);
        // Such a spec lists only the columns that it has something to say about.
        names.is_complete = false;
        Some(GovernedTable {
            columns: entries.into_iter().map(|it| it.untyped(PLACE, names, directives)).collect(),
            row_filter: fields.read("row_filter", |item| column::row_filter(item, names)),
            governance: std::mem::take(&mut self.governance),
            name: self.name.clone()?,
        })
    }

    /// The table with `columns`, and all that the spec says of it but its constraints.
    fn table(&mut self, columns: Columns) -> Option<Table> {
        let Self { fields, names, directives, .. } = self;
        let cluster_by =
            fields.read("cluster_by", |item| clustering(item, names)).unwrap_or_default();
        let partitioned_by = fields.read("partitioned_by", |list| {
            let columns = names.distinct_list(list)?;
            if !columns.is_empty() && cluster_by != Clustering::None {
                list.forbid("a table is either partitioned or clustered, and not both");
            }
            Some(columns)
        });
        directives.states_partitioning = partitioned_by.is_some();
        Some(Table {
            columns: columns.into_values().collect(),
            cluster_by,
            partitioned_by: partitioned_by.unwrap_or_default(),
            properties: governance::properties(fields, directives),
            constraints: Vec::new(),
            row_filter: fields.read("row_filter", |item| column::row_filter(item, names)),
            governance: std::mem::take(&mut self.governance),
            name: self.name.clone()?,
        })
    }
}

fn clustering(item: Item, names: &Names) -> Option<Clustering> {
    if item.node.as_str().is_some() {
        let text = item.text()?;
        if text.eq_ignore_ascii_case("auto") {
            return Some(Clustering::Auto);
        }
        let problem =
            Problem::error(item.span(), "`cluster_by` takes a list of columns, or `auto`");
        item.decoder.report(problem.help("put the columns in `[ ]`"));
        return None;
    }
    let columns = names.distinct_list(item)?;
    if columns.len() > CLUSTERING_COLUMNS {
        item.warn(format!("Databricks clusters by at most {CLUSTERING_COLUMNS} columns"));
    }
    Some(if columns.is_empty() { Clustering::None } else { Clustering::Columns(columns) })
}

/// Reads the `renamed_from` of the table `name`.
fn old_name(item: Item, name: &ObjectName) -> Option<ObjectName> {
    let text = item.non_blank()?;
    let full = if text.contains('.') { text } else { format!("{}.{text}", name.schema()) };
    match item.accept(full.trim().parse::<ObjectName>())? {
        old if old == *name => item.reject(format!("{name} cannot be renamed from itself")),
        old if old.schema() != name.schema() => {
            item.reject(format!("{old} is in another schema, and a rename cannot move a table"))
        }
        old => Some(old),
    }
}
