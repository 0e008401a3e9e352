//! Reads targets, variables and resource names from a Databricks Asset Bundle.
//!
//! Its files are another tool's to validate, so what is not understood here is passed over.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::{BundleValues, SpecSet, Surroundings, Target};
use crate::{
    Diagnostic, Files, SchemaName,
    decode::{Decoder, Item},
    limits,
    source::{Source, beside, has_extension},
    variables,
    yaml::{self, Node},
};

const NEEDS_CLI: &str = "only the Databricks CLI can work it out";

#[derive(Debug, Clone)]
pub(super) struct Bundle {
    pub path: String,
    /// The bundle's file, then those that it includes.
    documents: Vec<Node>,
}

impl Bundle {
    /// Reads the bundle that `item` names. Problems in its own files go to `diagnostics`.
    pub fn read(
        item: Item,
        project_path: &str,
        files: &dyn Files,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut path = item.path_beside(project_path)?;
        if !has_extension(&path, &["yml", "yaml"]) {
            path = format!("{path}/databricks.yml").trim_start_matches('/').to_owned();
        }
        let source = Source::read(files, &path, limits::FILE_BYTES);
        let source = item.decoder.accept(source.map_err(|unread| unread.at(item.span(), &path)))?;
        let parse = |source: &Source| {
            yaml::parse(&source.text).map_err(|problem| Box::new(source.diagnostic(problem)))
        };
        let root = parse(&source).map_err(|diagnostic| diagnostics.push(*diagnostic)).ok()?;
        let decoder = Decoder::default();
        let included = included(decoder.root(&root), &path, files);
        diagnostics.extend(source.diagnostics(decoder.problems()));
        let mut documents = vec![root.clone()];
        for path in included {
            match Source::open(files, &path)
                .and_then(|it| if is_blank(&it) { Ok(None) } else { parse(&it).map(Some) })
            {
                Ok(document) => documents.extend(document),
                Err(diagnostic) => diagnostics.push(*diagnostic),
            }
        }
        diagnostics.is_empty().then_some(Self { path, documents })
    }

    /// By name. Their variables are filled in by [`Bundle::apply`].
    pub fn targets(&self) -> IndexMap<String, Target> {
        let shared_profile = last_text(&self.documents, &["workspace", "profile"]);
        let mut targets = IndexMap::new();
        for entry in
            self.documents.iter().filter_map(|it| it.get("targets")).flat_map(Node::entries)
        {
            let target = targets.entry(entry.key.clone()).or_insert_with(|| Target {
                profile: shared_profile.map(str::to_owned),
                ..Target::named(&entry.key)
            });
            let layer = std::slice::from_ref(&entry.value);
            target.default |= is_true(last_text(layer, &["default"]));
            if let Some(profile) = last_text(layer, &["workspace", "profile"]) {
                target.profile = Some(profile.to_owned());
            }
        }
        targets
    }

    /// Adds to `set` what the bundle says for its target, or says why that cannot be read.
    pub fn apply(&self, set: &mut SpecSet, surroundings: &Surroundings) -> Result<(), String> {
        let resolved = surroundings.resolved_bundle.as_deref().map(yaml::parse).transpose();
        let resolved = resolved.map_err(|problem| {
            format!("what `databricks bundle validate` printed cannot be read: {}", problem.message)
        })?;
        let is_resolved = resolved.is_some();
        let layers = resolved.map_or_else(|| self.layers(&set.target.name), |root| vec![root]);
        let mut written = written_variables(&layers);
        for (name, value) in &surroundings.bundle_variables {
            if let Some(slot) = written.get_mut(name).filter(|_| !is_resolved) {
                *slot = Ok(value.clone());
            }
        }
        let variable_names: Vec<String> = written.keys().cloned().collect();
        written.insert("bundle.target".into(), Ok(set.target.name.clone()));
        if let Some(name) = last_text(&layers, &["bundle", "name"]) {
            written.insert("bundle.name".into(), Ok(name.to_owned()));
        }
        let resources = written_resources(&layers);
        let is_renamed = !is_resolved && renames_resources(&layers);
        written.extend(resources.iter().map(|(path, text)| match path.ends_with(".name") {
            true if is_renamed => {
                (path.clone(), Err(format!("this target renames it, so {NEEDS_CLI}")))
            }
            _ => (path.clone(), Ok(text.clone())),
        }));

        let mut values = Resolver::resolve_all(&written);
        declare_resources(&values, set);
        if surroundings.only_validating {
            stand_in_for_resources(&mut values, &resources);
        }
        for name in variable_names {
            if let Some(Ok(value)) = values.get(&name) {
                set.target.variables.entry(name).or_insert_with(|| value.clone());
            }
        }
        let warehouse = set.target.variables.get("warehouse_id").cloned();
        set.target.warehouse_id = set.target.warehouse_id.take().or(warehouse);
        set.bundle_values = values;
        Ok(())
    }

