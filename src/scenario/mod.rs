//! Runs as text: reading and writing scenarios, playing them, and the history of branches.
//!
//! The text is the only thing that is ever saved or shared. A [`Script`] is a text that has been read,
//! a [`Run`] is one of its scenes played out, and a [`Playback`] is all of them.

pub mod authoring;
mod blame;
mod challenge;
mod command;
mod comparison;
mod draft;
mod error;
mod exercise;
mod expectation;
mod fact;
mod faults;
mod history;
pub mod layers;
mod lexer;
pub mod limits;
pub mod link;
pub mod locks;
mod parser;
mod playback;
mod printer;
mod requests;
mod run;
mod schedule;
mod script;
pub mod swap;
pub mod variation;
mod written;

pub use challenge::{Challenge, Standing};
pub use command::{Command, Note, Pace, Panel, SetupLine, Spot, Term};
pub use comparison::{Comparison, EffectKind, Mismatch};
pub use error::Error;
pub use exercise::{Clause, Task};
pub use expectation::{Counter, Expectation};
pub use fact::Fact;
pub use faults::Tally;
pub use history::{Branch, Cursor, History, Purpose, Stride};
pub use lexer::LINE_ENDS;
pub use parser::parse_value;
pub use playback::Playback;
pub use printer::setup_lines;
pub use requests::are_comparable;
pub use run::{Caption, Choice, Remark, RemarkKind, Run, Staging};
pub use script::{Line, Scene, Script, is_only_a_listing};

pub use crate::interface::{Fault, Faults};
