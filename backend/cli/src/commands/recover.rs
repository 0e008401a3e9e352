//! `polder recover`: the way back in when no administrator can sign in.

use crate::{
    exit::{Exit, Outcome},
    installation::DataDir,
    output,
};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Whom to make an administrator. An account is created if there is none
    email: String,

    #[command(flatten)]
    data_dir: DataDir,
}

pub async fn run(Args { email, data_dir }: Args) -> Outcome {
    let token = data_dir.in_terminal(async |terminal| terminal.recover(&email).await).await?;
    output::print(&format!(
        "{email} is an administrator, and passwords are switched on.\n\
         To choose one, open this path at Polder's address. It works once.\n\n  /welcome#{}\n",
        token.expose()
    ))?;
    Ok(Exit::Success)
}
