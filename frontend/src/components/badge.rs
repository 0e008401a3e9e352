use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::words;

/// What a colour means. Nothing in the app is coloured for another reason.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Tone {
    #[default]
    Neutral,
    /// Waits for someone, or is under way.
    Accent,
    Good,
    Warning,
    Danger,
}

impl Tone {
    /// The value of the `data-tone` attribute, from which the stylesheet takes an element's
    /// colours.
    pub fn name(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Accent => "accent",
            Self::Good => "good",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }
}

/// How a state is shown, the same on every page. Colour never carries it alone.
#[derive(Clone, Copy)]
pub struct Look {
    pub tone: Tone,
    pub glyph: Glyph,
    pub label: &'static str,
}

impl Look {
    pub const fn new(tone: Tone, glyph: Glyph, label: &'static str) -> Self {
        Self { tone, glyph, label }
    }
}

/// A state as a tinted pill, for the one state that a page or card is about.
#[component]
pub fn Badge(#[prop(into)] look: Look) -> impl IntoView {
    view! {
        <span class="badge" data-tone=look.tone.name()>
            <Icon glyph=look.glyph />
            {look.label}
        </span>
    }
}

/// A state as an icon and a word, quiet enough to repeat down a list.
#[component]
pub fn Status(#[prop(into)] look: Look) -> impl IntoView {
    view! {
        <span class="status" data-tone=look.tone.name()>
            <Icon glyph=look.glyph />
            {look.label}
        </span>
    }
}

/// A state as its icon alone, with the word on hover and for screen readers.
#[component]
pub fn Mark(#[prop(into)] look: Look) -> impl IntoView {
    view! {
        <span
            class="status"
            data-tone=look.tone.name()
            role="img"
            aria-label=look.label
            title=look.label
        >
            <Icon glyph=look.glyph />
        </span>
    }
}

/// How many there are of each state, leaving out those of which there are none.
#[component]
pub fn Tally<S: Into<Look> + 'static>(counts: Vec<(S, u32)>) -> impl IntoView {
    let part = |(state, count): (S, u32)| {
        let Look { tone, glyph, label } = state.into();
        let text = format!("{} {}", words::grouped(count.into()), label.to_lowercase());
        view! {
            <span class="status" data-tone=tone.name()>
                <Icon glyph />
                {text}
            </span>
        }
    };
    view! {
        <span class="tally">
            {counts.into_iter().filter(|&(_, count)| count > 0).map(part).collect_view()}
        </span>
    }
}
