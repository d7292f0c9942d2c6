//! The browser's storage: the tab's for the tree of runs, and the lasting one for the theme.

use js_sys::JSON;

use super::window;
use crate::ui::state::Saved;

const RUNS: &str = "roundtable:runs";
const THEME: &str = "roundtable:theme";

pub fn load() -> Option<Saved> {
    let json = window().session_storage().ok()??.get_item(RUNS).ok()??;
    serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
}

/// Returns whether the browser took it.
pub fn save(saved: &Saved) -> bool {
    let attempt = || {
        let json = JSON::stringify(&serde_wasm_bindgen::to_value(saved).ok()?).ok()?;
        window().session_storage().ok()??.set_item(RUNS, &String::from(json)).ok()
    };
    attempt().is_some()
}

pub fn prefers_dark() -> bool {
    let chosen = || window().local_storage().ok()??.get_item(THEME).ok()?;
    let system = || Some(window().match_media("(prefers-color-scheme: dark)").ok()??.matches());
    chosen().map(|theme| theme == "dark").or_else(system).unwrap_or(false)
}

/// A theme that cannot be kept still applies until the page is closed.
pub fn keep_theme(dark: bool) {
    _ = window()
        .local_storage()
        .ok()
        .flatten()
        .map(|storage| storage.set_item(THEME, if dark { "dark" } else { "light" }));
}
