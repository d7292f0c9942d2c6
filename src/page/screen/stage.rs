//! The stage, with what is moving on it.

use super::Page;
use super::part::{Part, block, maybe};
use crate::model::{ProcessId, ProcessSet};
use crate::scenario::{Panel, Spot};
use crate::scene::stage::Stage;
use crate::scene::{self, Fate};
use crate::sim::MessageId;

/// With more than this in flight, new messages simply appear.
const MOST_MOVING: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct StageProps {
    pub stage: Stage,
    pub height: f32,
    pub selected: Option<ProcessId>,
    /// Those that the caption points at.
    pub spots: ProcessSet,
    /// The messages that are on their way, and what awaits each.
    pub travelling: Vec<(MessageId, Fate)>,
}

pub(super) fn stage(page: &Page) -> Part {
    let (frame, view) = (&page.frame, &page.state.view);
    let props = page.sizes.stage.map(|size| {
        let ids = page.travelling().iter().filter_map(|step| Some(step.message.as_ref()?.id));
        StageProps {
            stage: scene::stage::stage(frame, size, Some(view.selected), view.focus),
            height: size.y,
            selected: view.shows_actions.then_some(view.selected),
            spots: frame
                .setup()
                .everyone()
                .iter()
                .filter(|&p| page.state.spots().contains(&Spot::Process(p)))
                .collect(),
            travelling: ids.filter_map(|id| Some((id, frame.chart.fate(id, usize::MAX)?))).collect(),
        }
    });
    let is_lively = page.since().is_some() && frame.world().network.len() <= MOST_MOVING;
    let class = page.panel_class(if is_lively { "stage lively" } else { "stage" }, Panel::Stage);
    block(&class, [maybe(props.map(|props| Part::Stage(props.into())))]).mark("id", "stage")
}
