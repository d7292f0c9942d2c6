//! Buttons, fields and menus, and how their events become actions.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Event, HtmlInputElement, KeyboardEvent};
use yew::{Callback, Html, html};

use super::Painter;
use super::markup::{element, flag, list, maybe, words};
use crate::page::action::{Action, Field, Marking, Move};
use crate::page::keys;
use crate::page::screen::part::{Button, Input, Menu, Pick, Tick};
use crate::ui::browser::{self, intake};

impl Painter<'_> {
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.emit.reform(move |_| action.clone())
    }

    /// For an event that only sometimes calls for an action.
    pub fn on_some<E: 'static>(&self, read: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
        let emit = self.emit.clone();
        Callback::from(move |event| _ = read(event).map(|action| emit.emit(action)))
    }

    /// Makes an action of what a control holds.
    pub fn on_value<E: AsRef<Event> + 'static>(&self, read: Box<dyn Fn(String) -> Option<Action>>) -> Callback<E> {
        self.on_some(move |event: E| {
            read(browser::property(&JsValue::from(event.as_ref().target()), "value").as_string()?)
        })
    }

    pub fn button(&self, Button { name, target, label, called, class, pressed, is_disabled, action }: Button) -> Html {
        let key = keys::BUTTONS.iter().find(|(_, bound, _)| *bound == name);
        let key = key.map(|(key, _, does)| format!("{does} (key: {})", keys::spelled(key)));
        html! {
            <button type="button" data-action={name} data-target={target} {class} onclick={self.on(action)} disabled={is_disabled}
                aria-pressed={pressed.map(flag)} title={key.or(called.clone())} aria-label={called}>{ label }</button>
        }
    }

    pub fn tick(&self, Tick { group, label, is_checked, action }: Tick) -> Html {
        let kind = if group.is_some() { "radio" } else { "checkbox" };
        html! { <label class="tick"><input type={kind} name={group} checked={is_checked} onchange={self.on(action)} />{ self.draw(label) }</label> }
    }

    pub fn input(&self, Input { field, label, placeholder, value }: Input) -> Html {
        let is_count = matches!(field, Field::Allowed(_));
        let oninput = self.on_value(Box::new(move |text| Some(Action::Type(field, text))));
        let onkeydown = self.on_some(move |event: KeyboardEvent| {
            let is_enter = browser::property(&event, "key") == "Enter" && !event.is_composing();
            is_enter.then_some(Action::Submit(field))
        });
        let onchange = field.waits().then(|| self.on(Action::Submit(field)));
        let input = html! {
            <input type={if is_count { "number" } else { "text" }} min={is_count.then_some("0")} name={field.name()} {value} {placeholder}
                aria-label={placeholder.map(|_| label.clone())} autocomplete="off" {oninput} {onkeydown} {onchange} />
        };
        if placeholder.is_some() { input } else { element("label", "field", list([words("span", "", &label), input])) }
    }

    pub fn menu(&self, Menu { name, label, options, chosen, groups }: Menu) -> Html {
        // Once the user has picked an option, browsers ignore its `selected` attribute, so the chosen one is made anew.
        let option = |index: usize| {
            let (value, text, _) = &options[index];
            html! { <option key={2 * index + usize::from(index == chosen)} value={value.clone()} selected={index == chosen}>{ text }</option> }
        };
        let start = |group: usize| groups.get(group).map_or(options.len(), |it| it.0);
        let group = |index: usize| {
            let (inside, label) = (start(index)..start(index + 1), groups[index].1);
            maybe((!inside.is_empty()).then(|| html! { <optgroup {label}>{ list(inside.map(option)) }</optgroup> }))
        };
        let drawn = list([list((0..start(0)).map(option)), list((0..groups.len()).map(group))]);
        let onchange = self.on_some(move |event: Event| {
            let select = JsValue::from(event.target()?);
            let picked = browser::property(&select, "value").as_string()?;
            // It shows what the state holds, also if this choice is refused or has to wait.
            _ = js_sys::Reflect::set(&select, &"selectedIndex".into(), &(chosen as u32).into());
            Some(options.iter().find(|it| it.0 == picked)?.2.clone())
        });
        html! { <select {name} aria-label={label} {onchange}>{ drawn }</select> }
    }

    pub fn slider(&self, step: usize, last: usize) -> Html {
        let oninput = self.on_value(Box::new(|value| Some(Move::ToStep(value.parse().ok()?).into())));
        html! { <input type="range" id="scrubber" aria-label="Step" min="0" max={last.to_string()} value={step.to_string()} {oninput} /> }
    }

    pub fn file_picker(&self, pick: Option<Pick>) -> Html {
        let emit = self.emit.clone();
        let onchange = self.on_some(move |event: Event| {
            let input: HtmlInputElement = JsValue::from(event.target()?).unchecked_into();
            intake::take(js_sys::Array::from(&input.files()?.into()).to_vec(), pick, &emit);
            // Otherwise the same file, edited and picked again, would be no change.
            input.set_value("");
            None
        });
        let (name, label) = match pick {
            None => ("file", "Open a file"),
            Some(Pick::Assignment) => ("assignment", "Choose a file"),
            Some(Pick::Files) => ("hand-ins", "Add files"),
            Some(Pick::Folder) => ("folder", "Add a folder"),
        };
        let (multiple, webkitdirectory) = (pick == Some(Pick::Files), pick == Some(Pick::Folder));
        html! { <label class="picker">{ label }<input type="file" {name} {multiple} {webkitdirectory} {onchange} /></label> }
    }

    pub fn roster(&self, value: String) -> Html {
        let oninput = self.on_value(Box::new(|text| Some(Marking::Type(text).into())));
        html! {
            <textarea name="roster" aria-label="Names and links" spellcheck="false" autocomplete="off" {value} {oninput}
                placeholder="Drop files, a folder or a roster here, or paste a name and a link on each line." />
        }
    }
}

pub fn copyable((name, label, text): (&'static str, &'static str, String)) -> Html {
    html! { <input type="text" class="wide" {name} aria-label={label} readonly=true value={text} /> }
}
