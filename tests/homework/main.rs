//! Verifying, exercises and marking.

mod copies;
mod costs;
mod exercises;
mod marking;
mod roster;
mod verify;
mod versions;
