//! Numbers and times as people say them.

use chrono::TimeDelta;

/// "1 table", "12,000 rows". For nouns whose plural adds an s.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or_default();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// "12,000".
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// "840 B", "1.2 MB", in powers of 1,000.
pub fn size(bytes: u64) -> String {
    let mut amount = bytes as f64;
    let mut unit = "B";
    for larger in ["kB", "MB", "GB", "TB", "PB"] {
        if amount >= 999.5 {
            (amount, unit) = (amount / 1000.0, larger);
        }
    }
    let decimals = usize::from(unit != "B" && amount < 99.95);
    format!("{amount:.decimals$}\u{a0}{unit}")
}

/// "7 days" for 168, "36 hours" for 36.
pub fn hours(hours: u64) -> String {
    match hours {
        24.. if hours.is_multiple_of(24) => count(hours / 24, "day"),
        _ => count(hours, "hour"),
    }
}

/// "a, b and c".
pub fn list(items: &[String]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// "5 minutes ago" or "in 2 hours", given how far the time lies ahead of now.
pub fn relative(ahead: TimeDelta) -> String {
    let minutes = ahead.num_minutes().unsigned_abs();
    let amount = match minutes {
        // A server's clock may run a little ahead of the browser's.
        0 if ahead.num_seconds() > 5 => return "in under a minute".into(),
        0 => return "just now".into(),
        1..60 => count(minutes, "minute"),
        60..1440 => count(minutes / 60, "hour"),
        1440..86_400 => count(minutes / 1440, "day"),
        86_400..1_051_200 => count(minutes / 43_800, "month"),
        _ => count(minutes / 525_600, "year"),
    };
    if ahead > TimeDelta::zero() { format!("in {amount}") } else { format!("{amount} ago") }
}

/// "0.4 s", "3 min 20 s".
pub fn duration(length: TimeDelta) -> String {
    match length.num_seconds() {
        ..10 => format!("{:.1} s", length.as_seconds_f64().max(0.1)),
        seconds @ 10..60 => format!("{seconds} s"),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// "Loss confirmed", from `loss_confirmed`.
pub fn from_snake_case(name: &str) -> String {
    capitalized(&name.replace('_', " "))
}

pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
