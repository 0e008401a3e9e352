//! Reads one spec, and checks every rule that needs no other spec.
//!
//! An SQL spec is first lowered to the tree that YAML would give, so each rule is written once.

mod column;
mod constraint;
mod contract;
mod data_type;
mod governance;
pub(crate) mod keys;
mod object;
mod seed;
mod sql_spec;
mod table;

use crate::{
    Declaration, Diagnostic, Files, Kind, Name, Spec, SpecFormat, SpecSet,
    decode::Decoder,
    problem::{Problem, Span},
    source::{Source, has_extension},
    yaml::{self, Node},
};

/// What the specs of one target are read with.
pub(crate) struct Reader<'a> {
    files: &'a dyn Files,
    rules: &'a SpecSet,
    contracts: contract::Cache,
}

/// The outcome for one file.
#[derive(Default)]
pub(crate) struct Reading {
    /// `None` if any of the diagnostics is an error.
    pub spec: Option<Spec>,
    pub subject: Option<Subject>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What a file is about, which is often known although the file has errors.
pub(crate) struct Subject {
    pub kind: Kind,
    pub name: Name,
    /// An error at the name, which lacks its message.
    place: Diagnostic,
}

/// The reading of one spec, as its parts see it.
struct Context<'a> {
    reader: &'a Reader<'a>,
    path: &'a str,
    /// Problems in the spec's contract, which is another file.
    elsewhere: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a dyn Files, rules: &'a SpecSet) -> Self {
        Self { files, rules, contracts: contract::Cache::default() }
    }

    pub fn read_file(&self, path: &str) -> Reading {
        match Source::open(self.files, path) {
            Ok(source) => self.read(&source),
            Err(diagnostic) => Reading::failed(vec![*diagnostic]),
        }
    }

    pub fn read(&self, source: &Source) -> Reading {
        let unmanaged = self.rules.unmanaged.clone();
        let (tree, format, scope) = if has_extension(&source.path, &["sql"]) {
            // The variables of an SQL spec are filled in before it is parsed.
            (sql_spec::lower(&source.text, self.rules.scope()), SpecFormat::Sql, None)
        } else {
            let tree = yaml::parse(&source.text).map_err(|problem| vec![problem]);
            (tree, SpecFormat::Yaml, Some(self.rules.scope()))
        };
        match tree {
            Ok(tree) => self.read_tree(source, &tree, format, &Decoder::new(scope, unmanaged)),
            Err(problems) => Reading::failed(source.diagnostics(problems)),
        }
    }

    fn read_tree(
        &self,
        source: &Source,
        tree: &Node,
        format: SpecFormat,
        decoder: &Decoder,
    ) -> Reading {
        let mut context = Context { reader: self, path: &source.path, elsewhere: Vec::new() };
        let Some(head) = object::Head::read(decoder.root(tree)) else {
            return Reading::failed(source.diagnostics(decoder.problems()));
        };
        let subject = head.name.clone().map(|name| Subject {
            kind: head.kind,
            name,
            place: source.diagnostic(Problem::error(head.name_span, "")),
        });
        let name_span = head.name_span;
        let format =
            if tree.get("from_contract").is_some() { SpecFormat::Contract } else { format };
        let spec = head.read_body(&mut context).map(|(declaration, directives)| Spec {
            path: source.path.clone(),
            format,
            declaration,
            directives,
        });
        if let Some(problem) = spec.as_ref().and_then(|spec| self.trespass(spec, name_span)) {
            decoder.report(problem);
        }
        debug_assert!(spec.is_some() || decoder.has_failed(), "a failure must say why");
        let mut diagnostics = source.diagnostics(decoder.problems());
        diagnostics.append(&mut context.elsewhere);
        Reading { spec: spec.filter(|_| !decoder.has_failed()), subject, diagnostics }
    }

    /// What is wrong with `spec`, given who else has a say in its object.
    fn trespass(&self, spec: &Spec, span: Span) -> Option<Problem> {
        let name = spec.name();
        if self.rules.is_bundled(&name) {
            let message = format!("the bundle declares {name}, so no spec may describe it");
            return Some(Problem::error(span, message));
        }
        let is_governed = matches!(spec.declaration, Declaration::Governed(_));
        match self.rules.other_owner(name.as_object()?) {
            Some("dbt") => {
                Some(Problem::error(span, format!("dbt builds {name}, so no spec may describe it")))
            }
            Some(owner) if !is_governed && matches!(spec.kind(), Kind::Table | Kind::View) => Some(
                Problem::error(span, format!("{name} belongs to {owner}, so no spec may shape it"))
                    .help("a table spec without column types can still govern it"),
            ),
            None if is_governed => Some(
                Problem::warning(span, format!("{name} has no column types, and no known owner"))
                    .help("add the types, or list it under `owned_elsewhere` unless dlt loads it"),
            ),
            _ => None,
        }
    }
}

impl Reading {
    fn failed(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }
}

impl Subject {
    /// An error at the name.
    pub fn error(&self, message: String) -> Diagnostic {
        Diagnostic { message, ..self.place.clone() }
    }

    pub fn path(&self) -> &str {
        &self.place.path
    }
}
