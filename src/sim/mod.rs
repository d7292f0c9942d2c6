//! The simulator: processes, the links between them, the failure detector and the disks.
//!
//! A [`World`] changes only by [`World::apply`], one [`Action`] at a time, and each action leaves a
//! [`Step`] as its record. There is no clock: the same actions always give the same world.

mod action;
mod algorithm;
mod due;
mod later;
mod network;
mod node;
mod settings;
mod setup;
mod step;
mod stubborn;
mod work;
mod world;

pub use action::{Action, Link, Refusal, Which};
pub use algorithm::{Algorithm, CONSENSUS, choices_for};
pub use later::Later;
pub use network::{Envelope, MessageId, Network};
pub use node::{Node, Reaction};
pub use settings::{Detection, Order, Setting, Settings};
pub use setup::{Engine, Setup};
pub use step::{Step, StepError, Suspicion};
pub use stubborn::StubbornLinks;
pub use world::{Costs, Host, World};

pub use crate::interface::Observation;
