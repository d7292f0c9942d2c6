//! Reads one line into a command, or says what is wrong with it and what was probably meant.

use std::num::IntErrorKind;
use std::rc::Rc;

use strum::VariantArray;

use super::lexer::{Words, false_line_end};
use super::{Command, Expectation, Fault, Note, Pace, Panel, SetupLine, Spot, Term, limits};
use crate::check::{Assumption, Property, Status};
use crate::protocol::{
    Algorithm, ConsensusKind, MAX_PROCESSES, MIN_PROCESSES, ProcessId, ProcessSet, Safeguard, Setup,
};
use crate::sim::{Action, Detection, Link, Order, Setting, Which};

type Parsed<T> = Result<T, String>;
type Reader = fn(&mut Parser) -> Parsed<Command>;

/// Each command's keyword, and how to read the rest of its line.
const COMMANDS: &[(&str, Reader)] = &[
    ("algorithm", |p| {
        p.choice("algorithm", &Algorithm::all().collect::<Vec<_>>(), |a| a.name())
            .map(|a| Command::Setup(SetupLine::Algorithm(a)))
    }),
    ("processes", |p| {
        p.number("the number of processes", MIN_PROCESSES.into(), MAX_PROCESSES.into())
            .map(|n| Command::Setup(SetupLine::Processes(n as u8)))
    }),
    ("consensus", |p| {
        p.choice("consensus", ConsensusKind::ALL, |kind| kind.name())
            .map(|kind| Command::Setup(SetupLine::Consensus(kind)))
    }),
    ("without", |p| {
        p.choice("safeguard", Safeguard::VARIANTS, |s| s.name()).map(|s| Command::Setup(SetupLine::Without(s)))
    }),
    ("propose", |p| {
        p.for_family(false, "propose", "use `broadcast`")?;
        Ok(Command::Act(Action::Propose(p.process()?, p.value()?)))
    }),
    ("broadcast", |p| {
        p.for_family(true, "broadcast", "use `propose`")?;
        let (sender, text) = (p.process()?, p.entry()?.ok_or("the text to broadcast is missing")?);
        p.words
            .is_done()
            .then_some(Command::Act(Action::Broadcast(sender, text)))
            .ok_or("an entry of several words needs quotes around it".into())
    }),
    ("read", |p| {
        p.for_family(true, "read", "it has no log")?;
        let reader = p.process()?;
        p.skip("from");
        Ok(Command::Act(Action::Read(reader, p.count("the position", 1)?.unwrap_or(1) as usize)))
    }),
    ("deliver", |p| p.message().map(|(link, which)| Command::Act(Action::Deliver(link, which)))),
    ("drop", |p| p.message().map(|(link, which)| Command::Act(Action::Drop(link, which)))),
    ("resend", |p| p.message().map(|(link, which)| Command::Act(Action::Resend(link, which)))),
    ("crash", |p| p.process().map(|id| Command::Act(Action::Crash(id)))),
    ("interrupt", |p| {
        let id = p.process()?;
        p.skip("after");
        Ok(Command::Set(Setting::Interrupt(id, p.number("the number of effects", 0, u16::MAX.into())? as u16)))
    }),
    ("recover", |p| p.process().map(|id| Command::Act(Action::Recover(id)))),
    ("wipe", |p| p.process().map(|id| Command::Act(Action::Wipe(id)))),
    ("suspect", |p| {
        Ok(Command::Act(Action::Suspect { observer: p.process()?, target: p.process()?, auto: p.skip("auto") }))
    }),
    ("restore", |p| {
        Ok(Command::Act(Action::Restore { observer: p.process()?, target: p.process()?, auto: p.skip("auto") }))
    }),
    ("slow", |p| p.process().map(|id| Command::Act(Action::Slow(id)))),
    ("release", |p| p.process().map(|id| Command::Act(Action::Release(id)))),
    ("partition", |p| p.groups().map(|groups| Command::Act(Action::Partition(groups)))),
    ("heal", |_| Ok(Command::Act(Action::Heal))),
    ("detection", |p| {
        Ok(Command::Set(Setting::Detection(if p.either("auto", "manual")? {
            Detection::Auto
        } else {
            Detection::Manual
        })))
    }),
    ("order", |p| {
        let order = if p.either("oldest", "random")? {
            Order::Oldest
        } else {
            Order::Random(p.number("the seed", i64::MIN.into(), u64::MAX.into())? as u64)
        };
        Ok(Command::Set(Setting::Order(order)))
    }),
    ("step", |p| Ok(Command::Advance(Pace::Steps(p.count("the count", 0)?.unwrap_or(1))))),
    ("wave", |p| Ok(Command::Advance(Pace::Waves(p.count("the count", 0)?.unwrap_or(1))))),
    ("round", |p| Ok(Command::Advance(Pace::Rounds(p.count("the count", 0)?.unwrap_or(1))))),
    ("run", |p| Ok(Command::Advance(Pace::Run(p.count("the count", 0)?)))),
    ("finish", |p| {
        p.for_family(true, "finish", "use `run`")?;
        Ok(Command::Advance(Pace::Finish(p.count("the instance", 1)?.ok_or("the number of the instance is missing")?)))
    }),
    ("scene", |p| Ok(Command::Scene(p.words.title().into()))),
    ("title", |p| Ok(Command::Note(Note::Title(p.words.caption().into())))),
    ("say", |p| Ok(Command::Note(Note::Say(p.words.caption().into())))),
    ("ask", |p| Ok(Command::Note(Note::Ask(p.words.caption().into())))),
    ("option", |p| Ok(Command::Note(Note::Choice { text: p.words.caption().into(), right: false }))),
    ("answer", |p| Ok(Command::Note(Note::Choice { text: p.words.caption().into(), right: true }))),
    ("show", |p| p.spots().map(|spots| Command::Note(Note::Show(spots)))),
    ("expect", |p| p.expectation().map(Command::Expect)),
    ("goal", |p| p.expectation().map(|goal| Command::Challenge(Term::Goal(goal)))),
    ("allow", |p| {
        let fault = p.choice("kind of fault", Fault::VARIANTS, |fault| fault.name())?;
        Ok(Command::Challenge(Term::Allow(fault, p.number("the number allowed", 0, 100)? as u32)))
    }),
    ("lift", |p| {
        p.choice("assumption to lift", Assumption::LIFTABLE, |a| a.name()).map(|a| Command::Challenge(Term::Lift(a)))
    }),
    ("hints", |p| p.either("on", "off").map(|on| Command::Challenge(Term::Hints(on)))),
];

