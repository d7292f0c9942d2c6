//! From listings to words. Nothing here knows one algorithm from another: it reads the text, the variables and the
//! trace of a step, and takes a listing's annotations where there are any.

mod clauses;
mod conditions;
mod counts;
mod labels;
pub(super) mod outline;
mod standing;
mod trace;
pub(super) mod variables;

use std::cell::OnceCell;

pub(super) use clauses::{clauses, dismissal, notes};
pub(super) use conditions::MOST_RULES;
use counts::Counts;
pub(super) use counts::{Closed, Heard, Recount};
pub use labels::Label;
pub(super) use labels::hue;
use outline::Outline;
pub(super) use standing::Viewer;
pub(super) use trace::{Crossing, Firing, Trace, Traces};

use super::Palette;
use super::annotations::{self, Annotation, Format, Kind, Piece};
use super::listing::Line;
use super::palette::heart;
use super::text::{Rich, and, first_few};
use crate::interface::View;
use crate::listing::program::Expression;
use crate::listing::runtime::{Interpreter, Scope};
use crate::listing::{Below, Layer, Listing};
use crate::model::{Address, ProcessId, Value};
use crate::sim::Setup;

/// All that is worked out once for a stack.
#[derive(Debug)]
pub(super) struct Wording {
    pub setup: Setup,
    /// Works out what needs no process, such as the name of a message.
    blank: Interpreter,
    /// One for each layer.
    sheets: Vec<Sheet>,
}

#[derive(Debug)]
pub(super) struct Sheet {
    pub annotations: Vec<Annotation>,
    pub outline: Outline,
    /// Whether it words its own steps. Its bookkeeping then goes untold.
    is_worded: bool,
    pub lines: OnceCell<Vec<Line>>,
}

/// What progress is counted in, and the sign for that where room is short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unit {
    pub name: &'static str,
    pub sign: &'static str,
}

impl Unit {
    pub const ROUND: Self = Self { name: "round", sign: "r" };
    pub const BALLOT: Self = Self { name: "ballot", sign: "b" };
    const EPOCH: Self = Self { name: "epoch", sign: "e" };
    const INSTANCE: Self = Self { name: "instance", sign: "#" };
}

impl Wording {
    pub fn new(setup: &Setup) -> Self {
        let sheet = |layer: &Layer| {
            let mut annotations = annotations::of(layer);
            // What one of the library's modules waits for may be something that its user sends.
            if layer.own.is_none()
                && layer.above.is_some_and(|(above, _)| setup.stack.layers[usize::from(above)].is_edited())
            {
                annotations.retain(|it| it.kind != Kind::Waits);
            }
            let is_worded = annotations.iter().any(|it| matches!(it.kind, Kind::Says | Kind::But));
            Sheet { annotations, outline: Outline::of(&layer.listing), is_worded, lines: OnceCell::new() }
        };
        let blank = Interpreter::new(ProcessId::FIRST, setup.processes, setup.stack.clone());
        Self { setup: setup.clone(), blank, sheets: setup.stack.layers.iter().map(sheet).collect() }
    }

    pub fn layer(&self, layer: u8) -> &Layer {
        &self.setup.stack.layers[usize::from(layer)]
    }

    pub fn listing(&self, layer: u8) -> &Listing {
        &self.layer(layer).listing
    }

    pub fn sheet(&self, layer: u8) -> &Sheet {
        &self.sheets[usize::from(layer)]
    }

    /// Whether any layer counts messages in a plain number.
    pub fn has_tallies(&self) -> bool {
        self.sheets.iter().flat_map(|sheet| &sheet.outline.counters).any(|counter| counter.counts == Counts::Number)
    }

    /// What a layer counts in its `round` or its `ets`.
    pub fn unit(&self, layer: u8) -> Option<Unit> {
        Some(match self.sheet(layer).outline.round? {
            (_, "epoch") => Unit::EPOCH,
            _ if layer == 0 && self.instances().is_some() => Unit::INSTANCE,
            _ if self.listing(layer).variable("ballot").is_some() => Unit::BALLOT,
            _ => Unit::ROUND,
        })
    }

    /// The family whose members order a log, one for each round: its place in the top's `Uses`, and its layer.
    pub fn instances(&self) -> Option<(u8, u8)> {
        let has_rounds = matches!(self.sheet(0).outline.round, Some((_, "round")));
        let family = |(below, port): (&Below, u8)| match *below {
            Below::Layer(layer) if self.layer(layer).is_family => Some((port, layer)),
            Below::Layer(_) | Below::BuiltIn(_) => None,
        };
        self.layer(0).below.iter().zip(0..).find_map(family).filter(|_| has_rounds && self.setup.view() == View::Log)
    }

