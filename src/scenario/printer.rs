//! Writes commands as the lines that read back to them.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};

use super::lexer::needs_quotes;
use super::{Command, Expectation, Note, Pace, RemarkKind, SetupLine, Spot, Term, limits};
use crate::interface::{Argument, Request};
use crate::model::{ProcessId, ProcessSet, Value};
use crate::sim::{Action, CONSENSUS, Detection, Link, Order, Setting, Setup, Which};

/// The commands that set a scene up, one for each line.
pub fn setup_lines(setup: &Setup) -> Vec<Command> {
    let recipe = &setup.stack.recipe;
    let mut lines = Vec::from_iter(recipe.algorithm.map(SetupLine::Algorithm));
    let is_used = setup.stack.layers.iter().flat_map(|it| &it.listing.uses).any(|it| &*it.interface.key == "consensus");
    let usual = setup.algorithm().and_then(|algorithm| algorithm.consensus).filter(|_| is_used);
    let chosen = recipe.using.iter().find(|using| using.0 == CONSENSUS).map(|using| using.1);
    lines.extend(chosen.or(usual).map(SetupLine::Consensus));
    lines.extend(
        recipe.using.iter().filter(|using| using.0 != CONSENSUS).map(|using| SetupLine::Using(using.0, using.1)),
    );
    lines.push(SetupLine::Processes(setup.processes));
    lines.extend(recipe.without.iter().cloned().map(SetupLine::Without));
    for text in &recipe.listings {
        lines.push(SetupLine::Listing);
        lines.extend(text.lines().map(|line| SetupLine::Text(line.into())));
        lines.push(SetupLine::EndListing);
    }
    lines.into_iter().map(Command::Setup).collect()
}

impl Display for Command {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scene(title) => write!(f, "scene {title}"),
            Self::Setup(SetupLine::Algorithm(algorithm)) => write!(f, "algorithm {}", algorithm.name),
            Self::Setup(SetupLine::Processes(count)) => write!(f, "processes {count}"),
            Self::Setup(SetupLine::Consensus(kind)) => write!(f, "consensus {}", kind.name),
            Self::Setup(SetupLine::Using(interface, module)) => write!(f, "using {interface} {}", module.name),
            Self::Setup(SetupLine::Without(safeguard)) => write!(f, "without {safeguard}"),
            Self::Setup(SetupLine::Listing) => f.write_str("listing"),
            Self::Setup(SetupLine::Text(text)) => f.write_str(text),
            Self::Setup(SetupLine::EndListing) => f.write_str("end listing"),
            Self::Act(action) => write_action(f, action),
            Self::Set(Setting::Detection(Detection::Auto)) => f.write_str("detection auto"),
            Self::Set(Setting::Detection(Detection::Manual)) => f.write_str("detection manual"),
            Self::Set(Setting::Order(Order::Oldest)) => f.write_str("order oldest"),
            Self::Set(Setting::Order(Order::Random(seed))) => write!(f, "order random {seed}"),
            Self::Set(Setting::Interrupt(p, effects)) => write!(f, "interrupt {p} after {effects}"),
            Self::Set(Setting::Later(p, request)) => f.write_str("later ").and_then(|()| write_request(f, *p, request)),
            Self::Advance(Pace::Steps(count)) => write!(f, "step{}", UnlessOne(*count as usize)),
            Self::Advance(Pace::Waves(count)) => write!(f, "wave{}", UnlessOne(*count as usize)),
            Self::Advance(Pace::Rounds(count)) => write!(f, "round{}", UnlessOne(*count as usize)),
            Self::Advance(Pace::Run(None)) => f.write_str("run"),
            Self::Advance(Pace::Run(Some(steps))) => write!(f, "run {steps}"),
            Self::Advance(Pace::Finish(instance)) => write!(f, "finish {instance}"),
            Self::Expect(expectation) => write!(f, "expect {expectation}"),
            Self::Note(Note::Title(text)) => write!(f, "title {text}"),
            Self::Note(Note::Say(text)) => write!(f, "say {text}"),
            Self::Note(Note::Ask(text)) => write!(f, "ask {text}"),
            Self::Note(Note::Choice { text, right }) => {
                write!(f, "{} {text}", if *right { "answer" } else { "option" })
            }
            Self::Note(Note::Show(spots)) => {
                f.write_str("show").and_then(|()| spots.iter().try_for_each(|spot| write!(f, " {spot}")))
            }
            Self::Note(Note::Panels(panels)) if panels.is_empty() => f.write_str("panels auto"),
            Self::Note(Note::Panels(panels)) => {
                f.write_str("panels").and_then(|()| panels.iter().try_for_each(|&it| write!(f, " {}", Spot::Panel(it))))
            }
            Self::Note(Note::Layer(name)) => write!(f, "layer {name}"),
            Self::Note(Note::Claim) => f.write_str("claim correct"),
            Self::Challenge(Term::Exercise(clause)) => clause.fmt(f),
            Self::Challenge(Term::Goal(goal)) => write!(f, "goal {goal}"),
            Self::Challenge(Term::Allow(fault, count)) => write!(f, "allow {} {count}", fault.name()),
            Self::Challenge(Term::Lift(assumption)) => write!(f, "lift {}", assumption.name()),
            Self::Challenge(Term::Hints(on)) => write!(f, "hints {}", if *on { "on" } else { "off" }),
        }
    }
}

