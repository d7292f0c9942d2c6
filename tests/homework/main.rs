//! Verifying, exercises and marking.

mod copies;
mod marking;
mod roster;
mod verify;
