//! Files and the clipboard: opening, saving, exporting and copying.

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::Promise;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{CanvasRenderingContext2d, File, FileReader, HtmlCanvasElement, HtmlElement, HtmlImageElement};
use yew::Callback;

use super::{BlobUrl, asset_text, document, window};
use crate::scenario::link::Address;
use crate::scenario::{Error, limits};
use crate::scene::export::Picture;
use crate::ui::action::{Action, Change, Errand, Look, Sharing};
use crate::ui::state::State;

/// Browsers refuse a canvas much wider than this.
const WIDEST_PNG: u32 = 16_000;

pub fn run(errand: Errand, state: &State, emit: &Callback<Action>) {
    let file_name = |what: &str| format!("{}-{what}", state.history.run().scene().setup.algorithm.name());
    let named = |picture, extension: &str| {
        file_name(&format!("{}.{extension}", if picture == Picture::Stage { "stage" } else { "diagram" }))
    };
    let render = |picture: Picture| picture.render(&state.frame(), state.focus);
    let saved = match errand {
        Errand::SaveScenario => {
            download_text(&file_name("run.txt"), &state.history.branch().text, "text/plain;charset=utf-8")
        }
        Errand::SaveDraft => download_text(&file_name("draft.txt"), state.text(), "text/plain;charset=utf-8"),
        Errand::Export(Picture::Tikz) => {
            download_text(&named(Picture::Tikz, "tex"), &render(Picture::Tikz), "text/x-tex")
        }
        Errand::Export(picture) => download_text(&named(picture, "svg"), &render(picture), "image/svg+xml"),
        Errand::ExportPng(picture) => {
            let png = download_png(named(picture, "png"), render(picture));
            return later(
                emit,
                "The picture is too wide for a PNG, or the browser refused to make one. Save it as SVG instead.",
                async { png.await.map(|()| None) },
            );
        }
        Errand::Copy(sharing) => {
            let copied = copy(shared(sharing, state));
            return later(
                emit,
                "The browser refused the clipboard. Copy the link from the Share panel, or from the address bar.",
                async { copied.await.map(|()| Some(Action::Notify("Copied to the clipboard.".into()))) },
            );
        }
        Errand::OpenFile(file) => return open_file(&file, emit),
        Errand::OpenAsset(path) => {
            return later(emit, "That lesson could not be loaded.", async move {
                Ok(Some(Change::Open { text: asset_text(&path).await?, name: path }.into()))
            });
        }
        Errand::FullScreen => return super::full_screen(true),
        Errand::Remember => Ok(()),
    };
    if saved.is_err() {
        emit.emit(Action::Fail("The browser refused to save the file.".into()));
    }
}

pub fn fetch_catalogue(emit: &Callback<Action>) {
    later(emit, "The list of lessons could not be loaded.", async {
        Ok(Some(Look::Catalogue(asset_text("index.txt").await?).into()))
    });
}

pub fn shared(sharing: Sharing, state: &State) -> String {
    let link = super::link(&Address { present: sharing != Sharing::Link, ..state.address() }.fragment());
    if sharing != Sharing::Frame {
        return link;
    }
    format!(
        "<iframe src=\"{}\" title=\"Roundtable\" width=\"1280\" height=\"720\" allow=\"fullscreen\"></iframe>",
        link.replace('&', "&amp;").replace('"', "%22")
    )
}

fn later(
    emit: &Callback<Action>,
    failure: &'static str,
    task: impl Future<Output = Result<Option<Action>, JsValue>> + 'static,
) {
    let emit = emit.clone();
    spawn_local(
        async move { _ = task.await.unwrap_or(Some(Action::Fail(failure.into()))).map(|action| emit.emit(action)) },
    );
}

async fn copy(text: String) -> Result<(), JsValue> {
    // A page served over plain HTTP has no clipboard at all.
    let clipboard =
        Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined()).ok_or(JsValue::NULL)?;
    JsFuture::from(clipboard.write_text(&text)).await.map(drop)
}

fn open_file(file: &File, emit: &Callback<Action>) {
    let (name, emit) = (file.name(), emit.clone());
    let refusal = |name: &str, why: &dyn std::fmt::Display| Action::Fail(format!("{name} cannot be opened: {why}."));
    if file.size() > limits::TEXT_BYTES as f64 {
        return emit.emit(refusal(&name, &Error::too_long()));
    }
    let Some(reader) = FileReader::new().ok().filter(|reader| reader.read_as_text(file).is_ok()) else {
        return emit.emit(refusal(&name, &"the browser will not read it"));
    };
    let source = reader.clone();
    let done = move |_: &web_sys::Event| {
        emit.emit(match source.result().ok().and_then(|text| text.as_string()) {
            Some(text) => Change::Open { name, text }.into(),
            None => refusal(&name, &"it could not be read"),
        });
    };
    EventListener::once(&reader, "loadend", done).forget();
}

fn download_text(name: &str, text: &str, media_type: &str) -> Result<(), JsValue> {
    download(name, BlobUrl::of_text(&[text], media_type)?)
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
    let scale = (WIDEST_PNG / image.natural_width().max(1)).min(2);
    if scale == 0 {
        return Err(JsValue::NULL);
    }
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(image.natural_width() * scale);
    canvas.set_height(image.natural_height() * scale);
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
