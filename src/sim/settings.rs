//! The choices that steer later steps without being steps themselves.

use super::Later;
use crate::interface::Request;
use crate::model::{MAX_PROCESSES, ProcessId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detection {
    /// A process times out on whoever is down or cut off, once nothing else is due.
    #[default]
    Auto,
    Manual,
}

/// In which order due messages are delivered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Oldest,
    Random(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    Detection(Detection),
    Order(Order),
    /// The process crashes in its next step, after this many effects.
    Interrupt(ProcessId, u16),
    /// The request is queued at the process.
    Later(ProcessId, Request),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub detection: Detection,
    pub order: Order,
    pub interrupts: [Option<u16>; MAX_PROCESSES as usize],
    pub later: Later,
}

impl Settings {
    pub fn with(mut self, setting: Setting) -> Self {
        match setting {
            Setting::Detection(detection) => self.detection = detection,
            Setting::Order(order) => self.order = order,
            Setting::Interrupt(p, effects) => self.interrupts[p.index()] = Some(effects),
            Setting::Later(p, request) => self.later.push(p, request),
        }
        self
    }
}
