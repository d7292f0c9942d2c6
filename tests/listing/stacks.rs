//! Which listings end up in a stack.
