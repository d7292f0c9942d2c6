//! Every run that the user has had, and the place in one of them that is on show.
//!
//! While a recorded future exists, moving forward replays it. Only an action that differs makes a
//! branch, and making one destroys nothing. Each branch is a whole scenario text, so any of them can be
//! shared, and only the one on show is kept played out.

mod branch;
mod change;
mod stride;

use std::ops::Range;

pub use branch::{Branch, Cursor, Purpose};
pub use stride::Stride;

use super::{Command, Error, Playback, Run, Scene, Script};

/// A change that is still being played out.
#[derive(Clone, Debug)]
enum Job {
    /// Lines added to the branch on show, which had this many before.
    Extend {
        lines: usize,
        click: Range<usize>,
    },
    Replace {
        playback: Box<Playback>,
        home: Home,
        cursor: Cursor,
    },
}

/// The branch that a text goes into, once it has been played out.
#[derive(Clone, Debug)]
enum Home {
    /// It keeps its purpose, and leads back to this place if one is given.
    Existing(usize, Option<(usize, Cursor)>),
    /// A saved branch, for which the one on show only stands in.
    Restored(usize),
    /// This new branch, unless its family has one with the same text.
    New(Branch),
    /// The branch on show, as a lesson of the user's own; or a copy, if it is a finished one.
    Authored,
    /// Where the text that is being typed goes. It has this purpose if it is opened.
    Typed(Purpose),
}

/// A spell of typing. However many texts it passes through, it adds one branch at most.
#[derive(Clone, Copy, Debug)]
struct Typing {
    from: usize,
    /// What it typed, or for a lesson of the user's own, the copy of how that was before.
    added: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct History {
    branches: Vec<Branch>,
    current: usize,
    playback: Playback,
    job: Option<Job>,
    typing: Option<Typing>,
    /// The click that led to the step on show. One that only replayed the record is kept nowhere else.
    latest_click: Option<Range<usize>>,
    revision: u32,
}

impl History {
    pub fn new(name: &str, playback: Playback) -> Self {
        let cursor = Cursor::END.settled(&playback);
        let branch =
            Branch { text: playback.text(), cursor, ..Branch::new(name, Purpose::of(&playback.script()), None) };
        Self { branches: vec![branch], current: 0, playback, job: None, typing: None, latest_click: None, revision: 0 }
    }

    /// Removed ones too.
    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    pub fn current(&self) -> usize {
        self.current
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }

    /// The branch that this one leads back to, and the place in it.
    pub fn origin_of(&self, branch: usize) -> Option<(usize, Cursor)> {
        self.branches[branch].origin.filter(|&(origin, _)| !self.branches[origin].is_removed)
    }

