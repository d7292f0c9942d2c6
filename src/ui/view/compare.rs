//! Two algorithms side by side, under the same requests and faults.

use std::rc::Rc;

use yew::{Html, html};

use super::widgets::{element, list, maybe, picture, rich, row, words};
use super::{Page, actions, diagram, header, logs, stage, verdicts};
use crate::protocol::Setup;
use crate::scenario::Comparison;
use crate::scene::algorithms::{setup_title, title};
use crate::scene::text::counted;
use crate::scene::{self, Chart, Focus, Frame, sentence};
use crate::ui::action::Look;
use crate::ui::state::{algorithm_key, algorithms};

pub fn tab(page: &Page) -> Html {
    let ours = page.frame.setup();
    let others = algorithms()
        .map(|algorithm| Setup::new(algorithm, ours.processes))
        .filter(|other| other.algorithm.is_total_order() == ours.algorithm.is_total_order() && *other != ours);
    let choice = |other: Setup| {
        element(
            "li",
            "",
            page.button("compare", &title(other.algorithm), Look::Compare(Some(other)))
                .target(&algorithm_key(other.algorithm))
                .draw(),
        )
    };
    list([words("h2", "", "The same requests and faults, beside"), element("ul", "items", list(others.map(choice)))])
}

pub fn both(page: &Page, comparison: &Comparison, chart: &Chart) -> Html {
    let step = comparison.level_with(page.frame.run, page.frame.number()).min(chart.steps());
    let other = &Page { frame: Frame::at(comparison.run(), chart, step), ..*page };
    let (ours, theirs) = (page.frame.setup(), other.frame.setup());
    let menu = header::algorithm_menu(
        page,
        "compared",
        "The algorithm to compare with",
        theirs.algorithm,
        Rc::new(move |algorithm| Look::Compare(Some(Setup::new(algorithm, ours.processes))).into()),
    );
    let drawn = page.sizes.stage.map(|size| {
        picture(&scene::stage::stage(&other.frame, size, Some(page.state.selected), Focus::default()).picture())
    });
    let skipped = comparison.run().scene().lines.iter().filter(|line| line.is_skipped()).count();
    let aside = (skipped > 0).then(|| format!(" (It has no place for {} of the other run.)", counted(skipped, "line")));
    html! { <>
        <section class="card side" aria-label="This run">
            { row([words("h2", "", &setup_title(ours))]) }
            { stage::stage(page) }{ outcome(page, true) }{ actions::bar(page) }
        </section>
        <section class="card side" aria-label="The other algorithm">
            { row([menu, page.button("close-compare", "Stop comparing", Look::Compare(None)).draw()]) }
            <div class="stage" role="img" aria-label="The other algorithm's stage">{ maybe(drawn) }</div>
            { outcome(other, false) }
            { element("p", "actions echo", rich(&format!("Step {step}: {}{}", sentence::tell(&other.frame), aside.unwrap_or_default()))) }
        </section>
    </> }
}

fn outcome(page: &Page, is_ours: bool) -> Html {
    let logs = page.frame.setup().algorithm.is_total_order().then(|| logs::table(page, is_ours));
    let verdicts = verdicts::all(page, page.state.presenting || logs.is_some(), is_ours);
    let costs =
        element("div", "bill", list(diagram::costs(page.frame.world()).iter().map(|cost| words("div", "", cost))));
    html! { <div class="verdicts" tabindex="0">{ maybe(logs) }{ verdicts }{ words("h2", "", "Costs") }{ costs }</div> }
}
