//! What holds of a stack in every run: the shapes of its variables and events, and what is ever needed of them.

use std::cell::RefCell;
use std::rc::Rc;

use super::forms::constants;
use super::marks::marks;
use super::range::{ENTRY, NIL, NUMBER, PROCESS, Range, Tags, WORD};
use super::shape::Shape;
use super::walk::{Findings, Given, MOST_BITS, Mode, Needs, Signal, Walker};
use crate::listing::program::{Does, Pattern, Port, Rule, When};
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Layer, Stack};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES};

/// What a request from outside can carry.
const REQUESTED: Shape = Shape::kinds(NUMBER | WORD | ENTRY);

pub struct Survey {
    pub stack: Rc<Stack>,
    pub tags: Tags,
    pub layers: Vec<Account>,
}

/// Of one layer.
pub struct Account {
    /// Between any two rules.
    pub variables: Vec<Shape>,
    pub needs: Needs,
    /// All that it can get, and where each comes from.
    pub events: Vec<Signal>,
    pub sources: Vec<Source>,
    /// Its `retrieves` leaves out `Recovery`.
    pub found: Findings,
    pub marks: Vec<Vec<usize>>,
    /// The requests that surely halt it.
    pub halting: Vec<Rc<str>>,
    /// Messages that wait for a member count once if they are equal, so those of such a member have to stay whole.
    pub keeps_messages_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A request to the module on top.
    Outside,
    Above,
    Itself,
    Network,
    Suspicion,
    Withdrawal,
    /// An indication of the module of this layer.
    Below(u8),
}

impl Survey {
    /// `None` for a stack that is too large or too strange.
    pub fn of(stack: &Rc<Stack>) -> Option<Self> {
        let tags = RefCell::new(Tags::default());
        let mut layers: Vec<Account> = Vec::new();
        for layer in &stack.layers {
            let listing = &layer.listing;
            let bodies = listing.rules.iter().map(|rule| &rule.body).chain(listing.routines.iter().map(|it| &it.body));
            bodies.for_each(|body| constants(&body.statements, &|value| tags.borrow_mut().learn(value)));
            let takes_values = |rule: &Rule| matches!(&rule.when, When::Init(values) if !values.is_empty());
            let is_awaited =
                layer.is_family && (!listing.parameters.is_empty() || listing.rules.iter().any(takes_values));
            let is_above_awaited =
                layer.above.is_some_and(|(above, _)| layers[usize::from(above)].keeps_messages_whole);
            layers.push(Account {
                variables: vec![Shape::EMPTY; listing.variables.len()],
                needs: Needs::none(listing),
                events: Vec::new(),
                sources: Vec::new(),
                found: Findings::of(listing),
                marks: marks(listing),
                halting: Vec::new(),
                keeps_messages_whole: is_awaited || is_above_awaited,
            });
        }
        let mut survey = Self { stack: stack.clone(), tags: tags.into_inner(), layers };
        if survey.layers.iter().any(|account| account.variables.len() > MOST_BITS) {
            return None;
        }
        while (0..stack.layers.len()).try_fold(false, |any, layer| Some(survey.revisit(layer)? | any))? {}
        for (account, layer) in survey.layers.iter_mut().zip(&stack.layers) {
            account.halting = halting(layer, &account.events);
        }
        Some(survey)
    }

