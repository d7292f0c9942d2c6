//! Changing which run is on show: acting in it, varying it, editing it, and opening another.

use super::{Cause, Draft, Motion, State, Tab};
use crate::protocol::{Algorithm, ConsensusKind, ProcessId, Setup};
use crate::scenario::link::Address;
use crate::scenario::{Command, Cursor, Error, Line, Script, variation};
use crate::scene::algorithms::setup_title;
use crate::sim::Action;
use crate::ui::action::{Change, Look};

const TOUR: &str = include_str!("../../../static/tour.txt");

impl State {
    pub(super) fn change(&mut self, change: Change) {
        if self.history.busy().is_some() && matches!(change, Change::Act(_) | Change::ActAt(..) | Change::Broadcast) {
            return;
        }
        // A fault thrown in while playing should not stop the play.
        self.motion = self
            .motion
            .filter(|&motion| motion == Motion::Play && matches!(change, Change::Act(_) | Change::Broadcast));
        (self.cause, self.notice, self.error, self.popover, self.causes) = (Cause::Click, None, None, None, false);
        self.typing.take_if(|_| matches!(change, Change::Proposal(..)));
        if let Err(error) = self.try_change(change) {
            self.refuse(error);
        }
    }

    /// The first letter, or else number, that nobody in the run has broadcast.
    pub fn ready_made_entry(&self) -> String {
        let count = self.chart.palette.entry_count();
        let candidate = |index: usize| {
            if index < 26 { char::from(b'a' + index as u8).to_string() } else { format!("m{}", index + 1) }
        };
        let everyone = self.history.run().scene().setup.everyone();
        (count..).map(candidate).find(|text| !self.chart.palette.knows(everyone, text)).unwrap_or_default()
    }

    fn try_change(&mut self, change: Change) -> Result<(), Error> {
        match change {
            Change::Act(commands) => self.history.act(commands),
            Change::ActAt(step, commands) => self.history.act_at(step, commands),
            Change::Broadcast => self.broadcast()?,
            Change::Setup(setup) => {
                self.cause = Cause::WhatIf;
                let name = format!("{}, {} processes", setup_title(setup), setup.processes);
                self.history.branch_to(&name, variation::with_setup(self.history.run(), setup, variation::Keep::Run));
            }
            Change::Proposal(p, typed) => self.propose_instead(p, typed.trim())?,
            Change::Open { name, text } => self.open(&name, text, Cursor::END, true)?,
            Change::Link(link) => self.open_link(&link)?,
            Change::Tour => {
                self.open("", TOUR.into(), Cursor::END, true)?;
                self.motion = Some(Motion::Play);
            }
            Change::Switch(branch, cursor) => self.history.switch(branch, cursor)?,
            Change::Forget(branch) => self.history.forget(branch),
            Change::Type(bytes, typed) => {
                let (before, after) = (self.text().get(..bytes.start), self.text().get(bytes.end..));
                let (text, rest) = ([before.unwrap_or(""), &typed, after.unwrap_or("")].concat(), after.map(str::len));
                let error = self.draft.take().and_then(|draft| draft.error);
                self.draft = Some(Draft { text, error, is_applied: false, rest });
            }
            Change::ApplyDraft => self.apply_draft()?,
            Change::DiscardDraft => self.draft = None,
        }
        Ok(())
    }

    fn broadcast(&mut self) -> Result<(), Error> {
        let text = Some(self.entry.trim().to_owned())
            .filter(|typed| !typed.is_empty())
            .unwrap_or_else(|| self.ready_made_entry());
        let command = self.parse(&Command::Act(Action::Broadcast(self.selected, text.into())).to_string())?;
        self.history.act(vec![command]);
        self.entry.clear();
        Ok(())
    }

    fn propose_instead(&mut self, p: ProcessId, typed: &str) -> Result<(), Error> {
        let value = match typed {
            "" => None,
            _ if let Command::Act(Action::Propose(_, value)) = self.parse(&format!("propose {p} {typed}"))? => {
                Some(value)
            }
            _ => return Ok(()),
        };
        self.cause = Cause::WhatIf;
        let name = format!("What if {p} proposes {}", value.map_or("nothing".into(), |value| value.to_string()));
        self.history.branch_to(&name, variation::with_proposal(self.history.run(), p, value, variation::Keep::Run));
        Ok(())
    }

