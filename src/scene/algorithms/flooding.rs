//! Algorithm 5.1 in words.

use super::{ALREADY_DECIDED, Explain, Firing, Label, OWN_PROPOSAL, Present, Sheet, Variables, Viewer, round_status};
use crate::protocol::flooding::{ADOPT, ADVANCE, COLLECT, DECIDE, Flooding, Message, PROPOSE};
use crate::protocol::{ConsensusMessage, ProcessId, Value};
use crate::scene::Palette;
use crate::scene::text::{Rich, names};

const SHEET: Sheet = Sheet {
    title: "Flooding consensus",
    numbers: ["5.1", ""],
    rules: &[
        (PROPOSE, "on Propose(v), the first time\nadd v to proposals[1]\nbroadcast PROPOSAL(1, proposals[1])"),
        (COLLECT, "on PROPOSAL(r, ps) from p\nadd p to receivedfrom[r], ps to proposals[r]"),
        (
            DECIDE,
            "when all in correct are heard: same senders\n(correct ⊆ receivedfrom[round], which equals receivedfrom[round−1]; undecided)\ndecision := min(proposals[round])\nbroadcast DECIDED(decision); Decide",
        ),
        (
            ADVANCE,
            "when all in correct are heard: other senders\n(correct ⊆ receivedfrom[round], which differs from receivedfrom[round−1]; undecided)\nbroadcast PROPOSAL(round+1, proposals[round])\nround += 1",
        ),
        (ADOPT, "on DECIDED(v) from p ∈ correct, if undecided\ndecision := v\nbroadcast DECIDED(v); Decide"),
    ],
};

impl Present for Flooding {
    const TITLE: &'static str = SHEET.title;
    const SHEETS: &'static [&'static Sheet] = &[&SHEET];

    fn carried(message: &Message) -> Option<&Value> {
        match message {
            Message::Proposal { values, .. } => values.first(),
            Message::Decided(value) => Some(value),
        }
    }

    fn label(message: &Message, palette: &Palette) -> Label {
        match message {
            Message::Proposal { round, values } => Label::flood(*round, values, palette),
            Message::Decided(value) => Label::decided(value, palette),
        }
    }
}

impl Explain for Flooding {
    fn variables(&self, _: usize, out: &mut Variables) {
        out.processes("correct", out.viewer.correct());
        out.one("round", &self.round);
        // The rules read this round and the one before. Later rounds show what has come early.
        let early = self.receivedfrom.range(self.round + 1..).map(|(&round, _)| round).take(2);
        for round in [self.round - 1, self.round].into_iter().chain(early) {
            out.processes(&format!("receivedfrom[{round}]"), self.heard(round));
            if round >= self.round {
                out.values(&format!("proposals[{round}]"), &self.values(round));
            }
        }
        out.value("decision", self.decision.as_ref());
    }

    fn status(&self, _: Viewer) -> String {
        round_status(self.round, self.decision.is_some())
    }

    fn knowledge(&self, viewer: Viewer) -> Option<Rich> {
        // What it sent for this round has come back to it, so these include all that it knew before.
        let values = self.values(self.round);
        (values.size() > 1).then(|| format!("knows {}", viewer.palette.values(&values)))
    }

    fn waiting(&self, viewer: Viewer) -> Option<Rich> {
        let missing = viewer.correct().minus(self.heard(self.round));
        self.decision.is_none().then(|| {
            if self.has_proposed {
                format!("round {} from {}", self.round, names(missing))
            } else {
                OWN_PROPOSAL.into()
            }
        })
    }

    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich> {
        let decision = viewer.palette.optional(self.decision.as_ref());
        match (firing.rule, firing.sent()) {
            (PROPOSE, _) => Some("sends it to everyone".into()),
            (DECIDE, _) if self.round == 1 => {
                Some(format!("has heard from everyone, so it decides the smallest value, {decision}"))
            }
            (DECIDE, _) => Some(format!("has heard from the same processes as last round, so it decides {decision}")),
            (ADOPT, _) => Some(format!("decides {decision} too")),
            (ADVANCE, Some(ConsensusMessage::Flooding(Message::Proposal { round, .. }))) => {
                let (closed, earlier) = (self.heard(round - 1), self.heard(round - 2));
                let missing = earlier.minus(closed);
                let why = if missing.is_empty() {
                    format!("with {} back", names(closed.minus(earlier)))
                } else {
                    format!("without {}", names(missing))
                };
                Some(format!("closes round {} {why}, so it starts round {round}", round - 1))
            }
            _ => None,
        }
    }

    fn dismissal(&self, from: ProcessId, message: &ConsensusMessage, viewer: Viewer) -> Option<String> {
        let ConsensusMessage::Flooding(message) = message else { return None };
        match message {
            _ if self.decision.is_some() => Some(ALREADY_DECIDED.into()),
            Message::Decided(_) => {
                (!viewer.correct().contains(from)).then(|| format!("throws it away, because it suspects {from}"))
            }
            Message::Proposal { round, .. } => (*round < self.round).then(|| "has already closed that round".into()),
        }
    }
}
