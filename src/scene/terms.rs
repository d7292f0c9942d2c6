//! The words in which each family of interfaces is spoken of.

use crate::interface::{Argument, View};
use crate::sim::Setup;

/// A verb after several names, after one, and in the past.
pub type Forms = [&'static str; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// What a process does when it is asked, and has then done.
    pub asks: &'static str,
    pub asked: &'static str,
    /// What it does at an outcome, and what that is called.
    pub concludes: Forms,
    pub outcome: &'static str,
    /// What else a click on a process offers, before its faults.
    pub invitation: &'static str,
}

const BROADCAST: [&str; 2] = ["broadcasts", "broadcast"];
const DECIDE: Forms = ["decide", "decides", "decided"];
const DELIVER: Forms = ["deliver", "delivers", "delivered"];

impl Terms {
    pub fn of(setup: &Setup) -> Self {
        let ([asks, asked], concludes, outcome, invitation) = match (setup.view(), argument(setup)) {
            (View::Log, _) => (BROADCAST, DELIVER, "delivery", "broadcast from it, or to crash or suspect it"),
            (View::Operations, _) => {
                (["calls", "called"], ["read", "reads", "read"], "return", "write or read, or to crash or suspect it")
            }
            (View::Membership, _) => ([""; 2], ["install", "installs", "installed"], "view", FAULTS),
            (View::Decision, Some(Argument::Text)) => (BROADCAST, DELIVER, "delivery", FAULTS),
            (View::Decision, Some(Argument::Vote)) => (["votes", "voted"], DECIDE, "decision", FAULTS),
            (View::Decision, _) => (["proposes", "proposed"], DECIDE, "decision", FAULTS),
        };
        Self { asks, asked, concludes, outcome, invitation }
    }
}

const FAULTS: &str = "crash, slow or suspect it";

/// What the interface's main request takes.
pub fn argument(setup: &Setup) -> Option<Argument> {
    setup.interface().verbs().first().map(|verb| verb.argument)
}
