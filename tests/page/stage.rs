//! The stage: its ticks and majorities are true to the run, and nothing on it overlaps.

use roundtable::listing::library;
use roundtable::listing::runtime::Interpreter;
use roundtable::model::{Address, Effect, ProcessId, ProcessSet, Value};
use roundtable::scenario::Run;
use roundtable::scene::drawing::{Figure, Point, Rect, point};
use roundtable::scene::stage::{self, Card, Motion, Piece, Stage};
use roundtable::scene::{Chart, Focus, Frame};
use roundtable::sim::Action;

use crate::driver::{p, setup, setups};
use crate::words::at_end;
use crate::{play, random, scenarios};

/// At 1280×720, the same while presenting, on a phone, and as one side of a comparison.
const SIZES: [Point; 4] = [point(693.0, 527.0), point(455.0, 455.0), point(400.0, 430.0), point(490.0, 300.0)];
const FLOODING: &str = "algorithm flooding\npropose p1 4\npropose p2 7\npropose p3 9\n";
/// p1, p3 and p5 accept 4, and p1 decides.
const ACCEPTED: &str = "propose p1 4\npropose p2 7\nwave\ndeliver p3 p1\ndeliver p5 p1\n\
    deliver p1 p3\ndeliver p1 p5\ndeliver p3 p1\ndeliver p5 p1\n";
const READING: &str = "slow p1\nsuspect p2 p1\nsuspect p3 p1\nsuspect p4 p1\nwave\ndeliver p4 p2\n";

fn still(frame: &Frame) -> Stage {
    stage::stage(frame, SIZES[0], None, Focus::default())
}

fn frames<'a>(run: &'a Run, chart: &'a Chart) -> impl Iterator<Item = Frame<'a>> {
    std::iter::successors(Some(Frame::at(run, chart, 0)), Frame::next)
}

fn set(ranks: &[usize]) -> ProcessSet {
    ranks.iter().map(|&rank| p(rank)).collect()
}

fn words(card: &Card) -> Vec<&str> {
    let texts = card.pieces.iter().filter_map(|(piece, _)| match piece {
        Piece::Words(text, _) | Piece::Tag(text, ..) => Some(text.as_str()),
        Piece::Ticks(_) => None,
    });
    texts.collect()
}

/// A library module as a block that inherits no annotation, with one change.
fn bare(name: &str, from: &str, to: &str) -> String {
    format!("listing\n{}end listing\n", library::find(name).unwrap().text().replace("⟨ ", "⟨").replace(from, to))
}

fn shades(text: &str) -> Vec<(String, ProcessSet, bool)> {
    at_end(text, still).shades.into_iter().map(|shade| (shade.name, shade.members, shade.is_majority)).collect()
}

fn variable(frame: &Frame, p: ProcessId, module: &Address, name: &str) -> Option<Value> {
    let scope = frame.world().host(p).node.process.inside::<Interpreter>()?.scope(module)?;
    Some(scope.variables[frame.stack().layers[usize::from(module.layer)].listing.variable(name)?].clone())
}

fn members(value: &Value) -> ProcessSet {
    let keys: Vec<&Value> = match value {
        Value::Set(members) => members.keys().collect(),
        Value::Table(table) => table.cells.keys().collect(),
        _ => panic!("{value}"),
    };
    keys.into_iter().map(|key| if let Value::Process(p) = key { *p } else { panic!("{key}") }).collect()
}

#[test]
fn the_ticks_of_flooding_are_its_variables() {
    let mut seen = 0;
    for seed in 0..random::cases(24) {
        let driver = random::run(random::setup(&setup("flooding"), seed), seed);
        let chart = Chart::of(driver.run());
        for frame in frames(driver.run(), &chart).take(60) {
            for node in still(&frame).nodes {
                let read = |name| variable(&frame, node.id, &Address::default(), name);
                let (Some(Value::Nil), Some(Value::Table(heard))) = (read("decision"), read("receivedfrom")) else {
                    assert!(node.up || node.ticks.is_none(), "seed {seed}");
                    continue;
                };
                let ticks = node.ticks.expect("an undecided process waits for its round");
                assert_eq!(ticks.heard, members(heard.get(&read("round").unwrap())), "seed {seed}");
                assert_eq!(ticks.suspected, ticks.everyone.minus(members(&read("correct").unwrap())), "seed {seed}");
                assert_eq!(ticks.wronged, ticks.suspected.intersection(frame.world().up()), "seed {seed}");
                seen += usize::from(!ticks.suspected.is_empty());
            }
        }
    }
    assert!(seen > 20, "{seen}");
}

