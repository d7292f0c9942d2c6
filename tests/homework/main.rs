//! Verifying, exercises and marking.

mod copies;
mod exercises;
mod marking;
mod roster;
mod verify;
mod versions;
