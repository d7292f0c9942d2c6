//! The page without a browser: all that it knows, what changes that, and what it then shows.
//!
//! [`State::reduce`] takes an [`Action`] and returns [`Effect`]s for the browser to carry out. A
//! [`screen`] is the state as plain data, with the action of every control. So tests use the page as
//! people do, natively.

pub mod action;
mod effect;
pub mod keys;
pub mod screen;
pub mod state;

pub use action::Action;
pub use effect::{Asset, Attention, Effect, Timer};
pub use state::State;