#[test]
fn a_late_message_adds_no_tick_to_the_round_that_decided() {
    let split = format!("{FLOODING}slow p1\nsuspect p2 p1\nsuspect p3 p1\nround\nround\nrelease p1\nrun\n");
    let node = at_end(&split, still).nodes.remove(1);
    assert_eq!(node.ticks.as_ref().map(|it| (it.heard, it.wronged)), Some((set(&[2, 3]), set(&[1]))));
    let forgiven = at_end(&format!("{split}restore p2 p1\n"), still).nodes.remove(1).ticks;
    assert_eq!(forgiven.map(|it| (it.heard, it.suspected)), Some((set(&[2, 3]), set(&[]))));
    let early = format!("{FLOODING}deliver p2 p1\ndeliver p3 p1\ndeliver p1 p2 2\nrun\n");
    let nodes = at_end(&early, still).nodes;
    assert_eq!(words(&nodes[0].notes), ["decided in round 1"]);
    assert_eq!([0, 1].map(|index| nodes[index].ticks.as_ref().map(|it| it.heard)), [Some(set(&[1, 2, 3])), None]);
}

#[test]
fn a_listing_without_annotations_has_ticks_and_a_state() {
    let cases = [
        ("flooding", "flooding", "deliver p2 p1\n", "{4, 7}", "round 1, heard"),
        ("flooding-uniform", "flooding-uniform", "deliver p2 p1\n", "{4, 7}", "round 1, heard"),
        ("hierarchical-uniform", "hierarchical-uniform", "wave\ndeliver p2 p1\n", "4", "ACK, heard"),
        ("leader-driven", "epoch-consensus", "wave\ndeliver p2 p1\n", "(0, ⊥)", "STATE: 2 of 3"),
    ];
    for (algorithm, module, lines, state, heading) in cases {
        let text =
            format!("algorithm {algorithm}\nprocesses 5\n{}propose p1 4\npropose p2 7\n{lines}", bare(module, "", ""));
        let node = at_end(&text, still).nodes.remove(0);
        assert_eq!(
            (&*node.value, node.ticks.map(|it| it.heard)),
            (&*state.replace(", ", if node.value.contains(' ') { ", " } else { "," }), Some(set(&[1, 2])))
        );
        assert!(words(&node.notes).contains(&heading), "{algorithm}: {:?}", words(&node.notes));
    }
}

#[test]
fn a_majority_is_shaded_only_once_it_is_one_and_outlives_its_leader() {
    let start = format!("algorithm leader-driven\nprocesses 5\n{ACCEPTED}");
    let accepted = ("accepted 4 in epoch 0".to_owned(), set(&[1, 3, 5]), true);
    let read = ("read by p2 in epoch 2".to_owned(), set(&[2, 3, 4]), true);
    assert_eq!(shades(&format!("{start}{READING}")), std::slice::from_ref(&accepted));
    let both = [accepted, read];
    assert_eq!(shades(&format!("{start}{READING}deliver p3 p2\n")), both);
    let long = "suspect p5 p4\nrestore p5 p4\n".repeat(300);
    assert_eq!(shades(&format!("{start}{READING}crash p1\n{long}deliver p3 p2\n")), both);

    let stage = at_end(&format!("{start}{READING}deliver p3 p2\n"), still);
    let shared = stage.nodes.iter().filter(|node| words(&node.notes).contains(&"in both")).map(|node| node.id);
    assert!(shared.eq([p(3)]));
    assert!(stage.description().ends_with("A majority, read by p2 in epoch 2: p2, p3 and p4."));
    let shapes = stage.picture().shapes;
    assert_eq!(shapes.iter().filter(|it| matches!(it.figure, Figure::Area { .. })).count(), 4, "two, and their names");
}

