//! Fuzzes the reader of listings, and stacks what it accepts.

#![no_main]

#[path = "../../tests/listing/syntax/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(&String::from_utf8_lossy(bytes)));
