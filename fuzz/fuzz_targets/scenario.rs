//! Fuzzes the scenario parser, and plays what it accepts.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/core/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check_text(&String::from_utf8_lossy(bytes)));
