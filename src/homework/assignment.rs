//! What a lecturer sets, and the mark that a hand-in gets. Whatever a hand-in says about the terms is ignored.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::exercise::{Exercise, WORK, effort};
use super::variant::{Renaming, folded};
use crate::scenario::link::Address;
use crate::scenario::{Challenge, Clause, Command, Error, Playback, Run, Scene, Script, Standing, Term};
use crate::scene::text::{clipped, counted};
use crate::search::{Budget, Options, Question, Verdict, answer};

pub struct Assignment {
    /// Its last scene sets the terms, and ends with them.
    set: Playback,
    terms: Terms,
    /// For one with a seed: a run that solves it, or `None` if the right answer is a claim.
    solution: OnceCell<Result<Option<Script>, String>>,
}

enum Terms {
    Challenge(Box<Challenge>),
    Exercise(Box<Exercise>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub solved: bool,
    /// A clause without a full stop. That of a solution starts with "solved", and that of any other says why not.
    pub reason: String,
    /// A scenario in which the handed-in listing goes wrong.
    pub counterexample: Option<String>,
}

impl Mark {
    pub fn solved(how: &str) -> Self {
        Self { solved: true, reason: format!("solved {how}"), counterexample: None }
    }

    pub fn unsolved(reason: impl ToString) -> Self {
        Self { solved: false, reason: reason.to_string(), counterexample: None }
    }
}

impl Assignment {
    pub fn read(text: &str) -> Result<Self, Error> {
        let assignment = Self::of(Script::parse(text)?)?;
        if assignment.varies() {
            assignment.version_for("anyone").map_err(Error::whole)?;
        }
        Ok(assignment)
    }

    /// Passes over any attempt that follows the terms.
    pub(super) fn of(Script { mut scenes }: Script) -> Result<Self, Error> {
        let task = scenes[0].task();
        scenes.truncate(if task.is_some() { 1 } else { usize::MAX });
        if task.is_none() {
            check_it_is_no_exercise(&scenes)?;
        }
        let last = scenes.pop().and_then(|scene| scene.as_set());
        let nothing = || Error::whole("it has no `goal` line, so it is not a challenge, and no `exercise` line either");
        scenes.push(last.ok_or_else(nothing)?);
        let set = Playback::new(Script { scenes }).finished()?;
        // A listing that is to be mended may well be one that cannot run.
        set.errors().find(|_| task.is_none_or(|task| !task.wants_a_listing())).map_or(Ok(()), Err)?;
        let terms = match task {
            Some(task) => Terms::Exercise(Exercise::read(set.last(), task)?.into()),
            None => Terms::Challenge(Challenge::of(set.last()).ok_or_else(nothing)?.into()),
        };
        Ok(Self { set, terms, solution: OnceCell::new() })
    }

    /// Whether each student has a version of their own, so that a mark depends on the name.
    pub fn varies(&self) -> bool {
        self.scene().seed().is_some()
    }

    /// Whether the answer is a listing, and not a run or a claim.
    pub fn wants_a_listing(&self) -> bool {
        matches!(&self.terms, Terms::Exercise(exercise) if exercise.task.wants_a_listing())
    }

    /// Marks a link, or with only its `text` a file. `student` is the roster's name. If it is empty, a version is
    /// taken to be that of whoever it names.
    pub fn mark(&self, hand_in: &Address, student: &str) -> Mark {
        if let Terms::Exercise(exercise) = &self.terms
            && exercise.task.wants_a_listing()
        {
            return exercise.mark_listing(self.set.last(), &hand_in.text);
        }
        let playback = match Playback::load(&hand_in.text) {
            Ok(playback) => playback,
            Err(error) => return Mark::unsolved(error),
        };
        let named = hand_in.scene.and_then(|scene| playback.runs().get(scene.checked_sub(1)?));
        let attempt = named.unwrap_or(playback.last());
        if !self.varies() {
            return self.mark_attempt(attempt, hand_in.step);
        }
        let Some(owner) = playback.runs().iter().find_map(|run| run.scene().student()) else {
            return Mark::unsolved("it is nobody's own version: give a name on the page, and solve what comes up");
        };
        let version = self.version_for(owner).and_then(|text| Self::read(&text).map_err(|error| error.cause));
        let mark = version.map_or_else(Mark::unsolved, |version| version.mark_attempt(attempt, hand_in.step));
        if student.is_empty() && mark.solved {
            return Mark { reason: format!("{} (the version of “{}”)", mark.reason, clipped(owner, 60)), ..mark };
        } else if student.is_empty() || folded(student) == folded(owner) {
            return mark;
        }
        let solves = if mark.solved { "solves" } else { "is" };
        Mark::unsolved(format!("it {solves} the version of “{}”, and not this student's", clipped(owner, 60)))
    }

