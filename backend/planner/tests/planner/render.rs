//! A plan as people read it.

use polder_planner::{Databricks, Live, Plan, render};

use crate::support::{self, Embedded, check::table, name};

fn sample() -> Plan {
    let before = table(&["id int", "sensor string"], "tags: {tier: gold}\ncomment: Old");
    let mut live = support::live(&before);
    live.objects
        .insert(name("c.s.broken"), Live::NotRead { cause: "its log is damaged".to_owned() });
    let grants = "grants: [{principal: analyst@example.com, privileges: [SELECT]}]";
    let after =
        table(&["id int | renamed_from: key, mask: c.s.f"], &format!("comment: New\n{grants}"))
            + "view: c.s.v\nquery: SELECT id FROM c.s.t\n---\nvolume: c.s.broken";
    support::plan(&support::specs(&after), &live, &Embedded)
}

/// A plan in which every kind of text tries to be something else.
fn unruly() -> Plan {
    let text = "</pre><b>x</b> ``` [a](b) *c* @all \u{1b}[2J\r\u{202e}\n# d";
    let mut plan = sample();
    plan.target = text.to_owned();
    plan.differences[0].live = Some(text.to_owned());
    plan.notes[0].text = text.to_owned();
    plan.notes[0].object = name("c.s.a`<b>");
    let step = &mut plan.steps[0];
    (step.summary, step.cost) = (text.to_owned(), text.to_owned());
    (step.sql, step.blocked) = (Some(text.to_owned()), Some(text.to_owned()));
    plan
}

fn without_styles(text: &str) -> String {
    let mut parts = text.split("\u{1b}[");
    let first = parts.next().into_iter();
    let rest = parts.map(|part| {
        let text = part.trim_start_matches(|it: char| it.is_ascii_digit() || it == ';');
        text.strip_prefix('m').expect("only styles should be escape sequences")
    });
    first.chain(rest).collect()
}

#[test]
fn in_a_terminal() {
    insta::assert_snapshot!(without_styles(&render::text(&sample())));
}

#[test]
fn as_markdown() {
    insta::assert_snapshot!(render::markdown(&sample()));
}

#[test]
fn as_a_page() {
    let page = render::html(&sample());
    insta::assert_snapshot!(page.split_once("</head>\n").unwrap().1);
}

#[test]
fn an_empty_plan_says_so() {
    let plan = support::plan(&support::specs(""), &support::live(""), &Databricks);
    assert_eq!(without_styles(&render::text(&plan)), "Plan for dev: no changes.\n");
}

#[test]
fn users_text_stays_text() {
    let plan = unruly();
    let [text, markdown, html] = [render::text, render::markdown, render::html].map(|it| it(&plan));
    for output in [&without_styles(&text), &markdown, &html] {
        assert!(!output.contains(['\u{1b}', '\r', '\u{202e}']), "{output}");
    }
    assert!(
        !html.contains("<b>") && html.matches("<pre>").count() == html.matches("</pre>").count()
    );
    let escaped = r"\</pre\>\<b\>x\</b\> \`\`\` \[a\](b) \*c\* @all \\u{1b}\[2J\\r\\u{202e}\\n\# d";
    assert_eq!(markdown.matches(&escaped.replace('@', "@\u{2060}")).count(), 5, "{markdown}");
    assert!(markdown.contains("````sql\n</pre>") && markdown.contains("````diff\n"), "{markdown}");
    assert!(markdown.contains("`` c.s.a`<b> ``"), "{markdown}");
}
