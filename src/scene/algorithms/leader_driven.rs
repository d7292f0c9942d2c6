//! Algorithms 5.7 and 5.6, and their logged forms, in words.

use super::{
    ALREADY_DECIDED, Explain, Firing, HAS_DECIDED, Label, OWN_PROPOSAL, Present, Quorum, Sheet, Variables, Viewer,
};
use crate::protocol::epoch_consensus::{self as ep, Phase, State};
use crate::protocol::leader_driven::{LEAD, LEARN, LeaderDriven, Message, PROPOSE, RELAY, ROUTE, SWITCH};
use crate::protocol::{ConsensusMessage, ProcessId, Safeguard, Value, logged_epoch_consensus, logged_leader_driven};
use crate::scene::Palette;
use crate::scene::text::{Rich, first_few};

const SHEET: Sheet = Sheet {
    title: "Leader-driven consensus",
    numbers: ["5.7", "5.10"],
    rules: &[
        (PROPOSE, "on Propose(v), if val = ⊥\nval := v\n§store val"),
        (
            SWITCH,
            "on StartEpoch(ts, ℓ)\nabort the epoch; start the new one from its state\nproposed := false; take up what is held",
        ),
        (LEAD, "when ℓ = self, val ≠ ⊥, undecided, not proposed\nproposed := true; propose val to the epoch"),
        (LEARN, "on DECIDED(v) from q, if undecided\ndecision := v; informant := q\n§store decision\nDecide"),
        (RELAY, "when decided, informant ∉ {self, trusted}\ninformant := self; broadcast DECIDED(decision)"),
        (ROUTE, "on a message of epoch t\nt = ets: hand it to the epoch\nt > ets: hold it; t < ets: discard it"),
        (
            logged_leader_driven::RECOVER,
            "§on Recovery\nread val and decision back; never lead the stored epoch\nif decided: Decide again",
        ),
    ],
};

const EPOCH: Sheet = Sheet {
    title: "Epoch consensus",
    numbers: ["5.6", "5.9"],
    rules: &[
        (ep::READ, "on Propose(v), at the leader\ntmpval := v; broadcast READ"),
        (ep::REPORT, "on READ from the leader\nsend it STATE(valts, val)"),
        (ep::GATHER, "on STATE(t, v) from q, while reading\nstates[q] := (t, v)"),
        (
            ep::WRITE,
            "when states covers a majority, once\nif any has a value: tmpval := the one with the largest t\nbroadcast WRITE(tmpval)",
        ),
        (ep::ACCEPT, "on WRITE(v) from the leader\n(valts, val) := (ets, v)\n§store (valts, val)\nsend it ACCEPT"),
        (ep::COUNT, "on ACCEPT from q, while writing\nadd q to accepted"),
        (ep::ANNOUNCE, "when accepted is a majority, once\nbroadcast DECIDED(tmpval)"),
        (ep::ABORT, "on Abort\nhand (valts, val) over, and stop"),
        (logged_epoch_consensus::RECOVER, "§on Recovery\nread (valts, val) back"),
    ],
};

impl Present for LeaderDriven {
    const TITLE: &'static str = SHEET.title;
    const SHEETS: &'static [&'static Sheet] = &[&SHEET, &EPOCH];

    fn carried(message: &Message) -> Option<&Value> {
        match message {
            Message::Decided(value) | Message::Epoch(_, ep::Message::Write(value)) => Some(value),
            Message::Epoch(_, ep::Message::State(state)) => state.val.as_ref(),
            Message::Epoch(_, ep::Message::Read | ep::Message::Accept) => None,
        }
    }

    fn label(message: &Message, palette: &Palette) -> Label {
        let (ts, message) = match message {
            Message::Epoch(ts, message) => (*ts, message),
            Message::Decided(value) => return Label::decided(value, palette),
        };
        let label = match message {
            ep::Message::Read => Label::bare("READ".into()),
            ep::Message::State(State { val: None, .. }) => {
                Label { long: "an empty STATE".into(), ..Label::bare("STATE ⊥".into()) }
            }
            ep::Message::State(found @ State { val: Some(value), .. }) => {
                Label { long: format!("STATE {}", state(found, palette)), ..Label::carrying("STATE", value, palette) }
            }
            ep::Message::Write(value) => Label::carrying("WRITE", value, palette),
            ep::Message::Accept => Label::bare("ACCEPT".into()),
        };
        if ts == 0 {
            label
        } else {
            Label { short: format!("e{ts} {}", label.short), long: format!("{} in epoch {ts}", label.long), ..label }
        }
    }
}