    /// The text of this student's version. If the assignment is solved by a run, so is the version: that run is
    /// renamed and replayed on it.
    pub fn version_for(&self, student: &str) -> Result<String, String> {
        let seed = self.scene().seed().ok_or("it has no `seed` line")?;
        if folded(student).is_empty() {
            return Err("a name needs a letter or a digit".into());
        }
        let solution = self.solution.get_or_init(|| self.solve()).as_ref().map_err(String::clone)?;
        let script = self.set.script();
        let fitting = Renaming::candidates(self.scene(), seed, student).into_iter().find_map(|renaming| {
            let text = renaming.text_of(&script, student);
            let version = Self::read(&text).ok()?;
            let Some(solution) = solution else { return Some(text) };
            let renamed = Playback::load(&renaming.text_of(solution, student)).ok()?;
            version.mark_attempt(renamed.last(), None).solved.then_some(text)
        });
        fitting.ok_or_else(|| {
            "the `seed` finds nothing to vary that is sure to leave it solvable: there are no values, or a listing computes with them".into()
        })
    }

    pub(super) fn scene(&self) -> &Scene {
        self.set.last().scene()
    }

    fn mark_attempt(&self, attempt: &Run, step: Option<usize>) -> Mark {
        match &self.terms {
            Terms::Challenge(challenge) => mark_run(challenge, self.set.last(), attempt, step),
            Terms::Exercise(exercise) => exercise.mark_judgement(self.set.last(), attempt, step),
        }
    }

    fn solve(&self) -> Result<Option<Script>, String> {
        let unknown = "a `seed` needs an assignment that the search can settle; raise its `effort`";
        let text = match &self.terms {
            Terms::Exercise(exercise) => exercise.refutation().map_err(|_| unknown)?,
            Terms::Challenge(challenge) => {
                let question = Question::of(challenge, self.set.last(), challenge.start);
                let budget = Budget { work: WORK * effort(self.scene()), ..Budget::default() };
                let options = Options { budget, ..Options::default() };
                let answer = answer(&self.set.text(), &self.set, &question, options, &mut |_| {})?;
                let none = if answer.verdict == Verdict::Holds { "no run meets its goals" } else { unknown };
                Some(answer.scenario.ok_or(none)?)
            }
        };
        text.map(|text| Script::parse(&text).map_err(|error| error.cause)).transpose()
    }
}

fn check_it_is_no_exercise(scenes: &[Scene]) -> Result<(), Error> {
    for (line, number) in scenes.iter().flat_map(|scene| &scene.lines).zip(1..) {
        match &line.command {
            Some(Command::Challenge(Term::Exercise(Clause::Effort(_) | Clause::Seed(_) | Clause::Student(_)))) => {}
            Some(Command::Challenge(Term::Exercise(clause))) => {
                return Err(Error::at(
                    number,
                    format!("`{clause}` needs an `exercise` line in the file's first scene"),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// `step` is the one that the link opens at.
pub(super) fn mark_run(challenge: &Challenge, set: &Run, attempt: &Run, step: Option<usize>) -> Mark {
    let last = attempt.steps().len();
    // A student may well go back over a solution before copying its link.
    let standings = [step.unwrap_or(last).min(last), last].map(|step| (step, challenge.mark(set, attempt, step)));
    match standings {
        [(step, Standing::Solved), _] | [_, (step, Standing::Solved)] => {
            Mark::solved(&format!("in {}", counted(step - challenge.start, "step")))
        }
        [_, (_, Standing::Failed(reason))] => Mark::unsolved(reason),
        [_, (_, Standing::Open)] => {
            let unmet = challenge.goals.iter().find(|goal| !goal.is_met(attempt.end()));
            let reason = unmet.map(|goal| format!("the goal `{goal}` is not met"));
            Mark::unsolved(reason.or_else(|| challenge.obstacle(attempt.end())).unwrap_or_default())
        }
    }
}
