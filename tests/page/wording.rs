//! What is shown of listings with no annotations, of edited ones, and of those with a user's own.

use roundtable::listing::{Recipe, library};
use roundtable::scenario::{Playback, Run, Scene, Script};
use roundtable::scene::diff::{self, Change};
use roundtable::scene::drawing::{Figure, point};
use roundtable::scene::export::Picture;
use roundtable::scene::inspector::{Section, inspect};
use roundtable::scene::listing::{Line, Presence};
use roundtable::scene::naming::Label;
use roundtable::scene::standstill::standstill;
use roundtable::scene::text::{plain, spans};
use roundtable::scene::{
    Chart, Focus, Frame, annotations, diagram, disk, logs, midway, sentence, stage, titles, verdicts,
};
use roundtable::sim::Setup;

use crate::driver::{p, setups};
use crate::words::at_end;
use crate::{OPENING, play, random, scenarios};

const PROPOSALS: &str = "propose p1 1\npropose p2 2\npropose p3 3\n";

/// A library module as a scenario's block, with one change.
fn edited(name: &str, from: &str, to: &str) -> String {
    let text = library::find(name).unwrap().text();
    assert!(text.contains(from), "{from}");
    format!("listing\n{}end listing\n", text.replacen(from, to, 1))
}

/// It does the same, and inherits no annotation.
fn respelled(text: &str) -> String {
    text.replace("⟨ ", "⟨")
}

fn bare(name: &str) -> String {
    format!("listing\n{}end listing\n", respelled(&library::find(name).unwrap().text()))
}

fn own(header: &str, rules: &str) -> String {
    format!("listing\nImplements: {header}.\nUses: BestEffortBroadcast, instance beb.\n{rules}\nend listing\n")
}

fn told(text: &str) -> String {
    at_end(text, |frame| plain(&sentence::tell(frame)))
}

fn sections(text: &str, rank: usize) -> Vec<Section> {
    at_end(text, |frame| inspect(frame, p(rank), None).sections)
}

fn text_of(line: &Line) -> String {
    line.pieces.iter().map(|(_, text)| text.as_str()).collect::<String>().trim().into()
}

fn line<'a>(section: &'a Section, part: &str) -> &'a Line {
    section.lines.iter().find(|line| line.number.is_some() && text_of(line).contains(part)).expect(part)
}

#[test]
fn a_listing_with_no_annotations_is_told_from_its_text() {
    let cases = [
        ("flooding", "", "p3 proposes 3. It sends PROPOSAL(1, {3}) to everyone."),
        (
            "flooding",
            "deliver p1 p2\n",
            "p2 receives PROPOSAL(1, {1}) from p1. It adds 1 to proposals[1], adds p1 to receivedfrom[1] and waits for PROPOSAL from p3.",
        ),
        (
            "flooding",
            "suspect p2 p1\ndeliver p3 p2\n",
            "p2 receives PROPOSAL(1, {3}) from p3. It has heard from p2 and p3, moves to round 2 and sends PROPOSAL(2, {2, 3}) to everyone.",
        ),
        (
            "flooding",
            "deliver p2 p1\ndeliver p3 p1\nsuspect p2 p1\ndeliver p1 p2 2\n",
            "p2 receives DECIDED 1 from p1, but does nothing, since p ∈ correct is false (p is p1, correct is {p2, p3}).",
        ),
        (
            "flooding-uniform",
            "deliver p2 p1\ndeliver p3 p1\ndeliver p1 p3 2\n",
            "p3 receives PROPOSAL(2, {1, 2, 3}) from p1, but holds it, since r ≤ round is false (r is 2, round is 1).",
        ),
        (
            "hierarchical",
            "",
            "p3 proposes 3. It sets proposal to 3 and waits for round = rank(self) to hold (round is 1, rank(self) is 3).",
        ),
        (
            "hierarchical-uniform",
            "deliver p1 p2\ndeliver p2 p1\n",
            "p1 receives ACK from p2. It adds 2 to ackranks and waits for 1 more in (ackranks ∪ detectedranks).",
        ),
    ];
    for (name, lines, expected) in cases {
        assert_eq!(told(&format!("algorithm {name}\n{}{PROPOSALS}{lines}", bare(name))), expected);
    }
}

