use polder_delta::lake::Lock;

use crate::{
    checkout::Checkout,
    exit::{Exit, Outcome},
    live::ConnectionArgs,
    output,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: ConnectionArgs,
}

pub async fn run(Args { connection }: Args) -> Outcome {
    let (checkout, target) = match (connection.project.find()?, connection.project.target.clone()) {
        // A saved plan can be applied without a project, so its lock can be released without one.
        (None, Some(target)) => (Checkout::implicit(), target),
        (_, target) => {
            let checkout = connection.project.require()?;
            let target = checkout.target(target.as_deref())?.name.clone();
            (checkout, target)
        }
    };
    let lake = connection.open(&checkout, Some(&target))?;
    let message = match Lock::force_release(&lake, &target).await? {
        Some(holder) => format!("Released the lock that {} held on {target}.", holder.user),
        None => format!("Nobody holds the lock on {target}."),
    };
    output::print(&(output::plain(message) + "\n"))?;
    Ok(Exit::Success)
}
