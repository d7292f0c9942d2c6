//! A challenge's goal, its budget, how the attempt stands, and a hint.

use strum::VariantArray;
use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, rich, row, words};
use crate::check::Assumption;
use crate::scenario::{Challenge, Fault, Standing};
use crate::scene::text::and;
use crate::ui::action::{Errand, Search, Sharing};
use crate::ui::state::Outcome;

pub fn card(page: &Page, challenge: &Challenge) -> Html {
    let (run, step) = (page.frame.run, page.frame.number());
    let left = challenge.allowed.minus(challenge.spent(run, step));
    let budget: Vec<String> = Fault::VARIANTS
        .iter()
        .filter(|&&fault| challenge.allowed[fault] > 0)
        .map(|&fault| format!("{} of {}", left[fault], fault.counted(challenge.allowed[fault])))
        .collect();
    let lifted: String = challenge
        .lifted
        .iter()
        .filter(|lifted| Assumption::of(page.frame.setup().algorithm).contains(lifted))
        .map(|assumption| format!(" You may break {}.", assumption.name()))
        .collect();
    let budget = if budget.is_empty() { "No faults allowed.".into() } else { format!("Left: {}.", and(&budget)) };
    let goals = challenge
        .goals
        .iter()
        .map(|goal| words("li", "", &format!("{} {goal}", if goal.is_met(&page.frame.now) { "✓" } else { "○" })));
    let (standing, outcome) = match challenge.standing(run, &page.frame.now) {
        Standing::Solved => (
            "solved",
            row([
                words("strong", "", "✓ Solved!"),
                page.button("hand-in", "Copy link to hand in", Errand::Copy(Sharing::Link)).draw(),
            ]),
        ),
        Standing::Failed(reason) => {
            ("failed", words("p", "alarm", &format!("✗ Failed: {reason}. Go back, or restart.")))
        }
        Standing::Open if challenge.hints && step >= challenge.start => ("open", hint(page)),
        Standing::Open => ("open", Html::default()),
    };
    html! {
        <div class="challenge" data-challenge={standing}>
            { words("h2", "", "Challenge") }{ element("ul", "", list(goals)) }{ words("p", "", &format!("{budget}{lifted}")) }
            <div aria-live="polite">{ outcome }</div>
        </div>
    }
}

fn hint(page: &Page) -> Html {
    let inquiry = page.state.inquiry.as_ref().filter(|inquiry| inquiry.is_hint && inquiry.from == page.state.place());
    let ask = page.button("hint", "Hint", Search::Hint).draw();
    match inquiry.map(|inquiry| &inquiry.outcome) {
        Some(Outcome::Running(progress)) => row([
            page.button("stop", "Stop", Search::Stop).draw(),
            words("span", "", &format!("{} states…", progress.states)),
        ]),
        Some(Outcome::Hinted(verdict, text)) => html! { <p data-hint={verdict.name()}>{ rich(text) }</p> },
        Some(Outcome::Failed(why)) => html! { <p role="alert" class="alarm">{ format!("No hint: {why}.") }</p> },
        Some(Outcome::Answered(_) | Outcome::Withdrawn) | None => row([ask]),
    }
}