#[test]
fn a_known_name_that_holds_an_event_and_a_missing_rule_are_named() {
    let rules = "upon event ⟨ c, Init ⟩ do round := 1\n\
        upon event ⟨ c, Propose | v ⟩ do\n    trigger ⟨ beb, Broadcast | [VOTE, 2] ⟩; trigger ⟨ beb, Broadcast | [STRAY] ⟩\n\
        upon event ⟨ beb, Deliver | p, [VOTE, round] ⟩ do trigger ⟨ c, Decide | 1 ⟩";
    let text = format!("{}propose p1 1\ndeliver p1 p2\n", own("Consensus, instance c", rules));
    assert_eq!(told(&text), "p2 receives VOTE 2 from p1, but holds it, since round is 1, not 2.");
    assert_eq!(plain(&sections(&text, 2)[0].held[0]), "Deliver(p1, VOTE 2), since round is 1, not 2");
    assert_eq!(
        told(&format!("{text}deliver p1 p2\n")),
        "p2 receives STRAY from p1, but ignores it, since no rule takes it."
    );
}

#[test]
fn an_edit_takes_every_sentence_away_and_a_comment_takes_none() {
    let run = |from, to| {
        format!("algorithm flooding\n{}{PROPOSALS}deliver p2 p1\ndeliver p3 p1\n", edited("flooding", from, to))
    };
    let received = "p1 receives round 1's PROPOSAL {3} from p3. It has heard from everyone,";
    assert_eq!(told(&run("min(", "max(")), format!("{received} sends DECIDED 3 to everyone and decides 3."));
    assert_eq!(
        told(&run("decision := v", "decision := v; v := 2")),
        format!("{received} sends DECIDED 2 to everyone and decides 2.")
    );
    let commented = run("upon event ⟨ c, Init ⟩ do", "// Mine.\n\nupon event ⟨ c, Init ⟩ do  // too");
    assert_eq!(told(&commented), format!("{received} so it decides the smallest value, 1."));
    assert!(told(&run("round + 1, proposals", "round + 2, proposals")).starts_with("p1 receives PROPOSAL(1, {3})"));
}

#[test]
fn an_edited_safeguard_keeps_its_title_alone() {
    let purpose = |block: &str| {
        at_end(&format!("algorithm leader-driven\n{block}"), |frame| titles::purpose(frame.stack(), "lock-in"))
    };
    let (book, mine) = (purpose(""), purpose(&edited("epoch-consensus", "> N/2", "> 0")));
    assert_eq!((&*book.title, &*mine.title), ("Locking a value in", "Locking a value in"));
    assert!(book.instead.starts_with("a new leader") && !mine.instead.contains("leader"));
}

#[test]
fn a_shrunk_quorum_is_counted_as_written() {
    let block = edited("epoch-consensus", "#(states) > N/2", "#(states) ≥ N − 1");
    let described = at_end(&format!("algorithm leader-driven\nprocesses 5\n{block}propose p1 1\n"), |frame| {
        stage::stage(frame, point(490.0, 420.0), None, Focus::default()).nodes.remove(0).description
    });
    assert!(described.ends_with("leads epoch 0, STATE: 1 of 4 from p1"), "{described}");
}

