//! Names for the files of an import.

use polder_spec::Name;
use sha2::{Digest, Sha256};

const SCHEMA_STEM: &str = "_schema";
/// In bytes. File systems allow 255, which must also hold a digest and an extension.
const LONGEST_STEM: usize = 200;

/// A file name that no other object of the same schema gets, and that any system accepts.
pub fn file_name(object: &Name, extension: &str) -> String {
    let Some(name) = object.as_object().map(|object| object.name()) else {
        return format!("{SCHEMA_STEM}.{extension}");
    };
    let stem: String = name.chars().map(escape).collect();
    if stem != SCHEMA_STEM && stem.len() <= LONGEST_STEM {
        return format!("{stem}.{extension}");
    }
    // No object's name holds a dot, so this cannot be another's file.
    let start = &stem[..stem.floor_char_boundary(LONGEST_STEM)];
    format!("{start}.{}.{extension}", hex::encode(&Sha256::digest(name)[..4]))
}

fn escape(c: char) -> String {
    if c.is_control() || r#"/\:*?"<>|%"#.contains(c) {
        format!("%{:02X}", u32::from(c))
    } else {
        c.to_string()
    }
}