/// Reads a line, which is `None` if it is blank, a comment or a code fence. `setup` is the scene's, as far as it is known.
pub(super) fn parse(line: &str, setup: Option<Setup>) -> Parsed<Option<Command>> {
    read(line, setup).map_err(|cause| false_line_end(line).unwrap_or(cause))
}

fn read(line: &str, setup: Option<Setup>) -> Parsed<Option<Command>> {
    let mut parser = Parser { words: Words::new(line), setup };
    parser.words.skip_list_marker();
    let is_keyword = |word: &str| COMMANDS.iter().any(|(keyword, _)| word.eq_ignore_ascii_case(keyword));
    if parser.words.is_done() || parser.words.fence().is_some_and(|language| !is_keyword(language)) {
        return Ok(None);
    }
    let read = parser.command();
    let before_comment = line.len() - if read.is_ok() { parser.words.remaining() } else { 0 };
    if line[..before_comment].contains(['\u{fffd}', '\0']) {
        return Err("this line is not UTF-8 text, or holds a zero byte; save the file as UTF-8".into());
    }
    if line[..before_comment].contains('\u{1b}') {
        return Err("this line holds a terminal's colour codes; save it as plain text".into());
    }
    let command = read?;
    match parser.words.word() {
        Some(extra) => Err(format!("{} is one word too many; a comment starts with #", quote(extra))),
        None => Ok(Some(command)),
    }
}

/// Checks the text of an entry, whether it comes from a line or from a form.
pub(super) fn check_entry(text: &str) -> Parsed<()> {
    if text.chars().count() > limits::ENTRY_CHARACTERS {
        Err(format!("the entry is longer than the limit of {} characters", limits::ENTRY_CHARACTERS))
    } else if text.trim().is_empty() {
        Err("the entry is empty".into())
    } else if text.contains(char::is_control) {
        Err("the entry holds a control character".into())
    } else {
        Ok(())
    }
}

struct Parser<'a> {
    words: Words<'a>,
    setup: Option<Setup>,
}

