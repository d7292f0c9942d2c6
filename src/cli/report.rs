//! The outcome of a run as `--json` prints it. Scripts rely on these names.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::check::{Assumption, Blame, Breach, Property};
use crate::protocol::{ProcessId, Safeguard};
use crate::scenario::Run;

#[derive(Serialize)]
pub struct Report<'a> {
    processes: Vec<Process<'a>>,
    in_flight: Vec<InFlight>,
    properties: BTreeMap<&'static str, &'static str>,
    assumptions: BTreeMap<&'static str, &'static str>,
    blame: BTreeMap<&'static str, Vec<Blamed>>,
    left_out: BTreeMap<&'static str, Vec<&'static str>>,
    steps: usize,
    messages_sent: u32,
    bytes_stored: u64,
}

#[derive(Serialize)]
struct Process<'a> {
    id: String,
    up: bool,
    #[serde(flatten)]
    outcome: Outcome<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<'a> {
    Decision(Option<i64>),
    Log(Vec<Entry<'a>>),
}

#[derive(Serialize)]
struct Entry<'a> {
    from: String,
    text: &'a str,
}

#[derive(Serialize)]
struct Blamed {
    assumption: &'static str,
    step: usize,
}

#[derive(Serialize)]
struct InFlight {
    from: String,
    to: String,
}

impl<'a> Report<'a> {
    pub fn of(run: &'a Run) -> Self {
        let moment = run.end();
        let (world, algorithm) = (&moment.world, moment.algorithm());
        let process = |p: ProcessId| {
            let log = moment
                .judge
                .log(p)
                .iter()
                .map(|ordered| Entry { from: ordered.entry.from.to_string(), text: &ordered.entry.text });
            let outcome = if algorithm.is_total_order() {
                Outcome::Log(log.collect())
            } else {
                Outcome::Decision(moment.judge.decision(p))
            };
            Process { id: p.to_string(), up: world.is_up(p), outcome }
        };
        let standing = |assumption| if moment.breach(assumption).is_some() { "broken" } else { "kept" };
        let promises = Property::of(algorithm).iter().filter(|property| property.is_promised(algorithm));
        let blames: Vec<(&str, Blame)> =
            promises.filter_map(|&property| Some((property.name(), run.blame(moment, property)?))).collect();
        let blamed =
            |&(assumption, breach): &(Assumption, Breach)| Blamed { assumption: assumption.name(), step: breach.step };
        Self {
            processes: world.setup.everyone().iter().map(process).collect(),
            in_flight: world
                .network
                .all()
                .iter()
                .map(|envelope| InFlight { from: envelope.link.from.to_string(), to: envelope.link.to.to_string() })
                .collect(),
            properties: Property::of(algorithm)
                .iter()
                .map(|&property| (property.name(), moment.status(property).name()))
                .collect(),
            assumptions: Assumption::of(algorithm)
                .into_iter()
                .map(|assumption| (assumption.name(), standing(assumption)))
                .collect(),
            blame: blames.iter().map(|(name, blame)| (*name, blame.breaches.iter().map(blamed).collect())).collect(),
            left_out: (blames.iter().filter(|(_, blame)| blame.safeguards.iter().next().is_some()))
                .map(|(name, blame)| (*name, blame.safeguards.iter().map(Safeguard::name).collect()))
                .collect(),
            steps: world.steps,
            messages_sent: world.costs.messages,
            bytes_stored: world.costs.bytes_stored,
        }
    }
}
