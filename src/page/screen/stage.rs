//! The stage, with what is moving on it.

use super::part::{Part, block, classes, maybe};
use super::{Page, layers};
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::{Panel, Spot};
use crate::scene::stage::{Motion, Stage};
use crate::scene::{self, Fate};
use crate::sim::MessageId;

/// With more new messages than this, they simply appear.
const MOST_MOVING: usize = 80;
/// With more on their way than this, a dot travels as a dot.
const MOST_SPELLED: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct StageProps {
    pub stage: Stage,
    pub step: usize,
    pub selected: Option<ProcessId>,
    /// Those that the caption points at.
    pub spots: ProcessSet,
    /// The messages that are on their way, and what awaits each.
    pub travelling: Vec<(MessageId, Fate)>,
}

pub(super) fn stage(page: &Page) -> Part {
    let (frame, view) = (&page.frame, &page.state.view);
    let ids: Vec<MessageId> = page.travelling().iter().filter_map(|step| Some(step.message.as_ref()?.id)).collect();
    let motion = Motion { since: page.since(), travelling: &ids };
    // A lecture may hide the stage, which then has no size. Scripts still find its processes and messages.
    let unseen = page.is_presenting().then_some(scene::drawing::point(460.0, 460.0));
    let props = page.sizes.stage.or(unseen).map(|size| StageProps {
        stage: scene::stage::moving(frame, size, Some(view.selected), view.focus, motion),
        step: frame.number(),
        selected: view.shows_actions.then_some(view.selected),
        spots: frame.setup().everyone().iter().filter(|&p| page.state.spots().contains(&Spot::Process(p))).collect(),
        travelling: ids.iter().filter_map(|&id| Some((id, frame.chart.fate(id, usize::MAX)?))).collect(),
    });
    let chips = props.iter().flat_map(|props| &props.stage.stacks).flat_map(|stack| &stack.chips);
    let is_lively = motion.since.is_some() && chips.filter(|it| it.is_fresh && !it.is_folded).count() <= MOST_MOVING;
    let looks = [("stage", true), (" lively", is_lively), (" thronged", ids.len() > MOST_SPELLED)];
    let class = classes(&looks);
    block(
        &page.panel_class(&class, Panel::Stage),
        [maybe(props.map(|props| Part::Stage(props.into()))), layers::reminder(page)],
    )
    .mark("id", "stage")
}
