//! The bottom of the page: the sentence or caption, and the controls that move through the run.

use super::Page;
use super::part::{Part, Role, block, button, group, maybe, rich, row, several, text, words};
use crate::page::action::{Change, Look, Move};
use crate::page::state::Reveal;
use crate::scenario::{Caption, Choice, Cursor, Panel, Purpose, Stride};
use crate::scene::terms::Terms;
use crate::scene::text::clipped;
use crate::scene::{sentence, summary};

pub fn bar(page: &Page) -> Part {
    group(Role::Footer, "", [narration(page), controls(page)])
}

fn narration(page: &Page) -> Part {
    let (state, history) = (page.state, &page.state.history);
    let caption = state.caption().filter(|_| state.messages.notice.is_none() && state.busy().is_none());
    let has_captions = history.run().captions().len() > 1
        || history.playback().runs().len() > 1 && history.exercise().is_none()
        || history.branch().purpose.is_lesson();
    let hides_an_answer = caption.is_some_and(|it| !it.choices.is_empty()) && state.player.reveal == Reveal::Hidden;
    let previous =
        button("previous-caption", "‹ Previous", Move::PreviousCaption).disabled(history.previous_caption().is_none());
    let next = button("next-caption", if hides_an_answer { "Answer ›" } else { "Next ›" }, Move::NextCaption);
    let next = next.class("primary").disabled(history.next_caption().is_none() && !hides_an_answer);
    let tour =
        state.is_opening().then(|| button("tour", "▶ Watch it work, then fail", Change::Tour).class("primary").part());
    let choices =
        caption.filter(|caption| !caption.choices.is_empty()).map(|caption| choices(state.player.reveal, caption));
    let parts = [
        maybe(has_captions.then(|| previous.part())),
        block("telling", [sentence(page, caption), maybe(choices)]),
        maybe(way_back(page).or(tour)),
        maybe(has_captions.then(|| next.part())),
    ];
    block(if has_captions { "narration lesson" } else { "narration" }, parts)
}

fn sentence(page: &Page, caption: Option<&Caption>) -> Part {
    let state = page.state;
    let said = match (state.busy(), &state.messages.notice, caption) {
        (Some(steps), ..) => format!("Playing the run out: {steps} steps so far. Esc stops it."),
        (_, Some(notice), _) => notice.clone(),
        // Braces mark the values that a student's own version replaces.
        (_, _, Some(caption)) if state.seeded_scene().is_some() => caption.text.replace(['{', '}'], ""),
        (_, _, Some(caption)) => caption.text.to_string(),
        _ if state.is_opening() && page.frame.number() == 3 => {
            "Three processes must agree on one value. Click a message, or a process.".into()
        }
        _ => match state.player.passage {
            // While playing, the last sentence stays until there is another to read.
            Some(it) if it.shown == it.from && !state.player.is_playing => {
                summary::on_the_way(&page.frame, page.travelling())
            }
            Some(passage) => summary::tell(&page.frame, passage.from),
            None => sentence::tell(&page.frame),
        },
    };
    let class = format!(
        "sentence{}{}",
        if caption.is_some() { " caption" } else { "" },
        if said.len() > 170 { " long" } else { "" }
    );
    group(Role::Paragraph, &class, [if caption.is_some() { text(&said) } else { rich(&said) }])
        .mark("aria-live", "polite")
        .mark("tabindex", if said.len() > 260 { "0" } else { "-1" })
        .mark_if(caption.is_some(), "data-caption", "")
}

fn way_back(page: &Page) -> Option<Part> {
    let history = &page.state.history;
    if history.exercise().is_some() {
        let back = Change::Switch(history.answer_left_behind()?, Some(Cursor::END));
        return Some(button("return", "↩ Back to my answer", back).part());
    }
    let (origin, cursor) = history.origin_of(history.current())?;
    let whither = match &history.branches()[origin] {
        home if home.purpose.is_lesson() => "the lesson".into(),
        home if home.purpose == Purpose::Challenge => "the challenge".into(),
        home => format!("“{}”", clipped(&home.name, 20)),
    };
    Some(button("return", &format!("↩ Back to {whither}"), Change::Switch(origin, Some(cursor))).part())
}

fn choices(reveal: Reveal, caption: &Caption) -> Part {
    let choice = |(index, choice): (usize, &Choice)| {
        let (sign, class) = match reveal {
            Reveal::Shown | Reveal::Picked(_) if choice.right => ("✓ ", "right"),
            Reveal::Picked(picked) if picked == index => ("✗ ", "wrong"),
            Reveal::Hidden | Reveal::Shown | Reveal::Picked(_) => ("", ""),
        };
        button("choose", &format!("{sign}{}", choice.text), Look::Pick(index)).class(class).part()
    };
    row(caption.choices.iter().enumerate().map(choice))
}

fn controls(page: &Page) -> Part {
    let (state, is_presenting) = (page.state, page.is_presenting());
    let (step, last) = (page.frame.number(), page.frame.run.steps().len());
    let forward = |name, label: &str, stride| button(name, label, Move::Forward(stride));
    let play = if state.player.is_playing { "Pause" } else { "▶ Play" };
    let count = words(Role::Phrase, "", &step.to_string()).mark("data-step", &step.to_string());
    let extras = if is_presenting {
        several([
            button("full-screen", "⤢", Look::FullScreen).called("Full screen").part(),
            button("present", "Exit", Look::Present(false)).part(),
        ])
    } else {
        block("", [button("restart", "Restart", Move::Restart).part()]).hidden_if(state.is_opening())
    };
    let setup = page.frame.setup();
    let round = match setup.has_rounds() {
        _ if page.state.has_panel(Panel::Instances) => "Next decision".into(),
        true => "Round".into(),
        false => format!("Next {}", Terms::of(setup).outcome),
    };
    let is_led_by_captions = state.is_showing_a_lesson() && !is_presenting;
    let parts = [
        button("back", "← Back", Move::Back).part(),
        forward("step", "Step →", Stride::Step).class(if is_led_by_captions { "" } else { "primary" }).part(),
        forward("wave", "Deliver all", Stride::Wave).part(),
        forward("round", &round, Stride::Round).part(),
        button("play", play, Move::TogglePlay).class("play").part(),
        Part::Slider(step, last),
        group(Role::Phrase, "count", [text("step "), count, text(&format!(" of {last}"))]),
        extras,
    ];
    block("controls", parts)
}
