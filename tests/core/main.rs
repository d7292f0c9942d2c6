//! Tests of the algorithms, the simulator, the checks, the scenario language and `roundtable run`.
//!
//! The random tests are seeded. `SOAK=100 cargo test --test core` runs a hundred times the cases.

mod atomicity;
mod blame;
mod blocks;
mod challenge;
#[cfg(feature = "cli")]
mod cli;
mod conduct;
mod course;
mod decoys;
mod driver;
mod edits;
mod fail_stop;
#[cfg(feature = "cli")]
mod fixtures;
mod input;
mod inside;
mod interfaces;
mod invariants;
mod judges;
mod later;
mod leaders;
mod limits;
mod logged;
mod naive;
mod ordering;
mod promise;
mod random;
#[cfg(feature = "cli")]
mod recorded;
mod replay;
mod restarts;
mod samples;
#[cfg(all(unix, feature = "cli"))]
mod shell;
mod simulator;
mod standstill;
mod stops;
mod stories;
mod telling;
