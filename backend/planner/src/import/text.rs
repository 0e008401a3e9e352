//! The text of a new spec, which is read back before anyone gets it.

use itertools::Itertools;
use polder_spec::{
    Declaration, Directives, Governance, MemoryFiles, Name, Object, SpecSet,
    write::{self, Writer},
};

use super::{Format, ImportedSpec, declare::Stated, file_name::file_name};
use crate::{
    Action, LiveState, Subject,
    adopt::error_messages,
    diff::{Rules, compare},
    differences, sql,
};

/// The file for one object, or why no spec can describe it.
pub fn imported(
    name: &Name,
    stated: &Stated,
    live: &LiveState,
    project: &SpecSet,
    format: Format,
) -> Result<ImportedSpec, String> {
    let writer = Writer::for_catalog(name.schema().catalog(), &project.target.variables);
    let file = |extension, comment_mark, body| {
        let notes = stated.left_out.iter().map(|it| format!("{comment_mark} Left out, {it}.\n"));
        let text = notes.chain([body]).collect();
        ImportedSpec { object: name.clone(), file_name: file_name(name, extension), text }
    };

    let body = write::document(&writer.spec(&stated.declaration)).map_err(|it| it.to_string())?;
    let yaml = file("yml", "#", body);
    let declaration = read_back(&yaml, live, project)?;

    let Declaration::Object(object) = &stated.declaration else { return Ok(yaml) };
    let says_as_much = |sql: &ImportedSpec| match (read_back(sql, live, project), &declaration) {
        (Ok(Declaration::Object(sql)), Declaration::Object(yaml)) => compare(
            yaml,
            &sql,
            &Directives::default(),
            Rules { claims: false, ..Rules::new(project) },
        )
        .is_empty(),
        _ => false,
    };
    // What SQL has no words for makes its file invalid, or say less than the YAML.
    let as_sql = (format == Format::Sql)
        .then(|| file("sql", "--", writer.sql(&statements(object), object.kind())));
    Ok(as_sql.filter(says_as_much).unwrap_or(yaml))
}

/// The statements that would create `object`, and give it its tags and grants.
fn statements(object: &Object) -> String {
    let Governance { tags, grants, .. } = object.governance();
    let create = Action::Create { object: Box::new(object.clone()) };
    let tags = (!tags.is_empty()).then(|| Action::SetTags { column: None, tags: tags.clone() });
    let grants = grants.0.clone().into_iter();
    let grants = grants.map(|(principal, privileges)| Action::Grant { principal, privileges });
    let actions = [create].into_iter().chain(tags).chain(grants);
    let statements = actions.filter_map(|it| sql::statement(&object.name(), object.kind(), &it));
    statements.map(|statement| format!("{};\n", sql::end_any_comment(&statement))).join("\n")
}

/// What the file declares, provided that a plan would do no more than claim the object.
fn read_back(
    file: &ImportedSpec,
    live: &LiveState,
    project: &SpecSet,
) -> Result<Declaration, String> {
    let read = project.read_spec(&MemoryFiles::default(), &file.file_name, &file.text);
    let spec = read.map_err(|problems| {
        format!("no valid spec can describe it: {}", error_messages(problems))
    })?;
    match differences(&spec, project, live).into_iter().find(|it| it.subject != Subject::Marker) {
        Some(difference) => Err(format!("no spec can state its {} as it is", difference.subject)),
        None => Ok(spec.declaration),
    }
}
