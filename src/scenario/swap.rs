//! Putting another module in one place of a stack: one of the library's, or a listing from another run.

use std::rc::Rc;

use super::{Command, Error, Line, SetupLine, parser, script};
use crate::listing::library::{Chapter, Shelved};
use crate::listing::signatures::Signature;
use crate::listing::{Below, Listing, Recipe, Stack, StackError};
use crate::sim::{Setup, choices_for};

/// An interface that a stack uses. A choice holds for all its uses, and this is the topmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub interface: &'static Signature,
    /// The layer that uses it, and the one that fills it.
    pub user: u8,
    pub layer: u8,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Swap {
    /// As the library spells it.
    pub interface: &'static str,
    /// With `texts`, the module that those are an edit of.
    pub shelved: Option<&'static Shelved>,
    /// The user's listing, and then those that it cannot run without.
    pub texts: Vec<Rc<str>>,
}

/// From the top down.
pub fn places(stack: &Stack) -> Vec<Place> {
    let mut all: Vec<Place> = Vec::new();
    for (it, user) in stack.layers.iter().zip(0..) {
        for (used, below) in it.listing.uses.iter().zip(&it.below) {
            if let (Some(interface), &Below::Layer(layer)) = (used.interface.signature, below)
                && all.iter().all(|place| place.interface.name != interface.name)
            {
                all.push(Place { interface, user, layer });
            }
        }
    }
    all
}

impl Place {
    /// The library's modules to offer here. None runs beneath itself, and one of a later chapter, such as total order
    /// for a reliable broadcast, rests on the very layer that it would replace.
    pub fn choices(self, stack: &Stack) -> Vec<&'static Shelved> {
        let at = |layer: u8| &stack.layers[usize::from(layer)];
        let upwards = || std::iter::successors(Some(at(self.user)), |layer| Some(at(layer.above?.0)));
        let fits = |&it: &&'static Shelved| {
            it.chapter() == Chapter::of(self.interface.name) && upwards().all(|layer| layer.shelved != Some(it))
        };
        choices_for(self.interface.name).filter(|it| at(self.layer).shelved == Some(it) || fits(it)).collect()
    }

    pub fn takes(self, listing: &Listing) -> bool {
        let name = self.interface.name;
        listing.implements.signature.is_some_and(|it| it.name == name || it.serves_for.contains(&name))
    }
}

impl Swap {
    /// Changes a list of `using` lines.
    pub(super) fn choose(&self, using: &mut Vec<(&'static str, &'static Shelved)>) {
        using.retain(|(interface, _)| *interface != self.interface);
        using.extend(self.shelved.filter(|it| it.default_for != self.interface).map(|it| (self.interface, it)));
    }

    /// The set-up with this module. Whatever only the former one had a use for goes.
    pub fn applied_to(&self, setup: &Setup) -> Result<Setup, Error> {
        self.applied(setup, setup.stack.recipe.clone())
    }

    /// `recipe` is the set-up's, with any choices and safeguards that it had no use for.
    pub(super) fn applied(&self, setup: &Setup, mut recipe: Recipe) -> Result<Setup, Error> {
        let own_in = |stack: &Stack| {
            let place = places(stack).into_iter().find(|place| place.interface.name == self.interface);
            place.map(|place| stack.layers[usize::from(place.layer)].own)
        };
        let former = own_in(&setup.stack).ok_or_else(|| Error::whole(format!("nothing uses {}", self.interface)))?;
        former.into_iter().for_each(|index| _ = recipe.listings.remove(index));
        self.choose(&mut recipe.using);
        // Of two listings that fit a place the earlier takes it, and the one on top must stay the first.
        let first = usize::from(recipe.algorithm.is_none());
        recipe.listings.splice(first..first, self.texts.iter().cloned());
        loop {
            match Setup::pruned(recipe.clone(), setup.processes) {
                Ok(swapped) => match own_in(&swapped.stack).flatten() {
                    own if own == self.texts.first().map(|_| first) => return Ok(swapped),
                    // It served another use as well, and would now step into this one.
                    Some(other) if other >= first + self.texts.len() => _ = recipe.listings.remove(other),
                    _ => return Err(Error::whole("that listing would take another place in this stack")),
                },
                Err(StackError::Listing(index, _)) if index >= first + self.texts.len() => {
                    recipe.listings.remove(index);
                }
                Err(StackError::Listing(_, error)) => return Err(Error::whole(error.cause)),
                Err(error) => return Err(Error::whole(error)),
            }
        }
    }
}

/// The text of each `listing` block of a scenario, found without composing any stack.
pub fn listings_in(scenario: &str) -> Vec<String> {
    let (mut all, mut open) = (Vec::new(), None::<String>);
    let is_start =
        |line: &str| line.contains("isting") && Line::parse_any(line) == Some(Command::Setup(SetupLine::Listing));
    for line in script::lines(if scenario.contains("isting") { scenario } else { "" }) {
        match &mut open {
            None => open = is_start(line).then(String::new),
            Some(_) if parser::in_listing(line) == SetupLine::EndListing => all.extend(open.take()),
            Some(text) => text.extend([line, "\n"]),
        }
    }
    all
}
