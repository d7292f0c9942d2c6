//! The space-time diagram: a line per process, and an arrow per message.
//!
//! Only the latest steps are laid out, and only what is in view is drawn, so a frame costs the same anywhere in a long
//! run.

mod arrows;
mod bars;
pub mod key;
mod labels;
mod lanes;
mod layout;
mod marks;
mod offences;
mod painter;
pub(super) mod rows;
mod why;

use std::ops::Range;

pub use bars::Bar;
use bars::Bars;
use layout::Layout;
use painter::{GUTTER, Painter};

use super::drawing::{Drawing, Point, whole};
use super::{Focus, Frame};
use crate::check::Property;

/// At most about this many steps of each process are laid out before the one in view, and as many after it.
const STEPS_EACH: usize = 128;
/// The hop at which labels have room. A run that cannot be fitted scrolls at this.
const EASY_HOP: f32 = 54.0;
/// The shortest hop that a run is squeezed to: for a reader who can scroll, with whole marks, and with compact ones.
const SHORT_HOP: f32 = 28.0;
const TIGHT_HOP: f32 = 17.0;
const LEAST_HOP: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub size: Point,
    /// By how many steps the reader has scrolled away from the current one.
    pub pan: i32,
    pub focus: Focus,
    /// Fade all but the causal past of the current step.
    pub causes: bool,
    /// While this property is violated, fade all but the chain from its cause to its witnesses, and look there.
    pub why: Option<Property>,
    /// Show the marks of the steps that are recorded but still to come, faded.
    pub future: bool,
    /// Fit the run so far, however narrow its arrows get.
    pub squeezes: bool,
    /// The step at which the move under way ends. Scale and labels are chosen for it, so that they hold still.
    pub until: usize,
    /// While messages travel, the step by which they have arrived.
    pub arrival: Option<usize>,
    /// The step that was on show just before. What has been sent since is seen to leave.
    pub since: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    /// All that stands still.
    pub drawing: Drawing,
    /// The arrows that are on their way, by the point from which they grow.
    pub travelling: Vec<(Point, Drawing)>,
    /// What has just been sent: the arrows, and their labels.
    pub replies: [Drawing; 2],
    /// Each event in view, and its step.
    targets: Vec<(Point, usize)>,
    /// The values of [`View::pan`] that show something else.
    pub pans: Range<i32>,
    /// The operations that are laid out, in view or not.
    pub bars: Vec<Bar>,
}

impl Diagram {
    /// The step of the event nearest to a click, favouring the lane that was clicked.
    pub fn step_at(&self, click: Point) -> Option<usize> {
        let distance = |at: Point| whole((at.x - click.x).abs() + 3.0 * (at.y - click.y).abs());
        self.targets.iter().min_by_key(|&&(at, _)| distance(at)).map(|&(_, step)| step)
    }

    /// The value of [`View::pan`] after scrolling by this share of the view.
    pub fn panned(&self, pan: i32, share: f32) -> i32 {
        let steps = whole((self.targets.len().max(8) as f32 * share.abs()).ceil());
        (pan + if share < 0.0 { -steps } else { steps }).clamp(self.pans.start, self.pans.end - 1)
    }
}

/// The run so far if it can be fitted, and else the part around the current step, with a cursor on it.
pub fn around(frame: &Frame, view: View) -> Diagram {
    let (now, end) = (frame.number(), frame.chart.steps());
    let view = View { until: view.until.clamp(now, end), ..view };
    let blame = view.why.and_then(|property| frame.blame(property));
    let witnessed = blame.as_ref().filter(|it| it.chain.witnesses.iter().all(|(_, step)| step.is_some()));
    let home = witnessed.and_then(|it| it.chain.witnessed()).unwrap_or(view.until);
    let reach = if view.future { end } else { view.until };
    let aim = home.saturating_add_signed(view.pan as isize).min(reach);

    let most = STEPS_EACH * usize::from(frame.setup().processes);
    let before = if view.pan == 0 { aim.min(now) } else { aim }.saturating_sub(most) / (most / 4) * (most / 4);
    let last = end.min(aim + most);
    let mut layout = Layout::new(frame, view.focus, before, last, 0.0);
    // A witness that only waits is marked after the run.
    let spare = if blame.is_some() && witnessed.is_none() { 40.0 } else { 0.0 };
    let room = view.size.x - GUTTER - 4.0 - spare;
    let least = if view.squeezes || blame.is_some() { TIGHT_HOP } else { SHORT_HOP };
    // A run that has room as a whole keeps one scale from its first step to its last.
    let may_fit = before == 0 && last >= view.until;
    if !(may_fit && (last == end && layout.fit(end, room, EASY_HOP) || layout.fit(view.until, room, least))) {
        let compact =
            (may_fit && view.squeezes && blame.is_none()).then(|| Layout::new(frame, view.focus, 0, view.until, 0.0));
        let compact = compact.and_then(|mut compact| {
            compact.compact();
            compact.fit(view.until, room, LEAST_HOP).then_some(compact)
        });
        match compact {
            Some(compact) => layout = compact,
            None => layout.place(if blame.is_some() { SHORT_HOP } else { EASY_HOP }),
        }
    }
    // The current step stays in view, even if its process lags behind the others.
    let lagging = layout.event(now).filter(|_| view.pan == 0 && blame.is_none()).map_or(f32::MAX, |it| it.x - 20.0);
    let left = (layout.length(aim) - room).min(lagging).max(0.0);
    let window = left..left + room + spare;

    let events = layout.events.iter().filter(|event| event.x <= window.end && event.x + event.width >= left).collect();
    let wires = layout.wires.iter().filter(|wire| layout.reaches(wire, frame, view.until) >= left).collect();
    let mut painter = Painter::new(frame, view, &layout, window.clone(), events, wires);
    painter.blame = blame;
    let bars = Bars::of(frame, &layout);
    painter.paint(&bars, true);
    // Before the step that first reaches the right edge, scrolling would change nothing.
    let filled = layout.events.iter().rfind(|event| before == 0 && layout.length(event.number) <= room);
    let earliest = filled.map_or(0, |event| event.number);
    let pans =
        if earliest >= reach { 0..1 } else { earliest.min(home) as i32 - home as i32..(reach - home) as i32 + 1 };
    let Painter { drawing, travelling, replies, targets, .. } = painter;
    Diagram { drawing, travelling, replies, targets, pans, bars: bars.all }
}
