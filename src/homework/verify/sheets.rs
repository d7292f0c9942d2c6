//! A survey as two tables: each promise against the faults, and what each assumption is for.

use super::plan::in_words;
use super::{Finding, Level, Lifted, Story, Survey, requests};
use crate::check::Assumption;
use crate::homework::{Cell, Sheet};
use crate::model::Round;
use crate::scenario::{Command, Faults};
use crate::scene::text::and;
use crate::search::{Verdict, up_to};

const NOT_YET: &str = "not yet tried";

impl Survey {
    pub fn sheets(&self) -> Vec<Sheet> {
        vec![self.promises(), self.assumptions()]
    }

    fn promises(&self) -> Sheet {
        let (setup, columns) = (&self.plan.setup, self.plan.usual_faults());
        let row = |finding: &Finding| {
            let name = Cell { detail: finding.property.meaning(setup).into(), ..Cell::plain(self.heading(finding)) };
            [name].into_iter().chain(columns.iter().map(|&faults| self.cell(finding, faults))).collect()
        };
        Sheet {
            title: setup.title(),
            headings: ["Promise".into()].into_iter().chain(columns.iter().map(|&it| in_words(it))).collect(),
            rows: self.findings.iter().map(row).collect(),
            notes: self.notes(),
            ..Sheet::default()
        }
    }

    /// With the assumptions that spare it some of a column's faults, which a bare ✓ would hide.
    fn heading(&self, Finding { property, .. }: &Finding) -> String {
        let provisos = [(Assumption::CoordinatorUp, "p1 stays up"), (Assumption::StableLeader, "one leader lasts")];
        let provisos = provisos.into_iter().filter(|(assumption, _)| self.plan.keeps(*property, *assumption));
        match and(&Vec::from_iter(provisos.map(|(_, words)| words.into()))) {
            provisos if provisos.is_empty() => property.title().into(),
            provisos => format!("{}, if {provisos}", property.title()),
        }
    }

    fn cell(&self, finding: &Finding, faults: Faults) -> Cell {
        let levels = self.levels(finding, faults);
        let proofs: Vec<(Level, Option<Round>)> =
            levels.iter().filter_map(|&level| Some((level, finding.proof_at(level)?.rounds))).collect();
        let doubt = finding.unknown.iter().find(|(level, _)| levels.contains(level)).map_or("", |(_, why)| why);
        let bound =
            |round: Option<Round>| round.map_or(String::new(), |it| format!(" {}", up_to(&self.plan.setup, it)));
        if levels.is_empty() {
            Cell { detail: "Its assumptions do not allow these faults.".into(), ..Cell::plain("ruled out") }
        } else if let Some(story) = finding.story_with(faults) {
            told(story, if story.error.is_some() { "cannot run".into() } else { "broken".into() })
        } else if !proofs.is_empty() {
            let sizes: Vec<String> = proofs.iter().map(|(level, _)| level.processes.to_string()).collect();
            let each: Vec<String> = proofs
                .iter()
                .map(|&(level, round)| format!("among {} processes{}", level.processes, bound(round)))
                .collect();
            let round = proofs.iter().filter_map(|it| it.1).min();
            let text = format!("N = {}{}", sizes.join(", "), bound(round));
            let detail = format!("Every schedule was tried {}. {doubt}", and(&each)).trim_end().into();
            // The schedules that go further are the very ones that might never end.
            match round.is_some() && finding.property.is_liveness(&self.plan.setup) {
                true => Cell { detail, ..Cell::plain(format!("no stall for {text}")) },
                false => Cell { detail, ..Cell::judged(Verdict::Holds, text) },
            }
        } else if !doubt.is_empty() {
            Cell { detail: doubt.into(), ..Cell::judged(Verdict::Unknown, "unknown") }
        } else {
            Cell::plain(NOT_YET)
        }
    }

    fn notes(&self) -> Vec<String> {
        let lists = requests::first(&self.plan.setup.with_processes(3));
        let lines: Vec<String> = lists[0].iter().map(Command::to_string).collect();
        let requests = match (lines.is_empty(), lists.len() > 1) {
            (true, _) => String::new(),
            (false, false) => format!(" The requests among three: {}.", lines.join(", ")),
            (false, true) => format!(" The requests among three: {}; and again with one abort.", lines.join(", ")),
        };
        let mut notes: Vec<String> = Vec::new();
        for finding in &self.findings {
            let error = finding.stories.iter().filter(|story| story.error.is_some()).map(|story| &story.summary);
            let is_all_there_is =
                |level: &Level| !self.levels(finding, level.faults).iter().any(|&it| finding.proof_at(it).is_some());
            let doubt = finding.unknown.iter().filter(|(level, _)| is_all_there_is(level)).map(|(_, why)| why);
            notes.extend(error.chain(doubt).next().filter(|note| !notes.contains(note)).cloned());
        }
        notes.push(format!("✓ is proved for every schedule of N processes with at most those faults, within the assumptions below.{requests}"));
        if let Some((requests, levels)) = self.fewer.as_ref().filter(|(_, levels)| !levels.is_empty()) {
            let requests = and(&Vec::from_iter(requests.iter().map(Command::to_string)));
            let faults = Vec::from_iter(levels.iter().map(|level| in_words(level.faults))).join(", or ");
            notes.push(format!("With only {requests}, every promise is also proved among three, as far as its assumptions allow {faults}."));
        }
        let others: Vec<String> = self.others.iter().map(|&what| what.into()).collect();
        notes.extend((!others.is_empty()).then(|| format!("It also looked for a break with {}.", and(&others))));
        notes.extend(self.own.clone());
        notes
    }

    fn assumptions(&self) -> Sheet {
        // The promises that are broken anyway are not tried again.
        let nothing = if self.findings.iter().all(|it| it.stories.is_empty()) { "Nothing" } else { "Nothing else" };
        let row = |&assumption: &Assumption| {
            let outcome = match self.lifted.iter().find(|it| it.0 == assumption).map(|it| &it.1) {
                Some(Lifted::Breaks(_, story)) if story.error.is_some() => {
                    told(story, format!("A rule cannot run: {}", story.level))
                }
                Some(Lifted::Breaks(property, story)) => told(story, format!("{}: {}", property.title(), story.level)),
                Some(Lifted::Harmless(level)) => Cell::plain(format!("{nothing} found among {level}")),
                Some(Lifted::Unknown) => {
                    Cell::judged(Verdict::Unknown, format!("{nothing} found, but the search did not finish"))
                }
                Some(Lifted::Untried(why)) => Cell::plain(format!("Not tried: {why}")),
                None => Cell::plain(NOT_YET),
            };
            vec![Cell { detail: assumption.meaning().into(), ..Cell::plain(assumption.name()) }, outcome]
        };
        Sheet {
            title: "What each assumption is for".into(),
            headings: vec!["Without".into(), "This breaks".into()],
            rows: self.plan.assumptions.iter().map(row).collect(),
            ..Sheet::default()
        }
    }
}

fn told(story: &Story, text: String) -> Cell {
    Cell {
        detail: story.summary.clone(),
        scenario: Some(story.scenario.clone()),
        ..Cell::judged(Verdict::Violated, text)
    }
}
