//! The search for counterexamples.
