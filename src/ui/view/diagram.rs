//! The space-time diagram, which a click goes to a step of and the wheel scrolls.

use web_sys::{MouseEvent, WheelEvent};
use yew::{Html, html};

use super::Painter;
use super::markup::{maybe, picture};
use crate::page::action::{Look, Move};
use crate::page::screen::timeline::DiagramProps;
use crate::scene::drawing::point;
use crate::ui::browser;

pub fn diagram(painter: &Painter, DiagramProps { class, diagram, pan }: DiagramProps) -> Html {
    let pans = diagram.as_ref().map_or(0..1, |diagram| diagram.pans.clone());
    let onwheel = painter.on_some(move |event: WheelEvent| {
        let to = (pan + (event.delta_x() + event.delta_y()) as i32).clamp(pans.start, pans.end - 1);
        (to != pan).then_some(Look::Pan(to).into())
    });
    let drawn = maybe(diagram.as_ref().map(|diagram| picture(&diagram.drawing)));
    let onclick = painter.on_some(move |event: MouseEvent| {
        let (diagram, bounds) =
            (diagram.as_ref()?, browser::document().get_element_by_id("diagram")?.get_bounding_client_rect());
        let click =
            point(event.client_x() as f32 - bounds.left() as f32, event.client_y() as f32 - bounds.top() as f32);
        Some(Move::Trace(diagram.step_at(click * (diagram.drawing.size.x / bounds.width() as f32))?).into())
    });
    html! { <div id="diagram" {class} role="img" aria-label="Space-time diagram of the run so far" {onclick} {onwheel}>{ drawn }</div> }
}
