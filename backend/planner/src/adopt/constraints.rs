//! Adopts the keys and checks of a table.

use polder_spec::{Constraint, Object, Spec, Table, edit::Route, same_name};

use super::draft::Draft;
use crate::{Difference, Subject, diff::satisfies};

/// What follows live along with drift, though it is no drift: partitioning that the spec leaves
/// out, and the constraints that are missing from a spec that has some.
pub fn unstated(spec: &Spec, declared: &Object, live: &Object) -> Vec<Difference> {
    let (Some(declared), Some(live)) = (declared.as_table(), live.as_table()) else {
        return Vec::new();
    };
    let partitioning = (!spec.directives.states_partitioning && !live.partitioned_by.is_empty())
        .then(|| (Subject::Partitioning, live.partitioned_by.join(", ")));
    let constraints = undeclared(declared, live)
        .map(|constraint| (Subject::from(constraint), constraint.name_on(&live.name)));
    let difference = |(subject, live)| Difference {
        object: spec.name(),
        kind: spec.kind(),
        subject,
        declared: None,
        live: Some(live),
    };
    partitioning.into_iter().chain(constraints).map(difference).collect()
}

impl Draft<'_> {
    pub fn follow_constraints(&mut self, declared: &Table, live: &Table) {
        let list = Route::ROOT.key("constraints");
        for (index, constraint) in declared.constraints.iter().enumerate() {
            let live = counterpart(constraint, declared, live);
            if live.into_iter().chain([constraint]).any(|it| self.takes(Subject::from(it))) {
                self.follow_constraint(&list.index(index), constraint, live);
            }
        }
        for constraint in undeclared(declared, live) {
            if self.takes(Subject::from(constraint)) {
                self.editor.append(&list, self.writer.constraint(constraint, &live.name));
            }
        }
        self.editor.remove_if_emptied(&list);
    }

    fn follow_constraint(&mut self, item: &Route, old: &Constraint, live: Option<&Constraint>) {
        match (old, live) {
            (_, Some(live)) if satisfies(live, old) => {}
            (Constraint::Check(_), Some(Constraint::Check(live))) => {
                self.set_sql(&item.key("check").key("expression"), &live.expression.0);
            }
            (Constraint::PrimaryKey(_), Some(Constraint::PrimaryKey(live))) => {
                let key = item.key("primary_key");
                let columns = if self.is_mapping(&key) { key.key("columns") } else { key.clone() };
                self.follow_columns(&columns, &live.columns);
                self.follow_key_name(&key, live.name.as_deref());
            }
            (Constraint::ForeignKey(old), Some(Constraint::ForeignKey(live))) => {
                let key = item.key("foreign_key");
                self.follow_columns(&key.key("columns"), &live.columns);
                self.follow_name(&key.key("references"), &old.references, &live.references);
                self.follow_columns(&key.key("referenced_columns"), &live.referenced_columns);
                self.follow_key_name(&key, live.name.as_deref());
            }
            _ => self.editor.remove(item),
        }
    }

    /// A key without a name stays without one.
    fn follow_key_name(&mut self, key: &Route, live: Option<&str>) {
        let name = key.key("name");
        if let (Some(_), Some(live)) = (self.editor.get(&name), live) {
            self.follow_word(&name, live);
        }
    }
}

fn undeclared<'a>(declared: &Table, live: &'a Table) -> impl Iterator<Item = &'a Constraint> {
    let paired: Vec<_> =
        declared.constraints.iter().filter_map(|it| counterpart(it, declared, live)).collect();
    let has_any = !declared.constraints.is_empty();
    live.constraints.iter().filter(move |constraint| has_any && !paired.contains(constraint))
}

/// The live constraint that `constraint` stands for: the closest one that no other declared
/// constraint is closer to.
fn counterpart<'a>(
    constraint: &Constraint,
    declared: &Table,
    live: &'a Table,
) -> Option<&'a Constraint> {
    let is_free = |candidate: &&Constraint| {
        let own = likeness(constraint, candidate, live);
        own.is_some()
            && declared.constraints.iter().all(|other| likeness(other, candidate, live) <= own)
    };
    live.constraints.iter().filter(is_free).max_by_key(|it| likeness(constraint, it, live))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Name,
    Subject,
    SubjectAndTarget,
    Whole,
}

fn likeness(declared: &Constraint, live: &Constraint, table: &Table) -> Option<Likeness> {
    let same_subject = Subject::from(declared) == Subject::from(live);
    let (Constraint::ForeignKey(a), Constraint::ForeignKey(b)) = (declared, live) else {
        return same_subject.then_some(Likeness::Subject);
    };
    match same_subject {
        true if satisfies(live, declared) => Some(Likeness::Whole),
        true if a.references == b.references => Some(Likeness::SubjectAndTarget),
        true => Some(Likeness::Subject),
        false => same_name(&declared.name_on(&table.name), &live.name_on(&table.name))
            .then_some(Likeness::Name),
    }
}
