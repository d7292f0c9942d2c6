//! One process from the inside, as the book draws it: a box for each module, laid out from `Uses`, and the events of
//! one step, numbered, on the arrows between them. No words cover a box, an arrow or other words.

mod boxes;
mod events;
mod labels;
mod plan;

use events::Hop;
pub use events::Way;
use labels::Wanted;
use plan::Place;

use super::Frame;
use super::drawing::{Point, Rect, point};
use super::text::{Rich, and, width};
use super::wording::{Trace, Viewer};
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Stack};
use crate::model::{Address, Effect, ProcessId, Value};

/// The size of all its type.
const TYPE: f32 = 14.0;
const GROUND: f32 = 24.0;
const MARGIN: f32 = 4.0;
/// The least room for one share of the plan, for one row with the gap above it, and for one member of a family.
const SHARE: f32 = 74.0;
const ROW: f32 = 72.0;
const MEMBER: f32 = 104.0;
const MOST_MEMBERS: usize = 3;
/// How many of a process's steps are looked through for the one that mattered.
const MOST_STEPS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Inside {
    /// No smaller than the room, and of its shape. A stack that needs more is to be scaled down.
    pub size: Point,
    pub heading: String,
    /// The step whose events these are.
    pub step: Option<usize>,
    /// Behind the members of each family that arrows meet as a whole.
    pub families: Vec<Rect>,
    /// From the top down, and last the one for all that is built in.
    pub boxes: Vec<ModuleBox>,
    pub arrows: Vec<Arrow>,
    pub notes: Vec<Note>,
    /// Each event in full, with where it comes from and where it goes.
    pub told: Vec<Rich>,
    /// Whether the notes say all of that.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModuleBox {
    pub rect: Rect,
    pub title: String,
    pub lines: Vec<Vec<Rich>>,
    /// If it ran, the number of the first event that it took part in, or 0.
    pub ran: Option<usize>,
    /// A family without members, or any module of a process that is down.
    pub is_absent: bool,
}

/// A straight piece of the way of one or more events, of which the first has this number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    pub from: Point,
    pub to: Point,
    pub is_up: bool,
    pub has_head: bool,
    pub number: usize,
}

/// An event's number and its words.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub number: usize,
    pub way: Way,
    pub at: Point,
    /// The ends of its arrow.
    pub from: Point,
    pub to: Point,
    pub label: Rect,
    pub lines: Vec<Rich>,
    is_whole: bool,
}

impl Arrow {
    pub fn rect(&self) -> Rect {
        let span = self.to - self.from;
        Rect { centre: self.from.towards(self.to, 0.5), size: point(span.x.abs().max(2.0), span.y.abs().max(2.0)) }
    }
}

/// Of the steps that a process took after `since`, the latest of those that did the most. Otherwise its latest.
pub fn step_that_mattered(frame: &Frame, p: ProcessId, since: usize) -> Option<usize> {
    let latest = frame.chart.last_step_of(p, frame.number())?;
    let weight = |number: usize| {
        let step = &frame.run.steps()[number - 1];
        let tells = step.effects.iter().any(|effect| matches!(effect, Effect::Indicate(_)));
        [!step.is_idle, !step.effects.is_empty(), tells].iter().rposition(|&it| it)
    };
    let (mut best, mut at) = (latest, latest);
    for _ in 0..MOST_STEPS {
        // What it did before a crash says nothing of how it stands now.
        let is_alive = |step: usize| !frame.run.steps()[step - 1].crashed();
        match frame.chart.last_step_of(p, at - 1) {
            Some(step) if step > since && is_alive(step) && frame.world().is_up(p) => at = step,
            _ => break,
        }
        best = if weight(at) > weight(best) { at } else { best };
    }
    Some(best)
}

