//! Stores, their bytes, and recovery.

use std::rc::Rc;

use roundtable::listing::{Recipe, library};
use roundtable::model::{Automaton, Effect, Entry, Input, Value};

use super::probe::{P1, Probe, module, numbers, told};

const KEEPER: &str = "
upon event ⟨ t, Init ⟩ do
    n := 0; never := 5; set := ∅; list := []
    trigger ⟨ t, Say | INIT ⟩
upon event ⟨ t, Count | v ⟩ do n := v; store(n)
upon event ⟨ t, Twice | v, w ⟩ do
    n := v; store(n); n := w; store(n)
upon event ⟨ t, Add | v ⟩ do set := set ∪ {v}
upon event ⟨ t, Take | v ⟩ do set := set \\ {v}
upon event ⟨ t, Keep ⟩ do store(set)
upon event ⟨ t, Both | v ⟩ do
    set := set ∪ {v}; append(list, v); store(set, list)
upon event ⟨ Recovery ⟩ do
    retrieve(n, never, set)
    trigger ⟨ t, Say | n, never, #(set) ⟩";

fn keeper() -> Probe {
    Probe::of(&[&module("LoggedTop, instance t", "", KEEPER)])
}

#[test]
fn outside_a_logged_stack_nothing_is_stored_and_a_restart_is_a_start() {
    let mut probe = Probe::alone(KEEPER);
    assert_eq!([probe.ask("count", &[3]), probe.restart()], ["", "INIT"]);
    assert!(!probe.process.has_stored());
}

#[test]
fn a_recovery_runs_init_quietly_and_retrieves_only_what_was_stored() {
    let mut probe = keeper();
    assert_eq!([probe.ask("count", &[3]), probe.ask("add", &[1]), probe.restart()], ["store n=3 in 5B", "", "3 5 0"]);
    assert_eq!([probe.process.stored("n"), probe.process.stored("never")], [Some(Value::Number(3)), None]);
    probe.process.wipe();
    assert_eq!(probe.restart(), "0 5 0");
}

#[test]
fn a_store_writes_the_value_at_its_line_and_none_past_a_cut() {
    let mut probe = keeper();
    let reaction = probe.process.handle(&Input::Request("twice", numbers(&[1, 2])), Some(1)).unwrap();
    assert_eq!([told(&reaction.effects), told(&reaction.undone)], ["store n=1 in 5B", "store n=2 in 5B"]);
    assert_eq!(probe.restart(), "1 5 0");
}

#[test]
fn a_collection_costs_only_its_new_members_however_it_got_them() {
    let mut probe = keeper();
    for n in 0..40 {
        assert_eq!(probe.ask("both", &[n]), format!("store set+{n} list+{n} in 9B"));
    }
    probe.ask("add", &[50]);
    assert_eq!(probe.ask("both", &[45]), "store set+45 50 list+45 in 13B");
    assert_eq!(probe.ask("keep", &[]), "store set+ in 1B");
    (1..=50).for_each(|n| _ = probe.ask("take", &[n]));
    probe.ask("add", &[7]);
    probe.ask("add", &[60]);
    assert_eq!(probe.ask("keep", &[]), "store set={0, 7, 60} in 5B");
    assert_eq!(probe.restart(), "0 5 3");
}

#[test]
fn the_work_of_a_store_does_not_grow_with_the_collection() {
    let mut process = keeper().process;
    let mut work = |n| process.handle(&Input::Request("both", numbers(&[n])), None).unwrap().work;
    let all: Vec<u32> = (0..3_000).map(&mut work).collect();
    assert_eq!(all[2_999], all[30]);
}

#[test]
fn a_variable_that_is_written_again_keeps_one_record_where_it_was_last_written() {
    let mut probe = keeper();
    for (request, value) in [("count", 1), ("both", 2), ("count", 3), ("both", 4)] {
        probe.ask(request, &[value]);
    }
    let records: Vec<_> = probe.process.disk().records().cloned().map(Effect::Store).collect();
    assert_eq!(told(&records), "store set+2 list+2 in 9B; store n=3 in 5B; store set+4 list+4 in 9B");
}

#[test]
fn processes_that_differ_only_in_their_history_are_equal() {
    let (mut one, mut other) = (keeper(), keeper());
    [1, 2, 3].into_iter().for_each(|n| _ = one.ask("count", &[n]));
    other.ask("count", &[3]);
    assert_eq!(one.process, other.process);
    other.ask("keep", &[]);
    assert_ne!(one.process, other.process);
}

#[test]
fn a_proposal_costs_eight_bytes_and_an_entry_its_text() {
    let probe = |name| Probe::from(Recipe::of(library::find(name).unwrap()));
    assert_eq!(probe("logged-leader-driven").ask("Propose", &[7]), "store val=7 in 13B");
    let entry = Value::Entry(Rc::new(Entry { from: P1, text: "né".into() }));
    let step = probe("logged-total-order").take(Input::Request("Broadcast", vec![entry]));
    assert_eq!(step, "store pending+[p2, né] in 6B; [DATA, p2, né] to all");
}

#[test]
fn recovery_runs_in_fixed_modules_lowest_first_then_in_members_that_stored_and_only_then_their_triggers() {
    let part = |name: &str| {
        let rules = "
upon event ⟨ m, Init ⟩ do n := 0
upon event ⟨ m, Set | v ⟩ do
    n := v
    if v > 0 then store(n)
upon event ⟨ Recovery ⟩ do retrieve(n); trigger ⟨ m, Had | n ⟩";
        module(&format!("{name}, instance m"), "", rules)
    };
    let rules = "
upon event ⟨ t, Init ⟩ do ready := FALSE
upon event ⟨ t, Set | k, v ⟩ do trigger ⟨ f.k, Set | v ⟩
upon event ⟨ Recovery ⟩ do ready := TRUE; trigger ⟨ t, Say | TOP ⟩
upon event ⟨ a, Had | v ⟩ do trigger ⟨ t, Say | FIXED, ready ⟩
upon event ⟨ f.k, Had | v ⟩ do trigger ⟨ t, Say | k, v ⟩";
    let top = module("LoggedTop, instance t", "Family (multiple instances); Fixed, instance a", rules);
    let mut probe = Probe::of(&[&top, &part("Family"), &part("Fixed")]);
    [[3, 30], [2, 0], [1, 10]].iter().for_each(|values| _ = probe.ask("set", values));
    assert_eq!(probe.restart(), "FIXED TRUE; TOP; 1 10; 3 30");
}

#[test]
fn members_with_parameters_share_one_storage() {
    let rules = "
upon event ⟨ m, Init ⟩ do
    last := 0; retrieve(last)
    trigger ⟨ m, Found | last ⟩
    last := size; store(last)";
    let member = module("Member, instance m, with width size", "", rules);
    let rules = "
upon event ⟨ t, Make | k ⟩ do Initialize a new instance m.k with width k
upon event ⟨ m.k, Found | v ⟩ do trigger ⟨ t, Say | v ⟩";
    let mut probe = Probe::of(&[&module("LoggedTop, instance t", "Member (multiple instances)", rules), &member]);
    assert_eq!([probe.ask("make", &[4]), probe.ask("make", &[6])], ["0; store last=4 in 5B", "4; store last=6 in 5B"]);
    assert_eq!([probe.restart(), probe.ask("make", &[1])], ["", "6; store last=1 in 5B"]);
}
