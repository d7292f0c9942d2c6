//! The limits that stop an endless listing at once, and let a long run go on.
//!
//! A step may rightly go through all that its process has ever been handed, as a recovery does. So the limits on work,
//! effects and size each have a fixed part, and a part for each input so far. A long collection in a message counts as
//! one input for each of its values.

use crate::model::{Input, Part, Value};

/// A unit of work is one statement, one operation or one member gone through.
pub const WORK: Limit = Limit { fixed: 500_000, for_each_input: 500 };
/// Of an expression that is worked out only to be shown, as many are for every frame.
pub const GLANCE: i64 = 2_000;
/// Of one step.
pub const EFFECTS: Limit = Limit { fixed: 2_000, for_each_input: 10 };
/// How many values a member, a cell or a message may be made of, at every depth.
pub const SIZE: Limit = Limit { fixed: 20_000, for_each_input: 50 };
/// How deep sequences, sets and tables may lie in each other.
pub const NESTING: u32 = 32;
/// How deep calls may nest.
pub const CALLS: u32 = 100;
/// How deep calls, blocks and expressions may nest, all together. It keeps a run within the page's stack.
pub const LEVELS: u32 = 600;
/// The limits grow no further than for this many.
const MOST_INPUTS: u32 = 400_000;

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub fixed: u64,
    pub for_each_input: u64,
}

impl Limit {
    pub fn after(self, inputs: u32) -> u64 {
        self.fixed + self.for_each_input * u64::from(inputs)
    }
}

pub(super) fn handed_with(before: u32, input: &Input) -> u32 {
    let size = if let Input::Receive(_, message) = input { message.body.bulk().size } else { 0 };
    (u64::from(before) + size.saturating_sub(64) + 1).min(MOST_INPUTS.into()) as u32
}

/// What one step has left.
pub(super) struct Budget {
    pub inputs: u32,
    /// Below zero once it is overdrawn.
    left: i64,
}

impl Budget {
    pub fn new(inputs: u32) -> Self {
        Self { inputs, left: WORK.after(inputs) as i64 }
    }

    pub fn glance(inputs: u32) -> Self {
        Self { inputs, left: GLANCE }
    }

    pub fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub_unsigned(work);
    }

    pub fn spent(&self) -> u64 {
        WORK.after(self.inputs).saturating_sub_signed(self.left)
    }

    pub fn check(&self) -> Result<(), String> {
        if self.left >= 0 {
            return Ok(());
        }
        Err(format!(
            "this step does not end: it was stopped here, at the limit of {} operations",
            WORK.after(self.inputs)
        ))
    }

    /// Whether this value may become part of another, or of a message.
    pub fn admit(&mut self, part: &Value) -> Result<(), String> {
        let (bulk, most) = (part.bulk(), SIZE.after(self.inputs));
        self.spend(bulk.size / 64);
        if bulk.depth >= NESTING {
            Err(format!("this value passes the limit of {NESTING} sequences, sets or tables inside each other"))
        } else if bulk.size > most {
            Err(format!("this value is made of {} others, which passes the limit of {most}", bulk.size))
        } else {
            Ok(())
        }
    }
}
