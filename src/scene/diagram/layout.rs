//! Where each of a range of steps lies along the time axis.
//!
//! An arrival lies one hop to the right of its departure, and after its process's previous event. So arrows stay steep,
//! and a round reads as one wave. Marks keep their size whatever the hop, so a run is fitted by choosing the hop.
//! Further steps never move the earlier ones. A register is judged by real time, so there the marks of all lines also
//! keep the order of their steps: two bars overlap just if their operations did.

use std::ops::Range;

use super::marks::{self, Mark};
use super::offences;
use crate::interface::View;
use crate::model::{MAX_PROCESSES, ProcessId};
use crate::scene::{Focus, Frame};
use crate::sim::{Action, Envelope, Step};

/// The hops to choose from. They are few, so that a growing run is seldom laid out anew.
const HOPS: [f32; 16] =
    [150.0, 120.0, 100.0, 84.0, 72.0, 62.0, 54.0, 46.0, 40.0, 34.0, 28.0, 22.0, 17.0, 13.0, 9.0, 6.0];
/// Of one step. More would only blacken the picture.
const MOST_SENT: usize = 64;
/// After a step's last mark.
const PAUSE: f32 = 7.0;
/// The room for the word over a partition or a heal.
const CUT: f32 = 60.0;
/// After the last event.
const TAIL: f32 = 20.0;
/// Between a call and the next return, which is the least room for a dot.
const MOMENT: f32 = 16.0;

/// A step, or what a process does at step 0.
pub struct Event<'a> {
    pub number: usize,
    pub step: &'a Step,
    pub lane: Option<ProcessId>,
    /// Each with its stretch, counted from `x`.
    pub marks: Vec<(Mark<'a>, Range<f32>)>,
    /// Indices into the layout's wires.
    arrival: Option<usize>,
    sent: Range<usize>,
    pub x: f32,
    pub width: f32,
    /// The furthest that any event up to this one reaches, with room for what it has sent.
    reach: f32,
}

/// One copy of a message.
pub struct Wire<'a> {
    pub envelope: &'a Envelope,
    /// Whether it is in the focus. If not, it only keeps its arrival after its departure.
    pub is_shown: bool,
    /// The one of its event's marks at which it leaves. Without one, it leaves after them all.
    mark: Option<usize>,
    /// Where it leaves. That is negative if it left before the range.
    pub x: f32,
    /// False if it arrives in the range, and neither was slow nor is overtaken by one that left well after it.
    pub is_late: bool,
}

pub struct Layout<'a> {
    /// The step before the range.
    pub before: usize,
    pub events: Vec<Event<'a>>,
    pub wires: Vec<Wire<'a>>,
    pub hop: f32,
    /// Whether its marks have been made as small as they can be.
    is_compact: bool,
    /// How many events belong to step 0.
    starts: usize,
    is_in_real_time: bool,
    /// The frame's step, and the room after it for what is missing by then.
    lack: (usize, f32),
}

impl<'a> Layout<'a> {
    /// Of the steps after `before`, up to `last`. An outcome is at least `blank` wide. It has yet to be placed.
    pub fn new(frame: &'a Frame<'a>, focus: Focus, before: usize, last: usize, blank: f32) -> Self {
        let opening = if before == 0 { &frame.world().opening[..] } else { &[] };
        let mut layout = Self {
            before,
            events: Vec::new(),
            wires: Vec::new(),
            hop: 0.0,
            is_compact: false,
            starts: opening.len(),
            is_in_real_time: frame.setup().view() == View::Operations,
            lack: (frame.number(), offences::room(frame)),
        };
        for start in opening {
            layout.add(frame, focus, 0, start, blank);
        }
        for number in before + 1..=last {
            layout.add(frame, focus, number, &frame.run.steps()[number - 1], blank);
        }
        layout
    }

