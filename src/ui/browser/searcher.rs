//! One search or other job in a Web Worker of its own, which is fetched on first use.
//!
//! Dropping a [`Searcher`] ends its worker at once and frees all of its memory. The worker is a classic
//! one made from a Blob, because no other kind starts from `file://`.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo_events::EventListener;
use js_sys::{Array, JSON};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Worker;
use yew::Callback;

use super::{BlobUrl, address_of, asset_text, fetch, property};
use crate::page::action::{Action, Reply, Report};

const START: &str = include_str!("../../../static/worker-start.js");
const NOT_STARTED: &str =
    "the search worker did not start in this browser. The `roundtable` command does the same on a saved file";

/// Empty while the worker's files are still being fetched.
pub struct Searcher(
    #[allow(dead_code, reason = "held so that dropping it ends the worker")] Rc<RefCell<Option<Running>>>,
);

struct Running {
    worker: Worker,
    _script: BlobUrl,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Searcher {
    /// `entry` is one of the functions of `src/bin/worker.rs`.
    pub fn start<P: DeserializeOwned, A: DeserializeOwned>(
        entry: &'static str,
        request: &impl Serialize,
        emit: &Callback<Action>,
        report: impl Fn(Reply<P, A>) -> Report + 'static,
    ) -> Self {
        let read = |data| serde_wasm_bindgen::from_value(data).unwrap_or_else(|_| Reply::Failure(NOT_STARTED.into()));
        let request = serde_wasm_bindgen::to_value(request).unwrap_or_default();
        Self::spawn(entry, request, emit.reform(move |data| report(read(data)).into()))
    }

    /// Anything that `hear` gets which is no reply means that the worker did not start.
    fn spawn(entry: &'static str, request: JsValue, hear: Callback<JsValue>) -> Self {
        let slot = Rc::new(RefCell::new(None));
        let wanted = Rc::downgrade(&slot);
        spawn_local(async move {
            if launch(entry, &request, &wanted, &hear).await.is_err() && wanted.strong_count() > 0 {
                hear.emit(JsValue::NULL);
            }
        });
        Self(slot)
    }
}

async fn launch(
    entry: &str,
    request: &JsValue,
    wanted: &Weak<RefCell<Option<Running>>>,
    hear: &Callback<JsValue>,
) -> Result<(), JsValue> {
    let script = BlobUrl::of_text(&[&asset_text("worker.js").await?, "\n", START], "text/javascript")?;
    let code = JsFuture::from(fetch(&address_of("worker_bg.wasm")).await?.array_buffer()?).await?;
    let Some(slot) = wanted.upgrade() else { return Ok(()) };
    let worker = Worker::new(&script.0)?;
    let listeners = ["message", "error"].map(|name| {
        let hear = hear.clone();
        EventListener::new(&worker, name, move |event| hear.emit(property(event, "data")))
    });
    worker.post_message(&Array::of3(&code, &entry.into(), &JSON::stringify(request)?.into()))?;
    slot.replace(Some(Running { worker, _script: script, _listeners: listeners }));
    Ok(())
}
