//! The search: tries every continuation of a run, and returns one that reaches the goals or says that none does.
//!
//! It runs the same simulator and checks as the page. `holds` comes only from a search that finished, and
//! `violated` only with a scenario that the simulator has replayed. `docs/search.md` has the method.

mod driver;
mod engine;
mod hunt;
mod message;
mod meter;
mod plain;
mod question;
mod reduced;
mod rounds;
mod rules;
mod shrink;
mod story;
mod summary;
mod worst;

pub use driver::{Method, Options, answer, search};
pub use engine::Engine;
pub use message::{Answer, Bounds, Progress, Request, Verdict};
pub use meter::Budget;
pub use question::Question;
pub use rounds::up_to;
pub use worst::{CostQuestion, Extent, Measure, Worst, worst};
