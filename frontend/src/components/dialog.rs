use icondata_lu as lu;
use leptos::html;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_navigate;

use super::Icon;

/// A modal dialog that is open for as long as it is rendered, which its page decides by the
/// address.
#[component]
pub fn Dialog(
    #[prop(into)] title: String,
    /// The address of the page behind it.
    back: String,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| dialog.get().map(|dialog| dialog.show_modal()));
    let navigate = use_navigate();
    let leave = move |_| {
        navigate(&back, NavigateOptions { replace: true, scroll: false, ..Default::default() })
    };
    let close = move |_| {
        if let Some(dialog) = dialog.get_untracked() {
            dialog.close();
        }
    };
    view! {
        <dialog node_ref=dialog aria-labelledby="dialog-title" on:close=leave>
            <h2 id="dialog-title">{title}</h2>
            {children()}
            // Last, so that the focus starts on the first field.
            <button class="button quiet square" aria-label="Close" on:click=close>
                <Icon glyph=lu::LuX />
            </button>
        </dialog>
    }
}
