//! The outcome of a run as `--json` prints it. Scripts rely on these names.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::check::{Assumption, Blame, Breach, Property};
use crate::interface::{GroupView, View};
use crate::model::{ProcessId, Value};
use crate::scenario::Run;

#[derive(Serialize)]
pub struct Report<'a> {
    processes: Vec<Process<'a>>,
    in_flight: Vec<InFlight>,
    properties: BTreeMap<&'static str, &'static str>,
    assumptions: BTreeMap<&'static str, &'static str>,
    blame: BTreeMap<&'static str, Vec<Blamed>>,
    left_out: BTreeMap<&'static str, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    edited: BTreeMap<&'static str, Vec<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Stop<'a>>,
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
    Decision(Option<serde_json::Value>),
    Log(Vec<Entry<'a>>),
    /// `None` for ⊥.
    Reads(Vec<Option<serde_json::Value>>),
    Views(Vec<Members>),
}

#[derive(Serialize)]
struct Members {
    id: i64,
    members: Vec<String>,
}

impl Members {
    fn of(view: &GroupView) -> Self {
        Self { id: view.id, members: view.members.iter().map(|p| p.to_string()).collect() }
    }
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

/// The error at which a listing stopped a run.
#[derive(Serialize)]
pub struct Stop<'a> {
    step: usize,
    process: String,
    module: &'a str,
    /// In that module's listing.
    line: u32,
    cause: &'a str,
}

impl<'a> Stop<'a> {
    pub fn of(run: &'a Run) -> Option<Self> {
        run.end().world.error.as_ref().map(|stop| Self {
            step: stop.step,
            process: stop.process.to_string(),
            module: module(run, stop.error.layer),
            line: stop.error.line,
            cause: &stop.error.cause,
        })
    }
}

fn module(run: &Run, layer: u8) -> &str {
    let layer = &run.end().setup().stack.layers[usize::from(layer)];
    layer.shelved.map_or(&*layer.listing.implements.name, |shelved| shelved.name)
}

/// Anything but a number is given as it is shown.
fn json(value: &Value) -> serde_json::Value {
    if let Value::Number(number) = *value { number.into() } else { value.to_string().into() }
}

impl<'a> Report<'a> {
    pub fn of(run: &'a Run) -> Self {
        let moment = run.end();
        let (world, setup) = (&moment.world, moment.setup());
        let process = |p: ProcessId| {
            let log = moment
                .judge
                .log(p)
                .iter()
                .map(|ordered| Entry { from: ordered.entry.from.to_string(), text: &ordered.entry.text });
            let outcome = match setup.view() {
                View::Decision => Outcome::Decision(moment.judge.decision(p).map(json)),
                View::Log => Outcome::Log(log.collect()),
                View::Operations => {
                    Outcome::Reads(moment.judge.reads(p).map(|it| (*it != Value::Nil).then(|| json(it))).collect())
                }
                View::Membership => Outcome::Views(moment.judge.views(p).map(Members::of).collect()),
            };
            Process { id: p.to_string(), up: world.is_up(p), outcome }
        };
        let standing = |assumption| if moment.breach(assumption).is_some() { "broken" } else { "kept" };
        let promises = Property::of(setup).iter().filter(|property| property.is_promised(setup));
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
            properties: Property::of(setup)
                .iter()
                .map(|&property| (property.name(), moment.status(property).name()))
                .collect(),
            assumptions: Assumption::of(setup)
                .iter()
                .map(|&assumption| (assumption.name(), standing(assumption)))
                .collect(),
            blame: blames.iter().map(|(name, blame)| (*name, blame.breaches.iter().map(blamed).collect())).collect(),
            left_out: (blames.iter().filter(|(_, blame)| !blame.safeguards.is_empty()))
                .map(|(name, blame)| (*name, blame.safeguards.iter().map(|name| name.to_string()).collect()))
                .collect(),
            edited: (blames.iter().filter(|(_, blame)| !blame.edits.is_empty()))
                .map(|(name, blame)| (*name, blame.edits.iter().map(|&layer| module(run, layer)).collect()))
                .collect(),
            error: Stop::of(run),
            steps: world.steps,
            messages_sent: world.costs.messages,
            bytes_stored: world.costs.bytes_stored,
        }
    }
}
