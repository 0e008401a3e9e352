//! `polder rotate-key`: sealing every stored secret under a new key.

use crate::{
    exit::{Exit, Outcome},
    installation::{DataDir, given_keys},
    output::{self, count},
};

pub async fn run(data_dir: DataDir) -> Outcome {
    let keys = given_keys();
    let rotation = data_dir.in_terminal(async |terminal| terminal.rotate_key(&keys).await).await?;
    let secrets = count(rotation.resealed, "secret");
    output::print(&format!("Sealed {secrets} anew, under the key {}.\n", rotation.key))?;
    if rotation.unreadable.is_empty() {
        output::print("Only older backups of the database still need an earlier key.\n")?;
        return Ok(Exit::Success);
    }
    rotation.unreadable.iter().for_each(output::error);
    output::help("put the earlier key in POLDER_OTHER_SECRET_KEYS, or enter those secrets again");
    Ok(Exit::Failure)
}
