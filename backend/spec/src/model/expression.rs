//! SQL that people wrote. It is kept as written, and `==` compares that text.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A check, a default, a generation expression or a `using`, in Databricks SQL.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expression(pub String);

/// A view's query or a function's body.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SqlText(pub String);

impl Expression {
    /// Text that is equal for two expressions exactly when they mean the same.
    pub fn canonical(&self) -> String {
        todo!()
    }

    /// The top-level columns that it reads, as written. Empty if it cannot be parsed.
    pub fn columns(&self) -> Vec<String> {
        todo!()
    }
}

impl SqlText {
    /// The text without a final `;`, and with spacing outside string literals made uniform.
    pub fn canonical(&self) -> String {
        todo!()
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for SqlText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
