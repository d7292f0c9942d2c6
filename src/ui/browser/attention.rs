//! Takes the user's eye and focus to what an action has brought up.

use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, HtmlInputElement};

use super::{document, events, window};
use crate::page::Attention;

pub fn attend(attention: Attention) -> Option<()> {
    let find = |selector| document().query_selector(selector).ok().flatten();
    // This matters on a screen so small that the page scrolls.
    let to_the_top = |element: Element| window().scroll_by_with_x_and_y(0.0, element.get_bounding_client_rect().top());
    match attention {
        Attention::Panel => to_the_top(find("#panel")?),
        Attention::Shelf => {
            to_the_top(find("#panel")?);
            focus(find(".shelf button").filter(|_| events::last_was_a_key())?);
        }
        Attention::Dialog => focus(find(".popover .close")?),
        Attention::Copyable => {
            let field: HtmlInputElement = find(".popover input")?.unchecked_into();
            focus(field.clone().into());
            field.select();
        }
        Attention::CaptionField => find("[name=caption]")?.unchecked_into::<HtmlElement>().focus().ok()?,
        Attention::Run => {
            to_the_top(find("main")?);
            focus(find(".sentence").filter(|_| events::last_was_a_key())?);
        }
        Attention::FaultyLine => find(".faulty")?.scroll_into_view_with_bool(false),
    }
    Some(())
}

fn focus(element: Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.unchecked_into::<HtmlElement>().focus_with_options(&options);
}
