//! The actions that change only how the run is shown.

use super::view::Picked;
use super::{Dialog, Reveal, State, Tab};
use crate::interface;
use crate::model::{ProcessId, ProcessSet};
use crate::page::action::Look;
use crate::page::{Asset, Attention, Effect, keys};
use crate::scenario::Staging;
use crate::scene::Focus;

/// Adds what is not there, and takes away what is.
pub(super) fn toggle<T: PartialEq>(items: &mut Vec<T>, item: T) {
    match items.iter().position(|other| *other == item) {
        Some(index) => _ = items.remove(index),
        None => items.push(item),
    }
}

impl State {
    pub(super) fn look(&mut self, look: Look) {
        let (view, processes) = (&mut self.view, usize::from(self.history.run().scene().setup.processes));
        match look {
            Look::Select(p) if p.index() < processes => {
                (view.selected, view.picked, view.dialog) = (p, Picked::SinceTheLastMove, None);
                view.shows_actions = true;
            }
            Look::Select(_) => {}
            Look::SelectNext(next) => {
                let index = (view.selected.index() + if next { 1 } else { processes - 1 }) % processes;
                self.look(Look::Select(ProcessId::at(index)));
            }
            Look::HideActions => (view.shows_actions, view.dialog) = (false, None),
            Look::ToggleVerdicts => view.shows_all_verdicts ^= true,
            Look::ToggleFollow => {
                (view.follows, view.layer) = (!view.follows, None);
                view.note_move();
            }
            Look::Tab(Tab::Share) if self.mode.compared().is_some() => self.look(Look::Dialog(Some(Dialog::Share))),
            Look::Tab(tab) => self.turn_to(tab),
            Look::Dialog(dialog) => {
                let is_to_copy = matches!(dialog, Some(Dialog::CopyByHand(_)));
                let attention =
                    dialog.as_ref().map(|_| if is_to_copy { Attention::Copyable } else { Attention::Dialog });
                let is_about_the_run = !matches!(dialog, None | Some(Dialog::More | Dialog::Legend));
                view.shows_actions |= matches!(dialog, Some(Dialog::Crash { .. }));
                view.dialog = dialog;
                self.effects.extend(attention.map(Effect::Attend));
                if is_about_the_run {
                    self.pause();
                }
            }
            Look::Send(send) => view.dialog = Some(Dialog::Crash { send, hearers: ProcessSet::EMPTY }),
            Look::ToggleHearer(p) => {
                if let Some(Dialog::Crash { hearers, .. }) = &mut view.dialog {
                    *hearers = if hearers.contains(p) { hearers.without(p) } else { hearers.with(p) }
                }
            }
            Look::Instance(instance) => {
                (view.focus.instance, view.layer) = (instance, None);
                view.tab = if instance.is_some() { Tab::Process } else { view.tab };
            }
            Look::ToggleLayer(layer) => view.focus.toggle(layer),
            Look::Messages(layers) => view.focus = view.focus.showing(&view.setup.stack, layers),
            Look::ToggleLayers if view.is_presenting => view.shows_layers ^= true,
            Look::ToggleLayers if view.tab == Tab::Layers => view.tab = view.usual_tab(),
            Look::ToggleLayers if view.setup.stack.layers.len() > 1 => self.turn_to(Tab::Layers),
            Look::ToggleInstances if view.setup.view() == interface::View::Log => {
                let was_in_sight =
                    view.shows_instances && (view.is_presenting || view.is_swapped || view.tab.has_the_diagram());
                view.bring_up_the_diagram();
                view.shows_instances = !was_in_sight;
            }
            Look::ToggleLayers | Look::ToggleInstances => {}
            Look::Layer(layer) => view.layer = Some(layer),
            Look::ToggleListing => {
                let is_in_sight = view.is_presenting || matches!(view.tab, Tab::Rules | Tab::Process);
                view.shows_listing = !view.shows_listing || !is_in_sight;
                view.tab = if is_in_sight { view.tab } else { Tab::Rules };
            }
            Look::Print => {
                view.is_printing = true;
                self.ask(Effect::Attend(Attention::Printer));
            }
            Look::ToggleCauses => {
                (view.causes, view.why) = (!view.causes, None);
                view.bring_up_the_diagram();
            }
            Look::ToggleWhy(property) => {
                (view.why, view.causes, view.pan) = (Some(property).filter(|_| view.why != Some(property)), false, 0);
                view.bring_up_the_diagram();
            }
            Look::Pan(pan) => view.pan = pan,
            Look::ToggleSwap => view.is_swapped ^= true,
            Look::Present(on) if on == view.is_presenting => {}
            Look::Present(on) => {
                (view.is_presenting, view.is_blank) = (on, false);
                view.shows_layers |= on && view.tab == Tab::Layers && view.staging.panels.is_none();
                self.ask(Effect::FullScreen(on));
                self.remember_soon();
            }
            Look::FullScreen => {
                view.is_presenting = true;
                self.ask(Effect::FullScreen(true));
            }
            Look::Blank(on) => {
                view.is_blank = on;
                self.pause();
            }
            Look::ToggleTheme => {
                view.is_dark ^= true;
                self.ask(Effect::KeepTheme { dark: self.view.is_dark });
            }
            Look::Speed(speed) => self.set_speed(speed),
            Look::Faster(true) => self.set_speed(self.player.speed + 1),
            Look::Faster(false) => self.set_speed(self.player.speed.saturating_sub(1)),
            Look::Compare(algorithm) => self.compare(algorithm),
            Look::CompareOver(swap) => self.compare_over(swap),
            Look::Pick(choice) => self.player.reveal = Reveal::Picked(choice),
        }
    }

