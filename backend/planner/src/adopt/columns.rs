//! Adopts the columns of a table.

use std::collections::HashMap;

use polder_spec::{
    Column, FieldPath, Fill, Identity, Table,
    edit::Route,
    write::{Value, Writer},
};

use super::draft::Draft;
use crate::{Subject, fields::fold};

impl Draft<'_> {
    pub fn follow_table_columns(&mut self, declared: &Table, live: &Table) {
        let list = Route::ROOT.key("columns");
        let name = |column: &Column| fold(&column.field.name);
        let exists = |column: &Column| Subject::Field(FieldPath::column(name(column)));
        let mut unpaired: HashMap<_, _> = live.columns.iter().map(|it| (name(it), it)).collect();

        for (index, column) in declared.columns.iter().enumerate() {
            match unpaired.remove(&name(column)) {
                Some(live) => self.follow_column(&list.index(index), column, live),
                None if self.takes(exists(column)) => self.editor.remove(&list.index(index)),
                None => {}
            }
        }
        for column in &live.columns {
            if unpaired.contains_key(&name(column)) && self.takes(exists(column)) {
                self.editor.append(&list, self.writer.column(column));
            }
        }
    }

    fn follow_column(&mut self, route: &Route, declared: &Column, live: &Column) {
        let name = fold(&declared.field.name);
        let field = self.merge_field(&FieldPath::column(&name), &declared.field, &live.field);
        self.write_field(route, &declared.field, &field);

        let tag = |key| Subject::ColumnTag(name.clone(), key);
        self.follow_entries(&route.key("tags"), &live.tags, tag);
        if self.takes(Subject::Fill(name.clone())) {
            self.follow_fill(route, declared.fill.as_ref(), live.fill.as_ref());
        }
        if let Some(mask) = &declared.mask
            && self.takes(Subject::Mask(name))
        {
            let route = route.key("mask");
            self.follow_call(&route, "using_columns", mask, live.mask.as_ref());
            self.editor.remove_if_emptied(&route.key("using_columns"));
        }
    }

    fn follow_fill(&mut self, column: &Route, declared: Option<&Fill>, live: Option<&Fill>) {
        let route = |fill| column.key(Writer::fill(fill).0);
        match (declared, live) {
            (Some(old @ Fill::Generated(_)), Some(Fill::Generated(expression)))
            | (Some(old @ Fill::Default(_)), Some(Fill::Default(expression))) => {
                self.set_sql(&route(old), &expression.0);
            }
            (Some(old @ Fill::Identity(declared)), Some(Fill::Identity(live)))
                if self.is_mapping(&route(old)) =>
            {
                self.follow_identity(&route(old), declared, live);
            }
            _ => {
                if let Some(old) = declared {
                    self.editor.remove(&route(old));
                }
                if let Some(new) = live {
                    self.editor.set(&route(new), Writer::fill(new).1);
                }
            }
        }
    }

    fn follow_identity(&mut self, route: &Route, declared: &Identity, live: &Identity) {
        if declared.always != live.always {
            self.editor.set(&route.key("generated"), Writer::identity_kind(live));
        }
        if declared.start != live.start {
            self.editor.set(&route.key("start"), Value::bare(live.start));
        }
        if declared.increment != live.increment {
            self.editor.set(&route.key("increment"), Value::bare(live.increment));
        }
    }
}
