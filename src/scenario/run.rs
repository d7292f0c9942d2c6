//! One scene, played out: its steps, what its lines said along the way, and checkpoints for seeking.
//!
//! A run is played a slice at a time, so the caller decides how long to be busy. Giving it other
//! lines keeps all the steps of the lines that stay the same.

use std::cell::RefCell;
use std::rc::Rc;

use strum::VariantArray;

use super::schedule::Schedule;
use super::{Command, Expectation, Line, Note, Pace, Panel, Scene, Spot, limits};
use crate::check::{Moment, Property, Status};
use crate::sim::{Action, Setting, Settings, Step, World};

/// See [`Run::after`].
const EAGER_WORK: u64 = 20_000;
/// A budget for playing counts steps, and one that takes more work than this counts as several. Few ordinary ones do.
const WORK_OF_A_STEP: u64 = 6;

fn as_steps(work: u64) -> usize {
    (work / WORK_OF_A_STEP).max(1) as usize
}

const MOST_RECENT: usize = 6;
/// How many steps lie between two checkpoints, and so the most that a seek replays. A checkpoint keeps
/// a copy of whatever changes before the next, so they thin out in a long run or a crowded network.
fn checkpoint_interval(world: &World) -> usize {
    (world.steps / 256).max(world.network.len() / 32).clamp(64, 2048)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub text: Rc<str>,
    pub right: bool,
}

/// A `say` or `ask` line, with the lines that belong under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// An index into the scene's lines.
    pub line: usize,
    pub step: usize,
    pub text: Rc<str>,
    pub is_question: bool,
    pub choices: Vec<Choice>,
    pub spots: Vec<Spot>,
    /// What its own lines choose, and what holds for it once those of earlier captions are counted.
    pub chosen: Staging,
    pub staging: Staging,
}

/// What `panels` and `layer` lines say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Staging {
    pub panels: Option<Vec<Panel>>,
    pub layer: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// An index into the scene's lines.
    pub line: usize,
    pub step: usize,
    pub kind: RemarkKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// A log in `actual` ends at most [`limits::SURPLUS_ENTRIES`] past the expected one.
    Failed {
        expected: Expectation,
        actual: Expectation,
    },
    GaveUp,
    /// A listing met an error, after which no line is played.
    Stopped(String),
}

/// How a run stood when a line began.
#[derive(Clone, Debug)]
struct Mark {
    step: usize,
    settings: Settings,
    /// Some work is done by lines and not by steps, so replaying the steps does not restore it.
    work: u64,
    /// The size of the text up to the end of that line.
    bytes: usize,
    is_at_rest: bool,
}

/// How much of the file's limits earlier scenes have used up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Used {
    pub steps: usize,
    pub work: u64,
    pub bytes: usize,
}

#[derive(Clone, Debug)]
pub struct Run {
    scene: Scene,
    steps: Vec<Rc<Step>>,
    checkpoints: Vec<Rc<Moment>>,
    /// The moments last asked for, latest first, since the next is seldom far from them.
    recent: RefCell<Vec<Rc<Moment>>>,
    end: Moment,
    /// One for each line that has begun.
    marks: Vec<Mark>,
    schedule: Option<Schedule>,
    captions: Vec<Caption>,
    remarks: Vec<Remark>,
    /// Lines before this index that cannot happen are turned into comments, not refused.
    lenient_until: usize,
    has_started: bool,
}

impl Run {
    /// A run that has yet to be played.
    pub(super) fn new(scene: Scene) -> Self {
        Self { has_started: true, ..Self::from(Moment::new(scene.setup.clone()), scene) }
    }

    /// The same, for a scene that follows others whose starts have cost this much work. A listing's `Init` can be
    /// dear and a file can have many scenes, so past a point it is left to [`play`](Self::play), with its limits.
    pub(super) fn after(scene: Scene, spent: &mut u64) -> Self {
        if *spent > EAGER_WORK {
            return Self::from(Moment::unstarted(scene.setup.clone()), scene);
        }
        let run = Self::new(scene);
        *spent += run.used().work;
        run
    }

