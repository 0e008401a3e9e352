//! Reads a table from a data contract in the Open Data Contract Standard.
//!
//! A contract says much that is not about tables, so keys that are not known are passed over.

mod keys;
mod property;

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    rc::Rc,
};

use super::{Context, column::Names};
use crate::{
    Aspect, Entries, Governance, Grants, ObjectName, Privilege, SpecSet, Table,
    decode::{Decoder, Fields, Item, listed},
    limits,
    problem::Problem,
    same_name,
    source::Source,
    yaml::{self, Node},
};

/// Contracts by path, so that one with many tables is parsed once.
#[derive(Default)]
pub(super) struct Cache(RefCell<HashMap<String, Rc<Document>>>);

struct Document {
    source: Source,
    tree: Result<Node, Problem>,
}

/// The table `name` as the contract of `spec` describes it.
pub(super) fn read(
    spec: &Fields,
    name: Option<&ObjectName>,
    context: &mut Context,
) -> Option<Table> {
    let port = spec.read("port", Item::non_blank);
    let from = spec.get("from_contract")?;
    let document = open(from, context)?;
    let decoder = Decoder::default();
    let root = decoder.accept(document.tree.as_ref().map_err(Problem::clone));
    let table = root.and_then(|root| {
        let contract = decoder.root(root);
        let objects = objects(contract)?;
        let place = spec.get("port").unwrap_or(from);
        let object = place.accept(pick(&objects, port.as_deref(), name?))?;
        table(contract, object, &objects, name?, context.reader.rules)
    });
    context.elsewhere.extend(document.source.diagnostics(decoder.problems()));
    if decoder.has_failed() {
        return from.reject(format!("the contract {} has errors", document.source.path));
    }
    table
}

fn open(from: Item, context: &Context) -> Option<Rc<Document>> {
    let path = from.path_beside(context.path)?;
    let mut cache = context.reader.contracts.0.borrow_mut();
    if !cache.contains_key(&path) {
        let source = from.source(context.reader.files, &path, limits::FILE_BYTES)?;
        cache.insert(path.clone(), Rc::new(Document { tree: yaml::parse(&source.text), source }));
    }
    cache.get(&path).cloned()
}

/// The objects under `schema`, if this is a contract of a known version.
fn objects(contract: Item) -> Option<Vec<Item>> {
    if contract.get("kind").and_then(|kind| kind.node.as_str()) != Some("DataContract") {
        return contract.get("kind").unwrap_or(contract).reject("expected `kind: DataContract`");
    }
    let version = required(contract, "apiVersion")?;
    let text = version.text()?;
    let mut numbers = text.trim_start_matches('v').split('.');
    if !matches!((numbers.next(), numbers.next()), (Some("3"), Some("0" | "1" | "2"))) {
        return version.reject(format!("ODCS {text} is not supported; v3.0 to v3.2 are"));
    }
    required(contract, "schema")?.non_empty_list()
}

fn pick<'a>(
    objects: &[Item<'a>],
    port: Option<&str>,
    table: &ObjectName,
) -> Result<Item<'a>, String> {
    if let (None, [only]) = (port, objects) {
        return Ok(*only);
    }
    let wanted = port.unwrap_or(table.name());
    let is_wanted = |object: &Item| physical_name(*object).is_some_and(|it| same_name(it, wanted));
    objects.iter().copied().find(is_wanted).ok_or_else(|| {
        let known = listed(objects.iter().copied().filter_map(physical_name));
        format!("the contract has no object `{wanted}`; set `port` to one of {known}")
    })
}

fn table(
    contract: Item,
    object: Item,
    objects: &[Item],
    name: &ObjectName,
    rules: &SpecSet,
) -> Option<Table> {
    let list = required(object, "properties")?;
    let properties = list.non_empty_list()?;
    let mut names = Names::new("column");
    let columns = list.each(|item| property::column(item, &mut names, rules))?;
    let described =
        keys::Described { name, object, objects, properties: &properties, columns: &columns };
    let (constraints, partitioned_by) = (described.constraints(), described.partitioning());
    let governance = Governance {
        comment: description(object, rules),
        tags: tags(object, rules),
        grants: grants(contract, rules),
        owner: None,
    };
    Some(Table { constraints, partitioned_by, governance, ..Table::new(name.clone(), columns) })
}

fn grants(contract: Item, rules: &SpecSet) -> Grants {
    let mut grants = Grants::default();
    let roles = contract.get("roles").filter(|_| rules.manages(Aspect::Grants));
    let Some(roles) = roles.filter(|roles| roles.list().is_some_and(|roles| !roles.is_empty()))
    else {
        return grants;
    };
    let Some(principals) = &rules.contract_roles else {
        roles.warn("the roles grant nothing, because the project file has no `contract_roles`");
        return grants;
    };
    let granted = roles.each(|item| {
        let role = required(item, "role")?;
        let name = role.text()?;
        let access = required(item, "access")?.word(&["read", "write"], str::to_lowercase)?;
        let privileges = if access == "read" { &["SELECT"][..] } else { &["SELECT", "MODIFY"] };
        let privileges: BTreeSet<_> = privileges.iter().copied().map(Privilege::new).collect();
        let Some(principals) = principals.get(&name) else {
            return role.reject(format!("`contract_roles` in the project file has no `{name}`"));
        };
        Some(principals.iter().map(move |principal| (principal.clone(), privileges.clone())))
    });
    grants.extend(granted.into_iter().flatten().flatten());
    grants
}

fn description(element: Item, rules: &SpecSet) -> Option<String> {
    let text = element.get("description").filter(|_| rules.manages(Aspect::Comments))?.text()?;
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn tags(element: Item, rules: &SpecSet) -> Entries {
    if !rules.manages(Aspect::Tags) {
        return Entries::new();
    }
    let tag = |item: Item| {
        let text = item.text()?;
        match text.split_once(':').unwrap_or((&text, "")) {
            (key, _) if key.trim().is_empty() => item.reject("a tag needs a key"),
            (key, value) => Some((key.trim().to_owned(), value.trim().to_owned())),
        }
    };
    let listed = element.get("tags").and_then(|list| list.each(tag)).unwrap_or_default();
    let classification = element.get("classification").and_then(Item::text);
    listed.into_iter().chain(classification.map(|value| ("classification".into(), value))).collect()
}

/// The name that an object or a property has in the catalog.
fn physical_name(element: Item<'_>) -> Option<&str> {
    element.get("physicalName").or(element.get("name"))?.node.as_str()
}

fn is_set(element: Item, flag: &str) -> bool {
    element.get(flag).and_then(Item::boolean).unwrap_or(false)
}

fn required<'a>(mapping: Item<'a>, key: &str) -> Option<Item<'a>> {
    mapping.get(key).or_else(|| mapping.reject(format!("the key `{key}` is missing")))
}
