//! Generates a table's spec, and the same table after someone changed it.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

const NAMES: [&str; 6] = ["id", "Level", "on", "flow, m³/s", "a.b", "5"];
const TYPES: [&str; 5] = ["int", "bigint", "string", "decimal(9,3)", "date"];
const TEXTS: [&str; 12] = [
    "plain",
    "no",
    "1.10",
    "null",
    "a, b: [c] # d",
    "it's \"quoted\" \\",
    "two\nlines",
    "ends\n",
    " padded\t",
    "één 🌊",
    "- $ {x}",
    "in ${catalog}",
];

/// Makes each choice from its label, so that changing one choice leaves the others as they were.
#[derive(Debug, Clone, Copy)]
pub struct Dice {
    pub seed: u64,
    /// One in this many choices is made anew, if any are.
    pub rerolled: Option<u64>,
}

impl Dice {
    pub fn table(self) -> Value {
        let names: Vec<_> =
            NAMES.into_iter().filter(|name| *name == "id" || self.roll(name, 3) > 0).collect();
        let some = |label: &str| -> Vec<_> {
            names.iter().filter(|name| self.roll((label, name), 3) == 0).collect()
        };
        let principals = ["analysts", "Someone@example.com", "no"].into_iter();
        let grants = principals.filter_map(|principal| {
            let all = ["SELECT", "MODIFY", "APPLY TAG"].into_iter();
            let privileges: Vec<_> = all.filter(|it| self.roll((principal, it), 2) == 0).collect();
            self.maybe(principal, json!({"principal": principal, "privileges": privileges}))
        });
        let layout = self.pick("layout", &["cluster_by", "partitioned_by"]);
        mapping([
            ("table", Some(json!("${catalog}.water.pumps"))),
            ("comment", self.text("comment")),
            ("owner", self.maybe("has owner", json!(self.pick("owner", &["board", "crew"])))),
            ("columns", Some(names.iter().map(|name| self.column(name)).collect())),
            (layout, self.maybe("has layout", json!(some("layout")))),
            ("tags", self.entries("tags")),
            ("properties", self.entries("properties")),
            ("constraints", self.constraints()),
            ("row_filter", self.maybe("filter", self.call("filter", "columns"))),
            ("grants", self.maybe("grants", grants.collect())),
        ])
    }

    fn column(self, name: &str) -> Value {
        let label = |aspect| format!("{name} {aspect}");
        let fill = self.pick(label("fill"), &["default", "generated"]);
        let expression = self.pick(label("expression"), &["1", "'a, b'", "2 * 3"]);
        let mask = json!(self.pick(label("form"), &["${catalog}.water.hide", "other.s.blur"]));
        let mask = self.maybe(label("call"), self.call(name, "using_columns")).unwrap_or(mask);
        mapping([
            ("name", Some(json!(name))),
            ("comment", self.text(&label("comment"))),
            ("type", Some(self.data_type(name, 2))),
            (
                "nullable",
                self.maybe(label("null"), json!(false)).or((name == "id").then_some(json!(false))),
            ),
            ("tags", self.entries(&label("tags"))),
            (fill, (self.roll(label("filled"), 4) == 0).then(|| json!(expression))),
            ("mask", (self.roll(label("masked"), 4) == 0).then_some(mask)),
        ])
    }

    fn data_type(self, label: &str, depth: u64) -> Value {
        let inner = |part: &str| self.data_type(&format!("{label}/{part}"), depth - 1);
        let field = |name: &str| {
            let comment = self.text(&format!("{label}/{name} comment"));
            mapping([
                ("name", Some(json!(name))),
                ("type", Some(inner(name))),
                ("comment", comment),
            ])
        };
        match self.roll((label, "kind"), 6 * depth.min(1) + 1) {
            1 => json!({"array": {"element": inner("element")}}),
            2 => json!({"map": {"key": "string", "value": inner("value")}}),
            3 => {
                let names =
                    NAMES.into_iter().filter(|it| *it == "id" || self.roll((label, it), 3) == 0);
                json!({"struct": names.map(field).collect::<Value>()})
            }
            4 => json!(format!("struct<x: {}, y: INT>", self.pick((label, "x"), &TYPES))),
            _ => json!(self.pick((label, "type"), &TYPES)),
        }
    }

    fn constraints(self) -> Option<Value> {
        let check = |name| {
            let expression = self.pick((name, "rule"), &["id > 0", "id IN (1, 2)", "id <> 3"]);
            self.maybe(name, json!({"check": {"name": name, "expression": expression}}))
        };
        let references = self.pick("target", &["${catalog}.water.sites", "other.s.t"]);
        let foreign_key = mapping([
            ("columns", Some(json!(["id"]))),
            ("references", Some(json!(references))),
            ("referenced_columns", Some(json!([self.pick("referenced", &NAMES)]))),
            ("name", self.maybe("named", json!(self.pick("key name", &["at", "in"])))),
        ]);
        let all = [
            check("first"),
            self.maybe("primary", json!({"primary_key": ["id"]})),
            self.maybe("foreign", json!({"foreign_key": foreign_key})),
            check("second"),
        ];
        self.maybe("constraints", all.into_iter().flatten().collect())
    }

    fn call(self, label: &str, columns_key: &str) -> Value {
        let function = self.pick((label, "function"), &["${catalog}.water.hide", "other.s.blur"]);
        json!({"function": function, columns_key: ["id"]})
    }

    fn entries(self, label: &str) -> Option<Value> {
        let entry = |key| {
            let value = self.text(&format!("{label} {key}")).unwrap_or_default();
            (key, self.maybe((label, key), value))
        };
        self.maybe(label, mapping(["tier", "y", "a: b"].map(entry)))
    }

    fn text(self, label: &str) -> Option<Value> {
        self.maybe(label, json!(self.pick((label, "text"), &TEXTS)))
    }

    fn maybe(self, label: impl Hash, value: Value) -> Option<Value> {
        (self.roll((label, "is there"), 2) == 0).then_some(value)
    }

    fn pick<T: Copy>(self, label: impl Hash, options: &[T]) -> T {
        options[self.roll(label, options.len() as u64) as usize]
    }

    fn roll(self, label: impl Hash, sides: u64) -> u64 {
        let hash = |salt: u8| {
            let mut hasher = DefaultHasher::new();
            (self.seed, &label, salt).hash(&mut hasher);
            hasher.finish()
        };
        let is_rerolled = self.rerolled.is_some_and(|one_in| hash(1) % one_in == 0);
        hash(if is_rerolled { 2 } else { 0 }) % sides
    }
}

fn mapping<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Value>)>) -> Value {
    entries.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
