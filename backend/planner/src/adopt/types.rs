//! Adopts a field and its type in two moves: merge the picked parts of the live one into the
//! declared one, then write that down in whichever forms the file uses.

use polder_spec::{
    DataType, Field, FieldPath, PathSegment,
    edit::Route,
    write::{Value, Writer},
};

use super::draft::Draft;
use crate::{
    Subject,
    fields::{Positions, child, enclosing_field, fold},
};

impl Draft<'_> {
    pub fn merge_field(&self, path: &FieldPath, declared: &Field, live: &Field) -> Field {
        let side = |subject| if self.takes(subject) { live } else { declared };
        Field {
            name: declared.name.clone(),
            data_type: self.merge_type(path, &declared.data_type, &live.data_type),
            nullable: side(Subject::Nullability(path.clone())).nullable,
            comment: side(Subject::FieldComment(path.clone())).comment.clone(),
        }
    }

    pub fn write_field(&mut self, route: &Route, old: &Field, new: &Field) {
        self.write_type(&route.key("type"), &old.data_type, &new.data_type);
        if old.nullable != new.nullable {
            let key = route.key("nullable");
            // Overriding a merged key is a smaller edit than undoing the merge.
            let is_stated = !new.nullable || self.editor.is_inherited(&key);
            self.set_or_remove(&key, is_stated.then(|| Value::bare(new.nullable)));
        }
        if old.comment != new.comment {
            self.follow_text(&route.key("comment"), new.comment.as_ref());
        }
    }

    pub fn write_type(&mut self, route: &Route, old: &DataType, new: &DataType) {
        match (old, new) {
            _ if old == new => {}
            _ if !self.is_mapping(route) => self.set_text(route, &new.to_string()),
            (DataType::Struct(old), DataType::Struct(new)) => {
                self.write_fields(&route.key("struct"), old, new);
            }
            (DataType::Array(old), DataType::Array(new)) => {
                let array = route.key("array");
                let element = if self.is_mapping(&array) { array.key("element") } else { array };
                self.write_type(&element, old, new);
            }
            (DataType::Map { key: old_key, value: old_value }, DataType::Map { key, value }) => {
                self.write_type(&route.key("map").key("key"), old_key, key);
                self.write_type(&route.key("map").key("value"), old_value, value);
            }
            _ => self.editor.set(route, Value::text(new)),
        }
    }

    fn write_fields(&mut self, list: &Route, old: &[Field], new: &[Field]) {
        let (old_positions, new_positions) = (Positions::of(old), Positions::of(new));
        for (index, field) in old.iter().enumerate() {
            match new_positions.get(&field.name) {
                Some(at) => self.write_field(&list.index(index), field, &new[at]),
                None => self.editor.remove(&list.index(index)),
            }
        }
        for field in new.iter().filter(|field| old_positions.get(&field.name).is_none()) {
            self.editor.append(list, Writer::field(field));
        }
    }

    fn merge_type(&self, path: &FieldPath, declared: &DataType, live: &DataType) -> DataType {
        let merge = |segment, declared, live| {
            Box::new(self.merge_type(&path.join(segment), declared, live))
        };
        match (declared, live) {
            (DataType::Struct(declared), DataType::Struct(live)) => {
                DataType::Struct(self.merge_fields(path, declared, live))
            }
            (DataType::Array(declared), DataType::Array(live)) => {
                DataType::Array(merge(PathSegment::Element, declared, live))
            }
            (DataType::Map { key, value }, DataType::Map { key: live_key, value: live_value }) => {
                DataType::Map {
                    key: merge(PathSegment::Key, key, live_key),
                    value: merge(PathSegment::Value, value, live_value),
                }
            }
            _ if self.takes(Subject::Field(enclosing_field(path))) => live.clone(),
            _ => declared.clone(),
        }
    }

    /// A new field comes after the one that it follows in the live struct.
    fn merge_fields(&self, parent: &FieldPath, declared: &[Field], live: &[Field]) -> Vec<Field> {
        let path = |field: &Field| child(Some(parent), &fold(&field.name));
        let (declared_positions, live_positions) = (Positions::of(declared), Positions::of(live));
        // Each field with the number of declared ones that go before or with it.
        let mut fields = Vec::new();
        for (at, field) in declared.iter().enumerate() {
            match live_positions.get(&field.name).map(|at| &live[at]) {
                Some(live) => fields.push((at + 1, self.merge_field(&path(field), field, live))),
                None if self.takes(Subject::Field(path(field))) => {}
                None => fields.push((at + 1, field.clone())),
            }
        }
        let mut place = 0;
        for field in live {
            match declared_positions.get(&field.name) {
                Some(at) => place = at + 1,
                None if self.takes(Subject::Field(path(field))) => {
                    fields.push((place, field.clone()))
                }
                None => {}
            }
        }
        fields.sort_by_key(|(place, _)| *place);
        fields.into_iter().map(|(_, field)| field).collect()
    }
}
