//! Checks that all other rules keep to the rounds.

use super::filing::{Filing, gate};
use crate::listing::analysis::forms::{any_known, any_part, conjuncts, is_slot, offset, operands, update};
use crate::listing::analysis::range::{NUMBER, SET};
use crate::listing::analysis::shape::{Shape, Trend};
use crate::listing::analysis::survey::{Source, Survey};
use crate::listing::analysis::walk::{Mode, Needs, Signal, Walker};
use crate::listing::program::{Does, Expression, Form, Operator, Pattern, Port, Rule, Slot, Statement, Target, When};
use crate::listing::signatures::BuiltIn;
use crate::listing::{Below, Listing};
use crate::model::Value;

/// How many statements are followed, and how deep, before a listing counts as too tangled.
const MOST_STATEMENTS: u32 = 2000;
const MOST_DEPTH: u32 = 32;

/// `None` unless they do. Otherwise, whether suspicions can wait too.
pub fn check(filing: &Filing, survey: &Survey) -> Option<bool> {
    let (account, layer) = (&survey.layers[0], survey.stack.top());
    let rounds = account.variables[filing.round].range;
    require(rounds.is_only(NUMBER) && !account.sources.contains(&Source::Itself))?;
    let mut check = Check {
        filing,
        listing: &layer.listing,
        first_round: rounds.low,
        role: Role::Past,
        fuel: MOST_STATEMENTS,
        round_sends: Vec::new(),
        asks_sender: Vec::new(),
        reads_trusted: false,
    };
    for (index, rule) in layer.listing.rules.iter().enumerate().filter(|&(index, _)| index != filing.rule) {
        match rule.when {
            When::Event { port: Port::Below(place), .. }
                if let Below::BuiltIn(BuiltIn::PerfectDetector | BuiltIn::EventualDetector) =
                    layer.below[usize::from(place)] =>
            {
                check.detection(rule)?;
            }
            _ => check.rule(index, rule)?,
        }
    }

    let comes = |(_, source): &(&Signal, &Source)| **source != Source::Outside;
    let events: Vec<Signal> =
        account.events.iter().zip(&account.sources).filter(comes).map(|it| it.0.clone()).collect();
    check_by_shapes(&check, survey, &events)?;

    // A rule that asks about its sender must do nothing with the message of one that it does not trust.
    let mut variables = account.variables.clone();
    variables[filing.trusted] = Shape::holding(SET, Shape::EMPTY);
    let is_deaf = |event: &Signal| {
        let mut walker = Walker::new(survey.given(0), &account.needs, Mode::Probe);
        !check.asks_sender.iter().any(|&rule| walker.may_be_for(rule, event)) || walker.is_harmless(&variables, event)
    };
    Some(!check.reads_trusted && events.iter().all(is_deaf))
}

/// That filing and the gates cannot fail, that no other rule takes a round's message, and that any other send is final.
fn check_by_shapes(check: &Check, survey: &Survey, events: &[Signal]) -> Option<()> {
    let (account, rules, needs) = (&survey.layers[0], &check.listing.rules, Needs::none(check.listing));
    let standing = || (0..rules.len()).filter(|&rule| matches!(rules[rule].when, When::Condition));
    let mut walker = Walker::new(survey.given(0), &needs, Mode::Try);
    standing().for_each(|rule| drop(walker.enter(rule, &account.variables, None)));
    for event in events {
        walker.rule(check.filing.rule, &account.variables, Some(event));
        let takers: Vec<usize> = (0..rules.len()).filter(|&rule| walker.may_be_for(rule, event)).collect();
        require(takers.len() == 1 || !takers.contains(&check.filing.rule))?;
    }
    require(!walker.found.may_fail)?;

    let taken = (0..rules.len()).flat_map(|rule| events.iter().map(move |event| (rule, Some(event))));
    for (rule, event) in standing().map(|rule| (rule, None)).chain(taken) {
        for exit in walker.rule(rule, &account.variables, event) {
            let mut sent = walker.found.signals.iter().enumerate().filter(|(place, _)| exit.signals >> place & 1 == 1);
            if sent.any(|(_, signal)| signal.port != Port::Own && !check.round_sends.contains(&signal.site)) {
                let mut variables = exit.variables().to_vec();
                walker.settle(&mut variables, events);
                require(standing().all(|rule| walker.enter(rule, &variables, None).is_none()))?;
            }
        }
    }
    require(!walker.found.has_given_up)
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Init,
    /// A request or `Recovery`, which has run if it ever will.
    Past,
    Gated,
    /// The rule at this index, which takes a message. It may know the sender by this local.
    Message(usize, Option<usize>),
}

