//! The short form of types.

use polder_spec::{DataType, Field};
use proptest::prelude::*;

use crate::support::seeded;

#[test]
fn spellings_read_as_one_type() {
    for (written, printed) in [
        ("BOOL", "boolean"),
        ("Byte", "tinyint"),
        ("short", "smallint"),
        ("integer", "int"),
        ("long", "bigint"),
        ("real", "float"),
        ("decimal", "decimal(10,0)"),
        ("dec(7)", "decimal(7,0)"),
        (" NUMERIC ( 38 , 38 ) ", "decimal(38,38)"),
        ("VarChar(1)", "varchar(1)"),
        ("Geography", "geography"),
        ("map < string , array<array<int>>>", "map<string,array<array<int>>>"),
        ("struct< >", "struct<>"),
        ("struct<Not: int NOT NULL COMMENT \"a\"\"b\">", "struct<Not:int not null comment 'a\"b'>"),
        (r"struct<a:int comment 'it''s \q\n'>", r"struct<a:int comment 'it\'s q\n'>"),
        ("struct<`a``b.c`:int, café:date>", "struct<`a``b.c`:int,`café`:date>"),
    ] {
        assert_eq!(written.parse::<DataType>().unwrap().to_string(), printed);
    }
}

#[test]
fn a_bad_type_says_what_was_expected() {
    for (written, cause) in [
        ("", "expected a type"),
        ("interval day", "to end after `interval`"),
        ("int(11)", "`int` takes no parameters"),
        ("decimal(0)", "a precision from 1 to 38"),
        ("decimal(39,2)", "a precision from 1 to 38"),
        ("decimal(4,5)", "a scale from 0 to 4"),
        ("varchar", "a length"),
        ("char(0)", "a length from 1"),
        ("array", "expected `<`"),
        ("array<int", "expected `>`"),
        ("map<int>", "expected `,`"),
        ("struct<a int>", "`:` after the field name `a`"),
        ("struct<a:int,>", "expected a name"),
        ("struct<``:int>", "expected a name"),
        ("struct<a:int comment 'x' not null>", "expected `,` or `>`"),
        ("struct<a:int comment 'x>", "never closed"),
        ("int; drop table t", "to end after `int`"),
    ] {
        let message = written.parse::<DataType>().unwrap_err().to_string();
        assert!(message.contains(cause), "{written}: {message}");
    }
}

#[test]
fn nesting_stops_at_64() {
    let nested = |depth| format!("{}int{}", "array<".repeat(depth), ">".repeat(depth));
    assert!(nested(64).parse::<DataType>().is_ok());
    for depth in [65, 100_000] {
        let message = nested(depth).parse::<DataType>().unwrap_err().to_string();
        assert_eq!(message, "the type is nested more than 64 deep");
    }
}

fn any_type() -> impl Strategy<Value = DataType> {
    use DataType::*;
    let plain = vec![
        Boolean,
        TinyInt,
        SmallInt,
        Int,
        BigInt,
        Float,
        Double,
        String,
        Binary,
        Date,
        Timestamp,
        TimestampNtz,
        Variant,
        Void,
    ];
    let leaf = prop_oneof![
        prop::sample::select(plain),
        (1..=38u8, 0..=38u8)
            .prop_map(|(precision, s)| Decimal { precision, scale: s.min(precision) }),
        (1..70_000u32).prop_map(Char),
        (1..70_000u32).prop_map(Varchar),
    ];
    let text = r#"([a-zé_0-9 .,:<>`'"\\\n\t\r\x00/*-]|not null|comment){1,6}"#;
    leaf.prop_recursive(4, 24, 4, move |inner| {
        let field = (text, inner.clone(), any::<bool>(), prop::option::of(text)).prop_map(
            |(name, data_type, nullable, comment)| Field { name, data_type, nullable, comment },
        );
        prop_oneof![
            inner.clone().prop_map(|element| Array(element.into())),
            (inner.clone(), inner).prop_map(|(k, v)| Map { key: k.into(), value: v.into() }),
            prop::collection::vec(field, 0..4).prop_map(Struct),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_type_prints_and_parses_back(data_type in any_type()) {
        prop_assert_eq!(data_type.to_string().parse(), Ok(data_type));
    }
}