#[test]
fn a_users_annotations_are_used_and_a_broken_one_is_only_a_warning() {
    let rules = "upon event ⟨ c, Propose | v ⟩ do\n    trigger ⟨ beb, Broadcast | [VOTE, v] ⟩\n\
        //> says \"votes {nothing}\"\n//> says \"votes {v\"\n//> shouts \"no\"\n//> says \"votes {1 / 0}\"\n\
        //> says \"votes low\" if v < 2\n//> says \"votes \u{1} {value: v + 0}\"";
    let block = own("Consensus, instance c", rules);
    assert_eq!(told(&format!("{block}propose p1 1\n")), "p1 proposes 1 and votes low.");
    assert_eq!(told(&format!("{block}propose p1 5\n")), "p1 proposes 5 and votes 5.");
    let warnings = at_end(&block, |frame| annotations::warnings(&frame.stack().top().listing));
    assert_eq!(warnings.iter().map(|warning| warning.span.line).collect::<Vec<_>>(), [5, 6, 7]);
}

#[test]
fn every_annotation_of_the_library_can_be_read() {
    for shelved in library::ALL {
        let kept = roundtable::listing::syntax::read(shelved.annotated(), &[]).unwrap();
        let without = roundtable::listing::syntax::read(shelved.annotated(), &kept.safeguards).unwrap();
        assert_eq!([&kept, &without].map(annotations::warnings), [[], []], "{}", shelved.name);
    }
}

#[test]
fn a_round_does_not_take_the_colour_of_the_same_number_proposed() {
    let coloured = |text: &str| {
        at_end(text, |frame| {
            let label = Label::of(&frame.world().network.all().last().unwrap().message, frame.palette());
            (label.short, spans(&label.long).filter(|(hue, _)| hue.is_some()).map(|(_, it)| it).collect::<String>())
        })
    };
    assert_eq!(
        coloured(&format!("algorithm flooding\n{}{PROPOSALS}", bare("flooding"))),
        ("PROPOSAL 1 {3}".into(), "3".into())
    );
    assert_eq!(
        coloured("algorithm leader-driven\npropose p3 2\nsuspect p2 p1\n"),
        ("NEWEPOCH 2".into(), String::new())
    );
}

#[test]
fn the_lines_that_ran_are_numbered_and_a_waiting_rule_says_what_is_false() {
    let waiting = sections(&format!("{OPENING}deliver p2 p1\n"), 1).remove(0);
    let shown: Vec<String> = waiting.lines.iter().map(text_of).collect();
    assert!(library::find("flooding").unwrap().text().lines().map(str::trim).eq(&shown));
    let waits = line(&waiting, "≠ receivedfrom").waits.as_deref().map(plain);
    let expected = "correct ⊆ receivedfrom[round] is false: {p1, p2, p3} ⊈ {p1, p2}";
    assert_eq!(waits.as_deref(), Some(expected));

    let decided = sections(&format!("{OPENING}deliver p2 p1\ndeliver p3 p1\ndeliver p1 p2\n"), 1).remove(0);
    let parts =
        ["r, values]", "= receivedfrom[round − 1]", "settle(min", "procedure", "c, Decide", "p, [DECIDED", "Crash"];
    assert_eq!(parts.map(|part| line(&decided, part).ran.clone()), [&[1][..], &[4], &[5], &[6], &[9], &[10], &[]]);
}

#[test]
fn each_layer_shows_the_member_that_the_step_was_for() {
    let text =
        "algorithm total-order\nconsensus leader-driven\nbroadcast p1 a\nrun\nbroadcast p1 b\nsuspect p2 p1\nrun\n";
    let titled = |open| at_end(text, |frame| inspect(frame, p(2), Some(open)).sections).into_iter().map(|it| it.title);
    assert!(titled(1).any(|title| title == "#1 Leader-driven consensus (5.7)"));
    assert!(titled(2).any(|title| title == "#2 e2 Read/write epoch consensus (5.6)"));

    let late = sections("algorithm leader-driven\npropose p1 1\nsuspect p2 p1\ndeliver p1 p2\n", 2).pop().unwrap();
    assert_eq!((&late.title[..2], late.standing), ("e0", Some("halted")));
    let early = sections("algorithm leader-driven\npropose p2 2\nsuspect p2 p1\ndeliver p2 p3 2\n", 3).pop().unwrap();
    assert_eq!((early.standing, early.held.len()), (Some("not started"), 1));
}

