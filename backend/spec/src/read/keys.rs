//! Every key of a spec.

use crate::{
    Aspect, Kind,
    decode::{
        Form::{self, *},
        Key, Shape,
    },
};

/// The kinds, in the order in which their keys decide what a spec is.
pub(crate) static KINDS: [(Kind, &Shape); 5] = [
    (Kind::View, &VIEW),
    (Kind::Function, &FUNCTION),
    (Kind::Schema, &SCHEMA),
    (Kind::Volume, &VOLUME),
    (Kind::Table, &TABLE),
];

pub(crate) const IDENTITY_KINDS: &[&str] = &["always", "by_default"];

const NAMES: Form = List(&Text);
const FULL_NAME: &str = "The full name: catalog.schema.name.";
const COMMENT: Key = Key::optional("comment", Text, "What it is for.").part_of(Aspect::Comments);
const OWNER: Key =
    Key::optional("owner", Text, "The user or group that owns it.").part_of(Aspect::Owner);
const TAGS: Key =
    Key::optional("tags", Map(&TextOrNull), "Tags to set. Null removes one.").part_of(Aspect::Tags);
const PROPERTIES: Key =
    Key::optional("properties", Map(&TextOrNull), "Properties to set. Null removes one.")
        .part_of(Aspect::Properties);
const NAME: Key = Key::required("name", Text, "Its name, matched ignoring case.");
const KEY_NAME: Key = Key::optional("name", Text, "The key's name, if it matters.");
const TYPE: Key = Key::required("type", Type, "Its type, such as bigint or array<string>.");
const NULLABLE: Key = Key::optional("nullable", Boolean, "False means NOT NULL.");
const RENAMED_FROM: Key =
    Key::optional("renamed_from", Text, "Its old name, so that it is renamed and keeps its data.");
const KEY_COLUMNS: Key = Key::required("columns", NAMES, "The key's columns, in order.");
const PRINCIPAL: Key = Key::required("principal", Text, "A user, a group or a service principal.");
const CALLED: Key = Key::required("function", Text, "The function's full name.");

pub(crate) static TABLE: Shape = Shape {
    noun: "a table",
    keys: &[
        Key::required("table", Text, FULL_NAME),
        COMMENT,
        OWNER,
        Key::optional("cluster_by", Either(&[NAMES, Suggesting(&["auto"])]), "Columns, or auto."),
        Key::optional("partitioned_by", NAMES, "Partition columns. [] means unpartitioned."),
        TAGS,
        PROPERTIES,
        Key::optional("columns", List(&Mapping(&COLUMN)), "Every column. Any other is dropped."),
        Key::optional("constraints", List(&OneKey(&CONSTRAINT)), "Keys and checks."),
        Key::optional("row_filter", Mapping(&ROW_FILTER), "Decides which rows a reader sees.")
            .part_of(Aspect::RowFilters),
        grants(&Mapping(&TABLE_GRANT)),
        Key::optional("seed", Either(&[Text, List(&Map(&TextOrNull))]), "All rows, or their CSV."),
        RENAMED_FROM,
        Key::optional("from_contract", Text, "The ODCS contract that gives the columns."),
        Key::optional("port", Text, "Which object of the contract's schema this table is."),
    ],
};

pub(crate) static VIEW: Shape = Shape {
    noun: "a view",
    keys: &[
        Key::required("view", Text, FULL_NAME),
        COMMENT,
        OWNER,
        TAGS,
        PROPERTIES,
        Key::required("query", Text, "What follows AS."),
        grants(&Mapping(&TABLE_GRANT)),
    ],
};

pub(crate) static FUNCTION: Shape = Shape {
    noun: "a function",
    keys: &[
        Key::required("function", Text, FULL_NAME),
        COMMENT,
        OWNER,
        Key::optional("parameters", List(&Mapping(&PARAMETER)), "Its parameters, in order."),
        Key::required("returns", Type, "The type of its result."),
        Key::required("body", Text, "What follows RETURN."),
        grants(&Mapping(&FUNCTION_GRANT)),
    ],
};

pub(crate) static SCHEMA: Shape = Shape {
    noun: "a schema",
    keys: &[
        Key::required("schema", Text, "The full name: catalog.schema."),
        COMMENT,
        OWNER,
        TAGS,
        grants(&Mapping(&SCHEMA_GRANT)),
    ],
};

pub(crate) static VOLUME: Shape = Shape {
    noun: "a volume",
    keys: &[
        Key::required("volume", Text, FULL_NAME),
        COMMENT,
        OWNER,
        TAGS,
        grants(&Mapping(&VOLUME_GRANT)),
    ],
};

