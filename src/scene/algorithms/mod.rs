//! A companion for each file of `protocol/`: its rules as text, its variables, its labels and its sentences.
//!
//! A consensus algorithm's companion implements [`Explain`]. Nothing else on screen knows one
//! algorithm from another.

pub(super) mod broadcast;
mod flooding;
mod flooding_uniform;
mod hierarchical;
mod hierarchical_uniform;
mod leader_driven;
pub(super) mod leadership;
mod safeguards;
pub(super) mod total_order;

pub use safeguards::{Purpose, purpose};

use super::text::{Rich, clipped, each_name, plain};
use super::{Hue, Palette};
use crate::protocol::consensus::consensus_algorithms;
use crate::protocol::{
    self, Algorithm, Consensus, ConsensusKind, ConsensusMessage, Effect, Instance, Message, Process, ProcessId,
    ProcessSet, Round, Rule, STANDALONE, Safeguard, Set, Setup, Value,
};

/// The layers that send messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Broadcast,
    EpochChange,
    Consensus,
}

/// An algorithm's rules as the inspector prints them.
pub struct Sheet {
    pub title: &'static str,
    /// Its number in the book, and that of its logged form.
    pub numbers: [&'static str; 2],
    /// A rule's first line is its condition. Lines that start with `§` belong to the logged form only.
    pub rules: &'static [(Rule, &'static str)],
}

/// One process, as a companion sees it.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub process: &'a Process,
    pub palette: &'a Palette,
}

impl<'a> Viewer<'a> {
    pub fn me(self) -> ProcessId {
        self.process.me
    }

    /// As its consensus instances see it. One that was never connected to the detector suspects nobody.
    pub fn suspected(self) -> ProcessSet {
        if self.process.setup.without.contains(Safeguard::InstanceInit) {
            ProcessSet::EMPTY
        } else {
            self.process.suspected
        }
    }

    pub fn correct(self) -> ProcessSet {
        self.process.setup.everyone().minus(self.suspected())
    }

    pub fn instance(self, round: Round) -> Option<&'a dyn Explain> {
        self.process.consensus.by_round.get(&round).map(companion)
    }

    pub fn has_decided(self, round: Round) -> bool {
        self.instance(round).is_some_and(|instance| instance.waiting(self).is_none())
    }

    /// The number of the instance that it is working on.
    pub fn current(self) -> Round {
        self.process.ordering.as_ref().map_or(STANDALONE, |(_, order)| order.round)
    }

    /// What it needs before it can go on, as "round 1 from p1".
    pub fn waiting(self) -> Option<Rich> {
        if self.process.ordering.is_some() {
            total_order::waiting(self)
        } else {
            self.instance(STANDALONE)?.waiting(self)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// A set's members, or a single value.
    pub items: Vec<Rich>,
    pub is_set: bool,
}

/// Collects the variables of one layer.
pub struct Variables<'a> {
    pub viewer: Viewer<'a>,
    pub list: Vec<Variable>,
}

impl Variables<'_> {
    pub fn one(&mut self, name: &str, value: &dyn std::fmt::Display) {
        self.list.push(Variable { name: name.into(), items: vec![value.to_string()], is_set: false });
    }

    pub fn set(&mut self, name: &str, items: Vec<Rich>) {
        self.list.push(Variable { name: name.into(), items, is_set: true });
    }

    pub fn value(&mut self, name: &str, value: Option<&Value>) {
        self.one(name, &self.viewer.palette.optional(value));
    }

    pub fn values(&mut self, name: &str, values: &Set<Value>) {
        self.set(name, self.viewer.palette.each(values, 12));
    }

    pub fn processes(&mut self, name: &str, set: ProcessSet) {
        self.set(name, each_name(set));
    }
}

/// What a message is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// For its chip. [`naming`](super::naming) makes it unique on its link.
    pub short: String,
    /// For a sentence, with the book's name for it.
    pub long: Rich,
    pub is_decision: bool,
}

impl Label {
    fn bare(name: String) -> Self {
        Self { short: name.clone(), long: name, is_decision: false }
    }

    fn carrying(name: &str, value: &Value, palette: &Palette) -> Self {
        let text = palette.value(value);
        Self { short: format!("{name} {}", tight(&text)), long: format!("{name} {text}"), is_decision: false }
    }

    fn decided(value: &Value, palette: &Palette) -> Self {
        Self { is_decision: true, ..Self::carrying("DECIDED", value, palette) }
    }

    fn flood(round: Round, values: &Set<Value>, palette: &Palette) -> Self {
        let text = palette.values(values);

        Self {
            short: format!("r{round} {}", tight(&text)),
            long: format!("round {round}'s PROPOSAL {text}"),
            is_decision: false,
        }
    }

    pub fn of(message: &Message, palette: &Palette) -> Self {
        match message {
            Message::Data(data) => broadcast::label(&data.payload, palette),
            Message::EpochChange(message) => leadership::label(message),
            Message::Consensus { instance: STANDALONE, message } => label(message, palette),
            Message::Consensus { instance, message } => {
                let inner = label(message, palette);
                Self {
                    short: format!("#{instance} {}", inner.short),
                    long: format!("{} of instance {instance}", inner.long),
                    ..inner
                }
            }
        }
    }
}

/// The colour of the value that a message carries, or of the smallest.
pub fn hue(message: &Message, palette: &Palette) -> Option<Hue> {
    match message {
        Message::Data(data) => Some(palette.of_entry(&data.payload)),
        Message::EpochChange(_) => None,
        Message::Consensus { message, .. } => carried(message).map(|value| palette.of(value)),
    }
}

