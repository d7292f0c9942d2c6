//! Tries every promise of a stack within its assumptions, over rising bounds. `docs/verify.md` has the rules.
//!
//! Each answer is the search's own: a proof names the bounds that a search finished, and a story has been replayed.

mod finding;
mod inquiry;
mod lifting;
mod plan;
pub mod requests;
mod sheets;
mod survey;
mod verifier;

pub use finding::{Finding, Story};
pub use lifting::Lifted;
pub use plan::{Level, Plan};
pub use survey::Survey;
pub use verifier::{probe, verify};