#[test]
fn a_question_keeps_the_suspicions_and_has_no_trace_of_a_majority_or_a_note() {
    let stage = at_end(&format!("algorithm leader-driven\nprocesses 5\n{ACCEPTED}{READING}"), still);
    let shapes =
        stage.question(&|picture| picture.shapes.retain(|it| !matches!(it.figure, Figure::Text { .. }))).shapes;
    let count = |is_it: fn(&Figure) -> bool| shapes.iter().filter(|it| is_it(&it.figure)).count();
    assert_eq!(count(|it| matches!(it, Figure::Text { text, .. } if text == "?")), 3);
    assert_eq!(count(|it| matches!(it, Figure::Area { .. } | Figure::Box { radius: ..5.0, .. })), 0);
}

#[test]
fn a_shade_keeps_clear_of_a_process_between_two_of_its_own() {
    let text = "algorithm leader-driven\nprocesses 9\npropose p1 4\nwave\ndeliver p3 p1\ndeliver p5 p1\ndeliver p7 p1\ndeliver p8 p1\n";
    let stage = at_end(text, still);
    let Figure::Area { points, .. } = &stage.ground().shapes[0].figure else { panic!("nothing is shaded") };
    let is_inside = |at: Point| {
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let crossed =
            edges.filter(|(a, b)| (a.y > at.y) != (b.y > at.y) && at.x < a.towards(**b, (at.y - a.y) / (b.y - a.y)).x);
        crossed.count() % 2 == 1
    };
    for node in &stage.nodes {
        let inner_rim = node.centre + (stage.size * 0.5 - node.centre).unit() * stage.radius;
        assert_eq!(is_inside(inner_rim), set(&[1, 3, 5, 7, 8]).contains(node.id), "{}", node.id);
    }
}

#[test]
fn a_quorum_that_is_no_majority_says_so_and_is_not_shaded() {
    let text = format!(
        "algorithm leader-driven\nprocesses 5\n{}propose p1 4\nwave\ndeliver p3 p1\n",
        bare("epoch-consensus", "> N/2", "≥ 2")
    );
    assert_eq!(shades(&text), [("STATE to p1 in epoch 0: no majority".into(), set(&[1, 3]), false)]);
    assert!(!at_end(&text, still).picture().shapes.iter().any(|it| matches!(it.figure, Figure::Area { .. })));
}

#[test]
fn a_count_in_an_if_has_ticks_and_a_majority_though_its_block_resets_it() {
    let text = "listing\nImplements: Consensus, instance c.\nUses: BestEffortBroadcast, instance beb.\n\
        upon event ⟨ c, Init ⟩ do votes := ∅\n\
        upon event ⟨ c, Propose | v ⟩ do trigger ⟨ beb, Broadcast | [VOTE, v] ⟩\n\
        upon event ⟨ beb, Deliver | p, [VOTE, v] ⟩ do\n    votes := votes ∪ {p}\n    if N/2 < #(votes) then\n        \
        votes := ∅\n        trigger ⟨ c, Decide | v ⟩\nend listing\npropose p1 4\npropose p3 9\n";
    assert_eq!(words(&at_end(text, still).nodes[0].notes), ["running", "VOTE: 1 of 2"]);
    assert_eq!(shades(&format!("{text}deliver p3 p1\n")), [("VOTE to p1".into(), set(&[1, 3]), true)]);
}

