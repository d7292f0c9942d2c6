//! The search on every [change](crate::changes) to the library's listings that still reads.
//!
//! `MUTANTS=all` takes all of them in place of a sample, and `MUTANTS=2/8` the third of eight slices.

use std::fmt::Write;
use std::time::Instant;

use roundtable::check::{Assumption, Property};
use roundtable::interface::View;
use roundtable::scenario::{Expectation, Faults};
use roundtable::search::{Budget, Method, Options, Question, Request, Verdict, answer};
use roundtable::sim::Setup;

use crate::changes::changes;
use crate::differential::{guess_outcomes, reach};
use crate::random::{Walk, stacks};
use crate::table::interpreted;
use crate::{ask_by, load, setup_text};

/// Each module, and the algorithms beneath or on top of which its mutants take turns to run.
const HOSTS: &[(&str, &[&str])] = &[
    ("flooding", &["flooding", "flooding", "flooding", "total-order"]),
    ("hierarchical", &["hierarchical"]),
    ("flooding-uniform", &["flooding-uniform"]),
    ("hierarchical-uniform", &["hierarchical-uniform"]),
    ("leader-driven", &["leader-driven", "logged-leader-driven"]),
    ("leader-detector", &["leader-driven"]),
    ("epoch-change", &["leader-driven", "logged-leader-driven"]),
    ("epoch-consensus", &["leader-driven", "logged-leader-driven"]),
    ("total-order", &["total-order", "total-order/hierarchical"]),
    ("eager-reliable-broadcast", &["hierarchical-uniform", "total-order/hierarchical"]),
    ("logged-total-order", &["logged-total-order"]),
    ("logged-reliable-broadcast", &["logged-total-order"]),
];
/// The usual sample is one slice of this many.
const SAMPLE: u64 = 29;
const SAMPLE_OF_THE_REST: u64 = 181;
/// The work that each search may do on one question.
const UNREDUCED: u64 = 3_000_000;
const REDUCED: u64 = 30_000_000;
/// For each question: the number of processes, and the most random steps before the search begins.
const STARTS: &[(u8, usize)] = &[(2, 0), (2, 0), (2, 0), (2, 8), (3, 30), (3, 30), (3, 60)];
const RUNS: u64 = 4;

struct Mutant {
    /// Its place among all, which seeds what it is asked.
    number: u64,
    name: String,
    /// `None` if it does not read.
    setup: Option<Setup>,
}

/// The number of a slice, and how many there are.
fn slice(sample: u64) -> (u64, u64) {
    match std::env::var("MUTANTS").as_deref() {
        Err(_) => (0, sample),
        Ok("all") => (0, 1),
        Ok(slice) => {
            let (index, count) = slice.split_once('/').expect("MUTANTS is `all`, or a slice such as 2/8");
            (index.parse().unwrap(), count.parse().unwrap())
        }
    }
}

/// Each module, with the stacks that it is part of and its place in each.
type Modules = Vec<(String, Vec<(Setup, usize)>)>;

fn compiled_modules() -> Modules {
    let place = |module: &str, key: &str| {
        let setup = stacks().into_iter().find(|setup| setup.algorithm().unwrap().key() == key).unwrap();
        let is_it = |name: &str| name == module || name.strip_prefix("logged-") == Some(module);
        let layer = setup.stack.layers.iter().position(|layer| is_it(layer.shelved.unwrap().name)).unwrap();
        (setup, layer)
    };
    HOSTS.iter().map(|&(module, keys)| (module.into(), keys.iter().map(|key| place(module, key)).collect())).collect()
}

fn mutants(modules: &Modules, sample: u64) -> impl Iterator<Item = Mutant> {
    let all = modules.iter().flat_map(|(module, hosts)| {
        let (setup, layer) = &hosts[0];
        changes(&setup.stack.layers[*layer].listing).into_iter().map(move |change| (module, hosts, change))
    });
    let (index, count) = slice(sample);
    all.zip(0..).filter(move |(_, number)| number % count == index).map(move |((module, hosts, change), number)| {
        let (host, layer) = &hosts[number as usize % hosts.len()];
        let name = format!("{module}, {}, in {}", change.name, host.algorithm().unwrap().key());
        Mutant { number, name, setup: host.with_text(*layer as u8, Some(&change.text)).ok() }
    })
}

#[derive(Debug, Default)]
struct Counts {
    made: u32,
    read: u32,
    /// Mutants with at least one question that both searches finished.
    compared: u32,
    /// Questions, by the verdict of both.
    hold: u32,
    violated: u32,
    errors: u32,
    /// Questions that the unreduced search did not finish, and those that only the reduced one did not.
    skipped: u32,
    unfinished: u32,
    /// Random runs whose outcome the reduced search was asked to reach.
    runs: u32,
    mismatches: u32,
}

#[test]
fn the_reduced_search_agrees_with_the_unreduced_one_on_every_mutant() {
    compare(&compiled_modules(), SAMPLE);
}

#[test]
fn the_reduced_search_agrees_with_the_unreduced_one_on_the_mutants_of_every_family() {
    let modules = interpreted().into_iter().map(|setup| (setup.name().into(), vec![(setup, 0)]));
    compare(&modules.collect(), SAMPLE_OF_THE_REST);
}

