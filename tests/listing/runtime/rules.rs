//! Which rule fires, and the order of one step.

use roundtable::model::{Address, Automaton, Effect, Input};

use super::probe::{Probe, module, numbers, told, top};

#[test]
fn the_first_rule_whose_pattern_and_condition_hold_takes_the_event() {
    let mut probe = Probe::alone(
        "
upon event ⟨ t, Go | 1 ⟩ do trigger ⟨ t, Say | ONE ⟩
upon event ⟨ t, Go | n ⟩ such that n < 3 do trigger ⟨ t, Say | FEW ⟩
upon event ⟨ t, Go | n ⟩ do trigger ⟨ t, Say | MANY ⟩",
    );
    assert_eq!([1, 2, 3].map(|n| probe.ask("go", &[n])), ["ONE", "FEW", "MANY"]);
}

const GATE: &str = "
upon event ⟨ t, Init ⟩ do level := 0
upon event ⟨ t, Set | n ⟩ do level := n
upon level = 5 do level := 6; trigger ⟨ t, Say | CONDITION ⟩
upon event ⟨ t, Exact | level, 0 ⟩ do trigger ⟨ t, Say | EXACT ⟩
upon event ⟨ t, Below | n ⟩ such that n < level do trigger ⟨ t, Say | n ⟩";

#[test]
fn an_event_that_fails_only_on_a_condition_or_a_known_name_is_held() {
    let mut probe = Probe::alone(GATE);
    assert_eq!([probe.ask("below", &[1]), probe.ask("exact", &[3, 0])], ["", ""]);
    assert_eq!(probe.process.held(&Address::default()).len(), 2);
    assert_eq!([probe.ask("set", &[2]), probe.ask("set", &[3]), probe.ask("set", &[4])], ["1", "EXACT", ""]);
}

#[test]
fn an_event_that_fails_on_a_constant_is_ignored() {
    let mut probe = Probe::alone(GATE);
    let before = probe.process.clone();
    assert!(probe.process.handle(&Input::Request("exact", numbers(&[3, 1])), None).unwrap().is_idle);
    assert_eq!(probe.process, before);
}

#[test]
fn held_events_go_by_rule_then_oldest_and_before_conditions() {
    let mut probe = Probe::alone(GATE);
    for (request, values) in [("below", &[2][..]), ("below", &[1]), ("exact", &[5, 0]), ("below", &[5])] {
        probe.ask(request, values);
    }
    assert_eq!(probe.ask("set", &[5]), "EXACT; 2; 1; CONDITION; 5");
}

#[test]
fn a_condition_that_changes_nothing_rests_until_what_it_read_changes() {
    let mut probe = Probe::alone(
        "
upon event ⟨ t, Init ⟩ do level := 0; other := 0; scratch := 0
upon event ⟨ t, Set | n, m ⟩ do (level, other) := (n, m)
upon level > 0 ∨ other > 9 do
    scratch := 1; scratch := 0
    trigger ⟨ t, Say | level ⟩",
    );
    assert_eq!([[1, 0], [1, 0], [1, 1], [2, 1]].map(|values| probe.ask("set", &values)), ["1", "", "", "2"]);
}

#[test]
fn upon_exists_fires_for_each_witness_in_order() {
    let rules = "
upon event ⟨ t, Init ⟩ do pending := {(3, CC), (1, AA), (2, BB), (5, EE)}; next := 1
upon exists (n, m) ∈ pending such that n = next do
    next := next + 1
    trigger ⟨ t, Say | m ⟩";
    assert_eq!(Probe::alone(rules).started, "AA; BB; CC");
}

fn echo() -> String {
    module("Echo, instance e", "", "upon event ⟨ e, Ask | v ⟩ do trigger ⟨ e, Reply | v ⟩")
}

#[test]
fn a_rule_ends_first_and_each_trigger_is_carried_out_with_all_that_follows() {
    let rules = "
upon event ⟨ t, Init ⟩ do x := 0
upon event ⟨ t, Go ⟩ do
    trigger ⟨ t, Say | FIRST ⟩
    trigger ⟨ e, Ask | 1 ⟩
    trigger ⟨ t, Say | LAST ⟩
    x := 7
upon event ⟨ e, Reply | v ⟩ do trigger ⟨ t, Say | v, x ⟩";
    assert_eq!(Probe::of(&[&top("Echo, instance e", rules), &echo()]).go(), "FIRST; 1 7; LAST");
}

#[test]
fn no_event_overtakes_an_earlier_one_for_the_same_module() {
    let rules = "
upon event ⟨ t, Go ⟩ do
    trigger ⟨ e, Ask | 1 ⟩
    trigger ⟨ t, Say | BETWEEN ⟩
    trigger ⟨ e, Ask | 2 ⟩
    trigger ⟨ t, Say | LAST ⟩
upon event ⟨ e, Reply | v ⟩ do
    if v < 3 then trigger ⟨ e, Ask | v + 2 ⟩
    trigger ⟨ t, Say | v ⟩";
    assert_eq!(Probe::of(&[&top("Echo, instance e", rules), &echo()]).go(), "1; BETWEEN; 2; 3; 4; LAST");
}

