//! The page in a browser: Yew views that draw a [`screen`](crate::page::screen), and all that carries out the
//! reducer's effects. Nothing here decides anything, and nothing runs while the page is paused.

mod app;
mod browser;
mod view;

/// Shows the app in the page's `#app` element.
pub fn start() {
    browser::rescue::install();
    let root = browser::document().get_element_by_id("app").expect("the page has an #app element");
    // The page arrives with its empty panels, so the very first render knows how much room it has.
    let sizes = browser::ruler::Ruler::measure();
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { sizes }).render();
}
