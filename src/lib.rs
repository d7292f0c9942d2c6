//! Roundtable: consensus and total-order broadcast, run for real and shown step by step.
//!
//! Each module uses only those listed before it: [`model`], [`listing`], [`interface`], [`sim`], [`check`], [`scenario`],
//! [`search`], [`scene`], [`homework`], and then either [`page`] and `ui` for the page or `cli` for the command.

pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod homework;
pub mod interface;
pub mod listing;
pub mod model;
pub mod page;
pub mod protocol;
pub mod scenario;
pub mod scene;
pub mod search;
pub mod sim;
#[cfg(feature = "page")]
pub mod ui;
