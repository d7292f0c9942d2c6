//! Running listings, one process at a time.

mod errors;
mod instances;
mod library;
mod probe;
mod rules;
mod storage;
mod tracing;
mod values;
