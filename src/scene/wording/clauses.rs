//! What came of a step, as clauses that follow the name of its process: "decides 3".

use super::conditions::{Count, conjuncts};
use super::outline::{bodies, statements};
use super::{Firing, Label, Reader, Trace, Unit, Viewer};
use crate::interface::GroupView;
use crate::listing::Below;
use crate::listing::program::{Does, Port, Rule, When};
use crate::listing::runtime::{Event, Refusal};
use crate::listing::signatures::BuiltIn;
use crate::model::{Address, Effect, Indication, ProcessSet, Value};
use crate::scene::annotations::{Annotation, Kind};
use crate::scene::palette::{heart, spelled};
use crate::scene::text::{Rich, and, first_few, names};

/// More than this and the back row stops reading.
const MOST_CLAUSES: usize = 3;

struct Clause<'a> {
    text: Rich,
    is_decision: bool,
    /// The deliveries and views that it tells of.
    handed: Vec<&'a Indication>,
}

/// The clauses that matter: the last, and an outcome wherever it comes. Earlier deliveries or views share one clause.
pub(in crate::scene) fn clauses(trace: &Trace, reader: Reader) -> Vec<Rich> {
    let is_outcome = |it: &Indication| &*it.event == "Decide" || reader.wording.instances().is_none();
    let mut all: Vec<Clause> = Vec::new();
    for firing in &trace.firings {
        let (decides, texts) = (indications(firing).any(is_outcome), reader.told(firing));
        let place_of = |verbs: &[&str]| {
            let place = texts.iter().rposition(|text| verbs.iter().any(|verb| text.starts_with(verb)));
            place.unwrap_or(texts.len().saturating_sub(1))
        };
        let (decision, handing) = (place_of(&["decides"]), place_of(&["delivers", "appends", "installs"]));
        for (index, text) in texts.into_iter().enumerate() {
            // A module that passes on the decision of the one beneath does not decide again.
            let repeats =
                |last: &Clause| last.text == text || text.starts_with("decides") && last.text.ends_with(&text);
            if !text.is_empty() && !all.last().is_some_and(repeats) {
                let handed = if index == handing { reader.handed_by(firing) } else { Vec::new() };
                all.push(Clause { text, is_decision: decides && index == decision && handed.is_empty(), handed });
            }
        }
    }
    let decision = all.iter().rposition(|clause| clause.is_decision);
    let first_handing = all.iter().position(|clause| !clause.handed.is_empty());
    let rescued = |cut: usize| [decision, first_handing].into_iter().flatten().filter(move |&place| place < cut);
    let cut = (0..all.len()).find(|&cut| all.len() - cut + rescued(cut).count() <= MOST_CLAUSES).unwrap_or(0);
    let handed: Vec<&Indication> = all[..cut].iter().flat_map(|clause| &clause.handed).copied().collect();
    let kept = all.iter().enumerate().filter_map(|(place, clause)| match Some(place) {
        at if place >= cut || at == decision => Some(clause.text.clone()),
        at if at == first_handing => reader.deliveries(&handed).or_else(|| views(&handed)),
        _ => None,
    });
    kept.collect()
}

fn indications(firing: &Firing) -> impl Iterator<Item = &Indication> {
    firing.effects.iter().filter_map(|it| if let Effect::Indicate(it) = it { Some(&**it) } else { None })
}

fn views(handed: &[&Indication]) -> Option<Rich> {
    let ids: Vec<Rich> =
        handed.iter().filter_map(|it| Some(GroupView::of(it.values.first()?)?.id.to_string())).collect();
    (!ids.is_empty()).then(|| format!("installs view{} {}", if ids.len() == 1 { "" } else { "s" }, and(&ids)))
}

/// What a step with no clauses did to the variables of modules that do not word their own steps.
pub(in crate::scene) fn notes(trace: &Trace, reader: Reader) -> Vec<Rich> {
    let unworded = trace.firings.iter().filter(|firing| !reader.is_worded(firing) && !reader.is_opening(firing));
    let changes = unworded.filter_map(|firing| Some(reader.changes(firing.end.as_ref()?, &firing.start)));
    let mut all = Vec::new();
    for change in changes.flatten() {
        all.extend((!all.contains(&change)).then_some(change));
        if all.len() == MOST_CLAUSES - 1 {
            break;
        }
    }
    all
}

