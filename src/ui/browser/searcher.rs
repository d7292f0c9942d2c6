//! One search or other job in a Web Worker of its own. To mark a class, that gets a helper on each other core. The page
//! starts those too, since in Firefox a worker that starts another now and then hangs.
//!
//! The code is fetched on first use and kept. A browser compiles each function when it is first called, which takes
//! longer than a short search does, and workers that share one module share that work.
//!
//! Dropping a [`Searcher`] ends its worker at once and frees all of its memory. The worker is a classic
//! one made from a Blob, because no other kind starts from `file://`.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo_events::EventListener;
use js_sys::{Array, JSON, Promise, WebAssembly};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, future_to_promise, spawn_local};
use web_sys::{Event, Worker};
use yew::Callback;

use super::{BlobUrl, address_of, asset_text, fetch, property, window};
use crate::page::action::{Action, Reply, Report};

const START: &str = include_str!("../../../static/worker-start.js");
const MOST_CORES: u32 = 8;
const NOT_STARTED: &str =
    "the search worker did not start in this browser. The `roundtable` command does the same on a saved file";

thread_local! {
    /// Of the worker's script and its module.
    static CODE: Cell<Option<Promise>> = const { Cell::new(None) };
    static IS_USED: Cell<bool> = const { Cell::new(false) };
    static REHEARSAL: Cell<Option<Searcher>> = const { Cell::new(None) };
}

/// Gets the code fetched and compiled while the user is still choosing a question, unless it has been used already.
pub fn rehearse() {
    if !IS_USED.get() {
        REHEARSAL.set(Some(Searcher::spawn("rehearse", JsValue::NULL, Callback::noop())));
    }
}

/// Empty while the worker's files are still being fetched.
pub struct Searcher(
    #[allow(dead_code, reason = "held so that dropping it ends the worker")] Rc<RefCell<Option<Running>>>,
);

struct Running {
    workers: Vec<Worker>,
    script: BlobUrl,
    listeners: Vec<EventListener>,
}

impl Drop for Running {
    fn drop(&mut self) {
        self.workers.iter().for_each(Worker::terminate);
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
        IS_USED.set(true);
        REHEARSAL.take();
        let slot = Rc::new(RefCell::new(None));
        let wanted = Rc::downgrade(&slot);
        spawn_local(async move {
            if launch(entry, &request, &wanted, &hear).await.is_err() {
                CODE.take();
                if wanted.strong_count() > 0 {
                    hear.emit(JsValue::NULL);
                }
            }
        });
        Self(slot)
    }
}

async fn fetch_code() -> Result<JsValue, JsValue> {
    let script = asset_text("worker.js").await?;
    let bytes = JsFuture::from(fetch(&address_of("worker_bg.wasm")).await?.array_buffer()?).await?;
    Ok(Array::of2(&script.into(), &JsFuture::from(WebAssembly::compile(&bytes)).await?).into())
}

async fn launch(
    entry: &str,
    request: &JsValue,
    wanted: &Weak<RefCell<Option<Running>>>,
    hear: &Callback<JsValue>,
) -> Result<(), JsValue> {
    let code = CODE.take().unwrap_or_else(|| future_to_promise(fetch_code()));
    CODE.set(Some(code.clone()));
    let code: Array = JsFuture::from(code).await?.unchecked_into();
    let Some(slot) = wanted.upgrade() else { return Ok(()) };
    let script = BlobUrl::of_text(&[&code.get(0).as_string().unwrap_or_default(), "\n", START], "text/javascript")?;
    let worker = Worker::new(&script.0)?;
    let listeners = ["message", "error"].map(|name| {
        let hear = hear.clone();
        EventListener::new(&worker, name, move |event| {
            let data = property(event, "data");
            if !data.is_object() {
                CODE.take();
            }
            hear.emit(data);
        })
    });
    let cores = window().navigator().hardware_concurrency() as u32;
    let helpers = if property(request, "Mark").is_object() { cores.clamp(1, MOST_CORES) - 1 } else { 0 };
    let request = JSON::stringify(request)?;
    let order = |entry: JsValue| Array::of4(&code.get(1), &entry, &request, &helpers.into());
    worker.post_message(&order(entry.into()))?;
    let mut running = Running { workers: vec![worker.clone()], script, listeners: listeners.into() };
    for turn in 0..helpers {
        let (helper, worker) = (Worker::new(&running.script.0)?, worker.clone());
        helper.post_message(&order(turn.into()))?;
        let pass_on = move |event: &Event| _ = worker.post_message(&property(event, "data"));
        running.listeners.push(EventListener::new(&helper, "message", pass_on));
        running.workers.push(helper);
    }
    slot.replace(Some(running));
    Ok(())
}
