//! The space-time diagram, with the run's costs above it.

use std::rc::Rc;

use super::part::{Part, Role, block, button, card, maybe, several, words};
use super::{Page, layers};
use crate::interface;
use crate::page::action::Look;
use crate::scenario::Panel;
use crate::scene::costs;
use crate::scene::diagram::{self, Diagram, View};

#[derive(Clone, Debug, PartialEq)]
pub struct DiagramProps {
    pub class: String,
    pub diagram: Option<Rc<Diagram>>,
    pub pan: i32,
    /// The step on show. What moves starts again when it changes.
    pub step: usize,
}

pub(super) fn timeline(page: &Page) -> Part {
    let (state, view) = (page.state, &page.state.view);
    let (stack, has_bars) = (page.frame.stack(), page.frame.setup().view() == interface::View::Operations);
    let is_bare = view.focus == view.focus.showing(stack, 0);
    let drawn = page.sizes.diagram.map(|size| {
        // A lesson's future would give its answers away, and a move's would show an effect before its cause.
        let future = !state.is_showing_a_lesson() && state.passage_under_way().is_none() && !state.player.is_playing;
        // `layer none` clears the stage. A diagram without any arrows would say nothing, unless it has bars.
        let focus = if is_bare && !has_bars { view.focus.showing(stack, u32::MAX) } else { view.focus };
        let view = View {
            size,
            pan: view.pan,
            focus,
            causes: view.causes,
            why: view.why,
            future,
            squeezes: view.is_presenting,
            until: if page.is_ours { state.history.cursor().step } else { 0 },
            arrival: Some(page.travelling().len()).filter(|&steps| steps > 0).map(|steps| page.frame.number() + steps),
            since: page.since(),
        };
        Rc::new(diagram::around(&page.frame, view))
    });
    let scroll = |name, sign, called, by: f32| {
        let to = drawn.as_ref().map_or(view.pan, |drawn| drawn.panned(view.pan, by));
        button(name, sign, Look::Pan(to)).called(called).disabled(to == view.pan).part()
    };
    let tools = (!view.is_presenting).then(|| {
        several([
            layers::instances_button(page),
            maybe(has_bars.then(|| {
                let toggle = Look::Messages(if is_bare { u32::MAX } else { 0 });
                button("bars", "Bars only", toggle).pressed(is_bare).part()
            })),
            button("causes", "Causes", Look::ToggleCauses).pressed(view.causes).part(),
            button("swap", "Swap", Look::ToggleSwap)
                .called("Swap the diagram and the stage")
                .pressed(view.is_swapped)
                .part(),
            scroll("scroll-earlier", "‹", "Scroll to earlier", -0.5),
            scroll("scroll-later", "›", "Scroll to later", 0.5),
        ])
    });
    let costs = words(Role::Phrase, &page.panel_class("costs", Panel::Costs), &costs::costs(&page.frame).join(" · "));
    let class = page.panel_class("diagram", Panel::Diagram);
    let diagram = DiagramProps { class, diagram: drawn, pan: view.pan, step: page.frame.number() };
    let is_boxed = layers::shows_instances(page) && !view.is_presenting;
    let picture = if is_boxed { layers::instances(page) } else { Part::Diagram(diagram.into()) };
    card("timeline", "Space-time diagram", [block("strip", [costs, maybe(tools)]), picture])
}
