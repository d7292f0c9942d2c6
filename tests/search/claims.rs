//! Claims about a crash, a suspicion, a variable or a cost: how they read, and that the search misses none.

use roundtable::check::{Property, Status};
use roundtable::scenario::{Challenge, Expectation, Playback, Standing};
use roundtable::search::{Method, Question, Verdict};
use roundtable::sim::Setup;

use crate::differential::reach;
use crate::random::{Walk, seeds, stacks};
use crate::table::interpreted;
use crate::{ask, ask_by, load, proposals, question};

/// What the lines' first failed `expect` says, or why they cannot be read.
fn complaint(text: &str, claim: &str) -> Option<String> {
    match Playback::load(&format!("{text}expect {claim}\n")) {
        Ok(playback) => playback.failures().next().map(|failure| failure.cause),
        Err(error) => Some(error.cause),
    }
}

#[test]
fn values_are_written_as_the_page_shows_them() {
    let flooding = proposals("flooding", 3) + "crash p3\ndeliver p1 p2\nsuspect p1 p2\n";
    let causal = "algorithm waiting-causal-broadcast\nbroadcast p2 \"x, y\"\nrun\n".to_owned();
    let paxos = proposals("paxos", 3) + "deliver p1 p2\n";
    let ordered = "algorithm total-order\nconsensus leader-driven\nbroadcast p1 a\nrun\n".to_owned();
    let cases: [(&String, &[&str], &[&str]); 4] = [
        (
            &flooding,
            &[
                "p3 crashed",
                "p1 up",
                "p1 suspects p2",
                "p2 does not suspect p3",
                "p2 has decision = ⊥",
                "p2 has decision=nil # so far",
                "p2 has c.proposed = true",
                "p2 has round ≠ 2",
                "p2 has round != 2",
                "p1 has correct = {p3,p1}",
                "p2 has proposals[1] = {1, 2}",
                "p2 has proposals[2] = ∅",
                "p2 has proposals[2] = {}",
                "p2 has proposals = [1: {2, 1}]",
                "messages 6",
                "messages at least 6",
                "messages at most 7",
                "steps at most 0",
            ],
            &[
                "p3 up",
                "p2 suspects p1",
                "p3 does not suspect p1",
                "p3 has round ≠ 9",
                "p2 has round ≠ 1",
                "p2 has no round",
                "p1 has correct = {p1}",
                "p1 has correct = {p1, p1}",
                "p2 has proposals = [∅]^N",
                "messages at least 7",
                "messages at most 5",
                "steps at least 1",
            ],
        ),
        (
            &causal,
            &["p1 has V = [0, 1, 0]", "p3 has rb.delivered ≠ ∅", "steps 1"],
            &["p1 has V = [0, 0, 0]", "p1 has V = [0, 1"],
        ),
        (&paxos, &["p1 has promises[p1] = (0, ⊥)", "p1 has promises[p1][1] = 0", "p2 has promises = [⊥]^N"], &[]),
        (&ordered, &["p2 has c.1.ets = 0", "p2 has ep.1.0.val = {a}", "p2 has no c.9.ets"], &["p2 has c.9.ets = 0"]),
    ];
    for (text, truths, falsehoods) in cases {
        truths.iter().for_each(|claim| assert_eq!(complaint(text, claim), None, "{claim}"));
        falsehoods.iter().for_each(|claim| assert!(complaint(text, claim).is_some(), "{claim}"));
    }
}

#[test]
fn a_claim_that_is_wrong_or_mistyped_says_what_is_there() {
    let text = "algorithm total-order\nbroadcast p1 a\ncrash p3\n";
    let deep = format!("p1 has round = {}", "(".repeat(5000));
    for (claim, said) in [
        ("p1 has round = 7", "but found `p1 has round = 1`"),
        ("p3 has round = 1", "but found `p3 crashed`"),
        ("p2 has c.4.decision = 1", "but found `p2 has no c.4.decision`"),
        ("messages at most 1", "but found `messages 6`"),
        ("p1 has unorderd = ∅", "unknown variable `unorderd`; did you mean `unordered`?"),
        ("p1 has xy.round = 1", "no layer `xy`; the choices are tob, rb, c"),
        ("p1 has decision = ⊥", "write it as in `c.1.decision`"),
        ("p1 has round", "as in `p2 has val = 5`"),
        ("p1 has round = {1", "as the page shows it"),
        ("p1 suspects p1", "nobody suspects itself"),
        ("p1 crashd", "did you mean `crashed`?"),
        ("messages at least", "the count is missing"),
        (&deep, "limit of 400 characters"),
    ] {
        let complaint = complaint(text, claim).unwrap_or_default();
        assert!(complaint.contains(said), "{complaint}");
    }
}

/// Claims of the new kinds, corrected to what is true where the walk is now.
fn true_claims(walk: &mut Walk, has_costs: bool) -> Vec<Expectation> {
    let setup = walk.moment.setup().clone();
    let mut claims = Vec::new();
    for _ in 0..=walk.below(4) {
        let (p, q, layer) = (walk.process(), walk.process(), walk.below(setup.stack.layers.len()) as u8);
        let names = &setup.stack.layers[usize::from(layer)].listing.variables;
        let place =
            roundtable::scenario::layers::name(&setup.stack, layer) + &".1".repeat(setup.stack.families_of(layer));
        let claim = match walk.below(6) {
            0 => format!("{p} up"),
            1 => format!("{p} suspects {q}"),
            2 if has_costs => format!("{} 0", walk.pick(&["messages", "steps"])),
            _ if names.is_empty() => continue,
            _ => format!("{p} has {place}.{} = unheard-of", walk.pick(names)),
        };
        let read = |claim: String| Question::parse(&format!("goal {claim}"), &setup).ok().map(|it| it.goals[0].clone());
        let Some(actual) = read(claim).map(|claim| claim.actual(&walk.moment)) else { continue };
        claims.extend(read(actual.to_string()).filter(|claim| claim.is_met(&walk.moment)));
    }
    claims
}

