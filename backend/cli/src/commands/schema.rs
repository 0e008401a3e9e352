use polder_spec::json_schema;

use crate::{
    exit::{Exit, Outcome},
    output,
};

#[derive(clap::Args)]
pub struct Args {
    /// Which kind of file to describe
    #[arg(value_enum, default_value_t = File::Spec)]
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    Spec,
    Project,
    Maintenance,
}

pub fn run(args: &Args) -> Outcome {
    let schema = match args.file {
        File::Spec => json_schema::spec(),
        File::Project => json_schema::project(),
        File::Maintenance => json_schema::maintenance(),
    };
    output::print(&output::json(&schema)?)?;
    Ok(Exit::Success)
}
