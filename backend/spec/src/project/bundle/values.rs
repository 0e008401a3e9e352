//! Works out a bundle's variables and resource names for one target.

use super::{is_true, last_text};
use crate::{
    BundleValues, SchemaName, SpecSet, Variables, limits, variables,
    yaml::{Entry, Node},
};

const NEEDS_CLI: &str = "only the Databricks CLI can work it out";

/// A bundle's values, with the references between them not yet filled in.
pub(super) struct Written {
    variables: BundleValues,
    /// `bundle.name`, `bundle.target` and each `resources.<kind>.<key>.<field>`.
    others: BundleValues,
}

impl Written {
    /// Takes the layers at their word, which is right for what the Databricks CLI printed.
    pub fn from_layers(layers: &[Node], target: &str) -> Self {
        let mut others = written_resources(layers);
        others.insert("bundle.target".into(), Ok(target.to_owned()));
        if let Some(name) = last_text(layers, &["bundle", "name"]) {
            others.insert("bundle.name".into(), Ok(name.to_owned()));
        }
        Self { variables: written_variables(layers), others }
    }

    /// Allows for what the Databricks CLI would do to the files' layers.
    pub fn from_files(layers: &[Node], target: &str, overrides: &Variables) -> Self {
        let mut written = Self::from_layers(layers, target);
        for (name, value) in overrides {
            written.variables.entry(name.clone()).and_modify(|slot| *slot = Ok(value.clone()));
        }
        if renames_resources(layers) {
            let is_name = |path: &str| is_resource(path) && path.ends_with(".name");
            for (_, value) in written.others.iter_mut().filter(|(path, _)| is_name(path)) {
                *value = Err(format!("this target renames it, so {NEEDS_CLI}"));
            }
        }
        written
    }

    pub fn apply(self, set: &mut SpecSet) {
        let all = self.variables.clone().into_iter().chain(self.others).collect();
        let values = Resolver::resolve_all(&all);
        declare_resources(&values, set);
        let target = &mut set.target;
        for name in self.variables.into_keys() {
            if let Some(Ok(value)) = values.get(&name) {
                target.variables.entry(name).or_insert_with(|| value.clone());
            }
        }
        let warehouse = target.variables.get("warehouse_id").cloned();
        target.warehouse_id = target.warehouse_id.take().or(warehouse);
        set.bundle_values = values;
    }
}

/// Gives each resource name that is not known a stand-in, which is enough to check a spec's form.
pub(super) fn stand_in_for_resources(values: &mut BundleValues) {
    for (path, value) in values.iter_mut().filter(|(path, it)| is_resource(path) && it.is_err()) {
        *value = Ok(path.replace('.', "_"));
    }
}

fn is_resource(path: &str) -> bool {
    path.starts_with("resources.")
}

fn renames_resources(layers: &[Node]) -> bool {
    let has_prefix =
        last_text(layers, &["presets", "name_prefix"]).is_some_and(|it| !it.is_empty());
    (has_prefix || last_text(layers, &["mode"]) == Some("development"))
        && !is_true(last_text(layers, &["experimental", "skip_name_prefix_for_schema"]))
}

fn written_variables(layers: &[Node]) -> BundleValues {
    let mut written = BundleValues::new();
    for entry in layers.iter().filter_map(|layer| layer.get("variables")).flat_map(Node::entries) {
        let name = entry.key.clone();
        match stated_value(&entry.value) {
            Some(value) => written.extend([(name, value)]),
            None => {
                let cause = format!("it has no value; give it one, or set BUNDLE_VAR_{name}");
                written.entry(name).or_insert(Err(cause));
            }
        }
    }
    written
}

/// `None` if `variable` only declares one.
fn stated_value(variable: &Node) -> Option<Result<String, String>> {
    let node = variable.get("value").or(variable.get("default")).unwrap_or(variable);
    let is_content = |entry: &Entry| !matches!(entry.key.as_str(), "description" | "type");
    if let Some(text) = node.as_str() {
        Some(Ok(text.to_owned()))
    } else if node.get("lookup").is_some() {
        Some(Err(format!("it is a lookup, and {NEEDS_CLI}")))
    } else if node.as_sequence().is_some() || node.entries().iter().any(is_content) {
        Some(Err("it is a complex value, and not text".to_owned()))
    } else {
        None
    }
}

fn written_resources(layers: &[Node]) -> BundleValues {
    let mut written = BundleValues::new();
    for kind in ["catalogs", "schemas", "volumes"] {
        let lists = layers.iter().filter_map(|layer| layer.get("resources")?.get(kind));
        for resource in lists.flat_map(Node::entries) {
            written.extend(["name", "catalog_name", "schema_name"].iter().filter_map(|field| {
                let text = resource.value.get(field)?.as_str()?;
                Some((format!("resources.{kind}.{}.{field}", resource.key), Ok(text.to_owned())))
            }));
        }
    }
    written
}

/// Notes the schemas and volumes whose full names are known.
fn declare_resources(values: &BundleValues, set: &mut SpecSet) {
    for resource in values.keys().filter_map(|path| path.strip_suffix(".name")) {
        let field = |field: &str| values.get(&format!("{resource}.{field}"))?.as_deref().ok();
        let schema = |name| SchemaName::new(field("catalog_name")?, field(name)?).ok();
        if resource.starts_with("resources.schemas.") {
            set.bundle_schemas.extend(schema("name"));
        } else if resource.starts_with("resources.volumes.") {
            set.bundle_volumes
                .extend(schema("schema_name").and_then(|it| it.join(field("name")?).ok()));
        }
    }
}

/// Fills in the references that a bundle's values make to each other.
struct Resolver<'a> {
    written: &'a BundleValues,
    resolved: BundleValues,
    expansion: usize,
}

impl<'a> Resolver<'a> {
    fn resolve_all(written: &'a BundleValues) -> BundleValues {
        let mut resolver = Self { written, resolved: BundleValues::new(), expansion: 0 };
        for name in written.keys() {
            resolver.resolve(name, 0);
        }
        resolver.resolved
    }

    fn resolve(&mut self, name: &str, depth: usize) {
        let Some(written) = self.written.get(name).filter(|_| !self.resolved.contains_key(name))
        else {
            return;
        };
        // This is what a value finds if it leads back to itself.
        self.resolved.insert(name.to_owned(), Err("it refers to itself".to_owned()));
        let value = written.clone().and_then(|text| {
            let filled = variables::fill(&text, |reference| self.referred(reference.name, depth))?;
            if filled.contains("${") { Err(NEEDS_CLI.to_owned()) } else { Ok(filled) }
        });
        self.resolved.insert(name.to_owned(), value);
    }

    fn referred(&mut self, name: &str, depth: usize) -> Result<String, String> {
        if depth == limits::NESTING {
            return Err(format!("its references are nested more than {} deep", limits::NESTING));
        }
        self.resolve(name, depth + 1);
        let value = match self.resolved.get(name) {
            Some(Ok(value)) => value,
            Some(Err(_)) => return Err(format!("it depends on `{name}`, which is not known")),
            None => return Err(format!("it depends on `{name}`, and {NEEDS_CLI}")),
        };
        self.expansion += value.len();
        if self.expansion > limits::EXPANSION_BYTES {
            return Err(format!("references add over {} MiB", limits::EXPANSION_BYTES >> 20));
        }
        Ok(value.clone())
    }
}
