//! "Break it for me": the question, the search's progress, and its answer.

use std::rc::Rc;

use yew::{Html, html};

use super::Page;
use super::widgets::{Field, element, list, maybe, plain, row, words};
use crate::check::{Assumption, Property};
use crate::scenario::Fault;
use crate::scene::verdicts::{assumption_meaning, property_title};
use crate::search::{Answer, Verdict};
use crate::ui::action::Search;
use crate::ui::state::{Inquiry, Outcome};

pub fn tab(page: &Page) -> Html {
    let (question, algorithm) = (&page.state.question, page.frame.setup().algorithm);
    let properties = Property::of(algorithm);
    let options =
        properties.iter().map(|&property| (property.name().into(), property_title(property).into())).collect();
    let chosen = properties.iter().position(|&property| Some(property) == question.property()).unwrap_or(0);
    let menu = page.menu(
        "property",
        "Property to break",
        options,
        chosen,
        Rc::new(move |index| Search::Property(properties[index]).into()),
    );
    let faults = [
        (Fault::Crashes, "Crashes"),
        (Fault::FalseSuspicions, "False suspicions"),
        (Fault::Restores, "Withdrawals"),
        (Fault::Recoveries, "Recoveries"),
    ];
    let allow = |(fault, label): (Fault, &str)| {
        page.field(
            Field::Count,
            fault.name(),
            label,
            &question.allowed[fault].to_string(),
            Rc::new(move |typed| Search::Allow(fault, typed).into()),
        )
    };
    let lift = |&assumption: &Assumption| {
        page.tick(
            None,
            html! { <span title={assumption_meaning(assumption)}>{ assumption.name() }</span> },
            question.lifted.contains(&assumption),
            Search::ToggleLift(assumption).into(),
        )
    };
    let inquiry = page.state.inquiry.as_ref().filter(|inquiry| !inquiry.is_hint);
    let go = match inquiry.map(|inquiry| &inquiry.outcome) {
        Some(Outcome::Running(_)) => page.button("stop", "Stop", Search::Stop),
        _ => page.button("search", "Search every schedule", Search::Start).class("primary"),
    };
    element(
        "div",
        "search",
        list([
            row([plain(&format!("From step {}, can", page.state.search_start())), menu, plain("be broken?")]),
            element("div", "faults", row(faults.map(allow))),
            row([words("span", "lead", "Also allow breaking"), list(Assumption::LIFTABLE.iter().map(lift))]),
            row([go.draw()]),
            html! { <div aria-live="polite">{ maybe(inquiry.map(|inquiry| outcome(page, inquiry))) }</div> },
        ]),
    )
}

fn outcome(page: &Page, inquiry: &Inquiry) -> Html {
    match &inquiry.outcome {
        Outcome::Running(progress) => {
            html! { <p data-progress={progress.states.to_string()} aria-hidden="true">{ format!("{} states so far: {}…", progress.states, progress.phase) }</p> }
        }
        Outcome::Answered(Answer { verdict, summary, .. }) => {
            let headline = match verdict {
                Verdict::Violated => "✗ Yes: violated",
                Verdict::Holds => "✓ No: it holds",
                Verdict::Unknown => "? Unknown",
            };
            let watch =
                (*verdict == Verdict::Violated).then(|| page.button("watch", "Step through it", Search::Watch).draw());
            let asked = format!("This answers step {} of the run then on show, not this one.", inquiry.from.1.step);
            let is_stale = !page.state.is_about_here(inquiry);
            html! { <div class="answer" data-verdict={verdict.name()}>{ row([words("strong", "", headline), maybe(watch)]) }{ words("p", "", summary) }{ maybe(is_stale.then(|| words("p", "aside", &asked))) }</div> }
        }
        Outcome::Failed(why) => html! { <p role="alert" class="alarm">{ format!("No answer: {why}.") }</p> },
        Outcome::Hinted(..) | Outcome::Withdrawn => Html::default(),
    }
}
