//! Algorithms 3.3 and 3.8 in words.

use super::{Firing, Label, Sheet, Variables, Viewer, tight};
use crate::protocol::total_order::Spreading;
use crate::protocol::{Entry, logged_reliable_broadcast as lurb, reliable_broadcast as rb};
use crate::scene::Palette;
use crate::scene::text::{Rich, each_name, first_few};

pub const RELIABLE: Sheet = Sheet {
    title: "Reliable broadcast",
    numbers: ["3.3", ""],
    rules: &[
        (rb::BROADCAST, "on Broadcast(m)\nbroadcast DATA(self, m)"),
        (rb::RELAY, "on DATA(s, m), if (s, m) ∉ delivered\nadd it to delivered; Deliver(s, m)\nbroadcast DATA(s, m)"),
    ],
};

pub const LOGGED: Sheet = Sheet {
    title: "Uniform reliable broadcast",
    numbers: ["", "3.8"],
    rules: &[
        (lurb::BROADCAST, "on Broadcast(m)\nif new: append PENDING(self, m); broadcast DATA(self, m)"),
        (lurb::ECHO, "on DATA(s, m) from p\nif new: append PENDING(s, m); broadcast DATA(s, m)\nadd p to ack[(s, m)]"),
        (lurb::DELIVER, "when ack[(s, m)] is a majority, once\nappend DELIVERED(s, m); Deliver"),
        (lurb::RECOVER, "on Recovery\nDeliver all of delivered again\nbroadcast DATA for all of pending"),
    ],
};

pub fn label(entry: &Entry, palette: &Palette) -> Label {
    let text = palette.entry(entry);
    Label {
        short: format!("DATA {}", tight(&text)),
        long: format!("{}'s entry {text}", entry.from),

        is_decision: false,
    }
}

pub fn variables(spreading: &Spreading, out: &mut Variables) {
    let palette = out.viewer.palette;
    match spreading {
        Spreading::Reliable(rb) => out.set(
            "delivered",
            first_few(&mut rb.delivered.iter().map(|data| palette.entry(&data.payload)), rb.delivered.size(), 12),
        ),
        Spreading::Logged(lurb) => {
            out.set("pending", palette.entries(&lurb.pending, 12));
            out.set("delivered", palette.entries(&lurb.delivered, 12));
            let mut acks = lurb
                .ack
                .iter()
                .map(|(entry, relayers)| format!("{}: {}", palette.entry(entry), each_name(*relayers).join(" ")));
            out.set("ack", first_few(&mut acks, lurb.ack.size(), 4));
        }
    }
}

pub fn clause(firing: &Firing) -> Option<Rich> {
    match firing.rule {
        rb::RELAY if firing.sender.is_some() => Some("relays it".into()),
        lurb::BROADCAST if !firing.effects.is_empty() => Some("stores it before sending it".into()),
        lurb::ECHO if !firing.effects.is_empty() => Some("stores and relays it".into()),
        lurb::DELIVER => Some("knows that a majority has it".into()),
        _ => None,
    }
}

pub fn dismissal(entry: &Entry, viewer: Viewer) -> Option<String> {
    let has_it = match &viewer.process.ordering.as_ref()?.0 {
        Spreading::Reliable(rb) => rb.delivered.contains(&rb::Data { origin: entry.from, payload: entry.clone() }),
        Spreading::Logged(lurb) => lurb.delivered.contains(entry),
    };
    has_it.then(|| "already has it".into())
}