#[test]
fn safeguards_stores_and_edits_show_in_the_lines() {
    let presences = |without: &str| {
        let section = sections(&format!("algorithm hierarchical-uniform\n{without}"), 1).remove(0);
        ["rb, Broadcast", "beb, Broadcast | [DECIDED"].map(|part| line(&section, part).presence)
    };
    assert_eq!(presences(""), [Presence::Plain, Presence::Dormant]);
    assert_eq!(presences("without reliable-decided\n"), [Presence::LeftOut, Presence::Instead]);
    let store = |name: &str| line(&sections(&format!("algorithm {name}\n"), 1)[0], "store(val)").presence;
    assert_eq!(["leader-driven", "logged-leader-driven"].map(store), [Presence::Faint, Presence::Plain]);

    let section = sections(&format!("algorithm flooding\n{}", edited("flooding", "min(", "max(")), 1).remove(0);
    let changed: Vec<_> =
        section.lines.iter().filter(|it| it.change != Change::Same).map(|it| (it.change, text_of(it))).collect();
    let [old, new] = ["min", "max"].map(|name| format!("settle({name}(proposals[round]))"));
    assert_eq!(changed, [(Change::Removed, old), (Change::Changed, new)]);
    assert_eq!(section.title, "Flooding consensus (5.1), edited");
}

#[test]
fn a_diff_holds_every_line_once_and_keeps_what_is_the_same() {
    let changes = |old, new| diff::lines(old, new).iter().map(|line| line.change).collect::<Vec<_>>();
    use Change::{Added, Changed, Removed, Same};
    assert_eq!(changes("a\nb\nc\nd\ne", "x\na\nc\ny\ne \n\n"), [Added, Same, Removed, Same, Changed, Same]);
    for seed in 0..200 {
        let mut dice = random::Dice::new(seed);
        let mut text = |most| -> Vec<String> { (0..dice.below(most)).map(|_| dice.below(4).to_string()).collect() };
        let [old, new] = [0; 2].map(|_| text(if seed % 50 == 0 { 3_000 } else { 12 }));
        let lines = diff::lines(&old.join("\n"), &new.join("\n"));
        assert!(
            lines.iter().filter_map(|it| it.old).eq(0..old.len())
                && lines.iter().filter_map(|it| it.new).eq(0..new.len())
        );
        assert!(
            lines.iter().all(|it| (it.change == Same) == it.old.zip(it.new).is_some_and(|(i, j)| old[i] == new[j]))
        );
    }
}

#[test]
fn a_rule_that_cannot_run_is_told_and_marked_at_its_line() {
    let text = format!(
        "algorithm flooding\n{}{PROPOSALS}run\n",
        edited("flooding", "min(proposals[round])", "min(proposals[9])")
    );
    let (sentence, still, actor) = at_end(&text, |frame| {
        (plain(&sentence::tell(frame)), standstill(frame).unwrap(), frame.step().unwrap().actor().unwrap())
    });
    assert!(sentence.contains("but the run stops here") && sentence.contains("line 26 of Flooding"), "{sentence}");
    assert!(still.starts_with("The run has stopped"), "{still}");
    let section = sections(&text, actor.index() + 1).remove(0);
    assert!(line(&section, "min(").error.is_some() && !line(&section, "min(").ran.is_empty());
}

#[test]
fn a_verdict_blames_an_edit() {
    let text =
        format!("algorithm flooding\n{}{PROPOSALS}run\n", edited("flooding", "min(proposals[round])", "rank(self)"));
    let findings = at_end(&text, |frame| verdicts::properties(frame).remove(0).findings);
    assert_eq!(findings.last().unwrap().text, "Blame: the edit of Flooding consensus (5.1)");
}

