//! Why a rule does not fire: the parts of its condition that are false, their values, and whom they count.

use std::rc::Rc;

use super::Reader;
use super::outline::{operands, variables};
use crate::listing::program::{Expression, Form, Function, Operator, Pattern, Rule, When};
use crate::listing::runtime::{Event, Refusal, Scope};
use crate::model::{ProcessSet, Value};
use crate::scene::text::{Rich, one_line};

/// Of a listing's standing rules and of a condition's parts, only so many are looked at for a frame.
pub(in crate::scene) const MOST_RULES: usize = 32;
const MOST_PARTS: usize = 12;
/// How many values one explanation looks at.
const MOST_VALUES: usize = 5;

/// A part of a condition that counts processes.
pub(super) struct Tally {
    /// The variable that it counts.
    pub variable: usize,
    /// The message that adds to it, as "ACK", or else where it counts, as "in ackranks ∪ detectedranks".
    pub of: Rc<str>,
    pub is_of_messages: bool,
    pub count: Count,
}

pub(super) enum Count {
    /// As in `correct ⊆ receivedfrom`.
    All { heard: ProcessSet, missing: ProcessSet },
    /// As in `#(accepted) > N/2` or `acks > N/2`.
    Enough { have: usize, need: usize },
}

pub(super) fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    match &condition.form {
        Form::Binary(Operator::And, sides) => sides.iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}

/// The operator of a comparison, the side that must be large for it to hold, and the other.
pub(super) fn counted_side(part: &Expression) -> Option<(Operator, &Expression, &Expression)> {
    let Form::Binary(operator, sides) = &part.form else { return None };
    let large = usize::from(matches!(operator, Operator::Subset | Operator::Less | Operator::AtMost));
    Some((*operator, factored(&sides[large]).1, &sides[1 - large]))
}

/// The 2 and the `acks` of `2 * acks`.
fn factored(side: &Expression) -> (usize, &Expression) {
    let Form::Binary(Operator::Times, sides) = &side.form else { return (1, side) };
    let split = |at: usize| match sides[at].form {
        Form::Constant(Value::Number(factor @ 1..=64)) => Some((factor as usize, &sides[1 - at])),
        _ => None,
    };
    split(0).or_else(|| split(1)).unwrap_or((1, side))
}

/// By what a comparison multiplies the side that it counts.
pub(super) fn factor(part: &Expression) -> usize {
    let Form::Binary(operator, sides) = &part.form else { return 1 };
    factored(&sides[usize::from(matches!(operator, Operator::Less | Operator::AtMost))]).0
}

/// Whether a value fits a pattern, leaving aside its known names. Those are added to `known`, with what they meet.
pub(super) fn bind<'a>(
    pattern: &'a Pattern,
    value: &'a Value,
    scope: &mut Scope,
    known: &mut Vec<(&'a Expression, &'a Value)>,
) -> bool {
    match (pattern, value) {
        (Pattern::Bind(local), _) => scope.locals.get_mut(*local).map(|slot| *slot = Some(value.clone())).is_some(),
        (Pattern::Constant(constant), _) => constant == value,
        (Pattern::Known(name), _) => {
            known.push((name, value));
            true
        }
        (Pattern::Sequence(patterns), Value::Sequence(parts)) if patterns.len() == parts.len() => {
            patterns.iter().zip(parts.iter()).all(|(pattern, part)| bind(pattern, part, scope, known))
        }
        (Pattern::Sequence(_), _) => false,
    }
}