/// Each mutant gets a random question from each of the [`STARTS`]. To go where the unreduced search cannot, the reduced
/// one must also reach what some random runs among three processes have reached.
fn compare(modules: &Modules, sample: u64) {
    let (mut counts, mut mismatches) = (Counts::default(), String::new());
    for Mutant { number, name, setup } in mutants(modules, sample) {
        counts.made += 1;
        let Some(setup) = setup else { continue };
        counts.read += 1;
        let mut is_compared = false;
        let mut mismatch = |counts: &mut Counts, text: &str, question: &Question, truth: &str| {
            counts.mismatches += 1;
            writeln!(mismatches, "# mutant {number} ({name}): {truth}\n{text}{}", question.lines()).unwrap();
        };
        for (&(processes, steps), index) in STARTS.iter().zip(RUNS..) {
            let mut walk = Walk::on(number << 8 | index, &setup.with_processes(processes));
            walk.set_out(steps);
            let question = random_question(&mut walk);
            let oracle = ask_by(Method::Unreduced, UNREDUCED, &walk.text, &question);
            if oracle.verdict == Verdict::Unknown {
                counts.skipped += 1;
                continue;
            }
            let reduced = ask_by(Method::Reduced, REDUCED, &walk.text, &question).verdict;
            is_compared |= reduced != Verdict::Unknown;
            match reduced {
                Verdict::Unknown => counts.unfinished += 1,
                _ if reduced != oracle.verdict => mismatch(&mut counts, &walk.text, &question, &oracle.summary),
                Verdict::Holds => counts.hold += 1,
                Verdict::Violated if oracle.error.is_some() => counts.errors += 1,
                Verdict::Violated => counts.violated += 1,
            }
        }
        counts.compared += u32::from(is_compared);

        for index in 0..RUNS {
            let mut walk = Walk::on(number << 8 | index, &setup);
            walk.set_out(10);
            let start = walk.text.clone();
            let Some(question) = reach(&mut walk).filter(|_| walk.moment.world.error.is_none()) else { continue };
            counts.runs += 1;
            if ask_by(Method::Reduced, UNREDUCED, &start, &question).verdict == Verdict::Holds {
                mismatch(&mut counts, &start, &question, &walk.text[start.len()..].replace('\n', "; "));
            }
        }
    }
    println!("{counts:?}");
    assert!(mismatches.is_empty(), "{mismatches}");
    let Counts { made, read, compared, hold, violated, errors, unfinished, runs, .. } = counts;
    assert!(read * 3 > made && compared * 2 > read && runs * 4 > read && unfinished * 20 < read);
    assert!([hold, violated, errors].iter().all(|&count| count * 20 > read));
}

fn random_question(walk: &mut Walk) -> Question {
    let property = walk.pick(Property::of(&walk.moment.setup().clone()));
    let mut question = Question { lifted: walk.lifted(), ..Question::breaking(property, walk.faults()) };
    if walk.moment.world.error.is_none() && walk.one_in(4) {
        question.goals.retain(|_| property.is_liveness(walk.moment.setup()));
        question.goals.extend(guess_outcomes(walk));
    }
    question
}

/// Questions with two faults that the library's own text withstands: one for each promise.
fn promises(setup: &Setup) -> impl Iterator<Item = Question> {
    let allowed = match (setup.is_logged(), setup.has_leader()) {
        (true, _) => Faults::new(1, 0, 0, 1),
        (false, true) => Faults::new(1, 1, 0, 0),
        (false, false) => Faults::new(2, 0, 0, 0),
    };
    Property::of(setup).iter().filter(|property| property.is_promised(setup)).map(move |&property| {
        let mut question = Question::breaking(property, allowed);
        if property.is_liveness(setup) && setup.has_leader() {
            question.goals.push(Expectation::Assumption { assumption: Assumption::StableLeader, kept: true });
        }
        question
    })
}

/// Asks each mutant about its promises in turn, until one is broken. It leaves the slowest of those searches in
/// `target/slowest-mutants.json`, from which `benches/search.mjs` times them in Chromium.
#[test]
#[ignore = "a survey, which wants a release build"]
fn how_long_it_takes_to_break_the_mutants() {
    let options = Options { budget: Budget { work: 60_000_000, ..Budget::default() }, ..Options::default() };
    let (mut read, mut unknown, mut broken) = (0, 0, Vec::new());
    for (name, setup) in mutants(&compiled_modules(), SAMPLE).filter_map(|mutant| Some((mutant.name, mutant.setup?))) {
        let scenario = setup_text(&setup)
            + match setup.view() {
                View::Decision => "propose p1 1\npropose p2 2\npropose p3 3\n",
                _ => "broadcast p1 a\nbroadcast p2 b\n",
            };
        let mut is_unknown = false;
        let found = promises(&setup).find_map(|question| {
            // A report comes with every million units of work.
            let (started, mut work) = (Instant::now(), 0);
            let answer = answer(&scenario, &load(&scenario), &question, options, &mut |_| work += 1).unwrap();
            is_unknown |= answer.verdict == Verdict::Unknown;
            (answer.verdict == Verdict::Violated).then(|| (started.elapsed(), work, question.lines()))
        });
        read += 1;
        if found.is_none() && is_unknown {
            unknown += 1;
            println!("neither broken nor proved: {name}");
        }
        if let Some((time, work, question)) = found {
            broken.push((time, work, name, Request { scenario, question, memory_bytes: 1 << 30 }));
        }
    }
    broken.sort_by_key(|&(time, ..)| std::cmp::Reverse(time));
    println!("{read} read, {} broken, {unknown} neither broken nor proved", broken.len());
    let row = |(time, work, name, request): &(_, _, _, Request)| {
        println!("{time:>10.1?} {work:>4} million units  {name}: {}", request.question.lines().next().unwrap());
        serde_json::json!({ "name": name, "request": request, "verdict": "violated", "baseline_seconds": null })
    };
    let slowest: Vec<_> = broken.iter().take(20).map(row).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/target/slowest-mutants.json");
    std::fs::write(path, serde_json::to_string(&slowest).unwrap()).unwrap();
    assert!(broken.len() * 3 > read);
}
