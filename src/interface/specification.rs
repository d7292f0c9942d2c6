//! What a stack promises and what it assumes, worked out from the headers of its listings.

use std::rc::Rc;

use strum::VariantArray;

use super::{Assumption, Interface, Property};
use crate::listing::program::{Span, When};
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Error, Layer, Listing, Stack, StackError, syntax};

/// The algorithms whose promises are known more exactly than their headers say.
const WELL_KNOWN: &[&str] = &[
    "flooding",
    "hierarchical",
    "flooding-uniform",
    "hierarchical-uniform",
    "leader-driven",
    "logged-leader-driven",
    "total-order",
    "logged-total-order",
];

#[derive(Debug)]
pub struct Specification {
    pub interface: &'static dyn Interface,
    /// Those of the family, the one that this stack is best known for first.
    pub properties: Vec<Property>,
    pub promises: Vec<Property>,
    /// Those for safety first.
    pub assumptions: Vec<Assumption>,
    pub is_well_known: bool,
}

impl Specification {
    pub fn of(stack: &Stack) -> Result<Self, StackError> {
        let top = stack.top();
        let implements = &top.listing.implements;
        let Some((interface, promises)) = super::named(&implements.name) else {
            let cause = format!(
                "{} cannot be on top, since nothing judges it there; put it beneath a listing that uses it",
                implements.name
            );
            return Err(refuse(top, implements.span, &cause));
        };
        let assumptions = assumptions(stack)?;
        let is_well_known = is_well_known(stack);
        let mut promises = promises.to_vec();
        if let Some(named) = &top.listing.promises {
            let names: Vec<&str> = interface.properties().iter().map(|property| property.name()).collect();
            promises.clear();
            for name in named {
                promises.push(interface.properties()[find(top, name, "property", &names)?]);
            }
        } else if is_well_known && stack.layers[1..].iter().any(|it| &*it.listing.implements.key == "uniformconsensus")
        {
            promises.push(Property::UniformTotalOrder);
            // A leader can order an entry that only it has seen, deliver it and crash. Nobody is then
            // left with anything to propose, unless the broadcast beneath is uniform too.
            promises.extend((!assumptions.contains(&Assumption::StableLeader)).then_some(Property::UniformAgreement));
        }
        let first = interface.targets(&promises).plain;
        // Logs that are not meant to be in one order nearly always differ, which is then the least of the news.
        let is_remote = |property: &Property| {
            matches!(property, Property::TotalOrder | Property::UniformTotalOrder) && first != Property::TotalOrder
        };
        let others = interface.properties().iter().copied().filter(|&property| property != first);
        let others = others.clone().filter(|it| !is_remote(it)).chain(others.filter(is_remote));
        Ok(Self {
            interface,
            properties: [first].into_iter().chain(others).collect(),
            promises,
            assumptions,
            is_well_known,
        })
    }

    pub fn for_safety(&self) -> &[Assumption] {
        &self.assumptions[..self.assumptions.partition_point(|assumption| assumption.is_for_safety())]
    }

    /// The assumptions of which at least one must be broken for this promise to fail, if the listings are right.
    pub fn rests_on(&self, property: Property) -> Vec<Assumption> {
        let mut safety = self.for_safety().to_vec();
        match property {
            _ if self.interface.is_liveness(property) => return self.assumptions.clone(),
            Property::Validity | Property::NoCreation | Property::NoDuplication if self.is_well_known => safety.clear(),
            Property::Integrity | Property::Durability if self.is_well_known => {
                safety.retain(|it| matches!(it, Assumption::NoRestart | Assumption::StableStorage));
            }
            _ => {}
        }
        safety
    }
}

fn assumptions(stack: &Stack) -> Result<Vec<Assumption>, StackError> {
    let names: Vec<&str> = Assumption::VARIANTS.iter().map(|assumption| assumption.name()).collect();
    let mut all = match stack.is_logged {
        true => vec![Assumption::StableStorage],
        false => vec![Assumption::NoRestart, Assumption::ReliableLinks],
    };
    for layer in &stack.layers {
        for name in &layer.listing.assumes {
            all.push(Assumption::VARIANTS[find(layer, name, "assumption", &names)?]);
        }
        if layer.below.contains(&Below::BuiltIn(BuiltIn::PerfectDetector)) {
            all.extend([Assumption::Accuracy, Assumption::Completeness]);
        }
        if forgets_where_it_should_log(stack, layer) {
            all.push(Assumption::NoRestart);
        }
        let is_leader_detector = &*layer.listing.implements.key == "eventualleaderdetector";
        if layer.below.contains(&Below::BuiltIn(BuiltIn::EventualDetector)) && !is_leader_detector {
            all.push(Assumption::Completeness);
        }
    }
    Ok(Assumption::VARIANTS.iter().copied().filter(|assumption| all.contains(assumption)).collect())
}

/// Whether one of the library's modules stands where a logged one is asked for, yet has no way to recover.
fn forgets_where_it_should_log(stack: &Stack, layer: &Layer) -> bool {
    let wanted = layer.above.map(|(user, port)| &stack.layers[usize::from(user)].listing.uses[usize::from(port)]);
    wanted.is_some_and(|wanted| wanted.interface.key.starts_with("logged"))
        && !layer.is_edited()
        && layer.listing.rules.iter().all(|rule| !matches!(rule.when, When::Recovery))
}

/// Whether it is one of [`WELL_KNOWN`] over its usual layers, with no header changed by an edit.
fn is_well_known(stack: &Stack) -> bool {
    let is_listed = |name| WELL_KNOWN.contains(&name);
    let keeps_its_header = |layer: &Layer| {
        let original = || syntax::read(&layer.shelved?.text(), &stack.recipe.without).ok();
        !layer.is_edited() || original().is_some_and(|original| header(&original) == header(&layer.listing))
    };
    stack.recipe.algorithm.is_some_and(|top| is_listed(top.name))
        && stack.recipe.using.iter().all(|&(interface, shelved)| interface == "Consensus" && is_listed(shelved.name))
        && stack.layers.iter().all(keeps_its_header)
}

fn header(listing: &Listing) -> Vec<&str> {
    let uses = listing.uses.iter().map(|used| &*used.interface.key);
    let names = listing.assumes.iter().chain(listing.promises.iter().flatten()).map(|(name, _)| &**name);
    [&*listing.implements.key].into_iter().chain(uses).chain(names).collect()
}

/// The place among `names` of a name in a layer's header.
fn find(layer: &Layer, (name, span): &(Rc<str>, Span), what: &str, names: &[&str]) -> Result<usize, StackError> {
    names.iter().position(|known| **known == **name).ok_or_else(|| {
        let typed: String = name.chars().take(40).collect();
        let nearest = names.iter().min_by_key(|known| strsim::osa_distance(known, &typed)).unwrap_or(&"");
        let choices = names.join(", ");
        refuse(layer, *span, &format!("unknown {what} `{typed}`; did you mean `{nearest}`? The choices are {choices}."))
    })
}

fn refuse(layer: &Layer, span: Span, cause: &str) -> StackError {
    match layer.own {
        Some(own) => StackError::Listing(own, Error::at(&layer.listing.text, span, cause)),
        None => StackError::Whole(cause.into()),
    }
}
