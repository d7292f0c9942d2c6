//! The space-time diagram, which a click goes to a step of and the wheel scrolls.

use web_sys::{MouseEvent, WheelEvent};
use yew::{Html, html};

use super::Painter;
use super::markup::{list, maybe, picture};
use crate::page::action::{Look, Move};
use crate::page::screen::timeline::DiagramProps;
use crate::scene::diagram::Diagram;
use crate::scene::drawing::{Drawing, Point, point, whole};
use crate::ui::browser;

pub fn diagram(painter: &Painter, DiagramProps { class, diagram, pan, step }: DiagramProps) -> Html {
    let scrolled = diagram.clone();
    let onwheel = painter.on_some(move |event: WheelEvent| {
        let diagram = scrolled.as_ref()?;
        let to = diagram.panned(pan, (event.delta_x() + event.delta_y()) as f32 / diagram.drawing.size.x);
        (to != pan).then_some(Look::Pan(to).into())
    });
    let drawn = maybe(diagram.as_ref().map(|diagram| sheets(diagram, step)));
    let onclick = painter.on_some(move |event: MouseEvent| {
        let (diagram, bounds) =
            (diagram.as_ref()?, browser::document().get_element_by_id("diagram")?.get_bounding_client_rect());
        let click =
            point(event.client_x() as f32 - bounds.left() as f32, event.client_y() as f32 - bounds.top() as f32);
        Some(Move::Trace(diagram.step_at(click * (diagram.drawing.size.x / bounds.width() as f32))?).into())
    });
    html! { <div id="diagram" {class} role="img" aria-label="Space-time diagram of the run so far" {onclick} {onwheel}>{ drawn }</div> }
}

/// What moves lies on sheets of its own, which the browser animates without painting.
fn sheets(diagram: &Diagram, step: usize) -> Html {
    let sheet = |class: &'static str, place: usize, origin: Point, drawing: &Drawing| {
        let style = format!("--x:{};--y:{}", whole(origin.x), whole(origin.y));
        html! { <div key={format!("{class}{step}-{place}")} {class} {style}>{ picture(drawing) }</div> }
    };
    let replies =
        ["replying", "replying words"].into_iter().zip(&diagram.replies).filter(|(_, it)| !it.shapes.is_empty());
    let replies = replies.map(|(class, drawing)| sheet(class, 0, Point::default(), drawing));
    let travelling =
        diagram.travelling.iter().enumerate().map(|(place, (origin, it))| sheet("travelling", place, *origin, it));
    list([picture(&diagram.drawing), list(replies.chain(travelling))])
}
