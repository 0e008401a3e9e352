//! The two pages that need no session.

use leptos::prelude::*;
use leptos_router::hooks::use_location;
use polder_api::{MIN_PASSWORD_LENGTH, Setup, SignIn};

use crate::client;
use crate::command::Next;
use crate::components::{Entries, Field, Form, set_title};

pub fn setup() -> AnyView {
    let fragment = use_location().hash;
    let token = Memo::new(move |_| fragment.read().trim_start_matches('#').to_owned());
    let create = move |entries: Entries| {
        let setup = Setup {
            token: token.get_untracked().into(),
            name: entries.text("name"),
            email: entries.text("email"),
            password: entries.verbatim("password").into(),
        };
        async { client::set_up(setup).await.map(|_| Next::Stay) }
    };
    let without_link = || {
        view! {
            <p class="muted">
                "Nobody can sign in yet. Open the one-time link that the server printed "
                "when it started, and create the first administrator there."
            </p>
        }
    };
    let body = view! {
        <Show when=move || !token.read().is_empty() fallback=without_link>
            <p class="muted">"Create the first administrator. This link works once."</p>
            <Form label="Create administrator" submit=create>
                <Field label="Name" name="name" autocomplete="name" />
                <Field label="Email" name="email" kind="email" autocomplete="username" />
                <Field
                    label="Password"
                    name="password"
                    kind="password"
                    autocomplete="new-password"
                    hint=format!("At least {MIN_PASSWORD_LENGTH} characters.")
                />
            </Form>
        </Show>
    };
    frame("Welcome to Polder", body.into_any())
}

pub fn sign_in() -> AnyView {
    let sign_in = |entries: Entries| {
        let sign_in =
            SignIn { email: entries.text("email"), password: entries.verbatim("password").into() };
        async { client::sign_in(sign_in).await.map(|_| Next::Stay) }
    };
    let form = view! {
        <Form label="Sign in" submit=sign_in>
            <Field label="Email" name="email" kind="email" autocomplete="username" />
            <Field
                label="Password"
                name="password"
                kind="password"
                autocomplete="current-password"
            />
        </Form>
    };
    frame("Sign in to Polder", form.into_any())
}

fn frame(title: &'static str, body: AnyView) -> AnyView {
    set_title(title);
    view! {
        <main class="entrance">
            <img src="/assets/icon.svg" alt="" />
            <h1>{title}</h1>
            {body}
        </main>
    }
    .into_any()
}
