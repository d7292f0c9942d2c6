//! Reads one line into a command, or says what is wrong with it and what was probably meant.

use std::cmp::Ordering;
use std::num::IntErrorKind;
use std::rc::Rc;

use strum::VariantArray;

use super::lexer::{Words, false_line_end, is_letter};
use super::{
    Clause, Command, Counter, Expectation, Fact, Fault, Note, Pace, Panel, SetupLine, Spot, Task, Term, layers, limits,
};
use crate::check::{Assumption, Status};
use crate::interface::{self, ABORT, Argument, COMMIT, FAILED, GroupView, Interface, Request, View};
use crate::listing::Stack;
use crate::listing::library::{self, Shelved};
use crate::listing::signatures::{self, Kind};
use crate::model::{MAX_PROCESSES, MIN_PROCESSES, ProcessId, ProcessSet, Value};
use crate::sim::{Action, CONSENSUS, Detection, Link, Order, Setting, Setup, Which, choices_for};

pub(super) const NO_ALGORITHM: &str = "an `algorithm` line must come first, such as `algorithm flooding`";

/// What the lines after the set-up need to know of it.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub processes: u8,
    pub interface: &'static dyn Interface,
    pub name: &'a str,
    /// Without one, any name may be a layer's.
    pub stack: Option<&'a Stack>,
}

impl<'a> Context<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        Self { processes: setup.processes, interface: setup.interface(), name: setup.name(), stack: Some(&setup.stack) }
    }
}

type Parsed<T> = Result<T, String>;
type Reader = fn(&mut Parser) -> Parsed<Command>;

/// Each command's keyword, and how to read the rest of its line. The interfaces have those of the requests.
const COMMANDS: &[(&str, Reader)] = &[
    ("algorithm", |p| {
        let offered = library::ALL.iter().filter(|shelved| shelved.is_algorithm);
        let named = p.words.clone().word().and_then(|word| library::find(&plain(word)));
        let choices: Vec<_> = named.map_or_else(|| offered.collect(), |named| vec![named]);
        p.module("algorithm", &choices).map(|top| Command::Setup(SetupLine::Algorithm(top)))
    }),
    ("processes", |p| {
        p.number("the number of processes", MIN_PROCESSES.into(), MAX_PROCESSES.into())
            .map(|n| Command::Setup(SetupLine::Processes(n as u8)))
    }),
    ("consensus", |p| {
        let choices: Vec<_> = choices_for(CONSENSUS).collect();
        p.module("consensus", &choices).map(|module| Command::Setup(SetupLine::Consensus(module)))
    }),
    ("without", |p| p.word("the safeguard").map(|name| Command::Setup(SetupLine::Without(plain(name).into())))),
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
        p.for_view(View::Log, "finish", "use `run`")?;
        Ok(Command::Advance(Pace::Finish(p.count("the instance", 1)?.ok_or("the number of the instance is missing")?)))
    }),
    ("scene", |p| Ok(Command::Scene(p.words.title().into()))),
    ("title", |p| Ok(Command::Note(Note::Title(p.words.caption().into())))),
    ("say", |p| Ok(Command::Note(Note::Say(p.words.caption().into())))),
    ("ask", |p| Ok(Command::Note(Note::Ask(p.words.caption().into())))),
    ("option", |p| Ok(Command::Note(Note::Choice { text: p.words.caption().into(), right: false }))),
    ("answer", |p| Ok(Command::Note(Note::Choice { text: p.words.caption().into(), right: true }))),
    ("show", |p| p.spots().map(|spots| Command::Note(Note::Show(spots)))),
    ("panels", |p| p.panels().map(|panels| Command::Note(Note::Panels(panels)))),
    ("layer", |p| p.layer().map(|name| Command::Note(Note::Layer(name.into())))),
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
    ("using", |p| p.using().map(Command::Setup)),
    ("listing", |_| Ok(Command::Setup(SetupLine::Listing))),
    ("end", |p| p.one_of("word", &["listing"]).map(|_| Command::Setup(SetupLine::EndListing))),
    ("exercise", |p| clause(Clause::Task(p.choice("kind of exercise", Task::VARIANTS, |task| task.into())?))),
    ("require", |p| clause(Clause::Require(p.choice("property", p.setup()?.interface.properties(), |it| it.name())?))),
    ("cost", |p| {
        let counter = p.choice("kind of cost", &[Counter::Messages, Counter::Steps], |it| it.into())?;
        clause(Clause::Cost(counter, p.number("the most that is allowed", 0, u32::MAX.into())? as u32))
    }),
    ("lock", |p| {
        let first = p.number("the first line (as in `lock 3 to 8`)", 1, u32::MAX.into())?;
        let last = if p.skip("to") { p.number("the last line", first, u32::MAX.into())? } else { first };
        clause(Clause::Lock(first as u32, last as u32))
    }),
    ("probes", |p| clause(Clause::Probes(p.either("on", "off")?))),
    ("effort", |p| clause(Clause::Effort(p.number("the effort", 1, 100)? as u32))),
    ("seed", |p| clause(Clause::Seed(p.number("the seed", 0, u64::MAX.into())? as u64))),
    ("student", |p| clause(Clause::Student(p.words.caption().into()))),
    ("claim", |p| p.one_of("claim", &["correct"]).map(|_| Command::Note(Note::Claim))),
    ("later", |p| {
        let requests = &keywords()[COMMANDS.len()..];
        let keyword = p.choice("request", requests, |keyword| keyword)?;
        p.request(keyword).map(|(id, request)| Command::Set(Setting::Later(id, request)))
    }),
];

