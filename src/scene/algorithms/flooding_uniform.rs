//! Algorithm 5.3 in words.

use super::{ALREADY_DECIDED, Explain, Firing, Label, OWN_PROPOSAL, Present, Sheet, Variables, Viewer, round_status};
use crate::protocol::flooding_uniform::{ADVANCE, COLLECT, DECIDE, FloodingUniform, Message, PROPOSE};
use crate::protocol::{ConsensusMessage, ProcessId, Value};
use crate::scene::Palette;
use crate::scene::text::{Rich, first_few, names};

const SHEET: Sheet = Sheet {
    title: "Flooding uniform consensus",
    numbers: ["5.3", ""],
    rules: &[
        (PROPOSE, "on Propose(v), the first time\nadd v to proposalset\nbroadcast PROPOSAL(1, proposalset)"),
        (
            COLLECT,
            "on PROPOSAL(r, ps) from p\nif r = round: add p to receivedfrom, ps to proposalset\nif r > round: hold it",
        ),
        (
            ADVANCE,
            "when correct ⊆ receivedfrom and round < N\nround += 1; receivedfrom := ∅\nbroadcast PROPOSAL(round, proposalset)\ntake up what is held",
        ),
        (DECIDE, "when correct ⊆ receivedfrom and round = N\nif undecided: decision := min(proposalset); Decide"),
    ],
};

impl Present for FloodingUniform {
    const TITLE: &'static str = SHEET.title;
    const SHEETS: &'static [&'static Sheet] = &[&SHEET];

    fn carried(message: &Message) -> Option<&Value> {
        message.values.first()
    }

    fn label(message: &Message, palette: &Palette) -> Label {
        Label::flood(message.round, &message.values, palette)
    }
}

impl Explain for FloodingUniform {
    fn variables(&self, _: usize, out: &mut Variables) {
        out.processes("correct", out.viewer.correct());
        out.one("round", &self.round);
        out.processes("receivedfrom", self.receivedfrom);
        out.values("proposalset", &self.proposalset);
        out.set(
            "held",
            first_few(
                &mut self.held.iter().map(|(from, message)| format!("r{} of {from}", message.round)),
                self.held.size(),
                6,
            ),
        );
        out.value("decision", self.decision.as_ref());
    }

    fn status(&self, _: Viewer) -> String {
        round_status(self.round, self.decision.is_some())
    }

    fn knowledge(&self, viewer: Viewer) -> Option<Rich> {
        (self.proposalset.size() > 1).then(|| format!("knows {}", viewer.palette.values(&self.proposalset)))
    }

    fn waiting(&self, viewer: Viewer) -> Option<Rich> {
        let missing = viewer.correct().minus(self.receivedfrom);
        self.decision.is_none().then(|| {
            if self.has_proposed {
                format!("round {} from {}", self.round, names(missing))
            } else {
                OWN_PROPOSAL.into()
            }
        })
    }

    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich> {
        match (firing.rule, firing.sent()) {
            (PROPOSE, _) => Some("sends it to everyone".into()),
            (ADVANCE, Some(ConsensusMessage::FloodingUniform(sent))) => {
                Some(format!("starts round {} of {}", sent.round, viewer.process.setup.processes))
            }
            (DECIDE, _) => Some(format!(
                "has finished the last round, so it decides {}",
                viewer.palette.optional(self.decision.as_ref())
            )),
            _ => None,
        }
    }

    fn dismissal(&self, _: ProcessId, message: &ConsensusMessage, _: Viewer) -> Option<String> {
        let ConsensusMessage::FloodingUniform(message) = message else { return None };
        match message.round {
            _ if self.decision.is_some() => Some(ALREADY_DECIDED.into()),
            round if round < self.round => Some("discards it, since that round is over".into()),
            round => (round > self.round).then(|| "holds it until that round".into()),
        }
    }
}
