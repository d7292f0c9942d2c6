//! The stacks that a menu offers. Listing them reads only the first lines of the library's texts.

use crate::interface::{self, Interface};
use crate::listing::library::{self, Shelved};
use crate::listing::{Recipe, signatures};

/// The interface that a `consensus` line chooses a module for.
pub const CONSENSUS: &str = "Consensus";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algorithm {
    pub top: &'static Shelved,
    /// For one that runs on any consensus.
    pub consensus: Option<&'static Shelved>,
}

impl Algorithm {
    /// Every algorithm that is offered, with total order over each consensus.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for top in library::ALL.iter().filter(|shelved| shelved.is_algorithm) {
            match Self::from(top).consensus {
                Some(_) => all.extend(choices_for(CONSENSUS).map(|it| Self { top, consensus: Some(it) })),
                None => all.push(top.into()),
            }
        }
        all
    }

    /// Reads what [`key`](Self::key) writes.
    pub fn from_key(key: &str) -> Option<Self> {
        Self::all().into_iter().find(|algorithm| algorithm.key() == key)
    }

    /// Its name in a link and in a menu's value, as `flooding` or `total-order/leader-driven`.
    pub fn key(self) -> String {
        match self.recipe().using.first() {
            Some((_, consensus)) => format!("{}/{}", self.top.name, consensus.name),
            None => self.top.name.into(),
        }
    }

    /// Its name for people, with its number in the book.
    pub fn title(self) -> String {
        let Shelved { name, number, logged_as, .. } = *self.top;
        let mut title = match name {
            // The book's titles for these leave a menu no room to say what they run on.
            "total-order" => "Total order",
            "logged-total-order" => "Logged total order",
            _ => logged_as.unwrap_or(self.heading()),
        }
        .to_owned();
        if !number.is_empty() {
            title += &format!(" ({number})");
        }
        if let Some(consensus) = self.consensus {
            title += &format!(" over {}", consensus.name.replace("-uniform", " uniform"));
        }
        title
    }

    /// The title in its listing's first line.
    pub(super) fn heading(self) -> &'static str {
        let first = self.top.annotated.lines().next();
        first.and_then(|line| line.split_once(": ")).map_or(self.top.name, |(_, title)| title)
    }

    pub fn recipe(self) -> Recipe {
        let chosen = self.consensus.filter(|consensus| consensus.default_for != CONSENSUS);
        Recipe { using: Vec::from_iter(chosen.map(|consensus| (CONSENSUS, consensus))), ..Recipe::of(self.top) }
    }

    pub fn interface(self) -> &'static dyn Interface {
        interface::named(implements(self.top)).expect("whatever is offered on top can be judged").0
    }
}

/// Over its default consensus, if it runs on one.
impl From<&'static Shelved> for Algorithm {
    fn from(top: &'static Shelved) -> Self {
        let uses_one = top.annotated.contains(" Consensus (multiple instances)");
        Self { top, consensus: library::ALL.iter().find(|shelved| uses_one && shelved.default_for == CONSENSUS) }
    }
}

/// The library's modules that can serve for this interface. A name that only makes a stack logged is for the top.
pub fn choices_for(interface: &str) -> impl Iterator<Item = &'static Shelved> {
    library::ALL.iter().filter(move |shelved| {
        let signature = signatures::named(implements(shelved));
        let serves = signature.is_some_and(|it| it.name == interface || it.serves_for.contains(&interface));
        serves && (shelved.logged_as.is_none() || shelved.default_for == interface)
    })
}

fn implements(shelved: &Shelved) -> &'static str {
    let rest = shelved.annotated.split_once("Implements: ").map_or("", |(_, rest)| rest);
    rest.split_once(", instance").map_or("", |(name, _)| name)
}
