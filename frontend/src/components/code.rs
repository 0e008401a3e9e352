use icondata_lu as lu;
use leptos::prelude::*;
use polder_api::{Position, Severity, SpecProblem};

use super::{CopyButton, Look, Mark, Prose, Tone};

/// A statement, with its keywords told apart from names and values.
#[component]
pub fn Sql(text: String) -> impl IntoView {
    let mut is_quoted = quote_tracker();
    let is_keyword = |letter: char| !is_quoted(letter) && letter.is_ascii_uppercase();
    let letters: Vec<(char, bool)> = text.chars().zip(text.chars().map(is_keyword)).collect();
    let runs = letters.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let text: String = run.iter().map(|&(letter, _)| letter).collect();
        view! { <span class:keyword=run[0].1>{text}</span> }
    });
    let runs = runs.collect_view();
    view! {
        <div class="sql">
            <pre>
                <code>{runs}</code>
            </pre>
            <CopyButton label="Copy the SQL" text />
        </div>
    }
}

/// A problem in a project's files, as a compiler would show it.
#[component]
pub fn SourceProblem(problem: SpecProblem) -> impl IntoView {
    let SpecProblem { severity, message, help, path, position, targets } = problem;
    let look = match severity {
        Severity::Error => Look::new(Tone::Danger, lu::LuCircleX, "Error"),
        Severity::Warning => Look::new(Tone::Warning, lu::LuTriangleAlert, "Warning"),
    };
    let place = path.map(|path| match &position {
        Some(Position { line, column, .. }) => format!("{path}:{line}:{column}"),
        None => path,
    });
    let targets = (!targets.is_empty()).then(|| format!("for {}", targets.join(", ")));
    view! {
        <li class="problem" data-tone=look.tone.name()>
            <Mark look />
            <div>
                <strong>
                    <Prose text=message />
                </strong>
                <div class="inline muted">
                    <code>{place}</code>
                    <span>{targets}</span>
                </div>
                {position.map(source_line)}
                {help
                    .map(|text| {
                        view! {
                            <p class="muted">
                                <Prose text />
                            </p>
                        }
                    })}
            </div>
        </li>
    }
}

fn source_line(position: Position) -> impl IntoView {
    let mut letters = position.source_line.chars();
    let before: String =
        letters.by_ref().take(position.column.saturating_sub(1) as usize).collect();
    let at_fault: String = letters.by_ref().take(position.length as usize).collect();
    let after: String = letters.collect();
    view! {
        <pre class="source-line">
            <span class="line-number">{position.line}</span>
            <code>{before}<mark>{at_fault}</mark>{after}</code>
        </pre>
    }
}

/// Fed a statement letter by letter, says whether each lies in a quoted name or a string.
fn quote_tracker() -> impl FnMut(char) -> bool {
    let (mut open, mut is_escaped) = (None, false);
    move |letter| {
        match (open, letter) {
            _ if is_escaped => is_escaped = false,
            (Some('\''), '\\') => is_escaped = true,
            (Some(quote), _) if quote == letter => open = None,
            (None, '\'' | '`') => open = Some(letter),
            _ => {}
        }
        open.is_some()
    }
}
