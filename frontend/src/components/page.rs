use leptos::prelude::*;
use leptos_router::components::A;

use super::{Glyph, Icon};

/// A page above the current one: its name and its address.
pub type Crumb = (String, String);

/// The frame of every signed-in page: where it is, what it is, and what can be done to it.
#[component]
pub fn Page(
    #[prop(into)] title: Signal<String>,
    #[prop(optional, into)] crumbs: Signal<Vec<Crumb>>,
    /// Shown beside the title.
    #[prop(optional, into)]
    badge: Option<ViewFnOnce>,
    /// A line of facts under the title.
    #[prop(optional, into)]
    about: Option<ViewFnOnce>,
    #[prop(optional, into)] actions: Option<ViewFnOnce>,
    /// For forms, which read badly when wide.
    #[prop(optional)]
    narrow: bool,
    children: Children,
) -> impl IntoView {
    Effect::new(move || set_title(&title.read()));
    let crumbs = Memo::new(move |_| crumbs.get());
    let crumb = |(name, href): Crumb| {
        view! {
            <li>
                <a href=href>{name}</a>
            </li>
        }
    };
    view! {
        <nav class="crumbs" aria-label="Breadcrumbs">
            <ol>
                {move || crumbs.get().into_iter().map(crumb).collect_view()}
                <li aria-current="page">{title}</li>
            </ol>
        </nav>
        <div class="page" class:narrow=narrow>
            <header class="page-header">
                <div class="page-title">
                    <div class="inline">
                        <h1>{title}</h1>
                        {badge.map(ViewFnOnce::run)}
                    </div>
                    {about.map(|about| view! { <div class="about">{about.run()}</div> })}
                </div>
                {actions.map(|actions| view! { <div class="actions">{actions.run()}</div> })}
            </header>
            {children()}
        </div>
    }
}

/// Names the browser's tab.
pub fn set_title(title: &str) {
    document().set_title(&format!("{title} · Polder"));
}

/// A value in the line under a page's title, cut short if need be and whole on hover.
#[component]
pub fn Detail(name: &'static str, glyph: Glyph, text: String) -> impl IntoView {
    let title = format!("{name}: {text}");
    view! {
        <span class="detail" title=title>
            <Icon glyph />
            <span class="clip">{text}</span>
        </span>
    }
}

/// A titled part of a page.
#[component]
pub fn Section(
    title: &'static str,
    #[prop(optional, into)] actions: Option<ViewFnOnce>,
    children: Children,
) -> impl IntoView {
    view! {
        <section class="section" aria-label=title>
            <header>
                <h2>{title}</h2>
                {actions.map(|actions| view! { <div class="actions">{actions.run()}</div> })}
            </header>
            {children()}
        </section>
    }
}

/// Tabs are links, so that each has its own address.
#[component]
pub fn Tabs(label: &'static str, children: Children) -> impl IntoView {
    view! {
        <nav class="tabs" aria-label=label>
            {children()}
        </nav>
    }
}

#[component]
pub fn Tab(href: String, children: Children) -> impl IntoView {
    view! {
        <A href exact=true scroll=false>
            {children()}
        </A>
    }
}

/// One named value of a `<dl class="facts">`.
#[component]
pub fn Fact(#[prop(into)] name: String, children: Children) -> impl IntoView {
    view! {
        <div>
            <dt>{name}</dt>
            <dd>{children()}</dd>
        </div>
    }
}
