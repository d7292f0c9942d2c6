//! Algorithm 5.4 in words.

use super::{
    ALREADY_DECIDED, Explain, Firing, HAS_DECIDED, Label, OWN_PROPOSAL, Present, Sheet, Variables, Viewer, broadcast,
    round_status,
};
use crate::protocol::hierarchical_uniform::{
    ACKNOWLEDGE, ADVANCE, ANNOUNCE, COUNT, DECIDE, HierarchicalUniform, Message, OFFER, PROPOSE,
};
use crate::protocol::{ConsensusMessage, ProcessId, Value};
use crate::scene::Palette;
use crate::scene::text::{Rich, names};

const SHEET: Sheet = Sheet {
    title: "Hierarchical uniform consensus",
    numbers: ["5.4", ""],
    rules: &[
        (PROPOSE, "on Propose(v), if proposal = ⊥\nproposal := v"),
        (ADVANCE, "when round ∈ detectedranks\nif proposed[round] ≠ ⊥: proposal := proposed[round]\nround += 1"),
        (OFFER, "when round = rank(self) and proposal ≠ ⊥, once\nif undecided: broadcast PROPOSAL(proposal)"),
        (ACKNOWLEDGE, "on PROPOSAL(v) from p\nproposed[rank(p)] := v\nif rank(p) ≥ round: send p ACK"),
        (COUNT, "on ACK from q\nadd q to ackranks"),
        (ANNOUNCE, "when all have acknowledged or are detected, once\nreliably broadcast DECIDED(proposal)"),
        (DECIDE, "on DECIDED(v), if undecided\ndecision := v; Decide"),
    ],
};

impl Present for HierarchicalUniform {
    const TITLE: &'static str = SHEET.title;
    const SHEETS: &'static [&'static Sheet] = &[&SHEET, &broadcast::RELIABLE];

    fn carried(message: &Message) -> Option<&Value> {
        match message {
            Message::Proposal(value) | Message::BareDecided(value) => Some(value),
            Message::Decided(data) => Some(&data.payload),
            Message::Ack => None,
        }
    }

    fn label(message: &Message, palette: &Palette) -> Label {
        match message {
            Message::Proposal(value) => Label::carrying("PROPOSAL", value, palette),
            Message::Ack => Label::bare("ACK".into()),
            Message::Decided(data) => Label::decided(&data.payload, palette),
            Message::BareDecided(value) => Label::decided(value, palette),
        }
    }
}

impl Explain for HierarchicalUniform {
    fn variables(&self, sheet: usize, out: &mut Variables) {
        let palette = out.viewer.palette;
        if sheet == 1 {
            return out.set(
                "delivered",
                self.rb
                    .delivered
                    .iter()
                    .map(|data| format!("{} from {}", palette.value(&data.payload), data.origin))
                    .collect(),
            );
        }
        out.processes("detectedranks", out.viewer.suspected());
        out.one("round", &self.round);
        out.value("proposal", self.proposal.as_ref());
        out.set(
            "proposed",
            self.proposed.iter().map(|(rank, value)| format!("p{rank}: {}", palette.value(value))).collect(),
        );
        out.processes("ackranks", self.ackranks);
        out.value("decision", self.decision.as_ref());
    }

    fn status(&self, _: Viewer) -> String {
        // Its rounds go on after a decision, so the present one need not be the one that it decided in.
        if self.decision.is_some() { HAS_DECIDED.into() } else { round_status(self.round, false) }
    }

    fn waiting(&self, viewer: Viewer) -> Option<Rich> {
        self.decision.is_none().then(|| match (self.round == viewer.me().rank(), self.sent) {
            (true, true) => format!("ACK from {}", names(viewer.correct().minus(self.ackranks))),
            (true, false) => OWN_PROPOSAL.into(),
            (false, _) if self.proposed.contains_key(&self.round) => format!("DECIDED from p{}", self.round),
            (false, _) => format!("PROPOSAL from p{}", self.round),
        })
    }

    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich> {
        match firing.rule {
            ADVANCE if !firing.had_decided => Some(format!("moves to round {}", self.round)),
            OFFER => Some(format!(
                "leads this round, so it offers {} to everyone",
                viewer.palette.optional(self.proposal.as_ref())
            )),
            ACKNOWLEDGE if firing.sent().is_some() => Some("acknowledges it".into()),
            ANNOUNCE => Some("has an ACK from everyone it does not suspect".into()),
            DECIDE => Some(format!("decides {}", viewer.palette.optional(self.decision.as_ref()))),
            _ => None,
        }
    }

    fn dismissal(&self, from: ProcessId, message: &ConsensusMessage, _: Viewer) -> Option<String> {
        if matches!(message, ConsensusMessage::HierarchicalUniform(Message::Proposal(_))) && from.rank() < self.round {
            return Some(format!("sends no ACK, having given up on {from}"));
        }
        self.decision.is_some().then(|| ALREADY_DECIDED.into())
    }
}
