//! What the page is told of a step, and may ask afterwards.

use roundtable::listing::program::{Body, Span};
use roundtable::listing::runtime::{Event, Refusal, Scope, Tracer};
use roundtable::model::{Address, Automaton, Effect, Input, Value};

use super::probe::{Probe, numbers};

const RULES: &str = "
upon event ⟨ t, Init ⟩ do level := 0
upon event ⟨ t, Go | n ⟩ such that n ≤ level + 1 do
    if n > level then
        raise(n)
procedure raise(to) is
    level := to
    trigger ⟨ t, Say | to ⟩";

#[derive(Default)]
struct Notes(Vec<String>);

impl Tracer for Notes {
    fn enter(&mut self, body: &Body, event: Option<&Event>, _: &dyn Fn() -> Scope) {
        self.0.push(format!("enter {} for {}", body.head.line, event.map_or("no event", |event| &event.name)));
    }

    fn leave(&mut self, body: &Body, scope: &dyn Fn() -> Scope) {
        self.0.push(format!("leave {} at {}", body.head.line, scope().variables[0]));
    }

    fn statement(&mut self, span: Span, outcome: Option<bool>, _: &dyn Fn() -> Scope) {
        self.0.push(outcome.map_or(span.line.to_string(), |outcome| format!("{} {outcome}", span.line)));
    }

    fn effect(&mut self, _: &Address, span: Span, _: &Effect) {
        self.0.push(format!("effect of {}", span.line));
    }

    fn refused(&mut self, _: &Address, _: &Event, why: Refusal) {
        self.0.push(if let Refusal::Held(rule, _) = why { format!("held by rule {rule}") } else { format!("{why:?}") });
    }
}

fn trace(request: &'static str, value: i64) -> String {
    let (mut traced, mut notes, input) =
        (Probe::alone(RULES).process, Notes::default(), Input::Request(request, numbers(&[value])));
    let mut plain = traced.clone();
    assert_eq!(traced.trace(&input, None, &mut notes), plain.handle(&input, None));
    assert_eq!(traced, plain);
    notes.0.join(", ")
}

#[test]
fn a_trace_tells_each_line_in_order_and_changes_nothing() {
    assert_eq!(
        trace("go", 1),
        "enter 4 for go, 5 true, 6, enter 7 for no event, 8, 9, leave 7 at 1, leave 4 at 1, effect of 9"
    );
    assert_eq!([trace("go", 5), trace("stop", 5)], ["held by rule 1", "NoRule"]);
}

#[test]
fn the_condition_that_holds_an_event_can_be_worked_out_again() {
    let mut probe = Probe::alone(RULES);
    probe.ask("go", &[5]);
    let [(_, Refusal::Held(rule, scope))] = &probe.process.held(&Address::default())[..] else {
        panic!("none is held")
    };
    let condition = probe.process.stack().top().listing.rules[*rule].condition.as_ref().unwrap();
    assert_eq!(probe.process.evaluate(condition, scope), Ok(Value::Bool(false)));
    assert_eq!(scope.locals, [Some(Value::Number(5))]);
}
