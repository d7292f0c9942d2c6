//! How the run is shown.

use serde::{Deserialize, Serialize};

use super::{Reveal, State};
use crate::check::Property;
use crate::page::action::Look;
use crate::page::{Asset, Attention, Effect, keys};
use crate::protocol::{ProcessId, ProcessSet, Setup};
use crate::scenario::{Panel, Spot};
use crate::scene::{Focus, Frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Logs,
    Process,
    Disk,
    Messages,
    Text,
    Branches,
    Setup,
    Lessons,
    Author,
    Search,
    Compare,
    Share,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    /// Crashing the selected process in the middle of one of its sends, which these processes still hear.
    Crash {
        send: usize,
        hearers: ProcessSet,
    },
    Keys,
    /// The Share tab, where there are no tabs.
    Share,
    CopyByHand(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The set-up that the rest was chosen for.
    setup: Setup,
    pub selected: ProcessId,
    /// Whether the inspector shows whoever acted last, and not the selected process.
    pub follows: bool,
    picked: Picked,
    pub tab: Tab,
    pub dialog: Option<Dialog>,
    pub focus: Focus,
    /// The sections of the inspector that the user has folded or unfolded.
    pub toggled_sections: Vec<usize>,
    pub causes: bool,
    /// The property whose violation the diagram explains.
    pub why: Option<Property>,
    pub pan: i32,
    pub is_swapped: bool,
    pub is_presenting: bool,
    pub is_blank: bool,
    pub is_dark: bool,
}

/// When the user last chose the selected process, or did something to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Picked {
    Never,
    BeforeTheLastMove,
    SinceTheLastMove,
}

impl View {
    pub(super) fn new(setup: Setup, is_dark: bool) -> Self {
        Self {
            setup,
            selected: ProcessId::FIRST,
            follows: true,
            picked: Picked::Never,
            tab: Tab::Process,
            dialog: None,
            focus: Focus::default(),
            toggled_sections: Vec::new(),
            causes: false,
            why: None,
            pan: 0,
            is_swapped: false,
            is_presenting: false,
            is_blank: false,
            is_dark,
        }
    }

    pub(super) fn note_move(&mut self) {
        if self.picked == Picked::SinceTheLastMove {
            self.picked = Picked::BeforeTheLastMove;
        }
    }

    pub(super) fn note_fault(&mut self) {
        self.picked = Picked::BeforeTheLastMove;
    }

