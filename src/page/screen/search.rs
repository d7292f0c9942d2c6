//! "Break it for me": the question, the search's progress, and its answer.

use super::Page;
use super::part::{Part, Role, aside, block, button, input, lead, live, maybe, menu, row, several, text, tick, words};
use crate::check::{Assumption, Property, Status};
use crate::page::action::{Field, Search};
use crate::page::state::{Inquiry, Outcome, SearchForm, Start};
use crate::scenario::{Challenge, Expectation};
use crate::search::{Answer, Verdict, up_to};

const FAULTS: [&str; 4] = ["Crashes", "False suspicions", "Withdrawals", "Recoveries"];

pub fn tab(page: &Page) -> Part {
    let (state, form) = (page.state, page.state.search_form());
    let allow = |(index, label): (usize, &&str)| input(Field::Allowed(index), label, &form.allowed[index]);
    let lift = |&assumption: &Assumption| {
        let label = words(Role::Phrase, "", assumption.name()).mark("title", assumption.meaning());
        tick(None, label, form.lifted.contains(&assumption), Search::ToggleLift(assumption).into())
    };
    let liftable = Challenge::liftable(page.frame.setup());
    let inquiry = state.searching.inquiry.as_ref().filter(|inquiry| !inquiry.is_hint);
    let go = match inquiry.map(|inquiry| &inquiry.outcome) {
        Some(Outcome::Running(_)) => button("stop", "Stop", Search::Stop),
        _ => button("search", "Search every schedule", Search::Start).class("primary"),
    };
    let parts = [
        question(page, &form),
        block("faults", [row(FAULTS.iter().enumerate().map(allow))]),
        maybe((!liftable.is_empty()).then(|| row([lead("Also allow breaking"), several(liftable.iter().map(lift))]))),
        row([go.part(), super::verify::start(page)]),
        live(maybe(inquiry.map(|inquiry| outcome(page, inquiry)))),
    ];
    block("search", parts)
}

fn place(start: Start) -> String {
    match start {
        Start::Beginning => "the start".into(),
        Start::Step(step) => format!("step {step}"),
    }
}

fn question(page: &Page, form: &SearchForm) -> Part {
    let (starts, start) = (page.state.search_starts(), page.state.search_start());
    let options = starts.iter().map(|&start| (place(start), place(start), Search::From(start).into())).collect();
    let chosen = starts.iter().position(|&other| other == start).unwrap_or(0);
    let from = match starts[..] {
        [_] => text(&format!("From {}, can", place(start))),
        _ => several([text("From"), menu("from", "Where to start", options, chosen), text("can")]),
    };
    let properties = Property::of(page.frame.setup());
    let option = |&it: &Property| (it.name().into(), it.title().into(), Search::Property(Some(it)).into());
    let mut options: Vec<_> = properties.iter().map(option).collect();
    let asked =
        properties.iter().position(|&property| form.goals == [Expectation::Property(property, Status::Violated)]);
    let has_other_goals = |it: &Challenge| !matches!(it.goals[..], [Expectation::Property(_, Status::Violated)]);
    if page.state.mode.challenge().is_some_and(has_other_goals) {
        options.push(("challenge".into(), "The challenge's goal".into(), Search::Property(None).into()));
    }
    let properties = menu("property", "Property to break", options, asked.unwrap_or(properties.len()));
    row([from, properties, text(if asked.is_some() { "be broken?" } else { "be reached?" })])
}

fn outcome(page: &Page, inquiry: &Inquiry) -> Part {
    match &inquiry.outcome {
        Outcome::Running(progress) => {
            words(Role::Paragraph, "", &format!("{} states so far: {}…", progress.states, progress.phase))
                .mark("data-progress", &progress.states.to_string())
                .mark("aria-hidden", "true")
        }
        Outcome::Answered(answer @ Answer { verdict, summary, error, .. }) => {
            let bounded = answer.rounds().map(|round| format!("✓ Not {}", up_to(&inquiry.setup, round)));
            let headline = match verdict {
                Verdict::Violated if error.is_some() => "✗ A rule cannot run",
                Verdict::Violated => "✗ Yes: violated",
                Verdict::Holds => bounded.as_deref().unwrap_or("✓ No: it holds"),
                Verdict::Unknown => "? Unknown",
            };
            let watch =
                (*verdict == Verdict::Violated).then(|| button("watch", "Step through it", Search::Watch).part());
            let is_stale = !page.state.is_about_here(inquiry);
            let earlier = is_stale.then(|| {
                aside(&format!("Earlier you asked this from {} of the run then on show.", place(inquiry.start)))
            });
            let parts = [
                maybe(earlier),
                row([words(Role::Strong, "", headline), maybe(watch)]),
                words(Role::Paragraph, "", summary),
            ];
            block(if is_stale { "answer stale" } else { "answer" }, parts).mark("data-verdict", verdict.name())
        }
        Outcome::Failed(why) => super::sheets::no_answer(why),
        Outcome::Hinted(..) => Part::Nothing,
    }
}
