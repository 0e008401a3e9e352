//! A small plot over time. Places are percentages, so it fills any width and nothing is stretched.

use chrono::{DateTime, Utc};
use leptos::prelude::*;

use super::Time;
use crate::clock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// For a level. The headline is the newest value.
    Line,
    /// For amounts. The headline is their sum.
    Bars,
}

/// The scale starts at zero. Each point gives its time and value on hover.
#[component]
pub fn Plot(
    title: &'static str,
    shape: Shape,
    /// Oldest first.
    points: Vec<(DateTime<Utc>, u64)>,
    text: fn(u64) -> String,
) -> impl IntoView {
    let (&(start, first), &(end, last)) = points.first().zip(points.last())?;
    let values = || points.iter().map(|&(_, value)| value);
    let highest = values().max()?;
    let headline = text(if shape == Shape::Line { last } else { values().sum() });
    let description = format!(
        "{title}: {} at first, {} at last, {} at most",
        text(first),
        text(last),
        text(highest)
    );
    let place = |&(at, value): &(DateTime<Utc>, u64)| {
        let x = if start == end {
            1.0
        } else {
            (at - start).as_seconds_f64() / (end - start).as_seconds_f64()
        };
        let y = 1.0 - value as f64 / highest.max(1) as f64;
        (format!("{:.2}%", x * 100.0), format!("{:.2}%", y * 100.0))
    };
    let strokes = points.iter().enumerate().map(|(index, point)| {
        let (x, y) = place(point);
        let (from_x, from_y) = match shape {
            Shape::Line => place(&points[index.saturating_sub(1)]),
            Shape::Bars => (x.clone(), "100%".to_owned()),
        };
        view! { <line x1=from_x y1=from_y x2=x y2=y /> }
    });
    let dots = points.iter().map(|point| {
        let (x, y) = place(point);
        let exact = format!("{}\n{}", text(point.1), clock::local_text(point.0));
        view! {
            <circle cx=x cy=y r="2.5">
                <title>{exact}</title>
            </circle>
        }
    });
    let (strokes, dots) = (strokes.collect_view(), dots.collect_view());
    Some(view! {
        <figure class="card plot" class:bars=shape == Shape::Bars>
            <figcaption>
                <span class="muted">{title}</span>
                <strong>{headline}</strong>
            </figcaption>
            <span class="hint">{text(highest)}</span>
            <div class="plot-area">
                <svg role="img" aria-label=description>
                    {strokes}
                    {dots}
                </svg>
            </div>
            <div class="hint plot-times">
                {(start != end).then(|| view! { <Time at=start /> })} <Time at=end />
            </div>
        </figure>
    })
}