    /// The tab with the run's outcome.
    pub(super) fn usual_tab(&self) -> Tab {
        if self.setup.algorithm.is_total_order() { Tab::Logs } else { Tab::Process }
    }
}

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
                (view.selected, view.picked, view.dialog) = (p, Picked::SinceTheLastMove, None)
            }
            Look::Select(_) => {}
            Look::SelectNext(next) => {
                let index = (view.selected.index() + if next { 1 } else { processes - 1 }) % processes;
                self.look(Look::Select(ProcessId::at(index)));
            }
            Look::ToggleFollow => {
                view.follows ^= true;
                view.note_move();
            }
            Look::Tab(Tab::Share) if self.mode.compared().is_some() => self.look(Look::Dialog(Some(Dialog::Share))),
            Look::Tab(tab) => self.turn_to(tab),
            Look::Dialog(dialog) => {
                let is_to_copy = matches!(dialog, Some(Dialog::CopyByHand(_)));
                let attention =
                    dialog.as_ref().map(|_| if is_to_copy { Attention::Copyable } else { Attention::Dialog });
                view.dialog = dialog;
                self.effects.extend(attention.map(Effect::Attend));
                self.set_motion(None);
            }
            Look::Send(send) => view.dialog = Some(Dialog::Crash { send, hearers: ProcessSet::EMPTY }),
            Look::ToggleHearer(p) => {
                if let Some(Dialog::Crash { hearers, .. }) = &mut view.dialog {
                    *hearers = if hearers.contains(p) { hearers.without(p) } else { hearers.with(p) }
                }
            }
            Look::Instance(instance) => {
                (view.focus.instance, view.toggled_sections) = (instance, Vec::new());
                view.tab = if instance.is_some() { Tab::Process } else { view.tab };
            }
            Look::ToggleLayer(layer) => view.focus.toggle(layer),
            Look::ToggleSection(index) => toggle(&mut view.toggled_sections, index),
            Look::ToggleCauses => (view.causes, view.why) = (!view.causes, None),
            Look::ToggleWhy(property) => {
                (view.why, view.causes, view.pan) = (Some(property).filter(|_| view.why != Some(property)), false, 0);
                // The list of lessons takes the diagram's place.
                view.tab = if view.tab == Tab::Lessons { view.usual_tab() } else { view.tab };
            }
            Look::Pan(pan) => view.pan = pan,
            Look::ToggleSwap => view.is_swapped ^= true,
            Look::Present(on) if on == view.is_presenting => {}
            Look::Present(on) => {
                (view.is_presenting, view.is_blank) = (on, false);
                self.ask(Effect::FullScreen(on));
                self.remember_soon();
            }
            Look::FullScreen => {
                view.is_presenting = true;
                self.ask(Effect::FullScreen(true));
            }
            Look::Blank(on) => {
                view.is_blank = on && view.is_presenting;
                self.set_motion(self.player.motion.filter(|&motion| motion != super::Motion::Play));
            }
            Look::ToggleTheme => {
                view.is_dark ^= true;
                self.ask(Effect::KeepTheme { dark: self.view.is_dark });
            }
            Look::Speed(speed) => self.set_speed(speed),
            Look::Faster(true) => self.set_speed(self.player.speed + 1),
            Look::Faster(false) => self.set_speed(self.player.speed.saturating_sub(1)),
            Look::Compare(algorithm) => self.compare(algorithm),
            Look::Pick(choice) => self.player.reveal = Reveal::Picked(choice),
        }
    }

    pub(super) fn turn_to(&mut self, tab: Tab) {
        (self.view.tab, self.view.dialog) = (tab, None);
        self.compare(None);
        self.look(Look::Present(false));
        self.ask(Effect::Attend(if tab == Tab::Lessons { Attention::Shelf } else { Attention::Panel }));
        self.fetch_catalogue();
    }

    /// Asks for the list of lessons if it is wanted, also if it failed to come before.
    pub(super) fn fetch_catalogue(&mut self) {
        if self.view.tab == Tab::Lessons && self.site.catalogue.is_none() {
            self.ask(Effect::Fetch(Asset::Catalogue));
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

    /// The process whose insides are shown: one that was just picked, or that a caption names, or that acted last.
    pub fn inspected(&self, frame: &Frame) -> ProcessId {
        let follows = self.view.follows && self.view.picked != Picked::SinceTheLastMove && !self.is_opening();
        self.named().or_else(|| frame.step()?.actor()).filter(|_| follows).unwrap_or(self.view.selected)
    }

    /// The process whose disk is shown. A disk is watched across a crash and a recovery, so it does not follow the action.
    pub fn watched(&self, frame: &Frame) -> ProcessId {
        let down = frame.setup().everyone().minus(frame.world().up()).first();
        match self.view.picked {
            Picked::Never => self.named().or(down).unwrap_or(self.inspected(frame)),
            Picked::BeforeTheLastMove | Picked::SinceTheLastMove => self.view.selected,
        }
    }

    fn named(&self) -> Option<ProcessId> {
        self.spots().iter().find_map(|spot| if let Spot::Process(p) = spot { Some(*p) } else { None })
    }

    /// Drops what was chosen for another set-up, or for another run.
    pub(super) fn fit_view(&mut self, is_another_run: bool) {
        let (view, setup) = (&mut self.view, self.history.run().scene().setup);
        if is_another_run {
            (view.focus.instance, view.why) = (None, None);
        }
        if std::mem::replace(&mut view.setup, setup) == setup {
            return;
        }
        (view.focus, view.toggled_sections, view.dialog) = (Focus::default(), Vec::new(), None);
        if !setup.everyone().contains(view.selected) {
            view.selected = ProcessId::FIRST;
        }
        if matches!(view.tab, Tab::Logs | Tab::Process | Tab::Disk) {
            view.tab = view.usual_tab();
        }
        self.searching.form = None;
        self.drop_inquiry_unless(setup);
    }

    /// Brings up the process and the tab that the caption points at.
    pub(super) fn follow_spots(&mut self) {
        let algorithm = self.history.run().scene().setup.algorithm;
        let wanted = self.spots().iter().find_map(|spot| match spot {
            Spot::Panel(Panel::Variables | Panel::Rules) => Some(Tab::Process),
            Spot::Panel(Panel::Logs) if algorithm.is_total_order() => Some(Tab::Logs),
            Spot::Panel(Panel::Disk) if algorithm.is_logged() => Some(Tab::Disk),
            Spot::Panel(_) | Spot::Process(_) | Spot::Property(_) | Spot::Assumption(_) => None,
        });
        if !self.spots().is_empty() {
            (self.view.follows, self.view.picked) = (true, Picked::Never);
        }
        if !matches!(self.view.tab, Tab::Author | Tab::Text | Tab::Share) {
            self.view.tab = wanted.unwrap_or(self.view.tab);
        }
    }
}
