//! However a run is reached (printed and read, sought, cut short, edited or played in slices), it is
//! the run that its text gives from scratch.

use roundtable::check::Moment;
use roundtable::scenario::{Command, Line, Playback, Scene, Script};
use roundtable::sim::{Action, Settings};

use crate::driver::{Driver, PROPOSALS, files, setups, text};
use crate::random::{self, Dice, cases};

fn each_random_run(count: u32, check: impl Fn(&Driver, &mut Dice)) {
    for (stack, seed) in random::seeded(setups(), count) {
        check(&random::run(random::setup(&stack, seed), seed), &mut Dice::new(seed));
    }
}

fn play(scene: Scene) -> Playback {
    Playback::load(&Script { scenes: vec![scene] }.text()).unwrap()
}

/// The simulator's own cost depends on how the lines are worded, and an `interrupt` that is still to
/// come belongs to a later step.
fn assert_same_state(one: &Moment, other: &Moment, text: &str) {
    let plain = |moment: &Moment| {
        let mut moment = moment.clone();
        moment.world.configure(Settings { interrupts: Default::default(), ..moment.world.settings() });
        moment.world.costs.work = 0;
        moment
    };
    assert!(plain(one) == plain(other), "steps {} and {} of\n{text}", one.world.steps, other.world.steps);
}

fn assert_as_from_scratch(playback: &Playback) {
    let text = playback.text();
    let fresh = Playback::load(&text).unwrap();
    assert_eq!(playback.runs().len(), fresh.runs().len());
    for (run, fresh) in playback.runs().iter().zip(fresh.runs()) {
        assert!(run.end() == fresh.end() && run.steps() == fresh.steps(), "{text}");
        assert_eq!((run.captions(), run.remarks()), (fresh.captions(), fresh.remarks()), "{text}");
        let middle = run.steps().len() / 2;
        assert_same_state(&run.moment_at(middle), &fresh.moment_at(middle), &text);
    }
}

#[test]
fn any_run_prints_to_text_and_replays() {
    each_random_run(40, |driver, _| {
        assert_as_from_scratch(&driver.0);
        let mut scene = driver.run().scene().clone();
        scene.lines = scene.commands().cloned().map(Line::from).collect();
        assert!(play(scene).last().end() == driver.end());
    });
}

#[test]
fn any_run_can_be_spelled_as_single_steps() {
    each_random_run(20, |driver, _| {
        let (mut clicked, mut moment) = (Driver::of(driver.end().setup().clone()), driver.run().moment_at(0));
        for step in driver.run().steps() {
            if let Some((p, cut)) = step.actor().and_then(|p| Some((p, step.settings.interrupts[p.index()]?)))
                && !matches!(step.action, Action::Wipe(_))
            {
                clicked = clicked.then(&format!("interrupt {p} after {cut}"));
            }
            clicked = clicked.then(&Command::Act(moment.world.spell(&step.action)).to_string());
            assert!(clicked.last().effects == step.effects && clicked.last().sent == step.sent, "{}", driver.0.text());
            moment.replay(step);
        }
        assert!(clicked.end().judge == driver.end().judge);
    });
}

#[test]
fn seeking_agrees_with_playing_the_scene_until_that_step() {
    each_random_run(25, |driver, dice| {
        let run = driver.run();
        for step in [0, 64, dice.below(run.steps().len()), dice.below(run.steps().len()), usize::MAX] {
            let until = play(run.scene_until(step));
            assert_eq!(until.last().steps().len(), step.min(run.steps().len()));
            assert_same_state(until.last().end(), &run.moment_at(step), &driver.0.text());
        }
    });
}

#[test]
fn seeking_works_where_checkpoints_thin_out() {
    let burst: String = (0..150).map(|entry| format!("broadcast p1 {entry}; ")).collect();
    let driver = Driver::new(&format!("algorithm total-order; processes 12; order random 1; {burst}run"));
    for step in [149, 2_000, 9_999, driver.run().steps().len() - 1] {
        assert_same_state(play(driver.run().scene_until(step)).last().end(), &driver.run().moment_at(step), "a burst");
    }
}

#[test]
fn playing_in_slices_changes_nothing() {
    each_random_run(15, |driver, dice| {
        let mut playback = Playback::new(driver.0.script());
        while !playback.play(1 + dice.below(9)).unwrap() {}
        assert_as_from_scratch(&playback);
    });
}

#[test]
fn truncating_agrees_with_playing_the_shorter_text() {
    each_random_run(25, |driver, dice| {
        let mut playback = Playback::new(driver.0.script());
        playback.play(dice.below(300)).unwrap();
        playback.truncate(3 + dice.below(driver.run().scene().lines.len()));
        assert_as_from_scratch(&playback.finished().unwrap());
    });
}

/// Deletes, repeats or moves one line after another, as in an editor, with errors along the way.
fn edit(text: &str, dice: &mut Dice) {
    let (mut playback, mut lines) = (Playback::load(text).unwrap(), text.lines().collect::<Vec<_>>());
    for _ in 0..8 {
        let mut edited = lines.clone();
        let at = dice.below(edited.len());
        let line = if dice.one_in(2) { edited.remove(at) } else { edited[at] };
        if dice.one_in(2) {
            edited.insert(dice.below(edited.len() + 1), line);
        }
        let Ok(script) = Script::parse(&edited.join("\n")) else { continue };
        lines = edited;
        playback.retarget(script);
        if dice.one_in(3) {
            let _half_played = playback.play(dice.below(40));
            continue;
        }
        let error = playback.play(usize::MAX).err();
        assert_eq!(error, Playback::load(&playback.text()).err(), "{}", playback.text());
        if error.is_none() {
            assert_as_from_scratch(&playback);
        }
    }
}

#[test]
fn retargeting_agrees_with_playing_the_edited_text() {
    each_random_run(15, |driver, dice| edit(&driver.0.text(), dice));
    for (_, text) in files("tests/fixtures", "txt") {
        (0..cases(60)).for_each(|seed| edit(&text, &mut Dice::new(seed)));
    }
}

#[test]
fn editing_a_later_line_does_not_hide_an_error() {
    let script = |last| Script::parse(&text(&format!("algorithm flooding; deliver p1 p2; {last}"))).unwrap();
    let mut playback = Playback::new(script("step"));
    let error = playback.play(usize::MAX).unwrap_err();
    assert_eq!(playback.play(usize::MAX), Err(error.clone()));
    playback.retarget(script("wave"));
    assert_eq!(playback.play(usize::MAX), Err(error));
}

#[test]
fn truncating_past_the_end_keeps_everything() {
    let mut driver = Driver::new(&format!("algorithm flooding; {PROPOSALS}; say Go; show stage; run"));
    let text = driver.0.text();
    driver.0.truncate(99);
    assert_eq!(driver.0.text(), text);
    assert_as_from_scratch(&driver.0.finished().unwrap());
}

#[test]
fn a_lenient_run_turns_what_cannot_happen_into_comments() {
    let scene = Script::parse(&text("algorithm flooding; propose p1 1; deliver p2 p1; run")).unwrap().scenes.remove(0);
    let playback = Playback::lenient(scene).finished().unwrap();
    assert_eq!(
        &*playback.last().scene().lines[2].text,
        "# skipped: deliver p2 p1 (no message is in flight from p2 to p1)"
    );
    assert_same_state(playback.last().end(), Playback::load(&playback.text()).unwrap().last().end(), "a lenient run");
}
