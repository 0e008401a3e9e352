use std::sync::LazyLock;
use std::time::Duration;

use icondata_lu as lu;
use leptos::prelude::*;

use super::{Icon, Tone};

const SHOWN_FOR: Duration = Duration::from_secs(5);

static TOAST: LazyLock<ArcRwSignal<Option<Toast>>> = LazyLock::new(ArcRwSignal::default);

/// A short message in the corner. A new one replaces the last.
#[derive(Clone, PartialEq)]
pub struct Toast {
    tone: Tone,
    text: String,
}

impl Toast {
    /// Goes away by itself.
    pub fn note(text: impl Into<String>) {
        let toast = Some(Self { tone: Tone::Neutral, text: text.into() });
        TOAST.set(toast.clone());
        let expire = move || {
            if TOAST.get_untracked() == toast {
                Self::clear();
            }
        };
        set_timeout(expire, SHOWN_FOR);
    }

    /// Stays until it is dismissed or the person tries something else.
    pub fn error(text: impl Into<String>) {
        TOAST.set(Some(Self { tone: Tone::Danger, text: text.into() }));
    }

    pub fn clear() {
        TOAST.set(None);
    }
}

#[component]
pub fn Toaster() -> impl IntoView {
    let toast = |Toast { tone, text }| {
        let glyph = if tone == Tone::Danger { lu::LuCircleAlert } else { lu::LuInfo };
        view! {
            <div class="toast" data-tone=tone.name()>
                <Icon glyph />
                <p>{text}</p>
                <button
                    class="button quiet square"
                    aria-label="Dismiss"
                    on:click=|_| Toast::clear()
                >
                    <Icon glyph=lu::LuX />
                </button>
            </div>
        }
    };
    view! {
        <div class="toaster" role="status" aria-label="Notifications">
            {move || TOAST.get().map(toast)}
        </div>
    }
}
