//! How large a value is. Collections keep count, since one that holds itself twice over is too large to go through.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bulk {
    /// How many values it is made of, at every depth.
    pub size: u64,
    /// How deep its collections nest. It does not fall when a member is removed.
    pub depth: u32,
}

impl Bulk {
    pub const NONE: Self = Self { size: 0, depth: 0 };

    pub fn with(self, part: Self) -> Self {
        Self { size: self.size + part.size, depth: self.depth.max(part.depth) }
    }

    pub fn without(self, part: Self) -> Self {
        Self { size: self.size.saturating_sub(part.size), ..self }
    }
}

/// What a [`Sorted`](super::Sorted) can hold. Only values have bulk.
pub trait Part: Clone {
    fn bulk(&self) -> Bulk {
        Bulk::NONE
    }
}

impl Part for () {}
impl Part for u64 {}
impl<T: ?Sized> Part for std::rc::Rc<T> {}
