//! The search and the other long jobs, as the page's Web Workers call them.
//!
//! Each takes a request and returns an answer, both as JSON, or else the message for bad input. Meanwhile it calls
//! `progress` with JSON too.

use roundtable::homework::{Job, marking};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// From a `Request`, by way of `Progress`, to an `Answer`.
#[wasm_bindgen]
pub fn search(request: &str, progress: &js_sys::Function) -> Result<String, String> {
    json(&roundtable::search::search(&read(request)?, &mut |report| tell(progress, report))?)
}

/// From a `Job`, by way of `Partial`, to a list of `Sheet`s.
#[wasm_bindgen]
pub fn job(request: &str, progress: &js_sys::Function) -> Result<String, String> {
    json(&read::<Job>(request)?.run(&mut |report| tell(progress, &report))?)
}

/// A `Job` of marking a class, in pieces that several workers can share.
#[wasm_bindgen]
pub struct Register(marking::Register);

#[wasm_bindgen]
impl Register {
    #[wasm_bindgen(constructor)]
    pub fn open(job: &str) -> Result<Self, String> {
        let Job::Mark(batch) = read(job)? else { return Err("only marking can be shared".into()) };
        marking::Register::open(&batch).map(Self)
    }

    pub fn to_mark(&self) -> Vec<usize> {
        self.0.to_mark()
    }

    pub fn mark(&self, index: usize) -> Result<String, String> {
        json(&self.0.mark(index))
    }

    pub fn enter(&mut self, index: usize, marked: &str) -> Result<(), String> {
        read(marked).map(|marked| self.0.enter(index, marked))
    }

    pub fn report(&self, progress: &js_sys::Function) {
        self.0.progress().inspect(|report| tell(progress, report));
    }

    pub fn sheets(&self) -> Result<String, String> {
        json(&self.0.sheets())
    }
}

fn tell(listener: &js_sys::Function, report: &impl Serialize) {
    // A listener that throws has only missed a report.
    _ = json(report).map(|json| listener.call1(&JsValue::NULL, &json.into()));
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

fn json(value: &impl Serialize) -> Result<String, String> {
    serde_json::to_string(value).map_err(|error| error.to_string())
}

fn main() {}
