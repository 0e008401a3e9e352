//! Checks an edit with serde_yaml, which shares no code with the parser that placed it.

use serde_yaml::{Mapping, Value as Read};

use crate::write::{Value, scalar::looks_typed};

pub fn check(text: &str, meant: &Value) -> Result<(), String> {
    let read = serde_yaml::from_str(text.trim_start_matches('\u{feff}'));
    if agrees(meant, &read.map_err(|error| error.to_string())?) {
        Ok(())
    } else {
        Err("a second YAML parser finds other values in it".to_owned())
    }
}

fn agrees(meant: &Value, read: &Read) -> bool {
    match (meant, read) {
        (Value::Inline(meant), _) => agrees(meant, read),
        (Value::Bare(_), _) => !(read.is_sequence() || read.is_mapping()),
        // Parsers differ on whether a block that ends the file without a line break has one.
        (Value::Text(meant) | Value::Template(meant), Read::String(read)) => {
            meant.trim_end_matches('\n') == read.trim_end_matches('\n')
        }
        (Value::List(meant), Read::Sequence(read)) => {
            meant.len() == read.len() && meant.iter().zip(read).all(|(a, b)| agrees(a, b))
        }
        (Value::Map(meant), Read::Mapping(read)) => {
            let read = merged(read);
            let has = |(key, value): (&Read, &Read)| match key {
                Read::String(key) => meant.get(key).is_some_and(|meant| agrees(meant, value)),
                // serde_yaml has forgotten how a key such as `0x10` was spelt.
                _ => meant.iter().any(|(key, meant)| looks_typed(key) && agrees(meant, value)),
            };
            meant.len() == read.len() && read.iter().all(has)
        }
        _ => false,
    }
}

/// serde_yaml's own `apply_merge` misses a `<<` inside a mapping that is itself merged.
fn merged(mapping: &Mapping) -> Mapping {
    let mut result = mapping.clone();
    // It also forgets that a tag's key `'<<'` was in quotes, but a tag's value is a scalar.
    let merge = mapping.get("<<").filter(|merge| merge.is_mapping() || merge.is_sequence());
    let Some(merge) = merge else { return result };
    result.remove("<<");
    let sources = merge.as_sequence().map_or(std::slice::from_ref(merge), Vec::as_slice);
    for (key, value) in sources.iter().filter_map(Read::as_mapping).flat_map(merged) {
        result.entry(key).or_insert(value);
    }
    result
}