    fn add(&mut self, frame: &Frame, focus: Focus, number: usize, step: &'a Step, blank: f32) {
        let wire = |envelope: &'a Envelope, mark| Wire {
            envelope,
            is_shown: focus.includes(&envelope.message, frame),
            mark,
            x: -30.0,
            is_late: true,
        };
        let arrival = step.message.as_ref().filter(|_| matches!(step.action, Action::Deliver(..))).map(|envelope| {
            self.wire_of(envelope).unwrap_or_else(|| {
                self.wires.push(wire(envelope, None));
                self.wires.len() - 1
            })
        });
        let (mut marks, mut width) = (Vec::new(), 0.0);
        for mark in marks::of(step, frame, focus) {
            let left = width + gap(marks.last().map(|(last, _)| last), &mark);
            width = left + if mark.is_outcome() { mark.width().max(blank) } else { mark.width() };
            marks.push((mark, left..width));
        }
        let first = self.wires.len();
        for envelope in step.sent.iter().take(MOST_SENT) {
            let is_its = |mark: &Mark| matches!(mark, Mark::Departure(it) if std::ptr::eq(*it, &*envelope.message));
            self.wires.push(wire(envelope, marks.iter().position(|(mark, _)| is_its(mark))));
        }
        let lane = if let Action::Slow(p) | Action::Release(p) = step.action { Some(p) } else { step.actor() };
        let sent = first..self.wires.len();
        self.events.push(Event { number, step, lane, marks, arrival, sent, x: 0.0, width, reach: 0.0 });
    }

    /// Makes the marks and the gaps between them as small as they can be. It has to be placed again.
    pub fn compact(&mut self) {
        self.is_compact = true;
        for event in &mut self.events {
            event.width = 0.0;
            for (mark, stretch) in &mut event.marks {
                let left =
                    event.width + if matches!(mark, Mark::Return(_)) && event.width > 0.0 { MOMENT } else { 1.5 };
                event.width = left + mark.shrink();
                *stretch = left..event.width;
            }
        }
    }

    fn wire_of(&self, envelope: &Envelope) -> Option<usize> {
        let senders = if envelope.step == 0 {
            &self.events[..self.starts]
        } else {
            std::slice::from_ref(self.event(envelope.step as usize)?)
        };
        senders.iter().find_map(|event| {
            let index = event.sent.start + envelope.id.checked_sub(event.step.sent.first()?.id)? as usize;
            event.sent.contains(&index).then_some(index)
        })
    }

    /// Where a message leaves, if that is in the range.
    pub fn departure(&self, envelope: &Envelope) -> Option<f32> {
        self.wire_of(envelope).map(|index| self.wires[index].x)
    }

    pub fn event(&self, step: usize) -> Option<&Event<'a>> {
        self.events.get(self.starts + step.checked_sub(self.before + 1)?)
    }

    /// How far the picture reaches by this step.
    pub fn length(&self, step: usize) -> f32 {
        let count = (self.starts + step.saturating_sub(self.before)).min(self.events.len());
        self.events[..count].last().map_or(0.0, |event| event.reach).max(TAIL)
            + if step >= self.lack.0 { self.lack.1 } else { 0.0 }
    }

    /// Takes the longest hop at which all up to this step lies within `room`. False if that is shorter than `least`.
    pub fn fit(&mut self, step: usize, room: f32, least: f32) -> bool {
        let hops = &HOPS[..HOPS.partition_point(|&hop| hop >= least)];
        let index = hops.partition_point(|&hop| {
            self.place(hop);
            self.length(step) > room
        });
        hops.get(index).inspect(|&&hop| self.place(hop)).is_some()
    }

    /// Takes the longest hop from `least` on at which it `fits`, to within a unit.
    pub fn stretch(&mut self, least: f32, fits: &dyn Fn(&Self) -> bool) {
        let mut hops = least..HOPS[0];
        while hops.end - hops.start > 1.0 {
            let hop = hops.start.midpoint(hops.end);
            self.place(hop);
            hops = if fits(self) { hop..hops.end } else { hops.start..hop };
        }
        self.place(hops.start);
    }

    pub fn place(&mut self, hop: f32) {
        /// A process's line so far.
        #[derive(Clone, Copy, Default)]
        struct Line {
            free: f32,
            /// Where its last mark ends.
            marked: f32,
            /// Where its latest arrows are clear of it, and of a mark on it.
            cleared: f32,
            /// Messages that were slow arrive no earlier than this.
            released: f32,
            /// Where the latest change of suspicion about it ends. Whether that was right shows only if its next crash
            /// or recovery lies further on.
            judged: f32,
            /// Where the latest of the messages that it has received left.
            heard: f32,
        }
        let mut lines = [Line::default(); MAX_PROCESSES as usize];
        // `present` is where the latest delivery or fault lies. What the user does next is drawn no earlier.
        let (mut present, mut frontier, apart) = (0.0f32, 0.0f32, (hop / 12.0).min(6.0));
        let (mut reach, mut real_time) = (0.0f32, 0.0f32);
        self.hop = hop;
        for event in &mut self.events {
            let (step, arrival) = (event.step, event.arrival.map(|index| &self.wires[index]));
            event.x = present;
            if let Some(p) = event.lane {
                let is_seen = arrival.is_none_or(|wire| wire.is_shown);
                let is_turning = step.crashed() || matches!(step.action, Action::Recover(_));
                let earliest = arrival.map_or(present, |wire| {
                    let travel = if wire.x < 0.0 { 30.0 + hop / 2.0 } else { hop };
                    (wire.x + if is_seen { travel } else { 0.0 }).max(lines[wire.envelope.link.from.index()].released)
                });
                let line = &mut lines[p.index()];
                event.x = earliest.max(line.free).max(if is_turning { line.judged } else { 0.0 });
                if let Some(wire) = arrival.filter(|_| is_seen && hop > 30.0) {
                    // The flatter an arrow comes in, the further its head must be from a mark to be seen.
                    let lanes = wire.envelope.link.from.index().abs_diff(p.index()) as f32;
                    event.x = event.x.max(line.marked + ((event.x - wire.x) / lanes / 7.0).clamp(12.0, 40.0));
                }
                if event.drawn().is_some() && hop > 30.0 {
                    event.x = event.x.max(line.cleared);
                }
                if self.is_in_real_time && event.drawn().is_some() {
                    event.x = event.x.max(real_time);
                    real_time = event.x + event.width + (hop / 4.0).max(MOMENT);
                }
                let end = event.x + event.width;
                if let Some((Mark::Departure(_), _)) = event.marks.last() {
                    line.cleared = end + (hop / 4.0).min(24.0);
                }
                line.marked = event.drawn().map_or(line.marked, |stretch| stretch.end);
                line.free = match event.drawn() {
                    Some(stretch) => (stretch.end + if self.is_compact { 2.0 } else { PAUSE }).max(end + apart),
                    None if is_seen || !event.marks.is_empty() => end + apart,
                    None => end,
                };
                let free = line.free;
                frontier = frontier.max(end);
                if is_turning || arrival.is_some() {
                    present = present.max(if is_turning { end } else { event.x });
                }
                if let Some(index) = event.arrival {
                    let wire = &mut self.wires[index];
                    let left_after = line.heard.max(earliest - hop).max(event.x - 3.0 * hop.max(60.0));
                    wire.is_late = left_after > wire.x + hop / 2.0;
                    line.heard = line.heard.max(wire.x);
                }
                match step.action {
                    Action::Release(_) => line.released = free,
                    Action::Suspect { target, .. } | Action::Restore { target, .. } => {
                        lines[target.index()].judged = lines[target.index()].judged.max(free);
                    }
                    _ => {}
                }
            } else if event.is_cut() {
                event.x = frontier + CUT / 2.0;
                (frontier, present) = (event.x + CUT / 2.0, event.x + PAUSE);
                lines.iter_mut().for_each(|line| line.free = present);
            }
            for wire in &mut self.wires[event.sent.clone()] {
                wire.x = event.x + wire.mark.map_or(event.width, |mark| event.marks[mark].1.start);
                // A link sends again by itself, while its process may be anywhere.
                if Some(wire.envelope.link.from) != event.lane {
                    let line = &mut lines[wire.envelope.link.from.index()];
                    wire.x = wire.x.max(line.free);
                    (line.free, line.cleared, frontier) = (wire.x, wire.x + hop / 4.0, frontier.max(wire.x));
                }
                reach = reach.max(if wire.is_shown { wire.x + hop } else { 0.0 });
            }
            reach = reach.max(frontier + TAIL);
            event.reach = reach;
        }
    }
}

