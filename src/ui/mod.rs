//! The page: one [`state::State`], changed only by reducing an [`action::Action`], and views of it.
//!
//! The views draw what `scene` has worked out and emit actions. Only `browser` and `app` touch timers,
//! storage, the address or the worker. Nothing runs while the page is paused.

mod action;
mod app;
mod browser;
mod keys;
mod state;
mod view;

/// Shows the app in the page's `#app` element.
pub fn start() {
    browser::rescue::install();
    let root = browser::document().get_element_by_id("app").expect("the page has an #app element");
    // The page arrives with its empty panels, so the very first render knows how much room it has.
    let sizes = browser::ruler::Ruler::measure(view::Sizes::default());
    yew::Renderer::<app::App>::with_root_and_props(root, sizes).render();
}