    /// What a form makes goes through the parser, so it is held to the same rules as a file.
    pub(super) fn parse(&self, line: &str) -> Result<Command, Error> {
        let line = Line::parse(line, self.history.run().scene().setup).map_err(Error::whole)?;
        line.command.ok_or_else(|| Error::whole("there is nothing in it"))
    }

    /// With `from_the_top`, a lesson opens at its first caption, and not at `cursor`.
    fn open(&mut self, name: &str, text: String, cursor: Cursor, from_the_top: bool) -> Result<(), Error> {
        self.cause = Cause::Opening;
        let script = Script::parse(&text);
        self.opening = Some(text);
        let script = script?;
        let cursor = if from_the_top && script.is_lesson() { Cursor::on_caption(0, 0) } else { cursor };
        self.history.open(name, script, cursor);
        self.follow = true;
        if matches!(self.tab, Tab::Lessons | Tab::Share) {
            self.tab =
                if self.history.run().scene().setup.algorithm.is_total_order() { Tab::Logs } else { Tab::Process };
        }
        Ok(())
    }

    fn open_link(&mut self, link: &str) -> Result<(), Error> {
        (self.cause, self.opening) = (Cause::Opening, None);
        let Some(address) = Address::parse(link)? else { return Ok(()) };
        let from_zero = |number: usize| number.saturating_sub(1);
        let cursor = Cursor {
            scene: address.scene.map_or(usize::MAX, from_zero),
            step: address.step.unwrap_or(usize::MAX),
            caption: address.caption.map(from_zero),
        };
        self.adopt_view(&address);
        self.open("Opened from a link", address.text, cursor, false)
    }

    /// Takes from a link how the run is to be shown.
    pub(super) fn adopt_view(&mut self, address: &Address) {
        self.presenting = address.present;
        let algorithm = address
            .compare
            .as_deref()
            .and_then(|name| algorithms().find(|&algorithm| algorithm_key(algorithm) == name));
        self.look(Look::Compare(algorithm.map(|algorithm| Setup::new(algorithm, 3))));
    }

    /// The link to what is on show.
    pub fn address(&self) -> Address {
        let Cursor { scene, step, caption } = self.history.cursor();
        Address {
            text: self.history.branch().text.clone(),
            scene: (scene + 1 < self.history.playback().runs().len()).then_some(scene + 1),
            step: Some(step),
            caption: caption.map(|caption| caption + 1),
            present: self.presenting,
            compare: self
                .comparison
                .as_ref()
                .map(|(comparison, _)| algorithm_key(comparison.run().scene().setup.algorithm)),
        }
    }

    fn apply_draft(&mut self) -> Result<(), Error> {
        let Some(draft) = &mut self.draft else { return Ok(()) };
        (self.cause, draft.error, draft.is_applied) = (Cause::Edit, None, true);
        let script = Script::parse(&draft.text)?;
        if self.edited == Some(self.history.revision()) && self.history.branch().origin.is_some() {
            self.history.rewrite(script, Cursor::END);
        } else {
            self.history.branch_off("Edited", script, Cursor::END);
        }
        Ok(())
    }
}

/// Every algorithm that can be chosen, with total order over each consensus.
pub fn algorithms() -> impl Iterator<Item = Algorithm> {
    let over_each = |algorithm| match algorithm {
        Algorithm::TotalOrder(_) => ConsensusKind::ALL.iter().map(|&kind| Algorithm::TotalOrder(kind)).collect(),
        other => vec![other],
    };
    Algorithm::all().flat_map(over_each)
}

/// Its name in a link and in a menu's value.
pub fn algorithm_key(algorithm: Algorithm) -> String {
    match algorithm {
        Algorithm::TotalOrder(kind) if kind != ConsensusKind::Flooding => {
            format!("{}/{}", algorithm.name(), kind.name())
        }
        _ => algorithm.name().into(),
    }
}