impl<'a> Parser<'a> {
    fn command(&mut self) -> Parsed<Command> {
        let typed = self.words.clone().word().unwrap_or_default();
        let (_, read) = self.choice("command", COMMANDS, |command| command.0).map_err(|with_a_guess| {
            let word: String = typed.chars().take(64).map(|c| c.to_ascii_lowercase()).collect();
            let is_near = |keyword: &str| 2 * strsim::osa_distance(keyword, &word) <= keyword.len().min(word.len());
            if typed.contains('`') {
                "a command takes no backticks, and a code fence needs a line of its own".into()
            } else if COMMANDS.iter().any(|(keyword, _)| is_near(keyword)) {
                with_a_guess
            } else {
                format!("unknown command {}; a caption starts with `say`, and a comment with #", quote(typed))
            }
        })?;
        read(self)
    }

    fn setup(&self) -> Parsed<Setup> {
        self.setup.ok_or("an `algorithm` line must come first, such as `algorithm flooding`".into())
    }

    fn for_family(&self, total_order: bool, keyword: &str, advice: &str) -> Parsed<()> {
        let algorithm = self.setup()?.algorithm;
        if algorithm.is_total_order() == total_order {
            return Ok(());
        }
        let family = if total_order { "total-order" } else { "consensus" };
        Err(format!("`{keyword}` is for {family} algorithms, and this is `{}`: {advice}", algorithm.name()))
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        self.words.word().ok_or_else(|| format!("{what} is missing"))
    }

    /// Passes over a word that is only there to read well.
    fn skip(&mut self, filler: &str) -> bool {
        let mut ahead = self.words.clone();
        let is_there = ahead.word().is_some_and(|word| word.eq_ignore_ascii_case(filler));
        if is_there {
            self.words = ahead;
        }
        is_there
    }

    fn choice<T: Copy>(&mut self, what: &str, choices: &[T], name: fn(&T) -> &'static str) -> Parsed<T> {
        self.one_of(what, &choices.iter().map(name).collect::<Vec<_>>()).map(|index| choices[index])
    }

    /// True for the first.
    fn either(&mut self, first: &str, second: &str) -> Parsed<bool> {
        self.one_of("word", &[first, second]).map(|index| index == 0)
    }

    fn one_of(&mut self, what: &str, names: &[&str]) -> Parsed<usize> {
        let Some(typed) = self.words.word() else {
            return Err(format!("the {what} is missing: one of {}", names.join(", ")));
        };
        let word: String = typed.chars().take(64).map(|c| plain_hyphen(c).to_ascii_lowercase()).collect();
        names.iter().position(|name| *name == word).ok_or_else(|| {
            let nearest = names.iter().min_by_key(|name| strsim::osa_distance(name, &word)).unwrap_or(&"");
            let others = if (2..=12).contains(&names.len()) {
                format!(" The choices are {}.", names.join(", "))
            } else {
                String::new()
            };
            format!("unknown {what} {}; did you mean `{nearest}`?{others}", quote(typed))
        })
    }

    fn number(&mut self, what: &str, least: i128, most: i128) -> Parsed<i128> {
        let typed = self.word(what)?;
        match typed.chars().map(plain_hyphen).collect::<String>().parse::<i128>() {
            Ok(number) if (least..=most).contains(&number) => Ok(number),
            Err(error) if !matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => {
                Err(format!("{what} must be a whole number in plain digits, not {}", quote(typed)))
            }
            Ok(_) | Err(_) => Err(format!("{what} must be from {least} to {most}, not {}", quote(typed))),
        }
    }

    /// A count that may be left out. No run is long enough to tell a larger one from the largest `u32`.
    fn count(&mut self, what: &str, least: i128) -> Parsed<Option<u32>> {
        self.setup()?;
        if self.words.is_done() {
            return Ok(None);
        }
        self.number(what, least, u64::MAX.into()).map(|count| Some(u32::try_from(count).unwrap_or(u32::MAX)))
    }

    fn value(&mut self) -> Parsed<i64> {
        self.number("the value (a signed 64-bit number)", i64::MIN.into(), i64::MAX.into()).map(|value| value as i64)
    }

    fn entry(&mut self) -> Parsed<Option<Rc<str>>> {
        self.words.text()?.map(|text| check_entry(&text).map(|()| text.into())).transpose()
    }

