//! What a table as a whole is compared for: its seed, its layout and its row filter.

use polder_spec::{Clustering, Seed, Table, property};

use super::{Differ, Need, actions, renamed, same_call};
use crate::{
    Action, Subject,
    fields::{Positions, fields_of, same_names},
    hash::seed_digest,
    moves::Moves,
};

impl Differ<'_> {
    pub(super) fn content_and_clustering(&mut self, wanted: &Table, live: &Table) {
        if let Some(seed) = &self.directives.seed {
            let digest = seed_digest(seed);
            if live.properties.get(property::SEED_DIGEST) != Some(&digest) {
                self.seed(seed, digest, wanted);
            }
        }
        let is_clustered_alike = match (&wanted.cluster_by, &live.cluster_by) {
            (Clustering::Columns(wanted), Clustering::Columns(live)) => same_names(wanted, live),
            (wanted, live) => wanted == live,
        };
        if !is_clustered_alike {
            let clustering = wanted.cluster_by.clone();
            self.act(Subject::Clustering, Action::ClusterBy { clustering });
        }
    }

    /// The columns, and what is built on them.
    pub(super) fn structure(&mut self, wanted: &Table, live: &Table) {
        self.columns(wanted, live);
        let moves = Moves::of(actions(&self.changes));
        let partitions = moves.remaining(&live.partitioned_by);
        let is_repartitioned = wanted_partitions(wanted, self.directives.states_partitioning)
            .is_some_and(|wanted| !same_names(wanted, &partitions));
        // Delta cannot drop a partition column in place.
        if is_repartitioned || partitions.len() < live.partitioned_by.len() {
            self.need(Subject::Partitioning, Need::Repartition);
        }
        for lost in live.constraints.iter().filter(|it| moves.constraint(it).is_none()) {
            self.notes.push(format!("The live {} goes with its column.", Subject::from(lost)));
        }
        self.primary_key(wanted, live);
        self.checks(wanted, live);
        let renamed = renamed(wanted.name.clone().into(), live, &self.changes);
        self.foreign_keys(wanted, renamed.as_ref().unwrap_or(live));
    }

    pub(super) fn row_filter(&mut self, wanted: &Table, live: &Table) {
        if let Some(filter) = &wanted.row_filter
            && !live.row_filter.as_ref().is_some_and(|live| same_call(live, filter))
        {
            self.act(Subject::RowFilter, Action::SetRowFilter { filter: filter.clone() });
        }
    }

    fn seed(&mut self, seed: &Seed, digest: String, wanted: &Table) {
        let positions = Positions::of(fields_of(&wanted.columns));
        let types = (seed.columns.iter())
            .filter_map(|name| Some(wanted.columns[positions.get(name)?].field.data_type.clone()))
            .collect();
        self.act(Subject::Seed, Action::LoadSeed { seed: seed.clone(), types });
        let key = property::SEED_DIGEST.to_owned();
        self.act(Subject::Seed, Action::SetProperty { key, value: digest });
    }
}

/// `None` if the spec leaves partitioning alone.
pub fn wanted_partitions(wanted: &Table, is_stated: bool) -> Option<&[String]> {
    let is_implied = !wanted.partitioned_by.is_empty() || wanted.cluster_by != Clustering::None;
    (is_stated || is_implied).then_some(&wanted.partitioned_by)
}
