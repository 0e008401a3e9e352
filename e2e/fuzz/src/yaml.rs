//! Writing YAML, and editing what others wrote.

use polder_spec::{
    edit::{Editor, Route},
    write::{self, Value},
};

/// Any text reads back as itself: as a value or a key, in a block or on one line.
pub fn write(text: &str) {
    let entry = Value::map([("key", Some(Value::text(text)))]);
    let keyed = Value::map([(text, Some(Value::text("value")))]);
    for (item, key, expected) in [(entry, "key", text), (keyed, text, "value")] {
        let list = Value::List(vec![item.clone(), item.inline()]);
        let Ok(written) = write::document(&list) else { return };
        let editor = Editor::new(&written).unwrap_or_else(|error| panic!("{error}\n{written}"));
        for index in 0..2 {
            let read = editor.get(&Route::ROOT.index(index).key(key)).and_then(Value::as_str);
            assert_eq!(read, Some(expected), "{written}");
        }
    }
}

/// The first line is a new value, with `|` for a line break, and the rest is the document.
///
/// The editor has another parser read its result. Here Polder's own must agree too.
pub fn edit(input: &str) {
    let Some((value, text)) = input.split_once('\n') else { return };
    let Ok(original) = Editor::new(text) else { return };
    let routes = routes(&original, Route::ROOT);
    let choice: usize = value.bytes().map(usize::from).sum();
    let Some(route) = routes.get(1 + choice % routes.len()) else { return };
    let value = value.replace('|', "\n");
    let edited = |change: &dyn Fn(&mut Editor)| {
        let mut editor = Editor::new(text).unwrap();
        change(&mut editor);
        editor.finish().ok()
    };
    let reads_back = |edited: Option<String>, route: &Route| {
        let Some(edited) = edited else { return };
        let editor = Editor::new(&edited).unwrap_or_else(|error| panic!("{error}\n{edited}"));
        assert_eq!(editor.get(route).and_then(Value::as_str), Some(&*value), "{edited}");
    };

    assert!(edited(&|_| {}).is_none_or(|unchanged| unchanged == text));
    edited(&|editor| editor.remove(route));
    reads_back(edited(&|editor| editor.set(route, Value::text(&value))), route);
    match original.get(route) {
        Some(Value::List(_)) => {
            let inserted = edited(&|editor| editor.insert(route, 0, Value::text(&value)));
            reads_back(inserted, &route.index(0));
        }
        Some(Value::Map(_)) => {
            let route = route.key("new");
            reads_back(edited(&|editor| editor.set(&route, Value::text(&value))), &route);
        }
        _ => {}
    }
}

/// `route`, and then all that lies under it.
fn routes(editor: &Editor, route: Route) -> Vec<Route> {
    let children: Vec<Route> = match editor.get(&route) {
        Some(Value::List(items)) => (0..items.len()).map(|index| route.index(index)).collect(),
        Some(Value::Map(entries)) => entries.keys().map(|key| route.key(key)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|child| routes(editor, child));
    [route].into_iter().chain(below).collect()
}
