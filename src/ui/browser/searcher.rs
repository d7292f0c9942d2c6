//! One search in a Web Worker of its own, which is fetched on first use.
//!
//! Dropping a [`Searcher`] ends its worker at once and frees all of its memory. The worker is a classic
//! one made from a Blob, because no other kind starts from `file://`.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use gloo_events::EventListener;
use js_sys::{Array, JSON};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use super::{BlobUrl, address_of, asset_text, fetch};
use crate::page::action::Reply;
use crate::search::Request;

const START: &str = include_str!("../../../static/worker-start.js");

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
    pub fn start(request: Request, reply: Callback<Reply>) -> Self {
        let slot = Rc::new(RefCell::new(None));
        let wanted = Rc::downgrade(&slot);
        spawn_local(async move {
            if launch(&request, &wanted, &reply).await.is_err() && wanted.strong_count() > 0 {
                reply.emit(not_started());
            }
        });
        Self(slot)
    }
}

async fn launch(
    request: &Request,
    wanted: &Weak<RefCell<Option<Running>>>,
    reply: &Callback<Reply>,
) -> Result<(), JsValue> {
    let script = BlobUrl::of_text(&[&asset_text("worker.js").await?, "\n", START], "text/javascript")?;
    let code = JsFuture::from(fetch(&address_of("worker_bg.wasm")).await?.array_buffer()?).await?;
    let Some(slot) = wanted.upgrade() else { return Ok(()) };
    let worker = Worker::new(&script.0)?;
    let on = |name: &'static str, read: fn(&web_sys::Event) -> Option<Reply>| {
        let reply = reply.clone();
        EventListener::new(&worker, name, move |event| reply.emit(read(event).unwrap_or_else(not_started)))
    };
    let listeners = [
        on("message", |event| serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()).ok()),
        on("error", |_| None),
    ];
    let json = JSON::stringify(&serde_wasm_bindgen::to_value(request)?)?;
    worker.post_message(&Array::of2(&code, &json))?;
    slot.replace(Some(Running { worker, _script: script, _listeners: listeners }));
    Ok(())
}

fn not_started() -> Reply {
    Reply::Failure(
        "the search worker did not start in this browser. `roundtable search` runs the same search on a saved file"
            .into(),
    )
}