#[test]
fn a_broadcast_with_no_instances_has_its_logs() {
    let rules = "upon event ⟨ rb, Broadcast | m ⟩ do trigger ⟨ beb, Broadcast | [DATA, m] ⟩\n\
        upon event ⟨ beb, Deliver | p, [DATA, m] ⟩ do trigger ⟨ rb, Deliver | p, m ⟩";
    let text =
        format!("{}broadcast p1 a\nbroadcast p2 b\ndeliver p1 p2\n", own("ReliableBroadcast, instance rb", rules));
    let table = at_end(&text, |frame| logs::table(frame, None, 8));
    assert!(table.instances.is_empty());
    assert_eq!(table.rows.iter().map(|row| row.earlier.tiles.len()).collect::<Vec<_>>(), [1, 2, 0]);
    assert!(told(&text).starts_with("p2 receives DATA a from p1 and delivers a."));
}

#[test]
fn the_log_table_knows_what_was_proposed_though_no_variable_has_it() {
    let playback = play("algorithm total-order\nbroadcast p1 a\nbroadcast p1 b\nrun\n");
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let cells = |step| {
        let row = logs::table(&Frame::at(run, &chart, step), None, 8).rows.remove(0);
        let texts = |cell: &logs::Cell| cell.tiles.iter().map(|tile| &*tile.entry.text).collect::<String>();
        (row.cells[0].stage, texts(&row.cells[0]), texts(&row.unordered))
    };
    assert_eq!(cells(run.steps().len()), (logs::Stage::Logged, "a".into(), String::new()));
    assert_eq!(cells(2), (logs::Stage::Proposed, "a".into(), "b".into()));
    assert_eq!(cells(0), (logs::Stage::Empty, String::new(), String::new()));
}

#[test]
fn what_a_process_does_at_its_start_is_told_and_drawn() {
    let rules =
        "upon event ⟨ c, Init ⟩ do\n    trigger ⟨ beb, Broadcast | [HELLO] ⟩\n    trigger ⟨ c, Decide | rank(self) ⟩";
    let playback = play(&format!("{}drop p1 p2\nrun\n", own("Consensus, instance c", rules)));
    let (run, chart) = (playback.last(), Chart::of(playback.last()));
    let start = plain(&sentence::tell(&Frame::at(run, &chart, 0)));
    assert!(start.starts_with("The processes start. p1 sends HELLO to everyone and decides 1"), "{start}");
    let drawing = Picture::Diagram.rows(&Frame::at(run, &chart, run.steps().len()), &Default::default()).remove(0);
    let arrows = drawing.shapes.iter().filter(|shape| matches!(shape.figure, Figure::Line { pen, .. } if pen.arrow));
    assert_eq!(arrows.count(), 5);
    show_all(run, "a run that starts by itself");
}

#[test]
fn a_condition_that_never_ends_is_left_unexplained() {
    let rules = "upon event ⟨ c, Init ⟩ do go := FALSE\nupon go ∧ spin() do go := FALSE\n\
        //> status \"{spin()}\"\nfunction spin() is\n    while TRUE do x := 1\n    return TRUE";
    let section = sections(&format!("{}propose p1 1\n", own("Consensus, instance c", rules)), 1).remove(0);
    assert_eq!(line(&section, "upon go").waits.as_deref(), Some("go is false (go is FALSE)"));
}

