//! Listings by themselves: reading them, running them and analysing them.

mod analysis;
mod runtime;
mod stacks;
mod syntax;
