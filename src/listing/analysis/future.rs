//! What one module can still do from now on, and so what it still needs.
//!
//! It is worked out from a [`Premise`], which leaves out what sets and tables hold. Many states share one.

use super::range::{COLLECTION, Range, Tags};
use super::shape::{Shape, Trend};
use super::survey::{Source, Survey};
use super::walk::{Given, Mode, Needs, Signal, Walker};
use crate::listing::Below;
use crate::listing::program::Port;
use crate::listing::runtime::members;
use crate::model::{ProcessId, ProcessSet, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Premise {
    pub layer: u8,
    /// Only for a listing that says `self`.
    pub me: Option<ProcessId>,
    pub processes: u8,
    pub stores_matter: bool,
    /// The member, by its port and key, whose halt ends the future that is asked for.
    pub until: Option<(u8, Range)>,
    /// Each variable. Then, for each of the layer's events, an empty range if it cannot come any more, and otherwise
    /// another, followed by one for each of its values if it comes from below.
    pub ranges: Vec<Range>,
}

pub struct Future {
    premise: Premise,
    variables: Vec<Shape>,
    trends: Vec<(Trend, bool)>,
    needs: Needs,
    pub signals: Vec<Signal>,
    /// Those of whom it no longer matters whether they are suspected.
    pub ignored: ProcessSet,
}

impl Premise {
    fn given<'a>(&self, survey: &'a Survey) -> Given<'a> {
        let everyone = Range::processes(ProcessSet::all(self.processes));
        let halting = |(port, key): (u8, Range)| {
            let Below::Layer(below) = survey.stack.layers[usize::from(self.layer)].below[usize::from(port)] else {
                return None;
            };
            Some((Port::Below(port), key, &survey.layers[usize::from(below)].halting[..]))
        };
        Given {
            me: self.me.map_or(everyone, Range::process),
            everyone,
            count: Range::numbers(self.processes.into(), self.processes.into()),
            stores_matter: self.stores_matter,
            until: self.until.and_then(halting),
            ..survey.given(self.layer.into())
        }
    }
}

impl Future {
    /// Also returns the work that it took.
    pub fn of(premise: Premise, survey: &Survey) -> (Option<Self>, u32) {
        let (account, given) = (&survey.layers[usize::from(premise.layer)], premise.given(survey));
        let mut ranges = premise.ranges.iter().copied();
        let start = |(always, now): (&Shape, Range)| {
            let mut shape = always.clone();
            shape.restrict(now);
            if now.has(COLLECTION) && !shape.range.is_empty() { shape } else { now.into() }
        };
        let mut variables: Vec<Shape> = account.variables.iter().zip(&mut ranges).map(start).collect();
        let (mut events, mut detections) = (Vec::new(), Vec::new());
        for (event, source) in account.events.iter().zip(&account.sources) {
            if ranges.next().is_none_or(Range::is_empty) {
                continue;
            }
            let mut event = event.clone();
            match source {
                Source::Below(_) => event.values.iter_mut().zip(&mut ranges).for_each(|(it, range)| it.restrict(range)),
                Source::Suspicion | Source::Withdrawal => detections.push(event.clone()),
                Source::Outside | Source::Above | Source::Itself | Source::Network => {}
            }
            events.push(event);
        }

        let needs = Needs::none(&given.layer.listing);
        let mut walker = Walker::new(given, &needs, Mode::Learn);
        walker.settle(&mut variables, &events);
        let (work, found) = (walker.work(), walker.found);
        let is_ignored = |&peer: &ProcessId| {
            detections.iter().all(|event| {
                let event = Signal { values: vec![Range::process(peer).into()], ..event.clone() };
                Walker::new(given, &needs, Mode::Probe).is_harmless(&variables, &event)
            })
        };
        let ignored = ProcessSet::all(premise.processes).iter().filter(is_ignored).collect();
        let future = Self { premise, variables, trends: found.trends, needs, signals: found.signals, ignored };
        (Some(future).filter(|_| !found.has_given_up), work)
    }

    /// The plainest value that is as good as this variable's, unless that is the one that it has.
    pub fn reduce(&self, variable: usize, today: &[Value], tags: &Tags) -> Option<Value> {
        let keeps = |other: usize, key: &Value| {
            matches!(self.trends[other], (Trend::Fixed | Trend::Grows, false))
                && matches!(today[other], Value::Set(_) | Value::Sequence(_))
                && members(&today[other]).is_ok_and(|mut all| all.any(|member| member == key))
        };
        self.needs.of_variable(variable).reduce(&today[variable], tags, &keeps)
    }

    /// Whether this event will do nothing that matters, whenever it comes to a module that has these variables today.
    pub fn is_dead(&self, event: &Signal, today: &[Value], survey: &Survey) -> bool {
        self.only_signals(event, today, survey).is_some_and(|signals| signals.is_empty())
    }

    /// The signals that it can then set off, if it will do nothing else that matters.
    pub fn only_signals(&self, event: &Signal, today: &[Value], survey: &Survey) -> Option<Vec<Signal>> {
        let from_today = |((shape, &(trend, of_cells)), value): ((&Shape, _), &Value)| {
            let is_about_it = trend == Trend::Fixed || of_cells == matches!(value, Value::Table(_));
            shape.starting_at(value, if is_about_it { trend } else { Trend::Free }, &survey.tags)
        };
        let variables: Vec<Shape> = self.variables.iter().zip(&self.trends).zip(today).map(from_today).collect();
        let mut walker = Walker::new(Given { today, ..self.premise.given(survey) }, &self.needs, Mode::Probe);
        walker.only_signals(&variables, event).then_some(walker.found.signals)
    }
}
