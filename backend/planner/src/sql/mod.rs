//! Actions as Databricks SQL. It is written for people and for warehouses, and never read back.

mod create;
mod quote;
mod select;

use std::collections::BTreeSet;

use itertools::Itertools;
use polder_spec::{Clustering, DataType, FieldPath, Kind, Name, Privilege, Seed, property};

pub use create::{create_new, fill, properties};
pub(crate) use quote::end_any_comment;
use quote::string_or_null;
pub use quote::{data_type, expression, identifier, identifiers, name, object, path, string};
pub use select::{cast, projection, value};

use crate::{Action, Feature, fields::child};

/// `None` if no statement can do it.
pub fn statement(name: &Name, kind: Kind, action: &Action) -> Option<String> {
    let quoted = self::name(name);
    let target = format!("{} {quoted}", kind.to_string().to_uppercase());
    Some(match action {
        Action::Create { object } => create::create(object),
        Action::Replace { object } => create::replace(object),
        Action::Drop => format!("DROP {target}"),
        Action::RenameTable { from } => format!("ALTER TABLE {} RENAME TO {quoted}", object(from)),
        Action::SetComment { comment } => {
            format!("COMMENT ON {target} IS {}", string_or_null(comment))
        }
        Action::Grant { principal, privileges } => {
            format!("GRANT {} ON {target} TO {}", listed(privileges), identifier(principal))
        }
        Action::Revoke { principal, privileges } => {
            format!("REVOKE {} ON {target} FROM {}", listed(privileges), identifier(principal))
        }
        Action::Backfill { column, using } => {
            let column = identifier(column);
            format!("UPDATE {quoted} SET {column} = {} WHERE {column} IS NULL", expression(using))
        }
        Action::LoadSeed { seed, types } => load_seed(&quoted, seed, types),
        Action::Rewrite { rewrite } => select::rewrite(&quoted, rewrite),
        Action::StageRewrite { copy, rewrite } => select::stage(&quoted, copy, rewrite),
        Action::ReplaceTable { copy, rewrite, table } => {
            select::replace(table, copy.as_ref(), rewrite)
        }
        Action::DropCopy { copy } => format!("DROP TABLE IF EXISTS {}", object(copy)),
        Action::Clone { to } => format!(
            "CREATE OR REPLACE TABLE {} SHALLOW CLONE {quoted} TBLPROPERTIES ({})",
            object(to),
            entry((property::MARKER, "false")),
        ),
        Action::Restore { version, .. } => format!("RESTORE {target} TO VERSION AS OF {version}"),
        other => format!("ALTER {target} {}", alteration(name, other)?),
    })
}

/// What follows `ALTER TABLE t`.
fn alteration(name: &Name, action: &Action) -> Option<String> {
    let column = |name: &str| format!("ALTER COLUMN {}", identifier(name));
    let field = |path: &FieldPath| format!("ALTER COLUMN {}", quote::path(path));
    let tagged = |name: &Option<String>| name.iter().map(|name| column(name) + " ").join("");
    Some(match action {
        Action::Claim => set_property(property::MARKER, "true"),
        Action::Enable { feature } => enable(*feature),
        Action::SetOwner { owner } => format!("OWNER TO {}", identifier(owner)),
        Action::SetProperty { key, value } => set_property(key, value),
        Action::UnsetProperty { key } => format!("UNSET TBLPROPERTIES ({})", string(key)),
        Action::SetTags { column, tags } => {
            format!("{}SET TAGS ({})", tagged(column), tags.iter().map(entry).join(", "))
        }
        Action::UnsetTag { column, key } => {
            format!("{}UNSET TAGS ({})", tagged(column), string(key))
        }
        Action::SetMask { column: name, mask } => {
            format!("{} SET {}", column(name), create::mask(mask))
        }
        Action::SetRowFilter { filter } => format!("SET {}", create::row_filter(filter)),
        Action::ClusterBy { clustering } => cluster_by(clustering),
        Action::AddConstraint { constraint } => {
            format!("ADD {}", create::constraint(name.as_object()?, constraint))
        }
        Action::DropConstraint { constraint } => {
            format!("DROP CONSTRAINT {}", identifier(&constraint.name_on(name.as_object()?)))
        }
        Action::AddField { parent, field } => {
            let path = quote::path(&child(parent.as_ref(), &field.name));
            format!("ADD COLUMNS ({path} {}{})", quote::constrained(field), quote::comment(field))
        }
        Action::RenameField { path, to } => {
            format!("RENAME COLUMN {} TO {}", quote::path(path), identifier(to))
        }
        Action::DropField { path } => format!("DROP COLUMN {}", quote::path(path)),
        Action::Widen { path, to } => format!("{} TYPE {}", field(path), quote::data_type(to)),
        Action::SetNullable { path, nullable } => {
            format!("{} {} NOT NULL", field(path), if *nullable { "DROP" } else { "SET" })
        }
        Action::SetFieldComment { path, comment } => {
            format!("{} COMMENT {}", field(path), string_or_null(comment))
        }
        Action::SetDefault { column: name, default } => match default {
            Some(default) => format!("{} SET DEFAULT {}", column(name), expression(default)),
            None => format!("{} DROP DEFAULT", column(name)),
        },
        Action::MoveColumn { column: name, after } => match after {
            Some(after) => format!("{} AFTER {}", column(name), identifier(after)),
            None => format!("{} FIRST", column(name)),
        },
        _ => return None,
    })
}

fn enable(feature: Feature) -> String {
    let (key, on) = feature.property();
    if feature != Feature::ColumnMapping {
        return set_property(key, on);
    }
    let all = [(key, on), (property::MIN_READER_VERSION, "2"), (property::MIN_WRITER_VERSION, "5")];
    format!("SET TBLPROPERTIES (\n  {})", all.map(entry).join(",\n  "))
}

fn set_property(key: &str, value: &str) -> String {
    let entry = entry((key, value));
    match key {
        property::SEED_DIGEST => format!("SET TBLPROPERTIES {}", block([entry])),
        _ => format!("SET TBLPROPERTIES ({entry})"),
    }
}

fn cluster_by(clustering: &Clustering) -> String {
    match clustering {
        Clustering::None => "CLUSTER BY NONE".to_owned(),
        Clustering::Auto => "CLUSTER BY AUTO".to_owned(),
        Clustering::Columns(keys) => format!("CLUSTER BY ({})", identifiers(keys)),
    }
}

fn load_seed(table: &str, seed: &Seed, types: &[DataType]) -> String {
    let row = |row: &Vec<Option<String>>| {
        let mut values = row.iter().zip(types).map(|(cell, of)| quote::value(cell.as_deref(), of));
        format!("({})", values.join(", "))
    };
    let rows = seed.rows.iter().map(row).join(",\n  ");
    format!("INSERT OVERWRITE {table} ({})\nVALUES\n  {rows}", identifiers(&seed.columns))
}

fn listed(privileges: &BTreeSet<Privilege>) -> String {
    privileges.iter().join(", ")
}

fn entry((key, value): (impl AsRef<str>, impl AsRef<str>)) -> String {
    format!("{} = {}", string(key.as_ref()), string(value.as_ref()))
}

/// A list in parentheses, with an item on each line.
fn block(items: impl IntoIterator<Item = String>) -> String {
    format!("(\n  {}\n)", items.into_iter().join(",\n  "))
}

/// The clauses that are there, each on a line.
fn lines(clauses: impl IntoIterator<Item = Option<String>>) -> String {
    clauses.into_iter().flatten().join("\n")
}
