//! Takes the user's eye and focus to what an action has brought up.

use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, HtmlInputElement, HtmlTextAreaElement};

use super::{document, events, window};
use crate::page::Attention;

/// Leaves room for the ring around what a caption points at.
const MARGIN: f64 = 8.0;

pub fn attend(attention: Attention) -> Option<()> {
    let find = |selector| document().query_selector(selector).ok().flatten();
    // This matters on a screen so small that the page scrolls.
    let to_the_top = |element: Element| window().scroll_by_with_x_and_y(0.0, element.get_bounding_client_rect().top());
    match attention {
        Attention::Panel => to_the_top(find("#panel")?),
        Attention::Shelf => {
            to_the_top(find("#panel")?);
            focus(find("[data-action=main-lecture], .shelf button").filter(|_| events::last_was_a_key())?);
        }
        Attention::Dialog => focus(find(".popover .close")?),
        Attention::Copyable => {
            let field: HtmlInputElement = find(".popover input")?.unchecked_into();
            focus(field.clone().into());
            field.select();
        }
        Attention::CaptionField => find("[name=caption]")?.unchecked_into::<HtmlElement>().focus().ok()?,
        Attention::Editor => {
            to_the_top(find("#panel")?);
            let area: HtmlTextAreaElement = find("[data-editor]")?.unchecked_into();
            area.set_selection_range(0, 0).ok()?;
            focus(area.into());
        }
        Attention::Printer => window().print().ok()?,
        Attention::Run => {
            to_the_top(find("main")?);
            focus(find(".sentence").filter(|_| events::last_was_a_key())?);
        }
        Attention::FaultyLine => find(".faulty")?.scroll_into_view_with_bool(false),
    }
    Some(())
}

/// Scrolls the listing on show to its line that matters, if the occasion is not the last one any more.
pub fn aim_listing(last: &mut Option<String>) -> Option<()> {
    let listing = document().query_selector("[data-occasion]").ok()?;
    let occasion = listing.as_ref().and_then(|listing| listing.get_attribute("data-occasion"));
    let is_new = std::mem::replace(last, occasion) != *last;
    let listing = listing.filter(|_| is_new)?;
    let line: HtmlElement = listing.query_selector(".aim").ok()??.unchecked_into();
    let (top, room) = (line.offset_top(), listing.client_height());
    if !(0..room / 3).contains(&(top - listing.scroll_top())) {
        listing.set_scroll_top(top - room / 8);
    }
    Some(())
}

/// On a screen so small that the page scrolls, shows what `data-sight` selects, whenever the occasion for it changes.
pub fn bring_into_sight(last: &mut Option<String>) -> Option<()> {
    let find = |selector: &str| document().query_selector(selector).ok().flatten();
    let sight = find("main").and_then(|main| main.get_attribute("data-sight"));
    let is_new = std::mem::replace(last, sight) != *last;
    let (_, selectors) = last.as_ref().filter(|_| is_new)?.split_once(' ')?;
    let is_drawn = |element: &Element| element.client_height() > 0;
    let wanted = selectors.split(',').filter_map(find).find(is_drawn)?.get_bounding_client_rect();
    let floor = find("footer")?.get_bounding_client_rect().top();
    // As much of the stage is shown as that leaves room for.
    let to_the_stage = (find("#stage")?.get_bounding_client_rect().top() - MARGIN).min(0.0);
    // Not `scrollIntoView`, which would also scroll the slides around a frame.
    let by = (wanted.bottom() + MARGIN - floor).max(to_the_stage).min(wanted.top() - MARGIN);
    window().scroll_by_with_x_and_y(0.0, by);
    Some(())
}

fn focus(element: Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.unchecked_into::<HtmlElement>().focus_with_options(&options);
}
