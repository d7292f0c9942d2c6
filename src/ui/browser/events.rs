//! What happens to the window as a whole: keys, clicks, dropped files, pasted links and a new address.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Element, Event, HtmlElement, KeyboardEvent, UiEvent};
use yew::Callback;

use super::{document, intake, window};
use crate::page::action::{Action, Change, Marking, Report};
use crate::page::keys::{self, Meaning, Press};
use crate::page::screen::part::Pick;

const FANNED: &str = "data-fanned";
const STIRRED: &str = "data-stirred";
/// How long a lecture's controls stay after the pointer has stopped.
const STIR_MS: u32 = 2_500;

thread_local! {
    static CALM: Cell<Option<Timeout>> = const { Cell::new(None) };
}

type Handler = Box<dyn Fn(&Event) -> Option<Action>>;

pub fn listen(emit: &Callback<Action>, context: &Rc<Cell<keys::Context>>) -> Vec<EventListener> {
    let in_phase = |phase, name: &'static str, handle: Handler| {
        let (emit, options) = (emit.clone(), EventListenerOptions { phase, passive: false });
        EventListener::new_with_options(&window(), name, options, move |event| {
            _ = handle(event).map(|it| emit.emit(it))
        })
    };
    let on = |name, handle: fn(&Event) -> Option<Action>| in_phase(EventListenerPhase::Bubble, name, Box::new(handle));
    let (context, files, first) = (context.clone(), emit.clone(), RefCell::default());
    let drop = move |event: &Event| {
        let things = intake::dropped(&event.unchecked_ref::<DragEvent>().data_transfer()?);
        things.first()?;
        event.prevent_default();
        let is_the_assignment =
            target_of(event).is_some_and(|it| matches!(it.closest("[data-assignment]"), Ok(Some(_))));
        let purpose = is_marking().then_some(if is_the_assignment { Pick::Assignment } else { Pick::Files });
        intake::take(things, purpose, &files);
        None
    };
    let stillness = super::stillness().map(|query| {
        let emit = emit.clone();
        EventListener::new(&query.clone(), "change", move |_| emit.emit(Report::Stillness(query.matches()).into()))
    });
    let listeners = [
        in_phase(
            EventListenerPhase::Bubble,
            "keydown",
            Box::new(move |event| press(event.unchecked_ref(), context.get())),
        ),
        in_phase(EventListenerPhase::Capture, "click", Box::new(move |event| guard_second_click(event, &first))),
        in_phase(EventListenerPhase::Bubble, "drop", Box::new(drop)),
        on("dragover", |event| {
            event.prevent_default();
            None
        }),
        // Not the address itself, which a lazy update may have overwritten by now.
        on("hashchange", |event| Some(Report::Addressed(super::property(event, "newURL").as_string()?).into())),
        on("hashchange", |event| Some(Change::Link(super::property(event, "newURL").as_string()?).into())),
        on("paste", paste),
        on("pointermove", point),
        // A pointer that is pressed must find the stack as it saw it, so only the click ends the fan.
        on("pointerdown", point),
        on("click", let_go),
        on("change", let_go),
        // The browser keeps the Esc that ends the full screen to itself.
        on("fullscreenchange", |_| document().fullscreen_element().is_none().then(|| Report::LeftFullScreen.into())),
        on("afterprint", |_| Some(Report::Printed.into())),
    ];
    listeners.into_iter().chain(stillness).collect()
}

