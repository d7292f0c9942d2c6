//! How the run is shown.

use serde::{Deserialize, Serialize};

use super::{Reveal, State};
use crate::check::Property;
use crate::interface;
use crate::model::{ProcessId, ProcessSet};
use crate::page::action::Look;
use crate::page::{Asset, Attention, Effect, keys};
use crate::scenario::{Panel, Spot, Staging};
use crate::scene::{Focus, Frame};
use crate::sim::Setup;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    Logs,
    Rules,
    /// The variables, with the rules beneath.
    Process,
    Layers,
    Diagram,
    Disk,
    Messages,
    Text,
    Listing,
    Branches,
    Setup,
    Lessons,
    Author,
    Search,
    Compare,
    Share,
}

impl Tab {
    /// Whether it leaves room for the diagram on any screen.
    pub fn has_the_diagram(self) -> bool {
        matches!(self, Self::Diagram | Self::Logs)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Dialog {
    /// Crashing the selected process in the middle of one of its sends, which these processes still hear.
    Crash {
        send: usize,
        hearers: ProcessSet,
    },
    /// All that is not needed at first.
    More,
    Keys,
    Legend,
    NewAlgorithm,
    /// The Share tab, where there are no tabs.
    Share,
    CopyByHand(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    /// The set-up that the rest was chosen for.
    setup: Setup,
    pub selected: ProcessId,
    /// Whether the selected process has been picked, and its actions are out.
    pub shows_actions: bool,
    pub shows_all_verdicts: bool,
    /// Whether the inspector shows whoever acted last, and not the selected process.
    pub follows: bool,
    picked: Picked,
    pub tab: Tab,
    pub dialog: Option<Dialog>,
    pub focus: Focus,
    /// What the lesson has chosen for the place on show.
    pub staging: Staging,
    /// The layer whose insides the user has chosen to see.
    pub layer: Option<u8>,
    /// Whether the listing has the most room.
    pub shows_listing: bool,
    /// Whether the layers of a process are on show while presenting, and the instances in the diagram's place.
    pub shows_layers: bool,
    pub shows_instances: bool,
    pub is_printing: bool,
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
            shows_actions: false,
            shows_all_verdicts: false,
            follows: true,
            picked: Picked::Never,
            tab: Tab::Rules,
            dialog: None,
            focus: Focus::default(),
            staging: Staging::default(),
            layer: None,
            shows_listing: false,
            shows_layers: false,
            shows_instances: false,
            is_printing: false,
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

    fn bring_up_the_diagram(&mut self) {
        self.shows_instances = false;
        (self.shows_listing, self.shows_all_verdicts) = (false, false);
        if !self.is_presenting && !self.is_swapped && !self.tab.has_the_diagram() {
            self.tab = Tab::Diagram;
        }
    }

    /// The tab with the run's outcome.
    pub(super) fn usual_tab(&self) -> Tab {
        match self.setup.view() {
            interface::View::Log => Tab::Logs,
            interface::View::Operations | interface::View::Membership => Tab::Diagram,
            interface::View::Decision => Tab::Rules,
        }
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

    /// The process whose insides are shown: one that was just picked, or that a caption names, or that a
    /// message is on its way to, or that acted last.
    pub fn inspected(&self, frame: &Frame) -> ProcessId {
        let follows = self.view.follows && self.view.picked != Picked::SinceTheLastMove && !self.is_opening();
        let arrival = self.passage_under_way().and_then(|passage| passage.arrival);
        let step = arrival.map(|step| &*frame.run.steps()[step - 1]).or(frame.step());
        self.named().or_else(|| step?.actor()).filter(|_| follows).unwrap_or(self.view.selected)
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
    }

    /// Brings up the process, the tab and the layer that the caption asks for. Between captions, the last one holds.
    pub(super) fn follow_spots(&mut self) {
        let (run, caption) = (self.history.run(), self.caption());
        let (setup, captions) = (&run.scene().setup, run.captions());
        let passed = captions.partition_point(|caption| caption.step <= self.history.cursor().step);
        let staging = caption.or(captions[..passed].last()).map(|it| it.staging.clone()).unwrap_or_default();
        let is_at_a_caption = caption.is_some();
        let tab = |panel: Panel| match panel {
            Panel::Variables => Some(Tab::Process),
            Panel::Rules => Some(Tab::Rules),
            Panel::Diagram | Panel::Costs | Panel::Instances => Some(Tab::Diagram),
            Panel::Logs => Some(Tab::Logs),
            Panel::Disk => Some(Tab::Disk),
            Panel::Layers => Some(Tab::Layers),
            Panel::Stage | Panel::Verdicts => None,
        };
        let staged = staging.panels.iter().flatten().copied().filter(|_| is_at_a_caption);
        let wanted = self.pointed_panels().chain(staged).filter(|&panel| self.has_panel(panel)).find_map(tab);
        // A caption that asks for no panel has the one that a lecture would show.
        let usual = if setup.view() == interface::View::Log { Tab::Logs } else { Tab::Diagram };
        let wanted = wanted.or((self.is_showing_a_lesson() && is_at_a_caption).then_some(usual));
        if !self.spots().is_empty() {
            (self.view.follows, self.view.picked, self.view.layer) = (true, Picked::Never, None);
        }
        let view = &mut self.view;
        if !matches!(view.tab, Tab::Author | Tab::Text | Tab::Listing | Tab::Share) {
            view.tab = wanted.unwrap_or(view.tab);
        }
        if staging.layer != view.staging.layer || is_at_a_caption && staging.layer.is_some() {
            view.focus =
                staging.layer.as_ref().and_then(|name| Focus::named(&setup.stack, name).ok()).unwrap_or_default();
        }
        if std::mem::replace(&mut view.staging, staging).panels != view.staging.panels || is_at_a_caption {
            let [layers, instances] =
                [Panel::Layers, Panel::Instances].map(|panel| self.named_panels().any(|it| it == panel));
            (self.view.shows_layers, self.view.shows_instances) = (layers, instances);
        }
    }

    /// Whether the set-up on show has anything to put in this panel.
    pub fn has_panel(&self, panel: Panel) -> bool {
        let setup = &self.history.run().scene().setup;
        match panel {
            Panel::Logs => setup.view() == interface::View::Log,
            Panel::Disk => setup.is_logged(),
            Panel::Layers => setup.stack.layers.len() > 1,
            Panel::Instances => {
                setup.view() == interface::View::Log && setup.stack.layers.iter().any(|it| it.is_family)
            }
            Panel::Stage | Panel::Diagram | Panel::Verdicts | Panel::Variables | Panel::Rules | Panel::Costs => true,
        }
    }

    /// Those that the caption points at, and then those that the lesson has chosen.
    pub fn named_panels(&self) -> impl Iterator<Item = Panel> {
        self.pointed_panels().chain(self.view.staging.panels.iter().flatten().copied())
    }

    fn pointed_panels(&self) -> impl Iterator<Item = Panel> {
        self.spots().iter().filter_map(|spot| if let Spot::Panel(panel) = spot { Some(*panel) } else { None })
    }
}
