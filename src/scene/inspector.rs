//! One process, layer by layer: the book's variables with its last step's changes marked, and the rules
//! with those that fired lit.

use super::Frame;
use super::algorithms::{self, Layer, Sheet, Variable, Variables, Viewer, broadcast, leadership, purpose, total_order};
use super::text::Rich;
use crate::protocol::{Effect, Message, ProcessId, Round, Rule, STANDALONE, Setup};
use crate::sim::Step;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    /// The step that the marks and the lit rules are about.
    pub last_step: Option<usize>,
    pub waiting: Option<Rich>,
    /// Top layer first.
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub title: String,
    /// The layer whose messages can be folded away with it.
    pub layer: Option<Layer>,
    pub is_instance: bool,
    pub variables: Vec<Marked>,
    pub rules: Vec<RuleView>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marked {
    pub name: String,
    /// Each with whether the last step put it there.
    pub items: Vec<(Rich, bool)>,
    pub is_set: bool,
    /// Whether the last step took a member away.
    pub shrank: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleView {
    pub number: u8,
    pub condition: &'static str,
    pub body: Vec<&'static str>,
    pub fired: bool,
    /// What happens instead, if a safeguard of this rule is left out.
    pub instead: Option<&'static str>,
}

/// The parts of a process that have a sheet of their own.
#[derive(Clone, Copy)]
enum Part {
    Order,
    /// An instance, and the index of one of its sheets.
    Instance(Round, usize),
    EpochChange,
    Detector,
    Spreading,
}

/// Inspects a process. Beneath total order it shows the `open` instance, or else the one that the
/// process last worked on.
pub fn inspect(frame: &Frame, p: ProcessId, open: Option<Round>) -> Inspection {
    let (viewer, setup, last) = (frame.viewer(p), frame.setup(), frame.last_step_of(p));
    let step = last.as_ref().and_then(Frame::step);
    let is_up = frame.world().is_up(p);
    let round = if setup.algorithm.is_total_order() {
        open.or(step.and_then(instance_of)).unwrap_or(viewer.current())
    } else {
        STANDALONE
    };
    let section = |part: Part| {
        let now = if is_up { part.variables(viewer) } else { Vec::new() };
        let before = last.as_ref().map_or(now.clone(), |last| part.variables(last.viewer_before(p)));
        let fired = |rule: Rule| step.is_some_and(|step| step.effects.contains(&Effect::Fired(rule, part.instance())));
        let sheet = part.sheet(setup);
        let number = sheet.numbers[usize::from(setup.algorithm.is_logged())];
        Section {
            title: format!(
                "{}{} ({number})",
                if part.instance() == STANDALONE { String::new() } else { format!("#{round} ") },
                sheet.title
            ),
            layer: part.layer(),
            is_instance: matches!(part, Part::Instance(..)),
            variables: now.into_iter().map(|variable| mark(variable, &before)).collect(),
            rules: sheet.rules.iter().filter_map(|&(rule, text)| rule_view(rule, text, fired(rule), setup)).collect(),
        }
    };
    Inspection {
        last_step: last.as_ref().map(Frame::number),
        waiting: viewer.waiting().filter(|_| is_up),
        sections: parts(setup, round).into_iter().map(section).collect(),
    }
}

fn parts(setup: Setup, round: Round) -> Vec<Part> {
    let algorithm = setup.algorithm;
    let mut parts = Vec::from_iter(algorithm.is_total_order().then_some(Part::Order));
    parts.extend((0..algorithms::sheets(algorithm.consensus()).len()).map(|sheet| Part::Instance(round, sheet)));
    if algorithm.has_leader() {
        parts.extend([Part::EpochChange, Part::Detector]);
    }
    parts.extend(algorithm.is_total_order().then_some(Part::Spreading));
    parts
}

impl Part {
    fn sheet(self, setup: Setup) -> &'static Sheet {
        match self {
            Self::Order => &total_order::SHEET,
            Self::Instance(_, index) => algorithms::sheets(setup.algorithm.consensus())[index],
            Self::EpochChange => &leadership::EPOCH_CHANGE,
            Self::Detector => &leadership::DETECTOR,
            Self::Spreading if setup.algorithm.is_logged() => &broadcast::LOGGED,
            Self::Spreading => &broadcast::RELIABLE,
        }
    }

    fn instance(self) -> Round {
        if let Self::Instance(round, _) = self { round } else { STANDALONE }
    }

    fn layer(self) -> Option<Layer> {
        match self {
            Self::Instance(round, 0) if round != STANDALONE => Some(Layer::Consensus),
            Self::EpochChange => Some(Layer::EpochChange),
            Self::Spreading => Some(Layer::Broadcast),
            Self::Order | Self::Instance(..) | Self::Detector => None,
        }
    }

    /// Empty for an instance that does not exist yet.
    fn variables(self, viewer: Viewer) -> Vec<Variable> {
        let mut out = Variables { viewer, list: Vec::new() };
        let (ordering, leaders) = (viewer.process.ordering.as_ref(), viewer.process.consensus.leadership.as_ref());
        match self {
            Self::Order => ordering.map(|(_, order)| total_order::variables(order, &mut out)),
            Self::Instance(round, sheet) => viewer.instance(round).map(|instance| instance.variables(sheet, &mut out)),
            Self::EpochChange => leaders.map(|leaders| leadership::epoch_variables(leaders, &mut out)),
            Self::Detector => leaders.map(|leaders| leadership::detector_variables(leaders, &mut out)),
            Self::Spreading => ordering.map(|(spreading, _)| broadcast::variables(spreading, &mut out)),
        };
        out.list
    }
}

/// The instance that a step's message was for, or else the last one in which it fired a rule.
fn instance_of(step: &Step) -> Option<Round> {
    if let Some(Message::Consensus { instance, .. }) = step.message.as_ref().map(|envelope| &*envelope.message) {
        return Some(*instance);
    }
    step.effects
        .iter()
        .rev()
        .find_map(|effect| if let Effect::Fired(_, instance @ 1..) = effect { Some(*instance) } else { None })
}

fn mark(variable: Variable, before: &[Variable]) -> Marked {
    let earlier = before.iter().find(|other| other.name == variable.name).map_or(&[][..], |other| &other.items);
    let shrank = variable.is_set && variable.items.len() < earlier.len();
    let items = variable
        .items
        .into_iter()
        .map(|item| (!earlier.contains(&item), item))
        .map(|(is_new, item)| (item, is_new))
        .collect();
    Marked { name: variable.name, items, is_set: variable.is_set, shrank }
}

fn rule_view(rule: Rule, text: &'static str, fired: bool, setup: Setup) -> Option<RuleView> {
    let applies = |line: &'static str| {
        line.strip_prefix('§').map_or(Some(line), |logged| setup.algorithm.is_logged().then_some(logged))
    };
    let mut lines = text.lines();
    let condition = applies(lines.next()?)?;
    let instead = setup.without.iter().map(purpose).find(|purpose| purpose.rule == rule).map(|purpose| purpose.instead);
    Some(RuleView { number: rule.number, condition, body: lines.filter_map(applies).collect(), fired, instead })
}
