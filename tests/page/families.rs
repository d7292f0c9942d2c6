//! What the stage, the deliveries, the verdicts and the sentences show of each family, and its requests by click.

use roundtable::page::action::{Field, Look};
use roundtable::page::screen::part::Part;
use roundtable::scene::diagram::{self, View};
use roundtable::scene::drawing::{Drawing, Figure, Ink, point};
use roundtable::scene::export::{Choices, Picture};
use roundtable::scene::stage::{self, Node};
use roundtable::scene::text::plain;
use roundtable::scene::{Focus, deliveries, sentence, standstill, summary};

use crate::diagram::{at_end, texts};
use crate::driver::p;
use crate::registers::NEW_THEN_OLD;
use crate::tab::Tab;

/// p3 gets p1's second entry first.
const OVERTAKEN: &str = "broadcast p1 a\nbroadcast p1 b\ndeliver p1 p3 3\n";
/// p3 gets p2's reply before p1's question.
const REPLY_FIRST: &str = "broadcast p1 a\ndeliver p1 p2\nbroadcast p2 b\ndeliver p2 p3 2\n";

fn on(algorithm: &str, lines: &str) -> String {
    format!("algorithm {algorithm}\n{lines}")
}

fn nodes(text: &str) -> Vec<Node> {
    at_end(text, |frame| stage::stage(frame, point(690.0, 480.0), None, Focus::default()).nodes)
}

fn words(drawing: &Drawing) -> String {
    texts(drawing).into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(" | ")
}

/// What is written in a process and beside it.
fn shown(text: &str, rank: usize) -> String {
    let node = &nodes(text)[rank - 1];
    format!("{} | {}", node.value, words(&node.notes.picture()))
}

fn diagram(text: &str) -> Drawing {
    at_end(text, |frame| diagram::around(frame, View { size: point(900.0, 330.0), ..View::default() }).drawing)
}

fn has_a_join(drawing: &Drawing) -> bool {
    drawing
        .shapes
        .iter()
        .any(|it| matches!(it.figure, Figure::Line { pen, .. } if pen.ink == Ink::Bad && (30..36).contains(&pen.width)))
}

fn told(text: &str) -> String {
    at_end(text, |frame| plain(&sentence::tell(frame)))
}

/// The properties that speak without being asked.
fn news(tab: &Tab) -> Vec<String> {
    let name = |part| {
        let Part::Group(group) = part else { return None };
        let mark = |name| Some(group.marks.iter().find(|mark| mark.0 == name)?.1.clone());
        mark("data-property").filter(|_| mark("class").unwrap().contains("news"))
    };
    tab.parts().into_iter().filter_map(name).collect()
}

#[track_caller]
fn has(text: &str, wanted: &[&str]) {
    assert!(wanted.iter().all(|it| text.contains(it)), "{wanted:?} in {text}");
}

#[test]
fn a_pair_in_the_wrong_order_is_joined_with_the_reason() {
    let crossed = "broadcast p1 a\nbroadcast p2 b\nrun\n";
    for (algorithm, lines, property, reason) in [
        ("eager-reliable-broadcast", OVERTAKEN, "fifo-order", "p1 broadcast a before b"),
        ("fifo-broadcast", REPLY_FIRST, "causal-order", "p2 delivered a, then broadcast b"),
        ("waiting-causal-broadcast", crossed, "total-order", "The logs fork at position 1"),
    ] {
        let text = on(algorithm, &format!("{lines}run\n"));
        let picture = at_end(&text, deliveries::picture);
        has(&words(&picture), &[reason]);
        assert!(has_a_join(&picture) && has_a_join(&diagram(&text)), "{algorithm}");
        assert_eq!(news(&Tab::with(&text)), [property]);
        let question = Choices { is_question: true, ..Choices::default() };
        assert!(!at_end(&text, |frame| Picture::Diagram.rows(frame, &question).iter().any(has_a_join)));
    }
    let mended = on("waiting-causal-broadcast", &format!("{REPLY_FIRST}run\n"));
    assert!(!has_a_join(&at_end(&mended, deliveries::picture)) && !has_a_join(&diagram(&mended)));
}