/// A leader keeps `states` and `accepted` as they were when it had enough, and sends WRITE on having read.
#[test]
fn every_majority_is_what_its_leader_counted() {
    let mut seen = 0;
    for seed in 0..random::cases(24) {
        let driver = random::run(random::setup(&setup("leader-driven"), seed), seed);
        let (run, chart) = (driver.run(), Chart::of(driver.run()));
        let mut counted: Vec<(String, ProcessSet)> = Vec::new();
        for frame in frames(run, &chart).take(120) {
            let known = counted.len();
            if let Some(step) = frame.step().filter(|it| matches!(it.action, Action::Deliver(..)) && !it.crashed()) {
                let (leader, message) = (step.actor().unwrap(), &step.message.as_ref().unwrap().message);
                let read = |name| variable(&frame, leader, &message.module, name).unwrap();
                let has_sent = step.effects.iter().any(|it| matches!(it, Effect::Broadcast(_)));
                let body = message.body.to_string();
                if has_sent && body.starts_with("[STATE") {
                    counted.push((format!("read by {leader} in epoch {}", read("ets")), members(&read("states"))));
                } else if has_sent && body.starts_with("[ACCEPT") {
                    counted.push((
                        format!("accepted {} in epoch {}", read("tmpval"), read("ets")),
                        members(&read("accepted")),
                    ));
                }
            } else if frame.step().is_some_and(|it| it.crashed() && it.message.is_some()) {
                break;
            }
            let shown: Vec<_> = still(&frame).shades.into_iter().map(|it| (it.name, it.members)).collect();
            assert_eq!(shown.last(), counted.last(), "seed {seed}, step {}", frame.number());
            assert!(shown.iter().all(|it| counted.contains(it)), "seed {seed}");
            seen += counted.len() - known;
        }
    }
    assert!(seen > 20, "{seen}");
}

/// What overlaps, or leaves the stage.
fn collision(stage: &Stage) -> Option<Rect> {
    let nodes = stage.nodes.iter();
    let processes =
        nodes.flat_map(|node| [Rect { centre: node.centre, size: point(2.0, 2.0) * stage.radius }, node.notes.rect]);
    let chips = stage.stacks.iter().flat_map(|stack| {
        (0..stack.open).map(|row| Rect {
            centre: stack.rect.centre + point(0.0, stack.rect.size.y * row as f32),
            size: stack.rect.size - point(0.0, 0.1),
        })
    });
    let rects: Vec<Rect> = processes.chain(chips).chain(stage.shades.iter().filter_map(|it| it.label)).collect();
    let is_faulty = |&(index, rect): &(usize, &Rect)| {
        let (near, far) = (rect.corner(), rect.corner() + rect.size);
        let is_inside = near.x >= 0.0 && near.y >= 0.0 && far.x <= stage.size.x && far.y <= stage.size.y;
        rect.size.x > 0.0 && (!is_inside || rects[..index].iter().any(|other| other.overlaps(*rect)))
    };
    rects.iter().enumerate().find(is_faulty).map(|(_, rect)| *rect)
}

fn assert_tidy(run: &Run, size: Point, stride: usize, name: &str) {
    let chart = Chart::of(run);
    for frame in frames(run, &chart).take(120).step_by(stride) {
        let motion = Motion { since: frame.number().checked_sub(stride), travelling: &[] };
        let stage = stage::moving(&frame, size, Some(ProcessId::FIRST), Focus::default(), motion);
        let place = format!("{name}, step {}, at {size:?}", frame.number());
        assert_eq!(collision(&stage), None, "{place}");
        if stage.nodes.len() <= 5 {
            let has_a_status =
                frame.setup().has_rounds() || frame.setup().view() == roundtable::interface::View::Decision;
            assert!(!has_a_status || stage.nodes.iter().all(|node| !node.notes.pieces.is_empty()), "{place}");
            assert!(size.y < 400.0 || stage.shades.iter().all(|shade| shade.label.is_some()), "{place}");
        }
    }
}

#[test]
fn nothing_on_the_stage_overlaps_or_leaves_it() {
    for (index, (path, playback)) in scenarios().into_iter().enumerate() {
        playback.runs().iter().for_each(|run| assert_tidy(run, SIZES[index % 4], 2, &path));
    }
    for (stack, seed) in random::seeded(setups(), 2) {
        let driver = random::run(random::setup(&stack, seed), seed);
        assert_tidy(driver.run(), SIZES[seed as usize % 3], 5, &format!("{}, seed {seed}", stack.title()));
    }
    for processes in [5, 7, 9, 12] {
        let crowd =
            play(&format!("algorithm total-order\nprocesses {processes}\nbroadcast p1 a\nsuspect p2 p1\nstep 90\n"));
        assert_tidy(crowd.last(), point(490.0, 420.0), 6, "a crowd");
    }
    let mut stage = at_end(FLOODING, still);
    stage.stacks[0].rect = stage.stacks[1].rect;
    assert!(collision(&stage).is_some());
}