fn clause(clause: Clause) -> Parsed<Command> {
    Ok(Command::Challenge(Term::Exercise(clause)))
}

/// What an `expect` line can say of a process, and for which kind of outcome.
const OUTCOMES: &[(&str, View)] = &[
    ("decides", View::Decision),
    ("undecided", View::Decision),
    ("log", View::Log),
    ("reads", View::Operations),
    ("view", View::Membership),
];

/// What it can say of a process of any algorithm.
const STATES: &[&str] = &["crashed", "up", "suspects", "does", "has"];

/// A code fence may name these as its language, where any other keyword after it is a command on the wrong line.
const ALSO_LANGUAGES: &[&str] = &[
    "using", "listing", "end", "panels", "layer", "later", "write", "exercise", "require", "cost", "lock", "probes",
    "effort", "seed", "student", "claim",
];

fn keywords() -> Vec<&'static str> {
    let mut all: Vec<&str> = COMMANDS.iter().map(|command| command.0).collect();
    for verb in interface::ALL.iter().flat_map(|interface| interface.verbs()) {
        if !all.contains(&verb.keyword) {
            all.push(verb.keyword);
        }
    }
    all
}

/// Reads a line, which is `None` if it is blank, a comment or a code fence. `setup` is the scene's, as far as it is known.
pub(super) fn parse(line: &str, setup: Option<Context>) -> Parsed<Option<Command>> {
    read(line, setup).map_err(|cause| false_line_end(line).unwrap_or(cause))
}

/// Whether the line can only be read once the set-up is known.
pub(super) fn needs_a_setup(line: &str) -> bool {
    read(line, None).is_err_and(|cause| cause == NO_ALGORITHM)
}

/// Reads a line after `listing`, where all but `end listing` is the listing's own text.
pub(super) fn in_listing(line: &str) -> SetupLine {
    let mut parser = Parser { words: Words::new(line), setup: None };
    parser.words.skip_list_marker();
    let is_end = parser.skip("end") && parser.skip("listing") && parser.words.is_done();
    if is_end { SetupLine::EndListing } else { SetupLine::Text(line.into()) }
}

/// Reads what a user proposes: a whole number, or a word.
pub fn parse_value(text: &str) -> Parsed<Value> {
    let mut parser = Parser { words: Words::new(text), setup: None };
    let value = parser.value()?;
    if parser.words.caption().is_empty() { Ok(value) } else { Err("the value must be one number or one word".into()) }
}

fn read(line: &str, setup: Option<Context>) -> Parsed<Option<Command>> {
    let mut parser = Parser { words: Words::new(line), setup };
    parser.words.skip_list_marker();
    let is_keyword = |word: &str| {
        keywords().iter().any(|keyword| word.eq_ignore_ascii_case(keyword) && !ALSO_LANGUAGES.contains(keyword))
    };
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
    setup: Option<Context<'a>>,
}

