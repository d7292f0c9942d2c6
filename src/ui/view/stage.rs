//! The stage as buttons. It is drawn once per step, and CSS transforms do all the motion.

use yew::{Callback, Html, Properties, component, html};

use super::Painter;
use super::markup::{element, flag, hue_class, list, maybe, picture, words};
use crate::page::action::{Action, Look};
use crate::page::screen::pictures::StageProps;
use crate::scene::drawing::{Point, whole};
use crate::scene::stage::{Chip, Node, Stack};
use crate::scene::{Fate, text};
use crate::sim::{self, Link, Which};

/// More than this many travelling at once cannot be followed.
const MOST_GHOSTS: usize = 24;

/// What the stage last showed, so that a message that has since gone can be seen to travel on.
#[derive(Default)]
pub struct Trail {
    step: usize,
    stacks: Vec<Stack>,
    ghosts: Vec<Html>,
}

pub fn stage(painter: &Painter, props: &StageProps) -> Html {
    let stage = &props.stage;
    let stacks = stage.stacks.iter().map(|stack| {
        let key = stack.link.from.index() * 16 + stack.link.to.index();
        let upward = stack.open == 1 && stack.rect.centre.y > props.height / 2.0;
        html! { <LinkStack {key} stack={stack.clone()} {upward} emit={painter.emit.clone()} /> }
    });
    list([
        element("div", "links", picture(&stage.links())),
        list(stage.nodes.iter().map(|node| process(painter, props, node))),
        list(stacks),
        html! { <div aria-hidden="true">{ ghosts(&mut painter.trail.borrow_mut(), props) }</div> },
    ])
}

fn at(point: Point) -> String {
    format!("--x:{};--y:{}", whole(point.x), whole(point.y))
}

fn process(painter: &Painter, props: &StageProps, node: &Node) -> Html {
    let class = format!(
        "process {}{}{}",
        hue_class(node.hue),
        if node.decision.is_some() { " decided" } else { "" },
        if props.spots.contains(node.id) { " spot" } else { "" }
    );
    let notes = node.notes.iter().map(|note| words("div", if note.is_alarm { "alarm" } else { "" }, &note.text));
    html! { <>
        <button type="button" {class} style={format!("{};--r:{};--size:{}", at(node.centre), whole(props.stage.radius), node.value_size)}
            data-process={node.id.to_string()} data-up={flag(node.up)} data-decision={node.decision.clone()}
            aria-pressed={flag(props.selected == node.id)} aria-label={node.description.clone()} title={node.description.clone()} onclick={painter.on(Look::Select(node.id).into())}>
            { words("span", "name", &format!("{} ", node.id)) }{ words("span", "value", &node.value) }
        </button>
        <div class="notes" aria-hidden="true" style={at(node.notes_at.centre)}>{ list(notes) }</div>
    </> }
}

#[derive(PartialEq, Properties)]
struct StackProps {
    stack: Stack,
    /// Whether it fans out upwards, where it has more room.
    upward: bool,
    emit: Callback<Action>,
}

/// A component, so that the many links that a step leaves alone are not drawn again.
#[component]
fn LinkStack(StackProps { stack, upward, emit }: &StackProps) -> Html {
    let (rect, from) = (stack.rect, stack.from - stack.rect.centre);
    let class = format!("stack{}{}", if stack.is_dot { " dot" } else { "" }, if *upward { " upward" } else { "" });
    let style = format!(
        "{};--w:{};--dx:{};--dy:{};--last:{}",
        at(rect.centre),
        whole(rect.size.x),
        whole(from.x),
        whole(from.y),
        stack.open - 1
    );
    let more = stack.badge().filter(|_| !stack.is_dot).map(|badge| words("span", "more", &badge));
    html! { <div {class} {style}>{ list((0..stack.chips.len()).map(|index| chip(stack, index, emit))) }{ maybe(more) }</div> }
}

fn chip_class(chip: &Chip) -> String {
    format!("chip {}{}", hue_class(chip.hue), if chip.label.is_decision { " solid" } else { "" })
}

fn chip(stack: &Stack, index: usize, emit: &Callback<Action>) -> Html {
    let (chip, link) = (&stack.chips[index], stack.link);
    let held = [(stack.is_cut, ", cut off"), (stack.is_slow, ", slow")]
        .into_iter()
        .find(|(is, _)| *is)
        .map_or("", |(_, word)| word);
    let name = format!("{} from {} to {}{held}", chip.label.short, link.from, link.to);
    let which = Which::Oldest(chip.nth);
    let on = |act: fn(Link, Which) -> sim::Action| emit.reform(move |_| act(link, which).into());
    html! {
        <div key={chip.id} class={format!("{}{}", chip_class(chip), if index < stack.open { "" } else { " under" })} style={format!("--i:{index}")}>
            <button type="button" data-message={chip.id.to_string()} data-from={link.from.to_string()} data-to={link.to.to_string()}
                title={format!("Deliver {} from {} to {}{held}", text::plain(&chip.label.long), link.from, link.to)} aria-label={format!("{name}: deliver")}
                onclick={on(sim::Action::Deliver)}>{ &chip.label.short }</button>
            <button type="button" data-action="drop" title="Drop it" aria-label={format!("Drop {name}")} onclick={on(sim::Action::Drop)}>{ "×" }</button>
        </div>
    }
}

fn ghosts(trail: &mut Trail, StageProps { stage, step, gone: fates, .. }: &StageProps) -> Html {
    let now = *step;
    if trail.step != now {
        let since = trail.step;
        let gone = trail.stacks.iter().flat_map(|stack| stack.chips.iter().map(move |chip| (stack, chip))).filter_map(|(stack, chip)| {
            let (_, fate) = fates.iter().find(|(id, fate)| *id == chip.id && fate.step() > since)?;
            let way = if matches!(fate, Fate::Delivered(_)) { stack.to - stack.rect.centre } else { Point::default() };
            let style = format!("{};--dx:{};--dy:{}", at(stack.rect.centre), whole(way.x), whole(way.y));
            Some(html! { <div key={chip.id} class={format!("ghost {}", chip_class(chip))} {style}>{ if stack.is_dot { "" } else { &chip.label.short } }</div> })
        });
        trail.ghosts = gone.take(MOST_GHOSTS).collect();
    }
    (trail.step, trail.stacks) = (now, stage.stacks.clone());
    list(trail.ghosts.clone())
}
