//! The stage as buttons. It is drawn once per step, and CSS transforms do all the motion.

use yew::{Callback, Html, Properties, component, html};

use super::Painter;
use super::markup::{element, flag, hue_class, list, maybe, picture, words};
use crate::page::action::{Action, Look};
use crate::page::screen::stage::StageProps;
use crate::scene::drawing::{Point, whole};
use crate::scene::stage::{Chip, Node, Stack};
use crate::scene::{Fate, text};
use crate::sim::{self, Link, MessageId, Which};

pub fn stage(painter: &Painter, props: &StageProps) -> Html {
    let stage = &props.stage;
    let stacks = stage.stacks.iter().map(|stack| {
        let key = stack.link.from.index() * 16 + stack.link.to.index();
        let upward = stack.open == 1 && stack.rect.centre.y > props.height / 2.0;
        let is_its = |(id, _): &&(MessageId, Fate)| stack.chips.iter().any(|chip| chip.id == *id);
        let travelling: Vec<_> = props.travelling.iter().filter(is_its).copied().collect();
        html! { <LinkStack {key} stack={stack.clone()} {upward} {travelling} emit={painter.emit.clone()} /> }
    });
    list([
        element("div", "links", picture(&stage.links())),
        list(stage.nodes.iter().map(|node| process(painter, props, node))),
        list(stacks),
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
            aria-pressed={flag(props.selected == Some(node.id))} aria-label={node.description.clone()} title={node.description.clone()} onclick={painter.on(Look::Select(node.id).into())}>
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
    travelling: Vec<(MessageId, Fate)>,
    emit: Callback<Action>,
}

/// A component, so that the many links that a step leaves alone are not drawn again.
#[component]
fn LinkStack(StackProps { stack, upward, travelling, emit }: &StackProps) -> Html {
    let (rect, from, to) = (stack.rect, stack.from - stack.rect.centre, stack.to - stack.rect.centre);
    let class = format!("stack{}{}", if stack.is_dot { " dot" } else { "" }, if *upward { " upward" } else { "" });
    let style = format!(
        "{};--w:{};--dx:{};--dy:{};--tx:{};--ty:{};--last:{}",
        at(rect.centre),
        whole(rect.size.x),
        whole(from.x),
        whole(from.y),
        whole(to.x),
        whole(to.y),
        stack.open - 1
    );
    let more = stack.badge().filter(|_| !stack.is_dot).map(|badge| words("span", "more", &badge));
    html! { <div {class} {style}>{ list((0..stack.chips.len()).map(|index| chip(stack, index, travelling, emit))) }{ maybe(more) }</div> }
}

fn chip_class(chip: &Chip) -> String {
    format!("chip {}{}", hue_class(chip.hue), if chip.label.is_decision { " solid" } else { "" })
}

fn chip(stack: &Stack, index: usize, travelling: &[(MessageId, Fate)], emit: &Callback<Action>) -> Html {
    let (chip, link) = (&stack.chips[index], stack.link);
    let held = [(stack.is_cut, ", cut off"), (stack.is_slow, ", slow")]
        .into_iter()
        .find(|(is, _)| *is)
        .map_or("", |(_, word)| word);
    let name = format!("{} from {} to {}{held}", chip.label.short, link.from, link.to);
    let place = match travelling.iter().find(|(id, _)| *id == chip.id) {
        Some((_, Fate::Delivered(_))) => " travelling",
        Some(_) => " lost",
        None if index < stack.open => "",
        None => " under",
    };
    let which = Which::Oldest(chip.nth);
    let on = |act: fn(Link, Which) -> sim::Action| emit.reform(move |_| act(link, which).into());
    html! {
        <div key={chip.id} class={format!("{}{place}", chip_class(chip))} style={format!("--i:{index}")}>
            <button type="button" data-message={chip.id.to_string()} data-from={link.from.to_string()} data-to={link.to.to_string()}
                title={format!("Deliver {} from {} to {}{held}", text::plain(&chip.label.long), link.from, link.to)} aria-label={format!("{name}: deliver")}
                onclick={on(sim::Action::Deliver)}>{ &chip.label.short }</button>
            <button type="button" data-action="drop" title="Drop it" aria-label={format!("Drop {name}")} onclick={on(sim::Action::Drop)}>{ "×" }</button>
        </div>
    }
}
