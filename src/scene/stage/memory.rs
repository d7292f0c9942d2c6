//! What the stage needs of a run's past. A process forgets whom it counted when it crashes or moves on, so the steps
//! that may have completed a count are noted as the run grows, and the few that are on show are taken again.

use std::cell::RefCell;
use std::rc::Rc;

use crate::interface::View;
use crate::model::{MAX_PROCESSES, ProcessId};
use crate::scene::drawing::Point;
use crate::scene::palette::tag;
use crate::scene::text::spans;
use crate::scene::wording::{Closed, Reader, Recount, Wording};
use crate::scene::{Focus, Frame};
use crate::sim::{Action, Link, Step};

/// So many steps' counts are kept, which is enough for a frame.
const MOST_KEPT: usize = 48;
/// How far back a list of steps is searched, and how many of those are taken again.
const MOST_SKIPPED: usize = 256;
const MOST_TAKEN: usize = 4;
/// So many of a process's steps are taken again to find out who is behind a number.
const MOST_RECOUNTED: usize = 48;

/// It is right only for one run, and for what is added to that run.
#[derive(Clone, Debug, Default)]
pub(in crate::scene) struct Memory {
    /// For each layer and variable that a quorum is counted in, the deliveries to it that had an effect.
    answers: Vec<((u8, usize), Vec<usize>)>,
    /// For each process, the steps in which it decided.
    decisions: [Vec<usize>; MAX_PROCESSES as usize],
    recounts: RefCell<Vec<(usize, Rc<Recount>)>>,
    /// The size of the stage that was last drawn, and where the chips of each link lay on it.
    pub(super) places: RefCell<(Point, Vec<(Link, Point)>)>,
}

impl Memory {
    pub fn note(&mut self, step: &Step, number: usize, wording: &Wording) {
        if let (Some(p), Some(_)) = (step.actor(), step.decision()) {
            self.decisions[p.index()].push(number);
        }
        let (Action::Deliver(..), Some(envelope), [_, ..]) = (&step.action, &step.message, &step.effects[..]) else {
            return;
        };
        let layer = envelope.message.module.layer;
        let outline = &wording.sheet(layer).outline;
        for counter in outline.counters.iter().filter(|counter| counter.is_quorum) {
            if outline.filled_by[counter.variable].as_deref().is_none_or(|it| tag(&envelope.message.body) == Some(it)) {
                let key = (layer, counter.variable);
                match self.answers.iter_mut().find(|(it, _)| *it == key) {
                    Some((_, steps)) => steps.extend((steps.last() != Some(&number)).then_some(number)),
                    None => self.answers.push((key, vec![number])),
                }
            }
        }
    }

    /// The latest step in which a process decided, by this one.
    pub(super) fn decided(&self, p: ProcessId, until: usize) -> Option<usize> {
        up_to(&self.decisions[p.index()], until).last().copied()
    }

    /// What was counted in this step, which is no later than the frame's.
    pub(super) fn recount(&self, frame: &Frame, number: usize) -> Rc<Recount> {
        let mut kept = self.recounts.borrow_mut();
        let known = kept.iter().position(|(step, _)| *step == number).map(|place| kept.remove(place).1);
        let recount = known.unwrap_or_else(|| take_again(frame, number).unwrap_or_default().into());
        kept.insert(0, (number, recount.clone()));
        kept.truncate(MOST_KEPT);
        recount
    }

