//! The one differ: a spec and its live object in, typed changes out.

mod columns;
mod constraints;
mod governance;
mod table;
mod wanted;

use std::{borrow::Cow, collections::BTreeSet, fmt::Display};

use polder_spec::{
    Aspect, DataType, Declaration, Directives, Field, FieldPath, Function, FunctionCall, Kind,
    Name, Object, ObjectName, Spec, SpecSet, Table, property,
};

pub use columns::{Place, pair};
pub use constraints::{named, satisfies};
pub use table::wanted_partitions;

use crate::{
    Action, Live, LiveObject, LiveState, Subject,
    apply::Draft,
    fields::{Positions, edit_nested, fields_of, fold, same_names, stated},
};

/// How one object differs from its spec.
pub struct Diff<'a> {
    pub spec: &'a Spec,
    /// The spec as a whole object, less what the project does not manage.
    pub wanted: Cow<'a, Object>,
    /// Under its old name, if the spec renames it.
    pub live: Option<&'a LiveObject>,
    pub rules: Rules,
    /// In the order in which a plan makes them, but for those that must wait for another.
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
}

pub struct Change {
    pub subject: Subject,
    pub need: Need,
}

/// What it takes to make a change.
pub enum Need {
    /// One statement.
    Action(Action),
    Creation,
    /// A view or a function must be replaced.
    Replacement,
    /// The values at this path must be converted, which takes a rewrite.
    Conversion(FieldPath),
    Repartition,
    /// The spec cannot be met, for the cause in this clause.
    Impossible(String),
}

#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub field_comments: bool,
    pub column_order: bool,
    pub claims: bool,
}

impl Rules {
    pub fn new(specs: &SpecSet) -> Self {
        Self { field_comments: specs.manages(Aspect::Comments), column_order: false, claims: true }
    }
}

impl<'a> Diff<'a> {
    /// Fails, with the cause, if the object was not read.
    pub fn new(
        spec: &'a Spec,
        specs: &SpecSet,
        state: &'a LiveState,
        mut rules: Rules,
    ) -> Result<Self, &'a str> {
        let (name, mut notes) = (spec.name(), Vec::new());
        let found = locate(spec, &name, state, &mut notes);
        if let Some(cause) = state.not_read(&found) {
            return Err(cause);
        }
        let live = state.get(&found);
        let wanted = wanted::wanted(spec, specs, live.map(|live| &live.shape));
        rules.claims &= matches!(spec.declaration, Declaration::Object(_));

        let mut differ = Differ { directives: &spec.directives, rules, changes: Vec::new(), notes };
        match state.objects.get(&found) {
            Some(Live::Read(live)) if live.shape.kind() == spec.kind() => {
                differ.governed_columns(spec, &live.shape);
                differ.object(&wanted, &live.shape);
            }
            Some(Live::Read(live)) => differ.wrong_kind(&found, live.shape.kind(), spec.kind()),
            Some(Live::OutOfScope { kind }) => differ.wrong_kind(&found, kind, spec.kind()),
            Some(Live::NotRead { .. }) | None => differ.need(Subject::Existence, Need::Creation),
        }
        // A replace loses the grants, and could not put back those that it cannot see.
        let needs_grants = !wanted.governance().grants.0.is_empty()
            || differ.changes.iter().any(|change| matches!(change.need, Need::Replacement));
        if let Some(cause) = live.and_then(|it| it.hidden_grants.as_ref()).filter(|_| needs_grants)
        {
            return Err(cause);
        }
        Ok(Self { spec, wanted, live, rules, changes: differ.changes, notes: differ.notes })
    }

    /// The name that the table has until this plan renames it.
    pub fn renamed_from(&self) -> Option<&ObjectName> {
        actions(&self.changes).find_map(|action| match action {
            Action::RenameTable { from } => Some(from),
            _ => None,
        })
    }

    /// The folded names of the columns that are retyped, renamed or dropped, or have a field that is.
    pub fn reshaped_columns(&self) -> BTreeSet<String> {
        let paths = self.changes.iter().filter_map(|change| match &change.need {
            Need::Conversion(path) => Some(path),
            Need::Action(action) => action.reshaped(),
            _ => None,
        });
        paths.map(|path| fold(&path.column)).collect()
    }

    /// The live object with the spec's renames made, if it asks for any.
    pub fn renamed(&self) -> Option<Object> {
        let table = self.live?.shape.as_table()?;
        renamed(self.spec.name(), table, &self.changes).map(Object::Table)
    }
}

impl Change {
    pub fn action(&self) -> Option<&Action> {
        match &self.need {
            Need::Action(action) => Some(action),
            _ => None,
        }
    }
}

pub fn actions(changes: &[Change]) -> impl Iterator<Item = &Action> + Clone {
    changes.iter().filter_map(Change::action)
}

/// The changes between two objects of one kind.
pub fn compare(
    wanted: &Object,
    live: &Object,
    directives: &Directives,
    rules: Rules,
) -> Vec<Change> {
    let mut differ = Differ { directives, rules, changes: Vec::new(), notes: Vec::new() };
    differ.object(wanted, live);
    differ.changes
}