    /// What holds for any process in any run.
    pub fn given(&self, layer: usize) -> Given<'_> {
        let account = &self.layers[layer];
        Given {
            layer: &self.stack.layers[layer],
            tags: &self.tags,
            me: Range::kinds(PROCESS),
            everyone: Range::kinds(PROCESS),
            count: Range::numbers(MIN_PROCESSES.into(), MAX_PROCESSES.into()),
            recipients: Some(&account.needs).filter(|_| !account.keeps_messages_whole),
            disk: Some(&account.found.stored[..]).filter(|_| self.stack.is_logged),
            stores_matter: self.stack.is_logged,
            until: None,
            marks: &account.marks,
            today: &[],
        }
    }

    /// Takes in what a layer can do with the events known so far. Says whether that was anything new.
    fn revisit(&mut self, layer: usize) -> Option<bool> {
        let (sources, events): (Vec<_>, Vec<_>) = self.events_of(layer).into_iter().unzip();
        let (account, listing) = (&self.layers[layer], &self.stack.layers[layer].listing);
        let mut variables = account.variables.clone();
        let mut walker = Walker::new(self.given(layer), &account.needs, Mode::Learn);
        walker.found = account.found.clone();

        let mut blank = vec![Shape::kinds(NIL); variables.len()];
        listing.parameters.iter().for_each(|&(_, variable)| blank[variable] = Shape::ANY);
        let rules =
            |is_it: fn(&When) -> bool| (0..listing.rules.len()).filter(move |&it| is_it(&listing.rules[it].when));
        let mut inits = rules(|when| matches!(when, When::Init(_))).peekable();
        let mut starts = Vec::from_iter(inits.peek().is_none().then(|| blank.clone()));
        starts.extend(inits.flat_map(|init| walker.rule(init, &blank, None)).map(|exit| exit.variables().to_vec()));
        for (variable, shape) in starts.iter().flat_map(|start| start.iter().enumerate()) {
            walker.found.has_grown |= variables[variable].absorb(shape);
        }
        let retrieves = walker.found.retrieves;
        rules(|when| matches!(when, When::Recovery)).for_each(|rule| walker.advance(rule, &mut variables, None));
        walker.found.retrieves = retrieves;

        let has_grown = walker.settle(&mut variables, &events);
        let (found, account) = (walker.found, &mut self.layers[layer]);
        (account.variables, account.sources, account.events, account.found) = (variables, sources, events, found);
        (!account.found.has_given_up).then_some(has_grown)
    }

    fn events_of(&self, index: usize) -> Vec<(Source, Signal)> {
        let (layer, mut events) = (&self.stack.layers[index], Vec::new());
        let signals = |layer: usize, port: Port| {
            self.layers[layer].found.signals.iter().filter(move |signal| signal.port == port && signal.name.is_some())
        };
        for (user, Layer { below, .. }) in self.stack.layers.iter().enumerate() {
            for (port, _) in (0..).zip(below).filter(|(_, below)| **below == Below::Layer(index as u8)) {
                let requests = signals(user, Port::Below(port));
                events.extend(requests.map(|request| (Source::Above, Signal { port: Port::Own, ..request.clone() })));
            }
        }
        events.extend(
            signals(index, Port::Own).filter(|it| is_request(layer, it)).map(|it| (Source::Itself, it.clone())),
        );
        for rule in layer.listing.rules.iter().filter(|_| index == 0) {
            if let When::Event { port: Port::Own, name, values, .. } = &rule.when {
                events.push((Source::Outside, Signal::event(Port::Own, name.clone(), vec![REQUESTED; values.len()])));
            }
        }
        for (port, below) in (0..).map(Port::Below).zip(&layer.below) {
            let anyone = || Shape::kinds(PROCESS);
            match *below {
                Below::BuiltIn(BuiltIn::Links | BuiltIn::Broadcast) => {
                    let bodies = signals(index, port).filter_map(|sent| sent.values.last());
                    let deliver = |body: &Shape| Signal::event(port, "Deliver".into(), vec![anyone(), body.clone()]);
                    events.extend(bodies.map(|body| (Source::Network, deliver(body))));
                }
                Below::BuiltIn(detector) => {
                    let raised = if detector == BuiltIn::PerfectDetector { "Crash" } else { "Suspect" };
                    for (source, name) in [(Source::Suspicion, raised), (Source::Withdrawal, "Restore")] {
                        events.push((source, Signal::event(port, name.into(), vec![anyone()])));
                    }
                }
                Below::Layer(below) => {
                    let used = &self.stack.layers[usize::from(below)];
                    let indications = signals(below.into(), Port::Own).filter(|it| !is_request(used, it));
                    events.extend(indications.map(|it| (Source::Below(below), Signal { port, ..it.clone() })));
                }
            }
        }
        events
    }
}

/// A module that triggers one of its own requests gets it itself.
fn is_request(layer: &Layer, signal: &Signal) -> bool {
    let requests = layer.listing.implements.signature.map_or(&[][..], |signature| signature.requests);
    requests.iter().any(|request| signal.name.as_deref() == Some(request.name))
}

fn halting(layer: &Layer, events: &[Signal]) -> Vec<Rc<str>> {
    let (mut halting, mut seen) = (Vec::new(), Vec::new());
    for rule in &layer.listing.rules {
        let When::Event { port: Port::Own, name, values, .. } = &rule.when else { continue };
        let mut requests = events.iter().filter(|it| it.port == Port::Own && it.name.as_ref() == Some(name));
        let takes_all = rule.condition.is_none()
            && values.iter().all(|pattern| matches!(pattern, Pattern::Bind(_)))
            && requests.all(|request| request.values.len() == values.len());
        let goes_on = |kind: &&Does| matches!(kind, Does::Assign(..) | Does::Trigger { .. } | Does::Store(_));
        let halts = matches!(rule.body.statements.iter().map(|it| &it.kind).find(|it| !goes_on(it)), Some(Does::Halt));
        halting.extend((takes_all && halts && !seen.contains(&name)).then(|| name.clone()));
        seen.push(name);
    }
    halting
}
