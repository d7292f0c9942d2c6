//! Algorithms 2.8 and 5.5, and the logged 5.8, in words.

use super::{Firing, Label, Sheet, Variables, Viewer};
use crate::protocol::epoch_change::{Message, OFFER, REFUSE, RETRY, START, TRUST};
use crate::protocol::instances::Leadership;
use crate::protocol::{self, Effect, ProcessId, leader_detector, logged_epoch_change};
use crate::scene::text::Rich;

pub const DETECTOR: Sheet = Sheet {
    title: "Leader detector",
    numbers: ["2.8", "2.8"],
    rules: &[
        (leader_detector::TRACK, "on a suspicion, or its withdrawal\nupdate suspected"),
        (
            leader_detector::TRUST,
            "when leader ≠ the first process not suspected\nleader := that process; Trust(leader)",
        ),
    ],
};

pub const EPOCH_CHANGE: Sheet = Sheet {
    title: "Epoch-change",
    numbers: ["5.5", "5.8"],
    rules: &[
        (
            TRUST,
            "on Trust(p)\ntrusted := p\nif p = self: ts := its next timestamp\n§  store ts\n  broadcast NEWEPOCH(ts)",
        ),
        (OFFER, "on NEWEPOCH(t) from ℓ\noffered[ℓ] := max(offered[ℓ], t)"),
        (
            START,
            "when offered[trusted] > lastts\nlastts := offered[trusted]\n§store (lastts, trusted)\nStartEpoch(lastts, trusted)",
        ),
        (REFUSE, "when offered[trusted] < lastts, once an offer\nsend trusted NACK(offered[trusted], lastts)"),
        (
            RETRY,
            "on NACK(ts, seen), if trusted = self\nts := its next timestamp above seen\n§store ts\nbroadcast NEWEPOCH(ts)",
        ),
        (
            logged_epoch_change::RECOVER,
            "§on Recovery\nread ts and the last epoch back\nif trusted = self: offer a new epoch",
        ),
    ],
};

pub fn label(message: &Message) -> Label {
    match message {
        Message::NewEpoch(ts) => Label::bare(format!("NEWEPOCH {ts}")),
        Message::Nack { nts, seen } => Label {
            long: format!("a NACK of epoch {nts}, as older than {seen},"),
            ..Label::bare(format!("NACK {nts}"))
        },
    }
}

pub fn detector_variables(Leadership { omega, .. }: &Leadership, out: &mut Variables) {
    out.processes("suspected", out.viewer.process.suspected);
    out.one("leader", &omega.leader);
}

pub fn epoch_variables(Leadership { ec, .. }: &Leadership, out: &mut Variables) {
    out.one("trusted", &ec.trusted);
    out.one("lastts", &ec.last.ts);
    out.one("ts", &ec.ts);
    out.set("offered", ec.offered.iter().map(|(from, ts)| format!("{from}: {ts}")).collect());
}

pub fn clause(firing: &Firing, viewer: Viewer) -> Option<Rich> {
    let ec = &viewer.process.consensus.leadership.as_ref()?.ec;
    let offers =
        firing.effects.iter().any(|effect| matches!(effect, Effect::Broadcast(protocol::Message::EpochChange(_))));
    match firing.rule {
        TRUST if offers => Some(format!("now trusts itself, so it offers epoch {}", ec.ts)),
        TRUST => Some(format!("now trusts {}", ec.trusted)),
        RETRY | logged_epoch_change::RECOVER if offers => Some(format!("offers epoch {}", ec.ts)),
        START if ec.last.leader != viewer.me() => Some(format!("starts {}'s epoch {}", ec.last.leader, ec.last.ts)),
        REFUSE => Some(format!("tells {} that its epoch is out of date", ec.trusted)),
        _ => None,
    }
}

pub fn dismissal(from: ProcessId, message: &Message, viewer: Viewer) -> Option<String> {
    let trusted = viewer.process.consensus.leadership.as_ref()?.ec.trusted;
    Some(match message {
        Message::NewEpoch(_) if from != trusted => format!("only notes it, since it trusts {trusted}"),
        Message::NewEpoch(_) => "is already that far".into(),
        Message::Nack { .. } => "has already given that offer up".into(),
    })
}
