//! The ways in which the user changes a history, and the branch that each of them writes to.
//!
//! A text is only ever overwritten by the spell of typing that made it, or in a lesson that the user is writing.

use super::{Branch, Cursor, History, Home, Job, Purpose, Typing};
use crate::scenario::{Command, Error, Line, Playback, Run, Scene, Script};

/// What a branch is called that typing has made.
const TYPED: &str = "Edited";

impl History {
    /// Opens a script as a run of its own, beside all the others. `name` is for one without a title.
    pub fn open(&mut self, name: &str, script: Script, cursor: Cursor) {
        let name = script.scenes[0].title().map_or(name.into(), |title| title.to_string());
        let branch = Branch::new(&name, Purpose::of(&script), None);
        self.replace(script, Home::New(branch), cursor);
    }

    /// The same, but whatever it holds it is neither a lesson nor a challenge to lead back to.
    pub fn open_as_a_run(&mut self, name: &str, script: Script) {
        self.replace(script, Home::New(Branch::new(name, Purpose::Run, None)), Cursor::END);
    }

    pub fn switch(&mut self, branch: usize, cursor: Option<Cursor>) -> Result<(), Error> {
        let Some(Branch { text, cursor: left_at, is_removed: false, .. }) = self.branches.get(branch) else {
            return Ok(());
        };
        self.replace(Script::parse(text)?, Home::Existing(branch, None), cursor.unwrap_or(*left_at));
        Ok(())
    }

    /// Makes a branch of the run on show.
    pub fn branch_off(&mut self, name: &str, script: Script, cursor: Cursor) {
        self.replace(script, Home::New(self.offspring(name)), cursor);
    }

    /// Opens what the search found from this step, as a branch of the run on show.
    pub fn open_counterexample(&mut self, script: Script, from: usize, cursor: Cursor) {
        let mut branch = Branch { found_from: Some(from), ..self.offspring("Counterexample") };
        // It leads back to the listing that it is about.
        if self.run().scene().setup.stack.is_edited() && self.branch().found_from.is_none() && self.exercise().is_none()
        {
            branch.origin = Some((self.current, self.cursor()));
        }
        self.replace(script, Home::New(branch), cursor);
    }

    /// The branch with the listing that was last typed for the exercise on show, unless that listing is on show too.
    pub fn answer_left_behind(&self) -> Option<usize> {
        self.exercise()?.task().filter(|task| task.wants_a_listing())?;
        let root = self.way_back(self.current);
        let is_typed = |&index: &usize| index == root.0 || self.branches[index].name.starts_with(TYPED);
        let answer = |index: usize| Some((index, self.branches[index].text.split_once("\nscene ")?.1));
        let (index, text) = self.family(Some(root)).filter(is_typed).filter_map(answer).last()?;
        (!text.contains(self.run().scene().setup.stack.top().listing.text.trim())).then_some(index)
    }

    /// Makes a branch of a variation of the scene on show. That of the user's own lesson is a whole lesson too.
    pub fn vary(&mut self, name: &str, variation: Playback) -> Result<(), Error> {
        let is_own = self.branch().purpose == Purpose::OwnLesson;
        let purpose = if is_own { Purpose::OwnLesson } else { Purpose::Run };
        // Another set-up takes other steps, so only the start is sure to lie before what the search added.
        let found_from = self.branch().found_from.map(|_| 0);
        self.replace_scene(variation, Home::New(Branch { purpose, found_from, ..self.offspring(name) }))
    }

    /// Shows the scene under a listing that is being typed. As with [`Self::retype`], each takes the place of the last.
    pub fn recode(&mut self, variation: Playback) -> Result<(), Error> {
        self.typing.get_or_insert(Typing { from: self.current, added: None });
        self.replace_scene(variation, Home::Typed(Purpose::Run))
    }