    /// The branch that the one on show leads back to.
    pub fn home(&self) -> Option<&Branch> {
        self.origin_of(self.current).map(|(origin, _)| &self.branches[origin])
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

    /// The first scene, if it sets an exercise. Whatever is made of it follows in another, so that it is never lost.
    pub fn exercise(&self) -> Option<&Scene> {
        Some(self.playback.runs()[0].scene()).filter(|scene| scene.task().is_some())
    }

    /// The line of the lesson's caption on show, while steps are still to come. Settings further down belong to
    /// those steps, even if no step lies between: the caption is about the run as it stood at its own line.
    pub fn caption_line(&self) -> Option<usize> {
        let caption = self.run().captions().get(self.cursor().caption?)?;
        (self.branch().purpose.is_lesson() && caption.step < self.run().steps().len()).then_some(caption.line)
    }

    /// The scene on show, as far as the place on show.
    pub fn scene_so_far(&self) -> Scene {
        let mut scene = self.run().scene_until(self.cursor().step);
        let after = scene.lines.split_off(self.caption_line().unwrap_or(scene.lines.len()));
        scene.lines.extend(after.into_iter().take_while(|line| !matches!(line.command, Some(Command::Set(_)))));
        scene
    }

    /// The scenes before the one on show, and then this in its place.
    pub fn ending_in(&self, scene: Scene) -> Script {
        let earlier = self.playback.runs()[..self.cursor().scene].iter().map(|run| run.scene().clone());
        Script { scenes: earlier.chain([scene]).collect() }
    }

    /// Changes whenever the text on show may have.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// While a change is being played out, how many steps it has come to.
    pub fn busy(&self) -> Option<usize> {
        let playback = match self.job.as_ref()? {
            Job::Extend { .. } => &self.playback,
            Job::Replace { playback, .. } => playback,
        };
        Some(playback.runs().iter().map(|run| run.steps().len()).sum())
    }

    pub fn seek(&mut self, cursor: Cursor) {
        self.branches[self.current].cursor = cursor.settled(&self.playback);
        let step = self.cursor().step;
        self.latest_click.take_if(|click| click.end != step);
    }

    /// Plays out about `budget` more steps of the change that was last asked for, and returns whether it
    /// is done. A change that fails leaves everything as it was.
    pub fn work(&mut self, budget: usize) -> Result<bool, Error> {
        let outcome = match &mut self.job {
            None => return Ok(true),
            Some(Job::Extend { .. }) => self.playback.play(budget),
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
        if let Some(Job::Extend { lines, .. }) = self.job.take() {
            self.playback.truncate(lines);
            self.playback.play(usize::MAX).expect("these lines have been played before");
        }
    }

    /// Removes a branch that is not on show, or brings one back.
    pub fn set_removed(&mut self, branch: usize, is_removed: bool) {
        if branch != self.current && branch < self.branches.len() && self.job.is_none() {
            self.branches[branch].is_removed = is_removed;
        }
    }

    /// Puts saved branches in place of these, and switches to one of them. Should that one not open,
    /// what is on show stays, as a last branch.
    pub fn restore(&mut self, saved: Vec<Branch>, current: usize) -> Result<(), Error> {
        let Some(wanted) = saved.get(current) else { return Ok(()) };
        let (script, cursor, count) = (Script::parse(&wanted.text), wanted.cursor, saved.len());
        let shown = Branch { origin: None, ..self.branch().clone() };
        self.branches = saved;
        for index in 0..count {
            self.branches[index].origin.take_if(|(origin, _)| *origin >= count || *origin == index);
        }
        self.current = self.add(shown);
        self.replace(script?, Home::Restored(current), cursor);
        Ok(())
    }

    /// Whether the branch on show only stands in for a saved one that is still being played out.
    pub fn is_restoring(&self) -> bool {
        matches!(self.job, Some(Job::Replace { home: Home::Restored(_), .. }))
    }

    fn replace(&mut self, script: Script, home: Home, cursor: Cursor) {
        self.cancel();
        let mut playback = Box::new(self.playback.clone());
        playback.retarget(script);
        self.job = Some(Job::Replace { playback, home, cursor });
    }

    fn finish(&mut self) {
        let cursor = match self.job.take() {
            Some(Job::Replace { playback, home, cursor }) => {
                self.playback = *playback;
                self.current = self.house(home);
                cursor
            }
            Some(Job::Extend { click, .. }) => {
                self.branches[self.current].clicks.extend((!click.is_empty()).then_some(click));
                Cursor::END
            }
            None => return,
        };
        self.branches[self.current].text = self.playback.text();
        self.revision += 1;
        self.seek(cursor);
    }

    /// Finds or makes the branch for the text that has just been played out.
    fn house(&mut self, home: Home) -> usize {
        match home {
            Home::Existing(index, origin) => self.revisit(index, origin),
            Home::Restored(index) => {
                self.branches.pop();
                index
            }
            Home::New(branch) => self.find_or_add(branch),
            Home::Authored => self.house_authored(),
            Home::Typed(purpose) => self.house_typed(purpose),
        }
    }

    /// A detour that is taken again leads back to where it was taken this time.
    fn revisit(&mut self, index: usize, origin: Option<(usize, Cursor)>) -> usize {
        if let Some(origin) = origin.filter(|&(origin, _)| origin != index) {
            self.branches[index].origin = Some(origin);
        }
        index
    }

    fn find_or_add(&mut self, branch: Branch) -> usize {
        let text = self.playback.text();
        let is_alike = |other: &Branch| {
            other.text == text && (branch.origin.is_none() || other.purpose.is_lesson() == branch.purpose.is_lesson())
        };
        let twin = self.family(branch.origin).find(|&index| is_alike(&self.branches[index]));
        match twin {
            Some(twin) => {
                self.branches[twin].found_from = branch.found_from.or(self.branches[twin].found_from);
                self.revisit(twin, branch.origin)
            }
            None => self.add(branch),
        }
    }

    /// The branch that `origin` names and those that lead back to it; or with none, all that lead nowhere.
    fn family(&self, origin: Option<(usize, Cursor)>) -> impl Iterator<Item = usize> {
        let root = origin.map(|(root, _)| root);
        let is_kin = move |&index: &usize| Some(index) == root || self.origin_of(index).map(|(of, _)| of) == root;
        (0..self.branches.len()).filter(|&index| !self.branches[index].is_removed).filter(is_kin)
    }

    fn add(&mut self, branch: Branch) -> usize {
        let name = self.unused_name(&branch.name, usize::MAX);
        self.branches.push(Branch { name, ..branch });
        self.branches.len() - 1
    }

    /// The name, numbered if any branch but `owner` has it.
    fn unused_name(&self, name: &str, owner: usize) -> String {
        let is_free = |name: &String| self.branches.iter().enumerate().all(|(at, it)| at == owner || it.name != *name);
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}
