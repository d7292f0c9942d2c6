//! The labels of arrows and stores: one for a fan, and one for a set of like replies.
//!
//! A label covers no mark, arrowhead or other label, and of the places beside its arrows it takes the one that the
//! fewest lines cross. It gets shorter where room is short, and is left out where there is none. Labels are placed for
//! the end of the move under way, so they keep their places from wave to wave.

use std::rc::Rc;

use super::arrows::Course;
use super::layout::Wire;
use super::marks::{Mark, TEXT};
use super::painter::{GUTTER, Painter};
use crate::model::{Message, ProcessId, Value};
use crate::scene::chart::decided_in;
use crate::scene::drawing::{Ink, Point, Rect, point};
use crate::scene::palette::tag;
use crate::scene::text::{clipped, width};
use crate::scene::wording::{Label, Reader, hue};
use crate::scene::{Fate, Palette, disk};

const HEIGHT: f32 = 14.0;
/// Of the latest fans and stores in view, one is looked at for each so many units of width, and of those that matter
/// most, one is tried. More would find no room. Only a few arrows of each are tried.
const LOOKED_AT: f32 = 11.0;
const TRIED: f32 = 20.0;
const MOST_COURSES: usize = 4;
/// What a place costs for each line that crosses it, and a wording for each that is longer.
const CROSSING: f32 = 10.0;
const SHORTENING: f32 = 7.0;

/// Those that matter most are placed first, and may cross more lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It is leading, and carries a proposal or an entry.
    Telling,
    /// It led to an outcome, a store or another message, or has yet to arrive.
    Leading,
    Plain,
    Store,
    /// It changed nothing, is sent again, or has a neighbour that says the same.
    Minor,
}

/// What one label speaks for.
struct Subject<'a> {
    /// Its first message. A mark has none.
    wire: Option<&'a Wire<'a>>,
    /// The step from which it is on show.
    step: usize,
    /// Longest first.
    wordings: Vec<String>,
    /// What a question says instead.
    blank: String,
    /// The points at which its arrows start, and those arrows.
    origins: Vec<Point>,
    courses: Vec<Course>,
    is_reply: bool,
    rank: Rank,
}

impl Subject<'_> {
    fn of_a_mark(step: usize, wordings: Vec<String>, blank: String, at: Point, rank: Rank) -> Self {
        Self { wire: None, step, wordings, blank, origins: vec![at], courses: Vec::new(), is_reply: false, rank }
    }
}

impl<'a> Painter<'a> {
    pub(super) fn labels(&mut self) {
        let mut subjects = self.fans();
        self.stores(&mut subjects);
        self.late_decisions(&mut subjects);
        let mut tries = self.most(TRIED);
        for rank in [Rank::Telling, Rank::Leading, Rank::Plain, Rank::Store, Rank::Minor] {
            for subject in subjects.iter().rev().filter(|subject| subject.rank == rank).take(tries) {
                tries -= 1;
                if let Some((rect, wording, is_crossed)) = self.best_place(subject) {
                    self.taken.push(Rect { size: rect.size + point(8.0, 0.0), ..rect });
                    self.write(subject, rect, wording, is_crossed);
                }
            }
        }
    }

    fn most(&self, units_each: f32) -> usize {
        (self.view.size.x / units_each) as usize
    }

    fn write(&mut self, subject: &Subject, rect: Rect, wording: &str, is_crossed: bool) {
        if subject.step > self.frame.number() || self.passing.iter().any(|it| it.overlaps(rect)) {
            return;
        }
        let ink = subject.wire.map_or(Ink::Text, |wire| self.ink(wire));
        let text = if self.is_question == Some(true) { &subject.blank } else { wording };
        let is_reply = subject.wire.is_some_and(|wire| self.is_reply(wire));
        let drawing = if is_reply { &mut self.replies[1] } else { &mut self.drawing };
        if text.is_empty() {
            return;
        }
        if is_crossed {
            drawing.shape(Rect { size: point(width(text, TEXT.into()), HEIGHT), ..rect }, 3.0, Ink::Paper, None);
        }
        drawing.text(rect.centre, text, TEXT, ink);
    }