fn target_of(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

/// The first click of a double click may put another button under the pointer, such as Recover for Crash, or the
/// × of a list's next row. The second must not press that one.
fn guard_second_click(event: &Event, first: &RefCell<[Option<String>; 3]>) -> Option<Action> {
    let button = target_of(event)?.closest("[data-action]").ok()?;
    let handle = |name| button.as_ref()?.get_attribute(name);
    let row = || button.as_ref()?.closest(".items > li").ok()??.text_content();
    let handles = [handle("data-action"), handle("data-target"), row()];
    if event.unchecked_ref::<UiEvent>().detail() < 2 {
        first.replace(handles);
    } else if button.is_some() && handles != *first.borrow() {
        event.stop_propagation();
    }
    None
}

/// Whether files and links that come now are a class's hand-ins.
fn is_marking() -> bool {
    matches!(document().query_selector(".marking"), Ok(Some(_)))
}

/// Opens a link to any copy of the page, unless it is pasted into a field or a class is being marked.
fn paste(event: &Event) -> Option<Action> {
    let text = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?.get_data("text/plain").ok()?;
    let is_a_link = text.split_once('#').is_some_and(|(_, parts)| parts.contains("z=") || parts.contains("scenario="));
    let is_ours = is_a_link && !target_of(event)?.matches("input, textarea").ok()?;
    is_ours.then(|| if is_marking() { Marking::Paste(text).into() } else { Change::Link(text).into() })
}

/// Fans out the stack of messages under the pointer.
fn point(event: &Event) -> Option<Action> {
    note_input("pointer");
    stir();
    let stack = target_of(event)?.closest(".stack").ok()??;
    stack.toggle_attribute_with_force(FANNED, true).ok()?;
    None
}

/// Shows a lecture's controls for a while.
fn stir() -> Option<bool> {
    let app = document().query_selector(".presenting").ok()??;
    app.toggle_attribute_with_force(STIRRED, true).ok().inspect(|_| {
        CALM.set(Some(Timeout::new(STIR_MS, move || _ = app.remove_attribute(STIRRED))));
    })
}

pub fn last_was_a_key() -> bool {
    document().document_element().and_then(|root| root.get_attribute("data-input")).is_some_and(|kind| kind == "key")
}

/// Notes what the user last did.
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
    let by_pointer = !last_was_a_key();
    let kind = if event.type_() == "click" { "button:not(.close, [data-symbol])" } else { "select" };
    while let Ok(Some(stack)) = document().query_selector(&format!("[{FANNED}]")) {
        stack.remove_attribute(FANNED).ok()?;
    }
    let focused = document().active_element().filter(|focused| by_pointer && focused.matches(kind).unwrap_or(false))?;
    focused.unchecked_into::<HtmlElement>().blur().ok()?;
    None
}

/// Presses the key's button, or returns its action.
fn press(event: &KeyboardEvent, context: keys::Context) -> Option<Action> {
    // Autofill sends a `keydown` that has no key.
    let key = super::property(event, "key").as_string()?;
    note_input("key");
    if key == "Tab" {
        stir();
    }
    let target = target_of(event);
    let is_in = |selector: &str| target.as_ref().is_some_and(|target| target.matches(selector).unwrap_or(false));
    let is_taken = match key.as_str() {
        "Escape" => is_in("[data-editor]"),
        "F5" => false,
        // A clicker must work wherever the focus was left.
        "PageDown" | "PageUp" => is_in("textarea"),
        " " | "Enter" => is_in("button, summary, input:not([type=range]), select, textarea"),
        "Delete" | "Backspace" if is_in(".chip *") => {
            event.prevent_default();
            let drop = target?.closest(".chip").ok()??.query_selector("[data-action=drop]").ok()??;
            drop.unchecked_into::<HtmlElement>().click();
            return None;
        }
        "ArrowLeft" | "ArrowRight" => is_in("textarea, input:not([type=range], [type=checkbox])"),
        "ArrowUp" | "ArrowDown" => is_in("textarea, select, input:not([type=range], [type=checkbox]), .content, .keys"),
        _ => is_in("textarea, select, input:not([type=range], [type=checkbox], [type=radio])"),
    };
    if is_taken {
        return None;
    }
    let (code, control) = (event.code(), event.ctrl_key() || event.meta_key());
    let press = Press { key: &key, code: &code, shift: event.shift_key(), alt: event.alt_key(), control };
    let button = match keys::meaning(press, context) {
        Some(Meaning::Action(action)) => {
            event.prevent_default();
            return Some(action);
        }
        Some(Meaning::Buttons(names)) => {
            names.iter().find_map(|name| document().query_selector(&format!("[data-action={name}]")).ok()?)?
        }
        None => return None,
    };
    event.prevent_default();
    button.unchecked_into::<HtmlElement>().click();
    None
}
