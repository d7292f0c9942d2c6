//! Crashing a process in the middle of something: part-way through a broadcast, or between two effects of a step.

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, maybe, plain, rich, row, words};
use crate::protocol::ProcessId;
use crate::scenario::Command;
use crate::scene::algorithms::Label;
use crate::scene::text::counted;
use crate::scene::{Frame, disk};
use crate::sim::{Action, Envelope, Link, Setting, Which};
use crate::ui::action::{Change, Look};

/// A recovery can have thousands of effects. A scenario line reaches the others.
const MOST_EFFECTS: usize = 60;

pub fn is_possible(page: &Page, p: ProcessId) -> bool {
    let last = page.frame.chart.last_step_of(p, page.frame.number()).map(|step| &page.frame.run.steps()[step - 1]);
    page.frame.world().network.busy_links().any(|link| link.from == p)
        || may_cut_a_step(page) && last.is_some_and(|step| step.effects.iter().any(|effect| effect.is_outward()))
}

/// A challenge forbids it.
fn may_cut_a_step(page: &Page) -> bool {
    page.challenge.is_none()
}

pub fn dialog(page: &Page, p: ProcessId) -> Html {
    let copies = latest_send(&page.frame, p);
    html! {
        <div class="popover" role="dialog" aria-label={format!("Crash {p} midway")}>
            { page.button("close", "×", Look::Popover(None)).class("close").called("Close").draw() }
            { maybe((!copies.is_empty()).then(|| mid_broadcast(page, p, &copies))) }
            { maybe(page.frame.last_step_of(p).filter(|_| may_cut_a_step(page)).and_then(|last| mid_step(page, p, &last))) }
        </div>
    }
}

/// The copies in flight of the last thing that `p` sent.
fn latest_send<'a>(frame: &'a Frame, p: ProcessId) -> Vec<&'a Envelope> {
    let world = frame.world();
    let mut newest: Vec<&Envelope> = world
        .setup
        .everyone()
        .iter()
        .filter_map(|to| world.network.on(Link { from: p, to }).max_by_key(|envelope| envelope.send))
        .collect();
    let last = newest.iter().map(|envelope| envelope.send).max();
    newest.retain(|envelope| Some(envelope.send) == last);
    newest
}

fn mid_broadcast(page: &Page, p: ProcessId, copies: &[&Envelope]) -> Html {
    let hears = |envelope: &Envelope| page.state.hearers.contains(envelope.link.to);
    let drops = copies
        .iter()
        .filter(|envelope| !hears(envelope))
        .map(|envelope| page.frame.world().spell(&Action::Drop(envelope.link, Which::Id(envelope.id))));
    let commands = [Action::Crash(p)].into_iter().chain(drops).map(Command::Act).collect();
    let ticks = copies.iter().map(|envelope| {
        page.tick(
            None,
            plain(&envelope.link.to.to_string()),
            hears(envelope),
            Look::ToggleHearer(envelope.link.to).into(),
        )
    });
    list([
        words("h2", "", "Crash mid-broadcast"),
        element(
            "p",
            "",
            rich(&format!("Who still gets {}?", Label::of(&copies[0].message, page.frame.palette()).long)),
        ),
        row([
            list(ticks),
            page.button("crash-mid-broadcast", &format!("Crash {p}"), Change::Act(commands)).class("primary").draw(),
        ]),
    ])
}

fn mid_step(page: &Page, p: ProcessId, last: &Frame) -> Option<Html> {
    let step = last.step()?;
    let again = last.before.world.spell(&step.action);
    let since = &page.frame.run.steps()[last.number()..page.frame.number()];
    let is_kept = |action: &&Action| action.is_request() && action.actor().is_some_and(|q| last.world().is_up(q));
    let requests: Vec<&Action> = since.iter().map(|step| &step.action).filter(is_kept).collect();
    let undone = since.len() - requests.len();
    let cut = |(done, effect): (usize, String)| {
        let actions = [&again].into_iter().chain(requests.iter().copied()).cloned().map(Command::Act);
        let commands = [Command::Set(Setting::Interrupt(p, done as u16))].into_iter().chain(actions).collect();
        let button =
            page.button("crash-mid-step", "Crash before", Change::ActAt(last.number() - 1, commands)).target(&done);
        element("li", "", list([button.draw(), element("span", "", rich(&effect))]))
    };
    let items: Vec<Html> = disk::effects(step, last.palette()).take(MOST_EFFECTS).enumerate().map(cut).collect();
    (!items.is_empty()).then(|| {
        list([
            words("h2", "", &format!("Crash inside its last step (step {})", last.number())),
            element("ol", "items", list(items)),
            maybe((undone > 0).then(|| {
                words(
                    "p",
                    "aside",
                    &format!("This branches off there, and leaves {} behind.", counted(undone, "later step")),
                )
            })),
        ])
    })
}
