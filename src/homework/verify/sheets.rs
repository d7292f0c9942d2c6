//! A survey as two tables: each promise against the faults, and what each assumption is for.

use super::plan::in_words;
use super::{Finding, Level, Lifted, Story, Survey};
use crate::check::Assumption;
use crate::homework::{Cell, Sheet};
use crate::scenario::Faults;
use crate::search::{Bounds, Verdict, up_to};

impl Survey {
    pub fn sheets(&self) -> Vec<Sheet> {
        vec![self.promises(), self.assumptions()]
    }

    fn promises(&self) -> Sheet {
        let (setup, columns) = (&self.plan.setup, self.plan.usual_faults());
        let row = |finding: &Finding| {
            let name = Cell { detail: finding.property.meaning(setup).into(), ..Cell::plain(finding.property.title()) };
            [name].into_iter().chain(columns.iter().map(|&faults| self.cell(finding, faults))).collect()
        };
        Sheet {
            title: setup.title(),
            headings: ["Promise".into()].into_iter().chain(columns.iter().map(|&it| in_words(it))).collect(),
            rows: self.findings.iter().map(row).collect(),
            notes: Vec::new(),
        }
    }

    fn cell(&self, finding: &Finding, faults: Faults) -> Cell {
        let is_open = |level: &Level| level.faults == faults && self.plan.within(finding.property, *level) == *level;
        let levels: Vec<Level> = self.plan.levels.iter().copied().filter(is_open).collect();
        let proofs: Vec<Bounds> = levels.iter().filter_map(|&level| finding.proof_at(level)).collect();
        let doubt = finding.unknown.iter().find(|(level, _)| levels.contains(level)).map(|(_, why)| why.clone());
        if levels.is_empty() {
            Cell::plain("ruled out")
        } else if let Some(story) = finding.story_with(faults) {
            told(story, if story.error.is_some() { "cannot run".into() } else { "broken".into() })
        } else if !proofs.is_empty() {
            let sizes: Vec<String> = proofs.iter().map(|proof| proof.processes.to_string()).collect();
            let rounds = proofs.iter().filter_map(|proof| proof.rounds).min();
            let rounds = rounds.map_or(String::new(), |round| format!(" {}", up_to(&self.plan.setup, round)));
            Cell::judged(Verdict::Holds, format!("N = {}{rounds}", sizes.join(", ")))
        } else if let Some(detail) = doubt {
            Cell { detail, ..Cell::judged(Verdict::Unknown, "unknown") }
        } else {
            Cell::plain("not yet tried")
        }
    }

    fn assumptions(&self) -> Sheet {
        let row = |&assumption: &Assumption| {
            let outcome = match self.lifted.iter().find(|it| it.0 == assumption).map(|it| &it.1) {
                Some(Lifted::Breaks(_, story)) if story.error.is_some() => {
                    told(story, format!("A rule cannot run: {}", story.level))
                }
                Some(Lifted::Breaks(property, story)) => told(story, format!("{}: {}", property.title(), story.level)),
                Some(Lifted::Harmless(level)) => Cell::plain(format!("Nothing found among {level}")),
                Some(Lifted::Unknown) => Cell::judged(Verdict::Unknown, "Nothing found, but the search did not finish"),
                Some(Lifted::Beyond(why)) => Cell::plain(format!("Not tried: {why}")),
                Some(Lifted::Moot) => Cell::plain("Not tried: no promise that still stands could rest on it"),
                None => Cell::plain("not yet tried"),
            };
            vec![Cell { detail: assumption.meaning().into(), ..Cell::plain(assumption.name()) }, outcome]
        };
        Sheet {
            title: "What each assumption is for".into(),
            headings: vec!["Without".into(), "This breaks".into()],
            rows: self.plan.assumptions.iter().map(row).collect(),
            notes: Vec::new(),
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