    fn from(end: Moment, scene: Scene) -> Self {
        let checkpoints = vec![Rc::new(end.clone())];
        Self {
            scene,
            steps: Vec::new(),
            checkpoints,
            recent: RefCell::default(),
            end,
            marks: Vec::new(),
            schedule: None,
            captions: Vec::new(),
            remarks: Vec::new(),
            lenient_until: 0,
            has_started: false,
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Step K is at index K − 1.
    pub fn steps(&self) -> &[Rc<Step>] {
        &self.steps
    }

    pub fn end(&self) -> &Moment {
        &self.end
    }

    pub fn captions(&self) -> &[Caption] {
        &self.captions
    }

    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// How things stood after this step, and after any settings that follow it.
    pub fn moment_at(&self, step: usize) -> Moment {
        if step >= self.steps.len() {
            return self.end.clone();
        }
        let mut recent = self.recent.borrow_mut();
        let mut nearest = &self.checkpoints[self.checkpoints_until(step) - 1];
        for known in recent.iter().filter(|known| known.world.steps <= step) {
            nearest = if known.world.steps > nearest.world.steps { known } else { nearest };
        }
        let (mut moment, known) = (Moment::clone(nearest), nearest.world.steps);
        self.steps[known..step].iter().for_each(|recorded| moment.replay(recorded));
        if known < step {
            recent.truncate(MOST_RECENT - 1);
            recent.insert(0, Rc::new(moment.clone()));
        }
        moment.world.configure(self.steps[step].settings.clone());
        moment
    }

    /// The index of the line that made this step, counted from 1.
    pub fn line_of(&self, step: usize) -> usize {
        self.marks.partition_point(|mark| mark.step < step).saturating_sub(1)
    }

    /// How many steps had been taken when the line at this index began.
    pub fn step_before(&self, line: usize) -> usize {
        self.marks.get(line).map_or(self.steps.len(), |mark| mark.step)
    }

    /// Whether it has been played to an outcome: messages have moved, and nothing more is due or no verdict is pending.
    pub fn is_settled(&self) -> bool {
        let is_judged = |&property: &Property| self.end.status(property) != Status::Pending;
        let is_done = self.end.world.later().is_empty() && Property::of(self.end.setup()).iter().all(is_judged);
        self.end.world.costs.communication_steps > 0 && (self.end.world.first_due().is_none() || is_done)
    }

    /// Whether it has begun and can go no further by itself, or is settled and no fault has since set something going.
    fn is_at_rest(&self) -> bool {
        let is_progress = |step: &Rc<Step>| {
            let is_taken_up = matches!(step.action, Action::Request(..)) && !step.is_idle;
            matches!(step.action, Action::Deliver(..)) || is_taken_up || !step.effects.is_empty()
        };
        let is_stuck = self.end.world.first_due().is_none();
        self.steps.last().is_some_and(|last| is_stuck || is_progress(last) && self.is_settled())
    }

    /// Whether the run had come to rest when the line at this index began to steer it, or at its end.
    pub fn was_at_rest_before(&self, line: usize) -> bool {
        self.marks.get(line).map_or_else(|| self.is_at_rest(), |mark| mark.is_at_rest)
    }

    /// The settings when the line at this index began.
    pub fn settings_before(&self, line: usize) -> Settings {
        self.marks.get(line).map_or(self.end.world.settings(), |mark| mark.settings.clone())
    }

    /// The scene as far as this step and no further. A command that went on past it is cut short.
    pub fn scene_until(&self, step: usize) -> Scene {
        if step >= self.steps.len() {
            return self.scene.clone();
        }
        let next = self.line_of(step + 1);
        let mut lines = self.scene.lines[..next].to_vec();
        match (step - self.step_before(next), &self.scene.lines[next].command) {
            (0, _) => {
                // An `interrupt` belongs to the step that it cuts short.
                while matches!(lines.last(), Some(Line { command: Some(Command::Set(Setting::Interrupt(..))), .. })) {
                    lines.pop();
                }
            }
            (taken, Some(Command::Advance(Pace::Steps(_)))) => {
                lines.push(Command::Advance(Pace::Steps(taken as u32)).into())
            }
            (taken, _) => lines.push(Command::Advance(Pace::Run(Some(taken as u32))).into()),
        }
        Scene { setup: self.scene.setup.clone(), lines }
    }

    pub(super) fn used(&self) -> Used {
        Used {
            steps: self.steps.len(),
            work: self.end.world.costs.work,
            bytes: self.marks.last().map_or(0, |mark| mark.bytes),
        }
    }

    pub(super) fn is_played(&self) -> bool {
        self.schedule.is_none() && self.marks.len() == self.scene.lines.len()
    }

    pub(super) fn push(&mut self, line: Line) {
        self.scene.lines.push(line);
    }

    /// From now on, skips the scene's present lines where they cannot happen.
    pub(super) fn be_lenient(&mut self) {
        self.lenient_until = self.scene.lines.len();
    }

    /// Takes other lines, and goes back to where they first differ in meaning.
    pub(super) fn retarget(&mut self, scene: Scene, spent: &mut u64) {
        if scene.setup != self.scene.setup {
            *self = Self::after(scene, spent);
            return;
        }
        let same = self.scene.lines.iter().zip(&scene.lines).take_while(|(old, new)| old == new).count();
        self.truncate(same);
        self.scene = scene;
    }

    /// Keeps this many lines, and undoes the rest.
    pub(super) fn truncate(&mut self, lines: usize) {
        self.rewind(lines);
        self.scene.lines.truncate(lines);
        self.lenient_until = 0;
    }

    /// Undoes all but this many lines, and any line that is half played.
    fn rewind(&mut self, lines: usize) {
        let finished = self.marks.len() - usize::from(self.schedule.take().is_some());
        let mut keep = lines.min(finished);
        // The lines under a caption are part of it, so they can only be undone with it.
        let is_under_caption =
            |line: &Line| matches!(&line.command, Some(Command::Note(note)) if note.is_under_a_caption());
        if let Some(caption) = self.captions.iter().rfind(|caption| caption.line < keep)
            && self.scene.lines[keep..self.marks.len()]
                .iter()
                .take_while(|line| !matches!(line.command, Some(Command::Note(Note::Say(_) | Note::Ask(_)))))
                .any(is_under_caption)
        {
            keep = caption.line;
        }
        if let Some(Mark { step, settings, work, .. }) = self.marks.get(keep).cloned() {
            self.end = self.moment_at(step);
            self.end.world.configure(settings);
            self.end.world.costs.work = work;
            self.steps.truncate(step);
            self.checkpoints.truncate(self.checkpoints_until(step));
            self.recent.take();
            self.marks.truncate(keep);
            self.captions.retain(|caption| caption.line < keep);
            self.remarks.retain(|remark| remark.line < keep);
        }
    }

    /// Plays until the scene ends or `budget` runs out. An error comes with the index of its line.
    pub(super) fn play(&mut self, budget: &mut usize, earlier: Used) -> Result<(), (usize, String)> {
        if !self.has_started && *budget > 0 {
            *self = Self::new(self.scene.clone());
            *budget = budget.saturating_sub(as_steps(self.used().work));
        }
        if self.check_limits(earlier).is_err() {
            // An earlier scene has grown, or this one was refused before. Playing it again finds the line.
            self.rewind(0);
        }
        while *budget > 0 && !self.is_played() {
            let work = self.end.world.costs.work;
            let outcome = if self.schedule.is_some() { self.continue_line() } else { self.begin_line() };
            let line = self.marks.len() - 1;
            // A line that could not happen is left unplayed, or a later edit would hide its error.
            outcome.inspect_err(|_| self.rewind(line)).map_err(|cause| (line, cause))?;
            self.check_limits(earlier).map_err(|cause| (line, cause))?;
            *budget = budget.saturating_sub(as_steps(self.end.world.costs.work - work));
        }
        Ok(())
    }

    fn check_limits(&self, earlier: Used) -> Result<(), String> {
        let used = self.used();
        if earlier.steps + used.steps > limits::STEPS {
            Err("the scenario passes the limit of 200,000 steps".into())
        } else if earlier.work + used.work > limits::WORK {
            Err("the scenario passes the limit of 4,000,000 units of work (rules run, messages sent, and records or entries gone through)".into())
        } else if earlier.bytes + used.bytes > limits::TEXT_BYTES + 1 {
            Err(super::Error::too_long().cause)
        } else {
            Ok(())
        }
    }

    fn begin_line(&mut self) -> Result<(), String> {
        let (index, step) = (self.marks.len(), self.steps.len());
        let Line { text, command } = self.scene.lines[index].clone();
        let Used { work, bytes, .. } = self.used();
        let is_at_rest = command.as_ref().is_some_and(Command::steers) && self.is_at_rest();
        self.marks.push(Mark {
            step,
            settings: self.end.world.settings(),
            work,
            bytes: bytes + text.len() + 1,
            is_at_rest,
        });
        if index == 0 {
            self.note_error();
        }
        match command {
            _ if self.end.world.error.is_some() => {}
            None | Some(Command::Scene(_) | Command::Setup(_) | Command::Challenge(_)) => {}
            Some(Command::Act(action)) => match self.take(&action) {
                Err(cause) if index < self.lenient_until => self.skip(index, &cause),
                outcome => outcome?,
            },
            Some(Command::Set(setting)) => match self.end.world.set(setting).map_err(|refusal| refusal.to_string()) {
                Err(cause) if index < self.lenient_until => self.scene.lines[index] = Line::skipped(&text, &cause),
                outcome => outcome?,
            },
            Some(Command::Advance(pace)) => self.schedule = Some(Schedule::new(pace)),
            Some(Command::Expect(expected)) => {
                let actual = expected.actual(&self.end);
                if actual != expected {
                    self.remarks.push(Remark { line: index, step, kind: RemarkKind::Failed { expected, actual } });
                }
            }
            Some(Command::Note(note)) => self.note(note, index),
        }
        Ok(())
    }

    /// A crash that was to cut the skipped step short happens in its place. Left armed, it would strike some later step.
    fn skip(&mut self, index: usize, cause: &str) {
        self.scene.lines[index] = Line::skipped(&self.scene.lines[index].text, cause);
        if let Some(Command::Set(Setting::Interrupt(p, _))) = self.scene.lines[index - 1].command {
            self.rewind(index - 1);
            self.scene.lines[index - 1] = Command::Act(Action::Crash(p)).into();
        }
    }

    fn continue_line(&mut self) -> Result<(), String> {
        let Some(mut schedule) = self.schedule.take() else { return Ok(()) };
        let next = schedule.next(&self.end.world);
        self.end.world.costs.work += std::mem::take(&mut schedule.listed) as u64 / 4;
        if let Some(action) = next {
            self.take(&action)?;
            schedule.note(&self.steps[self.steps.len() - 1]);
            self.schedule = Some(schedule);
        } else if schedule.gave_up {
            self.remarks.push(Remark { line: self.marks.len() - 1, step: self.steps.len(), kind: RemarkKind::GaveUp });
        }
        Ok(())
    }

    fn take(&mut self, action: &Action) -> Result<(), String> {
        let mut step = self.end.apply(action).map_err(|refusal| refusal.to_string())?;
        // A run keeps every step, and spare room would be a good part of a long one's memory.
        step.effects.shrink_to_fit();
        step.observations.shrink_to_fit();
        step.sent.shrink_to_fit();
        self.steps.push(Rc::new(step));
        self.note_error();
        let latest = &self.checkpoints[self.checkpoints.len() - 1].world;
        if self.steps.len() - latest.steps >= checkpoint_interval(&self.end.world) {
            self.checkpoints.push(Rc::new(self.end.clone()));
        }
        Ok(())
    }

    fn note_error(&mut self) {
        if let Some(error) = &self.end.world.error {
            let kind = RemarkKind::Stopped(error.describe(&self.scene.setup));
            self.remarks.push(Remark { line: self.marks.len() - 1, step: error.step, kind });
        }
    }

    /// How many checkpoints lie at this step or before it. The first is at step 0.
    fn checkpoints_until(&self, step: usize) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.world.steps <= step)
    }

