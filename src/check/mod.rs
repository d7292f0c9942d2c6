//! Properties and assumptions, judged from the simulator's record and never from a protocol's opinion
//! of itself.
//!
//! The [`Judge`] sees only what applications see, and the [`Monitor`] only the faults. A [`Moment`]
//! keeps both in step with a world, at a cost per step that does not grow with the run. [`Blame`] then finds
//! the faults that a violation needed, by replaying the record without the others.

mod blame;
mod breach;
mod moment;
mod monitor;

pub use blame::{Blame, Chain, Trace};
pub use breach::{Breach, Cause};
pub use moment::{Episode, Moment, Verdict};
pub use monitor::Monitor;

pub use crate::interface::{Assumption, Judge, Property, Status, Witness};