/// Text that is equal for two functions exactly when their parameters, types and bodies agree.
pub fn function_definition(function: &Function) -> String {
    let fold_fields = |data_type: &DataType| {
        let mut data_type = data_type.clone();
        edit_nested(&mut data_type, &|field| {
            *field = Field::new(fold(&field.name), field.data_type.clone());
        });
        data_type
    };
    let parameters: Vec<String> = (function.parameters.iter())
        .map(|parameter| format!("{} {}", fold(&parameter.name), fold_fields(&parameter.data_type)))
        .collect();
    let (returns, body) = (fold_fields(&function.returns), function.body.canonical());
    format!("({}) RETURNS {returns} RETURN {body}", parameters.join(", "))
}

/// The name under which the spec's object is to be looked for.
fn locate(spec: &Spec, name: &Name, state: &LiveState, notes: &mut Vec<String>) -> Name {
    let Some(old) = spec.directives.renamed_from.clone().map(Name::from) else {
        return name.clone();
    };
    match (state.objects.contains_key(name), state.objects.contains_key(&old)) {
        (false, true) => return old,
        (true, true) => notes.push(format!(
            "`renamed_from` is ignored, because both names exist. {old} is left alone."
        )),
        (true, false) => notes.push(format!("`renamed_from: {old}` is spent, and can be removed.")),
        (false, false) => {}
    }
    name.clone()
}

fn renamed(name: Name, live: &Table, changes: &[Change]) -> Option<Table> {
    let mut renames = actions(changes)
        .filter(|action| matches!(action, Action::RenameTable { .. } | Action::RenameField { .. }))
        .peekable();
    renames.peek()?;
    let mut draft = Draft::new(name, Some(Object::Table(live.clone()).into()));
    renames.try_for_each(|rename| draft.apply(rename)).ok()?;
    match draft.into_object()?.shape {
        Object::Table(table) => Some(table),
        _ => None,
    }
}

struct Differ<'a> {
    directives: &'a Directives,
    rules: Rules,
    changes: Vec<Change>,
    notes: Vec<String>,
}

impl Differ<'_> {
    fn object(&mut self, wanted: &Object, live: &Object) {
        if let (Object::Table(wanted), Object::Table(live)) = (wanted, live)
            && wanted.name != live.name
        {
            self.act(Subject::Existence, Action::RenameTable { from: live.name.clone() });
        }
        if self.rules.claims && live.properties().is_some_and(|live| !property::is_marked(live)) {
            self.act(Subject::Marker, Action::Claim);
        }
        self.definition(wanted, live);
        match (wanted, live) {
            (Object::Table(wanted_table), Object::Table(live_table)) => {
                self.content_and_clustering(wanted_table, live_table);
                self.properties_and_tags(wanted, live);
                self.structure(wanted_table, live_table);
                self.grants(wanted.governance(), live.governance());
                self.row_filter(wanted_table, live_table);
            }
            _ => {
                self.properties_and_tags(wanted, live);
                self.grants(wanted.governance(), live.governance());
            }
        }
        self.owner(wanted.governance(), live.governance());
    }

    /// The comment, and for a view or a function the rest of what only a replace can change.
    fn definition(&mut self, wanted: &Object, live: &Object) {
        let is_redefined = match (wanted, live) {
            (Object::View(a), Object::View(b)) => a.query.canonical() != b.query.canonical(),
            (Object::Function(a), Object::Function(b)) => {
                function_definition(a) != function_definition(b)
            }
            _ => false,
        };
        if is_redefined {
            self.need(Subject::Definition, Need::Replacement);
        }
        let comment = stated(&wanted.governance().comment);
        if comment != stated(&live.governance().comment) {
            let need = match wanted.kind() {
                Kind::View | Kind::Function => Need::Replacement,
                _ => Need::Action(Action::SetComment { comment: comment.map(str::to_owned) }),
            };
            self.need(Subject::Comment, need);
        }
    }

    fn governed_columns(&mut self, spec: &Spec, live: &Object) {
        let (Declaration::Governed(governed), Object::Table(live)) = (&spec.declaration, live)
        else {
            return;
        };
        let columns = Positions::of(fields_of(&live.columns));
        let masks = governed.columns.iter().filter_map(|column| column.mask.as_ref());
        let passed = masks.chain(&governed.row_filter).flat_map(|call| &call.columns);
        let named = governed.columns.iter().map(|column| &column.name).chain(passed);
        for missing in named.filter(|name| columns.get(name).is_none()) {
            let cause = format!("{} has no column {missing}", live.name);
            let subject = Subject::Field(FieldPath::column(fold(missing)));
            self.need(subject, Need::Impossible(cause));
        }
    }

    fn wrong_kind(&mut self, name: &Name, is: impl Display, wanted: Kind) {
        let cause = format!("{name} exists as a {is}, and Polder will not turn it into a {wanted}");
        self.need(Subject::Existence, Need::Impossible(cause));
    }

    fn act(&mut self, subject: Subject, action: Action) {
        self.need(subject, Need::Action(action));
    }

    fn need(&mut self, subject: Subject, need: Need) {
        self.changes.push(Change { subject, need });
    }
}

fn same_call(a: &FunctionCall, b: &FunctionCall) -> bool {
    a.function == b.function && same_names(&a.columns, &b.columns)
}
