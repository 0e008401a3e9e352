//! What an environment's page says first: what is broken, then what needs someone.

use leptos::prelude::*;
use polder_api::{Environment, EnvironmentId, ObjectCounts, PlanStatus, PlanSummary, TaskState};

use crate::components::*;
use crate::directory::Directory;
use crate::{address, words};

#[component]
pub fn Verdict(environment: Memo<Environment>, is_on_drift_tab: Memo<bool>) -> impl IntoView {
    let Environment { id, project_id, .. } = environment.get_untracked();
    let directory = Directory::current();
    let scan =
        Signal::derive(move || environment.read().last_scan.as_ref().map(|scan| scan.task.clone()));
    let refusal = Memo::new(move |_| environment.read().can_read.reason().map(str::to_owned));
    // After a failed scan the counts are old, and must not pass for good news.
    let counts = Memo::new(move |_| {
        let has_failed = scan.get().is_some_and(|scan| scan.state == TaskState::Failed);
        (!has_failed).then(|| environment.read().counts)
    });
    let plan = Memo::new(move |_| environment.read().last_plan.clone());
    let is_held_back = Memo::new(move |_| {
        let target = environment.read().target.clone();
        let latest =
            directory.project(project_id, |project| project.latest_revision.clone()).flatten();
        latest.is_some_and(|latest| !latest.targets.iter().any(|it| it.name == target && it.valid))
    });
    let revision = move || {
        let (title, detail) = match refusal.get() {
            Some(reason) => ("Nothing can be planned or scanned yet", reason),
            None if is_held_back.get() => (
                "The latest commit is not valid for this target",
                "This environment stays on the last revision that was.".to_owned(),
            ),
            None => return None,
        };
        let href = address::project(project_id);
        let actions = move || view! { <LinkButton label="Open the project" href /> };
        Some(view! { <Notice tone=Tone::Warning title detail=Some(detail) actions /> })
    };
    view! {
        <div class="stack notices">
            {revision}
            <TaskNotice task=scan running="Scanning for drift" failed="The last scan failed" />
            {move || plan.get().and_then(open_plan)}
            {move || counts.get().map(|counts| objects(id, counts, is_on_drift_tab.get()))}
        </div>
    }
}

fn open_plan(plan: PlanSummary) -> Option<impl IntoView> {
    let (tone, state, label) = match plan.status {
        PlanStatus::AwaitingApproval if plan.step_counts.blocked > 0 => {
            (Tone::Warning, "has steps that cannot run", "See why")
        }
        PlanStatus::AwaitingApproval => (Tone::Accent, "is waiting for approval", "Review it"),
        PlanStatus::Approved => (Tone::Accent, "is approved and not yet applied", "Open it"),
        PlanStatus::Applying => (Tone::Accent, "is being applied", "Watch it"),
        PlanStatus::ApplyFailed => (Tone::Danger, "stopped partway", "See what ran"),
        _ => return None,
    };
    let actions =
        move || view! { <LinkButton label href=address::plan(plan.environment_id, plan.id) /> };
    let glyph = Look::from(plan.status).glyph;
    Some(view! { <Notice tone glyph title=format!("Plan {} {state}", plan.number) actions /> })
}

fn objects(id: EnvironmentId, counts: ObjectCounts, is_on_drift_tab: bool) -> impl IntoView {
    let objects = |count| words::count(count, "object");
    let link = |label, href| move || view! { <LinkButton label href /> };
    let not_read = (counts.not_read > 0).then(|| {
        let actions = link("See why", format!("{}?state=not_read", address::environment(id)));
        view! {
            <Notice
                tone=Tone::Danger
                title=format!("{} could not be read", objects(counts.not_read))
                actions
            />
        }
    });
    let differences = if counts.drifted > 0 {
        let title = format!("{} changed outside Polder", objects(counts.drifted));
        let actions = move || (!is_on_drift_tab).then(link("Review the drift", address::drift(id)));
        let advice = "Adopt the change into the spec, or plan to put it back.";
        view! {
            <Notice tone=Tone::Warning title actions>
                {advice}
            </Notice>
        }
        .into_any()
    } else if counts.pending > 0 {
        let title = format!("No drift, and {} waiting for an apply", objects(counts.pending));
        view! {
            <Notice tone=Tone::Neutral title>
                "The specs are ahead of what is live."
            </Notice>
        }
        .into_any()
    } else if counts.in_sync > 0 && counts.not_read == 0 {
        view! { <Notice tone=Tone::Good title="Everything matches its spec" /> }.into_any()
    } else {
        ().into_any()
    };
    (not_read, differences)
}
