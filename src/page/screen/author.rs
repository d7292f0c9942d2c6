//! Writing a lesson: a title, a caption or a question for the step on show, and the captions so far.

use strum::VariantArray;

use super::Page;
use super::part::{Part, Role, aside, block, button, group, input, item, lead, maybe, row, several, text, tick, words};
use crate::check::Property;
use crate::page::action::{Author, Field, Look};
use crate::page::state::Tab;
use crate::scenario::{Caption, Panel, Spot, Staging, layers};
use crate::scene::text::clipped;

const MOST_CAPTIONS: usize = 200;

pub fn tab(page: &Page) -> Part {
    let (state, writing) = (page.state, &page.state.writing);
    let title = state.shown_in(Field::Title, &state.history.playback().title().unwrap_or_default());
    let buttons = match writing.correction {
        Some(_) => [
            button("save-caption", "Save the caption", Author::Save).class("primary"),
            button("cancel-caption", "Cancel", Author::CancelCorrection),
        ],
        None => [
            button("add-caption", &format!("Add at step {}", page.frame.number()), Author::Save).class("primary"),
            button("share-lesson", "Save or share…", Look::Tab(Tab::Share)),
        ],
    };
    let choice = |(index, (choice, is_right)): (usize, (String, bool))| {
        let field = input(Field::Choice(index), &format!("Choice {}", index + 1), &choice);
        row([field, tick(Some("right"), text("right"), is_right, Author::Right(index).into())])
    };
    let folded = |summary, content| group(Role::Folded, "", [words(Role::Summary, "", summary), content]);
    let removed = state.removed_caption().map(|removed| {
        let undo = button("undo", "Undo", Author::BringBack).part();
        row([lead(&format!("Removed “{}”.", clipped(&removed.form.text, 30))), undo])
    });
    let captions = page.frame.run.captions().iter().enumerate().take(MOST_CAPTIONS);
    let parts = [
        input(Field::Title, "Title", &title),
        input(Field::Caption, "Caption", &writing.form().text),
        row(buttons.map(|button| button.part())),
        folded("Highlight", highlights(page)),
        folded("Panels and layer, from here on", staging(page)),
        folded("Make it a question", several(writing.form().shown_choices().into_iter().enumerate().map(choice))),
        group(Role::List, "items captions", captions.map(|(index, each)| caption(page, index, each))),
        maybe(removed),
        aside(
            "Click through a run, and add a caption wherever there is something to say. Click a caption to correct it.",
        ),
    ];
    block("author", parts)
}

fn highlights(page: &Page) -> Part {
    let (setup, chosen) = (page.frame.setup(), &page.state.writing.form().spots);
    let mut spots: Vec<Spot> = setup.everyone().iter().map(Spot::Process).collect();
    spots.extend(panels(page).map(Spot::Panel));
    spots.push(Spot::Property(Property::of(setup)[0]));
    for &spot in chosen {
        spots.extend((!spots.contains(&spot)).then_some(spot));
    }
    row(spots
        .into_iter()
        .map(|spot| tick(None, text(&spot.to_string()), chosen.contains(&spot), Author::ToggleSpot(spot).into())))
}

/// Those that this set-up has.
fn panels(page: &Page) -> impl Iterator<Item = Panel> {
    Panel::VARIANTS.iter().copied().filter(|&panel| page.state.has_panel(panel))
}

fn staging(page: &Page) -> Part {
    let (stack, chosen) = (page.frame.stack(), &page.state.writing.form().staging);
    let ticked = chosen.panels.clone().unwrap_or_default();
    let with = |panels| Author::Stage(Staging { panels, ..chosen.clone() }).into();
    let panel = |panel: Panel| {
        let (mut then, is_on) = (ticked.clone(), ticked.contains(&panel));
        if is_on {
            then.retain(|&other| other != panel)
        } else {
            then.push(panel)
        }
        tick(None, text(panel.into()), is_on, with(Some(then).filter(|then| !then.is_empty())))
    };
    let is_auto = chosen.panels.is_some() && ticked.is_empty();
    let auto = tick(None, text("auto"), is_auto, with((!is_auto).then(Vec::new)));
    let meant = |name: &str| layers::named(stack, name).ok();
    let layer = |name: Option<String>| {
        let is_on = name.as_deref().and_then(meant) == chosen.layer.as_deref().and_then(meant);
        let action = Author::Stage(Staging { layer: name.as_deref().map(Into::into), ..chosen.clone() });
        tick(Some("layer"), text(name.as_deref().unwrap_or("as before")), is_on, action.into())
    };
    let names = layers::choices(stack).into_iter().map(|layer| layers::name(stack, layer));
    let names = [None, Some("all".into())].into_iter().chain(names.map(Some)).chain([Some("none".into())]);
    several([
        row([lead("Panels:"), several(panels(page).map(panel)), auto]),
        row([lead("Messages of:"), several(names.map(layer))]),
    ])
}

fn caption(page: &Page, index: usize, caption: &Caption) -> Part {
    let (step, count) = (page.frame.number(), page.frame.run.captions().len());
    let tool = |name, sign, called: &str, action: Author, is_possible: bool| {
        button(name, sign, action).target(&index).called(called).class("link").disabled(!is_possible).part()
    };
    let label = format!("Step {}: {}", caption.step, caption.text.chars().take(120).collect::<String>());
    let is_open = page.state.writing.correction.as_ref().is_some_and(|(open, _)| *open == index);
    item([
        button("caption", &label, Author::Correct(index)).target(&index).class("link").pressed(is_open).part(),
        tool("caption-up", "↑", "Put it before the caption above", Author::MoveUp(index), index > 0),
        tool("caption-down", "↓", "Put it after the caption below", Author::MoveDown(index), index + 1 < count),
        tool(
            "caption-here",
            "here",
            &format!("Move it here, to step {step}"),
            Author::MoveHere(index),
            caption.step != step,
        ),
        tool("remove-caption", "×", "Remove this caption", Author::Remove(index), true),
    ])
}
