//! What is fixed for a whole run: the stack, the number of processes, and what runs each of them.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{Algorithm, CONSENSUS};
use crate::interface::{Assumption, FirstQuestion, Interface, Judge, Property, Specification, View};
use crate::listing::runtime::Interpreter;
use crate::listing::{Layer, Recipe, Stack, StackError};
use crate::model::{Process, ProcessId, ProcessSet};

/// Makes a process that has yet to get [`Input::Start`](crate::model::Input::Start).
pub type Engine = fn(ProcessId, &Setup) -> Process;

/// Two are equal if they run the same texts, on whatever engine.
#[derive(Clone, Debug)]
pub struct Setup {
    pub stack: Rc<Stack>,
    pub processes: u8,
    specification: Rc<Specification>,
    engine: Engine,
}

impl Setup {
    /// This reads the algorithm's listings, so keep the result.
    pub fn new(algorithm: Algorithm, processes: u8) -> Self {
        Self::of(algorithm.recipe(), processes).unwrap_or_else(|error| panic!("in the library: {error}"))
    }

    pub fn of(mut recipe: Recipe, processes: u8) -> Result<Self, StackError> {
        // Recipes that mean the same must be equal.
        let mut without: Vec<Rc<str>> = Vec::new();
        for name in recipe.without {
            if let Err(place) = without.binary_search(&name) {
                without.insert(place, name);
            }
        }
        recipe.without = without;
        let mut stack = Stack::new(recipe)?;
        for (interface, shelved) in std::mem::take(&mut stack.recipe.using) {
            let using = &mut stack.recipe.using;
            if shelved.default_for != interface {
                using.insert(using.partition_point(|&(other, _)| other < interface), (interface, shelved));
            }
        }
        let specification = Rc::new(Specification::of(&stack)?);
        Ok(Self { stack: Rc::new(stack), processes, specification, engine: interpret })
    }

    pub fn with_processes(&self, processes: u8) -> Self {
        Self { processes, ..self.clone() }
    }

    /// The engine must behave just as the stack's listings do.
    pub fn running_on(&self, engine: Engine) -> Self {
        Self { engine, ..self.clone() }
    }

    pub fn interpreted(&self) -> Self {
        self.running_on(interpret)
    }

    /// With this safeguard left out, or put back.
    pub fn toggled(&self, safeguard: &str) -> Result<Self, StackError> {
        let mut recipe = self.stack.recipe.clone();
        recipe.without.retain(|name| **name != *safeguard);
        recipe.without.extend(self.stack.keeps(safeguard).then(|| safeguard.into()));
        Self::of(recipe, self.processes)
    }

    /// With another text for one layer, or with the library's. Whatever that leaves without a place in the stack goes:
    /// a safeguard that it no longer names, or the choice of a module that it no longer uses.
    pub fn with_text(&self, layer: u8, text: Option<&str>) -> Result<Self, StackError> {
        let Layer { own, shelved, .. } = self.stack.layers[usize::from(layer)];
        let mut recipe = self.stack.recipe.clone();
        let text = text.filter(|text| shelved.is_none_or(|shelved| shelved.text().trim_end() != text.trim_end()));
        let place = own.unwrap_or(recipe.listings.len());
        recipe.listings.splice(place..place + usize::from(own.is_some()), text.map(Rc::from));
        let outcome = Self::pruned(recipe.clone(), self.processes);
        let is_on_top = outcome.as_ref().is_ok_and(|setup| setup.stack.top().own == Some(place));
        if !is_on_top && layer == 0 && text.is_some() && recipe.algorithm.take().is_some() {
            // It may now implement something else, and so be an algorithm of its own.
            recipe.listings[..=place].rotate_right(1);
            return Self::pruned(recipe, self.processes).map_err(|error| match error {
                StackError::Listing(index, error) if index <= place => {
                    StackError::Listing(index.checked_sub(1).unwrap_or(place), error)
                }
                other => other,
            });
        }
        outcome
    }

    /// Leaves out of the recipe what its stack has no place for, except a listing.
    pub fn pruned(mut recipe: Recipe, processes: u8) -> Result<Self, StackError> {
        loop {
            match Self::of(recipe.clone(), processes) {
                Err(StackError::Without(name)) => recipe.without.retain(|other| *other != name),
                Err(StackError::Using(index, _)) if index < recipe.using.len() => _ = recipe.using.remove(index),
                outcome => return outcome,
            }
        }
    }

