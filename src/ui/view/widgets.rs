//! The few kinds of control that every view is made from.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use web_sys::Event;
use yew::{Callback, Html, html};

use super::Page;
use crate::scene::drawing::{Drawing, Ink};
use crate::scene::{Hue, svg, text};
use crate::ui::action::{Action, Look};
use crate::ui::{browser, keys};

/// A button that is not drawn yet. `name` is its `data-action`, which also finds its key.
pub struct Button {
    name: &'static str,
    label: Html,
    onclick: Callback<web_sys::MouseEvent>,
    class: &'static str,
    pressed: Option<bool>,
    disabled: bool,
    /// What it is called, where its label is only a sign.
    called: Option<String>,
    target: Option<String>,
}

impl Button {
    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    pub fn disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }

    pub fn called(self, called: &str) -> Self {
        Self { called: Some(called.into()), ..self }
    }

    pub fn target(self, target: &dyn std::fmt::Display) -> Self {
        Self { target: Some(target.to_string()), ..self }
    }

    pub fn draw(self) -> Html {
        let Self { name, label, onclick, class, pressed, disabled, called, target } = self;
        let key = keys::BUTTONS
            .iter()
            .find(|(_, bound, _)| *bound == name)
            .map(|(key, _, does)| format!("{does} (key: {})", keys::spelled(key)));
        html! {
            <button type="button" data-action={name} data-target={target} class={class} {onclick} {disabled}
                aria-pressed={pressed.map(flag)} title={key.or(called.clone())} aria-label={called}>{ label }</button>
        }
    }
}

/// How a field is filled in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    /// It emits with every key.
    Live,
    /// It emits on Enter, or on leaving it.
    Committed,
    Count,
}

/// Makes an action of what a control holds.
pub type Reader = Rc<dyn Fn(String) -> Action>;

impl Page<'_> {
    pub fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.emit.reform(move |_| action.clone())
    }

    /// For an event that only sometimes calls for an action.
    pub fn on_some<E: 'static>(&self, read: impl Fn(E) -> Option<Action> + 'static) -> Callback<E> {
        let emit = self.emit.clone();
        Callback::from(move |event| _ = read(event).map(|action| emit.emit(action)))
    }

    pub fn on_value<E: AsRef<Event> + 'static>(&self, read: Reader) -> Callback<E> {
        self.emit.reform(move |event: E| {
            read(browser::property(&JsValue::from(event.as_ref().target()), "value").as_string().unwrap_or_default())
        })
    }

    pub fn button(&self, name: &'static str, label: &str, action: impl Into<Action>) -> Button {
        self.rich_button(name, plain(label), action.into())
    }

    pub fn rich_button(&self, name: &'static str, label: Html, action: Action) -> Button {
        Button {
            name,
            label,
            onclick: self.on(action),
            class: "",
            pressed: None,
            disabled: false,
            called: None,
            target: None,
        }
    }

    /// A checkbox, or with `group` one of a set of radio buttons.
    pub fn tick(&self, group: Option<&'static str>, label: Html, checked: bool, action: Action) -> Html {
        html! { <label class="tick"><input type={if group.is_some() { "radio" } else { "checkbox" }} name={group} {checked} onchange={self.on(action)} />{ label }</label> }
    }

    pub fn field(&self, kind: Field, name: &str, label: &str, value: &str, read: Reader) -> Html {
        let is_count = kind == Field::Count;
        let typed = self.state.typing.as_ref().filter(|(typed_in, _)| typed_in == name).map(|(_, text)| text.as_str());
        let (value, named) = (typed.unwrap_or(value), name.to_owned());
        let (oninput, onchange) = match kind {
            Field::Committed => (
                self.on_value(Rc::new(move |text| Look::Typing(named.clone(), text).into())),
                Some(self.on_value(read)),
            ),
            Field::Live | Field::Count => (self.on_value(read), None),
        };
        let input = html! { <input type={if is_count { "number" } else { "text" }} min={is_count.then_some("0")} name={name.to_owned()} value={value.to_owned()} autocomplete="off" {oninput} {onchange} /> };
        element("label", "field", list([words("span", "", label), input]))
    }

    /// A menu of values and their labels. It emits the index of the one that is chosen.
    pub fn menu(
        &self,
        name: &'static str,
        label: &'static str,
        options: Vec<(String, String)>,
        chosen: usize,
        read: Rc<dyn Fn(usize) -> Action>,
    ) -> Html {
        let values: Vec<String> = options.iter().map(|(value, _)| value.clone()).collect();
        let onchange = self
            .on_value(Rc::new(move |picked| read(values.iter().position(|value| *value == picked).unwrap_or(chosen))));
        // Once the user has picked an option, browsers ignore its `selected` attribute, so the chosen one is made anew.
        let option = |(index, (value, text)): (usize, (String, String))| html! { <option key={2 * index + usize::from(index == chosen)} {value} selected={index == chosen}>{ text }</option> };
        html! { <select {name} aria-label={label} {onchange}>{ list(options.into_iter().enumerate().map(option)) }</select> }
    }
}

pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub fn plain(text: &str) -> Html {
    Html::from(text)
}

/// One element with a class. Building these in one place keeps the page's code small.
pub fn element(tag: &'static str, class: &str, children: Html) -> Html {
    let mut element = yew::virtual_dom::VTag::new(tag);
    if !class.is_empty() {
        element.add_attribute("class", class.to_owned());
    }
    element.add_child(children);
    element.into()
}

pub fn words(tag: &'static str, class: &str, text: &str) -> Html {
    element(tag, class, plain(text))
}

pub fn list(items: impl IntoIterator<Item = Html>) -> Html {
    fragment(items.into_iter().collect())
}

fn fragment(items: Vec<Html>) -> Html {
    yew::virtual_dom::VList::with_children(items, None).into()
}

/// What is there only sometimes. Its place is kept either way, so that its neighbours keep their focus.
pub fn maybe(item: Option<Html>) -> Html {
    item.unwrap_or_default()
}

/// A row of controls that wraps.
pub fn row(items: impl IntoIterator<Item = Html>) -> Html {
    element("div", "row", list(items))
}

/// The class that gives an element a value's colour, as `--ink`.
pub fn hue_class(hue: Option<Hue>) -> &'static str {
    hue.map_or("", |hue| Ink::Value(hue).name())
}

pub fn rich(rich: &str) -> Html {
    list(
        text::spans(rich)
            .map(|(hue, piece)| if hue.is_some() { words("b", hue_class(hue), piece) } else { plain(piece) }),
    )
}

/// `svg` has escaped every text in it.
pub fn picture(drawing: &Drawing) -> Html {
    Html::from_html_unchecked(svg::element(drawing).into())
}