#[test]
fn at_every_caption_each_link_shows_a_message_that_matters_or_its_fan_does() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        for run in playback.runs() {
            let chart = Chart::of(run);
            for caption in run.captions() {
                let stage = stage::stage(&Frame::at(run, &chart, caption.step), SIZES[1], None, Focus::default());
                let open = stage.stacks.iter().filter(|it| !it.is_dot);
                let open: Vec<_> = open.flat_map(|it| it.open_chips().map(|chip| (it.link.from, &chip.text))).collect();
                for stack in &stage.stacks {
                    let weighty = || stack.chips.iter().filter(|it| it.matters);
                    let is_told =
                        weighty().count() == 0 || weighty().any(|it| open.contains(&(stack.link.from, &it.text)));
                    assert!(is_told, "{path}: {}", caption.text);
                }
            }
        }
    }
}

#[test]
fn a_chip_that_stays_keeps_its_place_and_only_news_moves() {
    let proposals: String = (1..=5).map(|rank| format!("propose p{rank} {}\n", rank + 10)).collect();
    let playback = play(&format!("algorithm flooding\nprocesses 5\n{proposals}step 17\n"));
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let (mut before, mut closings): (Option<Stage>, _) = (None, 0);
    for frame in frames(run, &chart).skip(5) {
        let motion = Motion { since: Some(frame.number() - 1), travelling: &[] };
        let stage = stage::moving(&frame, SIZES[0], None, Focus::default(), motion);
        let step = frame.step().unwrap();
        for stack in &stage.stacks {
            let earlier = before.iter().flat_map(|it| &it.stacks).find(|it| it.link == stack.link);
            assert!(earlier.is_none_or(|it| it.rect.centre == stack.rect.centre) || step.decision().is_some());
            assert!(stack.chips.iter().all(|chip| chip.is_fresh == step.sent.iter().any(|it| it.id == chip.id)));
        }
        for node in &stage.nodes {
            assert_eq!(node.changed.is_some(), step.actor() == Some(node.id));
            let closes = node.changed.is_some() && step.decision().is_some();
            assert_eq!(node.news.as_ref().map(words), closes.then(|| vec!["round 1 closed"]));
            closings += usize::from(closes);
        }
        before = Some(stage);
    }
    assert_eq!(closings, 2);
}

#[test]
fn a_chip_names_its_round_only_when_that_is_in_doubt() {
    let texts = |text: &str| -> Vec<String> {
        at_end(text, still).stacks.into_iter().flat_map(|it| it.chips).map(|chip| chip.text).collect()
    };
    assert_eq!(texts(FLOODING)[0], "{4}");
    assert_eq!(texts(&format!("{FLOODING}suspect p2 p1\ndeliver p3 p2\n"))[0], "r1 {4}");
}

#[test]
fn the_messages_of_other_layers_take_no_room_and_keep_their_handles() {
    at_end("algorithm total-order\nbroadcast p1 a\nbroadcast p2 b\nwave\n", |frame| {
        let stage = stage::stage(frame, SIZES[1], None, Focus::named(frame.stack(), "consensus").unwrap());
        let chips = || stage.stacks.iter().flat_map(|it| &it.chips);
        assert_eq!(chips().count(), frame.world().network.len());
        assert!(chips().any(|it| it.is_folded) && stage.stacks.iter().all(|it| it.badge().is_none()));
        assert!(stage.stacks.iter().flat_map(|it| it.open_chips()).all(|it| it.text.starts_with('#')));
    });
}