/// What has happened on one way through a rule.
#[derive(Clone, Copy, Default)]
struct Way {
    has_counted: bool,
    /// Whether it is empty after the last assignment, if there was one.
    has_cleared_heard: Option<bool>,
    round_sends: u32,
    other_sends: u32,
}

struct Check<'a> {
    filing: &'a Filing,
    listing: &'a Listing,
    first_round: i64,
    role: Role,
    fuel: u32,
    /// Where the messages are sent that begin a round.
    round_sends: Vec<u32>,
    /// The rules that ask whether their sender is trusted, and whether `trusted` is read in any other way but at a gate.
    asks_sender: Vec<usize>,
    reads_trusted: bool,
}

impl Check<'_> {
    /// Only `trusted := trusted \ {p}`, or on a withdrawal `trusted := trusted ∪ {p}`.
    fn detection(&self, rule: &Rule) -> Option<()> {
        let When::Event { name, values, .. } = &rule.when else { return None };
        let ([Pattern::Bind(peer)], [Statement { kind: Does::Assign(target, value), .. }], None) =
            (&values[..], &rule.body.statements[..], &rule.condition)
        else {
            return None;
        };
        let update = update(target, value)?;
        require(
            is_slot(update.old, Slot::Variable(self.filing.trusted))
                && update.trend == if &**name == "Restore" { Trend::Grows } else { Trend::Shrinks }
                && matches!(&update.by.form, Form::Set(one) if one.len() == 1 && is_slot(&one[0], Slot::Local(*peer))),
        )
    }

    fn rule(&mut self, index: usize, rule: &Rule) -> Option<()> {
        let Filing { trusted, heard, round, has_tables, .. } = *self.filing;
        let mut conditions = rule.condition.as_ref().map_or(Vec::new(), conjuncts);
        self.role = match &rule.when {
            When::Init(_) => Role::Init,
            When::Recovery | When::Event { port: Port::Own, .. } => Role::Past,
            When::Exists(..) => return None,
            When::Condition => {
                let wanted = Some((trusted, heard, Some(round).filter(|_| has_tables)));
                conditions.remove(conditions.iter().position(|conjunct| gate(conjunct) == wanted)?);
                Role::Gated
            }
            When::Event { values, .. } => {
                let is_plain = |it: &Expression| Some(!matches!(it.form, Form::Slot(slot) if !self.is_watched(slot)));
                require(!values.iter().any(|pattern| any_known(pattern, &is_plain)))?;
                Role::Message(
                    index,
                    if let Some(&Pattern::Bind(sender)) = values.first() { Some(sender) } else { None },
                )
            }
        };
        conditions.into_iter().try_for_each(|condition| self.reads(condition, Way::default()))?;
        let mut ended = Vec::new();
        let ways = self.block(&rule.body.statements, vec![Way::default()], &mut ended, 0)?;
        require(ways.into_iter().chain(ended).all(|way| match way.has_counted {
            true => way.round_sends <= 1 && way.other_sends == 0 && (has_tables || way.has_cleared_heard == Some(true)),
            false => way.round_sends == 0 && way.has_cleared_heard.is_none(),
        }))
    }

    fn is_watched(&self, slot: Slot) -> bool {
        matches!(slot, Slot::Variable(it) if it == self.filing.trusted || self.filing.filed.contains(&it))
    }

    /// The ways that reach its end. Those that return are added to `ended`.
    fn block(
        &mut self,
        statements: &[Statement],
        mut ways: Vec<Way>,
        ended: &mut Vec<Way>,
        depth: u32,
    ) -> Option<Vec<Way>> {
        require(depth < MOST_DEPTH)?;
        for statement in statements {
            for mut way in std::mem::take(&mut ways) {
                self.fuel = self.fuel.checked_sub(1)?;
                operands(&statement.kind).into_iter().try_for_each(|operand| self.reads(operand, way))?;
                match &statement.kind {
                    Does::If { then, otherwise, .. } => {
                        ways.extend(self.block(then, vec![way], ended, depth + 1)?);
                        ways.extend(self.block(otherwise, vec![way], ended, depth + 1)?);
                    }
                    Does::Call(routine, _) => {
                        let outer = self.role;
                        if let Role::Message(rule, _) = outer {
                            self.role = Role::Message(rule, None);
                        }
                        let mut returned = Vec::new();
                        let statements = &self.listing.routines[*routine].body.statements;
                        ways.extend(self.block(statements, vec![way], &mut returned, depth + 1)?);
                        ways.append(&mut returned);
                        self.role = outer;
                    }
                    Does::Forall(_, block) | Does::While(_, block) | Does::WhileExists(_, block) => {
                        require(matches!(self.role, Role::Init | Role::Past))?;
                        self.block(block, vec![way], ended, depth + 1)?;
                        ways.push(way);
                    }
                    Does::Return(_) => ended.push(way),
                    kind => {
                        self.act(kind, statement.span.start, &mut way)?;
                        ways.push(way);
                    }
                }
            }
        }
        Some(ways)
    }

    fn act(&mut self, kind: &Does, site: u32, way: &mut Way) -> Option<()> {
        match kind {
            Does::Assign(target, value) => self.writes(target, Some(value), way),
            Does::Append(target, _) | Does::Remove(target, _) => self.writes(target, None, way),
            Does::Trigger { port, values, .. } if *port != Port::Own => {
                let mut begins_round = false;
                if *port == self.filing.port {
                    let Form::Sequence(fields) = &values.last()?.form else { return None };
                    let Form::Constant(tag) = &fields.first()?.form else { return None };
                    let round = fields.get(self.filing.field).filter(|_| *tag == self.filing.tag);
                    let is_first = |it: &&Expression| matches!(it.form, Form::Constant(Value::Number(it)) if it <= self.first_round);
                    if let Some(round) = round.filter(|round| !is_first(round)) {
                        require(self.role == Role::Gated && self.ahead(round, *way)? == 1)?;
                        self.round_sends.push(site);
                        begins_round = true;
                    }
                }
                *if begins_round { &mut way.round_sends } else { &mut way.other_sends } += 1;
                Some(())
            }
            _ => Some(()),
        }
    }

    /// How far it lies beyond the round in which the rule began.
    fn ahead(&self, round: &Expression, way: Way) -> Option<i64> {
        offset(round, Slot::Variable(self.filing.round))?.checked_add(way.has_counted.into())
    }

    fn writes(&mut self, target: &Target, value: Option<&Expression>, way: &mut Way) -> Option<()> {
        let (slot, indices) = match target {
            Target::Sequence(targets) => return targets.iter().try_for_each(|target| self.writes(target, None, way)),
            Target::Slot(slot, indices) => (*slot, indices),
        };
        indices.iter().try_for_each(|index| self.reads(index, *way))?;
        match (slot, self.role) {
            (_, Role::Init) => Some(()),
            (Slot::Variable(it), role) if it == self.filing.round => {
                let counts = role == Role::Gated && indices.is_empty() && offset(value?, slot) == Some(1);
                require(counts && !std::mem::replace(&mut way.has_counted, true))
            }
            (Slot::Local(local), Role::Message(_, sender)) => require(Some(local) != sender),
            (_, Role::Past) => Some(()),
            (Slot::Variable(it), Role::Gated) if self.filing.filed.contains(&it) && !self.filing.has_tables => {
                let is_empty = |value: &Expression| match &value.form {
                    Form::Constant(value) => *value == Value::set([]),
                    form => matches!(form, Form::Set(members) if members.is_empty()),
                };
                if it == self.filing.heard {
                    way.has_cleared_heard = Some(indices.is_empty() && value.is_some_and(is_empty));
                }
                Some(())
            }
            _ => require(!self.is_watched(slot)),
        }
    }

    fn reads(&mut self, expression: &Expression, way: Way) -> Option<()> {
        let Filing { trusted, filed, has_tables, .. } = self.filing;
        let is_filed = |it: &Expression| matches!(it.form, Form::Slot(Slot::Variable(it)) if filed.contains(&it));
        let is_forbidden = |part: &Expression| match &part.form {
            _ if matches!(self.role, Role::Init | Role::Past) => Some(false),
            // A function could read anything.
            Form::Call(..) => Some(true),
            Form::Index(parts) if self.role == Role::Gated && *has_tables && is_filed(&parts[0]) => {
                Some(self.ahead(&parts[1], way).is_none_or(|ahead| ahead > 0))
            }
            _ if is_filed(part) => Some(self.role != Role::Gated || *has_tables),
            _ => None,
        };
        require(!any_part(expression, &is_forbidden))?;

        let is_trusted = |part: &Expression| is_slot(part, Slot::Variable(*trusted));
        let is_other_read = |part: &Expression| match (&part.form, self.role) {
            (_, Role::Init | Role::Past) => Some(false),
            (Form::Binary(Operator::In | Operator::NotIn, sides), Role::Message(_, Some(sender)))
                if is_slot(&sides[0], Slot::Local(sender)) && is_trusted(&sides[1]) =>
            {
                Some(false)
            }
            _ => is_trusted(part).then_some(true),
        };
        self.reads_trusted |= any_part(expression, &is_other_read);
        if let Role::Message(rule, _) = self.role {
            self.asks_sender.extend(any_part(expression, &|part| is_trusted(part).then_some(true)).then_some(rule));
        }
        Some(())
    }
}
