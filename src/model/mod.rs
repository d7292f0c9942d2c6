//! What every algorithm and the simulator have in common: processes, values, messages and effects.
//!
//! An [`Automaton`] takes one [`Input`] and returns its [`Effect`]s in order. Nothing here has a clock, randomness,
//! IO or hash order, so equal inputs give equal effects on every machine.

mod automaton;
mod bulk;
mod effect;
mod ids;
mod outlook;
mod sequence;
mod sorted;
mod value;

pub use automaton::{Automaton, Input, Process, Reaction, RunError, size_of_state};
pub use bulk::{Bulk, Part};
pub use effect::{Address, Effect, Indication, Message, Record, Write};
pub use ids::{MAX_PROCESSES, MIN_PROCESSES, ProcessId, ProcessSet, Round};
pub use outlook::{Outlook, Relevance};
pub use sequence::Sequence;
pub use sorted::Sorted;
pub use value::{Entry, Table, Value, ValueSet};

/// An ordered map. Copies share their nodes, so keeping an earlier state of a long run is cheap.
pub type Map<K, V> = rpds::RedBlackTreeMap<K, V>;
/// An ordered set, shared between copies like [`Map`].
pub type Set<T> = rpds::RedBlackTreeSet<T>;
/// A sequence, shared between copies like [`Map`].
pub type List<T> = rpds::Vector<T>;
