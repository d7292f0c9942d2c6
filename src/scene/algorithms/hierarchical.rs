//! Algorithm 5.2 in words.

use super::{ALREADY_DECIDED, Explain, Firing, Label, OWN_PROPOSAL, Present, Sheet, Variables, Viewer, round_status};
use crate::protocol::hierarchical::{ADOPT, ADVANCE, Hierarchical, IMPOSE, Message, PROPOSE};
use crate::protocol::{ConsensusMessage, ProcessId, Value};
use crate::scene::Palette;
use crate::scene::text::Rich;

const SHEET: Sheet = Sheet {
    title: "Hierarchical consensus",
    numbers: ["5.2", ""],
    rules: &[
        (PROPOSE, "on Propose(v), if proposal = ⊥\nproposal := v"),
        (IMPOSE, "when round = rank(self) and proposal ≠ ⊥, once\nbroadcast DECIDED(proposal); Decide"),
        (
            ADOPT,
            "on DECIDED(v) from p\nadd p to delivered\nif proposer < rank(p) < rank(self): proposal := v; proposer := rank(p)",
        ),
        (ADVANCE, "when round's owner is delivered or detected\nround += 1"),
    ],
};

impl Present for Hierarchical {
    const TITLE: &'static str = SHEET.title;
    const SHEETS: &'static [&'static Sheet] = &[&SHEET];

    fn carried(message: &Message) -> Option<&Value> {
        let Message::Decided(value) = message;
        Some(value)
    }

    fn label(Message::Decided(value): &Message, palette: &Palette) -> Label {
        Label::decided(value, palette)
    }
}

impl Explain for Hierarchical {
    fn variables(&self, _: usize, out: &mut Variables) {
        out.processes("detectedranks", out.viewer.suspected());
        out.one("round", &self.round);
        out.value("proposal", self.proposal.as_ref());
        out.one("proposer", &self.proposer);
        out.processes("delivered", self.delivered);
        out.one("broadcast", &self.broadcast);
    }

    fn status(&self, viewer: Viewer) -> String {
        round_status(self.round.min(viewer.me().rank()), self.broadcast)
    }

    fn knowledge(&self, viewer: Viewer) -> Option<Rich> {
        (self.proposer > 0).then(|| format!("adopted {}", viewer.palette.optional(self.proposal.as_ref())))
    }

    fn waiting(&self, viewer: Viewer) -> Option<Rich> {
        (!self.broadcast).then(|| {
            if self.round == viewer.me().rank() { OWN_PROPOSAL.into() } else { format!("DECIDED from p{}", self.round) }
        })
    }

    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich> {
        match (firing.rule, firing.sent()) {
            (IMPOSE, Some(ConsensusMessage::Hierarchical(Message::Decided(value)))) => {
                Some(format!("is in its own round, so it decides {} and tells everyone", viewer.palette.value(value)))
            }
            (ADOPT, _) if !firing.had_decided && firing.sender.is_some_and(|from| from.rank() == self.proposer) => {
                Some("adopts that value".into())
            }
            (ADVANCE, _) if !self.broadcast => Some(format!("moves to round {}", self.round)),
            _ => None,
        }
    }

    fn dismissal(&self, from: ProcessId, _: &ConsensusMessage, viewer: Viewer) -> Option<String> {
        if self.broadcast {
            Some(ALREADY_DECIDED.into())
        } else if from > viewer.me() {
            Some("takes no value from a later rank".into())
        } else {
            (from.rank() <= self.proposer).then(|| format!("keeps the newer value from p{}", self.proposer))
        }
    }
}