impl<'a> Parser<'a> {
    fn command(&mut self) -> Parsed<Command> {
        let typed = self.words.clone().word().unwrap_or_default();
        let keywords = keywords();
        let index = self.one_of("command", &keywords).map_err(|with_a_guess| {
            let word: String = typed.chars().take(64).map(|c| c.to_ascii_lowercase()).collect();
            let is_near = |keyword: &str| 2 * strsim::osa_distance(keyword, &word) <= keyword.len().min(word.len());
            if typed.contains('`') {
                "a command takes no backticks, and a code fence needs a line of its own".into()
            } else if keywords.iter().any(|keyword| is_near(keyword)) {
                with_a_guess
            } else {
                format!("unknown command {}; a caption starts with `say`, and a comment with #", quote(typed))
            }
        })?;
        match COMMANDS.get(index) {
            Some((_, read)) => read(self),
            None => self.request(keywords[index]).map(|(p, request)| Command::Act(Action::Request(p, request))),
        }
    }

    fn setup(&self) -> Parsed<Context<'a>> {
        self.setup.ok_or_else(|| NO_ALGORITHM.into())
    }

    fn for_view(&self, view: View, keyword: &str, advice: &str) -> Parsed<()> {
        if self.setup()?.interface.view() == view {
            return Ok(());
        }
        Err(self.misplaced(keyword, &|interface| interface.view() == view, advice)?)
    }

    /// Says which interfaces a keyword is for.
    fn misplaced(&self, keyword: &str, has_it: &dyn Fn(&dyn Interface) -> bool, advice: &str) -> Parsed<String> {
        let owners: Vec<&str> = interface::ALL.iter().filter(|it| has_it(**it)).map(|it| it.name()).collect();
        let (owners, name) = (owners.join(" or "), self.setup()?.name);
        Ok(format!("`{keyword}` is for {owners} algorithms, and this is `{name}`: {advice}"))
    }

    fn request(&mut self, keyword: &str) -> Parsed<(ProcessId, Request)> {
        let find = |interface: &dyn Interface| interface.verbs().iter().copied().find(|verb| verb.keyword == keyword);
        let interface = self.setup()?.interface;
        let Some(verb) = find(interface) else {
            let advice = format!("use `{}`", interface.verbs().first().map_or("run", |verb| verb.keyword));
            return Err(self.misplaced(keyword, &|other| find(other).is_some(), &advice)?);
        };
        let p = self.process()?;
        let value = match verb.argument {
            Argument::Value => self.value()?,
            Argument::Text => {
                let text = self.entry()?.ok_or_else(|| format!("the text to {keyword} is missing"))?;
                if !self.words.is_done() {
                    return Err("an entry of several words needs quotes around it".into());
                }
                Value::Word(text)
            }
            Argument::Position => {
                self.skip("from");
                Value::Number(self.count("the position", 1)?.unwrap_or(1).into())
            }
            Argument::Vote => self.vote()?,
            Argument::Nothing => Value::Nil,
        };
        let request = Request { verb, value };
        match interface.refuses(p, &request) {
            Some(cause) => Err(cause.into()),
            None => Ok((p, request)),
        }
    }

    fn vote(&mut self) -> Parsed<Value> {
        self.one_of("vote", &["commit", "abort"]).map(|index| Value::word([COMMIT, ABORT][index]))
    }

    /// One of these, by its name or by its number in the book.
    fn module(&mut self, what: &str, choices: &[&'static Shelved]) -> Parsed<&'static Shelved> {
        if let Some(&numbered) = choices.iter().find(|shelved| self.skip(shelved.number)) {
            return Ok(numbered);
        }
        match self.words.clone().word() {
            Some(typed) if typed.chars().all(|c| c.is_ascii_digit() || c == '.') => {
                let numbers: Vec<&str> = choices.iter().map(|it| it.number).filter(|it| !it.is_empty()).collect();
                Err(format!("unknown {what} {}; the numbers are {}", quote(typed), numbers.join(", ")))
            }
            Some(typed) if library::find(typed).is_some_and(|known| !choices.contains(&known)) => {
                let names: Vec<&str> = choices.iter().map(|it| it.name).collect();
                Err(format!("{} cannot be the {what} here; the choices are {}", quote(typed), names.join(", ")))
            }
            _ => self.choice(what, choices, |shelved| shelved.name),
        }
    }

    /// The interface's name may have spaces in it, as in `(1, N)-AtomicRegister`, so the module's is the last word.
    fn using(&mut self) -> Parsed<SetupLine> {
        let mut typed = self.word("the interface")?.to_owned();
        let is_last = |mut ahead: Words| ahead.word().is_none() || ahead.is_done();
        while !is_last(self.words.clone()) {
            typed += self.word("the module")?;
        }
        let key = signatures::key(&plain(&typed));
        let distance = |it: &&signatures::Signature| strsim::osa_distance(&signatures::key(it.name), &key);
        let nearest = signatures::ALL.iter().min_by_key(distance).ok_or("there are no interfaces")?;
        let (interface, choices) = (nearest.name, choices_for(nearest.name).collect::<Vec<_>>());
        if distance(&nearest) > 0 {
            Err(format!("unknown interface {}; did you mean `{interface}`?", quote(&typed)))
        } else if matches!(nearest.kind, Kind::BuiltIn(_)) {
            Err(format!("{interface} is built in, so there is nothing to choose"))
        } else {
            Ok(SetupLine::Using(interface, self.module(interface, &choices)?))
        }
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
        let word = plain(typed);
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

    /// What starts with a letter is a word, and anything else must be a number.
    fn value(&mut self) -> Parsed<Value> {
        let Some(word) = self.words.clone().word().filter(|word| word.starts_with(is_letter)) else {
            let number =
                self.number("the value (a signed 64-bit number, or a word)", i64::MIN.into(), i64::MAX.into())?;
            return Ok(Value::Number(number as i64));
        };
        if self.next_is_process() && word[1..].bytes().all(|byte| byte.is_ascii_digit()) {
            Err(format!("the value must be a number or a word, and {} is a process", quote(word)))
        } else if !word.chars().all(|c| is_letter(c) || c.is_ascii_digit() || matches!(c, '-' | '_')) {
            Err(format!("a word has only letters, digits, - and _, unlike {}", quote(word)))
        } else if word.chars().count() > limits::ENTRY_CHARACTERS {
            Err(format!("the word is longer than the limit of {} characters", limits::ENTRY_CHARACTERS))
        } else {
            self.word("the value").map(Value::word)
        }
    }

    /// A listing can decide what nobody could propose. That is written as it is shown, between quotes.
    fn decision(&mut self) -> Parsed<Value> {
        match self.setup()?.interface.verbs().first().map(|verb| verb.argument) {
            _ if self.skip("⊥") => Ok(Value::Nil),
            _ if self.words.is_at_a_quote() => Ok(Value::word(&self.words.text()?.unwrap_or_default())),
            Some(Argument::Vote) if self.skip(COMMIT) => Ok(Value::word(COMMIT)),
            Some(Argument::Vote) if self.skip(ABORT) => Ok(Value::word(ABORT)),
            Some(Argument::Text) if self.skip("△") => Ok(Value::word(FAILED)),
            Some(Argument::Text) => self.entry()?.map(Value::Word).ok_or("the text is missing".into()),
            _ => self.value(),
        }
    }

    fn reads(&mut self) -> Parsed<Vec<Value>> {
        let mut values = Vec::new();
        while !self.words.is_done() {
            values.push(if self.skip("nil") { Value::Nil } else { self.decision()? });
        }
        Ok(values)
    }

    fn view(&mut self) -> Parsed<Option<GroupView>> {
        if self.words.is_done() {
            return Ok(None);
        }
        let id = self.number("the view's number", i64::MIN.into(), i64::MAX.into())? as i64;
        let members = std::iter::from_fn(|| (!self.words.is_done()).then(|| self.process())).collect::<Parsed<_>>()?;
        Ok(Some(GroupView { id, members }))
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

    fn panels(&mut self) -> Parsed<Vec<Panel>> {
        let mut panels = Vec::new();
        if !self.skip("auto") {
            while panels.is_empty() || !self.words.is_done() {
                panels.push(self.choice("panel", Panel::VARIANTS, |panel| panel.into())?);
            }
        }
        Ok(panels)
    }

    /// An interface's name may have spaces in it.
    fn layer(&mut self) -> Parsed<String> {
        let stack = self.setup()?.stack;
        let name = self.rest();
        stack.map_or(Ok(0), |stack| layers::named(stack, &name)).map(|_| name)
    }

    /// All the words before any comment.
    fn rest(&mut self) -> String {
        std::iter::from_fn(|| self.words.word()).collect::<Vec<_>>().join(" ")
    }

    /// The properties of this algorithm's family, and every assumption.
    fn verdicts(&self) -> Parsed<Vec<Spot>> {
        let properties = self.setup()?.interface.properties().iter().map(|&property| Spot::Property(property));
        Ok(properties.chain(Assumption::VARIANTS.iter().map(|&assumption| Spot::Assumption(assumption))).collect())
    }

    fn expectation(&mut self) -> Parsed<Expectation> {
        if self.next_is_process() {
            return self.outcome();
        }
        if self.skip("round") {
            return Ok(Expectation::Reaches(self.count("the round", 0)?.ok_or("the number of the round is missing")?));
        }
        if let Some(counter) = [Counter::Messages, Counter::Steps].into_iter().find(|&it| self.skip(it.into())) {
            let side = match self.skip("at") {
                true if self.either("least", "most")? => Ordering::Greater,
                true => Ordering::Less,
                false => Ordering::Equal,
            };
            let bound = self.count("the count", 0)?.ok_or("the count is missing, as in `messages at most 12`")?;
            return Ok(Expectation::Cost(counter, side, bound));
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
        let keywords: Vec<&str> = OUTCOMES.iter().map(|outcome| outcome.0).chain(STATES.iter().copied()).collect();
        let index = self.one_of("outcome", &keywords)?;
        let Some(&(keyword, view)) = OUTCOMES.get(index) else { return self.state(p, keywords[index]) };
        let own = self.setup()?.interface.view();
        let advice = OUTCOMES.iter().find(|outcome| outcome.1 == own).map_or("", |outcome| outcome.0);
        self.for_view(view, keyword, &format!("use `{advice}`"))?;
        match keyword {
            "reads" => Ok(Expectation::Reads(p, self.reads()?)),
            "view" => Ok(Expectation::View(p, self.view()?)),
            "decides" => Ok(Expectation::Decision(p, Some(self.decision()?))),
            "undecided" => Ok(Expectation::Decision(p, None)),
            _ => Ok(Expectation::Log(p, std::iter::from_fn(|| self.entry().transpose()).collect::<Parsed<_>>()?)),
        }
    }

    fn state(&mut self, p: ProcessId, keyword: &str) -> Parsed<Expectation> {
        let fact = match keyword {
            "crashed" | "up" => return Ok(Expectation::Up(p, keyword == "up")),
            "has" => Fact::about_a_variable(&self.rest(), self.setup()?.stack)?,
            "does" if !(self.skip("not") && self.skip("suspect")) => {
                return Err("`does` is only for `does not suspect`".into());
            }
            _ => match self.process()? {
                target if target == p => return Err("nobody suspects itself".into()),
                target => Fact::Suspects(target, keyword == "suspects"),
            },
        };
        Ok(Expectation::Inside(p, fact))
    }
}

/// A name as it is compared.
pub(super) fn plain(typed: &str) -> String {
    typed.chars().take(64).map(|c| plain_hyphen(c).to_ascii_lowercase()).collect()
}

/// Word processors turn a hyphen into a dash or a minus sign.
fn plain_hyphen(c: char) -> char {
    if matches!(c, '‐' | '‑' | '–' | '—' | '−') { '-' } else { c }
}

/// A user's word for an error message, cut short if it is long.
pub(super) fn quote(word: &str) -> String {
    let shown: String = word.chars().take(40).filter(|c| !c.is_control()).collect();
    format!("`{shown}{}`", if word.chars().nth(40).is_some() { "…" } else { "" })
}
