use std::path::PathBuf;

use anyhow::Result;
use polder_spec::{
    Files,
    maintenance::{self, STANDARD_ENVIRONMENTS},
};

use crate::{
    checkout::{Checkout, ProjectArgs},
    exit::{Exit, Outcome},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// Check these specs, maintenance files or folders, instead of the project's
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(Args { paths, project }: Args) -> Outcome {
    let target = project.target.as_deref();
    let (specs, jobs) = if paths.is_empty() {
        check(&project.require()?, target)?
    } else {
        check_only(&paths, project.find()?, target)?
    };
    let checked = match (output::count(specs, "spec"), output::count(jobs, "job")) {
        (specs, _) if jobs == 0 => specs,
        (_, jobs) if specs == 0 => jobs,
        (specs, jobs) => format!("{specs} and {jobs}"),
    };
    output::print(&format!("No errors in {checked}.\n"))?;
    Ok(Exit::Success)
}

/// Returns how many specs and jobs there are.
fn check(checkout: &Checkout, target: Option<&str>) -> Result<(usize, usize)> {
    let specs = checkout.validate(target)?;
    Ok((specs.specs.len(), specs.jobs.len()))
}

fn check_only(
    paths: &[PathBuf],
    found: Option<Checkout>,
    target: Option<&str>,
) -> Result<(usize, usize)> {
    let has_project = found.is_some();
    let mut checkout = found.unwrap_or_else(Checkout::implicit);
    let (files, project) = (&checkout.files, &mut checkout.project);
    let paths = files.relatives(paths)?;
    let under = paths.iter().flat_map(|path| files.walk(path).unwrap_or_default());
    let is_yaml = |file: &String| {
        let name = file.to_lowercase();
        paths.contains(file) || name.ends_with(".yml") || name.ends_with(".yaml")
    };
    let with_jobs = under.filter(is_yaml).filter(|file| maintenance::holds_jobs(files, file));
    project.maintenance_paths = with_jobs.collect();
    if project.maintenance_paths.is_empty() {
        project.spec_paths = paths;
        return check(&checkout, target);
    }
    // Jobs are checked against all of the project's specs.
    project.spec_paths.extend(paths);
    if has_project {
        return check(&checkout, target);
    }
    let environments = target.map_or(STANDARD_ENVIRONMENTS.to_vec(), |target| vec![target]);
    let jobs = checkout.jobs_alone(&checkout.project.maintenance_paths, &environments)?;
    Ok((checkout.specs_if_any(None)?.specs.len(), jobs.len()))
}