    fn note(&mut self, note: Note, line: usize) {
        let staging = self.captions.last().map(|above| above.staging.clone()).unwrap_or_default();
        let caption = |text, is_question| Caption {
            line,
            step: self.steps.len(),
            text,
            is_question,
            choices: Vec::new(),
            spots: Vec::new(),
            chosen: Staging::default(),
            staging,
        };
        match (note, self.captions.last_mut()) {
            (Note::Say(text), _) => self.captions.push(caption(text, false)),
            (Note::Ask(text), _) => self.captions.push(caption(text, true)),
            (Note::Choice { text, right }, Some(above)) => above.choices.push(Choice { text, right }),
            (Note::Show(spots), Some(above)) => above.spots.extend(spots),
            (Note::Panels(mut panels), Some(above)) => {
                // Each is kept once, since every later caption has a copy.
                let mut seen = [false; Panel::VARIANTS.len()];
                panels.retain(|&panel| !std::mem::replace(&mut seen[panel as usize], true));
                (above.chosen.panels, above.staging.panels) = (Some(panels.clone()), Some(panels));
            }
            (Note::Layer(name), Some(above)) => {
                (above.chosen.layer, above.staging.layer) = (Some(name.clone()), Some(name))
            }
            (Note::Title(_) | Note::Claim, _)
            | (Note::Choice { .. } | Note::Show(_) | Note::Panels(_) | Note::Layer(_), None) => {}
        }
    }
}
