//! What happens to the window as a whole: keys, dropped files, a new address, a new size, leaving.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Element, Event, HtmlElement, KeyboardEvent};
use yew::Callback;

use super::{document, window};
use crate::ui::action::{Action, Change, Errand};
use crate::ui::keys;

const FANNED: &str = "data-fanned";

/// `key` gets the keys that no button and no field has taken.
pub fn listen(emit: &Callback<Action>, key: &Callback<String>) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Event) -> Option<Action>| {
        let emit = emit.clone();
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            _ = handle(event).map(|action| emit.emit(action))
        })
    };
    let key = key.clone();
    let keydown = move |event: &Event| _ = press(event.unchecked_ref()).map(|name| key.emit(name));
    vec![
        EventListener::new_with_options(&window(), "keydown", EventListenerOptions::enable_prevent_default(), keydown),
        // Not the address itself, which a lazy update may have overwritten by now.
        on("hashchange", |event| Some(Change::Link(super::property(event, "newURL").as_string()?).into())),
        on("pointermove", point),
        // A pointer that is pressed must find the stack as it saw it, so only the click ends the fan.
        on("pointerdown", point),
        on("click", let_go),
        on("change", let_go),
        on("pagehide", |_| Some(Errand::Remember.into())),
        on("dragover", |event| {
            event.prevent_default();
            None
        }),
        on("drop", |event| {
            let file = event.unchecked_ref::<DragEvent>().data_transfer()?.files()?.get(0)?;
            event.prevent_default();
            Some(Errand::OpenFile(file).into())
        }),
    ]
}

/// Fans out the stack of messages under the pointer.
fn point(event: &Event) -> Option<Action> {
    note_input("pointer");
    let stack = event.target()?.dyn_into::<Element>().ok()?.closest(".stack").ok()??;
    stack.toggle_attribute_with_force(FANNED, true).ok()?;
    None
}

/// Tells [`let_go`] what the user last did.
fn note_input(kind: &str) -> Option<Action> {
    let root = document().document_element()?;
    if root.get_attribute("data-input").as_deref() != Some(kind) {
        root.set_attribute("data-input", kind).ok()?;
    }
    None
}

/// What was clicked or picked with a pointer must not keep the focus, or Space would press it again
/// and the letter keys would go to a menu. Any fan closes too.
fn let_go(event: &Event) -> Option<Action> {
    let by_pointer = document().document_element()?.get_attribute("data-input")? != "key";
    let kind = if event.type_() == "click" { "button:not(.close)" } else { "select" };
    while let Ok(Some(stack)) = document().query_selector(&format!("[{FANNED}]")) {
        stack.remove_attribute(FANNED).ok()?;
    }
    let focused = document().active_element().filter(|focused| by_pointer && focused.matches(kind).unwrap_or(false))?;
    focused.unchecked_into::<HtmlElement>().blur().ok()?;
    None
}

/// Presses the key's button, or returns the key if it has none.
fn press(event: &KeyboardEvent) -> Option<String> {
    // Autofill sends a `keydown` that has no key.
    let key = super::property(event, "key").as_string()?;
    note_input("key");
    let target: Option<Element> = event.target().and_then(|target| target.dyn_into().ok());
    let is_in = |selector: &str| target.as_ref().is_some_and(|target| target.matches(selector).unwrap_or(false));
    let is_taken = match key.as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => true,
        "Escape" => false,
        // A clicker must work wherever the focus was left.
        "PageDown" | "PageUp" => is_in("textarea"),
        " " => is_in("button, summary, input:not([type=range]), select, textarea"),
        "ArrowLeft" | "ArrowRight" => is_in("textarea, input:not([type=range], [type=checkbox])"),
        _ => is_in("textarea, select, input:not([type=range], [type=checkbox], [type=radio])"),
    };
    if is_taken {
        return None;
    }
    let names = keys::BUTTONS.iter().filter(|(bound, ..)| bound.eq_ignore_ascii_case(&key));
    let mut buttons =
        names.filter_map(|(_, name, _)| document().query_selector(&format!("[data-action={name}]")).ok()?);
    let drop = || target.as_ref()?.closest(".chip").ok()??.query_selector("[data-action=drop]").ok()?;
    let button = if matches!(key.as_str(), "Delete" | "Backspace") { drop() } else { buttons.next() };
    if button.is_some() || matches!(key.as_str(), "PageDown" | "PageUp" | "Home" | "End") {
        event.prevent_default();
    }
    match button {
        Some(button) => button.unchecked_into::<HtmlElement>().click(),
        None => return Some(key),
    }
    None
}
