//! What is known at one point of a rule, on one way through it or on several.

use crate::listing::analysis::forms::{are_same, is_local, is_same};
use crate::listing::analysis::range::{Range, UNSET};
use crate::listing::analysis::shape::Shape;
use crate::listing::program::{Expression, Form, Slot};

#[derive(Clone)]
pub struct Path<'a> {
    /// The variables, then the locals.
    pub slots: Vec<Shape>,
    variables: usize,
    /// Of the variables, as bits: those that may have been assigned, and those that have surely been counted up.
    pub assigned: u64,
    pub counted: u64,
    /// What conditions have shown of cells since the last assignment.
    cells: Vec<(&'a [Expression; 2], Range)>,
    /// Expressions over the locals, each with a variable that it was found not to be in.
    absent: Vec<(&'a Expression, usize)>,
    /// The signals that may have been triggered, as bits for their places among the walker's.
    pub signals: u64,
}

impl<'a> Path<'a> {
    pub fn new(variables: &[Shape], locals: usize) -> Self {
        let mut slots = Vec::with_capacity(variables.len() + locals);
        slots.extend_from_slice(variables);
        slots.resize(variables.len() + locals, Shape::kinds(UNSET));
        Self {
            slots,
            variables: variables.len(),
            assigned: 0,
            counted: 0,
            cells: Vec::new(),
            absent: Vec::new(),
            signals: 0,
        }
    }

    pub fn variables(&self) -> &[Shape] {
        &self.slots[..self.variables]
    }

    fn place(&self, slot: Slot) -> usize {
        match slot {
            Slot::Variable(variable) => variable,
            Slot::Local(local) => self.variables + local,
        }
    }

    pub fn get(&self, slot: Slot) -> &Shape {
        &self.slots[self.place(slot)]
    }

    pub fn set(&mut self, slot: Slot, shape: Shape) {
        let place = self.place(slot);
        self.slots[place] = shape;
        self.cells.clear();
        if let Slot::Variable(variable) = slot {
            self.assigned |= 1 << variable;
            self.counted &= !(1 << variable);
        } else {
            self.absent.clear();
        }
    }

    /// Returns the locals that it had.
    pub fn swap_locals(&mut self, locals: Vec<Shape>) -> Vec<Shape> {
        self.cells.clear();
        self.absent.clear();
        self.slots.splice(self.variables.., locals).collect()
    }

    /// Notes that an expression has been found to lie in this range.
    pub fn narrow(&mut self, expression: &'a Expression, range: Range) {
        match &expression.form {
            Form::Slot(slot) => {
                let place = self.place(*slot);
                self.slots[place].restrict(range);
            }
            Form::Index(parts) => self.cells.push((parts, range)),
            _ => {}
        }
    }

    pub fn note_absent(&mut self, member: &'a Expression, collection: &Expression) {
        if let (Form::Slot(Slot::Variable(variable)), true) = (&collection.form, is_local(member)) {
            self.absent.push((member, *variable));
        }
    }

    /// The variables, as bits, that this key was found not to be in.
    pub fn lacking(&self, key: &Expression) -> u64 {
        self.absent.iter().filter(|(member, _)| is_same(member, key)).fold(0, |all, (_, variable)| all | 1 << variable)
    }

    pub fn range_of_cell(&self, parts: &[Expression; 2]) -> Range {
        let about_it = self.cells.iter().filter(|(other, _)| are_same(&other[..], parts));
        about_it.fold(Range::ANY, |all, &(_, range)| all.meet(range))
    }

    pub fn join(mut self, other: Self) -> Self {
        self.slots.iter_mut().zip(&other.slots).for_each(|(ours, theirs)| *ours = ours.join(theirs));
        self.join_marks(&other);
        self
    }

    /// Says whether that changed any.
    fn join_marks(&mut self, other: &Self) -> bool {
        let facts = self.cells.drain(..).len() + self.absent.drain(..).len();
        let before = (self.assigned, self.counted, self.signals, facts);
        self.assigned |= other.assigned;
        self.counted &= other.counted;
        self.signals |= other.signals;
        before != (self.assigned, self.counted, self.signals, 0)
    }

    /// As [`Shape::absorb`], for the head of a loop.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let has_changed = self.join_marks(other);
        self.slots.iter_mut().zip(&other.slots).fold(has_changed, |any, (ours, theirs)| ours.absorb(theirs) | any)
    }
}

pub fn either<'a>(one: Option<Path<'a>>, other: Option<Path<'a>>) -> Option<Path<'a>> {
    one.into_iter().chain(other).reduce(Path::join)
}
