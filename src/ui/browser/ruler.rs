//! Measures the room that the pictures really get, so that they are laid out for it.
//!
//! The browser reports a change after layout and before painting. A step therefore never forces a layout.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::Callback;

use super::{document, window};
use crate::page::screen::Sizes;
use crate::scene::drawing::{Point, point};

const IDS: [&str; 4] = ["stage", "diagram", "layers", "instances"];

pub struct Ruler {
    observer: ResizeObserver,
    watched: [Option<Element>; 4],
    _listener: Closure<dyn Fn()>,
}

impl Ruler {
    pub fn new(resized: Callback<()>) -> Self {
        let listener = Closure::<dyn Fn()>::new(move || resized.emit(()));
        let observer =
            ResizeObserver::new(listener.as_ref().unchecked_ref()).expect("every browser with WebAssembly has this");
        Self { observer, watched: Default::default(), _listener: listener }
    }

    /// Follows the elements, which a change of mode may have replaced.
    pub fn watch(&mut self) {
        let elements = IDS.map(|id| document().get_element_by_id(id));
        if elements != self.watched {
            self.observer.disconnect();
            elements.iter().flatten().for_each(|element| self.observer.observe(element));
            self.watched = elements;
        }
    }

    /// A picture that is not on screen has no size, and is not drawn.
    pub fn measure() -> Sizes {
        let [stage, diagram, layers, instances] = IDS.map(size);
        Sizes { stage, diagram, layers, instances }
    }
}

/// In the scene's units, of which 16 make one em of the element's text.
fn size(id: &str) -> Option<Point> {
    let element = document().get_element_by_id(id)?;
    let em =
        js_sys::parse_float(&window().get_computed_style(&element).ok()??.get_property_value("font-size").ok()?) as f32;
    let size = point(element.client_width() as f32, element.client_height() as f32) * (16.0 / em);
    (size.x >= 100.0 && size.y >= 40.0).then_some(size)
}
