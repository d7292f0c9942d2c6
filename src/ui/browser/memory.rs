//! The address and the browser's storage: the tab's for the runs, and the lasting one for the user's settings.

use std::hash::BuildHasher;

use js_sys::JSON;
use rustc_hash::FxBuildHasher;
use wasm_bindgen::JsValue;

use super::{property, window};
use crate::page::state::{Arrival, Saved, Site};

const RUNS: &str = "roundtable:runs";
const THEME: &str = "roundtable:theme";
const SITE: &str = "roundtable:site";

pub struct Memory {
    /// Where this page's runs are in the tab's storage. All the frames of a slide deck share that storage, so a frame's
    /// key is made from the link that it began with, and kept in its history.
    key: String,
}

impl Memory {
    pub fn find() -> Self {
        let kept = window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
        let own = || format!("{RUNS}:{:x}", FxBuildHasher.hash_one(fragment()));
        Self { key: if is_framed() { kept.unwrap_or_else(own) } else { RUNS.into() } }
    }

    pub fn arrival(&self) -> Arrival {
        let (fragment, address) = (fragment(), window().location().href().unwrap_or_default());
        // In version 1 of the storage, frames had no key of their own.
        let saved = load(&self.key)
            .or_else(|| load(RUNS).filter(|saved| saved.is_of_version_1() && saved.was_left_at(&fragment)));
        let navigation = window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
        let kind = property(&navigation.unwrap_or_default(), "type").as_string();
        let system = || Some(window().match_media("(prefers-color-scheme: dark)").ok()??.matches());
        Arrival {
            saved,
            fragment,
            // A frame is not told that the page around it was reloaded. Its key already ties its runs to its link.
            is_return: is_framed() || matches!(kind.as_deref(), Some("reload" | "back_forward")),
            is_framed: is_framed(),
            is_dark: setting(THEME).map(|theme| theme == "dark").or_else(system).unwrap_or(false),
            is_still: super::stillness().is_some_and(|query| query.matches()),
            site: Site {
                own: address.split('#').next().unwrap_or_default().into(),
                course: setting(SITE).unwrap_or_default(),
                ..Site::default()
            },
        }
    }

    /// Returns whether the storage took it.
    pub fn store(&self, saved: &Saved) -> bool {
        // A sandboxed frame may refuse the address. Its storage and the Share panel still have the run.
        _ = window()
            .history()
            .and_then(|it| it.replace_state_with_url(&JsValue::from(&self.key), "", Some(saved.fragment())));
        let attempt = || {
            let json = JSON::stringify(&serde_wasm_bindgen::to_value(saved).ok()?).ok()?;
            window().session_storage().ok()??.set_item(&self.key, &String::from(json)).ok()
        };
        attempt().is_some()
    }
}

/// The address from `#` on.
fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

fn is_framed() -> bool {
    property(&window(), "parent") != JsValue::from(window())
}

fn load(key: &str) -> Option<Saved> {
    let json = window().session_storage().ok()??.get_item(key).ok()??;
    serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
}

fn setting(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

/// A setting that cannot be kept still applies until the page is closed.
fn keep(key: &str, value: &str) {
    _ = window().local_storage().ok().flatten().map(|storage| storage.set_item(key, value));
}

pub fn keep_theme(dark: bool) {
    keep(THEME, if dark { "dark" } else { "light" });
}

pub fn keep_site(address: &str) {
    keep(SITE, address);
}
