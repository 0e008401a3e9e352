//! A plan in a terminal.

use anstyle::{AnsiColor, Style};

use super::{Group, Line, Report, visible};
use crate::{Plan, Risk, Step};

const PLAIN: Style = Style::new();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ALARM: Style = AnsiColor::Red.on_default().bold();

/// The text holds ANSI styles, which the caller strips where they are not wanted.
pub fn text(plan: &Plan) -> String {
    let report = Report::new(plan);
    let mut lines = vec![paint(BOLD, &report.headline)];
    lines.extend(report.warnings.iter().map(|warning| paint(ALARM, warning)));
    for group in &report.groups {
        lines.extend(group_lines(group));
    }
    for (title, remarks) in &report.appendices {
        lines.extend([String::new(), paint(BOLD, title)]);
        let remarks = remarks.iter().map(|remark| format!("  {}: {}", remark.object, remark.text));
        lines.extend(remarks.map(|remark| paint(PLAIN, &remark)));
    }
    lines.join("\n") + "\n"
}

fn group_lines(group: &Group) -> Vec<String> {
    let mut lines = vec![String::new(), paint(BOLD, &format!("{} {}", group.kind, group.object))];
    for Line { sign, text } in group.differences.iter().copied().map(Line::from) {
        let colour = match sign {
            '+' => AnsiColor::Green,
            '-' => AnsiColor::Red,
            _ => AnsiColor::Yellow,
        };
        lines.push(paint(colour.on_default(), &format!("  {sign} {text}")));
    }
    for (number, step) in &group.steps {
        lines.push(String::new());
        lines.extend(step_lines(*number, step));
    }
    lines
}

fn step_lines(number: usize, step: &Step) -> Vec<String> {
    let risk = match step.risk {
        Risk::Meta => DIM,
        Risk::Feature => AnsiColor::Cyan.on_default(),
        Risk::Rewrite => AnsiColor::Yellow.on_default(),
        Risk::Destructive => ALARM,
    };
    let number = format!("  {number}. ");
    let indent = " ".repeat(number.len());
    let detail = |style, text: &str| format!("{indent}{}", paint(style, text));
    let (summary, risk) = (paint(BOLD, &step.summary), paint(risk, &format!("[{}]", step.risk)));
    let mut lines = vec![format!("{number}{summary} {risk}"), detail(PLAIN, &step.cost)];
    lines.extend(step.blocked.iter().map(|cause| detail(ALARM, &format!("Blocked: {cause}"))));
    lines.extend(step.sql.iter().flat_map(|sql| sql.lines()).map(|line| detail(DIM, line)));
    lines
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", visible(text))
}