impl Explain for LeaderDriven {
    fn variables(&self, sheet: usize, out: &mut Variables) {
        let (palette, epoch) = (out.viewer.palette, self.ep.epoch);
        if sheet == 0 {
            out.one("(ets, ℓ)", &format_args!("({}, {})", epoch.ts, epoch.leader));
            out.value("val", self.val.as_ref());
            out.one("proposed", &self.proposed);
            out.value("decision", self.decision.as_ref());
            if let Some(informant) = self.informant {
                out.one("informant", &informant);
            }
            if !self.held.is_empty() {
                let mut held = self
                    .held
                    .iter()
                    .map(|(ts, _, message)| Self::label(&Message::Epoch(*ts, message.clone()), palette).short);
                out.set("held", first_few(&mut held, self.held.size(), 4));
            }
            return;
        }
        out.one("(valts, val)", &state(&self.ep.state, palette));
        if epoch.leader == out.viewer.me() {
            out.value("tmpval", self.ep.tmpval.as_ref());
            out.set(
                "states",
                self.ep.states.iter().map(|(from, found)| format!("{from}: {}", state(found, palette))).collect(),
            );
            out.processes("accepted", self.ep.accepted);
        }
    }

    fn status(&self, viewer: Viewer) -> String {
        let epoch = self.ep.epoch;
        match self.decision {
            _ if epoch.leader != viewer.me() => format!("in {}'s epoch {}", epoch.leader, epoch.ts),
            Some(_) => HAS_DECIDED.into(),
            None => format!("leads epoch {}", epoch.ts),
        }
    }

    fn knowledge(&self, viewer: Viewer) -> Option<Rich> {
        Some(format!("accepted {}", viewer.palette.value(self.ep.state.val.as_ref()?)))
    }

    fn waiting(&self, viewer: Viewer) -> Option<Rich> {
        let (leader, trusted) = (self.ep.epoch.leader, viewer.correct().first()?);
        self.decision.is_none().then(|| match self.quorum(viewer) {
            _ if trusted != leader => format!("a new epoch from {trusted}"),
            Some(Quorum { of, have, need }) => format!("{} more {of}", need - have),
            None if leader == viewer.me() => OWN_PROPOSAL.into(),
            None if self.ep.state.val.is_some() && self.ep.state.valts == self.ep.epoch.ts => {
                format!("DECIDED from {leader}")
            }
            None => format!("its leader, {leader}"),
        })
    }

    fn quorum(&self, viewer: Viewer) -> Option<Quorum> {
        let need = viewer.process.setup.majority();
        match self.ep.phase {
            // It may have learned the decision from another leader, in the middle of its own epoch.
            _ if self.decision.is_some() => None,
            Phase::Reading => Some(Quorum { of: "STATE", have: self.ep.states.size(), need }),
            Phase::Writing => Some(Quorum { of: "ACCEPT", have: self.ep.accepted.len(), need }),
            Phase::Idle | Phase::Done => None,
        }
    }

    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich> {
        let palette = viewer.palette;
        let (answers, accepted) = (firing.sent().is_some(), || palette.optional(self.ep.state.val.as_ref()));
        match firing.rule {
            ep::READ => Some("asks everyone, as leader, what they have accepted".into()),
            ep::REPORT if answers => Some("reports what it has accepted so far".into()),
            ep::WRITE => {
                let value = palette.optional(self.ep.tmpval.as_ref());
                Some(match self.ep.highest() {
                    None => {
                        format!("has heard from a majority that has accepted nothing, so it writes its own, {value}")
                    }
                    Some(found) if viewer.process.setup.without.contains(Safeguard::LockIn) => {
                        format!(
                            "has read {} from a majority, yet writes its own {value}",
                            palette.optional(found.val.as_ref())
                        )
                    }
                    Some(found) => {
                        format!("finds that {value} was accepted in epoch {}, so it must write that", found.valts)
                    }
                })
            }
            ep::ACCEPT if answers && firing.effects.len() > 1 => {
                Some(format!("stores {} before it answers ACCEPT", accepted()))
            }
            ep::ACCEPT if answers => Some(format!("accepts {}", accepted())),
            ep::ANNOUNCE => Some("now has a majority".into()),
            LEARN => Some(format!("decides {}", palette.optional(self.decision.as_ref()))),
            RELAY => Some("passes its decision on".into()),
            _ => None,
        }
    }

    fn dismissal(&self, _: ProcessId, message: &ConsensusMessage, _: Viewer) -> Option<String> {
        let ConsensusMessage::LeaderDriven(message) = message else { return None };
        let why = match (message, self.ep.phase) {
            (Message::Decided(_), _) => ALREADY_DECIDED,
            (Message::Epoch(ts, _), _) if *ts < self.ep.epoch.ts => {
                return Some(format!("discards it, being in epoch {} already", self.ep.epoch.ts));
            }
            (Message::Epoch(ts, _), _) if *ts > self.ep.epoch.ts => "holds it until it starts that epoch",
            (Message::Epoch(_, ep::Message::State(_)), Phase::Writing | Phase::Done)
            | (Message::Epoch(_, ep::Message::Accept), Phase::Done) => "already has its majority",
            (Message::Epoch(..), _) => return None,
        };
        Some(why.into())
    }
}

fn state(state: &State, palette: &Palette) -> Rich {
    format!("({}, {})", state.valts, palette.optional(state.val.as_ref()))
}
