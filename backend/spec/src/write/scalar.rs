//! Quotes a string so that YAML 1.1 and 1.2 both read it back as that string.

/// In order of how much each can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quotes {
    None,
    Single,
    Double,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Block,
    /// Inside `[ ]` or `{ }`.
    Flow,
}

/// `text` on one line, in the `preferred` quotes or in the lightest heavier ones that can hold it.
pub fn one_line(text: &str, preferred: Quotes, context: Context) -> String {
    if preferred == Quotes::Double || !text.chars().all(is_printable) {
        double_quoted(text)
    } else if preferred == Quotes::None && can_be_plain(text, context) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "''"))
    }
}

/// The header of a `|` block that holds `text`, and its lines, each after a line break.
pub fn literal_block(text: &str, indent: usize) -> Option<(&'static str, String)> {
    let (header, body) = text.strip_suffix('\n').map_or(("|-", text), |body| ("|", body));
    let last_line = body.rsplit('\n').next().unwrap_or(body);
    // Blank space at either end would need indicators that few people can read.
    let fits = !body.starts_with(char::is_whitespace)
        && !last_line.trim().is_empty()
        && body.chars().all(|c| is_printable(c) || matches!(c, '\n' | '\t'));
    let indented = |line: &str| match line {
        "" => "\n".to_owned(),
        _ => format!("\n{:indent$}{line}", ""),
    };
    fits.then(|| (header, body.split('\n').map(indented).collect()))
}

/// Whether some reader would take `text`, unquoted, for a null, a boolean, a number or a date.
pub fn looks_typed(text: &str) -> bool {
    const WORDS: [&str; 17] = [
        "", "~", "null", "true", "false", "yes", "no", "on", "off", "y", "n", "=", "<<", ".nan",
        ".inf", "+.inf", "-.inf",
    ];
    let numeric = text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
        && text.chars().all(|c| c.is_ascii_hexdigit() || "+-._: xXoOtTZ".contains(c));
    numeric || WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn can_be_plain(text: &str, context: Context) -> bool {
    let breaks_flow = || text.contains([',', '[', ']', '{', '}', ':', '?']);
    !(looks_typed(text)
        || text.trim() != text
        || text.starts_with(|c| "-?:,[]{}#&*!|>'\"%@`".contains(c))
        || text.ends_with(':')
        || text.contains(": ")
        || text.contains(" #")
        || (context == Context::Flow && breaks_flow()))
}

fn double_quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        _ if is_printable(c) => c.to_string(),
        _ => format!("\\u{:04X}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// YAML 1.1 breaks lines at U+2028 and U+2029, and allows none of the others.
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}
