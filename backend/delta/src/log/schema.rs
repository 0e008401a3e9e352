//! A schema as the log stores it. Keys that Polder does not know stay on their fields.

use polder_planner::Value as Lineage;
use polder_spec::{
    Column, DataType, Expression, Field, FieldPath, Fill, Identity, PathSegment, same_name,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const COMMENT: &str = "comment";
const DEFAULT: &str = "CURRENT_DEFAULT";
const GENERATED: &str = "delta.generationExpression";
const MAPPING_ID: &str = "delta.columnMapping.id";
const PHYSICAL_NAME: &str = "delta.columnMapping.physicalName";
/// Delta has no `char` or `varchar`. Spark stores strings, and the column's real type here.
const REAL_TYPE: &str = "__CHAR_VARCHAR_TYPE_STRING";

/// The types that the log spells differently from SQL.
const SPELLINGS: [(&str, DataType); 4] = [
    ("byte", DataType::TinyInt),
    ("short", DataType::SmallInt),
    ("integer", DataType::Int),
    ("long", DataType::BigInt),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredField {
    pub name: String,
    #[serde(rename = "type")]
    pub data_type: StoredType,
    nullable: bool,
    #[serde(default)]
    metadata: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StoredType {
    Struct {
        fields: Vec<StoredField>,
    },
    Array {
        element_type: Box<StoredType>,
        contains_null: bool,
    },
    Map {
        key_type: Box<StoredType>,
        value_type: Box<StoredType>,
        value_contains_null: bool,
    },
    #[serde(untagged)]
    Plain(String),
}

impl StoredField {
    /// `column` as the log stores it, keeping the unknown keys of the field that it continues.
    pub fn from_column(column: &Column, old: Option<&Self>, lineage: &Lineage) -> Self {
        let mut stored = Self::from_field(&column.field, old, lineage);
        let (generated, default) = match &column.fill {
            Some(Fill::Generated(expression)) => (Some(expression.to_string()), None),
            Some(Fill::Default(expression)) => (None, Some(expression.to_string())),
            Some(Fill::Identity(_)) | None => (None, None),
        };
        stored.set(GENERATED, generated);
        stored.set(DEFAULT, default);
        let real_type = &column.field.data_type;
        let is_lossy = stored.data_type.model(None) != *real_type;
        stored.set(REAL_TYPE, is_lossy.then(|| bare(real_type).to_string()));
        stored
    }

    fn from_field(field: &Field, old: Option<&Self>, lineage: &Lineage) -> Self {
        let mut stored = Self {
            name: field.name.clone(),
            data_type: StoredType::from_model(
                &field.data_type,
                old.map(|it| &it.data_type),
                lineage,
            ),
            nullable: field.nullable,
            metadata: old.map(|old| old.metadata.clone()).unwrap_or_default(),
        };
        stored.set(COMMENT, field.comment.clone());
        stored
    }

    pub fn column(&self) -> Column {
        let expression = |key| self.text(key).map(|text| Expression(text.to_owned()));
        let number = |key| self.metadata.get(key).and_then(Value::as_i64);
        let identity = number("delta.identity.start").map(|start| Identity {
            always: self.metadata.get("delta.identity.allowExplicitInsert") != Some(&true.into()),
            start,
            increment: number("delta.identity.step").unwrap_or(1),
        });
        let fill = (identity.map(Fill::Identity))
            .or_else(|| expression(GENERATED).map(Fill::Generated))
            .or_else(|| expression(DEFAULT).map(Fill::Default));
        let real_type = self.text(REAL_TYPE).and_then(|text| text.parse::<DataType>().ok());
        Column { fill, ..self.field(real_type.as_ref()).into() }
    }

    fn field(&self, real_type: Option<&DataType>) -> Field {
        Field {
            name: self.name.clone(),
            data_type: self.data_type.model(real_type),
            nullable: self.nullable,
            comment: self.text(COMMENT).map(str::to_owned),
        }
    }

    pub fn physical_name(&self) -> &str {
        self.text(PHYSICAL_NAME).unwrap_or(&self.name)
    }

    pub fn has_invariant(&self) -> bool {
        self.metadata.contains_key("delta.invariants")
    }

    pub fn mapping_id(&self) -> Option<i64> {
        self.metadata.get(MAPPING_ID)?.as_i64()
    }

    pub fn map_to(&mut self, id: i64, physical_name: String) {
        self.metadata.insert(MAPPING_ID.to_owned(), id.into());
        self.set(PHYSICAL_NAME, Some(physical_name));
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.metadata.get(key)?.as_str()
    }

    fn set(&mut self, key: &str, value: Option<String>) {
        match value {
            Some(value) => self.metadata.insert(key.to_owned(), value.into()),
            None => self.metadata.remove(key),
        };
    }
}

impl StoredType {
    pub fn from_model(data_type: &DataType, old: Option<&Self>, lineage: &Lineage) -> Self {
        // An expression builds its value afresh, so nothing inside it continues an old field.
        let old = old.filter(|_| !matches!(lineage, Lineage::Using(_)));
        // The model cannot say all that a stored type does, so one that stays is left as it is.
        let stays =
            |old: &&Self| *lineage == Lineage::Keep && old.model(Some(data_type)) == *data_type;
        if let Some(old) = old.filter(stays) {
            return old.clone();
        }
        let inside = |data_type: &DataType, segment: PathSegment, lineage: &Lineage| {
            Box::new(Self::from_model(data_type, old.and_then(|old| old.inside(&segment)), lineage))
        };
        match data_type {
            DataType::Struct(fields) => {
                let stored = fields.iter().enumerate().map(|(index, field)| {
                    let (source, lineage) = match lineage {
                        Lineage::Struct(values) if index < values.len() => {
                            (values[index].source.as_deref(), &values[index].value)
                        }
                        _ => (Some(field.name.as_str()), &Lineage::Keep),
                    };
                    let old = old.zip(source).and_then(|(old, source)| find(old.fields(), source));
                    StoredField::from_field(field, old, lineage)
                });
                Self::Struct { fields: stored.collect() }
            }
            DataType::Array(element) => {
                let lineage =
                    if let Lineage::Array(lineage) = lineage { lineage } else { &Lineage::Keep };
                Self::Array {
                    element_type: inside(element, PathSegment::Element, lineage),
                    contains_null: !matches!(old, Some(Self::Array { contains_null: false, .. })),
                }
            }
            DataType::Map { key, value } => Self::Map {
                key_type: inside(key, PathSegment::Key, &Lineage::Keep),
                value_type: inside(value, PathSegment::Value, &Lineage::Keep),
                value_contains_null: !matches!(
                    old,
                    Some(Self::Map { value_contains_null: false, .. })
                ),
            },
            DataType::Char(_) | DataType::Varchar(_) => Self::Plain("string".to_owned()),
            plain => {
                let spelling = SPELLINGS.iter().find(|(_, known)| known == plain);
                Self::Plain(spelling.map_or_else(|| plain.to_string(), |(it, _)| (*it).to_owned()))
            }
        }
    }

    fn model(&self, real: Option<&DataType>) -> DataType {
        match (self, real) {
            (Self::Plain(name), Some(real @ (DataType::Char(_) | DataType::Varchar(_))))
                if name == "string" =>
            {
                real.clone()
            }
            (Self::Plain(name), _) => name.parse().unwrap_or_else(|_| {
                DataType::Other(name.replace(|it: char| !it.is_alphanumeric(), "_"))
            }),
            (Self::Array { element_type, .. }, real) => {
                let real =
                    if let Some(DataType::Array(real)) = real { Some(&**real) } else { None };
                DataType::Array(all_nullable(element_type.model(real)).into())
            }
            (Self::Map { key_type, value_type, .. }, real) => {
                let (key, value) = match real {
                    Some(DataType::Map { key, value }) => (Some(&**key), Some(&**value)),
                    _ => (None, None),
                };
                DataType::Map {
                    key: all_nullable(key_type.model(key)).into(),
                    value: all_nullable(value_type.model(value)).into(),
                }
            }
            (Self::Struct { fields }, real) => {
                let real = if let Some(DataType::Struct(real)) = real { &real[..] } else { &[] };
                let real_type = |name: &str| real.iter().find(|it| same_name(&it.name, name));
                let model =
                    |it: &StoredField| it.field(real_type(&it.name).map(|it| &it.data_type));
                DataType::Struct(fields.iter().map(model).collect())
            }
        }
    }

    /// Empty unless this is a struct.
    pub fn fields(&self) -> &[StoredField] {
        if let Self::Struct { fields } = self { fields } else { &[] }
    }

    fn inside(&self, segment: &PathSegment) -> Option<&Self> {
        match (self, segment) {
            (Self::Array { element_type, .. }, PathSegment::Element) => Some(element_type),
            (Self::Map { key_type, .. }, PathSegment::Key) => Some(key_type),
            (Self::Map { value_type, .. }, PathSegment::Value) => Some(value_type),
            _ => None,
        }
    }
}

pub fn find<'a>(fields: &'a [StoredField], name: &str) -> Option<&'a StoredField> {
    fields.iter().find(|field| same_name(&field.name, name))
}

/// Calls `visit` on every field at any depth, parents first.
pub fn visit_fields(
    fields: &mut [StoredField],
    visit: &mut impl FnMut(&FieldPath, &mut StoredField),
) {
    fn descend(
        data_type: &mut StoredType,
        path: &FieldPath,
        visit: &mut impl FnMut(&FieldPath, &mut StoredField),
    ) {
        match data_type {
            StoredType::Plain(_) => {}
            StoredType::Array { element_type, .. } => {
                descend(element_type, &path.join(PathSegment::Element), visit);
            }
            StoredType::Map { key_type, value_type, .. } => {
                descend(key_type, &path.join(PathSegment::Key), visit);
                descend(value_type, &path.join(PathSegment::Value), visit);
            }
            StoredType::Struct { fields } => {
                for field in fields {
                    let path = path.join(PathSegment::Field(field.name.clone()));
                    visit(&path, field);
                    descend(&mut field.data_type, &path, visit);
                }
            }
        }
    }
    for field in fields {
        let path = FieldPath::column(&field.name);
        visit(&path, field);
        descend(&mut field.data_type, &path, visit);
    }
}

/// Delta does not enforce NOT NULL inside an array or a map, and no spec can state it there.
fn all_nullable(data_type: DataType) -> DataType {
    let DataType::Struct(fields) = data_type else { return data_type };
    let loosen = |it: Field| Field { nullable: true, data_type: all_nullable(it.data_type), ..it };
    DataType::Struct(fields.into_iter().map(loosen).collect())
}

/// The type without comments and NOT NULL, as Spark writes a column's real type.
fn bare(data_type: &DataType) -> DataType {
    match data_type {
        DataType::Array(element) => DataType::Array(bare(element).into()),
        DataType::Map { key, value } => {
            DataType::Map { key: bare(key).into(), value: bare(value).into() }
        }
        DataType::Struct(fields) => DataType::Struct(
            fields.iter().map(|it| Field::new(&it.name, bare(&it.data_type))).collect(),
        ),
        plain => plain.clone(),
    }
}
