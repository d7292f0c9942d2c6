//! The stacks that have a key, and what a stack is called. Listing them needs no text that the page has to fetch.

use crate::interface::{self, Interface};
use crate::listing::library::{self, Shelved};
use crate::listing::{Layer, Recipe, Stack, signatures};

/// The interface that a `consensus` line chooses a module for.
pub const CONSENSUS: &str = "Consensus";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Algorithm {
    pub top: &'static Shelved,
    /// For one that runs on any consensus.
    pub consensus: Option<&'static Shelved>,
}

impl Algorithm {
    /// Every algorithm that is offered on top, with total order over each consensus.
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
        let over = self.consensus.map_or(String::new(), |consensus| format!(" over {}", as_a_layer(consensus)));
        on_top(self.top) + &over
    }

    pub fn recipe(self) -> Recipe {
        let chosen = self.consensus.filter(|consensus| consensus.default_for != CONSENSUS);
        Recipe { using: Vec::from_iter(chosen.map(|consensus| (CONSENSUS, consensus))), ..Recipe::of(self.top) }
    }

    pub fn interface(self) -> &'static dyn Interface {
        interface::named(self.top.implements).expect("whatever is offered on top can be judged").0
    }
}

/// Over its default consensus, if it runs on one.
impl From<&'static Shelved> for Algorithm {
    fn from(top: &'static Shelved) -> Self {
        let uses_one = top.is_core() && top.annotated().contains(" Consensus (multiple instances)");
        Self { top, consensus: library::ALL.iter().find(|shelved| uses_one && shelved.default_for == CONSENSUS) }
    }
}

/// The library's modules that can serve for this interface. A name that only makes a stack logged is for the top.
pub fn choices_for(interface: &str) -> impl Iterator<Item = &'static Shelved> {
    library::ALL.iter().filter(move |shelved| {
        let signature = signatures::ALL.iter().find(|it| it.name == shelved.implements);
        let serves = signature.is_some_and(|it| it.name == interface || it.serves_for.contains(&interface));
        serves && (shelved.logged_as.is_none() || shelved.default_for == interface)
    })
}

/// That of the module on top, over the consensus that it can choose and any other layer that is not the usual one.
pub(super) fn title(stack: &Stack) -> String {
    let top = stack.top();
    let mut title = match (own_title(top), top.shelved) {
        (None, Some(shelved)) => on_top(shelved),
        (own, _) => own.unwrap_or(&top.listing.implements.name).into(),
    };
    let chooses = top.shelved.filter(|_| own_title(top).is_none()).and_then(|top| Algorithm::from(top).consensus);
    let mut layers: Vec<String> = Vec::new();
    for layer in &stack.layers[1..] {
        let Some(shelved) = layer.shelved else { continue };
        let is_chosen = stack.recipe.using.iter().any(|using| using.1 == shelved) || chooses == Some(shelved);
        let name = own_title(layer).map(String::from).or_else(|| is_chosen.then(|| as_a_layer(shelved)));
        layers.extend(name.filter(|name| !layers.contains(name)));
    }
    for (index, layer) in layers.iter().enumerate() {
        title.extend([if index == 0 { " over " } else { " and " }, layer]);
    }
    // A layer beneath that has its own title is no edit of the library's.
    let is_an_edit = |(index, layer): (usize, &Layer)| {
        layer.shelved.is_some() && layer.is_edited() && (index == 0 || own_title(layer).is_none())
    };
    title + if stack.layers.iter().enumerate().any(is_an_edit) { ", edited" } else { "" }
}

/// The title that the user has given a layer, unless it is the library's.
fn own_title(layer: &Layer) -> Option<&str> {
    layer.listing.title.as_deref().filter(|&title| layer.shelved.is_none_or(|shelved| heading(shelved) != title))
}

fn on_top(shelved: &Shelved) -> String {
    // The book's titles for total order leave no room to say what it runs over.
    let is_long = shelved.chapter() == Some(library::Chapter::TotalOrder);
    shelved.numbered(if is_long { shelved.title } else { shelved.logged_as.unwrap_or(heading(shelved)) })
}

fn as_a_layer(shelved: &Shelved) -> String {
    let spaced = |name: String, word: &str| name.replace(word, &word.replace('-', " "));
    match shelved.number {
        "" => shelved.title.into(),
        _ => ["-uniform", "-reliable", "-causal", "-broadcast"].into_iter().fold(shelved.name.into(), spaced),
    }
}

/// The title in its listing's first line.
fn heading(shelved: &Shelved) -> &'static str {
    let first = shelved.annotated().lines().next();
    first.and_then(|line| line.split_once(": ")).map_or(shelved.title, |(_, title)| title)
}
