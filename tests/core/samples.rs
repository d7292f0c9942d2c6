//! Small listings of the kind that a student writes, and scenarios that hold them.

use roundtable::listing::library;
use roundtable::scenario::Playback;

use crate::driver::{Driver, text};

/// Delivers whatever arrives. `DELIVER` stands for what it then says.
const DIRECT: &str = "Implements: INTERFACE, instance b.
Uses: PerfectPointToPointLinks, instance pl.
upon event ⟨ b, Broadcast | m ⟩ do
    forall q ∈ Π do trigger ⟨ pl, Send | q, [DATA, m] ⟩
upon event ⟨ pl, Deliver | p, [DATA, m] ⟩ do
    trigger ⟨ b, Deliver | DELIVER ⟩
";

pub fn direct(interface: &str, deliver: &str) -> String {
    DIRECT.replace("INTERFACE", interface).replace("DELIVER", deliver)
}

/// A consensus that does this on a proposal `v`, in its line 4.
pub fn on_propose(statements: &str) -> String {
    format!(
        "Implements: Consensus, instance c.\nUses: BestEffortBroadcast, instance beb.\n\
         upon event ⟨ c, Propose | v ⟩ do\n    {statements}\n"
    )
}

/// One of the library's, with the first of some text replaced.
pub fn edited(name: &str, old: &str, new: &str) -> String {
    let text = library::find(name).unwrap().text();
    assert!(text.contains(old), "no `{old}` in {name}");
    text.replacen(old, new, 1)
}

/// Commands as tests write them, with a block for the listing in the place of `LISTING`.
pub fn scenario(commands: &str, listing: &str) -> String {
    text(commands).replace("LISTING\n", &format!("listing\n{listing}end listing\n"))
}

/// Every `expect` in it must be met.
#[track_caller]
pub fn play(commands: &str, listing: &str) -> Driver {
    let text = scenario(commands, listing);
    let playback = Playback::load(&text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    assert_eq!(playback.failures().chain(playback.errors()).next(), None, "{text}");
    Driver(playback)
}
