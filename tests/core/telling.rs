//! Whatever happens in a run, it can be told and drawn, and the words make sense.

use roundtable::scene::export::Picture;
use roundtable::scene::standstill::standstill;
use roundtable::scene::text::plain;
use roundtable::scene::{Chart, Frame, disk, inspector, logs, sentence, verdicts};

use crate::course::course;
use crate::driver::setups;
use crate::random;

const NONSENSE: [&str; 6] = ["from nobody", "without nobody", "with nobody back", " 0 more", "  ", " ,"];

#[test]
fn every_step_of_a_random_run_is_told_in_words_that_make_sense() {
    for (stack, seed) in random::seeded(setups(), 12).chain(random::seeded(course(), 4)) {
        let safeguard = stack.stack.safeguards().into_iter().nth(seed as usize % 4);
        let setup = random::setup(&safeguard.map_or(stack.clone(), |name| stack.toggled(&name).unwrap()), seed);
        let driver = random::run(setup.clone(), seed);
        let chart = Chart::of(driver.run());
        for frame in std::iter::successors(Some(Frame::at(driver.run(), &chart, 0)), Frame::next).take(400) {
            let mut words = vec![sentence::tell(&frame)];
            words.extend(standstill(&frame));
            words.extend(verdicts::properties(&frame).into_iter().flat_map(|row| row.findings).map(|found| found.text));
            if let Some(p) = frame.step().and_then(|step| step.actor()) {
                words.extend(inspector::inspect(&frame, p, None).waiting.map(|need| format!("for {need}")));
                words.push(disk::view(&frame, p, disk::FEW).memory);
            }
            for text in words.iter().map(|text| plain(text)) {
                assert!(
                    !NONSENSE.iter().any(|bad| text.contains(bad)),
                    "{text}\nstep {}:\n{}",
                    frame.number(),
                    driver.0.text()
                );
            }
            if frame.number() % 16 == 0 {
                assert_eq!(logs::table(&frame, None, 8).rows.len(), usize::from(setup.processes));
                assert!(!Picture::Stage.render(&frame, &Default::default()).contains("NaN"));
            }
        }
    }
}
