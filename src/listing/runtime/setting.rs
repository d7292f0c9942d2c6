//! What stays the same for all of a process's life, and what follows from its stack alone.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::proposals;
use crate::listing::program::When;
use crate::listing::{Below, Layer, Listing, Stack};
use crate::model::{Address, ProcessId, ProcessSet, Round, Value};

#[derive(Debug)]
pub struct Setting {
    pub me: ProcessId,
    pub processes: u8,
    pub stack: Rc<Stack>,
    /// `Π`.
    pub everyone: Value,
    /// The name of the event in which a message arrives.
    pub deliver: Rc<str>,
    /// Every layer, lowest first.
    pub upwards: Vec<u8>,
    plans: Vec<Plan>,
    /// The variable of the module on top that tells the round.
    round: Option<usize>,
}

/// Of one layer.
#[derive(Debug)]
pub struct Plan {
    /// Its place in [`Setting::upwards`].
    height: usize,
    /// The families that it lies in, outermost first, and itself last if it is one.
    pub families: Vec<u8>,
    /// Its standing rules.
    pub standing: Vec<usize>,
    /// Whether it is a family whose members cannot be made without `Initialize`.
    pub must_be_initialised: bool,
    /// For each variable, whether it holds a consensus's proposal. Empty where nothing is stored.
    pub holds_proposal: Vec<bool>,
}

impl Setting {
    pub fn new(me: ProcessId, processes: u8, stack: Rc<Stack>) -> Self {
        let mut upwards = Vec::new();
        climb(&stack, 0, &mut upwards);
        let mut plans: Vec<Plan> = Vec::new();
        for (index, Layer { listing, above, is_family, .. }) in (0..).zip(&stack.layers) {
            let mut families = above.map_or(Vec::new(), |(above, _)| plans[usize::from(above)].families.clone());
            families.extend(is_family.then_some(index));
            let when = |rule: usize| &listing.rules[rule].when;
            let rules = 0..listing.rules.len();
            let takes_values = rules.clone().any(|rule| matches!(when(rule), When::Init(values) if !values.is_empty()));
            plans.push(Plan {
                height: upwards.iter().take_while(|&&lower| lower != index).count(),
                families,
                standing: rules.filter(|&rule| matches!(when(rule), When::Condition | When::Exists(..))).collect(),
                must_be_initialised: *is_family && (takes_values || !listing.parameters.is_empty()),
                holds_proposal: if stack.is_logged { proposals::holders(listing) } else { Vec::new() },
            });
        }
        let top = &stack.top().listing;
        let round = top.variable("round").or_else(|| top.variable("ets"));
        let everyone = Value::set(ProcessSet::all(processes).iter().map(Value::Process));
        Self { me, processes, stack, everyone, deliver: "Deliver".into(), upwards, plans, round }
    }

    pub fn layer(&self, layer: u8) -> &Layer {
        &self.stack.layers[usize::from(layer)]
    }

    pub fn listing(&self, layer: u8) -> &Listing {
        &self.layer(layer).listing
    }

    pub fn plan(&self, layer: u8) -> &Plan {
        &self.plans[usize::from(layer)]
    }

    /// The layer at this place of another's `Uses`, unless what is there is built in.
    pub fn below(&self, layer: u8, port: u8) -> Option<u8> {
        match self.layer(layer).below.get(usize::from(port))? {
            Below::Layer(below) => Some(*below),
            Below::BuiltIn(_) => None,
        }
    }

    /// The module of this layer that `address` lies beneath or beside.
    pub fn beside(&self, address: &Address, layer: u8) -> Address {
        Address { layer, keys: address.keys.iter().take(self.plan(layer).families.len()).cloned().collect() }
    }

    /// Whose storage a module uses.
    pub fn storage(&self, address: &Address) -> Address {
        let (mut storage, layer) = (address.clone(), self.layer(address.layer));
        if layer.is_family && !layer.listing.parameters.is_empty() {
            storage.keys.pop();
        }
        storage
    }

    /// The order in which modules are tried: those that a module uses before itself, and a family ascending.
    pub fn order(&self, one: &Address, other: &Address) -> Ordering {
        let (ours, theirs) = (self.plan(one.layer), self.plan(other.layer));
        let common = ours.families.iter().zip(&theirs.families).take_while(|(ours, theirs)| ours == theirs).count();
        one.keys[..common].cmp(&other.keys[..common]).then(ours.height.cmp(&theirs.height))
    }

    /// The round that these variables of the module on top tell.
    pub fn round_in(&self, variables: &[Value]) -> Option<Round> {
        Some(variables.get(self.round?).map_or(0, as_round))
    }
}

pub fn as_round(value: &Value) -> Round {
    if let Value::Number(number) = *value { number.clamp(0, Round::MAX.into()) as Round } else { 0 }
}

/// Lists a layer after all that it uses. A shared module stands before the whole of any family that uses it.
fn climb(stack: &Stack, index: u8, upwards: &mut Vec<u8>) {
    if upwards.contains(&index) {
        return;
    }
    let layer = &stack.layers[usize::from(index)];
    if layer.is_family {
        climb_shared(stack, layer, upwards);
    }
    used_by(layer).for_each(|below| climb(stack, below, upwards));
    upwards.push(index);
}

fn climb_shared(stack: &Stack, layer: &Layer, upwards: &mut Vec<u8>) {
    for index in used_by(layer) {
        let below = &stack.layers[usize::from(index)];
        if below.above.is_none() { climb(stack, index, upwards) } else { climb_shared(stack, below, upwards) }
    }
}

fn used_by(layer: &Layer) -> impl Iterator<Item = u8> {
    layer.below.iter().filter_map(|below| if let Below::Layer(index) = below { Some(*index) } else { None })
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        (self.me, self.processes, &self.stack) == (other.me, other.processes, &other.stack)
    }
}

impl Eq for Setting {}

impl Hash for Setting {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.me.hash(state);
    }
}
