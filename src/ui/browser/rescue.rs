//! Should the app ever panic, the page says so and still offers the run's text.

use std::cell::RefCell;

use super::document;

thread_local! {
    /// A copy, since the state itself may be half changed when a panic strikes.
    static TEXT: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn keep(text: String) {
    TEXT.set(text);
}

pub fn install() {
    yew::set_custom_panic_hook(Box::new(|panic| {
        let fill = |id: &str, text: &str| {
            document().get_element_by_id(id).inspect(|element| element.set_text_content(Some(text)))
        };
        TEXT.with_borrow(|text| fill("rescue-text", text));
        fill("rescue-cause", &panic.to_string());
        _ = document()
            .get_element_by_id("rescue")
            .map(|rescue| (rescue.set_attribute("role", "alert"), rescue.remove_attribute("hidden")));
    }));
}
