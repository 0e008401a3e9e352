//! One object's steps as they are written down, with the object as they will have left it.

use std::mem;

use polder_spec::{
    Clustering, Constraint, Directives, Entries, Kind, Name, Object, ObjectName, Table, property,
};
use strum::IntoEnumIterator;

use super::wording;
use crate::{
    Action, Feature, LiveObject, Platform, Reshaping, Risk, Step, Support,
    apply::Draft,
    diff::{self, Change, Diff, Rules},
    fields::{holds_timestamp_ntz, needs_column_mapping},
    sql,
};

pub struct Context<'a> {
    pub platform: &'a dyn Platform,
    /// What ends the names of backups, if they are asked for.
    pub backup_tag: Option<String>,
}

pub struct Script<'a> {
    platform: &'a dyn Platform,
    kind: Kind,
    draft: Draft,
    is_new: bool,
    /// Set once a step cannot run, after which the draft is only a guess.
    is_stuck: bool,
    /// Until the backup is made.
    backup: Option<ObjectName>,
    /// The features that the spec's own properties turn off.
    forbidden: Vec<Feature>,
    foreign_keys: Vec<Action>,
    steps: Vec<Step>,
}

impl<'a> Script<'a> {
    pub fn new(name: Name, kind: Kind, live: Option<&LiveObject>, context: &'a Context) -> Self {
        let tag = context.backup_tag.as_ref().filter(|_| kind == Kind::Table && live.is_some());
        Self {
            platform: context.platform,
            kind,
            is_new: live.is_none(),
            is_stuck: false,
            backup: tag.and_then(|tag| sibling(name.as_object()?, &format!("backup_{tag}"))),
            draft: Draft::new(name, live.cloned()),
            forbidden: Vec::new(),
            foreign_keys: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// A plan that turned on what the spec turns off would never come out empty.
    pub fn heed_properties(&mut self, diff: &Diff) {
        let Some(declared) = diff.wanted.properties() else { return };
        let is_forbidden = |feature: &Feature| {
            let (key, _) = feature.property();
            (declared.contains_key(key) && !feature.is_on(declared))
                || diff.spec.directives.removed_properties.contains(key)
        };
        self.forbidden = Feature::iter().filter(is_forbidden).collect();
    }

    /// Adds the step for `action`, after those for its prerequisites. A foreign key waits for
    /// [`Script::add_foreign_keys`].
    pub fn push(&mut self, action: Action) {
        if let Action::AddConstraint { constraint: Constraint::ForeignKey(_) } = action {
            return self.foreign_keys.push(action);
        }
        for feature in prerequisites(&action, self.reshaping()) {
            self.require(feature);
        }
        self.add(self.step(action));
    }

    /// Adds the step that turns `feature` on, unless it is on.
    pub fn require(&mut self, feature: Feature) {
        if !self.properties().is_some_and(|properties| feature.is_on(properties)) {
            self.add(self.step(Action::Enable { feature }));
        }
    }

    pub fn extend(&mut self, actions: impl IntoIterator<Item = Action>) {
        actions.into_iter().for_each(|action| self.push(action));
    }

    pub fn add_foreign_keys(&mut self) {
        for action in mem::take(&mut self.foreign_keys) {
            self.add(self.step(action));
        }
    }

    /// The step for `action` as it usually is, for [`Script::add`].
    pub fn step(&self, action: Action) -> Step {
        let step = Step {
            object: self.draft.name().clone(),
            kind: self.kind,
            risk: self.risk(&action),
            summary: wording::summary(&action, self.kind),
            cost: wording::cost(&action, self.kind, self.is_new, self.reshaping()),
            sql: sql::statement(self.draft.name(), self.kind, &action),
            blocked: None,
            recorded_only: false,
            action,
        };
        match self.obstacle(&step.action) {
            Some(cause) => step.without_sql(cause),
            None => step,
        }
    }

    pub fn add(&mut self, mut step: Step) {
        if step.risk >= Risk::Rewrite
            && let Some(to) = self.backup.take()
        {
            self.add(self.step(Action::Clone { to }));
        }
        let support = self.support(&step.action);
        if let Err(mismatch) = self.draft.apply(&step.action)
            && !self.is_stuck
            && step.blocked.is_none()
        {
            step = step.without_sql(mismatch.to_string());
        }
        match (support, &step.action) {
            _ if step.blocked.is_some() => self.is_stuck = true,
            (Support::Blocked(cause), _) => step.blocked = Some(cause),
            (_, Action::Create { object }) if self.kind == Kind::Table => {
                step.cost.extend(object.as_table().and_then(|table| self.recorded_parts(table)));
            }
            (Support::RecordedOnly, action) => {
                step.cost = wording::recorded_cost(action, self.kind);
                step.recorded_only = true;
            }
            (Support::RunsWithCaveat(caveat), _) => step.cost.extend([" ", &caveat]),
            (Support::Runs, _) => {}
        }
        self.steps.push(step);
    }

    /// What still separates the object from `wanted`, after the steps so far.
    pub fn remaining(&self, wanted: &Object, directives: &Directives, rules: Rules) -> Vec<Change> {
        let live = self.draft.object();
        live.map(|live| diff::compare(wanted, &live.shape, directives, rules)).unwrap_or_default()
    }

    pub fn reshaping(&self) -> Reshaping {
        self.platform.reshaping()
    }

    /// What would keep rows or values from a query that reads the table.
    pub fn protection(&self) -> Option<String> {
        let (object, table) = (self.draft.object()?, self.table()?);
        let masked = table.columns.iter().find(|column| column.mask.is_some());
        let protection = (masked.map(|column| format!("a mask on {}", column.field.name)))
            .or_else(|| table.row_filter.as_ref().map(|_| "a row filter".to_owned()))
            .or_else(|| object.policies.first().map(|policy| format!("the policy {policy}")))?;
        Some(format!(
            "the table has {protection}, so the statement would see only what the applying \
             principal sees"
        ))
    }

    pub fn table(&self) -> Option<&Table> {
        self.draft.object()?.shape.as_table()
    }

    pub fn take_steps(&mut self) -> Vec<Step> {
        mem::take(&mut self.steps)
    }

    pub fn into_outcome(self) -> Option<LiveObject> {
        self.draft.into_object()
    }

    fn properties(&self) -> Option<&Entries> {
        self.draft.object()?.shape.properties()
    }

    fn support(&self, action: &Action) -> Support {
        self.platform.support(self.kind, action, self.draft.object())
    }

    fn risk(&self, action: &Action) -> Risk {
        match action {
            Action::Enable { .. } => Risk::Feature,
            // Here no `Enable` would ever show it.
            _ if self.reshaping() == Reshaping::OneCommit
                && turns_on_column_mapping(action)
                && !self.properties().is_some_and(property::has_column_mapping) =>
            {
                Risk::Feature
            }
            Action::LoadSeed { .. } if !self.is_new => Risk::Destructive,
            Action::Drop | Action::DropField { .. } | Action::Restore { .. } => Risk::Destructive,
            Action::LoadSeed { .. }
            | Action::Backfill { .. }
            | Action::SetGeneration { .. }
            | Action::Rewrite { .. }
            | Action::StageRewrite { .. }
            | Action::ReplaceTable { .. } => Risk::Rewrite,
            _ => Risk::Meta,
        }
    }

    /// Why no statement can do it, on any engine.
    fn obstacle(&self, action: &Action) -> Option<String> {
        match action {
            Action::SetGeneration { .. } => Some(
                "Delta sets an identity or a generation expression only when it creates a table"
                    .to_owned(),
            ),
            Action::Backfill { .. } | Action::Clone { .. } => self.protection(),
            Action::Enable { feature } if self.forbidden.contains(feature) => Some(format!(
                "the next step needs {feature}, which the spec's {} turns off",
                feature.property().0
            )),
            _ => None,
        }
    }

    /// A sentence on what a new table's `CREATE` states and the engine only writes down.
    fn recorded_parts(&self, table: &Table) -> Option<String> {
        let key = table.constraints.first().cloned();
        let clustering = Some(table.cluster_by.clone()).filter(|it| *it != Clustering::None);
        let parts = [
            ("the primary key", key.map(|constraint| Action::AddConstraint { constraint })),
            ("the clustering", clustering.map(|clustering| Action::ClusterBy { clustering })),
        ];
        let is_recorded = |action: &Action| self.support(action) == Support::RecordedOnly;
        let recorded: Vec<&str> = (parts.iter())
            .filter_map(|(part, action)| action.as_ref().is_some_and(is_recorded).then_some(*part))
            .collect();
        (!recorded.is_empty())
            .then(|| format!(" {}: {}.", wording::RECORDED, recorded.join(" and ")))
    }
}

impl Step {
    pub(crate) fn without_sql(self, cause: String) -> Self {
        Self { sql: None, blocked: Some(cause), ..self }
    }
}

/// The name of a table that Polder makes beside `table`.
pub fn sibling(table: &ObjectName, purpose: &str) -> Option<ObjectName> {
    table.schema().join(&format!("{}__deltaplan_{purpose}", table.name())).ok()
}

pub fn turns_on_column_mapping(action: &Action) -> bool {
    matches!(action, Action::SetProperty { key, value }
        if key == property::COLUMN_MAPPING_MODE && !value.eq_ignore_ascii_case("none"))
}

fn prerequisites(action: &Action, reshaping: Reshaping) -> Vec<Feature> {
    let when = |is_needed: bool, feature| is_needed.then_some(feature);
    let needed = match action {
        Action::AddField { field, .. } => [
            when(holds_timestamp_ntz(&field.data_type), Feature::TimestampNtz),
            when(needs_column_mapping(field), Feature::ColumnMapping),
        ],
        Action::Widen { to, .. } => {
            [Some(Feature::TypeWidening), when(holds_timestamp_ntz(to), Feature::TimestampNtz)]
        }
        Action::RenameField { .. } | Action::DropField { .. } => {
            [Some(Feature::ColumnMapping), None]
        }
        Action::SetDefault { default: Some(_), .. } => [Some(Feature::ColumnDefaults), None],
        _ => [None, None],
    };
    // A rewrite can stand in for the other features, but not for what a new column needs.
    let applies = reshaping == Reshaping::Features || matches!(action, Action::AddField { .. });
    needed.into_iter().flatten().filter(|_| applies).collect()
}
