//! The browser's side of the page. Whatever it can refuse leaves the app usable, and is said.

pub mod attention;
pub mod errands;
pub mod events;
pub mod intake;
pub mod memory;
pub mod rescue;
pub mod ruler;
pub mod searcher;

use js_sys::{Array, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Document, MediaQueryList, Response, Url, Window};

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// Whether the user asks their system for less motion.
fn stillness() -> Option<MediaQueryList> {
    window().match_media("(prefers-reduced-motion: reduce)").ok()?
}

pub fn show_theme(dark: bool) {
    _ = document().document_element().map(|root| root.set_attribute("data-theme", if dark { "dark" } else { "light" }));
}

/// Presenting fills the window even where full screen is refused, as it is in many frames.
pub fn full_screen(on: bool) {
    let document = document();
    let Some(root) = document
        .document_element()
        .filter(|_| document.fullscreen_enabled() && on == document.fullscreen_element().is_none())
    else {
        return;
    };
    let (target, method): (JsValue, _) =
        if on { (root.into(), "requestFullscreen") } else { (document.into(), "exitFullscreen") };
    // web-sys drops the promise, and a refusal would then be logged as an error.
    if let Ok(promise) = property(&target, method).unchecked_into::<js_sys::Function>().call0(&target) {
        wasm_bindgen_futures::spawn_local(async move { _ = JsFuture::from(js_sys::Promise::resolve(&promise)).await });
    }
}

pub fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// The single-file build carries the site's files as `data:` addresses.
fn embedded(path: &str) -> Option<String> {
    document().get_element_by_id(&format!("asset:{path}"))?.text_content()
}

/// That of one of the site's own files.
fn address_of(path: &str) -> String {
    embedded(path).unwrap_or_else(|| js_sys::encode_uri(path).replace_all("#", "%23").replace_all("?", "%3F").into())
}

async fn fetch(address: &str) -> Result<Response, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(address)).await?.unchecked_into();
    if response.ok() { Ok(response) } else { Err(JsValue::NULL) }
}

async fn text_at(address: &str) -> Result<String, JsValue> {
    Ok(JsFuture::from(fetch(address).await?.text()?).await?.as_string().unwrap_or_default())
}

async fn asset_text(path: &str) -> Result<String, JsValue> {
    text_at(&address_of(path)).await
}

/// An address for some data, which stays valid until this is dropped.
struct BlobUrl(String);

impl BlobUrl {
    fn of_text(parts: &[&str], media_type: &str) -> Result<Self, JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let blob = Blob::new_with_str_sequence_and_options(
            &parts.iter().map(|&part| JsValue::from(part)).collect::<Array>(),
            &options,
        )?;
        Self::of(&blob)
    }

    fn of(blob: &Blob) -> Result<Self, JsValue> {
        Url::create_object_url_with_blob(blob).map(Self)
    }
}

impl Drop for BlobUrl {
    fn drop(&mut self) {
        _ = Url::revoke_object_url(&self.0);
    }
}