pub(crate) static COLUMN: Shape = Shape {
    noun: "a column",
    keys: &[
        NAME,
        Key { is_required: false, ..TYPE },
        NULLABLE,
        RENAMED_FROM,
        Key::optional("using", Text, "SQL over the live row, for a new or retyped column."),
        COMMENT,
        TAGS,
        Key::optional(
            "identity",
            Either(&[Suggesting(IDENTITY_KINDS), Mapping(&IDENTITY)]),
            "Numbers the rows. The column must be bigint.",
        ),
        Key::optional("generated", Text, "SQL that computes the column from the others."),
        Key::optional("default", Text, "SQL for the value when a write gives none."),
        Key::optional("mask", Either(&[Text, Mapping(&MASK)]), "Decides what a reader sees of it.")
            .part_of(Aspect::Masks),
    ],
};

pub(crate) static IDENTITY: Shape = Shape {
    noun: "an identity",
    keys: &[
        Key::optional("generated", Suggesting(IDENTITY_KINDS), "by_default lets a write give one."),
        Key::optional("start", Integer, "The first number. 1 if left out."),
        Key::optional("increment", Integer, "The step, which is not 0. 1 if left out."),
    ],
};

pub(crate) static MASK: Shape = Shape {
    noun: "a mask",
    keys: &[CALLED, Key::optional("using_columns", NAMES, "Further columns that it is given.")],
};

pub(crate) static ROW_FILTER: Shape = Shape {
    noun: "a row filter",
    keys: &[CALLED, Key::required("columns", NAMES, "The columns that it is given.")],
};

pub(crate) static PARAMETER: Shape = Shape { noun: "a parameter", keys: &[NAME, TYPE] };

pub(crate) static LONG_TYPE: Shape = Shape {
    noun: "a type",
    keys: &[
        Key::optional("struct", List(&Mapping(&FIELD)), "The struct's fields."),
        Key::optional("array", Either(&[Text, Mapping(&ARRAY)]), "The type of the elements."),
        Key::optional("map", Mapping(&MAP), "The types of the keys and of the values."),
    ],
};

pub(crate) static FIELD: Shape =
    Shape { noun: "a nested field", keys: &[NAME, TYPE, NULLABLE, RENAMED_FROM, COMMENT] };

pub(crate) static ARRAY: Shape = Shape {
    noun: "an array",
    keys: &[
        Key::required("element", Type, "The type of the elements."),
        Key::optional("contains_null", Boolean, "Accepted, and never compared."),
    ],
};

pub(crate) static MAP: Shape = Shape {
    noun: "a map",
    keys: &[
        Key::required("key", Type, "The type of the keys."),
        Key::required("value", Type, "The type of the values."),
    ],
};

pub(crate) static CONSTRAINT: Shape = Shape {
    noun: "a constraint",
    keys: &[
        Key::optional("primary_key", Either(&[NAMES, Mapping(&PRIMARY_KEY)]), "NOT NULL columns."),
        Key::optional("check", Mapping(&CHECK), "A condition that every row meets."),
        Key::optional("foreign_key", Mapping(&FOREIGN_KEY), "Refers to another table's key."),
    ],
};

pub(crate) static PRIMARY_KEY: Shape =
    Shape { noun: "a primary key", keys: &[KEY_COLUMNS, KEY_NAME] };

pub(crate) static CHECK: Shape =
    Shape { noun: "a check", keys: &[NAME, Key::required("expression", Text, "The condition.")] };

pub(crate) static FOREIGN_KEY: Shape = Shape {
    noun: "a foreign key",
    keys: &[
        KEY_COLUMNS,
        Key::required("references", Text, "The other table's full name."),
        Key::required("referenced_columns", NAMES, "The other table's columns, in the same order."),
        KEY_NAME,
    ],
};

static TABLE_GRANT: Shape =
    Shape { noun: "a grant", keys: &[PRINCIPAL, privileges(&Privilege(Kind::Table))] };
static FUNCTION_GRANT: Shape =
    Shape { noun: "a grant", keys: &[PRINCIPAL, privileges(&Privilege(Kind::Function))] };
static SCHEMA_GRANT: Shape =
    Shape { noun: "a grant", keys: &[PRINCIPAL, privileges(&Privilege(Kind::Schema))] };
static VOLUME_GRANT: Shape =
    Shape { noun: "a grant", keys: &[PRINCIPAL, privileges(&Privilege(Kind::Volume))] };

pub(crate) fn grant(kind: Kind) -> &'static Shape {
    match kind {
        Kind::Table | Kind::View => &TABLE_GRANT,
        Kind::Function => &FUNCTION_GRANT,
        Kind::Schema => &SCHEMA_GRANT,
        Kind::Volume => &VOLUME_GRANT,
    }
}

const fn grants(grant: &'static Form) -> Key {
    Key::optional("grants", List(grant), "What each principal holds. Others are left alone.")
        .part_of(Aspect::Grants)
}

const fn privileges(privilege: &'static Form) -> Key {
    Key::required("privileges", List(privilege), "Exactly what it holds. [] revokes everything.")
}