/// A value or a set, as short as a chip needs it. A set loses its end, since a "+1" kept there would not count the cut.
fn tight(text: &str) -> String {
    const MOST: usize = 11;
    let text = plain(text).replace(", ", ",");
    if text.starts_with('{') && text.chars().count() > MOST {
        text.chars().take(MOST - 2).chain("…}".chars()).collect()
    } else {
        clipped(&text, MOST)
    }
}

/// How near a leader is to a majority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quorum {
    pub of: &'static str,
    pub have: usize,
    pub need: usize,
}

/// A rule that ran, and what came of it.
pub struct Firing<'a> {
    pub rule: Rule,
    /// Its effects, up to the next rule.
    pub effects: &'a [Effect],
    /// The sender of the message that the step delivered, if it delivered one.
    pub sender: Option<ProcessId>,
    /// Whether its instance had decided before the step. What it then does to its own value no longer matters.
    pub had_decided: bool,
}

impl Firing<'_> {
    /// The consensus message that the rule sent.
    fn sent(&self) -> Option<&ConsensusMessage> {
        self.effects.iter().find_map(|effect| {
            let (Effect::Send(_, Message::Consensus { message, .. })
            | Effect::Broadcast(Message::Consensus { message, .. })) = effect
            else {
                return None;
            };
            Some(message)
        })
    }
}

/// How a consensus algorithm is presented.
pub trait Present: Consensus {
    const TITLE: &'static str;
    /// Its own rules first, then those of any layer inside an instance.
    const SHEETS: &'static [&'static Sheet];

    fn label(message: &Self::Message, palette: &Palette) -> Label;

    /// The value that gives the message its colour.
    fn carried(message: &Self::Message) -> Option<&Value>;
}

/// How one running instance is described. Clauses follow the process's name, as in "p1 decides 3".
pub trait Explain {
    /// The variables that go with the sheet at this index.
    fn variables(&self, sheet: usize, out: &mut Variables);

    /// A few words for under the process on the stage.
    fn status(&self, viewer: Viewer) -> String;

    /// What it has learned that will bear on its decision, as "knows {1, 3}".
    fn knowledge(&self, _viewer: Viewer) -> Option<Rich> {
        None
    }

    /// Follows "waits for". `None` once it has decided.
    fn waiting(&self, viewer: Viewer) -> Option<Rich>;

    /// What a rule did, asked of the state after the step. `None` for mere bookkeeping.
    fn clause(&self, firing: &Firing, viewer: Viewer) -> Option<Rich>;

    /// Why a message was of no use, asked of the state before the step.
    fn dismissal(&self, from: ProcessId, message: &ConsensusMessage, viewer: Viewer) -> Option<String>;

    fn quorum(&self, _viewer: Viewer) -> Option<Quorum> {
        None
    }
}

macro_rules! dispatch {
    ($($module:ident::$name:ident,)*) => {
        fn companion(instance: &Instance) -> &dyn Explain {
            match instance { $(Instance::$name(c) => c,)* }
        }

        fn label(message: &ConsensusMessage, palette: &Palette) -> Label {
            match message { $(ConsensusMessage::$name(m) => protocol::$module::$name::label(m, palette),)* }
        }

        fn carried(message: &ConsensusMessage) -> Option<&Value> {
            match message { $(ConsensusMessage::$name(m) => protocol::$module::$name::carried(m),)* }
        }

        pub fn consensus_title(kind: ConsensusKind) -> &'static str {
            match kind { $(ConsensusKind::$name => protocol::$module::$name::TITLE,)* }
        }

        pub fn sheets(kind: ConsensusKind) -> &'static [&'static Sheet] {
            match kind { $(ConsensusKind::$name => protocol::$module::$name::SHEETS,)* }
        }
    };
}
consensus_algorithms!(dispatch);

/// Its name for people, with its number in the book.
pub fn title(algorithm: Algorithm) -> String {
    match algorithm {
        Algorithm::Consensus(kind) => format!("{} ({})", consensus_title(kind), sheets(kind)[0].numbers[0]),
        Algorithm::LoggedLeaderDriven => "Logged leader-driven consensus (5.10)".into(),
        Algorithm::TotalOrder(kind) => {
            format!("Total order (6.1) over {}", kind.name().replace("-uniform", " uniform"))
        }
        Algorithm::LoggedTotalOrder => "Logged total order (6.12)".into(),
    }
}

/// The same, with any safeguards that are left out.
pub fn setup_title(setup: Setup) -> String {
    setup
        .without
        .iter()
        .fold(title(setup.algorithm), |title, safeguard| format!("{title}, without {}", safeguard.name()))
}

/// What a process's progress is counted in, and the sign for that where room is short.
pub fn unit(algorithm: Algorithm) -> (&'static str, &'static str) {
    match (algorithm.is_total_order(), algorithm.has_leader()) {
        (true, _) => ("instance", "#"),
        (false, true) => ("epoch", "e"),
        (false, false) => ("round", "r"),
    }
}

/// The status of a consensus that runs in rounds.
fn round_status(round: Round, has_decided: bool) -> String {
    format!("{}round {round}", if has_decided { "decided in " } else { "" })
}

const OWN_PROPOSAL: &str = "a proposal of its own";
const HAS_DECIDED: &str = "has decided";
const ALREADY_DECIDED: &str = "has already decided";
