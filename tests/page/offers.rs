//! What the page offers to do: its words tell the choices apart, and each does what it says.

use std::collections::BTreeSet;

use roundtable::check::{Assumption, Moment};
use roundtable::model::{ProcessId, ProcessSet};
use roundtable::scenario::Command;
use roundtable::scene::drawing::point;
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Focus, Frame, faults, in_flight, midway, sentence, stage};
use roundtable::sim::{Action, Step, Which};

use crate::driver::{p, setups};
use crate::words::at_end;
use crate::{OPENING, random};

/// Looks at the frames of some random runs of every algorithm. A failure is told with its run.
fn everywhere(mut look: impl FnMut(&Frame, &str)) {
    for (setup, seed) in random::seeded(setups(), 24) {
        let driver = random::run(random::setup(&setup, seed), seed);
        let (chart, text) = (Chart::of(driver.run()), driver.0.text());
        for frame in std::iter::successors(Some(Frame::at(driver.run(), &chart, 0)), Frame::next).take(150) {
            look(&frame, &format!("step {} of\n{text}", frame.number()));
        }
    }
}

fn carry_out(commands: &[Command], from: &Moment) -> (Moment, Vec<Step>) {
    let (mut moment, mut steps) = (from.clone(), Vec::new());
    for command in commands {
        match command {
            Command::Act(action) => steps.push(moment.apply(action).unwrap()),
            Command::Set(setting) => moment.world.configure(moment.world.settings().with(setting.clone())),
            other => panic!("{other} is no offer"),
        }
    }
    (moment, steps)
}

fn are_distinct(words: impl IntoIterator<Item = String>) -> bool {
    let mut seen = BTreeSet::new();
    words.into_iter().all(|words| seen.insert(plain(&words)))
}

#[test]
fn no_two_messages_look_the_same_and_a_hint_fits_just_its_own() {
    let (mut numbered, mut resends) = (0, 0);
    everywhere(|frame, place| {
        let rows = in_flight::list(frame, Focus::default()).rows;
        assert!(are_distinct(rows.iter().map(|row| row.words.clone())), "{place}");
        for stack in stage::stage(frame, point(490.0, 420.0), None, Focus::default()).stacks {
            assert!(are_distinct(stack.chips.iter().map(|chip| chip.label.short.clone())), "{place}");
            for chip in stack.chips.iter().take(8) {
                let row = rows.iter().find(|row| row.id == chip.id).expect(place);
                assert!(row.name == chip.label.short && plain(&row.words).contains(&row.name), "{place}");
            }
        }
        let Some(next) = frame.run.steps().get(frame.number()) else { return };
        let Some(row) = next.message.as_ref().and_then(|message| rows.iter().find(|row| row.id == message.id)) else {
            return;
        };
        let (advice, is_resend) =
            (sentence::advice(next, frame.world(), frame.palette()), matches!(next.action, Action::Resend(..)));
        let fitting = rows.iter().filter(|row| {
            advice.contains(&format!("“{}” from {} to {}", row.name, row.link.from, row.link.to))
                && (row.offers[0].name == "resend") == is_resend
        });
        assert!(fitting.eq([row]), "{advice}: {place}");
        let spelled = [Command::Act(frame.world().spell(&next.action))];
        assert!(row.offers.iter().any(|offer| offer.commands == spelled), "{place}");
        numbered += usize::from(row.name.starts_with("2nd "));
        resends += usize::from(is_resend);
    });
    assert!(numbered > 10 && resends > 0, "{numbered}, {resends}");
}

#[test]
fn look_alikes_are_numbered_by_age() {
    let names = |text: &str| {
        let rows = at_end(text, |frame| in_flight::list(frame, Focus::default()).rows);
        rows.into_iter().filter(|row| row.link.to == p(2)).map(|row| row.name).collect::<Vec<_>>()
    };
    assert_eq!(names("algorithm total-order\nbroadcast p1 a\n"), ["1st DATA a", "2nd DATA a", "#1 r1 {{a}}"]);
    let spaced = "algorithm logged-total-order\nbroadcast p1 \"a b\"\nbroadcast p1 \"a  b\"\n";
    assert_eq!(names(spaced), ["1st DATA a b", "2nd DATA a  b"]);
    let long: String = (1..=13).map(|n| format!("broadcast p1 a-long-entry-{n}-cut-short\n")).collect();
    let names = names(&format!("algorithm logged-total-order\n{long}"));
    assert_eq!([&names[2], &names[12]], ["3rd DATA a-long-…ort", "13th DATA a-long-…ort"]);
}