impl Reader<'_> {
    /// One that cannot be worked out, because it rests on one before it, is not among them.
    pub(super) fn false_parts<'e>(self, condition: &'e Expression, scope: &Scope) -> Vec<&'e Expression> {
        conjuncts(condition)
            .into_iter()
            .take(MOST_PARTS)
            .filter(|part| self.value(part, scope) == Some(Value::Bool(false)))
            .collect()
    }

    fn source(self, expression: &Expression, scope: &Scope) -> String {
        let lines = self.wording.listing(scope.module.layer).source(expression.span).lines();
        one_line(&lines.map(|line| line.split("//").next().unwrap_or(line)).collect::<Vec<_>>().join(" "))
    }

    /// "r ≤ round (r is 2, round is 1)", with `verb` after the condition.
    pub(super) fn explain(self, part: &Expression, verb: &str, scope: &Scope) -> Rich {
        let mut values = Vec::new();
        self.add_values(part, scope, &mut values);
        values.retain(|value| !value.is_empty());
        let values = if values.is_empty() { String::new() } else { format!(" ({})", values.join(", ")) };
        format!("{}{verb}{values}", self.source(part, scope))
    }

    fn add_values(self, expression: &Expression, scope: &Scope, values: &mut Vec<Rich>) {
        if !matches!(expression.form, Form::Slot(_) | Form::Index(_) | Form::Function(..) | Form::Count) {
            return operands(expression).iter().for_each(|operand| self.add_values(operand, scope, values));
        }
        // One that is repeated or cannot be worked out takes a place too, which bounds the work.
        if values.len() == MOST_VALUES {
            return;
        }
        let Some(value) = self.value(expression, scope) else { return values.push(Rich::new()) };
        let text = format!("{} is {}", self.source(expression, scope), self.palette.literal(&value));
        values.push(if values.contains(&text) { Rich::new() } else { text });
    }

    /// The first part of a standing rule's condition that is false, in about a line.
    pub fn unmet(self, rule: &Rule, scope: &Scope) -> Option<Rich> {
        let mut scope = scope.clone();
        scope.locals = vec![None; rule.body.locals.len()];
        let parts = match (&rule.when, &rule.condition) {
            (When::Condition, Some(condition)) => self.false_parts(condition, &scope),
            (When::Exists(_, among), _) => {
                let members = self.palette.written(&self.value(among, &scope)?, false);
                return Some(format!("nothing in {} fits (it is {members})", self.source(among, &scope)));
            }
            _ => return None,
        };
        let part = parts.first()?;
        Some(self.contradiction(part, &scope).unwrap_or_else(|| self.explain(part, " is false", &scope)))
    }

    /// "r ≤ round is false: 2 > 1".
    fn contradiction(self, part: &Expression, scope: &Scope) -> Option<Rich> {
        use Operator::{AtLeast, AtMost, Equal, Greater, In, Less, NotIn, Subset, Superset, Unequal};
        const OPPOSITES: [(Operator, char); 10] = [
            (Equal, '≠'),
            (Unequal, '='),
            (Less, '≥'),
            (AtMost, '>'),
            (Greater, '≤'),
            (AtLeast, '<'),
            (In, '∉'),
            (NotIn, '∈'),
            (Subset, '⊈'),
            (Superset, '⊉'),
        ];
        let Form::Binary(operator, sides) = &part.form else { return None };
        let (_, sign) = OPPOSITES.iter().find(|(it, _)| it == operator)?;
        // Of two tables, neither need be the smaller.
        let side = |index: usize| {
            let value = self.value(&sides[index], scope).filter(|value| !matches!(value, Value::Table(_)))?;
            Some(self.palette.written(&value, false))
        };
        Some(format!("{} is false: {} {sign} {}", self.source(part, scope), side(0)?, side(1)?))
    }

    /// Why an event is not taken. It can follow "since".
    pub fn reason(self, event: &Event, why: &Refusal) -> Rich {
        match why {
            Refusal::Held(rule, scope) => {
                let rule = &self.wording.listing(scope.module.layer).rules[*rule];
                let part = || self.false_parts(rule.condition.as_ref()?, scope).first().copied();
                (self.mismatch(rule, event, scope).or_else(|| Some(self.explain(part()?, " is false", scope))))
                    .unwrap_or("no rule can take it yet".into())
            }
            Refusal::Early => "its instance has not been initialised".into(),
            Refusal::Halted => "its module has halted".into(),
            Refusal::NoRule => "no rule takes it".into(),
        }
    }

    /// The first known name in a rule's pattern that is not what the event has in its place.
    fn mismatch(self, rule: &Rule, event: &Event, scope: &Scope) -> Option<Rich> {
        let When::Event { member, values, .. } = &rule.when else { return None };
        let (mut scope, mut known) = (scope.clone(), Vec::new());
        for (pattern, value) in member.iter().zip(&event.member).chain(values.iter().zip(&event.values)) {
            bind(pattern, value, &mut scope, &mut known);
        }
        known.into_iter().find_map(|(name, given)| {
            let wanted = self.value(name, &scope).filter(|wanted| wanted != given)?;
            let [wanted, given] = [&wanted, given].map(|value| self.palette.written(value, false));
            Some(format!("{} is {wanted}, not {given}", self.source(name, &scope)))
        })
    }

    /// `None` also while it has counted nobody, which means that this process has not asked anything.
    pub(super) fn tally(self, part: &Expression, scope: &Scope) -> Option<Tally> {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Subset, Superset};
        let (operator, counted, goal) = counted_side(part)?;
        let is_number = matches!(counted.form, Form::Function(Function::Size, _))
            || self.wording.sheet(scope.module.layer).outline.is_tally(counted, goal);
        let count = match operator {
            Subset | Superset => {
                let heard = processes(&self.value(counted, scope)?).filter(|heard| !heard.is_empty())?;
                Count::All { heard, missing: processes(&self.value(goal, scope)?)?.minus(heard) }
            }
            Greater | Less | AtLeast | AtMost | Equal if is_number => {
                let [(have, _), (above, below)] =
                    [self.value(counted, scope)?.ratio()?, self.value(goal, scope)?.ratio()?];
                let [have, above, below] = [have, above, below].map(|number| number.clamp(0, 1 << 20) as usize);
                let below = below * factor(part);
                let need = if matches!(operator, Greater | Less) { above / below + 1 } else { above.div_ceil(below) };
                (have > 0).then_some(Count::Enough { have, need })?
            }
            _ => return None,
        };
        let (layer, variable) = (scope.module.layer, *variables(counted).first()?);
        let collection =
            if let Form::Function(Function::Size, parts) = &counted.form { parts.first()? } else { counted };
        let is_plain = matches!(collection.form, Form::Slot(_) | Form::Index(_));
        let tag = self.wording.sheet(layer).outline.filled_by[variable].clone().filter(|_| is_plain);
        let is_of_messages = tag.is_some();
        let of = tag.unwrap_or_else(|| format!("in {}", self.source(collection, scope)).into());
        Some(Tally { variable, of, is_of_messages, count })
    }
}

fn processes(value: &Value) -> Option<ProcessSet> {
    let Value::Set(members) = value else { return None };
    members.keys().map(|member| if let Value::Process(p) = member { Some(*p) } else { None }).collect()
}
