//! Adds to and removes from a list or a mapping in flow style, on one line or on several.

use super::{
    source::Source,
    splicer::{Addition, Member},
};
use crate::write::{layout, scalar::Context};

/// `opening` is where the bracket is. A comma after the last member stays a habit of the list.
pub fn reshape(source: &mut Source, opening: usize, members: &[Member], additions: &[Addition]) {
    let kept = members.iter().rposition(|member| !member.is_removed);
    let is_appended = |addition: &&Addition| kept.is_none_or(|kept| addition.before > kept);
    for addition in additions.iter().filter(|addition| !is_appended(addition)) {
        insert_before(source, &members[addition.before], &lay_out(addition));
    }
    for (index, member) in members.iter().enumerate().filter(|(_, member)| member.is_removed) {
        remove(source, member, kept.is_some_and(|kept| index < kept));
    }

    let appended: Vec<_> = additions.iter().filter(is_appended).map(lay_out).collect();
    let kept = kept.map(|index| &members[index]);
    match members.last() {
        None => source.insert(opening + 1, appended.join(", ")),
        Some(last) if has_own_lines(source, last) && !appended.is_empty() => {
            append_lines(source, last, kept, &appended);
        }
        Some(last) => append_in_line(source, last, kept, &appended),
    }
}

pub fn comma_after(source: &Source, end: usize) -> Option<usize> {
    Some(source.next_token(end)).filter(|at| source.after(*at).starts_with(','))
}

fn lay_out(Addition { key, value, .. }: &Addition) -> String {
    match key {
        Some(key) => layout::flow_entry(key, value),
        None => layout::one_line(value, Context::Flow),
    }
}

fn end_with_comma(source: &Source, member: &Member) -> usize {
    comma_after(source, member.span.end).map_or(member.span.end, |comma| comma + 1)
}

fn has_own_lines(source: &Source, member: &Member) -> bool {
    source.starts_line(member.span.start) && source.ends_line(end_with_comma(source, member))
}

fn insert_before(source: &mut Source, member: &Member, text: &str) {
    let start = member.span.start;
    if has_own_lines(source, member) {
        let indent = source.column(start);
        source.insert(source.line_start(start), format!("{:indent$}{text},\n", ""));
    } else {
        source.insert(start, format!("{text}, "));
    }
}

fn remove(source: &mut Source, member: &Member, more_follow: bool) {
    let (start, end) = (member.span.start, end_with_comma(source, member));
    let before = source.before(start).trim_end();
    let is_first_on_bracket = before.ends_with(['[', '{']) && !source.starts_line(start);
    let comment_follows = source.after(end).trim_start().starts_with('#');
    let previous_line = &before[source.line_start(before.len())..];
    if has_own_lines(source, member) {
        source.delete_lines(start..end);
    } else if more_follow && !comment_follows && (is_first_on_bracket || !source.ends_line(end)) {
        source.delete_and_pull_up(start..end);
    } else if source.starts_line(start) && previous_line.contains('#') {
        // The closing bracket must not move up into a comment.
        source.delete(start..end);
    } else {
        source.delete(before.len()..end);
    }
}

/// Gives each of `texts` a line after those of `last`. `kept` is the last member that stays.
fn append_lines(source: &mut Source, last: &Member, kept: Option<&Member>, texts: &[String]) {
    let indent = " ".repeat(source.column(last.span.start));
    let final_comma = comma_after(source, last.span.end).map_or("", |_| ",");
    if let Some(kept) = kept.filter(|kept| comma_after(source, kept.span.end).is_none()) {
        source.insert(kept.span.end, ",");
    }
    let lines = format!("{indent}{}{final_comma}\n", texts.join(&format!(",\n{indent}")));
    source.insert(source.next_line(end_with_comma(source, last)), lines);
}

fn append_in_line(source: &mut Source, last: &Member, kept: Option<&Member>, texts: &[String]) {
    let separator = if source.starts_line(last.span.start) {
        format!(",\n{}", " ".repeat(source.column(last.span.start)))
    } else {
        ", ".to_owned()
    };
    let Some(kept) = kept else { return source.insert(last.span.start, texts.join(&separator)) };
    for text in texts {
        source.insert(kept.span.end, format!("{separator}{text}"));
    }
    if let (Some(comma), None) =
        (comma_after(source, kept.span.end), comma_after(source, last.span.end))
    {
        source.delete(comma..comma + 1);
    }
}
