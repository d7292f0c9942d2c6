//! Every run that the user has had, and the place in one of them that is on show.
//!
//! While a recorded future exists, moving forward replays it. Only an action that differs makes a
//! branch, and making one destroys nothing. Each branch is a whole scenario text, so any of them can be
//! shared, and only the one on show is kept played out.

use serde::{Deserialize, Serialize};

use super::{Command, Error, Line, Note, Playback, Run, Scene, Script};

/// A place in a playback. A number past the end stands for the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub scene: usize,
    pub step: usize,
    /// An index into the scene's captions. That caption stands at `step`.
    pub caption: Option<usize>,
}

impl Cursor {
    pub const END: Self = Self::at(usize::MAX, usize::MAX);

    pub const fn at(scene: usize, step: usize) -> Self {
        Self { scene, step, caption: None }
    }

    /// Wherever this caption stands.
    pub const fn on_caption(scene: usize, caption: usize) -> Self {
        Self { scene, step: usize::MAX, caption: Some(caption) }
    }

    /// The nearest place that exists, with the first caption of its step up unless it names another.
    fn settled(self, playback: &Playback) -> Self {
        let scene = self.scene.min(playback.runs().len() - 1);
        let (run, captions) = (&playback.runs()[scene], playback.runs()[scene].captions());
        if let Some(caption) = self.caption.and_then(|index| captions.get(index)) {
            return Self { scene, step: caption.step, ..self };
        }
        let step = self.step.min(run.steps().len());
        let first = captions.partition_point(|caption| caption.step < step);
        Self { scene, step, caption: captions.get(first).filter(|caption| caption.step == step).map(|_| first) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub name: String,
    pub text: String,
    /// Where the user last was in it.
    pub cursor: Cursor,
    /// The run that it descends from, and where the user left that.
    pub origin: Option<(usize, Cursor)>,
    /// A lesson is never added to: even at its end, an action makes a branch.
    pub is_lesson: bool,
}

/// A change that is still being played out.
#[derive(Clone, Debug)]
enum Job {
    /// Lines added to the branch on show, which had this many before.
    Extend(usize),
    Replace {
        playback: Box<Playback>,
        home: Home,
        cursor: Cursor,
    },
}

#[derive(Clone, Debug)]
enum Home {
    Existing(usize),
    /// A saved branch, for which the one on show only stands in.
    Restored(usize),
    /// A lesson that is being written: the branch on show, or a copy of a finished lesson. It is a prepared run.
    Authored(String),
    New {
        name: String,
        origin: Option<(usize, Cursor)>,
    },
}

#[derive(Clone, Debug)]
pub struct History {
    branches: Vec<Branch>,
    current: usize,
    playback: Playback,
    job: Option<Job>,
    revision: u32,
}

impl History {
    pub fn new(name: &str, playback: Playback) -> Self {
        let branch = Branch {
            name: name.into(),
            text: playback.text(),
            cursor: Cursor::END.settled(&playback),
            origin: None,
            is_lesson: false,
        };
        Self { branches: vec![branch], current: 0, playback, job: None, revision: 0 }
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub fn cursor(&self) -> Cursor {
        self.branch().cursor
    }

    /// The run of the scene on show.
    pub fn run(&self) -> &Run {
        &self.playback.runs()[self.cursor().scene]
    }

    /// The line of the lesson's caption on show, while steps are still to come. Settings further down belong to
    /// those steps, even if no step lies between: the caption is about the run as it stood at its own line.
    pub fn caption_line(&self) -> Option<usize> {
        let caption = self.run().captions().get(self.cursor().caption?)?;
        (self.branch().is_lesson && caption.step < self.run().steps().len()).then_some(caption.line)
    }

    /// The scene on show, as far as the place on show.
    pub fn scene_so_far(&self) -> Scene {
        let mut scene = self.run().scene_until(self.cursor().step);
        let after = scene.lines.split_off(self.caption_line().unwrap_or(scene.lines.len()));
        scene.lines.extend(after.into_iter().take_while(|line| !matches!(line.command, Some(Command::Set(_)))));
        scene
    }

    /// Changes whenever the text on show does.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// While a change is being played out, how many steps it has come to.
    pub fn busy(&self) -> Option<usize> {
        let playback = match self.job.as_ref()? {
            Job::Extend(_) => &self.playback,
            Job::Replace { playback, .. } => playback,
        };
        Some(playback.runs().iter().map(|run| run.steps().len()).sum())
    }

    pub fn seek(&mut self, cursor: Cursor) {
        self.branches[self.current].cursor = cursor.settled(&self.playback);
    }

    /// Plays out about `budget` more steps of the change that was last asked for, and returns whether it
    /// is done. A change that fails leaves everything as it was.
    pub fn work(&mut self, budget: usize) -> Result<bool, Error> {
        let outcome = match &mut self.job {
            None => return Ok(true),
            Some(Job::Extend(_)) => self.playback.play(budget),
            Some(Job::Replace { playback, .. }) => playback.play(budget),
        };
        match outcome {
            Ok(true) => self.finish(),
            Ok(false) => {}
            Err(_) => self.cancel(),
        }
        outcome
    }

    pub fn cancel(&mut self) {
        if let Some(Job::Extend(lines)) = self.job.take() {
            self.playback.truncate(lines);
            self.playback.play(usize::MAX).expect("these lines have been played before");
        }
    }

    /// Opens a script as a run of its own, beside all the others. `name` is for one without a title.
    pub fn open(&mut self, name: &str, script: Script, cursor: Cursor) {
        let name = script.scenes[0].title().map_or(name.into(), |title| title.to_string());
        self.replace(script, Home::New { name, origin: None }, cursor);
    }

    /// Makes a branch of the run on show.
    pub fn branch_off(&mut self, name: &str, script: Script, cursor: Cursor) {
        self.replace(script, self.offspring(name), cursor);
    }

    /// The same, for a playback that is already set up.
    pub fn branch_to(&mut self, name: &str, playback: Playback) {
        self.cancel();
        self.job = Some(Job::Replace { playback: Box::new(playback), home: self.offspring(name), cursor: Cursor::END });
    }

    /// Changes the branch on show.
    pub fn rewrite(&mut self, script: Script, cursor: Cursor) {
        self.replace(script, Home::Existing(self.current), cursor);
    }

    /// Changes the branch on show, or a copy if it is a lesson, and makes that the run which detours lead back to.
    pub fn author(&mut self, name: &str, script: Script, cursor: Cursor) {
        let name = script.scenes[0].title().map_or(name.into(), |title| format!("{name}: {title}"));
        self.replace(script, Home::Authored(name), cursor);
    }

    pub fn switch(&mut self, branch: usize, cursor: Option<Cursor>) -> Result<(), Error> {
        let Some(Branch { text, cursor: left_at, .. }) = self.branches.get(branch) else { return Ok(()) };
        self.replace(Script::parse(text)?, Home::Existing(branch), cursor.unwrap_or(*left_at));
        Ok(())
    }

    /// Removes a branch that is not on show.
    pub fn forget(&mut self, branch: usize) {
        if branch == self.current || branch >= self.branches.len() || self.job.is_some() {
            return;
        }
        let shifted = |index: usize| index - usize::from(index > branch);
        self.branches.remove(branch);
        self.current = shifted(self.current);
        for other in &mut self.branches {
            other.origin =
                other.origin.filter(|&(root, _)| root != branch).map(|(root, cursor)| (shifted(root), cursor));
        }
    }

    /// Puts saved branches in place of these, and switches to one of them. Should that one not open,
    /// what is on show stays, as a last branch.
    pub fn restore(&mut self, saved: Vec<Branch>, current: usize) -> Result<(), Error> {
        let Some(wanted) = saved.get(current) else { return Ok(()) };
        let shown = Branch { origin: None, ..self.branch().clone() };
        let script = Script::parse(&wanted.text);
        let cursor = wanted.cursor;
        self.branches = saved;
        let count = self.branches.len();
        for branch in &mut self.branches {
            branch.origin = branch.origin.filter(|&(root, _)| root < count);
        }
        self.branches.push(shown);
        self.current = count;
        self.replace(script?, Home::Restored(current), cursor);
        Ok(())
    }

    /// The scenes before the one on show, and then this in its place.
    pub fn ending_in(&self, scene: Scene) -> Script {
        let earlier = self.playback.runs()[..self.cursor().scene].iter().map(|run| run.scene().clone());
        Script { scenes: earlier.chain([scene]).collect() }
    }

    /// Carries out commands at the step on show.
    pub fn act(&mut self, commands: Vec<Command>) {
        self.act_at(self.cursor().step, commands);
    }

    /// Carries out commands after a step of the scene on show. Their messages must be picked by age.
    pub fn act_at(&mut self, step: usize, commands: Vec<Command>) {
        self.cancel();
        let (scene, run) = (self.cursor().scene, self.run());
        let after =
            Cursor::at(scene, step + commands.iter().filter(|command| matches!(command, Command::Act(_))).count());
        if is_recorded(run, step, &commands) {
            return self.seek(after);
        }
        let is_fixed = commands.iter().all(|command| !matches!(command, Command::Advance(_)));
        let lines: Vec<Line> = commands.into_iter().map(Line::from).collect();
        if step == run.steps().len() && scene + 1 == self.playback.runs().len() && !self.branch().is_lesson {
            self.job = Some(Job::Extend(run.scene().lines.len()));
            return lines.into_iter().for_each(|line| self.playback.push(line));
        }
        let name = format!("After step {step}: {}", lines[0].text);
        let mut forked = if step == self.cursor().step { self.scene_so_far() } else { run.scene_until(step) };
        forked.lines.extend(lines);
        let script = self.ending_in(forked);
        let text = script.text();
        // The user has been this way before, and that branch's future is worth keeping.
        let known = self.branches.iter().position(|branch| is_fixed && branch.text.starts_with(&text));
        match known.and_then(|known| Some((known, Script::parse(&self.branches[known].text).ok()?))) {
            Some((known, script)) => self.replace(script, Home::Existing(known), after),
            None => self.branch_off(&name, script, Cursor::END),
        }
    }

    fn offspring(&self, name: &str) -> Home {
        Home::New { name: name.into(), origin: self.branch().origin.or(Some((self.current, self.cursor()))) }
    }

    fn replace(&mut self, script: Script, home: Home, cursor: Cursor) {
        self.cancel();
        let mut playback = Box::new(self.playback.clone());
        playback.retarget(script);
        self.job = Some(Job::Replace { playback, home, cursor });
    }

    fn finish(&mut self) {
        let (mut cursor, mut home) = (Cursor::END, Home::Existing(self.current));
        if let Some(Job::Replace { playback, home: its_home, cursor: its_cursor }) = self.job.take() {
            (self.playback, home, cursor) = (*playback, its_home, its_cursor);
        }
        let (text, stand_in) = (self.playback.text(), matches!(home, Home::Restored(_)).then_some(self.current));
        self.current = match home {
            Home::Existing(index) | Home::Restored(index) => index,
            Home::Authored(name) if self.branch().is_lesson => {
                self.branches.push(Branch { name, text: String::new(), cursor, origin: None, is_lesson: false });
                self.branches.len() - 1
            }
            Home::Authored(name) => {
                let branch = &mut self.branches[self.current];
                if branch.origin.take().is_some() || self.playback.title().is_some() {
                    branch.name = name;
                }
                self.current
            }
            Home::New { name, origin } => {
                let twin = self
                    .branches
                    .iter()
                    .position(|branch| branch.text == text && (origin.is_some() || branch.origin.is_none()));
                twin.unwrap_or_else(|| {
                    let is_lesson = origin.is_none() && self.playback.script().is_lesson();
                    self.branches.push(Branch { name, text: String::new(), cursor, origin, is_lesson });
                    self.branches.len() - 1
                })
            }
        };
        self.branches[self.current].text = text;
        self.revision += 1;
        self.seek(cursor);
        if let Some(stand_in) = stand_in {
            self.forget(stand_in);
        }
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

impl Script {
    /// Whether it has captions to follow, and sets no challenge.
    pub fn is_lesson(&self) -> bool {
        let commands = || self.scenes.iter().flat_map(Scene::commands);
        commands().any(|command| matches!(command, Command::Note(Note::Say(_) | Note::Ask(_))))
            && !commands().any(|command| matches!(command, Command::Challenge(_)))
    }
}
