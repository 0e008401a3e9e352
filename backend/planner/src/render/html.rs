//! A plan as one page, which loads nothing and runs nothing.

use itertools::Itertools;

use super::{Group, Line, Report, visible};
use crate::{Plan, Step};

const STYLE: &str = include_str!("plan.css");

pub fn html(plan: &Plan) -> String {
    let report = Report::new(plan);
    let headline = escape(&report.headline);
    let mut body = vec![format!("<h1>{headline}</h1>")];
    body.extend(report.warnings.iter().map(|text| format!("<p class=\"alarm\">{text}</p>")));
    body.extend(report.groups.iter().map(section));
    for (title, remarks) in &report.appendices {
        let mut items = remarks.iter().map(|remark| {
            let (object, text) = (escape(&remark.object.to_string()), escape(&remark.text));
            format!("<li><code>{object}</code>: {text}</li>")
        });
        body.push(format!(
            "<section>\n<h2>{title}</h2>\n<ul>\n{}\n</ul>\n</section>",
            items.join("\n")
        ));
    }
    let body = body.join("\n");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{headline}</title>
<style>
{STYLE}</style>
</head>
<body>
{body}
</body>
</html>
"#
    )
}

fn section(group: &Group) -> String {
    let object = escape(&group.object.to_string());
    let mut parts = vec![format!("<h2>{} <code>{object}</code></h2>", group.kind)];
    for Line { sign, text } in group.differences.iter().copied().map(Line::from) {
        parts.push(format!(
            "<div class=\"diff\" data-sign=\"{sign}\">{sign} {}</div>",
            escape(&text)
        ));
    }
    let mut steps = group.steps.iter().map(|(number, step)| item(*number, step));
    format!("<section>\n{}\n<ol>\n{}\n</ol>\n</section>", parts.join("\n"), steps.join("\n"))
}

fn item(number: usize, step: &Step) -> String {
    let (summary, cost, risk) = (escape(&step.summary), escape(&step.cost), step.risk);
    let mut parts = vec![
        format!("<strong>{summary}</strong> <span class=\"risk {risk}\">{risk}</span>"),
        format!("<p>{cost}</p>"),
    ];
    let blocked = step.blocked.iter().map(|cause| escape(cause));
    parts.extend(blocked.map(|cause| format!("<p class=\"alarm\">Blocked: {cause}</p>")));
    let sql = step.sql.iter().map(|sql| sql.lines().map(escape).join("\n"));
    parts.extend(sql.map(|sql| format!("<pre>{sql}</pre>")));
    format!("<li value=\"{number}\">{}</li>", parts.join("\n"))
}

/// For the text of an element. No attribute holds users' text.
fn escape(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