    fn fans(&self) -> Vec<Subject<'a>> {
        let (until, in_flight) = (self.view.until, self.in_flight(self.view.until));
        let is_one_fan = |one: &&Wire, other: &&Wire| {
            Rc::ptr_eq(&one.envelope.message, &other.envelope.message) && one.envelope.step == other.envelope.step
        };
        let mut fans = Vec::new();
        for fan in self.wires.chunk_by(is_one_fan).rev() {
            let lit = |wire: &&Wire| self.course(wire, until, in_flight).filter(|it| !self.is_faded(wire, it.fate));
            let courses: Vec<Course> = fan.iter().filter_map(lit).collect();
            fans.extend((!courses.is_empty()).then_some((fan, courses)));
            if fans.len() >= self.most(LOOKED_AT) {
                break;
            }
        }
        let mut subjects: Vec<Subject> = Vec::new();
        while let Some((fan, courses)) = fans.pop() {
            let (wire, first) = (fan[0], courses[0]);
            let (wordings, blank) = self.wordings(wire);
            let rank = courses.iter().map(|it| self.rank(wire, it.fate)).fold(Rank::Minor, Rank::min);
            let has_a_value = hue(&wire.envelope.message, self.frame.palette()).is_some();
            let rank = if rank == Rank::Leading && has_a_value { Rank::Telling } else { rank };
            let (step, is_reply) = (wire.envelope.step as usize, fan.len() == 1 || wire.envelope.repeat);
            let origins = first.origin.into_iter().collect();
            let mut subject = Subject { wire: Some(wire), step, wordings, blank, origins, courses, is_reply, rank };
            let is_like = |other: &&mut Subject| {
                other.wordings == subject.wordings
                    && other.wire.is_some_and(|it| (it.x - wire.x).abs() < self.layout.hop * 0.6)
            };
            let goes_along =
                |other: &Subject| other.wire.is_some_and(|it| it.envelope.link.to == wire.envelope.link.to);
            match subjects.iter_mut().rfind(is_like) {
                Some(like) if is_reply && like.is_reply && (goes_along(like) || wire.envelope.repeat) => {
                    like.origins.append(&mut subject.origins);
                    like.courses.append(&mut subject.courses);
                    like.rank = like.rank.min(rank);
                    continue;
                }
                Some(like) if like.rank <= rank => subject.rank = Rank::Minor,
                Some(like) => like.rank = Rank::Minor,
                None => {}
            }
            subjects.push(subject);
        }
        subjects
    }

    fn rank(&self, wire: &Wire, fate: Option<Fate>) -> Rank {
        match fate {
            Some(Fate::Delivered(step)) => match &self.frame.run.steps()[step - 1] {
                taken if !taken.effects.is_empty() => Rank::Leading,
                taken if taken.is_idle && (wire.envelope.repeat || self.wires.len() > 40) => Rank::Minor,
                _ => Rank::Plain,
            },
            _ if wire.envelope.repeat => Rank::Minor,
            Some(Fate::Dropped(_) | Fate::Vanished(_)) => Rank::Plain,
            None => Rank::Leading,
        }
    }

    /// A message's names, and the one that tells nothing of its values.
    fn wordings(&self, wire: &Wire) -> (Vec<String>, String) {
        let sender = self.layout.event(wire.envelope.step as usize).map(|event| event.step);
        if wire.envelope.repeat && sender.is_some_and(|step| step.sent.len() > MOST_COURSES) {
            return (vec!["sent again".into()], "sent again".into());
        }
        let (message, palette) = (&*wire.envelope.message, self.frame.palette());
        let (whole, within) = (Label::of(message, palette).short, Reader::blank(palette).membership(&message.module));
        // What comes before the message's own name says which instance or epoch it belongs to.
        let mut own = whole.as_str();
        for word in within.split_inclusive(' ') {
            own = own.strip_prefix(word).unwrap_or(own);
        }
        // The strip above may say so already.
        let strip =
            self.rounds.iter().rfind(|(x, _)| *x <= wire.x.max(self.window.start)).zip(palette.wording().unit(0));
        let said = strip.map_or(String::new(), |((_, round), unit)| format!("{}{round} ", unit.sign));
        let prefix = &whole[..whole.len() - own.len()];
        let prefix = prefix.strip_prefix(&said).unwrap_or(prefix);
        let kind = kind(message, palette).unwrap_or_default();
        // A tuple says more than its tag, and so does a set where the label has no tag anyway.
        let values = own.split_once(' ').map_or("", |(_, rest)| rest);
        let values =
            if values.starts_with('(') || values.starts_with('{') && !own.starts_with(kind) { values } else { "" };
        let mut wordings = vec![format!("{prefix}{own}")];
        for shorter in [own, values, kind] {
            if !shorter.is_empty() && wordings.iter().all(|it| it.len() > shorter.len()) {
                wordings.push(shorter.into());
            }
        }
        (wordings, kind.into())
    }

    fn stores(&self, subjects: &mut Vec<Subject>) {
        let is_lit = |step| step <= self.view.until && !self.is_beside_the_point(step);
        for event in self.events.iter().rev().filter(|event| is_lit(event.number)) {
            for (mark, stretch) in &event.marks {
                let (Mark::Store(record), Some(p)) = (mark, event.lane) else { continue };
                let Some(rect) = self.rect(event.x + stretch.start..event.x + stretch.end, p) else { continue };
                if subjects.len() >= self.most(LOOKED_AT) {
                    return;
                }
                let (kind, ..) = disk::describe(record, self.frame.palette());
                let wordings = vec![format!("store {}", clipped(&kind.to_ascii_lowercase(), 14)), "store".into()];
                subjects.push(Subject::of_a_mark(event.number, wordings, "store".into(), rect.centre, Rank::Store));
            }
        }
    }

    /// A decision that lies under a round which its process never reached says which it was made in.
    fn late_decisions(&self, subjects: &mut Vec<Subject>) {
        let Some(unit) = self.frame.palette().wording().unit(0) else { return };
        for event in self.events.iter().filter(|it| it.number <= self.view.until) {
            let (Some(round), Some(rect), Some(end)) =
                (decided_in(event.step), self.extent(event), event.outcomes_end())
            else {
                continue;
            };
            if self.rounds.iter().any(|&(x, above)| x < end && above > round) && !self.is_beside_the_point(event.number)
            {
                let blank = format!("in {}{round}", unit.sign);
                let wordings = vec![format!("in {} {round}", unit.name), blank.clone()];
                subjects.push(Subject::of_a_mark(event.number, wordings, blank, rect.centre, Rank::Telling));
            }
        }
    }

    /// Its room, its wording, and whether any line crosses it there.
    fn best_place<'s>(&self, subject: &'s Subject) -> Option<(Rect, &'s str, bool)> {
        let ends =
            subject.courses.iter().flat_map(|course| [course.from, course.to]).chain(subject.origins.iter().copied());
        let (left, right) = ends.fold((f32::MAX, f32::MIN), |(left, right), at| (left.min(at.x), right.max(at.x)));
        let reach = width(&subject.wordings[0], TEXT.into()).max(width(&subject.blank, TEXT.into())) + 24.0;
        let is_near = |from: f32, to: f32| from <= right + reach && to >= left - reach;
        let lines: Vec<_> = self.lines.iter().filter(|(from, to)| is_near(from.x, to.x)).collect();
        let taken: Vec<_> = self.taken.iter().filter(|it| is_near(it.corner().x, it.corner().x + it.size.x)).collect();

        let mut limit = CROSSING
            * match subject.rank {
                Rank::Telling => 4.9,
                Rank::Leading | Rank::Plain => 3.9,
                Rank::Store | Rank::Minor => 1.9,
            };
        let mut best = None;
        for (index, wording) in subject.wordings.iter().enumerate() {
            let least = if self.is_question.is_some() { width(&subject.blank, TEXT.into()) } else { 0.0 };
            let size = point(width(wording, TEXT.into()).max(least) + 2.0, HEIGHT);
            // One that is much wider than a hop would take its neighbours' room.
            let is_last = index + 1 == subject.wordings.len();
            let bulk = if is_last { 0.0 } else { (size.x - 2.0 * self.layout.hop - 30.0).max(0.0) / 2.0 };
            let is_bare = subject.rank == Rank::Telling && index > 0 && *wording == subject.blank;
            let handicap = bulk + SHORTENING * if is_bare { 5.0 } else { index as f32 };
            self.places(subject, size, &mut |centre, cost| {
                let centre =
                    point(centre.x.min(self.view.size.x - size.x / 2.0).max(GUTTER - 4.0 + size.x / 2.0), centre.y);
                let (rect, mut cost) = (Rect { centre, size }, cost + handicap);
                let is_inside = centre.y - HEIGHT / 2.0 >= self.top && centre.y + HEIGHT / 2.0 <= self.view.size.y;
                if cost >= limit || !is_inside || size.x > self.view.size.x - GUTTER || self.is_on_a_lane(centre.y) {
                    return;
                }
                if taken.iter().any(|it| it.overlaps(rect)) {
                    return;
                }
                let clear = cost;
                for _ in lines.iter().filter(|&&&(from, to)| rect.is_crossed(from, to)) {
                    cost += CROSSING;
                    if cost >= limit || subject.rank == Rank::Store {
                        return;
                    }
                }
                (limit, best) = (cost, Some((rect, wording.as_str(), cost > clear)));
            });
        }
        best
    }

    fn is_on_a_lane(&self, y: f32) -> bool {
        let first = self.at(0.0, ProcessId::FIRST).y;
        let nearest =
            ((y - first) / self.lane_height).round().min(f32::from(self.frame.setup().processes - 1)).max(0.0);
        (first + nearest * self.lane_height - y).abs() < HEIGHT / 2.0 + 3.0
    }

    /// Offers each place for a label's centre, with what it costs to be there and not at the best.
    fn places(&self, subject: &Subject, size: Point, offer: &mut dyn FnMut(Point, f32)) {
        let (near, far) = (HEIGHT / 2.0 + 5.0, self.mark_height() / 2.0 + HEIGHT / 2.0 + 2.5);
        let edge = size.x / 2.0;
        for &origin in subject.origins.iter().rev().take(MOST_COURSES) {
            for side in [-1.0, 1.0] {
                // Between two lines, a label must be plainly nearer to its own.
                let beyond = origin.y + side * self.lane_height;
                let is_outside = !self.is_on_a_lane(beyond);
                let rows = [(far, 0.0), (near, 0.5), (near + HEIGHT + 1.0, 6.0)];
                for (rise, cost) in rows.into_iter().filter(|(rise, _)| is_outside || *rise < self.lane_height * 0.45) {
                    for (shift, aside) in
                        [(0.0, 0.0), (edge - 8.0, 1.0), (8.0 - edge, 2.0), (edge + 8.0, 5.0), (-edge - 3.0, 6.0)]
                    {
                        // A mark has no arrow to say which label is its own.
                        if subject.wire.is_some() || aside < 3.0 && cost < 1.0 {
                            offer(
                                origin + point(shift, side * rise),
                                cost + aside + if is_outside { 0.0 } else { 2.0 },
                            );
                        }
                    }
                }
            }
        }
        for course in subject.courses.iter().take(MOST_COURSES) {
            for (share, cost) in [(0.22, 0.0), (0.35, 0.5), (0.5, 1.5), (0.65, 6.0), (0.78, 12.0)] {
                // Astride its own arrow, which counts as a line that crosses it.
                offer(course.from.towards(course.to, share), cost - 1.0);
            }
            if course.fate.is_none() || matches!(course.fate, Some(Fate::Dropped(_))) {
                offer(course.to + point(edge + 7.0, 0.0), 7.0);
            }
        }
    }
}

/// The tag of a message, or of the one that it wraps. A value that only looks like a tag is none.
fn kind<'a>(message: &'a Message, palette: &Palette) -> Option<&'a str> {
    let wrapped = std::iter::successors(Some(&message.body), |value| match value {
        Value::Sequence(parts) => parts.iter().next_back(),
        _ => None,
    });
    let is_own = |value: &&Value| matches!(value, Value::Sequence(parts) if parts.get(0).is_some_and(|it| palette.hue(it).is_none()));
    wrapped.filter(is_own).filter_map(tag).last()
}
