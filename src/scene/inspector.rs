//! One process, layer by layer: each module's listing with the lines of its last step lit, what each rule waits
//! for, the events that it holds, and its variables with their changes marked.

use super::listing::{self, Line};
use super::text::{Rich, first_few};
pub use super::wording::variables::Marked;
use super::wording::{MOST_RULES, Trace, Viewer};
use super::{Frame, titles};
use crate::listing::program::When;
use crate::model::{Address, ProcessId, Round, Value};

const MOST_HELD: usize = 6;
/// How many of its places in the step's order a line gives.
const MOST_PLACES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    /// The step that the marks and the lit lines are about. Step 0 is the start.
    pub last_step: Option<usize>,
    pub waiting: Option<Rich>,
    /// One for each layer of the stack, in its order.
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub layer: u8,
    pub title: String,
    /// Whether it is a member of a family, or lies in one.
    pub is_instance: bool,
    /// "halted" or "not started".
    pub standing: Option<&'static str>,
    /// Whether any of its lines is lit.
    pub has_run: bool,
    pub variables: Vec<Marked>,
    /// Each with why it is held.
    pub held: Vec<Rich>,
    pub lines: Vec<Line>,
}

/// Inspects a process. Of a family it shows the `open` instance, or else the member that the process last worked on.
pub fn inspect(frame: &Frame, p: ProcessId, open: Option<Round>) -> Inspection {
    let (viewer, trace) = (frame.viewer(p), frame.trace(p));
    let wording = viewer.reader.wording;
    let received = trace.step.checked_sub(1).and_then(|index| frame.run.steps()[index].message.as_ref());
    let modules = viewer.modules(&|layer, outer| {
        let is_open = wording.instances().is_some_and(|(_, family)| family == layer);
        let fired = trace.firings.iter().rev().map(|firing| &firing.start.module);
        let mut touched = received.map(|envelope| &envelope.message.module).into_iter().chain(fired);
        let lies_in = |module: &&Address| {
            let mut upwards = std::iter::successors(Some(module.layer), |&it| Some(wording.layer(it).above?.0));
            module.keys.starts_with(outer) && upwards.any(|it| it == layer)
        };
        let opened = open.filter(|_| is_open).map(|round| Value::Number(round.into()));
        opened.or_else(|| touched.find(lies_in)?.keys.get(outer.len()).cloned())
    });
    let is_up = frame.world().is_up(p);
    let section = |(module, layer): (&Option<Address>, u8)| section(layer, module.as_ref(), is_up, &viewer, &trace);
    let mut sections: Vec<Section> = modules.iter().zip(0..).map(section).collect();
    let shown = trace
        .firings
        .iter()
        .filter(|it| modules[usize::from(it.start.module.layer)].as_ref() == Some(&it.start.module));
    let ran = shown.flat_map(|firing| firing.lines.iter().map(|&line| (firing.start.module.layer, line)));
    for ((layer, number), place) in ran.zip(1..) {
        let section = &mut sections[usize::from(layer)];
        section.has_run = true;
        if let Some(line) = numbered(&mut section.lines, number).filter(|line| line.ran.len() < MOST_PLACES) {
            line.ran.push(place);
        }
    }
    if let Some(error) = &trace.error
        && let Some(line) = numbered(&mut sections[usize::from(error.layer)].lines, error.line)
    {
        line.error = Some(error.cause.clone());
    }
    Inspection { last_step: Some(trace.step), waiting: frame.waiting(p), sections }
}

fn numbered(lines: &mut [Line], number: u32) -> Option<&mut Line> {
    lines.iter_mut().skip(number.saturating_sub(1) as usize).find(|line| line.number == Some(number))
}

fn section(layer: u8, module: Option<&Address>, is_up: bool, viewer: &Viewer, trace: &Trace) -> Section {
    let (reader, wording) = (viewer.reader, viewer.reader.wording);
    let stack = &wording.setup.stack;
    let member = module.map_or(String::new(), |module| reader.membership(module));
    let mut section = Section {
        layer,
        title: member + &titles::layer_title(stack, layer),
        is_instance: stack.families_of(layer) > 0,
        standing: is_up.then_some("not started"),
        has_run: false,
        variables: Vec::new(),
        held: Vec::new(),
        lines: wording.sheet(layer).lines.get_or_init(|| listing::lines(stack, layer)).clone(),
    };
    let Some(module) = module.filter(|_| is_up) else { return section };
    let held = reader.process.held(module);
    let mut texts = held.iter().map(|(event, why)| {
        format!("{}, since {}", reader.event(&event.name, &event.values), reader.reason(event, why))
    });
    section.held = first_few(&mut texts, held.len(), MOST_HELD);
    let is_halted = reader.process.is_halted(module);
    let scope = viewer.scope(module);
    if is_halted || scope.is_some() {
        section.standing = is_halted.then_some("halted");
    }
    let Some(scope) = scope else { return section };
    // What `Init` has assigned is no change.
    let first = trace.firings.iter().find(|firing| firing.start.module == *module);
    let before = trace.before.scope(module).or_else(|| first?.end.clone());
    section.variables = reader.marked(&scope, before.as_ref().unwrap_or(&scope));
    let standing =
        wording.listing(layer).rules.iter().filter(|it| matches!(it.when, When::Condition | When::Exists(..)));
    for rule in standing.take(if is_halted { 0 } else { MOST_RULES }) {
        if let Some(line) = numbered(&mut section.lines, rule.body.head.line) {
            line.waits = reader.unmet(rule, &scope);
        }
    }
    section
}
