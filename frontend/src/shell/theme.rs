use icondata_lu as lu;
use leptos::prelude::*;

use crate::components::{Glyph, Icon};

const THEMES: [(&str, Glyph); 3] =
    [("system", lu::LuMonitor), ("light", lu::LuSun), ("dark", lu::LuMoon)];

/// Steps through the themes. `assets/start.js` restores the choice before the app has loaded.
#[component]
pub fn ThemeButton() -> impl IntoView {
    let restored = document().document_element().and_then(|root| root.get_attribute("data-theme"));
    let index = RwSignal::new(
        THEMES.iter().position(|&(name, _)| restored.as_deref() == Some(name)).unwrap_or(0),
    );
    let label = move || format!("Theme: {}", THEMES[index.get()].0);
    let next = move |_| {
        index.update(|index| *index = (*index + 1) % THEMES.len());
        choose(THEMES[index.get_untracked()].0);
    };
    view! {
        <button class="button quiet square" aria-label=label title=label on:click=next>
            {move || view! { <Icon glyph=THEMES[index.get()].1 /> }}
        </button>
    }
}

fn choose(name: &str) -> Option<()> {
    document().document_element()?.set_attribute("data-theme", name).ok()?;
    window().local_storage().ok()??.set_item("theme", name).ok()
}
