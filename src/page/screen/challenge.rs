//! A challenge's statement, its goal, its budget, how the attempt stands, and a hint.

use strum::VariantArray;

use super::Page;
use super::part::{Part, Role, alert, block, button, group, heading, live, maybe, rich, row, several, text, words};
use crate::page::action::{Move, Search, Share, Sharing};
use crate::page::state::{Mode, Outcome};
use crate::scenario::{Challenge, Fault, Standing};
use crate::scene::text::and;

pub fn card(page: &Page) -> Option<Part> {
    let (standing, content) = match &page.state.mode {
        Mode::Attempting(challenge) => attempt(page, challenge),
        Mode::OffChallenge => {
            let why = "This run has another set-up or another start, so it is no attempt at the challenge.";
            let again = button("start-challenge", "Start the challenge again", Move::Restart).part();
            ("left", several([words(Role::Paragraph, "", why), row([again])]))
        }
        Mode::Free | Mode::Following | Mode::Writing | Mode::Comparing(_) => return None,
    };
    Some(block("challenge", [heading("Challenge"), content]).mark("data-challenge", standing))
}

fn attempt(page: &Page, challenge: &Challenge) -> (&'static str, Part) {
    let (run, step, now) = (page.frame.run, page.frame.number(), &page.frame.now);
    let statement = run.captions().iter().rfind(|caption| caption.step <= challenge.start);
    // While it is the caption on show, it stands below already.
    let statement = statement.filter(|&statement| page.state.caption() != Some(statement));
    let goals = challenge
        .goals
        .iter()
        .map(|goal| words(Role::Item, "", &format!("{} {goal}", if goal.is_met(now) { "✓" } else { "○" })));
    let (standing, outcome) = match challenge.standing(run, now) {
        Standing::Solved => {
            let hand_in = button("hand-in", "Copy link to hand in", Share::Copy(Sharing::Link)).part();
            ("solved", row([words(Role::Strong, "", "✓ Solved!"), hand_in]))
        }
        Standing::Failed(reason) => {
            ("failed", words(Role::Paragraph, "alarm", &format!("✗ Failed: {reason}. Go back, or restart.")))
        }
        Standing::Open if step < challenge.start => (
            "open",
            words(
                Role::Paragraph,
                "",
                &format!("It starts at step {}. Acting before that leaves it.", challenge.start),
            ),
        ),
        Standing::Open => {
            let obstacle =
                challenge.obstacle(now).map(|why| words(Role::Paragraph, "alarm", &format!("Not solved yet: {why}.")));
            ("open", several([maybe(obstacle), maybe(challenge.hints.then(|| hint(page)))]))
        }
    };
    let content = [
        maybe(statement.map(|statement| words(Role::Paragraph, "statement", &statement.text))),
        group(Role::List, "", goals),
        words(Role::Paragraph, "", &budget(page, challenge)),
        live(outcome),
    ];
    (standing, several(content))
}

fn budget(page: &Page, challenge: &Challenge) -> String {
    let left = challenge.allowed.minus(challenge.spent(page.frame.run, page.frame.number()));
    let allowed = Fault::VARIANTS.iter().filter(|&&fault| challenge.allowed[fault] > 0);
    let budget: Vec<String> =
        allowed.map(|&fault| format!("{} of {}", left[fault], fault.counted(challenge.allowed[fault]))).collect();
    let liftable = Challenge::liftable(page.frame.setup());
    let lifted = challenge.lifted.iter().filter(|lifted| liftable.contains(lifted));
    let lifted: String = lifted.map(|assumption| format!(" You may break {}.", assumption.name())).collect();
    if budget.is_empty() { format!("No faults allowed.{lifted}") } else { format!("Left: {}.{lifted}", and(&budget)) }
}

/// The button keeps its place, and with it the focus.
fn hint(page: &Page) -> Part {
    let inquiry = page.state.searching.inquiry.as_ref().filter(|it| it.is_hint && it.asked_at == page.state.place());
    let (ask, stop) = (button("hint", "Hint", Search::Hint), button("stop", "Stop", Search::Stop));
    let (button, said) = match inquiry.map(|inquiry| &inquiry.outcome) {
        Some(Outcome::Running(progress)) => (stop, text(&format!("{} states…", progress.states))),
        Some(Outcome::Hinted(verdict, hint)) => {
            (ask, group(Role::Paragraph, "", [rich(hint)]).mark("data-hint", verdict.name()))
        }
        Some(Outcome::Failed(why)) => (ask, alert("alarm", &format!("No hint: {why}."))),
        Some(Outcome::Answered(_)) | None => (ask, Part::Nothing),
    };
    block("hint", [button.part(), said])
}
