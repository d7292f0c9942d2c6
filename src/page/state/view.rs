//! How the run is shown: the tab, the dialog, the selected process and every switch.

use serde::{Deserialize, Serialize};

use crate::check::Property;
use crate::interface;
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::Staging;
use crate::scene::Focus;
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
    Verify,
    Costs,
    Compare,
    Share,
    Marking,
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
    pub(super) setup: Setup,
    pub selected: ProcessId,
    /// Whether the selected process has been picked, and its actions are out.
    pub shows_actions: bool,
    pub shows_all_verdicts: bool,
    /// Whether the inspector shows whoever acted last, and not the selected process.
    pub follows: bool,
    pub(super) picked: Picked,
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
pub(super) enum Picked {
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

    pub(super) fn bring_up_the_diagram(&mut self) {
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
