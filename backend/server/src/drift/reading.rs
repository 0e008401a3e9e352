//! One read of an environment. A scan, a plan and a finished apply each take one and record it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, SubsecRound, Utc};
use polder_api::{NOT_YET, ObjectCounts, ObjectState, RevisionId};
use polder_engine::{Planned, PlanningError};
use polder_planner::{LiveState, Plan, PlanError};
use polder_spec::{Name, Spec, SpecSet};
use sea_orm::{
    ColumnTrait, DatabaseTransaction, EntityTrait, IntoActiveModel, Iterable, QueryFilter,
    QuerySelect, QueryTrait, sea_query::OnConflict,
};

use super::{
    access_period,
    attribution::{self, Attributions},
    baseline, finding, live_state, news,
    novelty::Novelty,
    object,
    survey::Survey,
};
use crate::{
    Context,
    db::{self, Change, Stored},
    environments::Environment,
    error::Result,
    plans::{OpenPlans, StalePlans},
    revisions::Source,
    tasks::Attempt,
    wording::count,
};

pub(crate) struct Reading {
    pub plan: Plan,
    /// As it was when the read began.
    pub(super) environment: Environment,
    pub(super) started_at: DateTime<Utc>,
    pub specs: SpecSet,
    pub live: LiveState,
    pub(super) attributions: Attributions,
    revision: RevisionId,
    novelty: Novelty,
    stale_plans: StalePlans,
}

impl Reading {
    pub async fn take(
        context: &Context,
        attempt: &Attempt,
        environment: &Environment,
        revision: RevisionId,
    ) -> anyhow::Result<Self> {
        let Source { specs, .. } = Source::load(&context.db, revision, &environment.target).await?;
        attempt
            .log(&format!("Comparing {} with what is live.", count(specs.specs.len(), "spec")))
            .await?;
        let engine = environment.engine(context).await?;
        let open_plans = OpenPlans::of(&context.db, environment).await?;
        let started_at = Utc::now().trunc_subsecs(6);
        let earlier = live_state::to_build_on(&context.db, environment.id).await?;
        let Planned { plan, live } =
            polder_engine::plan_since(&*engine, &specs, &environment.planner_options(), &earlier)
                .await
                .map_err(planning_failure)?;
        let novelty = match environment.read_revision_id == Some(revision) {
            true => Novelty::since(earlier, &live),
            false => Novelty::Shapes,
        };
        let stale_plans = open_plans.compare(&context.db, &*engine, revision, &live).await?;
        let mut attributions = Attributions::new();
        if !plan.differences.is_empty() {
            let baselines = if novelty == Novelty::Shapes {
                let mut baselines = baseline::all(&context.db, environment.id).await?;
                baselines.advance(&specs, &live);
                baselines
            } else {
                baseline::behind(&context.db, environment.id, &plan.differences).await?
            };
            let known = finding::known(&context.db, environment.id).await?;
            attributions =
                attribution::look_up(&*engine, &specs, &plan.differences, &baselines, &known).await;
        }
        Ok(Self {
            plan,
            attributions,
            environment: environment.clone(),
            started_at,
            specs,
            live,
            revision,
            novelty,
            stale_plans,
        })
    }

    pub fn version(&self, table: &Name) -> Option<u64> {
        self.live.get(table)?.version
    }

    pub(super) fn specs_by_name(&self) -> BTreeMap<Name, &Spec> {
        self.specs.specs.iter().map(|spec| (spec.name(), spec)).collect()
    }

    /// The live objects that have no spec.
    pub fn unmanaged(&self) -> impl Iterator<Item = &Name> {
        let declared: BTreeSet<Name> = self.specs.specs.iter().map(|spec| spec.name()).collect();
        self.plan
            .unmanaged
            .iter()
            .map(|remark| &remark.object)
            .filter(move |name| !declared.contains(name))
    }

    /// Makes this the locked environment's state, unless something newer is known.
    pub async fn record(
        &self,
        change: &mut Change,
        environment: &mut Environment,
    ) -> Result<ObjectCounts> {
        let is_superseded = environment.read_at.is_some_and(|newest| newest > self.started_at);
        if is_superseded || !environment.reads_like(&self.environment) {
            return Ok(*environment.counts);
        }
        let (db, id) = (&**change, environment.id);
        let follows_its_earlier = environment.read_at == self.environment.read_at;
        let novelty = if follows_its_earlier { self.novelty } else { Novelty::Shapes };
        let baselines = match novelty {
            Novelty::Shapes => baseline::advance(db, id, &self.specs, &self.live).await?,
            _ => baseline::behind(db, id, &self.plan.differences).await?,
        };
        let survey = Survey::new(self, baselines, &access_period::advance(db, self).await?);
        // A setting can change the states of the same shapes.
        if novelty == Novelty::Shapes || survey.counts() != *environment.counts {
            self.store_objects(db, &survey).await?;
        }
        if novelty != Novelty::Nothing {
            live_state::store(db, id, &self.live).await?;
        }
        environment.counts = Stored(survey.counts());
        (environment.read_at, environment.read_revision_id) =
            (Some(self.started_at), Some(self.revision));
        change.save(environment).await?;
        let known = finding::known(&**change, environment.id).await?;
        if let Some(event) = news::event(environment, &survey.findings, &known) {
            change.audit(event);
        }
        let findings = survey.findings.into_iter().map(|it| it.continuing(&known));
        self.store_findings(change, findings.collect()).await?;
        self.stale_plans.mark(change, environment).await?;
        Ok(*environment.counts)
    }

    async fn store_objects(&self, db: &DatabaseTransaction, survey: &Survey) -> Result<()> {
        use object::{Column, Entity};
        let mut replace = OnConflict::columns([Column::EnvironmentId, Column::Name]);
        let rows = survey.objects(self).map(IntoActiveModel::into_active_model);
        db::upsert(db, rows, replace.update_columns(Column::iter())).await?;
        let own = Entity::delete_many().filter(Column::EnvironmentId.eq(self.environment.id));
        own.filter(Column::ReadAt.ne(self.started_at)).exec(db).await?;
        Ok(())
    }

    /// A finding lasts while its object is not read.
    async fn store_findings(
        &self,
        db: &DatabaseTransaction,
        findings: Vec<finding::Model>,
    ) -> Result<()> {
        use finding::{Column, Entity};
        let mut refresh =
            OnConflict::columns([Column::EnvironmentId, Column::Object, Column::Subject]);
        refresh.update_columns(Column::iter());
        db::upsert(db, findings.into_iter().map(IntoActiveModel::into_active_model), &refresh)
            .await?;
        let not_read = object::Entity::find()
            .select_only()
            .column(object::Column::Name)
            .filter(object::Column::EnvironmentId.eq(self.environment.id))
            .filter(object::Column::State.eq(ObjectState::NotRead));
        Entity::delete_many()
            .filter(Column::EnvironmentId.eq(self.environment.id))
            .filter(Column::LastSeenAt.ne(self.started_at))
            .filter(Column::Object.not_in_subquery(not_read.into_query()))
            .exec(db)
            .await?;
        Ok(())
    }
}

/// The command line has an exit code of its own for "not yet".
fn planning_failure(cause: PlanningError) -> anyhow::Error {
    match cause {
        PlanningError::Plan(PlanError::NotYet(what)) => anyhow::anyhow!("{NOT_YET}: {what}"),
        other => other.into(),
    }
}
