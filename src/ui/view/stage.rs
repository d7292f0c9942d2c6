//! The stage as buttons. It is drawn once per step, and CSS transforms do all the motion.

use yew::virtual_dom::VTag;
use yew::{Callback, Html, html};

use super::Painter;
use super::markup::{element, flag, hue_class, list, maybe, picture, words};
use crate::page::action::{Action, Look};
use crate::page::screen::stage::StageProps;
use crate::scene::drawing::{Rect, point, whole};
use crate::scene::stage::{Chip, Node, Queue, Stack};
use crate::scene::{Fate, text};
use crate::sim::{self, Link, MessageId, Which};

pub fn stage(painter: &Painter, props: &StageProps) -> Html {
    let stage = &props.stage;
    let whole_stage = Rect { centre: stage.size * 0.5, size: stage.size };
    list([
        element("div", "links", picture(&stage.ground())),
        list(stage.shades.iter().map(|shade| words("p", "unseen", &shade.description()))),
        element("div", "links", picture(&stage.links(false))),
        once(props.step, "fresh-links", whole_stage, picture(&stage.links(true))),
        list(stage.nodes.iter().map(|node| process(painter, props, node))),
        element("div", "links", picture(&stage.signs())),
        list(stage.nodes.iter().map(|node| maybe(node.queue.as_ref().map(|it| queue(painter, node, it))))),
        list(stage.stacks.iter().map(|it| stack(painter.emit, props, it))),
    ])
}

fn at(Rect { centre, size }: Rect) -> String {
    format!("--x:{};--y:{};--w:{};--h:{}", whole(centre.x), whole(centre.y), whole(size.x), whole(size.y))
}

/// A box that is made anew whenever its key changes, which starts its animation again.
fn once(key: usize, class: &str, rect: Rect, content: Html) -> Html {
    let mut element = VTag::new("div");
    element.key = Some(key.into());
    element.add_attribute("class", format!("placed {class}"));
    element.add_attribute("style", at(rect));
    element.add_child(content);
    list([element.into()])
}

fn process(painter: &Painter, props: &StageProps, node: &Node) -> Html {
    let (hue, stage) = (hue_class(node.hue), &props.stage);
    let class = format!(
        "placed process {hue}{}{}",
        if node.decision.is_some() { " decided" } else { "" },
        if props.spots.contains(node.id) { " spot" } else { "" }
    );
    let rect = Rect { centre: node.centre, size: point(2.0, 2.0) * stage.radius };
    let button = html! {
        <button type="button" {class} style={format!("{};--name:{};--size:{}", at(rect), stage.name_size(), node.value_size)}
            data-process={node.id.to_string()} data-up={flag(node.up)} data-decision={node.decision.clone()}
            aria-pressed={flag(props.selected == Some(node.id))} aria-label={node.description.clone()} title={node.description.clone()} onclick={painter.on(Look::Select(node.id).into())}>
            { words("span", "name", &format!("{} ", node.name)) }{ words("span", "value", &node.value) }
        </button>
    };
    let news = node.news.as_ref().zip(node.changed);
    list([
        maybe(node.changed.map(|step| once(step, &format!("ripple {hue}"), rect, Html::default()))),
        button,
        once(0, "notes", node.notes.rect, picture(&node.notes.picture())),
        maybe(news.map(|(news, step)| once(step, "closing", news.rect, picture(&news.picture())))),
    ])
}

fn queue(painter: &Painter, node: &Node, Queue { next, text, text_size, rect }: &Queue) -> Html {
    let (onclick, title) = match &next.action {
        Ok(action) => (Some(painter.on(action.clone().into())), format!("Let {} {} now", node.id, next.name)),
        Err(obstacle) => (None, obstacle.clone()),
    };
    html! {
        <button type="button" class="placed queued" style={format!("{};--size:{text_size}", at(*rect))} data-action="later" data-target={node.id.to_string()}
            aria-label={format!("{text}: {title}")} {title} disabled={onclick.is_none()} {onclick}>{ text }</button>
    }
}

/// No component, which Yew might draw a frame later than the rest: an effect would then be seen beside its cause.
fn stack(emit: &Callback<Action>, props: &StageProps, stack: &Stack) -> Html {
    let key = stack.link.from.index() * 16 + stack.link.to.index();
    // It fans out where it has more room.
    let upward = stack.open == 1 && stack.rect.centre.y > props.stage.size.y / 2.0;
    let (from, to) = (stack.from - stack.rect.centre, stack.to - stack.rect.centre);
    let within = to + (to - from).unit() * 24.0;
    let class = format!(
        "placed stack{}{}{}",
        if stack.is_dot { " dot" } else { "" },
        if upward { " upward" } else { "" },
        if stack.is_fresh() { "" } else { " resting" }
    );
    let style = format!(
        "{};--size:{};--dx:{};--dy:{};--tx:{};--ty:{};--last:{}",
        at(stack.rect),
        stack.text_size,
        whole(from.x),
        whole(from.y),
        whole(within.x),
        whole(within.y),
        stack.open.saturating_sub(1)
    );
    let more = stack.badge().filter(|_| !stack.is_dot).map(|badge| words("span", "more", &badge));
    let chips = list(stack.chips.iter().map(|it| chip(stack, it, &props.travelling, emit)));
    html! { <div {key} {class} {style} hidden={stack.open == 0}>{ chips }{ maybe(more) }</div> }
}

fn chip(stack: &Stack, chip: &Chip, travelling: &[(MessageId, Fate)], emit: &Callback<Action>) -> Html {
    let link = stack.link;
    let held = [(stack.is_cut, ", cut off"), (stack.is_slow, ", slow")]
        .into_iter()
        .find(|(is, _)| *is)
        .map_or("", |(_, word)| word);
    let name = format!("{} from {} to {}{held}", chip.text, link.from, link.to);
    let motion = match travelling.iter().find(|(id, _)| *id == chip.id) {
        Some((_, Fate::Delivered(_))) => " travelling",
        Some(_) => " lost",
        None if chip.is_fresh => " fresh",
        None => "",
    };
    let (solid, under) =
        (if chip.label.is_decision { " solid" } else { "" }, if chip.row < stack.open { "" } else { " under" });
    let which = Which::Oldest(chip.nth);
    let on = |act: fn(Link, Which) -> sim::Action| emit.reform(move |_| act(link, which).into());
    html! {
        <div key={chip.id} class={format!("chip {}{solid}{under}{motion}", hue_class(chip.hue))} style={format!("--i:{}", chip.row)} hidden={chip.is_folded}>
            <button type="button" data-message={chip.id.to_string()} data-from={link.from.to_string()} data-to={link.to.to_string()}
                title={format!("Deliver {} from {} to {}{held}", text::plain(&chip.label.long), link.from, link.to)} aria-label={format!("{name}: deliver")}
                onclick={on(sim::Action::Deliver)}>{ &chip.text }</button>
            <button type="button" data-action="drop" title="Drop it" aria-label={format!("Drop {name}")} onclick={on(sim::Action::Drop)}>{ "×" }</button>
        </div>
    }
}
