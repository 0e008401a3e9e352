//! JSON Schemas (draft 7) for editors, made from the same tables of keys that the reader obeys.
//!
//! They describe keys and the forms of values. Only validation knows the rules beyond those.

use serde_json::{Map, Value, json};

use crate::{
    Privilege,
    decode::{Form, Shape},
    maintenance::keys::FILE,
    project::keys::PROJECT,
    read::keys::{KINDS, LONG_TYPE},
    sql::types,
};

const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

/// The schema of a YAML spec of any kind.
pub fn spec() -> Value {
    // `if` and `else`, where `oneOf` would make an editor report the errors of all five kinds.
    let names = KINDS.map(|(kind, _)| json!({"required": [kind]}));
    let mut schema = KINDS.iter().rev().fold(json!({"anyOf": names}), |otherwise, (kind, shape)| {
        json!({"if": {"required": [kind]}, "then": mapping(shape), "else": otherwise})
    });
    let plain: Vec<&str> = types::PLAIN.iter().map(|(name, _)| *name).collect();
    schema["$schema"] = json!(DRAFT);
    schema["title"] = json!("Polder spec");
    schema["type"] = json!("object");
    schema["definitions"] =
        json!({"type": {"anyOf": [suggesting(&plain), form(&Form::OneKey(&LONG_TYPE))]}});
    schema
}

/// The schema of the project file.
pub fn project() -> Value {
    document(&PROJECT, "Polder project")
}

/// The schema of a maintenance file.
pub fn maintenance() -> Value {
    document(&FILE, "Polder maintenance")
}

fn document(shape: &Shape, title: &str) -> Value {
    let mut schema = mapping(shape);
    schema["$schema"] = json!(DRAFT);
    schema["title"] = json!(title);
    schema
}

fn mapping(shape: &Shape) -> Value {
    let properties = shape.keys.iter().map(|key| {
        let mut schema = form(&key.form);
        schema["description"] = json!(key.description);
        (key.name.to_owned(), schema)
    });
    let required = shape.keys.iter().filter(|key| key.is_required).map(|key| key.name);
    json!({
        "type": "object",
        "properties": Map::from_iter(properties),
        "required": Vec::from_iter(required),
        "additionalProperties": false,
    })
}

fn form(of: &Form) -> Value {
    match of {
        Form::Anything => json!({}),
        // A bare `1.10` or `true` is read as the text that was typed.
        Form::Text => json!({"type": ["string", "number", "boolean"]}),
        Form::TextOrNull => json!({"type": ["string", "number", "boolean", "null"]}),
        // An editor reads YAML 1.2, in which `yes` and `off` are text.
        Form::Boolean => json!({"anyOf": [{"type": "boolean"}, {"type": "string", "pattern":
            r"^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|\$\{.+\})$"}]}),
        Form::Integer => json!({"type": "integer"}),
        Form::Count(range) => json!({"anyOf": [
            {"type": "integer", "minimum": range.start(), "maximum": range.end()},
            {"type": "string", "pattern": r"^([0-9]+|.*\$\{.+\}.*)$"},
        ]}),
        Form::Exactly(words) => json!({"enum": words}),
        Form::Suggesting(words) => suggesting(words),
        Form::Privilege(kind) => suggesting(&Vec::from_iter(Privilege::grantable_on(*kind))),
        // Draft 7 ignores whatever stands beside a `$ref`, such as a description.
        Form::Type => json!({"allOf": [{"$ref": "#/definitions/type"}]}),
        Form::List(item) => json!({"type": "array", "items": form(item)}),
        Form::Map(value) => json!({"type": "object", "additionalProperties": form(value)}),
        Form::Mapping(shape) => mapping(shape),
        Form::OneKey(shape) => {
            let mut schema = mapping(shape);
            schema["minProperties"] = json!(1);
            schema["maxProperties"] = json!(1);
            schema
        }
        Form::Either(forms) => json!({"anyOf": Vec::from_iter(forms.iter().map(form))}),
    }
}

/// Any text, since case is ignored and a variable may stand in.
fn suggesting(words: &[&str]) -> Value {
    json!({"type": "string", "examples": words})
}