fn all_stacks() -> Vec<Setup> {
    [stacks(), interpreted()].concat()
}

/// The claims come from one run and the faults from nowhere, so some can be met and some cannot.
#[test]
fn reduced_and_unreduced_agree_on_such_claims() {
    let (all, mut verdicts) = (all_stacks(), Vec::new());
    for seed in seeds(300) {
        let mut walk = Walk::among(&all, seed, &[2, 2, 2, 3]);
        let most = if walk.moment.world.hosts.len() == 2 { 6 } else { 30 };
        walk.set_out(most);
        let text = walk.text.clone();
        walk.wander(12);
        let mut question =
            Question { goals: true_claims(&mut walk, false), allowed: walk.faults(), lifted: walk.lifted() };
        let property = walk.pick(Property::of(&walk.moment.setup().clone()));
        let status = walk.pick(&[Status::Holds, Status::Violated]);
        question.goals.extend(walk.one_in(3).then_some(Expectation::Property(property, status)));
        if question.goals.is_empty() {
            continue;
        }
        let oracle = ask_by(Method::Unreduced, 600_000, &text, &question).verdict;
        if oracle != Verdict::Unknown {
            let reduced = ask_by(Method::Reduced, 5_000_000, &text, &question).verdict;
            assert!(reduced == oracle || reduced == Verdict::Unknown, "seed {seed}:\n{text}{}", question.lines());
            verdicts.push(reduced);
        }
    }
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    let counts = [Verdict::Holds, Verdict::Violated, Verdict::Unknown].map(count);
    assert!(counts[0] > 30 && counts[1] > 30 && counts[2] * 20 < verdicts.len(), "{counts:?}");
}

#[test]
fn whatever_such_claims_a_random_run_meets_the_search_does_not_rule_out() {
    let (all, mut asked, mut found) = (all_stacks(), 0, 0);
    for seed in seeds(200) {
        let mut walk = Walk::among(&all, seed, &[2, 2, 3]);
        walk.set_out(10);
        let text = walk.text.clone();
        let Some(mut question) = reach(&mut walk) else { continue };
        let has_costs = seed % 3 == 0;
        question.goals.retain(|_| walk.one_in(3));
        question.goals.extend(true_claims(&mut walk, has_costs));
        if question.goals.is_empty() {
            continue;
        }
        let method = if has_costs { Method::Unreduced } else { Method::Reduced };
        let verdict = ask_by(method, 1_500_000, &text, &question).verdict;
        assert_ne!(verdict, Verdict::Holds, "seed {seed}:\n{text}{}{}", question.lines(), &walk.text[text.len()..]);
        asked += 1;
        found += usize::from(verdict == Verdict::Violated);
    }
    assert!(asked > 80 && found * 3 > asked * 2, "{found} of {asked}");
}

#[test]
fn the_search_sees_what_it_would_otherwise_forget_or_put_off() {
    let text = proposals("flooding", 3);
    for (lines, verdict) in [
        // Only the smallest member of this set matters to anyone.
        ("goal p1 has proposals[1] = {1, 3}", Verdict::Violated),
        ("goal p1 has proposals[1] = {2, 3};allow crashes 1", Verdict::Holds),
        // After its decision, a suspicion makes no difference to a process.
        ("goal p1 decides 1;goal p1 suspects p2;goal p2 up;goal p1 has round = 1", Verdict::Holds),
        ("goal p1 decides 1;goal p1 suspects p2;goal p2 up;allow false-suspicions 1", Verdict::Violated),
        ("goal p2 decides 2;goal p1 up;allow crashes 1", Verdict::Holds),
        ("goal p2 decides 2;goal p1 crashed;goal p3 suspects p1;allow crashes 1", Verdict::Violated),
        ("goal p2 decides 2;goal p1 crashed;goal p3 does not suspect p1;allow crashes 1", Verdict::Holds),
        ("goal messages at least 12", Verdict::Violated),
        ("goal messages at least 13", Verdict::Holds),
        ("goal termination holds;goal messages at most 11", Verdict::Holds),
        ("goal steps at least 3", Verdict::Violated),
        ("goal termination holds;goal steps at most 0", Verdict::Holds),
    ] {
        assert_eq!(ask(&text, &question(&text, lines)).verdict, verdict, "{lines}");
    }
}

#[test]
fn a_process_that_has_promised_the_later_ballot_accepts_no_older_value() {
    let text = include_str!("../../static/challenges/23-too-late-to-matter.txt");
    let (set, late) = (load(text), "deliver p3 p1\ndeliver p4 p1\n");
    let mark = |lines: &str| {
        let attempt = load(&format!("{text}{lines}"));
        Challenge::of(set.last()).unwrap().mark(set.last(), attempt.last(), usize::MAX)
    };
    assert_eq!(mark(&format!("{late}deliver p1 p5 2\n")), Standing::Solved);
    assert_eq!(mark(&format!("{late}deliver p2 p5\ndeliver p1 p5 2\nexpect p1 has val = tea\n")), Standing::Open);
}
