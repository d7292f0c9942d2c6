//! Algorithms as text, in the book's event notation: reading them, stacking them and running them.
//!
//! [`syntax`] turns a text into a [`Listing`], in which every name is resolved. A [`Stack`] composes listings by their
//! `Uses`, from the [`library`] and from the user. The [`runtime`] runs a stack as one process.

pub mod analysis;
mod error;
pub mod library;
pub mod program;
pub mod runtime;
pub mod signatures;
mod stack;
pub mod syntax;

pub use error::Error;
pub use program::Listing;
pub use stack::{Below, Layer, Recipe, Stack, StackError};
