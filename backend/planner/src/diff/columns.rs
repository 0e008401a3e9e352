//! Comparing columns, and the fields in them.

use polder_spec::{
    Column, DataType, Directives, Entries, Field, FieldPath, Fill, PathSegment, Table, same_name,
};

use super::{
    Differ, Need,
    governance::{to_set, to_unset},
    same_call,
};
use crate::{
    Action, Subject,
    fields::{self, Positions, child, enclosing_field, fields_of, fold, fold_path, stated},
};

/// Which live field each of the spec's fields continues.
pub struct Pairing {
    /// For each of the spec's fields, the position of its live one.
    pub sources: Vec<Option<usize>>,
    /// The positions of the live fields that nothing continues.
    pub dropped: Vec<usize>,
}

/// Where a column, or a part of one, is.
#[derive(Debug, Clone)]
pub struct Place {
    /// As the spec spells it, and so as its hints do.
    pub declared: FieldPath,
    /// As the table spells it once it is renamed.
    pub actual: FieldPath,
}

/// Matches fields by name, and then by the hints of those that are left.
pub fn pair<'a>(
    wanted: impl Iterator<Item = &'a Field> + Clone,
    live: impl Iterator<Item = &'a Field> + Clone,
    parent: Option<&Place>,
    directives: &Directives,
) -> Pairing {
    let positions = Positions::of(live.clone());
    let mut is_taken = vec![false; live.count()];
    let mut take = |name: &str| {
        let at = positions.get(name)?;
        (!std::mem::replace(&mut is_taken[at], true)).then_some(at)
    };
    let mut sources: Vec<_> = wanted.clone().map(|field| take(&field.name)).collect();
    for (source, field) in sources.iter_mut().zip(wanted).filter(|(source, _)| source.is_none()) {
        let path = child(parent.map(|parent| &parent.declared), &field.name);
        *source = directives.renamed_fields.get(&path).and_then(|old| take(old));
    }
    Pairing { sources, dropped: (0..is_taken.len()).filter(|at| !is_taken[*at]).collect() }
}

impl Place {
    /// A difference in letter case alone is no change, so the live spelling stays.
    pub fn of(parent: Option<&Self>, wanted: &Field, live: Option<&Field>) -> Self {
        let spelt = live.filter(|live| same_name(&live.name, &wanted.name)).unwrap_or(wanted);
        Self {
            declared: child(parent.map(|parent| &parent.declared), &wanted.name),
            actual: child(parent.map(|parent| &parent.actual), &spelt.name),
        }
    }

    pub fn join(&self, segment: PathSegment) -> Self {
        Self { declared: self.declared.join(segment.clone()), actual: self.actual.join(segment) }
    }

    pub fn name(&self) -> &str {
        fields::split(&self.actual).1
    }

    fn subject(&self) -> Subject {
        Subject::Field(fold_path(&enclosing_field(&self.actual)))
    }
}

