//! Prints YAML the way a careless team would: each node in a style of its own, amid comments.

use std::cell::RefCell;

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};
use serde_yaml::{Mapping, Value};

const END_OF_BLOCK: &str = "# end of block";

pub struct Layout {
    random: RefCell<TestRng>,
    text: String,
    anchored: Vec<Value>,
    comments: usize,
    /// The text of each entry of the root and of each item of a list there, by its route.
    pub parts: Vec<(Vec<String>, String)>,
}

impl Layout {
    pub fn new(seed: u64) -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)).into();
        Self { random, text: String::new(), anchored: Vec::new(), comments: 0, parts: Vec::new() }
    }

    pub fn print(&mut self, root: &Value) -> String {
        self.text = self.pick(&["", "", "---\n", "\u{feff}", "\u{feff}# first\n---\n"]).to_owned();
        self.block(root, 0, &[]);
        self.text += self.pick(&["\n", "\n", "\n...\n", "\n\n# last\n", "\n# last"]);
        if self.chance(3) {
            self.parts.iter_mut().for_each(|(_, text)| *text = text.replace('\n', "\r\n"));
            return self.text.replace('\n', "\r\n");
        }
        self.text.clone()
    }

    /// A collection that is not empty, from the cursor, which is at `indent`.
    fn block(&mut self, value: &Value, indent: usize, route: &[String]) {
        for (index, (key, value)) in self.members(value).into_iter().enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            let start = self.text.len();
            let step = key.clone().unwrap_or_else(|| index.to_string());
            let route = [route, &[step]].concat();
            let opening = key.as_ref().map_or("-".to_owned(), |key| self.key(key));
            self.text += &opening;
            self.block_value(&value, indent, key.is_some(), &route);
            if route.len() <= 2 {
                let part = self.text[start..].trim_end_matches(END_OF_BLOCK).trim_end();
                self.parts.push((route, part.to_owned()));
            }
        }
    }

    fn block_value(&mut self, value: &Value, indent: usize, after_key: bool, route: &[String]) {
        let deeper = indent + self.pick(&[2, 2, 4]);
        let is_collection = value.as_mapping().is_some_and(|it| !it.is_empty())
            || value.as_sequence().is_some_and(|it| !it.is_empty());
        if let Some(text) = value.as_str().filter(|it| is_simple(it) && self.chance(8)) {
            self.text += &format!(" {}-\n{:deeper$}{text}", self.pick(&["|", ">"]), "");
            // A comment at this depth ends the block, whatever follows.
            self.text += &format!("\n{:indent$}{END_OF_BLOCK}", "");
        } else if !is_collection || self.chance(2) {
            self.text += " ";
            self.flow(value, deeper);
            self.trailing_comment();
        } else if after_key || self.chance(5) {
            let is_anchored = self.chance(4);
            let slot = self.anchored.len();
            if is_anchored {
                self.text += &format!(" &a{slot}");
                self.anchored.push(Value::Null);
            }
            self.trailing_comment();
            let at_key = after_key && value.is_sequence() && self.chance(2);
            let indent = if at_key { indent } else { deeper };
            self.new_line(indent);
            self.block(value, indent, route);
            if is_anchored {
                self.anchored[slot] = value.clone();
            }
        } else {
            self.text += &" ".repeat(deeper - indent - 1);
            self.block(value, deeper, route);
        }
    }

    fn flow(&mut self, value: &Value, indent: usize) {
        let known = self.anchored.iter().position(|it| it == value && !it.is_null());
        if let Some(slot) = known.filter(|_| self.chance(2)) {
            return self.text += &format!("*a{slot} ");
        }
        let slot = self.chance(6).then_some(self.anchored.len());
        if let Some(slot) = slot {
            self.text += &format!("&a{slot} ");
            self.anchored.push(Value::Null);
        }
        match value {
            Value::Sequence(_) => self.bracketed("[", value, "]", indent),
            Value::Mapping(_) => self.bracketed("{", value, "}", indent),
            Value::String(text) => {
                let text = self.string(text);
                self.text += &text;
            }
            other => self.text += &serde_json::to_string(other).unwrap(),
        }
        if let Some(slot) = slot {
            self.anchored[slot] = value.clone();
        }
    }

    fn bracketed(&mut self, opening: &str, value: &Value, closing: &str, indent: usize) {
        let breaks = self.pick(&[u32::MAX, u32::MAX, 1, 2]);
        let members = self.members(value);
        self.text += opening;
        for (index, (key, value)) in members.iter().enumerate() {
            self.gap(breaks, indent);
            let key = key.as_ref().map_or(String::new(), |key| self.key(key) + " ");
            self.text += &key;
            self.flow(value, indent + 2);
            if index + 1 < members.len() || self.chance(5) {
                self.text += ",";
            }
        }
        self.gap(breaks, indent);
        self.text += closing;
    }

    /// The entries or items of `value`. Some entries may give way to a `<<`.
    fn members(&self, value: &Value) -> Vec<(Option<String>, Value)> {
        let Some(mapping) = value.as_mapping() else {
            return value.as_sequence().unwrap().iter().map(|it| (None, it.clone())).collect();
        };
        let fits = |base: &&Mapping| base.keys().all(|key| mapping.contains_key(key));
        let base = self.anchored.iter().filter_map(Value::as_mapping).find(fits).cloned();
        let base = base.filter(|_| self.chance(2));
        let own =
            mapping.iter().filter(|(k, v)| base.as_ref().is_none_or(|it| it.get(k) != Some(v)));
        let own = own.map(|(key, value)| (key.as_str().map(str::to_owned), value.clone()));
        let merge = base.clone().map(|base| (Some("<<".to_owned()), Value::Mapping(base)));
        merge.into_iter().chain(own).collect()
    }

    fn key(&self, key: &str) -> String {
        if key == "<<" { "<<:".to_owned() } else { self.string(key) + ":" }
    }

    fn string(&self, text: &str) -> String {
        match self.pick(&[0, 0, 0, 1, 2]) {
            0 if is_simple(text) => text.to_owned(),
            1 if !text.contains(char::is_control) => format!("'{}'", text.replace('\'', "''")),
            _ => serde_json::to_string(text).unwrap(),
        }
    }

    fn gap(&mut self, breaks_one_in: u32, indent: usize) {
        if self.chance(breaks_one_in) {
            self.trailing_comment();
            self.new_line(indent);
        } else {
            self.text += self.pick(&["", " ", " "]);
        }
    }

    fn new_line(&mut self, indent: usize) {
        self.text += self.pick(&["\n", "\n", "\n", "\n", "\n\n"]);
        if self.chance(6) {
            self.comments += 1;
            self.text += &format!("{:indent$}# [é], {}: - above\n", "", self.comments);
        }
        self.text += &" ".repeat(indent);
    }

    fn trailing_comment(&mut self) {
        if self.chance(4) {
            self.comments += 1;
            self.text += &format!("  # {{{}}}, beside", self.comments);
        }
    }

    fn chance(&self, one_in: u32) -> bool {
        self.random.borrow_mut().next_u32().is_multiple_of(one_in)
    }

    fn pick<T: Copy>(&self, options: &[T]) -> T {
        options[self.random.borrow_mut().next_u32() as usize % options.len()]
    }
}

fn is_simple(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
        && serde_yaml::from_str::<Value>(text).is_ok_and(|value| value.is_string())
}
