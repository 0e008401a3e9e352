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
