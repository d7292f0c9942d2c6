//! A run as plain data to draw and to read: layouts, labels and sentences.
//!
//! The page, SVG, TikZ and the terminal all show what is worked out here, so they cannot disagree.
//! Everything starts from a [`Frame`], which is one step of a run, and costs the same however long
//! that run is.

pub mod annotations;
mod blames;
mod chart;
pub mod comparison;
pub mod costs;
pub mod deliveries;
pub mod diagram;
pub mod diff;
pub mod disk;
pub mod drawing;
pub mod excerpt;
pub mod export;
pub mod faults;
mod frame;
pub mod held;
pub mod hint;
pub mod in_flight;
pub mod inside;
pub mod inspector;
pub mod instances;
pub mod listing;
pub mod logs;
mod membership;
pub mod midway;
pub mod naming;
pub mod offence;
pub mod offer;
pub mod operations;
mod palette;
mod print;
mod proposals;
pub mod requests;
pub mod sentence;
pub mod stage;
pub mod standstill;
pub mod summary;
pub mod svg;
pub mod terms;
pub mod text;
pub mod tikz;
pub mod titles;
pub mod verdicts;
mod wording;

pub use chart::{Chart, Fate};
pub use frame::{Focus, Frame};
pub use palette::{Hue, Palette};