#[test]
fn a_fresh_entry_can_be_sent_to_only_some() {
    at_end("algorithm total-order\nbroadcast p1 a\n", |frame| {
        let sends = midway::sends(frame, p(1));
        let words: Vec<String> = sends.iter().map(|send| plain(&send.words)).collect();
        assert_eq!(words, ["p1's entry a (1st)", "p1's entry a (2nd)", "round 1's PROPOSAL {{a}} of instance 1"]);
        let (after, _) = carry_out(&sends[0].commands(ProcessSet::EMPTY.with(p(2))), &frame.now);
        let left: Vec<_> = after.world.network.all().iter().map(|copy| (copy.link.to, copy.send)).collect();
        assert_eq!(left, [(p(2), 1)]);
    });
}

#[test]
fn a_crash_midway_does_what_its_words_say() {
    let (mut clean, mut late, mut cuts) = (0, 0, 0);
    everywhere(|frame, place| {
        let Some(p) = frame.world().up().iter().nth(frame.number() % 5) else { return };
        let sends = midway::sends(frame, p);
        assert_eq!(!sends.is_empty(), midway::is_possible(frame, p, false), "{place}");
        assert!(are_distinct(sends.iter().map(|send| send.words.clone())), "{place}");
        let was_clean = !frame.run.steps()[..frame.number()].iter().any(|step| matches!(step.action, Action::Drop(..)));
        for send in sends.iter().filter(|_| was_clean && !frame.setup().is_logged()) {
            let hearers: ProcessSet = send.recipients.iter().skip(1).collect();
            let (mut after, _) = carry_out(&send.commands(hearers), &frame.now);
            after.apply(&Action::Heal).unwrap();
            let arriving = |after: &Moment| after.world.network.busy_links().find(|link| link.from == p);
            while let Some(link) = arriving(&after) {
                after.apply(&Action::Deliver(link, Which::Oldest(1))).unwrap();
            }
            assert_eq!(after.breach(Assumption::CleanCrash).is_some(), send.aside.is_some(), "{place}");
            *if send.aside.is_some() { &mut late } else { &mut clean } += 1;
        }
        let Some(last) = midway::last_step(frame, p) else { return };
        assert!(are_distinct(last.cuts.iter().map(|cut| cut.words.clone())), "{place}");
        let mut before = frame.run.moment_at(last.after);
        before.world.configure(Default::default());
        for (done, cut) in last.cuts.iter().enumerate().take(4) {
            let (_, steps) = carry_out(&cut.commands[..2], &before);
            assert!(steps[0].crashed(), "{place}");
            assert_eq!(steps[0].effects.len(), done, "{place}");
            cuts += 1;
        }
    });
    assert!(clean > 100 && late > 0 && cuts > 100, "{clean}, {late}, {cuts}");
}

#[test]
fn every_fault_on_offer_can_happen_and_a_switch_flips() {
    everywhere(|frame, place| {
        let p = ProcessId::at(frame.number() % usize::from(frame.setup().processes));
        let offered = faults::of(frame, p, true);
        let asked = roundtable::scene::requests::of(frame, p);
        let all = offered
            .others
            .iter()
            .chain(&offered.everyone)
            .chain(&offered.suspicions)
            .chain(&asked.proposal)
            .chain(asked.others.iter().filter(|_| asked.obstacle.is_none()));
        for offer in all.chain([&offered.life, &faults::detection(frame)]) {
            assert!(!offer.commands.is_empty(), "{}: {place}", offer.name);
            let mut before = Moment::clone(&frame.now);
            before.world.configure(Default::default());
            let world = carry_out(&offer.commands, &before).0.world;
            let is_on = match (offer.name, offer.target) {
                ("slow", _) => Some(world.host(p).slow),
                ("suspect", Some(target)) => Some(world.host(p).suspected.contains(target)),
                ("suspect-all", _) => Some(world.up().without(p).iter().all(|q| world.host(q).suspected.contains(p))),
                _ => None,
            };
            assert_eq!(is_on, offer.pressed.map(|was_on| !was_on), "{}: {place}", offer.name);
        }
    });
}

#[test]
fn a_crashed_process_is_offered_only_what_the_crashed_can_do() {
    let offered = at_end(&format!("{OPENING}crash p1\n"), |frame| faults::of(frame, p(1), true));
    assert_eq!((offered.life.name, offered.may_crash_midway, offered.suspicions.len()), ("recover", false, 0));
    assert_eq!(offered.others.iter().map(|offer| offer.name).collect::<Vec<_>>(), ["slow", "cut-off"]);
}