impl Differ<'_> {
    pub(super) fn columns(&mut self, wanted: &Table, live: &Table) {
        let (wanted, live) = (&wanted.columns, &live.columns);
        let pairing = pair(fields_of(wanted), fields_of(live), None, self.directives);
        let mut names = Vec::new();
        for (wanted, source) in wanted.iter().zip(&pairing.sources) {
            let live = source.map(|at| &live[at]);
            let place = Place::of(None, &wanted.field, live.map(|live| &live.field));
            match live {
                Some(live) => {
                    self.field(&place, &wanted.field, &live.field);
                    self.column_extras(&place, wanted, live);
                }
                None => self.add_column(&place, wanted),
            }
            names.push(place.actual.column);
        }
        pairing.dropped.iter().for_each(|at| self.drop_field(None, &live[*at].field));
        if self.rules.column_order {
            self.column_order(&names, &pairing.sources);
        }
    }

    fn add_column(&mut self, place: &Place, wanted: &Column) {
        let column = wanted.field.name.clone();
        if let Some(Fill::Identity(_) | Fill::Generated(_)) = wanted.fill {
            let fill = wanted.fill.clone();
            return self.act(place.subject(), Action::SetGeneration { column, fill });
        }
        let first = self.changes.len();
        self.add_field(place, &wanted.field);
        let bare = Column::from(wanted.field.clone());
        self.fill(&column, wanted, &bare);
        self.column_tags(place, &wanted.tags, &bare.tags);
        self.mask(&column, wanted, &bare);
        // The parts of a new column are no differences of their own.
        self.changes[first..].iter_mut().for_each(|change| change.subject = place.subject());
    }

    fn add_field(&mut self, place: &Place, wanted: &Field) {
        let path = place.actual.clone();
        let field = Field { nullable: true, ..wanted.clone() };
        self.act(place.subject(), Action::AddField { parent: fields::split(&path).0, field });
        if let Some(using) = self.directives.using.get(&wanted.name).filter(|_| path.is_top_level())
        {
            let backfill = Action::Backfill { column: wanted.name.clone(), using: using.clone() };
            self.act(place.subject(), backfill);
        }
        if !wanted.nullable {
            self.act(place.subject(), Action::SetNullable { path, nullable: false });
        }
    }

    fn drop_field(&mut self, parent: Option<&Place>, live: &Field) {
        let place = Place::of(parent, live, None);
        self.act(place.subject(), Action::DropField { path: place.actual });
    }

    fn field(&mut self, place: &Place, wanted: &Field, live: &Field) {
        let path = &place.actual;
        if !same_name(&wanted.name, &live.name) {
            let old = child(fields::split(path).0.as_ref(), &live.name);
            self.act(place.subject(), Action::RenameField { path: old, to: wanted.name.clone() });
        } else if let Some(old) = self.directives.renamed_fields.get(&place.declared) {
            self.notes.push(format!(
                "`renamed_from: {old}` on {path} is spent, because {path} exists. It can be removed."
            ));
        }
        if wanted.nullable != live.nullable {
            let action = Action::SetNullable { path: path.clone(), nullable: wanted.nullable };
            self.act(Subject::Nullability(fold_path(path)), action);
        }
        let comment = stated(&wanted.comment);
        if self.rules.field_comments && comment != stated(&live.comment) {
            let comment = comment.map(str::to_owned);
            let action = Action::SetFieldComment { path: path.clone(), comment };
            self.act(Subject::FieldComment(fold_path(path)), action);
        }
        self.data_type(place, &wanted.data_type, &live.data_type);
    }

    fn data_type(&mut self, place: &Place, wanted: &DataType, live: &DataType) {
        match (wanted, live) {
            (DataType::Struct(wanted), DataType::Struct(live)) => self.fields(place, wanted, live),
            (DataType::Array(wanted), DataType::Array(live)) => {
                self.data_type(&place.join(PathSegment::Element), wanted, live);
            }
            (DataType::Map { key, value }, DataType::Map { key: live_key, value: live_value }) => {
                self.data_type(&place.join(PathSegment::Key), key, live_key);
                self.data_type(&place.join(PathSegment::Value), value, live_value);
            }
            _ if wanted == live => {}
            _ if fields::widens(live, wanted) => {
                let widen = Action::Widen { path: place.actual.clone(), to: wanted.clone() };
                self.act(place.subject(), widen);
            }
            _ => self.need(place.subject(), Need::Conversion(place.actual.clone())),
        }
    }

    fn fields(&mut self, parent: &Place, wanted: &[Field], live: &[Field]) {
        let pairing = pair(wanted.iter(), live.iter(), Some(parent), self.directives);
        for (wanted, source) in wanted.iter().zip(pairing.sources) {
            let live = source.map(|at| &live[at]);
            let place = Place::of(Some(parent), wanted, live);
            match live {
                Some(live) => self.field(&place, wanted, live),
                None => self.add_field(&place, wanted),
            }
        }
        pairing.dropped.into_iter().for_each(|at| self.drop_field(Some(parent), &live[at]));
    }

    /// What a column has and a field does not.
    fn column_extras(&mut self, place: &Place, wanted: &Column, live: &Column) {
        self.column_tags(place, &wanted.tags, &live.tags);
        self.fill(&place.actual.column, wanted, live);
        self.mask(&place.actual.column, wanted, live);
    }

    fn column_tags(&mut self, place: &Place, wanted: &Entries, live: &Entries) {
        let column = || Some(place.actual.column.clone());
        let subject = |key: &str| Subject::ColumnTag(fold(&place.actual.column), key.to_owned());
        for (key, value) in to_set(wanted, live) {
            let subject = subject(&key);
            self.act(subject, Action::SetTags { column: column(), tags: [(key, value)].into() });
        }
        let removed = self.directives.removed_column_tags.get(&place.declared.column);
        for key in removed.into_iter().flat_map(|removed| to_unset(removed, live)) {
            self.act(subject(&key), Action::UnsetTag { column: column(), key });
        }
    }

    fn fill(&mut self, column: &str, wanted: &Column, live: &Column) {
        if same_fill(&wanted.fill, &live.fill) {
            return;
        }
        let is_generation = |fill: &Fill| !matches!(fill, Fill::Default(_));
        let subject = Subject::Fill(fold(column));
        let generation = wanted.fill.clone().filter(is_generation);
        let default = match &wanted.fill {
            Some(Fill::Default(default)) => Some(default.clone()),
            _ => None,
        };
        let regenerates = generation.is_some() || live.fill.as_ref().is_some_and(is_generation);
        if regenerates {
            let action = Action::SetGeneration { column: column.to_owned(), fill: generation };
            self.act(subject.clone(), action);
        }
        if !regenerates || default.is_some() {
            self.act(subject, Action::SetDefault { column: column.to_owned(), default });
        }
    }

    fn mask(&mut self, column: &str, wanted: &Column, live: &Column) {
        if let Some(mask) = &wanted.mask
            && !live.mask.as_ref().is_some_and(|live| same_call(live, mask))
        {
            let action = Action::SetMask { column: column.to_owned(), mask: mask.clone() };
            self.act(Subject::Mask(fold(column)), action);
        }
    }

    /// New columns are added last, so those that the spec also has last need no moving.
    fn column_order(&mut self, names: &[String], sources: &[Option<usize>]) {
        let settled = sources.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if sources[..settled].iter().map(|source| source.unwrap_or(usize::MAX)).is_sorted() {
            return;
        }
        let mut after = None;
        for column in &names[..settled] {
            let after = after.replace(column.clone());
            self.act(Subject::ColumnOrder, Action::MoveColumn { column: column.clone(), after });
        }
    }
}

fn same_fill(a: &Option<Fill>, b: &Option<Fill>) -> bool {
    match (a, b) {
        (Some(Fill::Default(a)), Some(Fill::Default(b)))
        | (Some(Fill::Generated(a)), Some(Fill::Generated(b))) => {
            a == b || a.canonical() == b.canonical()
        }
        _ => a == b,
    }
}
