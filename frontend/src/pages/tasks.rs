//! What the workers are doing and have done.

use icondata_lu as lu;
use leptos::prelude::*;
use polder_api::{Stamp, Task, TaskFilter, TaskId, TaskKind, TaskState};
use strum::IntoEnumIterator;

use crate::address::{self, CURSOR, Parameter};
use crate::components::*;
use crate::directory::Directory;
use crate::remote::Remote;
use crate::{client, looks};

pub fn tasks() -> AnyView {
    let directory = Directory::current();
    let (project, environment) = (Parameter::new("project"), Parameter::new("environment"));
    let (kind, state, cursor) =
        (Parameter::new("kind"), Parameter::new("state"), Parameter::new(CURSOR));
    let filter = move || TaskFilter {
        project: project.get(),
        environment: environment.get(),
        kind: kind.get(),
        state: state.get(),
    };
    let remote = Remote::new(move || client::tasks(filter(), cursor.get()));
    let kinds: Vec<_> =
        TaskKind::iter().map(|kind| (kind, looks::task_name(kind).to_owned())).collect();
    let states: Vec<_> =
        TaskState::iter().map(|state| (state, Look::from(state).label.to_owned())).collect();
    let is_filtered = Signal::derive(move || filter() != TaskFilter::default());
    let text = "Create a project, and its first sync will show up here.";
    let empty = move || view! { <Empty glyph=lu::LuActivity title="No tasks yet" text /> };
    view! {
        <Page
            title="Tasks"
            about=|| "Every sync, plan, apply, scan, export and maintenance run, with its log."
        >
            <div class="toolbar">
                <SelectFilter label="State" any="Any state" parameter=state choices=states />
                <SelectFilter label="Kind" any="Any kind" parameter=kind choices=kinds />
                <PlaceFilters project environment />
            </div>
            <Listing
                label="Tasks"
                columns=&["Task", "State", "Requested", "Took"]
                remote
                empty
                is_filtered
                children=move |task| cells(directory, task)
            />
        </Page>
    }
    .into_any()
}

pub fn task(id: TaskId) -> AnyView {
    view! { <Loaded remote=Remote::new(move || client::task(id)) children=page /> }.into_any()
}

fn cells(directory: Directory, task: Task) -> impl IntoView {
    let stamp = requested(&task);
    view! {
        <td class="main">
            <a class="row-link" href=address::task(task.id)>
                {looks::task_name(task.kind)}
            </a>
            <span class="muted">{directory.place(task.project_id, task.environment_id)}</span>
            {task.error.clone().map(|error| view! { <p class="muted">{error}</p> })}
        </td>
        <td>
            <Status look=task.state />
        </td>
        <td class="muted">
            <Byline stamp verb="·" />
        </td>
        <td class="muted end">
            <TaskDuration task />
        </td>
    }
}

fn page(task: Memo<Task>) -> impl IntoView {
    let first = task.get_untracked();
    let stamp = requested(&first);
    let state = Memo::new(move |_| (task.read().state, task.read().error.clone()));
    let attempt = move || {
        let attempt = task.read().attempt;
        (attempt > 1)
            .then(|| view! { <span>{format!("Attempt {attempt}, after a worker was lost")}</span> })
    };
    let subject = subject(&first);
    view! {
        <Page
            title=looks::task_name(first.kind)
            crumbs=Directory::current().trail(first.project_id, first.environment_id)
            badge=move || move || view! { <Badge look=state.read().0 /> }
            about=move || {
                view! {
                    <Byline stamp verb="asked for this" />
                    {attempt}
                }
            }
            actions=move || subject.map(|(label, href)| view! { <LinkButton label href /> })
        >
            {move || state.get().1.map(|title| view! { <Notice tone=Tone::Danger title /> })}
            <TaskPanel task=Signal::derive(move || Some(task.get())) open=true />
        </Page>
    }
}

/// A link to what the task works on.
fn subject(task: &Task) -> Option<(&'static str, String)> {
    let environment = task.environment_id?;
    let links = [
        task.plan_id.map(|id| ("Open the plan", address::plan(environment, id))),
        task.proposal_id.map(|id| ("Open the proposal", address::proposal(environment, id))),
        task.run_id.map(|id| ("Open the run", address::run(environment, id))),
        task.intervention_id.map(|id| ("Open the review", address::intervention(environment, id))),
    ];
    links.into_iter().flatten().next()
}

fn requested(task: &Task) -> Stamp {
    Stamp { by: task.requested_by.clone(), at: task.created_at }
}