#[test]
fn an_entry_that_never_comes_leaves_a_gap() {
    let lost = on("best-effort-broadcast", "processes 4\nbroadcast p1 a\ncrash p1\ndrop p1 p3\ndrop p1 p4\n");
    assert!(!words(&at_end(&lost, deliveries::picture)).contains("no a"), "it may yet come");
    let over = lost + "run\n";
    for drawing in [at_end(&over, deliveries::picture), diagram(&over)] {
        assert_eq!(words(&drawing).matches("no a").count(), 2);
    }
    assert_eq!(news(&Tab::with(&over)), ["agreement"]);
}

#[test]
fn an_order_that_was_never_promised_is_told_in_a_lesson_only_if_a_caption_points_at_it() {
    let run = on("eager-reliable-broadcast", OVERTAKEN);
    has(&told(&run), &["FIFO order, which is not promised, is violated: p3 delivered “b” before “a”"]);
    let (silent, pointing) = (format!("{run}say Look.\n"), format!("{run}say Look.\nshow fifo-order\n"));
    assert!(news(&Tab::with(&silent)).is_empty() && !told(&silent).contains("violated"));
    assert_eq!(news(&Tab::with(&pointing)), ["fifo-order"]);
    assert!(has_a_join(&at_end(&pointing, deliveries::picture)) && !has_a_join(&at_end(&silent, deliveries::picture)));
    assert_eq!(news(&Tab::with(NEW_THEN_OLD)), ["atomicity"]);
}

#[test]
fn total_order_is_not_nagged_about_fifo_order_until_all_verdicts_are_asked_for() {
    let text = on("total-order", "broadcast p1 z\nbroadcast p1 b\nbroadcast p1 a\nrun\nexpect fifo-order violated\n");
    let mut tab = Tab::with(&text);
    assert!(news(&tab).is_empty() && !has_a_join(&diagram(&text)));
    assert!(!at_end(&text, |frame| summary::tell(frame, 0)).contains("violated"));
    tab.click("all-verdicts");
    assert_eq!(news(&tab), ["fifo-order", "causal-order"]);
}

#[test]
fn a_process_shows_its_clock_and_what_it_holds_back() {
    let text = on("waiting-causal-broadcast", REPLY_FIRST);
    has(&shown(&text, 3), &["V [0, 0, 0]", "holds b", "waits for"]);
    has(&shown(&text, 2), &["V [1, 1, 0]"]);
    has(&words(&at_end(&text, deliveries::picture)), &["held back"]);
    assert!(!shown(&format!("{text}run\n"), 3).contains("holds"));
    assert!(!shown(&format!("{text}crash p3\n"), 3).contains("holds"));
}

#[test]
fn a_listing_without_annotations_says_why_it_holds_an_entry_and_not_one_that_it_threw_away() {
    let listing = include_str!("../listing/syntax/written/vector-clocks.txt");
    let own = |listing: &str| format!("listing\n{listing}end listing\n{REPLY_FIRST}");
    has(&nodes(&own(listing))[2].description, &["VC [0, 0, 0]", "holds b", "waits for forall i"]);
    let careless = listing.replace("    early ← early ∪ {(p, W, m)}", "    if W ≤ VC then early ← early ∪ {(p, W, m)}");
    assert!(!shown(&own(&careless), 3).contains("holds"));
}

#[test]
fn a_broadcast_without_instances_is_spoken_of_without_them() {
    let text = on("eager-reliable-broadcast", "broadcast p1 a\nstep\n");
    has(&told(&text), &["delivers a"]);
    let words = Tab::with(&text).words();
    assert!(
        words.contains("Next delivery") && !["nstance", "unordered", "decision"].iter().any(|it| words.contains(it))
    );
}