/// Why an input came to nothing, to follow "but". `viewer` is the process before the step.
pub(in crate::scene) fn dismissal(trace: &Trace, is_idle: bool, viewer: &Viewer) -> Option<Rich> {
    let reader = viewer.reader;
    if let Some((module, event, why)) = &trace.refusal {
        return Some(refused(module, event, why, viewer));
    }
    let is_input = |firing: &Firing| firing.event.as_ref().is_some_and(|it| reader.is_input(&firing.start.module, it));
    let mut firings = trace.firings.iter().skip_while(|firing| !is_input(firing));
    let first = firings.next()?;
    // Whatever follows one of its own messages is no longer about the input.
    let passed_on = firings.take_while(|firing| firing.event.is_some() && !is_input(firing));
    let worded = [first].into_iter().chain(passed_on).find_map(|firing| {
        let head = reader.rule(firing).body.head.start;
        reader.first(&firing.start, &|it| it.kind == Kind::But && it.body == Some(head))
    });
    if worded.is_some() || !is_idle || reader.is_worded(first) {
        return worded.filter(|text| !text.is_empty());
    }
    Some(match trace.firings.iter().rev().find_map(|firing| reader.declined(firing)) {
        Some(why) => format!("does nothing, since {why}"),
        None => "that changes nothing".into(),
    })
}

fn refused(module: &Address, event: &Event, why: &Refusal, viewer: &Viewer) -> Rich {
    let reader = viewer.reader;
    let unit = reader.wording.memberships(module).next().map(|(unit, _)| unit);
    let later = || viewer.current_key(module).filter(|key| Some(key) > module.keys.last());
    match (why, unit) {
        (Refusal::Held(rule, scope), _) => {
            let head = reader.wording.listing(module.layer).rules[*rule].body.head.start;
            let worded = reader.first(scope, &|it| it.kind == Kind::But && it.body == Some(head));
            worded
                .filter(|text| !text.is_empty())
                .unwrap_or_else(|| format!("holds it, since {}", reader.reason(event, why)))
        }
        (Refusal::Early | Refusal::Halted, Some(unit)) if let Some(key) = later() => {
            let verb = if matches!(why, Refusal::Early) { "has no use for" } else { "discards" };
            format!("{verb} it, being in {} {key} already", unit.name)
        }
        (Refusal::Early, Some(unit)) => format!("holds it until it starts that {}", unit.name),
        _ => format!("ignores it, since {}", reader.reason(event, why)),
    }
}

