//! The web app's files, embedded in the binary.

use polder_server::WebApp;
use rust_embed::Embed;

/// The page, its styles and its fonts.
#[derive(Embed)]
#[folder = "../../frontend/assets"]
struct Written;

/// What the build script made of the app's Rust. Empty when it left the app out.
#[derive(Embed)]
#[folder = "$OUT_DIR/web_app"]
struct Compiled;

/// The whole app, or no file of it: the server then answers with a page that says so.
pub fn files() -> WebApp {
    if Compiled::iter().next().is_none() {
        return WebApp::default();
    }
    let written = Written::iter().filter_map(|name| Some((Written::get(&name)?, name)));
    let compiled = Compiled::iter().filter_map(|name| Some((Compiled::get(&name)?, name)));
    written.chain(compiled).map(|(file, name)| (served_at(&name), file.data)).collect()
}

/// Files lie under one prefix, so that none can hide a page of the app.
fn served_at(name: &str) -> String {
    if name == "index.html" { name.to_owned() } else { format!("assets/{name}") }
}