    /// The quorums to show. One is the latest of all. Before it comes the latest that another
    /// process or another epoch had in the listing's last count, which is the one that it must not miss. In a
    /// register that is any count of another process, by preference one that is named after the value which it holds.
    pub(super) fn quorums(&self, frame: &Frame, focus: Focus) -> Vec<Closed> {
        let (now, steps, wording) = (frame.number(), frame.run.steps(), frame.palette().wording());
        let up = frame.world().up();
        let oldest = up.iter().map(|p| frame.world().host(p).round).min().unwrap_or(0);
        // With all messages out of the way, it is the majorities that are to be seen.
        let is_bare = focus == focus.showing(frame.stack(), 0);
        let focus = if is_bare { focus.showing(frame.stack(), u32::MAX) } else { focus };
        // Beneath a log, an instance is of interest until everyone has left it.
        let is_wanted = |&number: &usize| {
            steps[number - 1].message.as_ref().is_some_and(|envelope| {
                let key = envelope.message.module.keys.first().and_then(|key| key.ratio());
                let is_current = key.is_some_and(|(key, _)| key >= oldest.into() || focus.instance.is_some());
                focus.includes(&envelope.message, frame) && (is_current || wording.instances().is_none())
            })
        };
        let find = |(key, all): &((u8, usize), Vec<usize>), fits: &dyn Fn(&Closed) -> bool| {
            let recent = up_to(all, now).iter().rev().take(MOST_SKIPPED).copied();
            recent.filter(is_wanted).take(MOST_TAKEN).find_map(|number| {
                let all = &self.recount(frame, number).closed;
                let is_it = |it: &&Closed| (it.heard.module.layer, it.variable) == *key && it.heard.need.is_some();
                Some((
                    number,
                    all.iter()
                        .filter(is_it)
                        .rfind(|it| !it.name.is_empty() && !it.heard.is_nameless() && fits(it))?
                        .clone(),
                ))
            })
        };
        let all = self.answers.iter().filter_map(|list| find(list, &|_| true));
        let Some((_, latest)) = all.max_by_key(|(number, ..)| *number) else { return Vec::new() };
        let module = &latest.heard.module;
        let last = wording.sheet(module.layer).outline.counters.iter().rfind(|it| it.is_quorum);
        let list = self.answers.iter().find(|(key, _)| Some(*key) == last.map(|it| (module.layer, it.variable)));
        let is_rival = |it: &Closed| {
            let is_same_instance = wording.instances().is_none() || it.heard.module.keys.first() == module.keys.first();
            is_same_instance && (it.heard.by, &it.heard.module) != (latest.heard.by, module)
        };
        let earlier = if frame.setup().view() == View::Operations {
            let rivals = self.answers.iter().filter_map(|list| find(list, &is_rival));
            rivals.max_by_key(|(number, closed)| (spans(&closed.name).any(|(hue, _)| hue.is_some()), *number))
        } else {
            list.and_then(|list| find(list, &is_rival))
        };
        let is_another = |it: &Closed| (&it.name, it.heard.from) != (&latest.name, latest.heard.from);
        earlier.map(|(_, closed)| closed).filter(is_another).into_iter().chain([latest]).collect()
    }
}

fn up_to(steps: &[usize], until: usize) -> &[usize] {
    &steps[..steps.partition_point(|&step| step <= until)]
}

/// Where a listing counts in a number, the steps that led up to this one are taken too, back to the last crash at most.
fn take_again(frame: &Frame, number: usize) -> Option<Recount> {
    let steps = frame.run.steps();
    let (p, _) = steps[number - 1].actor().zip(steps[number - 1].input())?;
    let own = std::iter::successors(Some(number), |&later| {
        let is_unbroken = |it: &Step| !it.crashed() && !matches!(it.action, Action::Wipe(_));
        frame.chart.last_step_of(p, later - 1).filter(|&it| is_unbroken(&steps[it - 1]))
    });
    let own: Vec<usize> = own.take(if frame.palette().wording().has_tallies() { MOST_RECOUNTED } else { 1 }).collect();
    let first = *own.last()?;
    let earlier = (first != frame.number()).then(|| frame.run.moment_at(first - 1));
    let process = earlier.as_ref().unwrap_or(&frame.before).world.host(p).node.process.inside()?;
    // A suspicion that is only repeated never reaches the process.
    let is_given = |it: &&Rc<Step>| {
        it.suspicion.is_some() || !matches!(it.action, Action::Suspect { .. } | Action::Restore { .. })
    };
    let inputs = &mut own.iter().rev().map(|&number| &steps[number - 1]).filter(is_given).filter_map(|it| it.input());
    Some(Reader { process, ..Reader::blank(frame.palette()) }.recount(inputs))
}
