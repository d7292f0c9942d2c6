//! Texts and links as people really type, save and send them, and as nobody should.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use roundtable::scenario::link::Address;
use roundtable::scenario::{Command, Line, Note, Playback};
use roundtable::scene::excerpt::{Excerpt, LINES};
use roundtable::sim::Action;

use crate::driver::{Driver, files, p, refusal, text};
use crate::invariants::{check_link, check_text};
use crate::random::cases;

fn for_all<S: Strategy>(count: u32, strategy: S, check: impl Fn(S::Value)) {
    let config =
        Config { cases: cases(count), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        check(value);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn typed_files_work_like_clean_ones() {
    let clean =
        text("algorithm logged-total-order; broadcast p1 \"one two\"; partition p1 p2 | p3; order random -4; run");
    for typed in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  # why\u{b}"),
        clean.replace('\n', " // why\n// and how\n"),
        clean.replace('\n', "\n•\t"),
        clean.replace('\n', "\n  - "),
        clean.lines().zip(9..).map(|(line, number)| format!("{number}. {line}\n")).collect(),
        format!("```scenario\n{clean}```\n~~~~\n"),
        clean.replace('\n', "  # why\n\n\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(' ', "\t"),
        clean.replace(" p", " \u{200b} P").replace("run", "RUN").replace("logged", "Logged"),
        clean.replace("\"one two\"", "“one two”"),
        clean.replace("\"one two\"", "„one two\""),
        clean.replace("\"one two\"", "‘one two’"),
        clean.replace('-', "–"),
        clean.replace("p1 p2 | p3", "p1, p2|p3"),
    ] {
        assert!(
            Playback::load(&typed).unwrap().last().end() == Playback::load(&clean).unwrap().last().end(),
            "{typed:?}"
        );
    }
}

#[test]
fn an_entry_is_read_as_it_was_meant() {
    for (typed, meant) in [
        ("Zoë", "Zoë"),
        ("a#comment", "a"),
        ("\"a # b\" # comment", "a # b"),
        ("\"say \"\"hi\"\"\"", "say \"hi\""),
        ("\"a “b” c\"", "a “b” c"),
        ("'tis", "'tis"),
        ("'it's so'", "it's so"),
        ("<b>|&amp", "<b>|&amp"),
        ("//a // comment", "//a"),
        ("1.", "1."),
    ] {
        assert_eq!(
            Driver::new(&format!("algorithm total-order; broadcast p1 {typed}; run")).log(2),
            format!("p1:{meant}")
        );
    }
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    for (commands, cause) in [
        ("# nothing", "no `algorithm` line"),
        ("propose p1 1", "must come first"),
        ("algorithm floding", "did you mean `flooding`?"),
        ("algorithm non-blocking-atomic-commit; using UniformConsensus flooding", "cannot be the UniformConsensus"),
        ("algorithm 5.11", "the numbers are"),
        ("algorithm flooding; ; porpose p1 1", "did you mean `propose`?"),
        ("algorithm flooding; 2) rnu", "did you mean `run`?"),
        ("algorithm flooding; Now p1 crashes", "a caption starts with `say`"),
        ("algorithm flooding; % why", "a comment with #"),
        ("algorithm flooding; ```run", "a line of its own"),
        ("algorithm flooding; `crash p1`", "no backticks"),
        ("algorithm flooding; run\u{2029}crash p1", "U+2029 may look like a line break"),
        ("algorithm flooding; processes 13", "from 2 to 12"),
        ("algorithm flooding; algorithm hierarchical", "contradicts"),
        ("algorithm flooding; step; processes 4", "set-up lines come first"),
        ("algorithm flooding; consensus hierarchical", "what `total-order` runs on"),
        ("algorithm flooding; without sorting", "no safeguard `sorting`"),
        ("algorithm total-order; consensus leader-driven; without instance-init", "over `leader-driven`"),
        ("algorithm flooding; propose p4 1", "p1 to p3"),
        ("algorithm flooding; propose p1", "is missing"),
        ("algorithm flooding; propose p1 1,000", "plain digits"),
        ("algorithm flooding; propose p1 9223372036854775808", "64-bit"),
        ("algorithm flooding; propose p1 1 2", "one word too many"),
        ("algorithm flooding; broadcast p1 a", "use `propose`"),
        ("algorithm flooding; expect total-order holds", "unknown property"),
        ("algorithm flooding; option 1", "under an `ask`"),
        ("algorithm flooding; show stage", "under a `say`"),
        ("algorithm flooding; partition p1 | p1", "named twice"),
        ("algorithm flooding; suspect p1 p1", "cannot suspect itself"),
        ("algorithm flooding; deliver p1 p2", "no message is in flight"),
        ("algorithm flooding; propose p1 1; drop p1 p2 2", "only 1 message"),
        ("algorithm flooding; propose p1 1; partition p1; deliver p1 p2", "partition"),
        ("algorithm flooding; propose p1 1; drop p1 p2; resend p1 p2", "waiting to be sent again"),
        ("algorithm flooding; crash p1; propose p1 1", "p1 is down"),
        ("algorithm flooding; wipe p1", "p1 is up"),
        ("algorithm flooding; scene Two; algorithm hierarchical; recover p1", "p1 is up"),
        ("algorithm flooding; \u{1b}[32mrun", "colour codes"),
        ("algorithm total-order; broadcast p1 two words", "needs quotes"),
        ("algorithm total-order; broadcast p1 \"open", "never closed"),
        ("algorithm total-order; broadcast p1 \" \"", "empty"),
        ("algorithm total-order; broadcast p1 Zo\u{fffd}", "UTF-8"),
        ("algorithm total-order; read p1 from 0", "from 1"),
    ] {
        let error = refusal(&text(commands));
        assert!(error.line == Some(commands.split("; ").count()) && error.cause.contains(cause), "{commands}: {error}");
    }
}

#[test]
fn a_failed_expectation_says_what_was_found_and_the_run_goes_on() {
    let broadcasts: String = (10..40).map(|entry| format!("broadcast p1 {entry}; ")).collect();
    let script =
        format!("algorithm total-order; expect p1 log a; expect accuracy broken; {broadcasts}run; expect p1 log");
    let failures: Vec<String> = Playback::load(&text(&script)).unwrap().failures().map(|it| it.to_string()).collect();
    assert_eq!(failures[0], "line 2: expected `p1 log a`, but found `p1 log`");
    assert_eq!(failures[1], "line 3: expected `accuracy broken`, but found `accuracy kept`");
    assert!(failures[2].contains("found a log that begins `p1 log 10 11 ") && failures[2].ends_with(" 29`"));
}

#[test]
fn one_line_cannot_hide_a_second() {
    let setup = Driver::new("algorithm flooding").end().setup().clone();
    for end in ["\n", "\r", "\u{b}", "\u{2028}"] {
        assert!(Line::parse(&format!("say a{end}crash p1"), &setup).is_err());
        let pasted = Line::from(Command::Note(Note::Say(format!("a{end}crash p1").into())));
        assert_eq!(Line::parse("say a crash p1", &setup), Ok(pasted));
    }
}

#[test]
fn a_caption_ends_at_any_line_end_and_the_editor_counts_lines_alike() {
    for end in ["\n", "\r", "\r\n", "\u{b}", "\u{2028}"] {
        let typed = format!("algorithm flooding\n{}expect p1 decides 9", format!("say hello{end}").repeat(LINES));
        assert_eq!(Playback::load(&typed).unwrap().failures().next().unwrap().line, Some(LINES + 2));
        let [first, second] = [0, 1].map(|index| Excerpt::of(&typed, index, None));
        assert!(first.shown(&typed).ends_with("hello\nsay hello"));
        assert_eq!(second.shown(&typed), "say hello\nexpect p1 decides 9");
        assert_eq!(second.lines, LINES + 1..LINES + 3);
    }
}

#[test]
fn any_entry_prints_and_reads_back() {
    let setup = Driver::new("algorithm total-order").end().setup().clone();
    for_all(2_000, "[ab\"'“”‘’«#| \u{200b}é]{0,6}[a\"'”]", |entry| {
        let line = Line::from(Command::Act(Action::broadcast(p(1), &entry)));
        assert_eq!(Line::parse(&line.text, &setup), Ok(line));
    });
}

/// A sample, with pieces of other samples and odd characters written over parts of it.
fn damaged(samples: Vec<String>) -> impl Strategy<Value = String> {
    let words: Vec<String> =
        samples.iter().flat_map(|sample| sample.split_inclusive([' ', '\n'])).map(String::from).collect();
    let piece =
        prop_oneof![prop::sample::select(words), "[\"'“”#|%&=+\n\r 0-9-]{0,3}", any::<char>().prop_map(String::from)];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, piece), 0..4);
    (prop::sample::select(samples), edits).prop_map(|(sample, edits)| {
        let mut characters: Vec<char> = sample.chars().collect();
        for (place, length, piece) in edits {
            let start = place.index(characters.len() + 1);
            characters.splice(start..characters.len().min(start + length), piece.chars());
        }
        characters.into_iter().collect()
    })
}

