//! Which listings end up in a stack.

use roundtable::listing::{Below, Recipe, Stack, StackError, library};

const OVER_TOTAL_ORDER: &str = "Implements: Consensus, instance c.
Uses: TotalOrderBroadcast, instance tob.
upon event <c, Propose | v> do trigger <tob, Broadcast | v>
";

fn recipe(algorithm: &str, listings: &[&str]) -> Recipe {
    Recipe {
        algorithm: library::find(algorithm),
        listings: listings.iter().map(|&it| it.into()).collect(),
        ..Recipe::default()
    }
}

/// Each layer's name in the library, or "own".
fn names(recipe: Recipe) -> Vec<&'static str> {
    let stack = Stack::new(recipe).unwrap();
    stack.layers.iter().map(|layer| layer.shelved.filter(|_| layer.own.is_none()).map_or("own", |it| it.name)).collect()
}

fn complaint(recipe: Recipe) -> String {
    match Stack::new(recipe).unwrap_err() {
        StackError::Listing(_, error) => error.to_string(),
        other => format!("{other:?}"),
    }
}

#[test]
fn what_is_not_built_in_is_the_librarys_default_and_shared_modules_are_there_once() {
    assert_eq!(names(recipe("6.1", &[])), ["total-order", "eager-reliable-broadcast", "flooding"]);
    let leaders = ["leader-driven", "leader-detector", "epoch-change", "epoch-consensus"];
    assert_eq!(names(recipe("leader-driven", &[])), leaders);
    let stack = Stack::new(recipe("leader-driven", &[])).unwrap();
    assert!(stack.layers[0].below.contains(&Below::Layer(1)) && stack.layers[2].below.contains(&Below::Layer(1)));
}

#[test]
fn a_scenes_own_listing_takes_the_place_of_its_interface_but_is_never_used_beneath_itself() {
    let flooding = library::find("flooding").unwrap().text();
    assert_eq!(names(recipe("total-order", &[&flooding])), ["total-order", "eager-reliable-broadcast", "own"]);
    assert!(!Stack::new(recipe("total-order", &[&flooding])).unwrap().is_edited());
    assert_eq!(names(recipe("", &[OVER_TOTAL_ORDER])), ["own", "total-order", "eager-reliable-broadcast", "flooding"]);
}

#[test]
fn using_picks_a_module_and_a_uniform_one_serves_for_the_plain() {
    let using =
        |name| Recipe { using: vec![("Consensus", library::find(name).unwrap())], ..recipe("total-order", &[]) };
    assert_eq!(names(using("hierarchical-uniform"))[2..], ["hierarchical-uniform", "eager-reliable-broadcast"]);
    assert!(complaint(using("epoch-change")).contains("is no Consensus"));
}

#[test]
fn uniform_total_order_is_by_default_over_uniform_layers() {
    let own = OVER_TOTAL_ORDER.replace("TotalOrderBroadcast", "UniformTotalOrderBroadcast");
    let beneath =
        ["uniform-total-order", "all-ack-uniform-broadcast", "hierarchical-uniform", "eager-reliable-broadcast"];
    assert_eq!(names(recipe("", &[&own]))[1..], beneath);
}

#[test]
fn a_stronger_module_serves_for_a_weaker_one_but_not_the_other_way() {
    let over = |wanted: &'static str, name| {
        let own = format!("Implements: Consensus, instance c.\nUses: {wanted}, instance x.\n");
        Stack::new(Recipe { using: vec![(wanted, library::find(name).unwrap())], ..recipe("", &[&own]) }).is_ok()
    };
    for (weak, weak_module, strong, strong_module) in [
        ("ReliableBroadcast", "3.3", "FIFOReliableBroadcast", "3.12"),
        ("ReliableBroadcast", "3.3", "CausalOrderReliableBroadcast", "3.13"),
        ("ReliableBroadcast", "3.3", "TotalOrderBroadcast", "6.1"),
        ("FIFOReliableBroadcast", "3.12", "CausalOrderReliableBroadcast", "3.15"),
        ("UniformReliableBroadcast", "3.4", "UniformTotalOrderBroadcast", "uniform-total-order"),
        ("(1, N)-RegularRegister", "4.2", "(1, N)-AtomicRegister", "4.5"),
        ("(1, N)-AtomicRegister", "4.6", "(N, N)-AtomicRegister", "4.10"),
    ] {
        assert!(over(weak, strong_module) && !over(strong, weak_module), "{strong} for {weak}");
    }
}

#[test]
fn a_scenes_stronger_listing_takes_a_weaker_place_only_if_it_has_none_of_its_own() {
    let fifo = library::find("fifo-broadcast").unwrap().text();
    assert_eq!(names(recipe("total-order", &[&fifo])), ["total-order", "own", "eager-reliable-broadcast", "flooding"]);
    let both = "Implements: Consensus, instance c.\nUses: ReliableBroadcast (rb); FIFOReliableBroadcast (frb).\n";
    assert_eq!(
        names(recipe("", &[both, &fifo])),
        ["own", "eager-reliable-broadcast", "own", "eager-reliable-broadcast"]
    );
    let atomic = library::find("4.6").unwrap().text();
    assert_eq!(names(recipe("majority-voting", &[&atomic])), ["own"]);
}

#[test]
fn no_module_has_the_empty_number() {
    assert!(library::find("paxos").is_some_and(|it| it.number.is_empty()) && library::find("").is_none());
}

#[test]
fn a_stack_has_the_safeguards_that_make_a_difference_in_it() {
    let safeguards = |name| Stack::new(recipe(name, &[])).unwrap().safeguards().join(" ");
    assert_eq!(safeguards("flooding"), "");
    assert_eq!(safeguards("leader-driven"), "lock-in");
    assert_eq!(safeguards("logged-leader-driven"), "lock-in stored-accept");
    assert_eq!(safeguards("total-order"), "sorting early-decisions instance-init");
}

#[test]
fn a_listing_that_would_not_run_and_an_interface_that_nothing_provides_are_named_at_their_place() {
    let broadcast = library::find("3.3").unwrap().text();
    assert!(complaint(recipe("flooding", &[&broadcast])).starts_with("line 2, column"));
    let typo = OVER_TOTAL_ORDER.replace("TotalOrderBroadcast", "TotalOrderBrodcast");
    assert!(complaint(recipe("", &[&typo])).contains("TotalOrderBroadcast?"));
}
