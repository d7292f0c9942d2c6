//! The lines that make a scenario an exercise. They stand in its first scene, and an answer may follow in another.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use strum::{IntoStaticStr, VariantArray};

use super::{Command, Counter, Note, Scene, Term};
use crate::check::Property;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    Task(Task),
    /// With any of these, they take the place of the listing's promises.
    Require(Property),
    Cost(Counter, u32),
    /// The first and the last line, counted in the listing on top.
    Lock(u32, u32),
    /// Whether an answer is also tried with other values and more processes.
    Probes(bool),
    /// How many times the usual work its marking may take.
    Effort(u32),
    Seed(u64),
    /// Whose version it is.
    Student(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Task {
    Write,
    Mend,
    /// Break the listing with a run, or claim that it is correct.
    Judge,
}

impl Task {
    pub fn wants_a_listing(self) -> bool {
        self != Self::Judge
    }
}

impl Counter {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Messages => "message",
            Self::Steps => "communication step",
        }
    }
}

impl Scene {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.commands().filter_map(|command| if let Command::Challenge(term) = command { Some(term) } else { None })
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.terms().filter_map(|term| if let Term::Exercise(clause) = term { Some(clause) } else { None })
    }

    pub fn task(&self) -> Option<Task> {
        self.clauses().find_map(|clause| if let Clause::Task(task) = clause { Some(*task) } else { None })
    }

    pub fn seed(&self) -> Option<u64> {
        self.clauses().find_map(|clause| if let Clause::Seed(seed) = clause { Some(*seed) } else { None })
    }

    pub fn student(&self) -> Option<&str> {
        self.clauses().find_map(|clause| if let Clause::Student(name) = clause { Some(&**name) } else { None })
    }

    /// Whether the page may search for the student.
    pub fn has_hints(&self) -> bool {
        self.terms().fold(true, |so_far, term| if let Term::Hints(on) = term { *on } else { so_far })
    }

    pub fn claims_correct(&self) -> bool {
        self.commands().any(|command| *command == Command::Note(Note::Claim))
    }

    /// Fit to follow the scene that sets the exercise.
    pub fn into_answer(mut self) -> Self {
        self.lines.splice(..0, self.name().is_none().then(|| Command::Scene("My answer".into()).into()));
        self
    }

    /// As far as its last term, which leaves out any attempt. `None` if it sets nothing.
    pub fn as_set(&self) -> Option<Self> {
        let last = self.lines.iter().rposition(|line| matches!(line.command, Some(Command::Challenge(_))))?;
        Some(Self { setup: self.setup.clone(), lines: self.lines[..=last].to_vec() })
    }
}

impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Task(task) => write!(f, "exercise {}", <&str>::from(task)),
            Self::Require(property) => write!(f, "require {}", property.name()),
            Self::Cost(counter, most) => write!(f, "cost {} {most}", <&str>::from(counter)),
            Self::Lock(first, last) => write!(f, "lock {first} to {last}"),
            Self::Probes(on) => write!(f, "probes {}", if *on { "on" } else { "off" }),
            Self::Effort(times) => write!(f, "effort {times}"),
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Student(name) => write!(f, "student {name}"),
        }
    }
}
