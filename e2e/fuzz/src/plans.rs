//! What must hold for any specs that load, and for any saved plan that can be read.

use polder_planner::{
    Action, Databricks, LiveState, Options, Plan,
    adopt::adopt,
    import::{Format, import},
    render, review, simulate,
};
use polder_spec::{Declaration, SpecSet};

use crate::{projects, values::survives_json};

const SPEC: &str = "tables/spec.yml";

pub fn create(specs: &SpecSet) {
    converges(specs, LiveState::default());
    let Ok(live) = simulate(specs) else { return };
    for spec in &specs.specs {
        for format in [Format::Yaml, Format::Sql] {
            import(spec.name().schema(), &live, specs, format);
        }
    }
}

/// Two specs with a line of `---` between them: what is live, and what is wanted.
pub fn change(text: &str) {
    let Some((before, after)) = text.split_once("\n---\n") else { return };
    let Some(before) = projects::load(&projects::files(&[(SPEC, before)])) else { return };
    let files = projects::files(&[(SPEC, after)]);
    let (Some(specs), Ok(live)) = (projects::load(&files), simulate(&before)) else { return };
    for spec in &specs.specs {
        // It reads its own edit back, and refuses one that came out wrong.
        if let Some(change) =
            adopt(spec, &specs, &files, &live, &|_| true).ok().and_then(|it| it.change)
        {
            assert!(change.patch().contains(SPEC));
        }
    }
    converges(&specs, live);
}

pub fn saved(text: &str) {
    if let Ok(plan) = serde_json::from_str(text) {
        show(&plan);
    }
}

/// A plan's steps fit what is live, and leave nothing to do.
fn converges(specs: &SpecSet, mut live: LiveState) {
    let plan = |live: &_| polder_planner::plan(specs, live, &Databricks, &Options::default());
    let Ok(first) = plan(&live) else { return };
    show(&first);
    review::broken_views(&first, specs, &live);
    let is_governed =
        specs.specs.iter().any(|it| matches!(it.declaration, Declaration::Governed(_)));
    if is_governed || first.steps.iter().any(|step| step.blocked.is_some()) {
        return;
    }
    for step in &first.steps {
        let source = match &step.action {
            Action::RenameTable { from } => from.clone().into(),
            _ => step.object.clone(),
        };
        let before = live.get(&source).map(|it| it.shape.clone());
        live.objects.remove(&source);
        if let Some(after) = step.action.apply_to(&step.object, before).unwrap() {
            live.insert(after);
        }
    }
    assert_eq!(plan(&live).unwrap().steps, []);
}

fn show(plan: &Plan) {
    survives_json(plan);
    plan.hash();
    render::text(plan);
    render::markdown(plan);
    assert!(!render::html(plan).contains("<script"));
    review::outline(&plan.differences);
    review::groups(&plan.steps);
    plan.steps.iter().for_each(|step| drop(review::removals(step)));
}
