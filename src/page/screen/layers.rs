//! One layer at a time: a process from the inside, each instance as one box, and the choice of whose messages are shown.

use super::Page;
use super::part::{Part, Role, block, button, group, item, lead, maybe, rich, row, several, text, tick, words};
use crate::page::action::Look;
use crate::scenario::{Panel, layers};
use crate::scene::drawing::{Point, Rect, point, whole};
use crate::scene::inside::{self, Arrow, Inside, ModuleBox, Note, Way};
use crate::scene::{instances, titles};

/// The step after which all is told as one move: a wave while it plays, and then the whole caption or the whole move.
pub fn start_of_the_move(page: &Page) -> usize {
    let (state, now) = (page.state, page.frame.number());
    match (state.passage_under_way(), state.caption()) {
        (Some(passage), _) => passage.since,
        (None, Some(_)) => page.caption_before(now),
        (None, None) => state.player.passage.map_or(now, |passage| passage.from),
    }
}

/// Gives a part its place in a picture, and its turn in the motion.
fn placed(part: Part, rect: Rect, turn: usize, more: &str) -> Part {
    let [x, y, w, h] = [rect.corner().x, rect.corner().y, rect.size.x, rect.size.y].map(whole);
    part.mark("style", &format!("--x:{x};--y:{y};--w:{w};--h:{h};--turn:{turn}{more}"))
}

/// The process that is inspected, with the choice of messages beneath it.
pub fn inside(page: &Page) -> Part {
    let (frame, p) = (&page.frame, page.state.inspected(&page.frame));
    let step = inside::step_that_mattered(frame, p, start_of_the_move(page));
    let drawn = page.sizes.layers.map(|room| (inside::of(frame, p, step, room), room));
    let events = drawn.as_ref().map(|(inside, _)| {
        let each = inside.told.iter().map(|event| item([rich(event)]));
        let list = group(Role::Numbered, "events", each).mark("aria-label", "The events of this step, in order");
        block(if inside.is_complete { "unseen" } else { "in-full" }, [list]).mark_if(
            !inside.is_complete,
            "tabindex",
            "0",
        )
    });
    let picture = drawn.map(|(inside, room)| picture(page, inside, room).keyed(step.unwrap_or(0) * 16 + p.index()));
    let picture = block(&page.panel_class("inside", Panel::Layers), [several(picture)]).mark("id", "layers");
    block("layers", [picture.mark("data-inside", &p.to_string()), chooser(page), maybe(events)])
}

fn picture(page: &Page, inside: Inside, room: Point) -> Part {
    let Inside { size, heading, step, families, boxes, arrows, notes, told, .. } = inside;
    let module = |ModuleBox { rect, title, lines, ran, is_absent }| {
        let line =
            |facts: Vec<String>| block("", facts.iter().map(|fact| group(Role::Phrase, "", [rich(fact), text(" ")])));
        let parts = [words(Role::Strong, "", &title), several(lines.into_iter().map(line))];
        let part = block(if is_absent { "module-box absent" } else { "module-box" }, parts).mark("data-module", &title);
        placed(part.mark_if(ran.is_some(), "data-lit", "true"), rect, ran.unwrap_or(0), "")
    };
    let arrow = |it: Arrow| {
        let head = match it.to - it.from {
            _ if !it.has_head => "",
            way if way.y == 0.0 => {
                if way.x < 0.0 {
                    "west"
                } else {
                    "east"
                }
            }
            way => {
                if way.y < 0.0 {
                    "north"
                } else {
                    "south"
                }
            }
        };
        placed(block(&format!("wire {} {head}", if it.is_up { "up" } else { "down" }), []), it.rect(), it.number, "")
    };
    let missing = told.len() - notes.len();
    let note = |Note { number, way, at, from, to, label, lines, .. }| {
        let class = match way {
            Way::Up => "up",
            Way::Down => "down",
            Way::Store => "store",
        };
        let badge = words(Role::Block, &format!("number {class}"), &number.to_string());
        let way = format!(";--from:{};--to:{}", whole(from.y - at.y), whole(to.y - at.y));
        let class = format!("words {class}{}", if label.centre.x < at.x { " before" } else { "" });
        let written =
            block(&class, lines.iter().map(|line| block("", [rich(line)]))).mark("data-event", &number.to_string());
        several([
            placed(badge, Rect { centre: at, size: point(20.0, 20.0) }, number, &way),
            placed(written, label, number, ""),
        ])
    };
    let is_news =
        page.since().is_some() && step.is_some_and(|step| Some(step) > page.state.player.passage.map(|it| it.from));
    // While more waves are to come, all events share the half beat that a wave leaves for the change.
    let hundredths = if page.state.passage_under_way().is_some() || page.state.player.is_playing { 50 } else { 300 };
    let pace = (hundredths / told.len().max(1)).min(50);
    let drawn = [several(arrows.into_iter().map(arrow)), several(notes.into_iter().map(note))];
    let parts = [
        words(Role::Strong, "title", &heading),
        several(families.into_iter().map(|rect| placed(block("family", []), rect, 0, ""))),
        several(boxes.into_iter().map(module)),
        block("", drawn).mark("aria-hidden", "true"),
        maybe((missing > 0).then(|| words(Role::Phrase, "missing", &format!("{missing} not drawn")))),
    ];
    let style = format!("--fit:{};--pace:{pace}", whole(1000.0 * room.x / size.x));
    block(if is_news { "sheet-of-boxes lively" } else { "sheet-of-boxes" }, parts).mark("style", &style)
}

