//! The listings that the user has written in this tab, in whichever branch, to be offered as layers.

use std::cell::RefCell;
use std::rc::Rc;

use super::State;
use crate::listing::{Listing, Stack, syntax};
use crate::scenario::{Purpose, swap};

/// Older ones than these are not read.
const MOST_LISTINGS: usize = 40;

#[derive(Clone, Debug)]
pub struct Written {
    pub listing: Rc<Listing>,
    /// Its text, and then those of its branch that it uses and that the library has nothing for.
    pub texts: Vec<Rc<str>>,
    /// The name of the latest branch that has it.
    pub branch: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Found(RefCell<Option<(Occasion, Rc<[Written]>)>>);

/// The stack on show, and how many branches there are and have been removed. No step changes these.
type Occasion = (Rc<Stack>, [usize; 2]);

impl State {
    /// Latest first, and each text once.
    pub fn written(&self) -> Rc<[Written]> {
        let (stack, branches) = (&self.history.run().scene().setup.stack, self.history.branches());
        let (counts, mut found) = ([branches.len(), self.removed.len()], self.written.0.borrow_mut());
        let before = match found.as_ref() {
            Some(((then, counted), all)) if Rc::ptr_eq(then, stack) && *counted == counts => return all.clone(),
            other => other.map_or(&[][..], |it| &it.1),
        };
        let mut all: Vec<Written> = Vec::new();
        for branch in branches.iter().rev().filter(|it| !it.is_removed && it.purpose != Purpose::Lesson) {
            let read = |text: &String| match all.iter().chain(before).find(|it| *it.texts[0] == **text) {
                Some(known) => Some((known.texts[0].clone(), known.listing.clone())),
                None => Some((text.as_str().into(), Rc::new(syntax::read(text, &[]).ok()?))),
            };
            let room = MOST_LISTINGS.saturating_sub(all.len());
            let together: Vec<_> = swap::listings_in(&branch.text).iter().take(room).filter_map(read).collect();
            for (index, (text, listing)) in together.iter().enumerate() {
                if all.iter().all(|it| it.texts[0] != *text) {
                    let texts = with_what_it_needs(index, &together);
                    all.push(Written { listing: listing.clone(), texts, branch: branch.name.clone() });
                }
            }
        }
        found.insert(((stack.clone(), counts), all.into())).1.clone()
    }
}

fn with_what_it_needs(first: usize, together: &[(Rc<str>, Rc<Listing>)]) -> Vec<Rc<str>> {
    let (mut needed, mut next) = (vec![first], 0);
    while let Some(&user) = needed.get(next) {
        for used in together[user].1.uses.iter().filter(|it| it.interface.signature.is_none()) {
            let fits = |index: &usize| together[*index].1.implements.key == used.interface.key;
            needed.extend((0..together.len()).find(fits).filter(|index| !needed.contains(index)));
        }
        next += 1;
    }
    needed.into_iter().map(|index| together[index].0.clone()).collect()
}
