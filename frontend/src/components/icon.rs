use leptos::prelude::*;

/// One of the Lucide icons of `icondata_lu`.
pub type Glyph = &'static icondata_core::IconData;

/// Icons only ever repeat what the text beside them says, so screen readers skip them.
#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    let spins = std::ptr::eq(glyph, icondata_lu::LuLoaderCircle);
    view! {
        <svg
            class="icon"
            class:spin=spins
            viewBox="0 0 24 24"
            aria-hidden="true"
            inner_html=glyph.data
        ></svg>
    }
}