impl<'a> Reader<'a> {
    fn rule(self, firing: &Firing) -> &'a Rule {
        &self.wording.listing(firing.start.module.layer).rules[firing.rule]
    }

    fn is_worded(self, firing: &Firing) -> bool {
        self.wording.sheet(firing.start.module.layer).is_worded
    }

    fn is_opening(self, firing: &Firing) -> bool {
        matches!(self.rule(firing).when, When::Init(_) | When::Recovery)
    }

    /// Whether an event is a request to the module on top, or a message.
    pub(super) fn is_input(self, module: &Address, event: &Event) -> bool {
        match event.port {
            Port::Own => module.layer == 0,
            Port::Below(port) => matches!(
                self.wording.layer(module.layer).below[usize::from(port)],
                Below::BuiltIn(BuiltIn::Links | BuiltIn::Broadcast)
            ),
        }
    }

    /// The false condition that a firing ended on.
    fn declined(self, firing: &Firing) -> Option<Rich> {
        let (span, scope) = firing.declined.as_ref()?;
        let mut all = bodies(self.wording.listing(scope.module.layer)).flat_map(statements);
        let Does::If { condition, .. } = &all.find(|statement| statement.span == *span)?.kind else { return None };
        Some(self.explain(self.false_parts(condition, scope).first()?, " is false", scope))
    }

    fn told(self, firing: &Firing) -> Vec<Rich> {
        let (module, rule) = (&firing.start.module, self.rule(firing));
        if let Some(Event { port: Port::Own, name, values, .. }) = &firing.event
            && let ("Propose", [value]) = (&**name, &values[..])
            && let Some((_, key)) = self.wording.memberships(module).find(|(unit, _)| *unit == Unit::INSTANCE)
        {
            // What the instance then does about it is a detail.
            let is_instance = self.wording.layer(module.layer).is_family && module.keys.len() == 1;
            return Vec::from_iter(
                is_instance.then(|| format!("proposes {} in instance {key}", self.palette.value(value))),
            );
        }
        let is_its =
            |it: &Annotation| it.kind == Kind::Says && it.statement.is_none() && it.body == Some(rule.body.head.start);
        let at_its_end = || firing.end.as_ref().and_then(|end| self.first(end, &is_its)).map(|text| vec![text]);
        if let Some(mut said) = Some(firing.said.clone()).filter(|said| !said.is_empty()).or_else(at_its_end) {
            // A broadcast may run on top or beneath, so its own words cannot say that it delivers.
            let is_untold = self.wording.has_plain_logs() && !said.iter().any(|text| text.contains("delivers"));
            said.extend(self.deliveries(&self.handed_by(firing)).filter(|_| is_untold));
            return said;
        }
        let mut texts = Vec::new();
        if !self.is_worded(firing) && !self.is_opening(firing) {
            texts.extend(self.counted(firing).into_iter().chain(self.moved(firing)));
        }
        self.add_effects(firing, &mut texts);
        texts
    }

    /// Whom a standing rule has counted.
    fn counted(self, firing: &Firing) -> Option<Rich> {
        let condition = self.rule(firing).condition.as_ref().filter(|_| firing.event.is_none())?;
        let tally = conjuncts(condition).into_iter().take(4).find_map(|part| self.tally(part, &firing.start))?;
        Some(match tally.count {
            Count::All { heard, .. } if !tally.is_of_messages => format!("has {} {}", names(heard), tally.of),
            Count::All { heard, .. } if heard == ProcessSet::EMPTY.with(self.process.me()) => {
                "has heard only from itself".into()
            }
            Count::All { heard, .. } if heard == self.wording.setup.everyone() => "has heard from everyone".into(),
            Count::All { heard, .. } => format!("has heard from {}", names(heard)),
            Count::Enough { have, .. } => format!("has {have} {}", tally.of),
        })
    }

    fn moved(self, firing: &Firing) -> Option<Rich> {
        let (unit, round) = (self.wording.unit(firing.start.module.layer)?, self.round(firing.end.as_ref()?)?);
        let is_news = self.round(&firing.start) != Some(round) && unit != Unit::INSTANCE;
        is_news.then(|| format!("moves to {} {}", unit.name, self.palette.written(round, false)))
    }

    fn add_effects(self, firing: &Firing, texts: &mut Vec<Rich>) {
        let mut sent = None;
        // What a recovery announces again, its sentence has already said.
        let is_news = !matches!(self.rule(firing).when, When::Recovery);
        let label = |message| Label::of(message, self.palette).long.trim_end_matches(',').to_owned();
        for effect in &firing.effects {
            let text = match effect {
                Effect::Indicate(indication) if delivered(indication).is_some() => continue,
                _ if texts.len() > 2 * MOST_CLAUSES => continue,
                Effect::Broadcast(message) => format!("sends {} to everyone", label(message)),
                // One message for several processes is one clause.
                Effect::Send(to, message) => match &mut sent {
                    Some((at, last, all)) if *last == message => {
                        *all = ProcessSet::with(*all, *to);
                        texts[*at] = format!("sends {} to {}", label(message), names(*all));
                        continue;
                    }
                    _ => {
                        sent = Some((texts.len(), message, [*to].into_iter().collect()));
                        texts.push(format!("sends {} to {to}", label(message)));
                        continue;
                    }
                },
                Effect::Store(record) if !self.is_worded(firing) => {
                    format!(
                        "stores {}",
                        and(&record.writes.iter().map(|(name, _)| name.to_string()).collect::<Vec<_>>())
                    )
                }
                Effect::Indicate(indication) if is_news => match (&*indication.event, &indication.values[..]) {
                    ("Decide", [value]) => format!("decides {}", self.palette.value(value)),
                    ("ReadReturn", [value]) => format!("returns {}", self.palette.value(value)),
                    ("WriteReturn", []) => "completes its write".into(),
                    ("View", [value]) if let Some(view) = GroupView::of(value) => {
                        format!("installs view {} with {}", view.id, names(view.members))
                    }
                    (event, values) => format!("indicates {}", self.event(event, values)),
                },
                Effect::Store(_) | Effect::Indicate(_) | Effect::Answer(_) => continue,
            };
            if !texts.contains(&text) {
                texts.push(text);
            }
        }
        texts.extend(self.deliveries(&self.handed_by(firing)));
    }

    /// Its deliveries and views. What a recovery announces again, its sentence has already said.
    fn handed_by(self, firing: &Firing) -> Vec<&Indication> {
        let is_news = !matches!(self.rule(firing).when, When::Recovery);
        indications(firing).filter(|it| is_news && (delivered(it).is_some() || &*it.event == "View")).collect()
    }

    fn deliveries(self, handed: &[&Indication]) -> Option<Rich> {
        let entries: Vec<&Value> = handed.iter().filter_map(|it| delivered(it)).collect();
        let shown = first_few(&mut entries.iter().map(|entry| self.palette.value(entry)), entries.len(), 5);
        match self.wording.instances() {
            _ if entries.is_empty() => None,
            Some(_) => Some(format!("appends {} to its log", shown.join(", "))),
            None => Some(format!("delivers {}", and(&shown))),
        }
    }

    /// An event's name and its values.
    pub fn event(self, name: &str, values: &[Value]) -> Rich {
        spelled(&[name.into()].into_iter().chain(values.iter().map(|it| self.palette.value(it))).collect::<Vec<_>>())
    }
}

/// What the module on top hands over, if that is an entry of its log.
fn delivered(indication: &Indication) -> Option<&Value> {
    let last = indication.values.last().filter(|_| &*indication.event == "Deliver")?;
    Some(if matches!(heart(last), Value::Entry(_)) && indication.values.len() == 1 { heart(last) } else { last })
}
