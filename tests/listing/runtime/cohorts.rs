//! A process whose old instances share their work is held to one in which each does its own.

use std::rc::Rc;

use roundtable::listing::runtime::Interpreter;
use roundtable::listing::{Below, signatures};
use roundtable::model::{Address, Automaton, Entry, Input, Message, ProcessId, Reaction, Value};
use roundtable::scenario::Playback;

use super::probe::{P1, P3, Probe, module, top};

const MEMBERS: i64 = 80;

/// Takes the step both ways, and returns the work of each. `None` if it fails, as it then must both ways.
fn step_alike(process: &mut Interpreter, input: &Input, cut: Option<usize>, case: &str) -> Option<(u32, u32)> {
    let mut plain = process.without_cohorts();
    let (ours, theirs) = match (process.handle(input, cut), plain.handle(input, cut)) {
        (Ok(ours), Ok(theirs)) => (ours, theirs),
        (ours, theirs) => {
            let [ours, theirs] = [ours, theirs].map(|it| it.err().map(|error| (error.layer, error.line, error.cause)));
            assert_eq!(ours, theirs, "{case}");
            return None;
        }
    };
    let outcome = |it: &Reaction| (it.effects.clone(), it.undone.clone(), it.is_idle);
    assert_eq!(outcome(&ours), outcome(&theirs), "{case}: {input:?}");
    assert!(process.without_cohorts() == plain, "{case}: the states differ after {input:?}");
    Some((ours.work, theirs.work))
}

/// Also in what a reader is shown of each module.
fn assert_reads_alike(process: &Interpreter, plain: &Interpreter, module: &Address) {
    let shown = |it: &Interpreter| {
        let held: Vec<_> = it.held(module).into_iter().map(|(event, _)| event).collect();
        (it.scope(module).map(|scope| scope.variables), it.is_halted(module), held)
    };
    assert_eq!(shown(process), shown(plain), "{module:?}");
    for (port, below) in (0..).zip(&process.stack().layers[usize::from(module.layer)].below) {
        let Below::Layer(layer) = *below else { continue };
        assert!(process.latest_members(module, port).eq(plain.latest_members(module, port)), "{module:?}");
        for key in plain.latest_members(module, port) {
            assert_reads_alike(
                process,
                plain,
                &Address { layer, keys: [&module.keys[..], std::slice::from_ref(key)].concat() },
            );
        }
    }
}

#[test]
fn every_total_order_takes_the_same_steps_with_far_less_work() {
    let over = ["flooding", "flooding-uniform", "hierarchical", "hierarchical-uniform", "leader-driven"];
    let stacks = over.map(|consensus| format!("total-order\nconsensus {consensus}"));
    for stack in stacks.iter().map(String::as_str).chain(["logged-total-order"]) {
        let broadcasts = |from, to| (from..to).map(|n| format!("broadcast p{} m{n}\nrun\n", n % 3 + 1));
        let early: String = broadcasts(0, MEMBERS).collect();
        let flaps = "suspect p2 p1\nrun\nrestore p2 p1\nrun\n".repeat(6);
        let late: String = broadcasts(MEMBERS, MEMBERS + 2).collect();
        let faults = "order random 7\nsuspect p3 p1\nsuspect p3 p2\nstep 3\nrestore p3 p2\ncrash p1\nstep 40\n";
        let playback = Playback::load(&format!("algorithm {stack}\n{early}{flaps}{late}{faults}")).unwrap();
        let run = playback.last();
        let start = run.step_before(run.scene().lines.iter().position(|it| it.text.starts_with("suspect")).unwrap());
        let (mut moment, mut best_saving) = (run.moment_at(start), 0);
        for step in &run.steps()[start..] {
            if let (Some(p), Some(input)) = (step.actor(), step.input()) {
                let mut process = moment.world.host(p).node.process.inside::<Interpreter>().unwrap().clone();
                let (ours, theirs) = step_alike(&mut process, &input, step.cut(), stack).unwrap();
                if let Input::Suspect(_) = input {
                    best_saving = best_saving.max(theirs / ours.max(1));
                    assert_reads_alike(&process, &process.without_cohorts(), &Address::default());
                }
            }
            moment.replay(step);
        }
        assert!(best_saving >= 4, "{stack}: {best_saving}");
    }
}

fn batch(number: i64) -> Value {
    let entry = Entry { from: ProcessId::at(number as usize % 3), text: (number % 50).to_string().into() };
    Value::sequence([Value::Number(number % 2), Value::Entry(Rc::new(entry))])
}