    /// Whether each process has a log, and no instances order it.
    pub fn has_plain_logs(&self) -> bool {
        self.setup.view() == View::Log && self.instances().is_none()
    }

    /// What the members of this family are.
    fn member_unit(&self, layer: u8) -> Unit {
        let above = self.layer(layer).above.and_then(|(above, _)| self.unit(above));
        if above == Some(Unit::EPOCH) { Unit::EPOCH } else { Unit::INSTANCE }
    }

    /// Which member a module is of each family that it lies in, innermost first.
    pub fn memberships<'a>(&'a self, module: &'a Address) -> impl Iterator<Item = (Unit, &'a Value)> {
        let upwards = std::iter::successors(Some(module.layer), |&layer| Some(self.layer(layer).above?.0));
        let families = upwards.filter(|&layer| self.layer(layer).is_family).map(|layer| self.member_unit(layer));
        // A store that the members of a family share lacks the innermost key.
        families.skip(self.setup.stack.families_of(module.layer) - module.keys.len()).zip(module.keys.iter().rev())
    }

    /// A scope with nothing in it yet.
    pub fn empty_scope(&self, module: &Address) -> Scope {
        let variables = vec![Value::Nil; self.listing(module.layer).variables.len()];
        Scope { module: module.clone(), variables, locals: Vec::new() }
    }
}

/// Works expressions out as one process would, and writes the results.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub process: &'a Interpreter,
    pub palette: &'a Palette,
    pub wording: &'a Wording,
}

impl<'a> Reader<'a> {
    pub fn blank(palette: &'a Palette) -> Self {
        let wording = palette.wording();
        Self { process: &wording.blank, palette, wording }
    }

    fn value(self, expression: &Expression, scope: &Scope) -> Option<Value> {
        self.process.evaluate(expression, scope).ok()
    }

    /// The text at this index, unless the annotation's condition is false or something in it cannot be worked out.
    pub fn fill(self, annotation: &Annotation, index: usize, scope: &Scope) -> Option<Rich> {
        let mut scope = scope.clone();
        scope.locals.resize(annotation.locals, None);
        if annotation.condition.as_ref().is_some_and(|it| self.value(it, &scope) != Some(Value::Bool(true))) {
            return None;
        }
        let is_chip = annotation.kind == Kind::Message && index == 0;
        let mut text = Rich::new();
        for piece in annotation.texts.get(index)? {
            match piece {
                Piece::Text(words) => text += words,
                Piece::Hole(format, hole) => text += &self.hole(*format, &self.value(hole, &scope)?, is_chip)?,
            }
        }
        Some(text)
    }

    fn hole(self, format: Format, value: &Value, is_chip: bool) -> Option<Rich> {
        Some(match (format, value) {
            (Format::Plain | Format::Value, _) if is_chip => self.palette.tight(value),
            (Format::Plain | Format::Value, _) => self.palette.written(value, format == Format::Value),
            (Format::Names, Value::Set(members)) if !members.is_empty() => {
                and(&first_few(&mut members.keys().map(|it| self.palette.written(it, false)), members.len(), 12))
            }
            (Format::Sender, _) if let Value::Entry(entry) = heart(value) => entry.from.to_string(),
            (Format::Names | Format::Sender, _) => return None,
        })
    }

    /// The text of the first annotation of a module that is wanted and applies.
    pub fn first(self, scope: &Scope, is_wanted: &dyn Fn(&Annotation) -> bool) -> Option<Rich> {
        let annotations = &self.wording.sheet(scope.module.layer).annotations;
        annotations.iter().filter(|it| is_wanted(it)).find_map(|annotation| self.fill(annotation, 0, scope))
    }

    /// "#2 " for what belongs to instance 2.
    pub fn membership(self, module: &Address) -> String {
        let members = self.wording.memberships(module);
        members.fold(String::new(), |inner, (unit, key)| format!("{}{} {inner}", unit.sign, self.palette.tight(key)))
    }

    /// The value of a module's `round` or `ets`.
    pub fn round(self, scope: &Scope) -> Option<&Value> {
        scope.variables.get(self.wording.sheet(scope.module.layer).outline.round?.0)
    }
}
