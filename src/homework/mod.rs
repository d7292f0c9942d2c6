//! Homework: verifying an algorithm, setting exercises and marking what is handed in.

mod assignment;

pub use assignment::{Assignment, Mark};