/// The process as it stands in this frame, with the events of one of its steps.
pub fn of(frame: &Frame, p: ProcessId, step: Option<usize>, room: Point) -> Inside {
    let (viewer, places) = (frame.viewer(p), plan::of(frame.stack()));
    let trace = frame.chart.traces.of(frame, p, step.unwrap_or(0));
    let taken = step.map(|step| &frame.run.steps()[step - 1]);
    let hops = taken.map_or(Vec::new(), |taken| events::of(&trace, taken, p, viewer.reader));
    let rows = places.iter().map(|place| place.row + 1).max().unwrap_or(1);
    let size = room * (places[0].width * SHARE / room.x).max((rows as f32 * ROW + 50.0) / room.y).max(1.0);
    let mut layout = Layout { places, slots: Vec::new(), tops: Vec::new(), height: 0.0, size };
    layout.stack_rows(rows, &hops);
    layout.seat(&viewer, &hops);

    let is_up = frame.world().is_up(p);
    let heading = match step {
        _ if !is_up => format!("Inside {p}, which is down"),
        Some(step) => format!("Inside {p}, step {step}"),
        None => format!("Inside {p}"),
    };
    let mut boxes: Vec<ModuleBox> = layout.slots.iter().map(|slot| slot.drawn(is_up, &viewer, &trace, &hops)).collect();
    let (rect, title) = (layout.ground(), built_in(frame.stack()));
    boxes.push(ModuleBox { rect, title, lines: Vec::new(), ran: None, is_absent: false });
    let has_others = |layer: &u8| {
        let is_pooled =
            |hop: &Hop| hop.is_pooled && [&hop.upper, &hop.lower].into_iter().flatten().any(|it| it.layer == *layer);
        layout.members(*layer).count() > 1 && (layout.place(*layer).well.is_some() || hops.iter().any(is_pooled))
    };
    let families: Vec<Rect> = (0..layout.places.len() as u8).filter(has_others).map(|it| layout.whole(it)).collect();

    let written = point(width(&heading, TYPE) + 2.0 * MARGIN, 20.0);
    let mut obstacles: Vec<Rect> = boxes.iter().map(|it| it.rect).chain(families.iter().copied()).collect();
    obstacles.push(Rect { centre: written * 0.5, size: written });
    let attempt = |bent, lanes| {
        let wanted: Vec<Wanted> = hops.iter().map(|hop| layout.route(hop, bent, lanes, written.x, &viewer)).collect();
        labels::place(&wanted, &obstacles, size)
    };
    let mut best = attempt(true, LANES[0]);
    for nth in 1..2 * LANES.len() {
        let (bent, lanes) = (nth < LANES.len(), LANES[nth % LANES.len()]);
        if best.cost >= if nth == 1 { 1 } else { labels::CUT } {
            best = Some(attempt(bent, lanes)).filter(|other| other.cost < best.cost).unwrap_or(best);
        }
    }
    let is_cut = trace.crossings.len() >= Trace::MOST_CROSSINGS;
    let mut told: Vec<Rich> = hops.iter().map(|hop| tell(hop, &viewer)).collect();
    told.extend(is_cut.then(|| "and more, which are not listed".into()));
    let is_complete = best.notes.len() == told.len() && best.notes.iter().all(|note| note.is_whole);
    Inside { size, heading, step, families, boxes, arrows: best.arrows, notes: best.notes, told, is_complete }
}

/// "Links, failure detector and disk".
fn built_in(stack: &Stack) -> String {
    let is_detector = |it: &Below| matches!(it, Below::BuiltIn(BuiltIn::PerfectDetector | BuiltIn::EventualDetector));
    let has_detector = stack.layers.iter().flat_map(|layer| &layer.below).any(is_detector);
    let parts = [("Links", true), ("failure detector", has_detector), ("disk", stack.is_logged)];
    and(&parts.iter().filter(|part| part.1).map(|part| part.0.into()).collect::<Vec<_>>())
}

/// "c.2 to tob: Decide {b, c}".
fn tell(hop: &Hop, viewer: &Viewer) -> Rich {
    let name = |end: &Option<Address>, otherwise: &str| {
        end.as_ref().map_or(otherwise.into(), |module| {
            boxes::title(module.layer, Some(module).filter(|_| !hop.is_pooled), 0.0, viewer)
        })
    };
    let (upper, lower) = (name(&hop.upper, "the application"), name(&hop.lower, ""));
    let event = labels::line(&[&hop.name, &hop.value(), &hop.tail]);
    match hop.way {
        Way::Up if hop.lower.is_none() => format!("{upper} gets {event}"),
        Way::Down if hop.lower.is_none() => format!("{upper} sends {event}"),
        Way::Store => format!("{upper} stores {}", hop.value()),
        Way::Up => format!("{lower} to {upper}: {event}"),
        Way::Down => format!("{upper} to {lower}: {event}"),
    }
}

/// The box of one module, or of a family that has no member.
struct Slot {
    layer: u8,
    module: Option<Address>,
    rect: Rect,
}

impl Slot {
    fn drawn(&self, is_up: bool, viewer: &Viewer, trace: &Trace, hops: &[Hop]) -> ModuleBox {
        let (rect, room) = (self.rect, self.rect.size.x - 5.0);
        let lines = match &self.module {
            _ if !is_up => Vec::new(),
            Some(module) => boxes::lines(module, room, if rect.size.y > 50.0 { 2 } else { 1 }, viewer, trace),
            None => vec![vec!["none yet".into()]],
        };
        let has_run = trace.step > 0 && trace.firings.iter().any(|it| Some(&it.start.module) == self.module.as_ref());
        let first = hops.iter().position(|hop| hop.upper == self.module || hop.lower == self.module);
        ModuleBox {
            rect,
            title: boxes::title(self.layer, self.module.as_ref(), room, viewer),
            lines,
            ran: (has_run && (is_up || first.is_some())).then(|| first.map_or(0, |index| index + 1)),
            is_absent: !is_up || self.module.is_none(),
        }
    }
}