    fn replace_scene(&mut self, variation: Playback, home: Home) -> Result<(), Error> {
        self.cancel();
        if self.branch().purpose != Purpose::OwnLesson {
            let variation = match self.exercise().and_then(Scene::as_set) {
                Some(exercise) => Playback::lenient(variation.last().scene().clone().into_answer()).after(exercise),
                None => variation,
            };
            self.job = Some(Job::Replace { playback: variation.into(), home, cursor: Cursor::END });
            return Ok(());
        }
        let (mut script, cursor) = (self.playback.script(), self.cursor());
        script.scenes[cursor.scene] = variation.finished()?.last().scene().clone();
        self.replace(script, home, Cursor { step: usize::MAX, ..cursor });
        Ok(())
    }

    /// Changes the captions of the branch on show, or of a copy if it is a finished lesson.
    pub fn author(&mut self, script: Script, cursor: Cursor) {
        self.replace(script, Home::Authored, cursor);
    }

    /// Shows what has been typed. Until [`Self::stop_typing`], each text takes the place of the one before.
    pub fn retype(&mut self, script: Script) {
        let (cursor, purpose) = (self.cursor(), Purpose::of(&script));
        // Whoever corrects a caption wants to see that caption, and whoever adds lines wants to see them run.
        let is_at_a_caption = cursor.caption.is_some() && cursor.step < self.run().steps().len();
        let stays = is_at_a_caption && purpose == Purpose::Lesson && self.branch().purpose.is_lesson();
        self.typing.get_or_insert(Typing { from: self.current, added: None });
        self.replace(script, Home::Typed(purpose), if stays { cursor } else { Cursor::END });
    }

    pub fn stop_typing(&mut self) {
        self.typing = None;
    }

    /// Carries out one click's commands at the step on show.
    pub fn act(&mut self, commands: Vec<Command>) {
        self.act_at(self.cursor().step, commands, true);
    }

    /// Carries out one click's commands after a step of the scene on show. Their messages must be picked by age.
    /// Without `may_add`, even a click at the end of the run makes a branch.
    pub fn act_at(&mut self, step: usize, commands: Vec<Command>, may_add: bool) {
        self.cancel();
        let (scene, run) = (self.cursor().scene, self.run());
        let click = step..step + commands.iter().filter(|command| matches!(command, Command::Act(_))).count();
        let after = Cursor::at(scene, click.end);
        let is_recorded = is_recorded(run, step, &commands);
        self.latest_click = Some(click.clone()).filter(|click| !click.is_empty());
        if is_recorded {
            return self.seek(after);
        }
        let run = self.run();
        // Only a line that takes one step is sure to mean the same whatever lines follow it.
        let is_fixed = matches!(commands.last(), Some(Command::Act(_)))
            && commands.iter().all(|command| !matches!(command, Command::Advance(_)));
        let lines: Vec<Line> = commands.into_iter().map(Line::from).collect();
        let is_at_end = step == run.steps().len() && scene + 1 == self.playback.runs().len();
        if is_at_end && may_add && self.branch().purpose != Purpose::Lesson {
            self.job = Some(Job::Extend { lines: run.scene().lines.len(), click });
            return lines.into_iter().for_each(|line| self.playback.push(line));
        }
        let mut branch = self.offspring(&format!("After step {step}: {}", lines[0].text));
        let earlier = self.own_clicks().iter().filter(|click| click.end <= step).cloned();
        branch.clicks = earlier.chain((!click.is_empty()).then_some(click)).collect();
        let mut forked = if step == self.cursor().step { self.scene_so_far() } else { run.scene_until(step) };
        forked.lines.extend(lines);
        let script = self.ending_in(forked);
        let text = script.text();
        // The user has been this way before, and that branch's future is worth keeping.
        let known = self.family(branch.origin).find(|&index| is_fixed && self.branches[index].text.starts_with(&text));
        match known.and_then(|known| Some((known, Script::parse(&self.branches[known].text).ok()?))) {
            Some((known, script)) => self.replace(script, Home::Existing(known, branch.origin), after),
            None => self.replace(script, Home::New(branch), Cursor::END),
        }
    }

