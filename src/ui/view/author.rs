//! Writing a lesson: a title, and a caption or a question for the step on show.

use std::rc::Rc;

use strum::VariantArray;
use yew::Html;

use super::Page;
use super::widgets::{Field, element, list, plain, row, words};
use crate::check::Property;
use crate::scenario::{Caption, Cursor, Panel, Spot};
use crate::scene::text::clipped;
use crate::ui::action::{Author, Look, Move};
use crate::ui::state::Tab;

pub fn tab(page: &Page) -> Html {
    let (form, history, setup) = (&page.state.form, &page.state.history, page.frame.setup());
    let scene = history.cursor().scene;
    let spots = setup
        .everyone()
        .iter()
        .map(Spot::Process)
        .chain(Panel::VARIANTS.iter().map(|&panel| Spot::Panel(panel)))
        .chain([Spot::Property(Property::of(setup.algorithm)[0])]);
    let spot = |spot: Spot| {
        page.tick(None, plain(&spot.to_string()), form.spots.contains(&spot), Author::ToggleSpot(spot).into())
    };
    let choice = |(index, text): (usize, &String)| {
        let field = page.field(
            Field::Live,
            &format!("choice-{}", index + 1),
            &format!("Choice {}", index + 1),
            text,
            Rc::new(move |text| Author::Choice(index, text).into()),
        );
        row([field, page.tick(Some("right"), plain("right"), form.right == index, Author::Right(index).into())])
    };
    let caption = |(index, caption): (usize, &Caption)| {
        let visit = page
            .button(
                "caption",
                &format!("Step {}: {}", caption.step, clipped(&caption.text, 50)),
                Move::To(Cursor::on_caption(scene, index)),
            )
            .class("link");
        element(
            "li",
            "",
            list([
                visit.draw(),
                page.button("remove-caption", "×", Author::Remove(index))
                    .called("Remove this caption")
                    .class("link")
                    .draw(),
            ]),
        )
    };
    let folded = |summary, content| element("details", "", list([words("summary", "", summary), content]));
    element(
        "div",
        "author",
        list([
            page.field(
                Field::Committed,
                "title",
                "Title",
                &history.playback().title().unwrap_or_default(),
                Rc::new(|title| Author::Title(title).into()),
            ),
            page.field(Field::Live, "caption", "Caption", &form.text, Rc::new(|text| Author::Text(text).into())),
            row([
                page.button("add-caption", &format!("Add at step {}", page.frame.number()), Author::Add)
                    .class("primary")
                    .draw(),
                page.button("open-share", "Save or share…", Look::Tab(Tab::Share)).draw(),
            ]),
            folded("Highlight", row(spots.map(spot))),
            folded("Make it a question", list(form.choices.iter().enumerate().map(choice))),
            element("ul", "items", list(page.frame.run.captions().iter().enumerate().take(200).map(caption))),
            words(
                "p",
                "aside",
                "Click through a run, and add a caption wherever there is something to say. A link made at the first caption opens there.",
            ),
        ]),
    )
}
