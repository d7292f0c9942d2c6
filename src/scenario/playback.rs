//! A whole script being played: one run for each scene, within the limits that they share.

use std::rc::Rc;

use super::run::Used;
use super::{Error, Line, Remark, RemarkKind, Run, Scene, Script};

#[derive(Clone, Debug)]
pub struct Playback {
    /// Never empty.
    runs: Vec<Run>,
    /// See [`Script::lines_before`].
    lines_added: usize,
}

impl Playback {
    /// A playback that has yet to be played.
    pub fn new(script: Script) -> Self {
        let mut playback = Self { runs: Vec::new(), lines_added: 0 };
        playback.retarget(script);
        playback
    }

    /// The same, of a text.
    pub fn read(text: &str) -> Result<Self, Error> {
        Ok(Self { lines_added: Script::lines_before(text), ..Self::new(Script::parse(text)?) })
    }

    /// Reads a text and plays it to the end.
    pub fn load(text: &str) -> Result<Self, Error> {
        Self::read(text)?.finished()
    }

    pub fn finished(mut self) -> Result<Self, Error> {
        self.play(usize::MAX)?;
        Ok(self)
    }

    /// A single scene that skips, with a comment in their place, the lines that cannot happen.
    pub fn lenient(scene: Scene) -> Self {
        let mut run = Run::new(scene);
        run.be_lenient();
        Self { runs: vec![run], lines_added: 0 }
    }

    /// With this scene before its own. It then needs playing.
    pub fn after(mut self, first: Scene) -> Self {
        self.runs.insert(0, Run::new(first));
        self
    }

    /// Plays about the work of `budget` ordinary steps more, and returns whether that was all. An error comes
    /// again until [`Self::retarget`] or [`Self::truncate`] has removed its cause.
    pub fn play(&mut self, mut budget: usize) -> Result<bool, Error> {
        let (mut earlier, mut first_line) = (Used::default(), 1);
        for run in &mut self.runs {
            run.play(&mut budget, earlier).map_err(|(index, cause)| Error::at(first_line + index, cause))?;
            if !run.is_played() {
                return Ok(false);
            }
            let used = run.used();
            earlier = Used {
                steps: earlier.steps + used.steps,
                work: earlier.work + used.work,
                bytes: earlier.bytes + used.bytes,
            };
            first_line += run.scene().lines.len();
        }
        Ok(true)
    }

    /// Takes another script, keeping the steps that the two have in common. It then needs playing.
    pub fn retarget(&mut self, script: Script) {
        self.lines_added = 0;
        self.runs.truncate(script.scenes.len());
        let spent = &mut 0;
        for (index, scene) in script.scenes.into_iter().enumerate() {
            match self.runs.get_mut(index) {
                Some(run) => run.retarget(scene, spent),
                None => self.runs.push(Run::after(scene, spent)),
            }
        }
    }

    /// Adds a line to the last scene. It then needs playing.
    pub fn push(&mut self, line: Line) {
        self.last_mut().push(line);
    }

    /// Keeps only this many lines of the last scene. It then needs playing.
    pub fn truncate(&mut self, lines: usize) {
        self.last_mut().truncate(lines);
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The run that reports and searches are about.
    pub fn last(&self) -> &Run {
        &self.runs[self.runs.len() - 1]
    }

    pub fn title(&self) -> Option<Rc<str>> {
        self.runs[0].scene().title()
    }

    pub fn script(&self) -> Script {
        Script { scenes: self.runs.iter().map(|run| run.scene().clone()).collect() }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        self.runs.iter().for_each(|run| run.scene().write_to(&mut text));
        text
    }

    /// The number, counted from 1 in the whole text, of a line of a scene.
    pub fn line_number(&self, scene: usize, line: usize) -> usize {
        self.runs[..scene].iter().map(|run| run.scene().lines.len()).sum::<usize>() + line + 1
    }

    /// Every `expect` that failed, in any scene.
    pub fn failures(&self) -> impl Iterator<Item = Error> {
        let remarks = self
            .runs
            .iter()
            .enumerate()
            .flat_map(|(scene, run)| run.remarks().iter().map(move |remark| (scene, remark)));
        remarks
            .filter(|(_, remark)| matches!(remark.kind, RemarkKind::Failed { .. }))
            .map(|(scene, Remark { line, kind, .. })| Error::at(self.line_number(scene, *line), kind))
    }

    /// Every error at which a scene has stopped: at its line if that is in the text, and else at the one that met it.
    pub fn errors(&self) -> impl Iterator<Item = Error> {
        self.runs.iter().enumerate().filter_map(|(scene, run)| {
            let (stop, remark) = (run.end().world.error.as_ref()?, run.remarks().last()?);
            let own = run.scene().setup.stack.layers[usize::from(stop.error.layer)].own;
            let line = own.and_then(|own| run.scene().line_in_listing(own, stop.error.line)).unwrap_or(remark.line);
            let number = self.line_number(scene, line).saturating_sub(self.lines_added).max(1);
            Some(Error::at(number, format!("at step {}, {}", stop.step, remark.kind)))
        })
    }

    fn last_mut(&mut self) -> &mut Run {
        self.runs.last_mut().expect("a script has at least one scene")
    }
}
