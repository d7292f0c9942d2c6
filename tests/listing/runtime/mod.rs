//! Running listings, one process at a time.

mod cohorts;
mod errors;
mod instances;
mod library;
mod probe;
mod rules;
mod storage;
mod tracing;
mod values;