/// Members that each have a batch `v` and another `w`, and run these statements when p3 is suspected.
fn family(statements: &str, more_rules: &str) -> Interpreter {
    let top = top(
        "Member (multiple instances); EventualLeaderDetector, instance Ω",
        "upon event ⟨ t, Go | k, v, w ⟩ do trigger ⟨ m.k, Take | v, w ⟩
upon event ⟨ t, Poke | k ⟩ do forall j ∈ {k, ..., 2 * k} do trigger ⟨ m.j, Tell ⟩
upon event ⟨ m.k, Said | x ⟩ do trigger ⟨ t, Say | k, x ⟩",
    );
    let rules = format!(
        "upon event ⟨ m, Init ⟩ do v := ⊥; w := ⊥; x := ⊥; y := ⊥; n := 0; table := [⊥]^N
upon event ⟨ m, Take | a, b ⟩ do (v, w) := (a, b)
upon event ⟨ m, Tell ⟩ do trigger ⟨ m, Said | (v, x, n) ⟩
upon event ⟨ Ω, Trust | z ⟩ do y := (n, z)
upon event ⟨ P, Restore | p ⟩ do n := n + 1
upon event ⟨ P, Crash | p ⟩ do
    if p = p3 then
        {statements}
{more_rules}"
    );
    let uses = "PerfectFailureDetector, instance P; BestEffortBroadcast, instance beb; Inner (multiple instances); \
        EventualLeaderDetector, instance Ω";
    let inner = "upon event ⟨ i, Init ⟩ do got := 0
upon event ⟨ i, Split | (a, b) ⟩ do got := a
upon event ⟨ i, Hold | a ⟩ such that got = 1 do got := a";
    let passes_on = "upon event ⟨ beb, Deliver | p, z ⟩ do trigger ⟨ Ω, Trust | z ⟩";
    let shared = module("EventualLeaderDetector, instance Ω", "BestEffortBroadcast, instance beb", passes_on);
    let listings = [top, shared, module("Member, instance m", uses, &rules), module("Inner, instance i", "", inner)];
    let mut probe = Probe::of(&listings.each_ref().map(String::as_str));
    for k in 1..=MEMBERS {
        assert_eq!(probe.take(Input::Request("go", vec![k.into(), batch(k), batch(k + 1 + k % 2 * 149)])), "");
    }
    probe.take(Input::Suspect(P1));
    probe.process
}

#[test]
fn members_share_only_what_is_the_same_for_all_of_them() {
    let shared = [
        ("n := n + 1", ""),
        ("if v ≠ ⊥ ∧ ⊥ ≠ w ∧ ¬(v = ⊥) then n := 7", ""),
        ("x := v; v := v", ""),
        ("(x, y) := ((n, v), w)", ""),
        ("trigger ⟨ i.n, Hold | (1, v) ⟩", ""),
        ("halt", ""),
    ];
    let their_own = [
        ("if v[1] = 1 then n := 7", ""),
        ("if v < w then n := 7", ""),
        ("if (1, v[2]) = v then n := 7", ""),
        ("(x, y) := v", ""),
        ("x := {v, w}", ""),
        ("x := #(v)", ""),
        ("append(v, 1)", ""),
        ("table[1] := v", ""),
        ("table[v] := 1", ""),
        ("v := w", ""),
        ("x := (v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v, v)", ""),
        ("x := v\n        while TRUE do x := [x]", ""),
        ("x := 1 / 0", ""),
        ("trigger ⟨ i.1, Split | v ⟩", ""),
        ("trigger ⟨ i.v, Hold | 1 ⟩", ""),
        ("trigger ⟨ m, Said | n ⟩", ""),
        ("trigger ⟨ beb, Broadcast | [HELLO] ⟩", ""),
        ("n := 9", "upon n = 9 ∧ v[1] = 0 do n := 10"),
    ];
    for (cases, is_shared) in [(&shared[..], true), (&their_own[..], false)] {
        for &(statements, more_rules) in cases {
            let mut process = family(statements, more_rules);
            let Some((ours, theirs)) = step_alike(&mut process, &Input::Suspect(P3), None, statements) else {
                assert!(!is_shared, "{statements}");
                continue;
            };
            assert_eq!(ours < theirs, is_shared, "{statements}: {ours} against {theirs}");
            assert_reads_alike(&process, &process.without_cohorts(), &Address::default());
            let poke = |k: i64| Input::Request("poke", vec![k.into()]);
            for input in [poke(3), Input::Restore(P3), poke(20), Input::Restore(P1), Input::Suspect(P3)] {
                step_alike(&mut process, &input, None, statements);
            }
        }
    }
}

#[test]
fn an_event_with_an_entry_goes_to_each_member_by_itself() {
    for (value, is_shared) in [(Value::Number(1), true), (batch(5), false)] {
        let mut process = family("n := 1", "");
        let layer = process.stack().layers.iter().rposition(|layer| layer.above.is_none()).unwrap() as u8;
        let message = Message { module: Address { layer, keys: Vec::new() }, port: 0, body: value };
        let (ours, theirs) = step_alike(&mut process, &Input::Receive(P1, Rc::new(message)), None, "Trust").unwrap();
        assert_eq!(ours < theirs, is_shared, "{ours} against {theirs}");
    }
}

/// Otherwise members could hear it at different points of their work, by their place in the family.
#[test]
fn no_shared_module_takes_a_request() {
    let shared: Vec<_> = signatures::ALL.iter().filter(|it| it.kind == signatures::Kind::Shared).collect();
    assert!(!shared.is_empty() && shared.iter().all(|it| it.requests.is_empty()));
}
