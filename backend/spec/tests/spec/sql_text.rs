//! Comparing expressions and queries, and finding what they read.

use polder_spec::{Expression, SqlText};

fn meaning(text: &str) -> String {
    Expression(text.to_owned()).canonical()
}

#[test]
fn spelling_does_not_change_an_expression() {
    for (a, b) in [
        ("flow >= 0 AND flow <> 13", "( FLOW>=0  and Flow != 13 )"),
        ("(a > 0) and (b > 0)", "a > 0 AND b > 0"),
        ("`Flow` > 0 -- never backwards", "flow > 0"),
        ("CAST(read_at AS DATE)", "(cast(Read_At as date))"),
        ("read_at::date", "cast(read_at as date)"),
        ("CURRENT_TIMESTAMP", "current_timestamp()"),
        ("kind = \"it's\"", r"kind == 'it\'s'"),
        (r"code rlike r'\d'", r"code RLIKE '\\d'"),
        ("Crest.Height > 0", "crest.height>0"),
        ("Höhe > 0", "`höhe` > 0"),
        ("a unknown   syntax", "a unknown\nsyntax"),
    ] {
        assert_eq!(meaning(a), meaning(b));
    }
}

#[test]
fn a_different_meaning_is_a_different_expression() {
    for (a, b) in [
        ("(a + b) * c", "a + b * c"),
        ("(a or b) and c", "a or b and c"),
        ("a - (b - c)", "a - b - c"),
        ("kind = 'Steam'", "kind = 'steam'"),
        ("kind <> 'a  b'", "kind <> 'a b'"),
        (r"kind like 'a\%'", "kind like 'a%'"),
        ("a unknown 'x  y'", "a unknown 'x y'"),
        ("raw:Key = 1", "raw:key = 1"),
    ] {
        assert_ne!(meaning(a), meaning(b));
    }
}

#[test]
fn columns_are_told_from_other_names() {
    for (text, columns) in [
        ("Flow > 0 and flow < `max flow`", vec!["Flow", "max flow"]),
        ("crest.height > stones[i].weight", vec!["crest", "stones", "i"]),
        ("forall(levels, x -> x.cm > floor_cm) and x > 0", vec!["levels", "floor_cm", "x"]),
        ("aggregate(xs, 0, (sum, x) -> sum + x) > 0", vec!["xs"]),
        ("timestampdiff(DAY, a, b) > datediff(day, c)", vec!["a", "b", "day", "c"]),
        (
            "extract(year from at) > 10L and who = current_user and n < 1.5BD",
            vec!["at", "who", "n"],
        ),
        ("day <= current_date + interval 1 day", vec!["day"]),
        ("day > date '2020-01-01' and kind in ('a', \"b\")", vec!["day", "kind"]),
        ("raw:site.name::string is not null", vec!["raw"]),
        ("id in (select other from t)", vec!["id"]),
        ("not parsable at all", vec![]),
    ] {
        assert_eq!(Expression(text.to_owned()).columns(), columns, "{text}");
    }
}

#[test]
fn a_query_is_compared_as_text_without_spacing() {
    let text = |sql: &str| SqlText(sql.to_owned()).canonical();
    assert_eq!(text("SELECT a,b\r\n  FROM t ;\n"), text("SELECT a, b FROM t"));
    assert_ne!(text("select a from t"), text("SELECT a FROM t"));
    assert_ne!(text("SELECT 'a  b' -- it's"), text("SELECT 'a b' -- it's"));
    assert_ne!(text("SELECT a -- x\n, b"), text("SELECT a -- x , b"));
    assert_eq!(SqlText(" SELECT ';'; -- done\n".into()).statement(), "SELECT ';'");
}

#[test]
fn a_query_names_objects_in_any_case_and_quoting() {
    let query = SqlText("SELECT 'a.b.c' FROM `Lowland`.water.PUMPS -- d.e.f".into());
    assert_eq!(Vec::from_iter(query.names()), ["lowland.water.pumps".parse().unwrap()]);
}

#[test]
fn deep_and_long_expressions_are_survived() {
    for opener in ["(", "cast(", "array(", "not (", "case when (", "struct(", "interval ("] {
        let broken = format!("{}a b c{}", opener.repeat(60), ")".repeat(60));
        assert_eq!(Expression(broken).columns(), [""; 0]);
    }
    assert_eq!(Expression(format!("a{}", "+1".repeat(1990))).columns(), ["a"]);
    assert_eq!(meaning(&format!("a{}", "+1".repeat(1990))).matches('(').count(), 1990);
    assert_eq!(Expression(format!("a{}", "+1".repeat(200_000))).columns(), [""; 0]);
}