#[test]
fn a_stack_of_up_to_three_lies_open_where_there_is_room() {
    for processes in [3, 4, 5, 9] {
        let text = format!(
            "processes {processes}\nlisting\nImplements: Consensus, instance c.\n\
            Uses: PerfectPointToPointLinks, instance pl.\n\
            upon event ⟨ c, Propose | v ⟩ do trigger ⟨ pl, Send | process(3), [NOTE, v] ⟩\n\
            end listing\npropose p1 4\npropose p1 7\npropose p1 9\n"
        );
        let stacks = at_end(&text, still).stacks;
        assert_eq!(stacks.iter().map(|it| (it.open, it.count, it.is_dot)).collect::<Vec<_>>(), [(3, 3, false)]);
    }
    let (path, playback) = scenarios().into_iter().find(|(path, _)| path.contains("the-small-print")).unwrap();
    for run in playback.runs() {
        let chart = Chart::of(run);
        for caption in run.captions() {
            let stage = stage::stage(&Frame::at(run, &chart, caption.step), SIZES[1], None, Focus::default());
            let mut to_p4 = stage.stacks.iter().filter(|it| it.link.to == p(4));
            assert!(to_p4.all(|it| !it.is_dot && it.badge().is_none()), "{path}: {}", caption.text);
        }
    }
}

/// Five processes, of which p1 has asked everyone for an ACK, and has its own.
fn acking(start: &str, count: &str) -> String {
    format!(
        "processes 5\nlisting\nImplements: Consensus, instance c.\n\
        Uses: BestEffortBroadcast, instance beb; PerfectPointToPointLinks, instance pl; \
        PerfectFailureDetector, instance P.\n\
        upon event ⟨ c, Init ⟩ do acks := 0; votes := [0]^N; mine := ⊥; noise := 0\n\
        upon event ⟨ c, Propose | v ⟩ do\n    mine := v; {start}\n    trigger ⟨ beb, Broadcast | [ASK] ⟩\n\
        upon event ⟨ P, Crash | p ⟩ do noise := noise + 1\n\
        upon event ⟨ beb, Deliver | p, [ASK] ⟩ do trigger ⟨ pl, Send | p, [ACK] ⟩\n\
        upon event ⟨ pl, Deliver | p, [ACK] ⟩ do\n{count}\n        trigger ⟨ c, Decide | mine ⟩\n\
        end listing\npropose p1 4\nwave\n"
    )
}

const IN_AN_IF: &str = "    acks := acks + 1\n    if acks > N/2 then\n        acks := 0";
const STANDING: &str = "    acks := acks + 1\nupon acks > N/2 do\n        acks := 0";

fn count_of_p1(text: &str) -> (String, Option<ProcessSet>) {
    let node = at_end(text, still).nodes.remove(0);
    let heading = words(&node.notes).into_iter().find(|it| it.starts_with("ACK"));
    (heading.unwrap_or_default().into(), node.ticks.map(|it| it.heard))
}

#[test]
fn a_plain_number_has_the_ticks_and_the_majority_of_its_senders() {
    let in_a_table = "    votes[mine] := 1 + votes[mine]\n    if votes[mine] = 3 then";
    for count in [IN_AN_IF, STANDING, in_a_table] {
        let text = acking("acks := 0", count) + "deliver p4 p1\n";
        assert_eq!(count_of_p1(&text), ("ACK: 2 of 3".into(), Some(set(&[1, 4]))), "{count}");
        assert_eq!(shades(&text), []);
        assert_eq!(shades(&format!("{text}deliver p2 p1\n")), [("ACK to p1".into(), set(&[1, 2, 4]), true)]);
    }
    let anew = acking("acks := 0", STANDING) + "deliver p4 p1\npropose p1 4\ndeliver p3 p1\n";
    assert_eq!(count_of_p1(&anew), ("ACK: 2 of 3".into(), Some(set(&[1, 3]))));
}

