//! What can be done to the selected process, as a bar under the stage once one is picked. Only what can happen is offered.

use super::part::{Input, Part, Role, block, button, lead, maybe, offer, row, several, words};
use super::{Page, dialogs};
use crate::interface::{Argument, Verb};
use crate::model::ProcessSet;
use crate::page::action::{Action, Field, Look};
use crate::page::state::Dialog;
use crate::scene::faults::{self, Faults};
use crate::scene::requests::{self, Requests};
use crate::scene::terms::Terms;

/// Whether an invitation to pick a process stands in the actions' place.
pub fn invites(page: &Page) -> bool {
    !page.state.view.shows_actions && !page.is_presenting()
}

pub fn bar(page: &Page) -> Part {
    // An offer must be one that can be taken where the run is, which the picture may not have reached.
    let ahead = page.state.passage_under_way().map(|_| Page {
        frame: page.state.destination(),
        inspection: Default::default(),
        ..*page
    });
    let is_out = page.state.view.shows_actions;
    let hint = &format!("Click a process to {}.", Terms::of(page.frame.setup()).invitation);
    let legend = button("legend", "Legend", Look::Dialog(Some(Dialog::Legend))).class("quiet").part();
    let invitation = maybe(invites(page).then(|| block("invitation", [lead(hint), legend])));
    block("wings", [invitation, actions(ahead.as_ref().unwrap_or(page)).hidden_if(!is_out)])
}

fn actions(page: &Page) -> Part {
    let (state, p) = (page.state, page.state.view.selected);
    // A challenge allows no crash in the middle of a step.
    let may_cut_a_step = state.mode.challenge().is_none();
    let Faults { life, may_crash_midway, others, everyone, suspicions } = faults::of(&page.frame, p, may_cut_a_step);
    let midway = may_crash_midway.then(|| {
        let dialog = Dialog::Crash { send: 0, hearers: ProcessSet::EMPTY };
        button("crash-midway", "Crash midway…", Look::Dialog(Some(dialog))).part()
    });
    let own = (!suspicions.is_empty())
        .then(|| row([lead(&format!("{p} suspects")), several(suspicions.into_iter().map(offer))]));
    let Requests { proposal, typed, others: plain, obstacle } = requests::of(&page.frame, p);
    let requests = (typed.is_some() || !plain.is_empty()).then(|| {
        let typed = typed.map(|verb| typed_request(page, verb, obstacle.is_some()));
        row([maybe(typed), several(plain.into_iter().map(offer)), maybe(obstacle.as_deref().map(lead))])
    });
    let dialog = match state.view.dialog {
        Some(Dialog::Crash { send, hearers }) if may_crash_midway => {
            dialogs::crash(page, send, hearers, may_cut_a_step)
        }
        _ => Part::Nothing,
    };
    let parts = [
        row([
            words(Role::Strong, "who", &p.to_string()),
            offer(life),
            maybe(midway),
            maybe(proposal.map(offer)),
            several(others.into_iter().map(offer)),
            maybe(everyone.map(offer)),
            maybe(own),
        ]),
        button("hide-actions", "×", Look::HideActions).called("Put these away").class("quiet away").part(),
        maybe(requests),
        dialog,
    ];
    block("actions", parts).mark("role", "group").mark("aria-label", &format!("Actions for {p}"))
}

/// A field, and a button that takes something ready-made while the field is blank.
fn typed_request(page: &Page, verb: &'static Verb, is_busy: bool) -> Part {
    let (state, is_text) = (page.state, verb.argument == Argument::Text);
    let (what, placeholder) = if is_text { ("message", "Type a message") } else { ("value", "Type a value") };
    let label = match (is_text, state.entry.trim().is_empty().then(|| state.ready_made_entry())) {
        (true, Some(text)) => format!("Broadcast “{text}”"),
        (true, None) => "Broadcast".into(),
        (false, Some(value)) => format!("Write {value}"),
        (false, None) => "Write".into(),
    };
    let entry = Input {
        field: Field::Entry,
        label: format!("A {what} for {} to {}", state.view.selected, verb.keyword),
        placeholder: Some(placeholder),
        value: state.entry.clone(),
    };
    let submit = button(verb.keyword, &label, Action::Submit(Field::Entry)).disabled(is_busy);
    several([Part::Input(entry.into()), submit.part()])
}