    pub(super) fn turn_to(&mut self, tab: Tab) {
        (self.view.tab, self.view.dialog, self.view.shows_all_verdicts) = (tab, None, false);
        self.compare(None);
        self.look(Look::Present(false));
        self.ask(Effect::Attend(if tab == Tab::Lessons { Attention::Shelf } else { Attention::Panel }));
        self.fetch_for_the_tab();
    }

    /// Asks for what the tab needs, also if that failed to come before.
    pub(super) fn fetch_for_the_tab(&mut self) {
        match self.view.tab {
            Tab::Lessons if self.site.catalogue.is_none() => self.ask(Effect::Fetch(Asset::Catalogue)),
            Tab::Listing => self.ask(Effect::Fetch(Asset::Editor)),
            _ => {}
        }
    }

    pub fn key_context(&self) -> keys::Context {
        keys::Context {
            is_presenting: self.view.is_presenting,
            is_blank: self.view.is_blank,
            has_captions: self.is_showing_a_lesson(),
            lists_keys: self.view.dialog == Some(Dialog::Keys),
        }
    }

    /// Drops what was chosen for another set-up, or for another run.
    pub(super) fn fit_view(&mut self, is_another_run: bool) {
        let (view, setup) = (&mut self.view, self.history.run().scene().setup.clone());
        if is_another_run {
            (view.focus.instance, view.why) = (None, None);
        }
        let was_usual = view.tab == view.usual_tab();
        if std::mem::replace(&mut view.setup, setup.clone()) == setup {
            return;
        }
        (view.focus, view.staging, view.layer, view.dialog) = (Focus::default(), Staging::default(), None, None);
        (view.shows_layers, view.shows_instances) = (false, false);
        if !setup.everyone().contains(view.selected) {
            view.selected = ProcessId::FIRST;
        }
        if was_usual
            || matches!(view.tab, Tab::Logs | Tab::Rules | Tab::Disk)
            || view.tab == Tab::Layers && setup.stack.layers.len() == 1
        {
            view.tab = view.usual_tab();
        }
        self.searching.form = None;
        self.drop_inquiry_unless(&setup);
        self.drop_jobs_unless(&setup);
    }
}
