use roundtable::check::{Moment, Property};
use roundtable::scenario::{Command, Cursor, History, Note, Playback, Scene, Script, authoring};
use roundtable::scene::{Chart, Frame};

use crate::{OPENING, act, history, play, scenarios, settle};

#[test]
fn a_caption_can_go_after_any_step_of_any_story_without_changing_the_run() {
    let shuffled = play(
        "algorithm leader-driven\nprocesses 4\norder random 3\npropose p2 2\npropose p3 3\npartition p1 p4\nrun\nheal\nrun\n",
    );
    for (path, playback) in scenarios().into_iter().chain([("shuffled".into(), shuffled)]) {
        let run = playback.last();
        for step in (0..=run.steps().len()).step_by(1 + run.steps().len() / 40) {
            let scene = authoring::insert(run, step, vec![Command::Note(Note::Say("here".into())).into()]);
            let captioned = play(&Script { scenes: vec![scene] }.text());
            assert_eq!(captioned.last().steps(), run.steps(), "{path}, step {step}");
            assert!(captioned.last().captions().iter().any(|caption| &*caption.text == "here" && caption.step == step));
        }
    }
}

#[test]
fn removing_a_question_takes_its_choices_and_nothing_else() {
    let playback = play(&format!("{OPENING}ask Who?\nanswer p1\noption p2\nshow p1\nround\nsay All.\nshow verdicts\n"));
    let scene = authoring::replace(playback.last().scene(), 0, Vec::new());
    let left = Playback::new(Script { scenes: vec![scene] }).text();
    assert_eq!(left, format!("{OPENING}round\nsay All.\nshow verdicts\n"));
}

#[test]
fn a_clicker_visits_every_caption_of_every_lesson_in_both_directions() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        let captions: usize = playback.runs().iter().map(|run| run.captions().len()).sum();
        let mut history = history(&playback.text());
        history.seek(Cursor::on_caption(0, 0));
        let mut visited = vec![history.cursor()];
        while let Some(next) = history.next_caption() {
            history.seek(next);
            visited.push(history.cursor());
        }
        assert_eq!(visited.iter().filter(|cursor| cursor.caption.is_some()).count(), captions, "{path}");
        while visited.pop() == Some(history.cursor())
            && let Some(previous) = history.previous_caption()
        {
            history.seek(previous);
        }
        assert_eq!(visited, [], "{path}");
    }
}

#[test]
fn acting_at_the_end_of_a_lesson_leaves_the_lesson_as_it_is() {
    let lesson = format!("{OPENING}say Look.\n");
    let mut history = history("algorithm flooding\n");
    history.open("lesson", Script::parse(&lesson).unwrap(), Cursor::END);
    settle(&mut history);
    act(&mut history, "crash p1");
    assert_eq!(history.branches()[1].text, lesson);
    assert_eq!(history.branch().origin, Some((1, Cursor { scene: 0, step: 3, caption: Some(0) })));
}

fn open_lesson(text: &str) -> History {
    let mut history = history("algorithm flooding\n");
    history.open("lesson", Script::parse(text).unwrap(), Cursor::on_caption(0, 0));
    settle(&mut history);
    history
}

#[test]
fn every_caption_is_shown_with_the_run_as_it_stood_at_its_line() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        let mut history = open_lesson(&playback.text());
        for (scene, run) in playback.runs().iter().enumerate() {
            for (index, caption) in run.captions().iter().enumerate() {
                history.seek(Cursor::on_caption(scene, index));
                let above =
                    Scene { setup: run.scene().setup.clone(), lines: run.scene().lines[..caption.line].to_vec() };
                let expected = play(&Script { scenes: vec![above] }.text());
                let chart = Chart::of(history.run());
                let shown = Frame::on_show(&history, &chart);
                let verdicts = |moment| {
                    let of = |&property| Moment::verdict(moment, property);
                    Property::of(&run.scene().setup).iter().map(of).collect::<Vec<_>>()
                };
                assert_eq!(verdicts(&shown.now), verdicts(expected.last().end()), "{path}: {}", caption.text);
            }
        }
    }
}

#[test]
fn leaving_a_lesson_at_a_caption_leaves_later_settings_behind() {
    let stuck = format!("{OPENING}detection manual\ncrash p1\nsay Stuck.\nshow p1\n");
    let mut history = open_lesson(&format!("{stuck}detection auto\nrun\n"));
    act(&mut history, "slow p2");
    assert_eq!(history.branch().text, format!("{stuck}slow p2\n"));
}

#[test]
fn a_detour_from_a_lesson_that_is_being_written_leads_back_to_its_new_captions() {
    let mut history = open_lesson(&format!("{OPENING}say Theirs.\nrun\n"));
    let scene = authoring::insert(history.run(), 3, vec![Command::Note(Note::Say("Mine.".into())).into()]);
    history.author(Script { scenes: vec![scene] }, Cursor::at(0, 3));
    settle(&mut history);
    act(&mut history, "crash p1");
    let (prepared, _) = history.branch().origin.unwrap();
    assert!(history.branches()[prepared].text.contains("say Mine."));
    assert!(!history.branches()[1].text.contains("Mine"));
}
