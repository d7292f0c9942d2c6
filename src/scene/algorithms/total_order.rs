//! Algorithms 6.1 and 6.12 in words.

use super::{Firing, Sheet, Variables, Viewer};
use crate::protocol::logged_total_order::{RECOVER, RESUME};
use crate::protocol::total_order::{BROADCAST, COLLECT, NOTE, ORDER, PROPOSE, READ, ROUTE, Spreading, TotalOrder};
use crate::protocol::{Announcement, Batch, Effect, Map, Round, Safeguard, Value};
use crate::scene::text::{Rich, first_few};

pub const SHEET: Sheet = Sheet {
    title: "Total-order broadcast",
    numbers: ["6.1", "6.12"],
    rules: &[
        (BROADCAST, "on Broadcast(m)\nhand m to the broadcast beneath"),
        (COLLECT, "on an entry from beneath, if not delivered\nadd it to unordered"),
        (
            ORDER,
            "when round ∈ decisions\nfor each new e of decisions[round], sorted:\n§  append ORDERED(e)\n  add e to delivered; Deliver(e)\nremove them from unordered\nround += 1; wait := false",
        ),
        (
            PROPOSE,
            "when unordered ≠ ∅ and not wait\n§append PROPOSED(round, unordered)\nwait := true; c[round].Propose(unordered)",
        ),
        (NOTE, "on c[r].Decide(batch)\ndecisions[r] := batch"),
        (ROUTE, "on a message of instance r\nhand it to c[r], making c[r] if need be"),
        (READ, "on Read(from)\nanswer with delivered from that position on"),
        (
            RECOVER,
            "§on Recovery\nread delivered and proposals back; round := 1\nDeliver each entry again, with its position\nrecover every instance on disk",
        ),
        (RESUME, "§when recovering and round ∉ decisions\nif round ∈ proposals: propose that same batch again"),
    ],
};

pub fn variables(order: &TotalOrder, out: &mut Variables) {
    let palette = out.viewer.palette;
    let from_round = |batches: &Map<Round, Batch>| -> Vec<Rich> {
        let recent = batches.range(order.round.saturating_sub(1)..).take(4);
        recent.map(|(round, batch)| format!("{round}: {}", palette.value(&Value::Batch(batch.clone())))).collect()
    };
    out.one("round", &order.round);
    out.one("wait", &order.wait);
    out.set("unordered", palette.entries(&order.unordered, 12));
    let skipped = order.delivered.len().saturating_sub(10);
    let latest: Vec<Rich> =
        (skipped..order.delivered.len()).map(|index| palette.entry(&order.delivered[index].entry)).collect();
    out.one("delivered", &format_args!("[{}{}]", if skipped > 0 { "… " } else { "" }, latest.join(", ")));
    out.set("decisions", from_round(&order.decisions));
    if out.viewer.process.setup.algorithm.is_logged() {
        out.set("proposals", from_round(&order.proposals));
    }
}

pub fn waiting(viewer: Viewer) -> Option<Rich> {
    let (spreading, order) = viewer.process.ordering.as_ref()?;
    let is_behind = order.decisions.last().is_some_and(|(&round, _)| round > order.round);
    if order.wait {
        let need = viewer.instance(order.round).and_then(|instance| instance.waiting(viewer));
        return Some(format!(
            "{} (instance {})",
            need.unwrap_or("a decision that it has discarded".into()),
            order.round
        ));
    }
    if is_behind {
        return Some(format!("the decision of instance {}", order.round));
    }
    let Spreading::Logged(lurb) = spreading else { return None };
    lurb.ack.first().map(|(entry, relayers)| {
        format!("{} more to relay {}", viewer.process.setup.majority() - relayers.len(), viewer.palette.entry(entry))
    })
}

pub fn clause(firing: &Firing, viewer: Viewer) -> Option<Rich> {
    let (_, order) = viewer.process.ordering.as_ref()?;
    let palette = viewer.palette;
    match firing.rule {
        ORDER => {
            let delivered = firing.effects.iter().filter_map(|effect| {
                if let Effect::Announce(Announcement::Deliver { ordered, .. }) = effect {
                    Some(&ordered.entry)
                } else {
                    None
                }
            });
            let entries = first_few(&mut delivered.clone().map(|entry| palette.entry(entry)), delivered.count(), 5);
            (!entries.is_empty()).then(|| format!("appends {} to its log", entries.join(", ")))
        }
        PROPOSE => order.proposals.last().map(|(round, batch)| {
            format!("proposes {} in instance {round}", palette.value(&Value::Batch(batch.clone())))
        }),
        NOTE => order
            .decisions
            .last()
            .filter(|&(&round, _)| round > order.round)
            .map(|_| format!("holds that until instance {} is decided", order.round)),
        READ => firing.effects.iter().find_map(|effect| {
            let Effect::Announce(Announcement::Log(entries)) = effect else { return None };
            let shown = first_few(&mut entries.iter().map(|ordered| palette.entry(&ordered.entry)), entries.len(), 40);
            Some(if shown.is_empty() { "finds nothing there".into() } else { format!("finds {}", shown.join(", ")) })
        }),
        _ => None,
    }
}

/// Says so if the step decided an instance whose decision this process no longer has.
pub fn discarded(effects: &[Effect], viewer: Viewer) -> Option<Rich> {
    let (_, order) = viewer
        .process
        .ordering
        .as_ref()
        .filter(|_| viewer.process.setup.without.contains(Safeguard::EarlyDecisions))?;
    let is_lost = |effect: &Effect| matches!(effect, Effect::Announce(Announcement::Decide { instance, .. }) if !order.decisions.contains_key(instance));
    effects.iter().any(is_lost).then(|| "discards that decision, which has come early".into())
}
