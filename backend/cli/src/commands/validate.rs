use std::path::PathBuf;

use anyhow::Result;

use crate::{
    checkout::{Checkout, ProjectArgs},
    exit::{Exit, Outcome},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// Check these files or folders, instead of the project's specs
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(Args { paths, project }: Args) -> Outcome {
    let checkout = if paths.is_empty() {
        project.require()?
    } else {
        let mut checkout = project.find()?.unwrap_or_else(Checkout::implicit);
        let paths = paths.iter().map(|path| checkout.files.relative(path));
        checkout.project.spec_paths = paths.collect::<Result<_>>()?;
        checkout
    };
    let specs = checkout.validate(project.target.as_deref())?;
    output::print(&format!("No errors in {}.\n", output::count(specs.specs.len(), "spec")))?;
    Ok(Exit::Success)
}
