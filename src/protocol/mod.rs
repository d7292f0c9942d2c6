//! The algorithms of Cachin, Guerraoui and Rodrigues, one to a file, composed as the book composes them.
//!
//! A [`Process`] takes one [`Input`] and returns its [`Effect`]s in order. Nothing here has a clock,
//! randomness, IO or hash order, so equal inputs give equal effects on every machine.
//!
//! To read along with the book, start at [`flooding`], then [`total_order`].

pub mod best_effort_broadcast;
pub mod consensus;
mod context;
mod effect;
pub mod epoch_change;
pub mod epoch_consensus;
pub mod flooding;
pub mod flooding_uniform;
pub mod hierarchical;
pub mod hierarchical_uniform;
mod ids;
pub mod instances;
pub mod leader_detector;
pub mod leader_driven;
pub mod logged_epoch_change;
pub mod logged_epoch_consensus;
pub mod logged_leader_driven;
pub mod logged_reliable_broadcast;
pub mod logged_total_order;
mod message;
mod process;
mod record;
mod reduction;
pub mod reliable_broadcast;
mod setup;
pub mod total_order;
mod value;

pub use consensus::{Consensus, ConsensusKind, ConsensusMessage, Instance, Model};
pub use context::Context;
pub use effect::{Announcement, Effect, Rule};
pub use ids::{MAX_PROCESSES, MIN_PROCESSES, ProcessId, ProcessSet, Round, STANDALONE, Timestamp};
pub use message::{Message, Sendable};
pub use process::{Input, Process};
pub use record::{Record, Slot};
pub use reduction::{Outlook, Relevance, reduced_records};
pub use setup::{Algorithm, Safeguard, Safeguards, Setup};
pub use value::{Batch, Entry, Ordered, Value};

/// An ordered map. Copies share their nodes, so keeping an earlier state of a long run is cheap.
pub type Map<K, V> = rpds::RedBlackTreeMap<K, V>;
/// An ordered set, shared between copies like [`Map`].
pub type Set<T> = rpds::RedBlackTreeSet<T>;
/// A sequence, shared between copies like [`Map`].
pub type List<T> = rpds::Vector<T>;
