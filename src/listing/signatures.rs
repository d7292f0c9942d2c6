//! The interfaces that the library knows, each with its events and how many values they carry.

use std::ops::RangeInclusive;

#[derive(Debug, PartialEq, Eq)]
pub struct Signature {
    pub name: &'static str,
    /// What a listing usually calls its instance.
    pub instance: &'static str,
    pub requests: &'static [Event],
    pub indications: &'static [Event],
    pub kind: Kind,
    /// The interfaces, besides itself, that a module of this one can serve for.
    pub serves_for: &'static [&'static str],
}

#[derive(Debug, PartialEq, Eq)]
pub struct Event {
    pub name: &'static str,
    /// What its values are usually called. `None` if it may have any number.
    pub values: Option<&'static [&'static str]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BuiltIn(BuiltIn),
    /// It runs once in a process, and all its users share it.
    Shared,
    Plain,
}

/// What the simulator itself provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    Links,
    Broadcast,
    PerfectDetector,
    EventualDetector,
}

impl Event {
    pub fn arity(&self) -> RangeInclusive<usize> {
        self.values.map_or(0..=usize::MAX, |values| values.len()..=values.len())
    }
}

const fn event(name: &'static str, values: &'static [&'static str]) -> Event {
    Event { name, values: Some(values) }
}

const fn plain(
    name: &'static str,
    instance: &'static str,
    (requests, indications): (&'static [Event], &'static [Event]),
    serves_for: &'static [&'static str],
) -> Signature {
    Signature { name, instance, requests, indications, kind: Kind::Plain, serves_for }
}

const fn of_kind(kind: Kind, name: &'static str, instance: &'static str, events: Events) -> Signature {
    Signature { kind, ..plain(name, instance, events, &[]) }
}

type Events = (&'static [Event], &'static [Event]);

const LINKS: Events = (&[event("Send", &["q", "m"])], &[event("Deliver", &["p", "m"])]);
const BROADCAST: Events = (&[event("Broadcast", &["m"])], &[event("Deliver", &["p", "m"])]);
const LOGGED_BROADCAST: Events = (&[event("Broadcast", &["m"])], &[Event { name: "Deliver", values: None }]);
const CONSENSUS: Events = (&[event("Propose", &["v"])], &[event("Decide", &["v"]), event("Proposed", &["v"])]);
const REGISTER: Events =
    (&[event("Write", &["v"]), event("Read", &[])], &[event("WriteReturn", &[]), event("ReadReturn", &["v"])]);
const PERFECT: Events = (&[], &[event("Crash", &["p"]), event("Restore", &["p"])]);
const EVENTUAL: Events = (&[], &[event("Suspect", &["p"]), event("Restore", &["p"])]);
const EPOCH_CHANGE: Events = (&[], &[event("StartEpoch", &["ts", "ℓ"]), event("ResumeEpoch", &["ts", "ℓ"])]);
const EPOCH_CONSENSUS: Events = (
    &[event("Propose", &["v"]), event("Abort", &[])],
    &[event("Chosen", &["v"]), event("Decide", &["v"]), event("Aborted", &["state"])],
);
const RELIABLE: &str = "ReliableBroadcast";
const UNIFORM: &str = "UniformReliableBroadcast";
const FIFO: &str = "FIFOReliableBroadcast";
const TOTAL_ORDER: &str = "TotalOrderBroadcast";
const REGULAR: &str = "(1, N)-RegularRegister";
const ATOMIC: &str = "(1, N)-AtomicRegister";

pub const ALL: &[Signature] = &[
    of_kind(Kind::BuiltIn(BuiltIn::Links), "PerfectPointToPointLinks", "pl", LINKS),
    of_kind(Kind::BuiltIn(BuiltIn::Links), "StubbornPointToPointLinks", "sl", LINKS),
    of_kind(Kind::BuiltIn(BuiltIn::Broadcast), "BestEffortBroadcast", "beb", BROADCAST),
    of_kind(Kind::BuiltIn(BuiltIn::Broadcast), "StubbornBestEffortBroadcast", "sb", BROADCAST),
    of_kind(Kind::BuiltIn(BuiltIn::PerfectDetector), "PerfectFailureDetector", "P", PERFECT),
    of_kind(Kind::BuiltIn(BuiltIn::EventualDetector), "EventuallyPerfectFailureDetector", "◇P", EVENTUAL),
    of_kind(Kind::Shared, "EventualLeaderDetector", "Ω", (&[], &[event("Trust", &["p"])])),
    of_kind(Kind::Shared, "EpochChange", "ec", EPOCH_CHANGE),
    plain("EpochConsensus", "ep", EPOCH_CONSENSUS, &[]),
    plain("Consensus", "c", CONSENSUS, &[]),
    plain("UniformConsensus", "uc", CONSENSUS, &["Consensus", "LoggedUniformConsensus"]),
    plain("LoggedUniformConsensus", "luc", CONSENSUS, &["Consensus", "UniformConsensus"]),
    plain(RELIABLE, "rb", BROADCAST, &[]),
    plain(UNIFORM, "urb", BROADCAST, &[RELIABLE]),
    plain(FIFO, "frb", BROADCAST, &[RELIABLE]),
    plain("CausalOrderReliableBroadcast", "crb", BROADCAST, &[FIFO, RELIABLE]),
    plain(TOTAL_ORDER, "tob", BROADCAST, &[RELIABLE]),
    plain("UniformTotalOrderBroadcast", "utob", BROADCAST, &[TOTAL_ORDER, UNIFORM, RELIABLE]),
    plain("LoggedUniformReliableBroadcast", "lurb", LOGGED_BROADCAST, &[]),
    plain("LoggedUniformTotalOrderBroadcast", "lutob", LOGGED_BROADCAST, &[]),
    plain(REGULAR, "onrr", REGISTER, &[]),
    plain(ATOMIC, "onar", REGISTER, &[REGULAR]),
    plain("(N, N)-AtomicRegister", "nnar", REGISTER, &[ATOMIC, REGULAR]),
    plain("NonBlockingAtomicCommit", "nbac", (CONSENSUS.0, &[event("Decide", &["v"])]), &[]),
    plain("UniformTerminatingReliableBroadcast", "utrb", BROADCAST, &[]),
    plain("GroupMembership", "gm", (&[], &[event("View", &["V"])]), &[]),
];

/// Interface names are compared by their letters and digits alone, in any case.
pub fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn named(name: &str) -> Option<&'static Signature> {
    let wanted = key(name);
    ALL.iter().find(|signature| key(signature.name) == wanted)
}