    fn next_is_process(&self) -> bool {
        self.words
            .clone()
            .word()
            .and_then(|word| word.strip_prefix(['p', 'P']))
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn process(&mut self) -> Parsed<ProcessId> {
        let count = usize::from(self.setup()?.processes);
        let typed = self.word("a process, such as p1,")?;
        match typed.trim_end_matches(',').strip_prefix(['p', 'P']).and_then(|rank| rank.parse::<usize>().ok()) {
            Some(rank) if (1..=count).contains(&rank) => Ok(ProcessId::at(rank - 1)),
            Some(_) => Err(format!("there is no {}: the processes are p1 to p{count}", quote(typed))),
            None => Err(format!("{} is not a process: the processes are p1 to p{count}", quote(typed))),
        }
    }

    fn message(&mut self) -> Parsed<(Link, Which)> {
        let link = Link { from: self.process()?, to: self.process()? };
        if link.from == link.to {
            return Err("a process's messages to itself are never in flight".into());
        }
        Ok((link, Which::Oldest(self.count("the message's place", 1)?.unwrap_or(1) as usize)))
    }

    fn groups(&mut self) -> Parsed<Vec<ProcessSet>> {
        let (mut groups, mut group, mut named) = (Vec::new(), ProcessSet::EMPTY, ProcessSet::EMPTY);
        loop {
            let p = self.process()?;
            if named.contains(p) {
                return Err(format!("{p} is named twice, and can be on only one side"));
            }
            named.insert(p);
            group.insert(p);
            if self.skip("|") || self.words.is_done() {
                groups.push(std::mem::take(&mut group));
            }
            if self.words.is_done() {
                return Ok(groups);
            }
        }
    }

    fn spots(&mut self) -> Parsed<Vec<Spot>> {
        let panels = Panel::VARIANTS.iter().map(|&panel| Spot::Panel(panel));
        let named: Vec<Spot> = panels.chain(self.verdicts()?).collect();
        let mut spots = Vec::new();
        while spots.is_empty() || !self.words.is_done() {
            spots.push(if self.next_is_process() {
                Spot::Process(self.process()?)
            } else {
                self.choice("part of the screen", &named, Spot::keyword)?
            });
        }
        Ok(spots)
    }

    /// The properties of this algorithm's family, and every assumption.
    fn verdicts(&self) -> Parsed<Vec<Spot>> {
        let properties = Property::of(self.setup()?.algorithm).iter().map(|&property| Spot::Property(property));
        Ok(properties.chain(Assumption::VARIANTS.iter().map(|&assumption| Spot::Assumption(assumption))).collect())
    }

    fn expectation(&mut self) -> Parsed<Expectation> {
        if self.next_is_process() {
            return self.outcome();
        }
        if self.skip("round") {
            return Ok(Expectation::Reaches(self.count("the round", 0)?.ok_or("the number of the round is missing")?));
        }
        match self.choice("property or assumption", &self.verdicts()?, Spot::keyword)? {
            Spot::Property(property) => {
                Ok(Expectation::Property(property, self.choice("verdict", Status::VARIANTS, |status| status.name())?))
            }
            Spot::Assumption(assumption) => {
                Ok(Expectation::Assumption { assumption, kept: self.either("kept", "broken")? })
            }
            Spot::Process(_) | Spot::Panel(_) => unreachable!("only properties and assumptions were offered"),
        }
    }

    fn outcome(&mut self) -> Parsed<Expectation> {
        let p = self.process()?;
        let keyword = self.choice("outcome", &["decides", "undecided", "log"], |name| name)?;
        self.for_family(keyword == "log", keyword, if keyword == "log" { "use `decides`" } else { "use `log`" })?;
        match keyword {
            "decides" => Ok(Expectation::Decision(p, Some(self.value()?))),
            "undecided" => Ok(Expectation::Decision(p, None)),
            _ => Ok(Expectation::Log(p, std::iter::from_fn(|| self.entry().transpose()).collect::<Parsed<_>>()?)),
        }
    }
}

/// Word processors turn a hyphen into a dash or a minus sign.
fn plain_hyphen(c: char) -> char {
    if matches!(c, '‐' | '‑' | '–' | '—' | '−') { '-' } else { c }
}

/// A user's word for an error message, cut short if it is long.
fn quote(word: &str) -> String {
    let shown: String = word.chars().take(40).filter(|c| !c.is_control()).collect();
    format!("`{shown}{}`", if word.chars().nth(40).is_some() { "…" } else { "" })
}