#[test]
fn a_sender_that_a_number_counts_twice_makes_no_majority() {
    let text = acking("noise := 0", IN_AN_IF) + "propose p1 4\n";
    assert_eq!(count_of_p1(&text), ("ACK: 2 of 3".into(), Some(set(&[1]))));
    assert!(words(&at_end(&text, still).nodes[0].notes).contains(&"⚠ counted twice"));
    let tight =
        at_end(&format!("{text}propose p2 7\npropose p2 7\n"), |it| stage::stage(it, SIZES[1], None, Focus::default()));
    assert!(tight.nodes[1].notes.pieces.iter().any(|(piece, _)| matches!(piece, Piece::Ticks(_))));
    assert_eq!(shades(&format!("{text}deliver p2 p1\n")), [("ACK to p1: no majority".into(), set(&[1, 2]), false)]);
}

#[test]
fn a_number_whose_senders_are_not_known_has_no_ticks_and_no_majority() {
    let long_ago = acking("acks := 0", STANDING) + "deliver p4 p1\n" + &"suspect p1 p5\nrestore p1 p5\n".repeat(30);
    for text in [acking("acks := 1", STANDING), long_ago] {
        assert_eq!(count_of_p1(&text), ("ACK: 2 of 3".into(), None));
        let stage = at_end(&format!("{text}deliver p2 p1\n"), still);
        assert!(stage.nodes[0].decision.is_some() && stage.shades.is_empty());
    }
}

#[test]
fn processes_that_take_turns_show_whom_they_wait_for() {
    for listing in [String::new(), bare("hierarchical", "", "")] {
        let text = format!("algorithm hierarchical\nprocesses 5\n{listing}propose p1 4\ndeliver p1 p4\n");
        let nodes = at_end(&text, still).nodes;
        assert_eq!(words(&nodes[3].notes), ["round 2, waits for p2"]);
        let ticks = [0, 2, 3].map(|index| nodes[index].ticks.as_ref().map(|it| (it.heard, it.awaited)));
        assert_eq!(ticks, [None, Some((set(&[]), Some(p(1)))), Some((set(&[1]), Some(p(2))))]);
    }
}

#[test]
fn a_decision_stays_inside_a_process_that_has_crashed() {
    let nodes = at_end(&format!("{FLOODING}deliver p2 p1\ndeliver p3 p1\ncrash p1\ncrash p2\n"), still).nodes;
    assert_eq!([0, 1].map(|index| (&*nodes[index].name, &*nodes[index].value)), [("p1 ✗", "4"), ("p2", "down")]);
    assert!(nodes[0].description.starts_with("p1 down, decided 4"));
}

#[test]
fn with_five_processes_the_notes_keep_clear_of_the_links_and_the_edge() {
    let text = "algorithm leader-driven\nprocesses 5\npropose p1 4\npropose p2 7\nsuspect p2 p1\n";
    for size in [SIZES[0], SIZES[1]] {
        let stage = at_end(text, |frame| stage::stage(frame, size, None, Focus::default()));
        let notes = &stage.nodes[1].notes;
        assert!(notes.pieces.iter().any(|(piece, _)| matches!(piece, Piece::Ticks(_))), "{:?}", stage.nodes);
        for rect in stage.nodes.iter().map(|node| node.notes.rect) {
            let spare = size - rect.corner() - rect.size;
            assert!(rect.corner().x.min(spare.x).min(spare.y) > 6.0, "{rect:?}");
            for (stack, share) in stage.stacks.iter().flat_map(|it| (0..=40u8).map(move |share| (it, share))) {
                let centre = stack.from.towards(stack.to, f32::from(share) / 40.0);
                assert!(!rect.overlaps(Rect { centre, size: point(0.1, 0.1) }), "{:?} at {size:?}", stack.link);
            }
        }
    }
}

#[test]
fn a_lone_broadcast_among_five_has_all_its_labels() {
    for waves in 0..5 {
        let text = format!("algorithm leader-driven\nprocesses 5\npropose p1 4\n{}", "wave\n".repeat(waves));
        let stage = at_end(&text, |frame| stage::stage(frame, SIZES[1], None, Focus::default()));
        assert_eq!(stage.stacks.iter().filter(|it| !it.is_dot).count(), 4, "after {waves} waves");
    }
}
