//! Families, the detector and the shared modules.

use roundtable::listing::Recipe;
use roundtable::model::{Address, Input, Value};

use super::probe::{P1, P3, Probe, module, numbers, top};

const RELAY: &str = "
upon event ⟨ t, Go | k ⟩ do trigger ⟨ m.k, Go ⟩
upon event ⟨ m.k, Say | what ⟩ do trigger ⟨ t, Say | k, what ⟩";

fn listener(without: &[&str]) -> Probe {
    let rules = "
upon event ⟨ m, Init ⟩ do trigger ⟨ m, Say | INIT ⟩
upon event ⟨ m, Go ⟩ do trigger ⟨ m, Say | GO ⟩
upon event ⟨ beb, Deliver | p, body ⟩ do trigger ⟨ m, Say | body ⟩
upon event ⟨ P, Crash | p ⟩ do trigger ⟨ m, Say | p ⟩
upon event ⟨ P, Restore | p ⟩ do trigger ⟨ m, Say | (BACK, p) ⟩
upon event ⟨ Ω, Trust | p ⟩ do trigger ⟨ m, Say | (TRUST, p) ⟩";
    let uses =
        "BestEffortBroadcast, instance beb; PerfectFailureDetector, instance P; EventualLeaderDetector, instance Ω";
    let listings = [top("Member (multiple instances)", RELAY), module("Member, instance m", uses, rules)];
    let without = without.iter().map(|&name| name.into()).collect();
    Probe::from(Recipe { listings: listings.map(Into::into).into(), without, ..Recipe::default() })
}

#[test]
fn a_member_is_made_once_on_first_use_by_a_message_too() {
    let mut probe = listener(&[]);
    assert_eq!(probe.ask("go", &[5]), "5 INIT; 5 [TRUST, p1]; 5 GO");
    assert_eq!(probe.receive(1, &[2], "HI", &[]), "2 INIT; 2 [TRUST, p1]; 2 [HI]");
    assert_eq!([probe.ask("go", &[2]), probe.receive(1, &[5], "HI", &[])], ["2 GO", "5 [HI]"]);
    assert!(probe.process.latest_members(&Address::default(), 0).eq(&numbers(&[5, 2])));
}

#[test]
fn a_new_member_hears_the_suspicions_and_the_last_shared_indication_first() {
    let mut probe = listener(&[]);
    probe.take(Input::Suspect(P3));
    probe.take(Input::Suspect(P1));
    assert_eq!(probe.ask("go", &[1]), "1 INIT; 1 p1; 1 p3; 1 [TRUST, p2]; 1 GO");
}

#[test]
fn all_members_hear_the_detector_and_share_one_leader_detector() {
    let mut probe = listener(&[]);
    probe.ask("go", &[2]);
    probe.ask("go", &[1]);
    assert_eq!(probe.take(Input::Suspect(P1)), "1 p1; 2 p1; 1 [TRUST, p2]; 2 [TRUST, p2]");
    assert_eq!([probe.take(Input::Suspect(P1)), probe.take(Input::Restore(P3))], ["", ""]);
    assert_eq!(probe.take(Input::Restore(P1)), "1 [BACK, p1]; 2 [BACK, p1]; 1 [TRUST, p1]; 2 [TRUST, p1]");
}

#[test]
fn without_instance_init_members_hear_nothing_from_the_detector() {
    let mut probe = listener(&["instance-init"]);
    probe.take(Input::Suspect(P3));
    assert_eq!(probe.ask("go", &[1]), "1 INIT; 1 [TRUST, p1]; 1 GO");
    assert_eq!(probe.take(Input::Suspect(P1)), "1 [TRUST, p2]");
}

fn with_parameters() -> Probe {
    let rules = "
upon event ⟨ m, Init | extra ⟩ do trigger ⟨ m, Say | (size, extra) ⟩
upon event ⟨ m, Go ⟩ do trigger ⟨ m, Say | GO ⟩
upon event ⟨ beb, Deliver | p, [ZULU, n] ⟩ do trigger ⟨ m, Say | (ZULU, n) ⟩
upon event ⟨ beb, Deliver | p, [ALFA] ⟩ do trigger ⟨ m, Say | ALFA ⟩";
    let member = module("Member, instance m, with width size", "BestEffortBroadcast, instance beb", rules);
    let maker = "\nupon event ⟨ t, Make | k, n ⟩ do Initialize a new instance m.k with state 9 and width n";
    Probe::of(&[&top("Member (multiple instances)", &format!("{RELAY}{maker}")), &member])
}

#[test]
fn initialize_sets_the_parameters_and_hands_the_rest_to_init_once() {
    let mut probe = with_parameters();
    assert_eq!(
        [probe.ask("make", &[1, 4]), probe.ask("make", &[1, 5]), probe.ask("go", &[1])],
        ["1 [4, 9]", "", "1 GO"]
    );
}

#[test]
fn a_request_to_a_member_that_is_not_initialised_is_an_error() {
    assert_eq!(with_parameters().ask("go", &[7]), "line 3: `m.7` gets a request before any line has initialised it");
}

#[test]
fn early_messages_wait_count_once_and_come_in_the_order_of_the_rules() {
    let mut probe = with_parameters();
    for (tag, values) in [("ALFA", &[][..]), ("ZULU", &[2]), ("ALFA", &[]), ("ZULU", &[1])] {
        assert_eq!(probe.receive(1, &[3], tag, values), "");
    }
    let member = Address { layer: 1, keys: vec![Value::Number(3)] };
    assert!(probe.process.scope(&member).is_none() && probe.process.held(&member).len() == 3);
    assert_eq!(probe.ask("make", &[3, 0]), "3 [0, 9]; 3 [ZULU, 1]; 3 [ZULU, 2]; 3 ALFA");
}

#[test]
fn on_top_the_sender_is_p1() {
    let listing = module("Top, instance t, with sender s", "", "upon event ⟨ t, Init ⟩ do trigger ⟨ t, Say | s ⟩");
    assert_eq!(Probe::of(&[&listing]).started, "p1");
}

#[test]
fn a_large_family_is_listed_in_order() {
    let mut probe = listener(&[]);
    (0..100).for_each(|k| _ = probe.ask("go", &[k * 37 % 100]));
    assert!(probe.process.latest_members(&Address::default(), 0).eq(numbers(&Vec::from_iter(0..100)).iter().rev()));
}

#[test]
fn a_message_for_a_module_beneath_a_member_waits_until_that_is_initialised() {
    let rules = "upon event ⟨ beb, Deliver | p, body ⟩ do trigger ⟨ n, Say | body ⟩";
    let inner = module("Inner, instance n", "BestEffortBroadcast, instance beb", rules);
    let rules = "upon event ⟨ n.k, Say | what ⟩ do trigger ⟨ m, Say | (k, what) ⟩";
    let member = module("Member, instance m, with width size", "Inner (multiple instances)", rules);
    let rules = format!("{RELAY}\nupon event ⟨ t, Make | k ⟩ do Initialize a new instance m.k with width 0");
    let mut probe = Probe::of(&[&top("Member (multiple instances)", &rules), &member, &inner]);
    assert_eq!([probe.receive(2, &[1, 8], "HI", &[]), probe.receive(2, &[2, 9], "HI", &[])], ["", ""]);
    assert_eq!([probe.ask("make", &[1]), probe.receive(2, &[1, 7], "HO", &[])], ["1 [8, [HI]]", "1 [7, [HO]]"]);
}
