//! Who may do what with an object.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};

use super::Kind;

/// A privilege in its plain spelling, such as `APPLY TAG`.
///
/// Not an enum, because a catalog may report privileges that no spec can name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Privilege(String);

/// Privileges by principal. In a spec, an empty set means that the principal must hold nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants(pub BTreeMap<String, BTreeSet<Privilege>>);

impl Privilege {
    pub fn new(spelling: &str) -> Self {
        let spaced = spelling.replace('_', " ").to_uppercase();
        Self(spaced.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The privileges that a spec may name on an object of this kind.
    pub fn grantable_on(kind: Kind) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match kind {
            Kind::Table | Kind::View => &["SELECT", "MODIFY", "APPLY TAG"],
            Kind::Function => &["EXECUTE"],
            Kind::Volume => &["READ VOLUME", "WRITE VOLUME", "APPLY TAG"],
            Kind::Schema => &[
                "USE SCHEMA",
                "SELECT",
                "MODIFY",
                "APPLY TAG",
                "EXECUTE",
                "READ VOLUME",
                "WRITE VOLUME",
                "REFRESH",
                "CREATE TABLE",
                "CREATE FUNCTION",
                "CREATE VOLUME",
                "CREATE MODEL",
                "CREATE MATERIALIZED VIEW",
            ],
        };
        own.iter().copied().chain(["ALL PRIVILEGES", "MANAGE"])
    }
}

impl Grants {
    /// The entry for `principal`, with its name as it is spelt here.
    pub fn of(&self, principal: &str) -> Option<(&String, &BTreeSet<Privilege>)> {
        self.0.iter().find(|(name, _)| Self::same_principal(name, principal))
    }

    /// Only users' addresses ignore case: two groups may differ in nothing else.
    pub fn same_principal(a: &str, b: &str) -> bool {
        a == b || (a.contains('@') && super::same_name(a, b))
    }

    /// Text that is equal for two principals exactly when they are the same.
    pub fn principal_key(principal: &str) -> String {
        if principal.contains('@') { super::fold_case(principal) } else { principal.to_owned() }
    }

    /// Gives each principal these privileges besides those that it has.
    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = (String, BTreeSet<Privilege>)>) {
        let mut spellings: BTreeMap<String, String> =
            self.0.keys().map(|name| (Self::principal_key(name), name.clone())).collect();
        for (principal, privileges) in more {
            let spelling = spellings.entry(Self::principal_key(&principal)).or_insert(principal);
            self.0.entry(spelling.clone()).or_default().extend(privileges);
        }
    }
}

impl fmt::Display for Privilege {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