    /// The user's clicks in the scene on show.
    pub(super) fn own_clicks(&self) -> &[std::ops::Range<usize>] {
        if self.cursor().scene + 1 == self.playback.runs().len() { &self.branch().clicks } else { &[] }
    }

    fn offspring(&self, name: &str) -> Branch {
        Branch::new(name, Purpose::Run, Some(self.way_back(self.current)))
    }

    /// Where a detour from this branch leads back to. One from a plain detour skips that.
    fn way_back(&self, from: usize) -> (usize, Cursor) {
        let Branch { purpose, cursor, .. } = self.branches[from];
        self.origin_of(from).filter(|_| purpose == Purpose::Run).unwrap_or((from, cursor))
    }

    pub(super) fn house_authored(&mut self) -> usize {
        let index = match self.branch().purpose {
            Purpose::Lesson => self.add(Branch::new("", Purpose::OwnLesson, None)),
            Purpose::Challenge => return self.current,
            Purpose::Run | Purpose::OwnLesson => self.current,
        };
        // A caption on a detour makes a second lesson, which still leads back to the first.
        let origin = self.origin_of(index).filter(|&(origin, _)| self.branches[origin].purpose.is_lesson());
        if origin.is_none() {
            self.branches[index].name = self.unused_name(&self.lesson_name(), index);
        }
        (self.branches[index].purpose, self.branches[index].origin) = (Purpose::OwnLesson, origin);
        index
    }

    fn lesson_name(&self) -> String {
        self.playback.title().map_or("My lesson".into(), |title| format!("My lesson: {title}"))
    }

    pub(super) fn house_typed(&mut self, purpose: Purpose) -> usize {
        let Typing { from, added } = self.typing.unwrap_or(Typing { from: self.current, added: None });
        // Nothing else adds a branch during a spell, so what it added is the last.
        let before = added.and_then(|_| self.branches.pop());
        let text = self.playback.text();
        let (index, added) = if self.branches[from].purpose == Purpose::OwnLesson {
            let lesson = &self.branches[from];
            let origin = Some((from, lesson.cursor));
            let copy = before.unwrap_or_else(|| Branch { name: "Before editing".into(), origin, ..lesson.clone() });
            self.branches[from].clicks.clear();
            (from, (copy.text != text).then(|| self.add(copy)))
        } else if self.branches[from].text == text {
            (from, None)
        } else {
            // A detour holds the captions or the goal of what it leads back to, and is still a detour.
            let is_detour = self.origin_of(from).is_some_and(|(origin, _)| {
                let theirs = self.branches[origin].purpose;
                theirs == purpose || theirs.is_lesson() && purpose.is_lesson()
            });
            let (way_back, found_from) = (Some(self.way_back(from)), self.branches[from].found_from.map(|_| 0));
            let index = self.add(match purpose {
                Purpose::Lesson if !is_detour => Branch::new(&self.lesson_name(), Purpose::OwnLesson, None),
                Purpose::Challenge if !is_detour => Branch::new(TYPED, purpose, way_back),
                _ => Branch { found_from, ..Branch::new(TYPED, Purpose::Run, way_back) },
            });
            (index, Some(index))
        };
        self.typing.iter_mut().for_each(|typing| typing.added = added);
        index
    }
}

/// Whether these commands are just what the run did after this step.
fn is_recorded(run: &Run, step: usize, commands: &[Command]) -> bool {
    let Some(recorded) = run.steps().get(step..step + commands.len()) else { return false };
    let mut moment = run.moment_at(step);
    commands.iter().zip(recorded).all(|(command, recorded)| {
        let is_same =
            matches!(command, Command::Act(action) if moment.world.resolve(action).as_ref() == Ok(&recorded.action));
        moment.replay(recorded);
        is_same
    })
}
