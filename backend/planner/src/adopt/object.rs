//! Adopts the top-level keys of a spec.

use polder_spec::{
    Clustering, Entries, Function, FunctionCall, Grants, Object, Privilege, Table,
    edit::Route,
    write::{Value, Writer},
};

use super::draft::Draft;
use crate::{Subject, fields::same_names};

impl Draft<'_> {
    /// `declared` and `live` are of one kind.
    pub fn follow_object(&mut self, declared: &Object, live: &Object) {
        let governance = live.governance();
        if self.takes(Subject::Comment) {
            self.follow_text(&Route::ROOT.key("comment"), governance.comment.as_ref());
        }
        if self.takes(Subject::Owner) {
            self.follow_text(&Route::ROOT.key("owner"), governance.owner.as_ref());
        }
        self.follow_entries(&Route::ROOT.key("tags"), &governance.tags, Subject::Tag);
        if let Some(properties) = live.properties() {
            self.follow_entries(&Route::ROOT.key("properties"), properties, Subject::Property);
        }
        self.follow_grants(&governance.grants);

        match (declared, live) {
            (Object::Table(declared), Object::Table(live)) => self.follow_table(declared, live),
            (Object::View(_), Object::View(live)) if self.takes(Subject::Definition) => {
                self.set_sql(&Route::ROOT.key("query"), &live.query.0);
            }
            (Object::Function(declared), Object::Function(live))
                if self.takes(Subject::Definition) =>
            {
                self.follow_function(declared, live);
            }
            _ => {}
        }
    }

    /// Tags or properties. Only the keys that the spec declares follow.
    pub fn follow_entries(
        &mut self,
        route: &Route,
        live: &Entries,
        subject: impl Fn(String) -> Subject,
    ) {
        let Some(Value::Map(declared)) = self.editor.get(route) else { return };
        let keys = declared.keys().filter(|key| self.takes(subject((*key).clone())));
        for key in keys.cloned().collect::<Vec<_>>() {
            self.follow_text(&route.key(&key), live.get(&key));
        }
        self.editor.remove_if_emptied(route);
    }

    /// A mask or a row filter that the spec declares.
    pub fn follow_call(
        &mut self,
        route: &Route,
        columns_key: &str,
        declared: &FunctionCall,
        live: Option<&FunctionCall>,
    ) {
        let Some(live) = live else { return self.editor.remove(route) };
        if !self.is_mapping(route) {
            if live.columns.is_empty() {
                return self.follow_name(route, &declared.function, &live.function);
            }
            return self.editor.set(route, self.writer.mask(live));
        }
        self.follow_name(&route.key("function"), &declared.function, &live.function);
        if !same_names(&declared.columns, &live.columns) {
            self.follow_columns(&route.key(columns_key), &live.columns);
        }
    }

    fn follow_table(&mut self, declared: &Table, live: &Table) {
        if self.takes(Subject::Clustering) {
            let route = Route::ROOT.key("cluster_by");
            match &live.cluster_by {
                Clustering::Columns(columns) => self.follow_columns(&route, columns),
                other => self.set_or_remove(&route, Writer::clustering(other)),
            }
        }
        if self.takes(Subject::Partitioning) {
            let route = Route::ROOT.key("partitioned_by");
            match live.partitioned_by.as_slice() {
                [] => self.editor.remove(&route),
                columns => self.follow_columns(&route, columns),
            }
        }
        if let Some(filter) = &declared.row_filter
            && self.takes(Subject::RowFilter)
        {
            let route = Route::ROOT.key("row_filter");
            self.follow_call(&route, "columns", filter, live.row_filter.as_ref());
        }
        self.follow_table_columns(declared, live);
        self.follow_constraints(declared, live);
    }

    /// Before the others follow, which would take a list away that they leave empty.
    pub fn add_grants(&mut self, Grants(new): &Grants) {
        let list = Route::ROOT.key("grants");
        let grants = new.iter().map(|(principal, privileges)| Writer::grant(principal, privileges));
        if self.editor.length(&list) > 0 {
            grants.for_each(|grant| self.editor.append(&list, grant));
        } else if !new.is_empty() {
            self.editor.set(&list, Value::List(grants.collect()));
        }
    }

    fn follow_grants(&mut self, live: &Grants) {
        let grants = Route::ROOT.key("grants");
        for grant in (0..self.editor.length(&grants)).map(|index| grants.index(index)) {
            let principal = self.text(&grant.key("principal"));
            if !self.takes(Subject::Grant(Grants::principal_key(&principal))) {
                continue;
            }
            let Some((_, held)) = live.of(&principal).filter(|(_, held)| !held.is_empty()) else {
                self.editor.remove(&grant);
                continue;
            };
            let list = grant.key("privileges");
            let named: Vec<_> = self.texts(&list).iter().map(|it| Privilege::new(it)).collect();
            for (index, _) in named.iter().enumerate().filter(|(_, it)| !held.contains(it)) {
                self.editor.remove(&list.index(index));
            }
            for privilege in held.iter().filter(|it| !named.contains(it)) {
                self.editor.append(&list, Value::text(privilege));
            }
        }
        self.editor.remove_if_emptied(&grants);
    }

    fn follow_function(&mut self, declared: &Function, live: &Function) {
        self.follow_parameters(declared, live);
        self.write_type(&Route::ROOT.key("returns"), &declared.returns, &live.returns);
        if declared.body.canonical() != live.body.canonical() {
            self.set_sql(&Route::ROOT.key("body"), &live.body.0);
        }
    }

    fn follow_parameters(&mut self, declared: &Function, live: &Function) {
        let list = Route::ROOT.key("parameters");
        if self.editor.get(&list).is_none() && !live.parameters.is_empty() {
            let parameters = live.parameters.iter().map(Writer::parameter).collect();
            return self.editor.set(&list, Value::List(parameters));
        }
        let names = |function: &Function| -> Vec<String> {
            function.parameters.iter().map(|parameter| parameter.name.clone()).collect()
        };
        let new_item = |at| Writer::parameter(&live.parameters[at]);
        for (old, new) in self.align(&list, &names(declared), &names(live), new_item) {
            let (item, old, new) =
                (list.index(old), &declared.parameters[old], &live.parameters[new]);
            self.follow_word(&item.key("name"), &new.name);
            self.write_type(&item.key("type"), &old.data_type, &new.data_type);
        }
        self.editor.remove_if_emptied(&list);
    }
}
