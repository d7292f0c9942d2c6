//! The few pieces of markup that the views are made from. Building them in one place keeps the page's code small.

use yew::Html;

use crate::scene::drawing::{Drawing, Ink};
use crate::scene::{Hue, svg, text};

pub fn flag(on: bool) -> &'static str {
    if on { "true" } else { "false" }
}

pub fn plain(text: &str) -> Html {
    Html::from(text)
}

/// One element with a class.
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
