//! Verifying, exercises and marking.

mod verify;
