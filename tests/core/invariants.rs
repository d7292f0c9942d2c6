//! What must be true of any text and any link. The property tests and the fuzzers share these checks.

use roundtable::check::{Moment, Property, Status};
use roundtable::scenario::link::Address;
use roundtable::scenario::{Challenge, Command, Line, Playback, Script, SetupLine};

/// Enough to reach every rule, and few enough to try many texts.
const STEPS: usize = 2_000;

/// A text is refused at one of its lines, or else it prints, reads back and keeps the promise of the tool.
pub fn check_text(text: &str) {
    let script = match Script::parse(text) {
        Ok(script) => script,
        Err(error) => return assert!(error.line.is_some_and(|line| line <= text.len() + 1), "{error}"),
    };
    assert_eq!(Script::parse(&script.text()).as_ref(), Ok(&script));
    for scene in &script.scenes {
        for command in scene.commands() {
            if matches!(command, Command::Setup(SetupLine::Text(_))) {
                continue;
            }
            let printed = command.to_string();
            assert_eq!(Line::parse(&printed, &scene.setup).map(|line| line.command), Ok(Some(command.clone())));
        }
    }
    let mut playback = Playback::new(script);
    if playback.play(STEPS) != Ok(true) {
        return;
    }
    assert!(playback.failures().all(|failure| failure.line.is_some()));
    for run in playback.runs() {
        check_promise(run.end());
        check_promise(&run.moment_at(run.steps().len() / 2));
        if let Some(challenge) = Challenge::of(run) {
            assert_eq!(challenge.mark(run, run, run.steps().len()), challenge.standing(run, run.end()));
        }
    }
}

/// A link is refused, or else it can be written again without loss.
pub fn check_link(link: &str) {
    if let Ok(Some(address)) = Address::parse(link) {
        assert_eq!(Address::parse(&address.fragment()), Ok(Some(address)));
    }
}

/// With the library's listings and every safeguard, a broken promise has a witness and a broken assumption to blame.
pub fn check_promise(moment: &Moment) {
    if !moment.setup().without().is_empty() || moment.setup().stack.is_edited() {
        return;
    }
    for &property in Property::of(moment.setup()) {
        let verdict = moment.verdict(property);
        assert_eq!(verdict.witness.is_some(), verdict.status == Status::Violated, "{verdict:?}");
        if verdict.promised && verdict.status == Status::Violated {
            assert!(!verdict.broken.is_empty(), "nothing to blame at step {}: {verdict:?}", moment.world.steps);
        }
    }
}
