//! Something that the user can do to the run with one click.

use crate::model::ProcessId;
use crate::scenario::Command;
use crate::sim::Action;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// The handle by which tests and scripts find it, together with `target`.
    pub name: &'static str,
    pub target: Option<ProcessId>,
    pub label: String,
    /// What a screen reader calls it, where the label does not say enough.
    pub called: Option<String>,
    /// Given if it is a switch.
    pub pressed: Option<bool>,
    pub tone: Tone,
    /// Empty while it cannot be done.
    pub commands: Vec<Command>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// The likeliest thing to do next.
    Primary,
    /// A suspicion of a process that is up.
    False,
}

impl Offer {
    pub(super) fn new(name: &'static str, label: &str, commands: Vec<Command>) -> Self {
        Self { name, target: None, label: label.into(), called: None, pressed: None, tone: Tone::Plain, commands }
    }

    pub(super) fn act(name: &'static str, label: &str, action: Action) -> Self {
        Self::new(name, label, vec![Command::Act(action)])
    }
}
