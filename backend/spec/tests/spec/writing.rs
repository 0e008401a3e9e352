//! Any string that is written reads back as that string, wherever it is put.

use polder_spec::{
    edit::{EditError, Editor, Route},
    write::{Value, document},
};
use proptest::{prelude::*, sample::select};

use crate::support::seeded;

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    "\r",
    "\t",
    "\0",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "a",
    "é",
    "🌊",
    "0",
    "1",
    "0x",
    "e",
    "_",
    ".",
    "-",
    "---",
    "+",
    ":",
    ",",
    "#",
    "?",
    "[",
    "]",
    "{",
    "}",
    "&",
    "*",
    "!",
    "|",
    ">",
    "'",
    "\"",
    "\\",
    "%",
    "@",
    "`",
    "~",
    "=",
    "<<",
    "No",
    "null",
    "inf",
    "2024-01-01",
];

fn awkward_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..5).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn in_a_new_file(text in awkward_text()) {
        let entry = || Value::map([(text.as_str(), Some(Value::text(&text)))]);
        let written = document(&Value::List(vec![entry(), entry().inline()])).unwrap();
        let editor = Editor::new(&written).unwrap();
        prop_assert_eq!(editor.get(&Route::ROOT), Some(&Value::List(vec![entry(), entry()])));
        prop_assert_eq!(editor.finish(), Ok(written.clone()));
    }

    #[test]
    fn in_place_of_any_kind_of_node(text in awkward_text()) {
        let before = "- a # c\n- 'a'\n- \"a\"\n- |\n  a\n- >-\n    a\n-\n- [a]\n- - a\n  - b\n-\n  a: b\n";
        let mut editor = Editor::new(before).unwrap();
        let count = editor.length(&Route::ROOT);
        (0..count).for_each(|index| editor.set(&Route::ROOT.index(index), Value::text(&text)));
        let after = editor.finish().unwrap();
        let expected = Value::List(vec![Value::text(&text); count]);
        let reread = Editor::new(&after).unwrap();
        prop_assert_eq!(reread.get(&Route::ROOT), Some(&expected));
    }
}

#[test]
fn items_go_before_the_first_in_every_style() {
    let check = |before, after| {
        let (mut editor, list) = (Editor::new(before).unwrap(), Route::ROOT.index(0));
        editor.insert(&list, 0, Value::text("new"));
        editor.remove(&list.index(1));
        assert_eq!(editor.finish().as_deref(), Ok(after));
    };
    check("- - a\n  - b\n", "- - new\n  - a\n");
    check("- [a, b]\n", "- [new, a]\n");
    check("- [\n  a, # c\n  b,\n  ]\n", "- [\n  new,\n  a, # c\n  ]\n");
}

#[test]
fn a_block_that_loses_everything_gets_brackets() {
    let mut editor = Editor::new("a: # c\n  k: v\nb:\n- x\n").unwrap();
    editor.remove(&Route::ROOT.key("a").key("k"));
    editor.remove(&Route::ROOT.key("b").index(0));
    assert_eq!(editor.finish().unwrap(), "a: {} # c\nb: []\n");
}

#[test]
fn an_edit_that_a_second_parser_reads_otherwise_is_refused() {
    let mut editor = Editor::new("a: !!int 1\n").unwrap();
    editor.set(&Route::ROOT.key("a"), Value::text("one"));
    assert!(matches!(editor.finish(), Err(EditError::Misread(_))));
}

#[test]
fn a_key_of_any_length_reads_back() {
    let key = "k".repeat(2000);
    let entry = || Value::map([(&*key, Some(Value::text("a"))), ("next", Some(Value::text("b")))]);
    let written = document(&Value::List(vec![entry(), entry().inline()])).unwrap();
    let editor = Editor::new(&written).unwrap();
    assert_eq!(editor.get(&Route::ROOT), Some(&Value::List(vec![entry(), entry()])));
}

#[test]
fn an_alias_of_a_key_stays_an_alias() {
    let mut editor = Editor::new("tags: {&u tier: *u}\nowner: a\n").unwrap();
    editor.set(&Route::ROOT.key("owner"), Value::text("b"));
    assert_eq!(editor.finish().unwrap(), "tags: {&u tier: *u}\nowner: b\n");
}