/// A message must be picked by age: see [`World::spell`](crate::sim::World::spell).
fn write_action(f: &mut Formatter<'_>, action: &Action) -> fmt::Result {
    let mut on_message = |keyword: &str, Link { from, to }: Link, which: Which| {
        let Which::Oldest(nth) = which else { unreachable!("an action is spelled before it is printed") };
        write!(f, "{keyword} {from} {to}{}", UnlessOne(nth))
    };
    match *action {
        Action::Deliver(link, which) => on_message("deliver", link, which),
        Action::Drop(link, which) => on_message("drop", link, which),
        Action::Resend(link, which) => on_message("resend", link, which),
        Action::Start(p) => write!(f, "# {p} starts"),
        Action::Request(p, ref request) => write_request(f, p, request),
        Action::Crash(p) => write!(f, "crash {p}"),
        Action::Recover(p) => write!(f, "recover {p}"),
        Action::Wipe(p) => write!(f, "wipe {p}"),
        Action::Suspect { observer, target, auto } => {
            write!(f, "suspect {observer} {target}{}", if auto { " auto" } else { "" })
        }
        Action::Restore { observer, target, auto } => {
            write!(f, "restore {observer} {target}{}", if auto { " auto" } else { "" })
        }
        Action::Slow(p) => write!(f, "slow {p}"),
        Action::Release(p) => write!(f, "release {p}"),
        Action::Partition(ref groups) => {
            let names = |group: &ProcessSet| group.iter().map(|p| p.to_string()).collect::<Vec<_>>().join(" ");
            write!(f, "partition {}", groups.iter().map(names).collect::<Vec<_>>().join(" | "))
        }
        Action::Heal => f.write_str("heal"),
    }
}

fn write_request(f: &mut Formatter<'_>, p: ProcessId, Request { verb, value }: &Request) -> fmt::Result {
    write!(f, "{} {p}", verb.keyword)?;
    match verb.argument {
        Argument::Value | Argument::Text => write!(f, " {}", Quoted(&value.to_string())),
        Argument::Position => write!(f, " from {value}"),
        Argument::Vote => write!(f, " {}", value.to_string().to_ascii_lowercase()),
        Argument::Nothing => Ok(()),
    }
}

/// A decision, or what a read returned. One that nobody could have typed is written as it is shown, between quotes.
struct Outcome<'a>(&'a Value);

impl Display for Outcome<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.to_string() {
            text if *self.0 == Value::Nil || super::parse_value(&text).is_ok() => f.write_str(&text),
            text => write!(f, "\"{}\"", text.replace('"', "\"\"")),
        }
    }
}

impl Display for Expectation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Decision(p, Some(value)) => write!(f, "{p} decides {}", Outcome(value)),
            Self::Reads(p, values) => {
                write!(f, "{p} reads")?;
                values.iter().try_for_each(|value| match value {
                    Value::Nil => f.write_str(" nil"),
                    Value::Word(word) if word.eq_ignore_ascii_case("nil") => write!(f, " \"{word}\""),
                    _ => write!(f, " {}", Outcome(value)),
                })
            }
            Self::View(p, None) => write!(f, "{p} view"),
            Self::View(p, Some(view)) => {
                write!(f, "{p} view {}", view.id).and_then(|()| view.members.iter().try_for_each(|q| write!(f, " {q}")))
            }
            Self::Decision(p, None) => write!(f, "{p} undecided"),
            Self::Log(p, texts) => {
                write!(f, "{p} log").and_then(|()| texts.iter().try_for_each(|text| write!(f, " {}", Quoted(text))))
            }
            Self::Property(property, status) => write!(f, "{} {}", property.name(), status.name()),
            Self::AnyViolated(properties) => {
                write!(f, "{} violated", properties.iter().map(|it| it.name()).collect::<Vec<_>>().join(" or "))
            }
            Self::Assumption { assumption, kept } => {
                write!(f, "{} {}", assumption.name(), if *kept { "kept" } else { "broken" })
            }
            Self::Reaches(round) => write!(f, "round {round}"),
            Self::Up(p, is_up) => write!(f, "{p} {}", if *is_up { "up" } else { "crashed" }),
            Self::Inside(p, fact) => write!(f, "{p} {fact}"),
            Self::Cost(counter, side, bound) => {
                let side = match side {
                    Ordering::Less => "at most ",
                    Ordering::Equal => "",
                    Ordering::Greater => "at least ",
                };
                write!(f, "{} {side}{bound}", <&str>::from(counter))
            }
        }
    }
}

impl Spot {
    /// Its name in a `show` line. A process has none but its own.
    pub(super) fn keyword(&self) -> &'static str {
        match *self {
            Self::Process(_) => "",
            Self::Panel(panel) => panel.into(),
            Self::Property(property) => property.name(),
            Self::Assumption(assumption) => assumption.name(),
        }
    }
}

impl Display for Spot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Self::Process(p) = self { p.fmt(f) } else { f.write_str(self.keyword()) }
    }
}

struct UnlessOne(usize);

impl Display for UnlessOne {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0 == 1 { Ok(()) } else { write!(f, " {}", self.0) }
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if needs_quotes(self.0) { write!(f, "\"{}\"", self.0.replace('"', "\"\"")) } else { f.write_str(self.0) }
    }
}

impl Display for RemarkKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failed {
                expected: expected @ Expectation::Log(_, claimed),
                actual: actual @ Expectation::Log(_, found),
            } if found.len() == claimed.len() + limits::SURPLUS_ENTRIES => {
                write!(f, "expected `{expected}`, but found a log that begins `{actual}`")
            }
            Self::Failed { expected, actual } => write!(f, "expected `{expected}`, but found `{actual}`"),
            Self::Stopped(error) => f.write_str(error),
            Self::GaveUp => {
                write!(f, "gave up after {} waves, with more still due: this run may never end", limits::WAVES)
            }
        }
    }
}
