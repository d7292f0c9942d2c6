//! The compiled core: the library's algorithms in Rust, one to a file, composed as the book composes them.
//!
//! It is the reference that the listings are held to step for step, and what the search runs on an unedited stack.
//! From outside it is an [`Engine`], whose processes say exactly what the library's listings say.
//!
//! Each rule's comment begins with the `upon` of its listing. To read along with the book, start at `flooding.rs`,
//! then `total_order.rs`.

mod best_effort_broadcast;
mod compiled;
mod consensus;
mod context;
mod disk;
mod effect;
mod epoch_change;
mod epoch_consensus;
mod flooding;
mod flooding_uniform;
mod hierarchical;
mod hierarchical_uniform;
mod instances;
mod leader_detector;
mod leader_driven;
mod logged_epoch_change;
mod logged_epoch_consensus;
mod logged_leader_driven;
mod logged_reliable_broadcast;
mod logged_total_order;
mod message;
mod process;
mod record;
mod reduction;
mod reliable_broadcast;
mod setup;
mod total_order;
mod value;
mod wiring;

pub use compiled::{Engine, engine_for};
use consensus::{Consensus, ConsensusKind, ConsensusMessage, Instance};
use context::Context;
use effect::{Announcement, Effect};
use message::{Message, Sendable};
use process::{Input, Process};
use record::{Record, Slot};
use setup::{Algorithm, Safeguard, Setup};
use value::{Batch, Ordered};

use crate::model::{Entry, List, Map, ProcessId, ProcessSet, Round, Set, Value, ValueSet};

/// The number of an epoch.
type Timestamp = u32;
/// The instance number of a consensus that runs alone. Total order counts its instances from 1.
const STANDALONE: Round = 0;
