//! Plays every story, and every scenario that the documentation prints.

use std::collections::BTreeSet;

use roundtable::check::{Property, Status};
use roundtable::scenario::{Command, Playback, Script};

use crate::driver::{files, setups};
use crate::invariants::check_promise;

fn check(name: &str, text: &str) {
    let playback = Playback::load(text).unwrap_or_else(|error| panic!("{name}: {error}\n{text}"));
    let failures: Vec<String> = playback.failures().map(|failure| failure.to_string()).collect();
    assert!(failures.is_empty(), "{name}: {failures:#?}");
    let is_claim = |command: &Command| matches!(command, Command::Expect(_) | Command::Challenge(_));
    assert!(playback.last().scene().commands().any(is_claim), "{name} claims nothing:\n{text}");
    for run in playback.runs() {
        (0..=run.steps().len()).for_each(|step| check_promise(&run.moment_at(step)));
    }
}

#[test]
fn every_story_passes() {
    let stories = files("tests/stories", "txt");
    assert!(!stories.is_empty());
    stories.iter().for_each(|(path, text)| check(&path.display().to_string(), text));
}

#[test]
fn every_scenario_in_the_docs_passes() {
    let pages = files("docs", "md");
    let is_reference = |path: &str| path.ends_with("scenarios.md") || path.contains("algorithms");
    for (path, page) in &pages {
        let blocks: Vec<&str> =
            page.split("```scenario\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        let name = path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display().to_string();
        assert!(!is_reference(&name) || !blocks.is_empty(), "{name} has no scenario to try");
        blocks.iter().for_each(|text| check(&name, text));
    }
}

#[test]
fn each_safeguard_has_a_story_that_fails_without_it_and_only_then() {
    let broken_promises = |playback: &Playback| {
        let end = playback.last().end();
        let verdicts = Property::of(end.setup()).iter().map(|&property| end.verdict(property));
        verdicts
            .filter(|verdict| verdict.promised && verdict.status == Status::Violated && verdict.broken.is_empty())
            .count()
    };
    let stories = files("tests/stories", "txt");
    let safeguards: BTreeSet<_> = setups().flat_map(|setup| setup.stack.safeguards()).collect();
    assert_eq!(safeguards.len(), 7);
    for safeguard in safeguards {
        let line = format!("without {safeguard}");
        let name = format!("without-{safeguard}.txt");
        let (_, text) = stories.iter().find(|(path, _)| path.to_string_lossy().ends_with(&name)).expect(&name);
        assert!(broken_promises(&Playback::load(text).unwrap()) > 0, "{line}");
        let guarded = Script::parse(&text.replace(&line, "")).unwrap().scenes.remove(0);
        assert_eq!(broken_promises(&Playback::lenient(guarded).finished().unwrap()), 0, "{line}");
    }
}