/// The layers that can be chosen, each with what it is called and the senders that it stands for.
fn choices(page: &Page) -> Vec<(String, String, u32)> {
    let stack = page.frame.stack();
    let choice = |layer| {
        let (name, kind) = (layers::name(stack, layer), titles::kind(stack, layer));
        let is_the_consensus = layers::named(stack, "consensus") == layers::named(stack, &name);
        let kind = if is_the_consensus { "Consensus".into() } else { kind };
        let label =
            if layers::named(stack, &kind) == layers::named(stack, &name) { kind } else { format!("{kind} ({name})") };
        (name, label, layers::senders_of(stack, layer))
    };
    let each = layers::choices(stack).into_iter().map(choice).filter(|it| it.2 != layers::senders(stack));
    let ends = [("all", "All", layers::senders(stack)), ("none", "None", 0)];
    let [all, none] = ends.map(|(name, label, shown)| (name.into(), label.into(), shown));
    [all].into_iter().chain(each).chain([none]).collect()
}

/// One click shows one layer alone. Where those and "all" do not make every mix, there is a tick for each module too.
pub fn chooser(page: &Page) -> Part {
    let (stack, focus) = (page.frame.stack(), page.state.view.focus);
    let choice = |(name, label, shown): (String, String, u32)| {
        let button = button("messages-of", &label, Look::Messages(shown)).target(&name);
        button.pressed(focus.showing(stack, shown) == focus).part()
    };
    let (senders, choices) = (layers::senders(stack), choices(page));
    let one = |layer: u8| {
        tick(None, text(&titles::layer_title(stack, layer)), !focus.is_folded(layer), Look::ToggleLayer(layer).into())
    };
    let mix = (1_u64 << senders.count_ones() > choices.len() as u64).then(|| {
        let ticks = (0..stack.layers.len() as u8).filter(|layer| senders >> layer & 1 == 1).map(one);
        group(Role::Folded, "", [words(Role::Summary, "", "Mix"), row(ticks)])
    });
    let parts = [
        lead("Show messages of:"),
        several(choices.into_iter().map(choice)),
        maybe(mix),
        super::stacks::way_to_the_layers(page),
    ];
    maybe(page.state.has_panel(Panel::Layers).then(|| block("row chooser", parts)))
}

/// Says so on the stage while some messages are left out.
pub fn reminder(page: &Page) -> Part {
    let (stack, focus) = (page.frame.stack(), page.state.view.focus);
    if focus.showing(stack, u32::MAX) == focus {
        return Part::Nothing;
    }
    let shown = match choices(page).into_iter().find(|it| focus.showing(stack, it.2) == focus) {
        Some((_, _, 0)) => "No messages shown".into(),
        Some((_, label, _)) => format!("{label} only"),
        None => "Some layers only".into(),
    };
    let undo = button("all-messages", &shown, Look::Messages(u32::MAX)).called(&format!("{shown}: show all messages"));
    block("reminder", [if page.is_presenting() { lead(&shown) } else { undo.class("quiet").part() }])
}

/// The button that puts the instances in the diagram's place.
pub fn instances_button(page: &Page) -> Part {
    let button = button("instances", "Instances", Look::ToggleInstances).called("Instances, each as one box");
    maybe(instances::are_in(&page.frame).then(|| button.pressed(page.state.view.shows_instances).part()))
}

pub fn shows_instances(page: &Page) -> bool {
    page.state.view.shows_instances && instances::are_in(&page.frame)
}

pub fn instances(page: &Page) -> Part {
    let (frame, open) = (&page.frame, page.state.view.focus.instance);
    // In thousandths: all is drawn larger where there is room to spare, and smaller where the lanes would collide.
    let lanes = f32::from(frame.setup().processes);
    let fit = page.sizes.instances.map_or(1000, |size| match size.x > 450.0 && size.y > 140.0 + 50.0 * lanes {
        true => 1250,
        false => whole(1000.0 * size.y / (70.0 + 16.0 * lanes)).min(1000),
    });
    let drawn = page.sizes.instances.map(|size| {
        let boxes = instances::boxes(frame, size * (1000.0 / fit as f32), open, page.since().unwrap_or(frame.number()));
        let over =
            |class, rects: Vec<Rect>| several(rects.into_iter().map(|rect| placed(block(class, []), rect, 0, "")));
        several([
            Part::Drawing(boxes.drawing.into()),
            several([block("", [over("curtain", boxes.news), over("flash", boxes.decided)]).keyed(frame.number())]),
            group(Role::List, "unseen", boxes.told.iter().map(|sentence| item([text(sentence)]))),
        ])
    });
    let class = page.panel_class("instances", Panel::Instances);
    block(&class, [maybe(drawn)]).mark("id", "instances").mark("style", &format!("--fit:{fit}"))
}