#[test]
fn modules_are_tried_lowest_first_in_the_order_of_uses() {
    let waker = |name: &str| {
        let rules = "
upon event ⟨ w, Init ⟩ do due := FALSE
upon event ⟨ w, Wake ⟩ do due := TRUE
upon due do due := FALSE; trigger ⟨ w, Woke ⟩";
        module(&format!("{name}, instance w"), "", rules)
    };
    let rules = "
upon event ⟨ t, Init ⟩ do due := FALSE
upon due do due := FALSE; trigger ⟨ t, Say | TOP ⟩
upon event ⟨ t, Go ⟩ do
    due := TRUE
    trigger ⟨ z, Wake ⟩; trigger ⟨ f.2, Wake ⟩; trigger ⟨ f.1, Wake ⟩; trigger ⟨ a, Wake ⟩
upon event ⟨ a, Woke ⟩ do trigger ⟨ t, Say | FIRST ⟩
upon event ⟨ f.k, Woke ⟩ do trigger ⟨ t, Say | k ⟩
upon event ⟨ z, Woke ⟩ do trigger ⟨ t, Say | LAST ⟩";
    let top = top("First, instance a; Family (multiple instances); Last, instance z", rules);
    assert_eq!(Probe::of(&[&top, &waker("First"), &waker("Family"), &waker("Last")]).go(), "FIRST; 1; 2; LAST; TOP");
}

fn talker() -> Probe {
    let rules = "
upon event ⟨ t, Init ⟩ do due := FALSE
upon event ⟨ t, Go ⟩ do
    trigger ⟨ pl, Send | self, ONE ⟩; trigger ⟨ beb, Broadcast | TWO ⟩; trigger ⟨ pl, Send | p3, THREE ⟩
    due := TRUE
upon event ⟨ pl, Deliver | p, m ⟩ do trigger ⟨ t, Say | p, m ⟩; due := TRUE
upon event ⟨ beb, Deliver | p, m ⟩ do trigger ⟨ t, Say | m ⟩
upon due do due := FALSE; trigger ⟨ t, Say | CONDITION ⟩";
    Probe::of(&[&top("PerfectPointToPointLinks, instance pl; BestEffortBroadcast, instance beb", rules)])
}

#[test]
fn messages_to_itself_come_last_and_oldest_first() {
    assert_eq!(talker().go(), "TWO to all; THREE to p3; CONDITION; p2 ONE; CONDITION; TWO");
}

#[test]
fn a_cut_counts_only_what_leaves_the_process() {
    let reaction = talker().process.handle(&Input::Request("go", Vec::new()), Some(2)).unwrap();
    assert_eq!(told(&reaction.effects), "TWO to all; THREE to p3");
    assert_eq!(told(&reaction.undone), "CONDITION; p2 ONE; CONDITION; TWO");
}

#[test]
fn a_decide_at_any_depth_is_an_effect_and_has_the_round_on_top() {
    let instant = module("Consensus, instance c", "", "upon event ⟨ c, Propose | v ⟩ do trigger ⟨ c, Decide | v ⟩");
    let rules = "
upon event ⟨ t, Init ⟩ do round := 4
upon event ⟨ t, Go ⟩ do trigger ⟨ c, Propose | 7 ⟩
upon event ⟨ c, Decide | v ⟩ do trigger ⟨ t, Say | v ⟩; round := 5";
    let mut process = Probe::of(&[&top("Consensus, instance c", rules), &instant]).process;
    let effects = process.handle(&Input::Request("go", Vec::new()), None).unwrap().effects;
    assert_eq!(told(&effects), "Decide 7; 7");
    assert!(effects.iter().all(|effect| matches!(effect, Effect::Indicate(it) if it.round == 4)));
    assert_eq!(process.round(), Some(5));
}

#[test]
fn the_round_is_round_or_else_ets() {
    let round = |init: &str| Probe::alone(&format!("upon event ⟨ t, Init ⟩ do {init}")).process.round();
    assert_eq!([round("ets := 3; round := 2"), round("ets := 3"), round("ts := 3")], [Some(2), Some(3), None]);
}

#[test]
fn a_read_needs_no_rule() {
    assert_eq!(talker().take(Input::Read(2)), "answer from 2");
}

#[test]
fn halt_ends_the_rule_and_the_module_ignores_everything() {
    let mut probe = Probe::alone(
        "
upon event ⟨ t, Go ⟩ do
    stop()
    trigger ⟨ t, Say | AFTER ⟩
procedure stop() is
    trigger ⟨ t, Say | BEFORE ⟩
    halt",
    );
    assert_eq!([probe.go(), probe.go()], ["BEFORE", ""]);
    assert!(probe.process.is_halted(&Address::default()));
}
