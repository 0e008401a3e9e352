use std::path::PathBuf;

use crate::{
    exit::{Exit, Outcome},
    output::{OutputArgs, SavedPlan},
};

#[derive(clap::Args)]
pub struct Args {
    /// A file that `polder plan -o` wrote
    plan: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args) -> Outcome {
    args.output.emit(&SavedPlan::read(&args.plan)?)?;
    Ok(Exit::Success)
}
