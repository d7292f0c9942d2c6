//! The space-time diagram, with the run's costs above it.

use std::rc::Rc;

use web_sys::{MouseEvent, WheelEvent};
use yew::{Html, html};

use super::widgets::{element, list, maybe, picture, words};
use super::{Page, actions};
use crate::scenario::Panel;
use crate::scene::diagram::{self, View};
use crate::scene::drawing::{point, whole};
use crate::scene::text::counted;
use crate::sim::World;
use crate::ui::action::{Look, Move};
use crate::ui::browser;

pub fn panel(page: &Page) -> Html {
    let state = page.state;
    // A lesson's future would give its answers away.
    let view = |size| View {
        size,
        pan: state.pan,
        focus: state.focus,
        causes: state.causes,
        why: None,
        future: !state.history.branch().is_lesson,
    };
    let drawn = page.sizes.diagram.map(|size| Rc::new(diagram::around(&page.frame, view(size))));
    let (pans, width) = drawn.as_ref().map_or((0..1, 0), |drawn| (drawn.pans.clone(), whole(drawn.drawing.size.x)));
    let (pan, (least, most)) = (state.pan, (pans.start, pans.end - 1));
    let scroll = |name, sign, called, by: i32| {
        let to = (pan + by).clamp(least, most);
        page.button(name, sign, Look::Pan(to)).called(called).disabled(to == pan).draw()
    };
    let onwheel = page.on_some(move |event: WheelEvent| {
        let to = (pan + (event.delta_x() + event.delta_y()) as i32).clamp(least, most);
        (to != pan).then_some(Look::Pan(to).into())
    });
    let clicked = drawn.clone();
    let onclick = page.on_some(move |event: MouseEvent| {
        let (diagram, bounds) =
            (clicked.as_ref()?, browser::document().get_element_by_id("diagram")?.get_bounding_client_rect());
        let click =
            point(event.client_x() as f32 - bounds.left() as f32, event.client_y() as f32 - bounds.top() as f32);
        Some(Move::Trace(diagram.step_at(click * (diagram.drawing.size.x / bounds.width() as f32))?).into())
    });
    let tools = (!state.presenting).then(|| {
        list([
            page.button("causes", "Causes", Look::ToggleCauses).pressed(state.causes).draw(),
            page.button("swap", "Swap", Look::ToggleSwap)
                .called("Swap the diagram and the stage")
                .pressed(state.swapped)
                .draw(),
            scroll("earlier", "‹", "Scroll to earlier", -width / 2),
            scroll("later", "›", "Scroll to later", width / 2),
        ])
    });
    let strip = list([
        words("span", &page.panel_class("costs", Panel::Costs), &costs(page.frame.world()).join(" · ")),
        maybe((!state.presenting).then(|| actions::detection(page))),
        maybe(tools),
    ]);
    html! {
        <section class="card timeline" aria-label="Space-time diagram">
            { element("div", "strip", strip) }
            <div id="diagram" class={page.panel_class("diagram", Panel::Diagram)} role="img" aria-label="Space-time diagram of the run so far" {onclick} {onwheel}>
                { maybe(drawn.map(|drawn| picture(&drawn.drawing))) }
            </div>
        </section>
    }
}

pub fn costs(world: &World) -> Vec<String> {
    let costs = world.costs;
    let stored =
        world.setup.algorithm.is_logged().then(|| format!("{} stored", counted(costs.bytes_stored as usize, "byte")));
    [counted(costs.messages as usize, "message"), counted(costs.communication_steps as usize, "communication step")]
        .into_iter()
        .chain(stored)
        .collect()
}
