//! The search and the other long jobs, as the page's Web Workers call them.
//!
//! Each takes a request and returns an answer, both as JSON, or else the message for bad input. Meanwhile it calls
//! `progress` with JSON too.

use roundtable::homework::Job;
use serde::Serialize;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// From a `Request`, by way of `Progress`, to an `Answer`.
#[wasm_bindgen]
pub fn search(request: &str, progress: &js_sys::Function) -> Result<String, String> {
    let request = serde_json::from_str(request).map_err(|error| error.to_string())?;
    json(&roundtable::search::search(&request, &mut |report| tell(progress, report))?)
}

/// From a `Job`, by way of `Partial`, to a list of `Sheet`s.
#[wasm_bindgen]
pub fn job(request: &str, progress: &js_sys::Function) -> Result<String, String> {
    let job: Job = serde_json::from_str(request).map_err(|error| error.to_string())?;
    json(&job.run(&mut |report| tell(progress, &report))?)
}

fn tell(listener: &js_sys::Function, report: &impl Serialize) {
    // A listener that throws has only missed a report.
    _ = json(report).map(|json| listener.call1(&JsValue::NULL, &json.into()));
}

fn json(value: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(value).map_err(|error| error.to_string())
}

fn main() {}