/// Works out all that the page could show of a run, and checks that the words make sense.
fn show_all(run: &Run, name: &str) {
    const NONSENSE: [&str; 7] = ["nobody,", "from nobody", " 0 more", "  ", " ,", " .", "()"];
    let chart = Chart::of(run);
    for frame in std::iter::successors(Some(Frame::at(run, &chart, 0)), Frame::next).take(150) {
        let who = frame.step().and_then(|step| step.actor()).unwrap_or(p(1));
        let (inspection, disk) = (inspect(&frame, who, None), disk::view(&frame, who, disk::FEW));
        let mut words = vec![sentence::tell(&frame), disk.memory];
        words.extend(disk.rows.into_iter().flat_map(|row| [row.kind, row.detail, row.restores]));
        words.extend(inspection.waiting);
        if frame.step().is_some_and(|step| !step.effects.is_empty() && step.effects.len() < 50) {
            let is_read = matches!(frame.step().unwrap().effects[0], roundtable::model::Effect::Answer(_));
            assert!(is_read || inspection.sections.iter().any(|it| it.has_run), "{name}, step {}", frame.number());
        }
        for section in inspection.sections {
            words.extend(section.held.into_iter().chain(section.lines.into_iter().filter_map(|line| line.waits)));
        }
        if frame.number() % 8 == 0 {
            words.extend(standstill(&frame));
            words.extend(midway::last_step(&frame, who).into_iter().flat_map(|last| last.cuts).map(|cut| cut.words));
            let stage = stage::stage(&frame, point(490.0, 420.0), None, Focus::default());
            words.extend(stage.stacks.into_iter().flat_map(|stack| stack.chips).map(|chip| chip.label.short));
            words.extend(stage.nodes.into_iter().map(|node| node.description));
            for row in verdicts::properties(&frame) {
                let view = diagram::View { size: point(700.0, 160.0), why: Some(row.property), ..Default::default() };
                assert!(!diagram::around(&frame, view).drawing.shapes.is_empty());
            }
            assert_eq!(logs::table(&frame, None, 8).rows.len(), usize::from(frame.setup().processes));
        }
        for text in words.iter().map(|text| plain(text)) {
            let is_sound = !text.is_empty() && !NONSENSE.iter().any(|bad| text.contains(bad));
            assert!(is_sound, "“{text}” at step {} of {name}", frame.number());
        }
    }
}

/// The same stack, with every module's text the user's own.
fn stripped(setup: &Setup) -> Setup {
    let mut listings: Vec<_> = setup.stack.layers.iter().map(|layer| respelled(&layer.listing.text).into()).collect();
    listings.sort();
    listings.dedup();
    Setup::of(Recipe { listings, ..setup.stack.recipe.clone() }, setup.processes).unwrap()
}

#[test]
fn every_story_can_be_shown_with_its_annotations_and_without() {
    for (path, playback) in scenarios() {
        let run = playback.last();
        show_all(run, &path);
        let scene = Scene { setup: stripped(&run.scene().setup), lines: run.scene().lines.clone() };
        let mut playback = Playback::new(Script { scenes: vec![scene] });
        playback.play(usize::MAX).unwrap();
        let bare = playback.last();
        assert!(bare.scene().setup.stack.layers.iter().all(|layer| layer.is_edited()), "{path}");
        assert_eq!(bare.steps().len(), run.steps().len(), "{path}");
        show_all(bare, &format!("{path}, stripped"));
    }
}

#[test]
fn every_random_run_can_be_shown_without_annotations() {
    for (setup, seed) in random::seeded(setups().map(|setup| stripped(&setup)), 6) {
        let driver = random::run(random::setup(&setup, seed), seed);
        show_all(driver.run(), &format!("{}, seed {seed}", setup.title()));
    }
}

#[test]
fn a_listing_with_any_one_line_gone_can_be_shown() {
    let mut shown = 0;
    for setup in
        setups().filter(|setup| setup.algorithm().is_some_and(|it| it.consensus.is_none_or(|it| it.name == "flooding")))
    {
        for (layer, index) in setup.stack.layers.iter().zip(0..) {
            let lines: Vec<&str> = layer.listing.text.lines().collect();
            for gone in (0..lines.len()).filter(|&at| lines[at].starts_with(' ')).step_by(3) {
                let text = [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
                let Ok(mutant) = setup.with_text(index, Some(&text)) else { continue };
                let opening = Playback::new(Script { scenes: vec![Scene::opening(mutant)] }).text();
                let playback = play(&format!("{opening}step 9\nsuspect p2 p1\ncrash p3\nrecover p3\nstep 30\n"));
                show_all(playback.last(), &text);
                shown += 1;
            }
        }
    }
    assert!(shown > 50, "{shown}");
}
