//! Every fuzz target in one program, so that there is one to link. `FUZZ_TARGET` picks it.

#![no_main]

mod plans;
mod projects;
mod remote;
mod values;
mod yaml;

use std::{env, sync::LazyLock};

use libfuzzer_sys::{Corpus, fuzz_target};

type Target = fn(&str);

static TARGET: LazyLock<Target> =
    LazyLock::new(|| match env::var("FUZZ_TARGET").unwrap_or_default().as_str() {
        "yaml_spec" => |text| projects::with("tables/spec.yml", text),
        "sql_spec" => |text| projects::with("tables/spec.sql", text),
        "project_file" => |text| projects::with("polder.yml", text),
        "bundle" => projects::bundle,
        "contract" => projects::contract,
        "seed" => projects::seed,
        "maintenance" => projects::maintenance,
        "change" => plans::change,
        "saved_plan" => plans::saved,
        "yaml_edit" => yaml::edit,
        "yaml_write" => yaml::write,
        "data_type" => values::data_type,
        "name" => values::name,
        "sql" => values::sql,
        "setting" => values::setting,
        "git_url" => remote::git_url,
        "webhook" => remote::webhook,
        other => panic!("there is no target `{other}`"),
    });

// Bytes that are not UTF-8 are refused before any of these parsers sees them.
fuzz_target!(|bytes: &[u8]| -> Corpus {
    str::from_utf8(bytes).map(*TARGET).map_or(Corpus::Reject, |()| Corpus::Keep)
});
