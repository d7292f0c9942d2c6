use roundtable::scenario::{Cursor, Script, Stride};

use crate::{OPENING, SPLIT, act, command, history, play, settle};

#[test]
fn strides_replay_the_recorded_future_and_make_no_branch() {
    let mut history = history(&format!("{OPENING}{SPLIT}"));
    history.seek(Cursor::at(0, 3));
    for (stride, step) in [(Stride::Step, 4), (Stride::Round, 10), (Stride::Wave, 14)] {
        assert!(history.advance(stride, true));
        settle(&mut history);
        assert_eq!(history.cursor().step, step);
    }
    assert_eq!(history.branches().len(), 1);
    assert_eq!(history.branch().text, format!("{OPENING}{SPLIT}"));
}

#[test]
fn a_wave_whose_record_stops_half_way_is_completed() {
    let mut history = history(&format!("{OPENING}step 2\n"));
    history.seek(Cursor::at(0, 3));
    history.advance(Stride::Wave, true);
    settle(&mut history);
    assert_eq!(history.run().end(), play(&format!("{OPENING}wave\n")).last().end());
}

#[test]
fn with_nothing_due_a_stride_adds_no_line() {
    let mut history = history(&format!("{OPENING}run\n"));
    assert!(!history.advance(Stride::Round, true));
    assert_eq!(history.branch().text, format!("{OPENING}run\n"));
}

#[test]
fn only_an_action_that_differs_makes_a_branch() {
    let mut history = history(&format!("{OPENING}{SPLIT}"));
    history.seek(Cursor::at(0, 3));
    act(&mut history, "slow p1");
    assert_eq!((history.branches().len(), history.cursor().step), (1, 4));

    history.seek(Cursor::at(0, 8));
    act(&mut history, "crash p2");
    assert_eq!(history.branch().text, format!("{OPENING}slow p1\nsuspect p2 p1\nsuspect p3 p1\nrun 2\ncrash p2\n"));
    assert_eq!(history.branch().origin, Some((0, Cursor::at(0, 8))));
    assert_eq!(history.branches()[0].text, format!("{OPENING}{SPLIT}"));
}

#[test]
fn going_the_same_way_again_finds_the_branch_and_its_future() {
    let mut history = history(&format!("{OPENING}run\n"));
    history.seek(Cursor::at(0, 3));
    act(&mut history, "crash p2");
    act(&mut history, "run");
    let length = history.run().steps().len();
    history.switch(0, Some(Cursor::at(0, 3))).unwrap();
    settle(&mut history);
    act(&mut history, "crash p2");
    assert_eq!((history.branches().len(), history.cursor().step, history.run().steps().len()), (2, 4, length));
}

#[test]
fn a_change_that_fails_or_is_stopped_leaves_everything_as_it_was() {
    let mut history = history(OPENING);
    history.act(vec![command(&history, "crash p1"), command(&history, "crash p1")]);
    assert_eq!(history.work(usize::MAX).unwrap_err().cause, "p1 is down");
    assert_eq!(history.run().end(), play(OPENING).last().end());

    history.advance(Stride::Round, true);
    assert_eq!(history.work(3), Ok(false));
    history.cancel();
    assert_eq!((history.playback().text(), history.run().end()), (OPENING.into(), play(OPENING).last().end()));
}

#[test]
fn saved_branches_come_back_and_removing_one_keeps_the_others_tied_to_their_root() {
    let mut old = history("algorithm total-order\n");
    old.open("second", Script::parse(&format!("{OPENING}run\n")).unwrap(), Cursor::at(0, 4));
    settle(&mut old);
    act(&mut old, "crash p3");

    let mut new = history(OPENING);
    new.restore(old.branches().to_vec(), old.current()).unwrap();
    settle(&mut new);
    assert_eq!((new.branches(), new.current()), (old.branches(), 2));
    new.set_removed(0, true);
    assert_eq!(new.origin_of(2), Some((1, Cursor::at(0, 4))));
    new.set_removed(1, true);
    assert_eq!(new.origin_of(2), None);
}

#[test]
fn restart_keeps_the_requests_or_the_challenge() {
    let mut plain = history(&format!("{OPENING}{SPLIT}"));
    plain.restart();
    settle(&mut plain);
    assert_eq!(plain.run().end(), play(OPENING).last().end());
    assert_eq!(plain.branches().len(), 2);

    let set = format!("{OPENING}goal p2 decides 2\nallow crashes 1\n");
    let mut challenge = history(&set);
    challenge.seek(Cursor::at(0, 1));
    act(&mut challenge, "crash p1");
    challenge.restart();
    settle(&mut challenge);
    assert_eq!(challenge.branch().text, set);
}
