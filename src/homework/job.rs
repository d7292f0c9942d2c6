//! The long work that the page hands to a worker, as JSON.

use serde::{Deserialize, Serialize};

use super::Sheet;
use super::costs::{Range, Table};
use super::verify::Survey;
use crate::scenario::Script;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    Mark(super::marking::Batch),
    /// Marks the last scene against the exercise that the first sets.
    Attempt {
        scenario: String,
    },
    /// Makes a student's version of an assignment with a seed.
    Version {
        scenario: String,
        student: String,
    },
    /// The stack and the requests of this scenario's last scene.
    Verify {
        scenario: String,
    },
    /// The worst case of the same, and of the requests that it opens with.
    Costs {
        scenario: String,
    },
}

/// How far a job has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Partial {
    /// What it is doing, in a few plain words.
    pub doing: String,
    /// All that it has so far. They must be true as they stand, since the user may stop it there.
    pub sheets: Vec<Sheet>,
}

impl Job {
    /// The error is a message about bad input.
    pub fn run(&self, report: &mut dyn FnMut(Partial)) -> Result<Vec<Sheet>, String> {
        match self {
            Self::Mark(batch) => batch.mark(report),
            Self::Attempt { scenario } => Ok(vec![super::feedback::on_attempt(scenario)?]),
            Self::Version { scenario, student } => Ok(vec![super::feedback::version(scenario, student)?]),
            Self::Costs { scenario } => {
                let script = Script::parse(scenario).map_err(|error| error.to_string())?;
                let mut report = |table: &Table, doing| report(Partial { doing, sheets: table.sheets() });
                Ok(Table::of(&script, Range::default(), &mut report)?.sheets())
            }
            Self::Verify { scenario } => {
                let script = Script::parse(scenario).map_err(|error| error.to_string())?;
                let mut report = |survey: &Survey, doing| report(Partial { doing, sheets: survey.sheets() });
                Ok(Survey::of(script.scenes.last().ok_or("there is no scene")?, &mut report)?.sheets())
            }
        }
    }
}