#[test]
fn a_process_shows_its_open_operation_and_its_last_result() {
    for (rank, wanted) in [(1, "write(5) …"), (2, "read → 5"), (3, "read → ⊥")] {
        has(&shown(NEW_THEN_OLD, rank), &[wanted]);
    }
    has(&shown(&format!("{NEW_THEN_OLD}read p2\n"), 2), &["read …", "read → 5"]);
    has(&at_end(NEW_THEN_OLD, |frame| plain(&summary::tell(frame, 2))), &["p2 reads 5; p3 reads ⊥."]);
}

#[test]
fn votes_and_outcomes_are_told_apart_in_words() {
    let voted = on("two-phase-commit", "propose p1 commit\npropose p2 abort\n");
    has(&told(&voted), &["p2 votes ABORT"]);
    has(&shown(&voted, 1), &["? |", "voted COMMIT"]);
    has(&shown(&voted, 3), &["? |", "no vote"]);
    has(&shown(&format!("{voted}run\ncrash p1\n"), 1), &["ABORT |", "voted COMMIT"]);
}

#[test]
fn only_a_process_that_is_counting_has_ticks() {
    for text in [on("two-phase-commit", "propose p1 commit\n"), on("read-one-write-all", "write p1 5\n")] {
        assert_eq!(
            Vec::from_iter(nodes(&text).iter().map(|node| node.ticks.is_some())),
            [true, false, false],
            "{text}"
        );
    }
}

#[test]
fn a_terminating_broadcast_delivers_and_a_group_installs() {
    let failed = on("terminating-reliable-broadcast", "crash p1\nrun\n");
    has(&nodes(&failed)[1].description, &["delivered FAILED"]);
    has(&at_end(&failed, |frame| plain(&summary::tell(frame, 1))), &["p2 and p3 deliver FAILED"]);
    let shrunk = on("group-membership", "crash p3\nrun\n");
    has(&shown(&shrunk, 1), &["view 1 |", "{p1,p2}"]);
    has(&words(&diagram(&shrunk)), &["0: {p1,p2,p3}", "1: {p1,p2}"]);
    has(&at_end(&shrunk, |frame| plain(&summary::tell(frame, 1))), &["p1 and p2 install view 1 with p1 and p2"]);
}

#[test]
fn a_standstill_is_explained_in_every_family() {
    for (algorithm, lines, wanted) in [
        ("majority-voting", "write p1 5\nrun", "no operation is open"),
        ("majority-voting", "crash p2\ncrash p3\nwrite p1 5\nrun", "There is no majority"),
        ("majority-voting", "slow p1\nwrite p1 5\nrun", "the messages of p1 are slow"),
        ("two-phase-commit", "propose p1 commit\npropose p2 commit\nrun", "p3 has not voted"),
        ("terminating-reliable-broadcast", "run", "it has not broadcast"),
        ("group-membership", "run", "the views are settled"),
        ("group-membership", "detection manual\ncrash p3\nrun", "still has the crashed p3, and detection is manual"),
        ("all-ack-uniform-broadcast", "slow p3\nbroadcast p1 a\nrun", "the messages of p3 are slow"),
    ] {
        has(&at_end(&on(algorithm, lines), |frame| plain(&standstill::standstill(frame).unwrap())), &[wanted]);
    }
}