    /// The mappings that speak of `target`, each overriding those before it.
    fn layers(&self, target: &str) -> Vec<Node> {
        let overrides = self.documents.iter().filter_map(|it| it.get("targets")?.get(target));
        self.documents.iter().chain(overrides).cloned().collect()
    }
}

/// The files that the `include` patterns of the bundle at `path` match.
fn included(root: Item, path: &str, files: &dyn Files) -> Vec<String> {
    let matches = |item: Item| {
        let pattern = item.non_blank()?;
        let fixed = pattern
            .find(['*', '?', '[', '{'])
            .map_or(pattern.len(), |wild| pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let (folder, rest) = pattern.split_at(fixed);
        let folder =
            beside(path, folder).or_else(|| item.reject("this must be a relative path"))?;
        let glob = globset::GlobBuilder::new(rest).literal_separator(true).build();
        let glob = item.accept(glob)?.compile_matcher();
        let mut found = files.walk(&folder).unwrap_or_default();
        found.retain(|file| {
            let inside = file.strip_prefix(&folder).unwrap_or(file).trim_start_matches('/');
            glob.is_match(inside) && has_extension(file, &["yml", "yaml", "json"])
        });
        found.sort();
        Some(found)
    };
    let found = root.get("include").and_then(|list| list.each(matches)).unwrap_or_default();
    let mut seen = BTreeSet::from([path.to_owned()]);
    found.into_iter().flatten().filter(|file| seen.insert(file.clone())).collect()
}

/// An included file may have all its lines commented out.
fn is_blank(source: &Source) -> bool {
    source.text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'))
}

/// The text at `path` in the last layer that has one.
fn last_text<'a>(layers: &'a [Node], path: &[&str]) -> Option<&'a str> {
    layers
        .iter()
        .rev()
        .find_map(|layer| path.iter().try_fold(layer, |at, key| at.get(key))?.as_str())
}

fn is_true(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.eq_ignore_ascii_case("true"))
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
        let stated = entry.value.get("value").or(entry.value.get("default"));
        let is_declaration = |node: &Node| {
            let is_about_it = |key: &str| matches!(key, "description" | "type" | "default");
            node.as_sequence().is_none() && node.entries().iter().all(|it| is_about_it(&it.key))
        };
        let value = match stated.unwrap_or(&entry.value) {
            node if node.as_str().is_some() => Ok(node.as_str().unwrap_or_default().to_owned()),
            node if node.get("lookup").is_some() => Err(format!("it is a lookup, and {NEEDS_CLI}")),
            node if !is_declaration(node) => Err("it is a complex value, and not text".to_owned()),
            _ if written.contains_key(&entry.key) => continue,
            _ => Err(format!("it has no value; give it one, or set BUNDLE_VAR_{}", entry.key)),
        };
        written.insert(entry.key.clone(), value);
    }
    written
}

/// The text of each `resources.<kind>.<key>.<field>` that a spec may use.
fn written_resources(layers: &[Node]) -> BTreeMap<String, String> {
    let mut written = BTreeMap::new();
    for kind in ["catalogs", "schemas", "volumes"] {
        let lists = layers.iter().filter_map(|layer| layer.get("resources")?.get(kind));
        for resource in lists.flat_map(Node::entries) {
            written.extend(["name", "catalog_name", "schema_name"].iter().filter_map(|field| {
                let text = resource.value.get(field)?.as_str()?;
                Some((format!("resources.{kind}.{}.{field}", resource.key), text.to_owned()))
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

/// Gives each resource name that is not known a stand-in, which is enough to check a spec's form.
fn stand_in_for_resources(values: &mut BundleValues, resources: &BTreeMap<String, String>) {
    for path in resources.keys() {
        if let Some(value @ Err(_)) = values.get_mut(path) {
            *value = Ok(path.replace(['.', '-'], "_"));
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
