//! Reads the files and folders that the user drops or picks.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileReader};
use yew::Callback;

use super::errands::later;
use super::property;
use crate::homework::marking::{Document, ROSTER_BYTES, is_litter};
use crate::page::action::{Action, Change, Marking, Report};
use crate::page::screen::part::Pick;
use crate::scenario::{Error, limits};

/// What was dropped: each file, and for a folder its entry. The browser gives them only while the event lasts.
pub fn dropped(transfer: &DataTransfer) -> Vec<JsValue> {
    let thing = |item: JsValue| {
        let entry = call(&item, "webkitGetAsEntry");
        Some(if is_folder(&entry) { entry } else { call(&item, "getAsFile") }).filter(JsValue::is_object)
    };
    Array::from(&property(transfer, "items")).iter().filter_map(thing).collect()
}

/// Without a purpose, the first of them is a run to open.
pub fn take(mut things: Vec<JsValue>, purpose: Option<Pick>, emit: &Callback<Action>) {
    let is_a_class = matches!(purpose, Some(Pick::Files | Pick::Folder));
    things.truncate(if is_a_class { usize::MAX } else { 1 });
    later(emit, async move {
        let mut documents = Vec::new();
        while let Some(thing) = things.pop() {
            let name = |key| property(&thing, key).as_string().filter(|name| !name.is_empty());
            let path = ["fullPath", "webkitRelativePath", "name"].into_iter().find_map(name).unwrap_or_default();
            let path = path.trim_start_matches('/').to_owned();
            if is_a_class && path.split('/').any(is_litter) {
                continue;
            }
            let text = if !is_folder(&thing) {
                read(thing, is_a_class && !path.contains('/')).await
            } else if is_a_class {
                let Err(why) = unfold(&thing, &mut things).await else { continue };
                documents.push(Document { path: path + "/", text: Err(why.into()) });
                continue;
            } else {
                Err("it is a folder".into())
            };
            documents.push(Document { path, text });
        }
        documents.reverse();
        Some(match (purpose, is_a_class) {
            (_, true) => Marking::Add(documents).into(),
            (Some(_), _) => Marking::Assignment(documents.pop()?).into(),
            (None, _) => match documents.pop()? {
                Document { path, text: Ok(text) } => Change::Open { name: path, text }.into(),
                Document { path, text: Err(why) } => Report::Failure(format!("{path} cannot be opened: {why}.")).into(),
            },
        })
    });
}

fn is_folder(thing: &JsValue) -> bool {
    thing.is_object() && property(thing, "isDirectory").is_truthy()
}

fn call(object: &JsValue, method: &str) -> JsValue {
    property(object, method).unchecked_into::<Function>().call0(object).unwrap_or_default()
}

/// Calls a method that takes one function for its answer and one for its error.
async fn ask(object: &JsValue, method: &str) -> Option<JsValue> {
    let method: Function = property(object, method).unchecked_into();
    let answer = Promise::new(&mut |resolve, reject| {
        _ = method.call2(object, &resolve, &reject).map_err(|error| reject.call1(&JsValue::NULL, &error))
    });
    JsFuture::from(answer).await.ok()
}

/// Adds a folder's entries, which come a hundred at a time.
async fn unfold(folder: &JsValue, things: &mut Vec<JsValue>) -> Result<(), &'static str> {
    let (reader, before) = (call(folder, "createReader"), things.len());
    loop {
        let entries =
            ask(&reader, "readEntries").await.ok_or("the browser will not read a dropped folder; use Add a folder")?;
        match Array::from(&entries).to_vec() {
            entries if !entries.is_empty() => things.extend(entries),
            _ => return if things.len() > before { Ok(()) } else { Err("the folder is empty") },
        }
    }
}

/// A file, or the entry of one.
async fn read(thing: JsValue, may_be_a_roster: bool) -> Result<String, String> {
    const REFUSED: &str = "the browser will not read it";
    let is_an_entry = property(&thing, "isFile").is_truthy();
    let file: File = if is_an_entry { ask(&thing, "file").await.ok_or(REFUSED)? } else { thing }.unchecked_into();
    if file.size() > if may_be_a_roster { ROSTER_BYTES } else { limits::TEXT_BYTES } as f64 {
        return Err(if may_be_a_roster { "it passes the limit of 16 MiB".into() } else { Error::too_long().cause });
    }
    // Unlike the file's own `text`, a reader heeds the mark at the start of UTF-16.
    let reader = FileReader::new().ok().filter(|reader| reader.read_as_text(&file).is_ok()).ok_or(REFUSED)?;
    _ = JsFuture::from(Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)))).await;
    Ok(reader.result().ok().and_then(|text| text.as_string()).ok_or("it could not be read")?)
}