/// Where the arrows up and down lie within the width of a box. The first that leaves room for all words is taken.
#[derive(Clone, Copy)]
enum Lanes {
    Apart,
    /// From −1 at the left to 1 at the right.
    Together(f32),
}

const LANES: [Lanes; 6] = {
    use Lanes::{Apart, Together};
    [Together(0.0), Apart, Together(-0.5), Together(0.5), Together(-1.0), Together(1.0)]
};

struct Layout {
    places: Vec<Place>,
    slots: Vec<Slot>,
    /// Of each row's boxes, which are all of one height.
    tops: Vec<f32>,
    height: f32,
    size: Point,
}

impl Layout {
    fn place(&self, layer: u8) -> Place {
        self.places[usize::from(layer)]
    }

    fn members(&self, layer: u8) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(move |slot| slot.layer == layer)
    }

    fn ground(&self) -> Rect {
        let size = point(self.size.x - 2.0 * MARGIN, GROUND);
        Rect { centre: point(self.size.x / 2.0, self.size.y - 2.0 - GROUND / 2.0), size }
    }

    /// All the room of a layer.
    fn whole(&self, layer: u8) -> Rect {
        let (place, share) = (self.place(layer), self.size.x / self.places[0].width);
        let centre = point((place.left + place.width / 2.0) * share, self.tops[place.row] + self.height / 2.0);
        Rect { centre, size: point(place.width * share - 2.0 * MARGIN, self.height) }
    }

    /// The gaps between the rows are alike, unless one has more events than two to hold on one arrow.
    fn stack_rows(&mut self, rows: usize, hops: &[Hop]) {
        self.height = if self.size.y / rows as f32 > 150.0 { 58.0 } else { 40.0 };
        let row = |end: &Option<Address>| end.as_ref().map(|module| self.place(module.layer).row);
        let ends = |hop: &Hop| (row(&hop.upper).map_or(0, |row| row + 1), row(&hop.lower).unwrap_or(rows));
        let weight = |gap: usize| {
            let within =
                |is_up| hops.iter().filter(|hop| ends(hop) == (gap, gap) && (hop.way == Way::Up) == is_up).count();
            // Only one shared module stands in the lowest row of a deep stack, and few events pass there.
            let usual = if gap == 0 || rows > 3 && gap + 1 >= rows { 1 } else { 2 };
            within(true).max(within(false)).clamp(usual, 4) as f32 + 0.5
        };
        let weights: Vec<f32> = (0..=rows).map(weight).collect();
        let unit = (self.size.y - 2.0 - GROUND - rows as f32 * self.height) / weights.iter().sum::<f32>();
        let mut y = 0.0;
        for weight in &weights[..rows] {
            self.tops.push(y + weight * unit);
            y += weight * unit + self.height;
        }
    }

    /// Of a family, the members that the step touched have the first claim to a box, and then the latest.
    fn seat(&mut self, viewer: &Viewer, hops: &[Hop]) {
        let stack = &viewer.reader.wording.setup.stack;
        for (it, layer) in stack.layers.iter().zip(0..) {
            let (whole, mut modules) = (self.whole(layer), Vec::<Address>::new());
            let is_row = it.is_family && stack.families_of(layer) == 1;
            let touched = hops.iter().rev().flat_map(|hop| [&hop.upper, &hop.lower]).flatten();
            let mut candidates: Vec<Address> = touched.filter(|module| module.layer == layer).cloned().collect();
            let most = match is_row {
                true => ((whole.size.x / MEMBER) as usize).clamp(1, MOST_MEMBERS),
                false => {
                    1 + usize::from(whole.size.x > 1.3 * MEMBER && candidates.iter().any(|it| *it != candidates[0]))
                }
            };
            let user = it.above.and_then(|(above, port)| Some((self.members(above).last()?.module.as_ref()?, port)));
            match user {
                Some((user, port)) if it.is_family => {
                    let member =
                        |key: &Value| Address { layer, keys: [&user.keys[..], std::slice::from_ref(key)].concat() };
                    candidates.extend(viewer.reader.process.latest_members(user, port).take(most).map(member));
                }
                Some((user, _)) => candidates.push(Address { layer, keys: user.keys.clone() }),
                None => candidates.extend(it.above.is_none().then_some(Address { layer, keys: Vec::new() })),
            }
            for module in candidates {
                if modules.len() < most && !modules.contains(&module) {
                    modules.insert(modules.partition_point(|other| *other < module), module);
                }
            }
            let count = modules.len().max(1);
            // Members that share the arrows beneath them stand clear of the lower edge of their family.
            let inset = if count > 1 && self.place(layer).well.is_some() { 5.0 } else { 0.0 };
            let pitch = (whole.size.x + 2.0 * MARGIN) / count as f32;
            for index in 0..count {
                let centre =
                    point(whole.corner().x - MARGIN + (index as f32 + 0.5) * pitch, whole.centre.y - inset / 2.0);
                let rect = Rect { centre, size: point(pitch - 2.0 * MARGIN, self.height - inset) };
                self.slots.push(Slot { layer, module: modules.get(index).cloned(), rect });
            }
        }
    }

    /// With `bent`, an arrow that meets a family from beneath goes on along its edge to the member.
    fn route(&self, hop: &Hop, bent: bool, lanes: Lanes, heading: f32, viewer: &Viewer) -> Wanted {
        // An arrow that does not end at a module's own box says which member it means.
        let mut unseated = None;
        let mut seat = |module: &Address, is_underside: bool| {
            let is_pooled = hop.is_pooled && !module.keys.is_empty();
            let is_shared =
                is_underside && self.place(module.layer).well.is_some() && self.members(module.layer).count() > 1;
            let own = self
                .members(module.layer)
                .find(|slot| slot.module.as_ref() == Some(module) && !is_shared && !is_pooled);
            if own.is_none() {
                unseated = Some(module.clone());
            }
            own.map_or(self.whole(module.layer), |slot| slot.rect)
        };
        let (upper, lower) =
            (hop.upper.as_ref().map(|it| seat(it, true)), hop.lower.as_ref().map(|it| seat(it, false)));
        let is_up = hop.way == Way::Up;
        let across = |left: f32, wide: f32| {
            let reach = (wide / 2.0 - 14.0).clamp(11.0, 110.0);
            let (up, down) = match lanes {
                Lanes::Apart => (-reach, reach),
                Lanes::Together(shift) => (shift * (reach - 11.0) - 11.5, shift * (reach - 11.0) + 11.5),
            };
            left + wide / 2.0 + if is_up { up } else { down }
        };
        let layer = |end: &Option<Address>| end.as_ref().map(|module| module.layer);
        let top = upper.map_or(2.0, |rect| rect.corner().y + rect.size.y);
        let (mut bottom, mut side) = (lower.unwrap_or(self.ground()).corner().y, None);
        let x = match (upper, lower) {
            (Some(upper), Some(lower))
                if layer(&hop.lower).and_then(|it| self.place(it).parent) != layer(&hop.upper) =>
            {
                // A shared module lies within the width of its first user only, so the others reach it from the side.
                let towards = if lower.centre.x < upper.centre.x { -1.0 } else { 1.0 };
                bottom = lower.centre.y + if is_up { -6.0 } else { 6.0 };
                side = Some(point(lower.centre.x - towards * lower.size.x / 2.0, bottom));
                upper.centre.x + towards * (upper.size.x / 2.0 - if is_up { 12.0 } else { 34.0 })
            }
            (Some(_), Some(lower)) => across(lower.corner().x, lower.size.x),
            (Some(upper), None) => {
                let well = layer(&hop.upper).and_then(|it| self.place(it).well);
                across(
                    upper.corner().x,
                    well.map_or(upper.size.x, |well| well * self.size.x / self.places[0].width - MARGIN),
                )
            }
            (None, _) => (self.size.x / 2.0).max(heading + 30.0) + if is_up { 12.0 } else { -12.0 },
        };
        let own =
            hop.upper.as_ref().and_then(|module| self.slots.iter().find(|slot| slot.module.as_ref() == Some(module)));
        let mut path = vec![point(x, top)];
        if let Some(Slot { rect, .. }) = own.filter(|slot| bent && !hop.is_pooled && Some(slot.rect) != upper) {
            let reach = rect.size.x / 2.0 - if is_up { 12.0 } else { 26.0 };
            let (nearest, edge) =
                (x.max(rect.centre.x - reach).min(rect.centre.x + reach), rect.corner().y + rect.size.y);
            if (x - rect.centre.x).abs() > rect.size.x / 2.0 - 6.0 {
                let level = top + if is_up { 7.0 } else { 3.0 };
                path = vec![point(nearest, edge), point(nearest, level), point(x, level)];
            } else {
                path[0].y = edge;
            }
        }
        let (high, low) = (point(x, top), point(x, bottom));
        let (from, to) = if is_up { (low, high) } else { (high, low) };
        path.extend([low].into_iter().chain(side));
        if is_up {
            path.reverse();
        }
        let member = unseated.filter(|_| !hop.is_pooled).map_or(String::new(), |it| viewer.reader.membership(&it));
        let [value, tail] = hop.rest();
        let words = [member + &hop.name, value, tail];
        Wanted { words, way: hop.way, path, from, to }
    }
}
