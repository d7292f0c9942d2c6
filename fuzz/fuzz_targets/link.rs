//! Fuzzes the link decoder.

#![no_main]

#[allow(dead_code)]
#[path = "../../tests/core/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check_link(&String::from_utf8_lossy(bytes)));
