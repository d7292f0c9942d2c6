//! The bottom of the page: the sentence or caption, and the controls that move through the run.

use std::rc::Rc;

use yew::{Html, html};

use super::Page;
use super::widgets::{element, list, maybe, plain, rich, row, words};
use crate::scenario::{Caption, Cursor, Stride};
use crate::scene::sentence;
use crate::ui::action::{Action, Change, Errand, Look, Move};
use crate::ui::state::{Motion, SPEEDS};

pub fn bar(page: &Page) -> Html {
    element("footer", "", list([narration(page), controls(page)]))
}

fn narration(page: &Page) -> Html {
    let (state, history) = (page.state, &page.state.history);
    let caption = state.caption().filter(|_| state.notice.is_none());
    let text = match (state.busy(), &state.notice, caption) {
        (Some(steps), ..) => format!("Playing the run out: {steps} steps so far. Esc stops it."),
        (_, Some(notice), _) => notice.clone(),
        (_, _, Some(caption)) => caption.text.to_string(),
        _ if state.is_opening() && page.frame.number() == 3 => {
            "Three processes have proposed a value each. Click a message to deliver it.".into()
        }
        _ => sentence::tell(&page.frame),
    };
    let has_captions =
        history.run().captions().len() > 1 || history.playback().runs().len() > 1 || history.branch().is_lesson;
    let turn = |name, label, movement, there: Option<Cursor>| {
        has_captions.then(|| page.button(name, label, movement).disabled(there.is_none()))
    };
    let back = history.branch().origin.map(|(root, cursor)| {
        page.button("return", "↩ Back to the prepared run", Change::Switch(root, Some(cursor))).draw()
    });
    let tour = state.is_opening().then(|| {
        page.button("tour", "▶ Watch a false suspicion break agreement", Change::Tour).class("primary").draw()
    });
    let class = format!(
        "sentence{}{}",
        if caption.is_some() { " caption" } else { "" },
        if text.len() > 170 { " long" } else { "" }
    );
    html! {
        <div class={if has_captions { "narration lesson" } else { "narration" }}>
            { maybe(turn("previous-caption", "‹ Previous", Move::PreviousCaption, history.previous_caption()).map(|button| button.draw())) }
            <div class="telling">
                <p {class} aria-live="polite" data-caption={caption.map(|_| "")} tabindex={(text.len() > 260).then_some("0")}>{ if caption.is_some() { plain(&text) } else { rich(&text) } }</p>
                { maybe(caption.filter(|caption| !caption.choices.is_empty()).map(|caption| choices(page, caption))) }
            </div>
            { maybe(back.or(tour)) }
            { maybe(turn("next-caption", "Next ›", Move::NextCaption, history.next_caption()).map(|button| button.class("primary").draw())) }
        </div>
    }
}

fn choices(page: &Page, caption: &Caption) -> Html {
    let picked = page.state.picked;
    row(caption.choices.iter().enumerate().map(|(index, choice)| {
        let (sign, class) = match picked {
            Some(_) if choice.right => ("✓ ", "right"),
            Some(picked) if picked == index => ("✗ ", "wrong"),
            _ => ("", ""),
        };
        page.button("choose", &format!("{sign}{}", choice.text), Look::Pick(index)).class(class).draw()
    }))
}

fn controls(page: &Page) -> Html {
    let (state, world) = (page.state, page.frame.world());
    let (step, last, scene) = (page.frame.number(), page.frame.run.steps().len(), state.history.cursor().scene);
    let is_ordering = world.setup.algorithm.is_total_order();
    let forward = |name, label: &str, stride| page.button(name, label, Move::Forward(stride));
    let lowest = world.up().iter().map(|p| world.host(p).round).min().unwrap_or(1);
    let instance = state.focus.instance.unwrap_or(lowest).max(lowest);
    let speeds = SPEEDS.iter().map(|&(name, _)| (name.into(), name.into())).collect();
    let seek = Rc::new(move |value: String| Action::from(Move::To(Cursor::at(scene, value.parse().unwrap_or(0)))));
    let extras = if state.presenting {
        list([
            page.button("full-screen", "⤢", Errand::FullScreen).called("Full screen").draw(),
            page.button("present", "Exit", Look::Present(false)).draw(),
        ])
    } else {
        page.button("restart", "Restart", Move::Restart).draw()
    };
    element(
        "div",
        "controls",
        list([
            page.button("back", "← Back", Move::Back).draw(),
            forward("step", "Step →", Stride::Step)
                .class(if state.history.branch().is_lesson && !state.presenting { "" } else { "primary" })
                .draw(),
            forward("wave", "Deliver all", Stride::Wave).draw(),
            forward("round", if is_ordering { "Next decision" } else { "Round" }, Stride::Round).draw(),
            maybe(
                (is_ordering && !state.presenting).then(|| {
                    forward("finish", &format!("Finish instance {instance}"), Stride::Finish(instance)).draw()
                }),
            ),
            page.button("play", if state.motion == Some(Motion::Play) { "Pause" } else { "▶ Play" }, Move::TogglePlay)
                .class("play")
                .draw(),
            maybe(
                (!state.presenting).then(|| {
                    page.menu("speed", "Speed", speeds, state.speed, Rc::new(|speed| Move::Speed(speed).into()))
                }),
            ),
            html! { <input type="range" id="scrubber" aria-label="Step" min="0" max={last.to_string()} value={step.to_string()} oninput={page.on_value(seek)} /> },
            element(
                "span",
                "count",
                list([
                    plain("step "),
                    html! { <span data-step={step.to_string()}>{ step }</span> },
                    words("span", "", &format!(" of {last}")),
                ]),
            ),
            extras,
        ]),
    )
}
