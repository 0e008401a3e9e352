//! Who may do what with an object.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};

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
}

impl fmt::Display for Privilege {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
