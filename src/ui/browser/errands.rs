//! Files and the clipboard: fetching, saving, exporting and copying.

use gloo_timers::callback::Timeout;
use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement, HtmlImageElement};
use yew::Callback;

use super::{BlobUrl, asset_text, document, embedded, text_at, window};
use crate::listing::library;
use crate::page::Asset;
use crate::page::action::{Action, Change, Report};

const LIBRARY: &str = "library.txt";
/// Browsers refuse a canvas much wider than this, and iOS one with more pixels than this.
const WIDEST_PNG: u32 = 16_000;
const LARGEST_PNG: u64 = 4_096 * 4_096;

pub fn fetch(asset: Asset, emit: &Callback<Action>) {
    later(emit, async {
        let failure = |why: &str| Report::Failure(why.into()).into();
        Some(match asset {
            Asset::Catalogue => match asset_text("index.txt").await {
                Ok(index) => Report::Catalogue(index).into(),
                Err(_) => failure("The list of lessons could not be loaded. Press Lessons to try again."),
            },
            Asset::Library => {
                let address = embedded(LIBRARY).unwrap_or_else(|| format!("{LIBRARY}?{}", library::edition()));
                Report::Library(text_at(&address).await.unwrap_or_default()).into()
            }
            Asset::Editor => match load_script("editor.js").await {
                Ok(()) => return None,
                Err(_) => failure(
                    "The editor's help with indentation and symbols could not be loaded. Press Edit to try again.",
                ),
            },
            Asset::Scenario(name) => match asset_text(&name).await {
                Ok(text) => Change::Open { name, text }.into(),
                Err(_) => failure("That lesson could not be loaded."),
            },
        })
    });
}

/// Runs one of the site's scripts, unless it has run before.
async fn load_script(path: &str) -> Result<(), JsValue> {
    let is_loaded = || document().get_element_by_id(path).is_some();
    let text = if is_loaded() { String::new() } else { asset_text(path).await? };
    if !is_loaded() {
        let script = document().create_element("script")?;
        script.set_id(path);
        script.set_text_content(Some(&text));
        document().body().ok_or(JsValue::NULL)?.append_child(&script)?;
    }
    Ok(())
}

pub fn copy(text: String, emit: &Callback<Action>) {
    // A page served over plain HTTP has no clipboard at all.
    let clipboard = Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let written = clipboard.map_or_else(|| Promise::reject(&JsValue::NULL), |clipboard| clipboard.write_text(&text));
    later(emit, async {
        Some(JsFuture::from(written).await.map_or(Report::NotCopied(text), |_| Report::Copied).into())
    });
}

pub fn save(name: &str, text: &str, media_type: &str, emit: &Callback<Action>) {
    if BlobUrl::of_text(&[text], media_type).and_then(|address| download(name, address)).is_err() {
        emit.emit(Report::Failure("The browser refused to save the file.".into()).into());
    }
}

pub fn save_as_png(name: String, svg: String, emit: &Callback<Action>) {
    let why = "The picture is too large for a PNG, or the browser refused to make one. Save it as SVG instead.";
    later(emit, async { download_png(name, svg).await.err().map(|_| Report::Failure(why.into()).into()) });
}

pub(super) fn later(emit: &Callback<Action>, task: impl Future<Output = Option<Action>> + 'static) {
    let emit = emit.clone();
    spawn_local(async move { _ = task.await.map(|action| emit.emit(action)) });
}

fn download(name: &str, address: BlobUrl) -> Result<(), JsValue> {
    let anchor: HtmlElement = document().create_element("a")?.unchecked_into();
    anchor.set_attribute("href", &address.0)?;
    anchor.set_attribute("download", name)?;
    anchor.click();
    // The download starts after this returns, and needs the address until then.
    Timeout::new(60_000, move || drop(address)).forget();
    Ok(())
}

/// At twice the size, so that it stays sharp on a slide.
async fn download_png(name: String, svg: String) -> Result<(), JsValue> {
    let (source, image) = (BlobUrl::of_text(&[&svg], "image/svg+xml")?, HtmlImageElement::new()?);
    image.set_src(&source.0);
    JsFuture::from(image.decode()).await?;
    let (width, height) = (image.natural_width(), image.natural_height());
    let fits = |&scale: &u32| {
        width * scale <= WIDEST_PNG && u64::from(width * scale) * u64::from(height * scale) <= LARGEST_PNG
    };
    let scale = [2, 1].into_iter().find(fits).ok_or(JsValue::NULL)?;
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width * scale);
    canvas.set_height(height * scale);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        canvas.width().into(),
        canvas.height().into(),
    )?;
    let encoded = Promise::new(&mut |resolve, reject| {
        _ = canvas.to_blob(&resolve).map_err(|error| reject.call1(&JsValue::NULL, &error))
    });
    download(&name, BlobUrl::of(&JsFuture::from(encoded).await?.dyn_into()?)?)
}
