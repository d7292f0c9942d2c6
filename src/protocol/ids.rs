//! Numbers that only the compiled algorithms have.

pub use crate::model::{MAX_PROCESSES, MIN_PROCESSES, ProcessId, ProcessSet, Round};

/// The number of an epoch.
pub type Timestamp = u32;
/// The instance number of a consensus that runs alone. Total order counts its instances from 1.
pub const STANDALONE: Round = 0;