    /// The library's stack that this is an edit of.
    pub fn unedited(&self) -> Option<Self> {
        let recipe = Recipe { listings: Vec::new(), ..self.stack.recipe.clone() };
        self.stack.is_edited().then(|| Self::pruned(recipe, self.processes).ok()).flatten()
    }

    /// The library's algorithm that it is, or is an edit of.
    pub fn algorithm(&self) -> Option<Algorithm> {
        let Recipe { algorithm, using, .. } = &self.stack.recipe;
        let usual = Algorithm::from((*algorithm)?);
        let chosen = using.iter().find(|(interface, _)| *interface == CONSENSUS).map(|&(_, shelved)| shelved);
        Some(Algorithm { consensus: usual.consensus.map(|default| chosen.unwrap_or(default)), ..usual })
    }

    /// What a scenario calls it: its name in the library, or else its interface.
    pub fn name(&self) -> &str {
        self.stack.recipe.algorithm.map_or(&self.stack.top().listing.implements.name, |shelved| shelved.name)
    }

    /// Its name for people, which says whether it is edited and what is left out.
    pub fn title(&self) -> String {
        let mut title = super::algorithm::title(&self.stack);
        self.without().iter().for_each(|safeguard| title += &format!(", without {safeguard}"));
        title
    }

    /// The safeguards that are left out, in order of name.
    pub fn without(&self) -> &[Rc<str>] {
        &self.stack.recipe.without
    }

    /// The book's `Π`.
    pub fn everyone(&self) -> ProcessSet {
        ProcessSet::all(self.processes)
    }

    /// The size of the smallest majority.
    pub fn majority(&self) -> usize {
        usize::from(self.processes) / 2 + 1
    }

    pub fn is_logged(&self) -> bool {
        self.stack.is_logged
    }

    pub fn has_leader(&self) -> bool {
        Assumption::of(self).contains(&Assumption::StableLeader)
    }

    /// Whether the module on top counts rounds or epochs.
    pub fn has_rounds(&self) -> bool {
        ["round", "ets"].iter().any(|name| self.stack.top().listing.variable(name).is_some())
    }

    pub fn interface(&self) -> &'static dyn Interface {
        self.specification.interface
    }

    pub fn view(&self) -> View {
        self.interface().view()
    }

    /// What one would try to break first, and with which faults.
    pub fn natural_question(&self) -> FirstQuestion {
        self.specification.natural_question(&self.stack, self.processes)
    }

    pub(super) fn is_well_known(&self) -> bool {
        self.specification.is_well_known
    }

    pub(super) fn process(&self, me: ProcessId) -> Process {
        (self.engine)(me, self)
    }
}

fn interpret(me: ProcessId, setup: &Setup) -> Process {
    Process::new(Interpreter::new(me, setup.processes, setup.stack.clone()))
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.processes == other.processes && self.stack == other.stack
    }
}

impl Eq for Setup {}

impl Hash for Setup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.processes.hash(state);
    }
}

impl Property {
    /// The properties of the stack's family, the one that it is best known for first.
    pub fn of(setup: &Setup) -> &[Self] {
        &setup.specification.properties
    }

    /// Whether it says that something good happens in the end, rather than that nothing bad ever does.
    pub fn is_liveness(self, setup: &Setup) -> bool {
        setup.interface().is_liveness(self)
    }

    pub fn is_promised(self, setup: &Setup) -> bool {
        setup.specification.promises.contains(&self)
    }

    /// See [`Specification::rests_on`].
    pub fn rests_on(self, setup: &Setup) -> Vec<Assumption> {
        setup.specification.rests_on(self)
    }

    pub fn meaning(self, setup: &Setup) -> &'static str {
        setup.interface().meaning(self)
    }
}

impl Assumption {
    /// All that the stack rests on, those for safety first.
    pub fn of(setup: &Setup) -> &[Self] {
        &setup.specification.assumptions
    }

    pub fn for_safety(setup: &Setup) -> &[Self] {
        setup.specification.for_safety()
    }
}

impl Judge {
    pub fn new(setup: &Setup) -> Self {
        Self::of(setup.interface(), setup.processes)
    }
}
