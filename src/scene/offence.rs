//! Which violations are worth telling, and the one that the pictures mark.
//!
//! Every broadcast is judged on every order, and most break some that they never promised. So that the verdict stays
//! calm, only the weakest of those is told, in a lesson only one that a caption points at, and none of a user's own listing.

use super::{Frame, logs};
use crate::check::{Property, Status, Witness};
use crate::model::{Entry, ProcessSet};
use crate::scenario::Spot;

/// Each asks more than the one before it, or else is the more telling where that holds.
const ORDERS: [Property; 4] =
    [Property::FifoOrder, Property::CausalOrder, Property::TotalOrder, Property::UniformTotalOrder];
/// A longer log is not searched for an entry that it lacks.
const MOST_SEARCHED: usize = 256;

/// Whether a violation of this property is told without being asked for.
pub fn is_news(frame: &Frame, property: Property) -> bool {
    let (setup, captions) = (frame.setup(), frame.run.captions());
    let is_violated = |it: &Property| frame.now.status(*it) == Status::Violated;
    let is_pointed_at = || captions.iter().any(|caption| caption.spots.contains(&Spot::Property(property)));
    property.is_promised(setup)
        || match ORDERS.iter().position(|&order| order == property) {
            None if property == Property::UniformAgreement && !Property::Agreement.is_promised(setup) => {
                !is_violated(&Property::Agreement) || is_pointed_at()
            }
            None => true,
            Some(_) if is_pointed_at() => true,
            Some(_) if Property::TotalOrder.is_promised(setup) => property == Property::UniformTotalOrder,
            Some(place) => {
                captions.is_empty() && setup.stack.top().shelved.is_some() && !ORDERS[..place].iter().any(is_violated)
            }
        }
}

/// The witness of the first of these that is violated and told. A broken promise comes before the others.
fn first_of(frame: &Frame, properties: &[Property]) -> Option<Witness> {
    let setup = frame.setup();
    let is_told = |it: Property| {
        Property::of(setup).contains(&it) && frame.now.status(it) == Status::Violated && is_news(frame, it)
    };
    let told = || properties.iter().copied().filter(|&it| is_told(it));
    let property = told().find(|it| it.is_promised(setup)).or_else(|| told().next())?;
    frame.now.testimony(property).map(|(witness, _)| witness)
}

/// Two deliveries or two operations that are in the wrong order. Where instances order a log, their table shows it.
pub(super) fn pair(frame: &Frame) -> Option<Witness> {
    if frame.palette().wording().instances().is_some() {
        return None;
    }
    first_of(frame, &ORDERS).or_else(|| first_of(frame, &[Property::Regularity, Property::Atomicity]))
}

/// An entry that will never come, and the live processes that lack it.
pub(super) fn missing(frame: &Frame) -> Option<(Entry, ProcessSet)> {
    let owed = [Property::Agreement, Property::UniformAgreement, Property::Validity];
    let has_plain_logs = frame.palette().wording().has_plain_logs();
    let Witness::Missing(witness, entry) = has_plain_logs.then(|| first_of(frame, &owed))?? else { return None };
    let lacks = |&p: &_| {
        let log = logs::log_of(frame, p);
        p == witness || log.len() <= MOST_SEARCHED && log.iter().all(|it| it.entry != entry)
    };
    let all = frame.world().up().iter().filter(lacks).collect();
    Some((entry, all))
}