#[test]
fn only_the_requests_that_the_interface_allows_are_offered() {
    let offered = |algorithm: &str, lines: &str, rank| {
        let mut tab = Tab::with(&on(algorithm, lines));
        tab.act(Look::Select(p(rank)));
        let all = ["propose", "vote-commit", "vote-abort", "broadcast", "write", "read"];
        all.into_iter().filter(|name| tab.button(name).is_some()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(offered("majority-voting", "", 1), "write read");
    assert_eq!(offered("majority-voting", "", 2), "read");
    assert_eq!(offered("majority-voting", "write p1 5", 1), "");
    assert_eq!(offered("read-impose-write-consult-majority", "", 2), "write read");
    assert_eq!(offered("two-phase-commit", "propose p1 commit", 2), "vote-commit vote-abort");
    assert_eq!(offered("two-phase-commit", "propose p1 commit", 1), "");
    assert_eq!(offered("terminating-reliable-broadcast", "", 1), "broadcast");
    assert_eq!(offered("terminating-reliable-broadcast", "", 2), "");
    assert_eq!(offered("terminating-reliable-broadcast", "broadcast p1 a", 1), "");
    assert_eq!(offered("group-membership", "", 1), "");
}

#[test]
fn a_write_takes_what_is_typed_and_keeps_it_if_it_is_refused() {
    let mut tab = Tab::with("algorithm majority-voting\n");
    tab.enter(Field::Entry, "nil");
    tab.says("`nil` stands for ⊥");
    tab.enter(Field::Entry, "");
    tab.says("p1's write has not returned yet");
    tab.enter(Field::Entry, "red");
    assert!(tab.text().trim_end().ends_with("write p1 5") && tab.state.entry == "red", "{}", tab.text());
    tab.click("round, write");
    assert!(tab.text().trim_end().ends_with("write p1 red"), "{}", tab.text());
}

#[test]
fn a_queued_request_stands_at_its_process_until_it_can_be_made() {
    let queue = |text: &str, rank: usize| nodes(text).remove(rank - 1).queue;
    let text = on("majority-voting", "write p1 5\nlater write p1 6\nlater read p2\nlater read p2\n");
    let (busy, free) = (queue(&text, 1).unwrap(), queue(&text, 2).unwrap());
    assert_eq!((&*busy.text, busy.next.action), ("later: write(6)", Err("p1's write has not returned yet".into())));
    assert_eq!((&*free.text, queue(&text, 3)), ("later: read +1", None));
    let mut tab = Tab::with(&text);
    tab.act(free.next.action.unwrap());
    assert_eq!(queue(&tab.text(), 2).unwrap().text, "later: read");
}

#[test]
fn a_process_that_counts_on_after_its_decision_stays_in_that_round_and_paxos_has_ballots() {
    let proposals = "propose p1 7\npropose p2 4\npropose p3 9\nrun\n";
    let hierarchical = words(&diagram(&on("hierarchical", proposals)));
    assert!(
        hierarchical.contains("round 1 | round 2 | round 3") && !hierarchical.contains("round 4"),
        "{hierarchical}"
    );
    let paxos = words(&diagram(&on("paxos", proposals)));
    assert!(paxos.contains("ballot 1") && !paxos.contains("round"), "{paxos}");
}

#[test]
fn a_set_is_cut_between_its_members() {
    let proposals: String = (1..=7).map(|rank| format!("propose p{rank} {}\n", rank + 6)).collect();
    let text = on("flooding-uniform", &format!("processes 7\n{proposals}round\n"));
    let stacks = at_end(&text, |frame| stage::stage(frame, point(690.0, 480.0), None, Focus::default()).stacks);
    let cut: Vec<&str> =
        stacks.iter().flat_map(|it| &it.chips).map(|it| &*it.text).filter(|it| it.contains('…')).collect();
    assert!(!cut.is_empty() && cut.iter().all(|text| text.ends_with(",…}")), "{cut:?}");
}

#[test]
fn only_a_message_that_was_held_up_is_bent() {
    let is_bent = |lines: &str| {
        let text = on("leader-driven", &format!("propose p1 4\npropose p2 7\npropose p3 9\n{lines}"));
        let drawing =
            at_end(&text, |frame| diagram::around(frame, View { size: point(560.0, 400.0), ..View::default() }));
        let is_level = |figure: &Figure| matches!(*figure, Figure::Line { from, to, pen } if from.y == to.y && pen.width < 20 && pen.ink != Ink::Line);
        drawing.drawing.shapes.iter().any(|shape| is_level(&shape.figure))
    };
    assert!(!is_bent("run\n") && is_bent("slow p3\nrun\nrelease p3\nrun\n"));
}

#[test]
fn a_count_that_is_doubled_has_ticks_too() {
    let listing =
        include_str!("../../src/listing/library/majority-voting.txt").replace("#(acks) > N/2", "2 * #(acks) > N");
    assert!(listing.contains("2 * #(acks)"));
    has(&shown(&format!("processes 5\nlisting\n{listing}end listing\nwrite p1 5\n"), 1), &["ACK: 1 of 3", "p5"]);
}

#[test]
fn an_outcome_that_does_not_fit_its_process_stands_whole_beside_it() {
    let votes: String = (1..=7).map(|rank| format!("propose p{rank} commit\n")).collect();
    for node in
        nodes(&on("two-phase-commit", &format!("processes 7\n{votes}crash p7\ndrop p7 p1\nrun\n"))).iter().take(6)
    {
        assert!(
            node.value == "ABORT" || node.value == "A" && format!("{:?}", node.notes).contains("ABORT"),
            "{node:?}"
        );
    }
    let failed = nodes(&on("terminating-reliable-broadcast", "crash p1\nrun\n"));
    assert!(format!("{} {:?}", failed[1].value, failed[1].notes).contains("“FAILED”"), "{:?}", failed[1]);
}

#[test]
fn a_vote_that_its_listing_ignores_is_still_shown() {
    let listing = "listing\nImplements: NonBlockingAtomicCommit, instance nbac.\nend listing\npropose p1 commit\n";
    assert!(nodes(listing)[0].description.contains("voted COMMIT"));
}

#[test]
fn a_wave_is_told_by_what_it_carries_and_leads_to() {
    let told = |text: &str, since| at_end(text, |frame| plain(&summary::tell(frame, since)));
    let paxos = told(&on("paxos", "processes 5\npropose p1 4\nwave 2\n"), 5);
    assert!(paxos.starts_with("p1 receives 4 PROMISE messages, which lead to ACCEPT"), "{paxos}");
    // Those that have decided only watch the later rounds go by.
    let proposals = "propose p1 1\npropose p2 2\npropose p3 3\nwave\nwave\nwave\n";
    let last = told(&on("hierarchical", proposals), 7);
    assert!(!last.contains("round 4"), "{last}");
}

#[test]
fn a_condition_is_explained_with_the_pairs_that_it_compares() {
    let listing = "listing\nImplements: ReliableBroadcast, instance rb.\nUses: BestEffortBroadcast, instance beb.\n\
        upon event ⟨ rb, Init ⟩ do seen := ∅\n\
        upon event ⟨ rb, Broadcast | m ⟩ do\n    trigger ⟨ beb, Broadcast | m ⟩; trigger ⟨ beb, Broadcast | m ⟩\n\
        upon event ⟨ beb, Deliver | s, m ⟩ do\n    if (s, m) ∉ seen then seen := seen ∪ {(s, m)}\nend listing\n";
    let said =
        at_end(&format!("{listing}broadcast p1 a\ndeliver p1 p2\ndeliver p1 p2\n"), |it| plain(&sentence::tell(it)));
    assert!(said.contains("seen is {(p1, a)}"), "{said}");
}

#[test]
fn no_delivery_of_a_step_goes_untold_and_no_decision_is_told_twice() {
    let all_at_once = "broadcast p1 a\nbroadcast p1 b\nbroadcast p1 c\nbroadcast p1 d\nbroadcast p1 e\n";
    let said = told(&on("fifo-broadcast", &format!("{all_at_once}{}deliver p1 p2\n", "deliver p1 p2 3\n".repeat(8))));
    let delivered = said.split_once("delivers").unwrap().1.split(|c: char| !c.is_alphabetic());
    assert_eq!(delivered.filter(|word| word.len() == 1).collect::<String>(), "abcde", "{said}");

    let votes = "using UniformConsensus flooding-uniform\nprocesses 2\npropose p1 commit\npropose p2 commit\nrun\n";
    assert_eq!(told(&on("non-blocking-atomic-commit", votes)).matches("decides COMMIT").count(), 1);
}