#[test]
fn no_text_makes_the_parser_panic() {
    let samples = files("tests/stories", "txt").into_iter().chain(files("tests/fixtures", "txt"));
    for_all(4_000, damaged(samples.map(|(_, text)| text).collect()), |text| check_text(&text));
    let blocks = ["flooding", "epoch-consensus", "eager-reliable-broadcast"].map(|name| {
        let commands = "algorithm 6.1; consensus 5.7; LISTING; without sorting; broadcast p1 a; step 9; crash p1; run";
        crate::samples::scenario(commands, &roundtable::listing::library::find(name).unwrap().text())
    });
    for_all(1_000, damaged(blocks.into()), |text| check_text(&text));
    for_all(1_000, any::<String>(), |line| check_text(&format!("algorithm total-order\nexpect p1 log {line}")));
}

#[test]
fn no_link_makes_the_decoder_panic() {
    let links =
        files("tests/fixtures", "link").into_iter().map(|(_, link)| link.replace('#', "#step=2&compare=a%26b&"));
    for_all(2_000, damaged(links.collect()), |link| check_link(&link));
}

fn address() -> Address {
    let (text, compare) = (text("algorithm flooding; say 1 + 1 & é"), Some("total-order/leader-driven".into()));
    Address { text, scene: Some(1), step: Some(0), caption: Some(1), present: true, compare }
}

#[test]
fn a_link_survives_what_mail_programs_do_to_it() {
    let link = format!("roundtable.html?from=slides{}", address().fragment());
    for sent in [link.clone(), format!("{link})."), format!("{link}&utm_source=mail\n")] {
        assert_eq!(Address::parse(&sent), Ok(Some(address())));
    }
    assert_eq!(Address::parse("roundtable.html#"), Ok(None));
    assert_eq!(Address::parse("#scenario=algorithm+flooding%0Arun").unwrap().unwrap().text, "algorithm flooding\nrun");
}

#[test]
fn a_link_that_is_cut_off_anywhere_is_noticed() {
    let link = address().fragment();
    for length in 2..link.len() {
        assert!(
            Address::parse(&link[..length]).is_err_and(|error| error.cause.contains("cut off")),
            "{}",
            &link[..length]
        );
    }
    assert!(Address::parse("#scenario=algorithm%20flooding%0").is_err());
}
