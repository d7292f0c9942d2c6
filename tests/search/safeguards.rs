//! A safeguard's counterexample goes away when the safeguard is put back, or else the answer says that it does not.

use roundtable::check::Status;
use roundtable::interface::View;
use roundtable::scenario::variation;
use roundtable::search::{Method, Question, Verdict};
use roundtable::sim::Setup;

use crate::random::stacks;
use crate::{ask, ask_by, load, proposals, question, setup_text};

fn start(setup: &Setup) -> String {
    let request = |(i, letter)| {
        if setup.view() == View::Log { format!("broadcast p{i} {letter}\n") } else { format!("propose p{i} {i}\n") }
    };
    setup_text(setup) + &(1..=setup.processes).zip('a'..).map(request).collect::<String>()
}

fn the_natural_question_shows_what_each_safeguard_is_for(processes: u8) {
    for guarded in stacks().iter().map(|setup| setup.with_processes(processes)) {
        for safeguard in guarded.stack.safeguards() {
            let setup = &guarded.toggled(&safeguard).unwrap();
            let (text, natural) = (start(setup), Question::natural(setup));
            assert_eq!(Question::parse(&natural.lines(), setup).as_ref(), Ok(&natural));
            // 5.3 decides nothing without its own proposal, so no decision is ever early.
            if &*safeguard == "early-decisions" && setup.algorithm().unwrap().key() == "total-order/flooding-uniform" {
                let verdict = ask_by(Method::Best, 50_000_000, &text, &natural).verdict;
                assert!(verdict == Verdict::Holds || (verdict == Verdict::Unknown && processes > 3));
                continue;
            }
            let answer = ask(&text, &natural);
            let report = format!("{text}{}{answer:?}", natural.lines());
            let story = answer.scenario.as_ref().expect(&report);
            // This is what ticking the safeguard again does in the page, and is not how the search judged it.
            let ticked =
                variation::with_setup(load(story).last(), guarded.clone(), variation::Keep::Run).finished().unwrap();
            assert!(answer.summary.contains("does no such harm"), "{report}");
            assert_ne!(ticked.last().end().status(natural.property().unwrap()), Status::Violated, "{report}");
        }
    }
}

#[test]
fn among_three_processes() {
    the_natural_question_shows_what_each_safeguard_is_for(3);
}

#[test]
fn among_four_processes() {
    the_natural_question_shows_what_each_safeguard_is_for(4);
}

#[test]
fn a_violation_that_no_safeguard_would_stop_is_still_a_violation_and_says_so() {
    let split = proposals("hierarchical", 2).replace("processes", "without proposer-check\nprocesses");
    for text in [split.clone(), split + "suspect p2 p1\n"] {
        let answer = ask(&text, &question(&text, "goal agreement violated; allow false-suspicions 1"));
        assert_eq!(answer.verdict, Verdict::Violated);
        assert!(answer.summary.contains("Leaving out proposer-check makes no difference"), "{answer:?}");
    }
}
