//! One process, whatever runs it: a stack of listings, or the compiled form of one of the library's.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Effect, Message, Outlook, ProcessId, ProcessSet, Relevance, Round, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The first input of a run, which runs each `Init`.
    Start,
    /// The first input after a crash.
    Recover,
    /// An event for the module on top, as its interface spells it.
    Request(&'static str, Vec<Value>),
    /// A read of the log, from this position on.
    Read(usize),
    Receive(ProcessId, Rc<Message>),
    Suspect(ProcessId),
    Restore(ProcessId),
}

/// What a process did in one step. Its stores have been carried out; its sends are the caller's job.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reaction {
    pub effects: Vec<Effect>,
    /// The rest of the step, if a crash cut it short.
    pub undone: Vec<Effect>,
    /// Whether the module on top indicated `Proposed`, as a logged consensus does on finding its proposal on disk.
    pub found_proposal: bool,
    /// Whether the input changed no variable and had no effect.
    pub is_idle: bool,
    /// What the step cost to run, besides its effects, in units of about one short rule.
    pub work: u32,
}

/// A rule that cannot run, or a step that does not end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RunError {
    /// An index into the stack's layers.
    pub layer: u8,
    /// In that layer's listing, counted from 1.
    pub line: u32,
    /// In plain words, with the values.
    pub cause: String,
    /// What the step had cost until then, as in [`Reaction::work`].
    pub work: u32,
}

/// A process's memory and its disk.
pub trait Automaton: Any + Debug {
    /// Takes one step. With `cut`, only that many effects happen, and the caller must then [`crash`](Self::crash) it.
    /// After an error it is of no further use.
    fn handle(&mut self, input: &Input, cut: Option<usize>) -> Result<Reaction, RunError>;

    /// Loses its memory, and keeps its disk.
    fn crash(&mut self);

    fn wipe(&mut self);

    fn has_stored(&self) -> bool;

    /// What the module on top last stored of this variable.
    fn stored(&self, variable: &str) -> Option<Value>;

    /// The variable `round` of the module on top, or else its `ets`. `None` if it has neither.
    fn round(&self) -> Option<Round>;

    fn suspected(&self) -> ProcessSet;

    /// Resets what can no longer influence anything that it sends, stores or indicates on top. It then suspects every
    /// process that it no longer cares about. Only the search calls this and those below, whose defaults are safe.
    fn forget(&mut self, _: Outlook) {}

    /// Leaves a disk with which it goes on just as with this one, and recovers just so if it `may_recover`.
    fn forget_on_disk(&mut self, _may_recover: bool) {}

    /// Whether any input could ever end in a [`RunError`].
    fn can_fail(&self) -> bool {
        true
    }

    /// A message of its stack without what can influence no recipient, if there is any such thing in it.
    fn reduced(&self, _: &Message) -> Option<Message> {
        None
    }

    /// Whether it makes no difference to any process of its stack who sent this message.
    fn is_anonymous(&self, _: &Message) -> bool {
        false
    }

    fn relevance_of_message(&self, _from: ProcessId, _: &Message, _: Outlook) -> Relevance {
        Relevance::Live
    }

    /// Of raising a suspicion against this peer, or of withdrawing it.
    fn relevance_of_suspicion(&self, _target: ProcessId, _: Outlook) -> Relevance {
        Relevance::Live
    }

    /// Whether a message that it sent asks for an answer, and it will never use any.
    fn is_moot(&self, _: &Message, _: Outlook) -> bool {
        false
    }

    /// Whether a message, whenever it comes in this life, changes nothing that matters and is at most answered.
    fn only_answers(&self, _from: ProcessId, _: &Message, _: Outlook) -> bool {
        false
    }
}

/// What the simulator and the search need of any automaton, and which it gets by deriving.
trait Comparable: Automaton {
    fn copy(&self) -> Box<dyn Comparable>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn digest(&self) -> u64;
    fn size(&self) -> u64;
}

impl<A: Automaton + Clone + Eq + Hash> Comparable for A {
    fn copy(&self) -> Box<dyn Comparable> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn digest(&self) -> u64 {
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, self)
    }

    fn size(&self) -> u64 {
        size_of_state(self)
    }
}

/// How many fields a value hashes, which is a fair measure of the memory that it keeps alive and of the
/// time that it takes to compare.
pub fn size_of_state(value: &impl Hash) -> u64 {
    struct Counter(u64);
    impl Hasher for Counter {
        fn write(&mut self, _: &[u8]) {
            self.0 += 1;
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }
    let mut counter = Counter(0);
    value.hash(&mut counter);
    counter.finish()
}

/// Any automaton, as a value.
#[derive(Debug)]
pub struct Process(Box<dyn Comparable>);

impl Process {
    pub fn new(automaton: impl Automaton + Clone + Eq + Hash) -> Self {
        Self(Box::new(automaton))
    }

    /// Its [`size_of_state`].
    pub fn size(&self) -> u64 {
        self.0.size()
    }

    /// For what shows a process from the inside.
    pub fn inside<A: Automaton>(&self) -> Option<&A> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Deref for Process {
    type Target = dyn Automaton;

    fn deref(&self) -> &dyn Automaton {
        &*self.0
    }
}

impl DerefMut for Process {
    fn deref_mut(&mut self) -> &mut dyn Automaton {
        &mut *self.0
    }
}

impl Clone for Process {
    fn clone(&self) -> Self {
        Self(self.0.copy())
    }
}

impl PartialEq for Process {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for Process {}

impl Hash for Process {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.digest());
    }
}
