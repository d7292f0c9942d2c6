//! Running listings, one process at a time.

mod library;
