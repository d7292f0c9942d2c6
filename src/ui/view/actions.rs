//! What can be done to the selected process, as a bar on the stage. Only what can happen is offered.

use std::rc::Rc;

use yew::{Html, html};

use super::widgets::{element, list, maybe, row, words};
use super::{Page, crash};
use crate::protocol::{ProcessId, ProcessSet};
use crate::scenario::Command;
use crate::sim::{Action, Detection, Setting, World};
use crate::ui::action::{Change, Look};
use crate::ui::state::Popover;

pub fn bar(page: &Page) -> Html {
    let (p, world) = (page.state.selected, page.frame.world());
    let requests = (world.setup.algorithm.is_total_order() && world.is_up(p)).then(|| requests(page, p));
    let popover = (page.state.popover == Some(Popover::Crash) && world.is_up(p)).then(|| crash::dialog(page, p));
    html! { <div class="actions" role="group" aria-label={format!("Actions for {p}")}>{ faults(page, p) }{ suspicions(page, p) }{ maybe(requests) }{ maybe(popover) }</div> }
}

fn faults(page: &Page, p: ProcessId) -> Html {
    let (world, host) = (page.frame.world(), page.frame.world().host(p));
    let (is_up, is_split) = (host.node.up, world.is_split());
    let may_propose = is_up && !world.setup.algorithm.is_total_order() && !page.frame.now.judge.has_proposed(p);
    let midway = if may_propose {
        Some(page.button("propose", &format!("Propose {}", p.rank()), Action::Propose(p, p.rank().into())))
    } else if is_up {
        crash::is_possible(page, p)
            .then(|| page.button("crash-midway", "Crash midway…", Look::Popover(Some(Popover::Crash))))
    } else {
        (!host.node.disk.is_empty()).then(|| page.button("wipe", "Wipe disk", Action::Wipe(p)))
    };
    row([
        words("strong", "who", &p.to_string()),
        if is_up {
            page.button("crash", "Crash", Action::Crash(p))
        } else {
            page.button("recover", "Recover", Action::Recover(p)).class("primary")
        }
        .draw(),
        maybe(midway.map(|button| button.draw())),
        page.button("slow", "Slow", if host.slow { Action::Release(p) } else { Action::Slow(p) })
            .pressed(host.slow)
            .draw(),
        maybe(
            (host.side.len() > 1)
                .then(|| page.button("cut-off", "Cut off", Action::Partition(cutting_off(p, world))).draw()),
        ),
        maybe(is_split.then(|| page.button("heal", "Heal", Action::Heal).draw())),
    ])
}

/// The groups that leave `p` alone and every other side as it is.
fn cutting_off(p: ProcessId, world: &World) -> Vec<ProcessSet> {
    let others = world.setup.everyone().without(p).iter().map(|q| (q, world.host(q).side.without(p)));
    [ProcessSet::EMPTY.with(p)]
        .into_iter()
        .chain(others.filter(|(q, side)| side.first() == Some(*q)).map(|(_, side)| side))
        .collect()
}

fn suspicions(page: &Page, p: ProcessId) -> Html {
    let world = page.frame.world();
    let suspects = |observer, target| world.host(observer).suspected.contains(target);
    let switch = |observer, target, on| {
        if on {
            Action::Suspect { observer, target, auto: false }
        } else {
            Action::Restore { observer, target, auto: false }
        }
    };
    let observers = world.up().without(p);
    let all_do = observers.iter().all(|observer| suspects(observer, p));
    let changes = observers
        .iter()
        .filter(|&observer| suspects(observer, p) == all_do)
        .map(|observer| Command::Act(switch(observer, p, !all_do)));
    let everyone =
        page.button("suspect-all", &format!("Everyone suspects {p}"), Change::Act(changes.collect())).pressed(all_do);
    let toggle = |target: ProcessId| {
        let (is_on, is_up) = (suspects(p, target), world.is_up(target));
        let button = page.button(
            "suspect",
            &format!("{}{target}", if is_on && is_up { "⚠" } else { "" }),
            switch(p, target, !is_on),
        );
        button
            .target(&target)
            .pressed(is_on)
            .class(if is_up { "peer false" } else { "peer" })
            .called(&format!("{p} suspects {target}"))
            .draw()
    };
    let own = world.is_up(p).then(|| {
        list([
            words("span", "lead", &format!("{p} suspects")),
            list(world.setup.everyone().without(p).iter().map(toggle)),
        ])
    });
    row([
        maybe((!observers.is_empty()).then(|| everyone.class(if world.is_up(p) { "false" } else { "" }).draw())),
        maybe(own),
    ])
}

fn requests(page: &Page, p: ProcessId) -> Html {
    let (typed, ready) = (&page.state.entry, page.state.ready_made_entry());
    let label = if typed.trim().is_empty() { format!("Broadcast “{ready}”") } else { "Broadcast".into() };
    let onkeydown = page.on_some(|event: web_sys::KeyboardEvent| {
        (event.key() == "Enter" && !event.is_composing()).then_some(Change::Broadcast.into())
    });
    let oninput = page.on_value(Rc::new(|text| Look::Entry(text).into()));
    row([
        html! { <input type="text" name="entry" aria-label={format!("A message for {p} to broadcast")} placeholder="Type a message" autocomplete="off" value={typed.clone()} {oninput} {onkeydown} /> },
        page.button("broadcast", &label, Change::Broadcast).draw(),
        page.button("read", "Read log", Action::Read(p, 1)).draw(),
    ])
}

pub fn detection(page: &Page) -> Html {
    let is_auto = page.frame.world().settings().detection == Detection::Auto;
    let other = Command::Set(Setting::Detection(if is_auto { Detection::Manual } else { Detection::Auto }));
    element(
        "span",
        "detection",
        page.button(
            "detection",
            if is_auto { "Detection: automatic" } else { "Detection: manual" },
            Change::Act(vec![other]),
        )
        .draw(),
    )
}
