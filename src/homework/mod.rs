//! Homework: verifying an algorithm, setting exercises and marking what is handed in.
//!
//! The page only sends a [`Job`] to a worker, and draws the [`Sheet`]s that come back.

mod assignment;
pub mod costs;
mod exercise;
mod feedback;
mod job;
pub mod marking;
mod sheet;
mod variant;
pub mod verify;

pub use assignment::{Assignment, Mark};
pub use job::{Job, Partial};
pub use sheet::{Cell, Sheet};
pub use variant::folded;
