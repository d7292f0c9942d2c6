//! Marks a listing. Only its text is taken from the hand-in, and put on top of the lecturer's own stack.

use std::rc::Rc;

use super::Exercise;
use super::proof::{each, probe, prove};
use crate::check::Assumption;
use crate::homework::Mark;
use crate::homework::verify::Plan;
use crate::listing::program::Use;
use crate::listing::signatures::Kind;
use crate::listing::{Listing, library};
use crate::scenario::variation::{self, Keep};
use crate::scenario::{Counter, Run, Script, is_only_a_listing, locks};
use crate::scene::text::{and, counted};
use crate::sim::Setup;

impl Exercise {
    pub fn mark_listing(&self, set: &Run, hand_in: &str) -> Mark {
        let (setup, handed_in) = match self.admit(set, hand_in) {
            Ok(admitted) => admitted,
            Err(why) => return Mark::unsolved(why),
        };
        let cases = self.cases(&setup);
        let passed = each(&cases, |plan| Ok(prove(plan)?))
            .and_then(|()| each(&cases, |plan| self.costs.iter().try_for_each(|&cost| afford(plan, cost))))
            .and_then(|()| each(&self.probes(&setup), |plan| Ok(probe(plan)?)));
        let (mut mark, remark) = match passed {
            Ok(()) => (Mark::solved(&format!("for every schedule of {}", self.level())), borrowed(&setup)),
            Err(mark) => (mark, self.ignored(&setup, handed_in.as_ref())),
        };
        mark.reason.extend(remark.map(|remark| format!(" ({remark})")));
        mark
    }

    /// The stack to mark, and that of the hand-in if it is a scenario.
    fn admit(&self, set: &Run, hand_in: &str) -> Result<(Setup, Option<Setup>), String> {
        let (text, handed_in): (Rc<str>, _) = if is_only_a_listing(hand_in) {
            (hand_in.into(), None)
        } else {
            let scene = Script::parse(hand_in).map_err(|error| error.to_string())?.scenes.pop().ok_or("it is empty")?;
            (scene.setup.stack.top().listing.text.clone(), Some(scene.setup))
        };
        let varied = variation::with_text(set, 0, Some(&text), Keep::Run).map_err(|error| match &error.listing {
            Some(place) if place.0 != set.scene().setup.stack.top().own.unwrap_or(place.0) => {
                "it leaves out a module that the exercise gives it".into()
            }
            _ => error.to_string(),
        })?;
        let setup = varied.last().scene().setup.clone();
        check_header(&self.plan.setup.stack.top().listing, &setup.stack.top().listing)?;
        locks::find(set.scene(), &setup.stack.top().listing.text)?;
        Ok((setup, handed_in))
    }

    /// What the student may have counted on, in vain.
    fn ignored(&self, marked: &Setup, handed_in: Option<&Setup>) -> Option<String> {
        let texts = |setup: &Setup| Vec::from_iter(setup.stack.layers.iter().map(|layer| layer.listing.text.clone()));
        let is_granted = |it: &&Assumption| Assumption::of(&self.plan.setup).contains(it);
        match Assumption::of(marked).iter().find(|it| !is_granted(it)) {
            Some(extra) => Some(format!("the exercise does not grant {}", extra.name())),
            None => handed_in
                .filter(|theirs| texts(theirs)[1..] != texts(marked)[1..] || theirs.without() != marked.without())
                .map(|_| "only the listing on top is taken from a hand-in".into()),
        }
    }
}

fn check_header(given: &Listing, answer: &Listing) -> Result<(), String> {
    if answer.implements.key != given.implements.key {
        return Err(format!("it implements {}, and not {}", answer.implements.name, given.implements.name));
    }
    for used in &answer.uses {
        let alike = |listing: &Listing| -> Vec<bool> {
            listing.uses.iter().filter(|it| it.interface.key == used.interface.key).map(|it| it.is_family).collect()
        };
        let (name, allowed) = (&used.interface.name, alike(given));
        if allowed.is_empty() {
            let names: Vec<String> = given.uses.iter().map(|it| it.interface.name.to_string()).collect();
            let others = if names.is_empty() { "no module".into() } else { format!("only {}", and(&names)) };
            return Err(format!("it uses {name}, and the exercise allows {others}"));
        }
        if !allowed.contains(&true) && (used.is_family || alike(answer).len() > allowed.len() && !is_built_in(used)) {
            return Err(format!("the exercise allows only {} of {name}", counted(allowed.len(), "instance")));
        }
    }
    Ok(())
}

fn is_built_in(used: &Use) -> bool {
    used.interface.signature.is_some_and(|signature| matches!(signature.kind, Kind::BuiltIn(_)))
}

/// Every student can read the library, so the lecturer should know.
fn borrowed(setup: &Setup) -> Option<String> {
    let text = setup.stack.top().listing.text.trim();
    library::ALL.iter().find(|it| it.text().trim() == text).map(|it| format!("it is the library's {}", it.name))
}

/// Whether the run with no fault, and the oldest message first, stays within a cost.
fn afford(plan: &Plan, (counter, most): (Counter, u32)) -> Result<(), Mark> {
    let scenario = plan.openings(plan.setup.processes).concat() + "run\n";
    let costs = crate::scenario::Playback::load(&scenario).map_err(Mark::unsolved)?.last().end().world.costs;
    let cost = if counter == Counter::Messages { costs.messages } else { costs.communication_steps };
    let reason = format!("it takes {}, and the exercise allows {most}", counted(cost as usize, counter.noun()));
    if cost <= most { Ok(()) } else { Err(Mark { counterexample: Some(scenario), ..Mark::unsolved(reason) }) }
}
