//! Turns one object's changes into ordered steps.

mod alter;
mod create;
mod dependents;
mod one_commit;
mod projection;
mod script;
mod staged;
mod wording;

use polder_spec::{FieldPath, Table};

pub use script::{Context, Script};
pub use wording::summary;

use crate::{
    Action, Reshaping,
    diff::{Diff, Need, actions},
};

/// The steps for an object that has changes.
pub fn script<'a>(diff: &Diff, context: &'a Context) -> Script<'a> {
    let mut script = Script::new(diff.spec.name(), diff.spec.kind(), diff.live, context);
    script.heed_properties(diff);
    let needs = |is_meant: fn(&Need) -> bool| diff.changes.iter().any(|it| is_meant(&it.need));
    let live_table = diff.live.and_then(|live| live.shape.as_table());
    let (Some(wanted), Some(live)) = (diff.wanted.as_table(), live_table) else {
        match diff.live {
            None => create::create(&mut script, diff),
            Some(live) if needs(|need| matches!(need, Need::Replacement)) => {
                create::replace(&mut script, diff, &live.shape);
            }
            Some(_) => script.extend(actions(&diff.changes).cloned()),
        }
        return script;
    };
    let table = TableDiff { diff, wanted, live };
    let must_rewrite = needs(|need| matches!(need, Need::Conversion(_) | Need::Repartition));
    match context.platform.reshaping() {
        Reshaping::Features if must_rewrite => staged::rewrite(&mut script, &table),
        Reshaping::OneCommit if must_rewrite || !one_commit::works_in_place(&table) => {
            one_commit::rewrite(&mut script, &table);
        }
        Reshaping::Features | Reshaping::OneCommit => alter::in_place(&mut script, &table),
    }
    script
}

/// The changes to a table that exists.
struct TableDiff<'a> {
    diff: &'a Diff<'a>,
    wanted: &'a Table,
    live: &'a Table,
}

impl<'a> TableDiff<'a> {
    fn actions(&self) -> impl Iterator<Item = &'a Action> + Clone + use<'a> {
        actions(&self.diff.changes)
    }

    /// The columns and fields whose values are lost.
    fn dropped(&self) -> Vec<&'a FieldPath> {
        let path = |action: &'a Action| match action {
            Action::DropField { path } => Some(path),
            _ => None,
        };
        self.actions().filter_map(path).collect()
    }
}