/// Between two marks of one step.
fn gap(last: Option<&Mark>, next: &Mark) -> f32 {
    match (last, next) {
        (Some(_), Mark::Return(_)) => MOMENT,
        // Each fan needs a point of its own, for its label.
        (Some(Mark::Departure(_)), Mark::Departure(_)) => 14.0,
        (Some(Mark::Departure(_)), _) => 6.0,
        (None, _) | (Some(Mark::Store(_)), Mark::Departure(_)) => 3.0,
        _ => 2.0,
    }
}

impl Event<'_> {
    /// From its first mark that is drawn to its last.
    pub fn drawn(&self) -> Option<Range<f32>> {
        let mut stretches = self.marks.iter().map(|(_, stretch)| stretch).filter(|stretch| !stretch.is_empty());
        let first = stretches.next()?;
        Some(self.x + first.start..self.x + stretches.next_back().unwrap_or(first).end)
    }

    /// Where its last decision or log entry ends.
    pub fn outcomes_end(&self) -> Option<f32> {
        self.marks.iter().rfind(|(mark, _)| matches!(mark, Mark::Outcome(..))).map(|(_, stretch)| self.x + stretch.end)
    }

    /// Whether it crosses every line.
    pub fn is_cut(&self) -> bool {
        matches!(self.step.action, Action::Partition(_) | Action::Heal)
    }
}
