//! The search, as the page's Web Worker calls it.

use roundtable::search::Request;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// Takes a `Request` and returns an `Answer`, both as JSON, or the message for bad input.
/// Meanwhile it calls `progress` with a `Progress` as JSON.
#[wasm_bindgen]
pub fn search(request_json: &str, progress: &js_sys::Function) -> Result<String, String> {
    let request: Request = serde_json::from_str(request_json).map_err(|error| error.to_string())?;
    let answer = roundtable::search::search(&request, &mut |report| {
        if let Ok(json) = serde_json::to_string(report) {
            // A listener that throws has only missed a report.
            _ = progress.call1(&JsValue::NULL, &json.into());
        }
    })?;
    serde_json::to_string(&answer).map_err(|error| error.to_string())
}

fn main() {}
