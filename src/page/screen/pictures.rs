//! The pictures that have a view of their own, each with just what that view needs.

use std::rc::Rc;

use super::Page;
use super::part::{Part, Role, block, button, card, maybe, offer, several, words};
use crate::model::{ProcessId, ProcessSet, Round};
use crate::page::action::Look;
use crate::scenario::{Panel, Spot};
use crate::scene::diagram::{self, Diagram, View};
use crate::scene::disk::DiskView;
use crate::scene::drawing::whole;
use crate::scene::logs::Table;
use crate::scene::stage::Stage;
use crate::scene::{self, Fate, costs, faults};
use crate::sim::{Action, MessageId};

/// With more than this in flight, new messages simply appear.
const MOST_MOVING: usize = 60;
/// A message that left the stage longer ago than this is not seen to travel.
const RECENT_STEPS: usize = 200;
/// How many instances have a column of their own. Earlier ones share one, until one of them is opened.
const LOG_COLUMNS: Round = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct StageProps {
    pub stage: Stage,
    pub height: f32,
    pub step: usize,
    pub selected: ProcessId,
    /// Those that the caption points at.
    pub spots: ProcessSet,
    /// The messages that have lately left the stage.
    pub gone: Vec<(MessageId, Fate)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiagramProps {
    pub class: String,
    pub diagram: Option<Rc<Diagram>>,
    pub pan: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogsProps {
    pub class: String,
    pub table: Table,
    pub open: Option<Round>,
    pub is_ours: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DiskProps {
    pub class: String,
    pub process: ProcessId,
    pub disk: DiskView,
}

/// The stretch of the text that is being edited.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetProps {
    pub text: String,
    /// How many bytes of the whole text lie before it, and how many after.
    pub around: (usize, usize),
    pub lines: std::ops::Range<usize>,
    /// The lines to highlight, each with whether it is faulty.
    pub marks: Vec<(usize, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListingProps {
    pub class: String,
    pub lines: Vec<scene::listing::Line>,
    /// The index of the line that matters most. It is brought into view whenever `occasion` changes.
    pub aim: Option<usize>,
    pub occasion: Option<String>,
    /// The lit lines ran before the step on show, which another process took.
    pub are_marks_old: bool,
}

/// A listing that is being edited.
#[derive(Clone, Debug, PartialEq)]
pub struct CodeProps {
    pub text: String,
    pub lines: Vec<CodeLine>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodeLine {
    /// Each with its class.
    pub pieces: Vec<(&'static str, String)>,
    pub is_changed: bool,
    /// The lines of the library's text that it replaces, or that stood before it.
    pub was: String,
    pub is_faulty: bool,
}

pub(super) fn stage(page: &Page) -> Part {
    let (frame, view) = (&page.frame, &page.state.view);
    let props = page.sizes.stage.map(|size| {
        let (step, everyone) = (frame.number(), frame.setup().everyone().iter());
        let recent = frame.run.steps()[step.saturating_sub(RECENT_STEPS)..step].iter();
        let ended = recent.flat_map(|step| {
            step.message
                .iter()
                .filter(|_| !matches!(step.action, Action::Resend(..)))
                .chain(step.vanished.iter().take(24))
        });
        StageProps {
            stage: scene::stage::stage(frame, size, Some(view.selected), view.focus),
            height: size.y,
            step,
            selected: view.selected,
            spots: everyone.filter(|&p| page.state.spots().contains(&Spot::Process(p))).collect(),
            gone: ended.filter_map(|envelope| Some((envelope.id, frame.chart.fate(envelope.id, step)?))).collect(),
        }
    });
    let class = if frame.world().network.len() <= MOST_MOVING { "stage lively" } else { "stage" };
    block(&page.panel_class(class, Panel::Stage), [maybe(props.map(|props| Part::Stage(props.into())))])
        .mark("id", "stage")
}

/// The space-time diagram, with the run's costs above it.
pub(super) fn timeline(page: &Page) -> Part {
    let (state, view) = (page.state, &page.state.view);
    let drawn = page.sizes.diagram.map(|size| {
        // A lesson's future would give its answers away.
        let future = !state.is_showing_a_lesson();
        let view = View { size, pan: view.pan, focus: view.focus, causes: view.causes, why: view.why, future };
        Rc::new(diagram::around(&page.frame, view))
    });
    let (pans, width) = drawn.as_ref().map_or((0..1, 0), |drawn| (drawn.pans.clone(), whole(drawn.drawing.size.x)));
    let scroll = |name, sign, called, by: i32| {
        let to = (view.pan + by).clamp(pans.start, pans.end - 1);
        button(name, sign, Look::Pan(to)).called(called).disabled(to == view.pan).part()
    };
    let tools = (!view.is_presenting).then(|| {
        several([
            offer(faults::detection(&page.frame)),
            button("causes", "Causes", Look::ToggleCauses).pressed(view.causes).part(),
            button("swap", "Swap", Look::ToggleSwap)
                .called("Swap the diagram and the stage")
                .pressed(view.is_swapped)
                .part(),
            scroll("earlier", "‹", "Scroll to earlier", -width / 2),
            scroll("later", "›", "Scroll to later", width / 2),
        ])
    });
    let costs = words(Role::Phrase, &page.panel_class("costs", Panel::Costs), &costs::costs(&page.frame).join(" · "));
    let diagram = DiagramProps { class: page.panel_class("diagram", Panel::Diagram), diagram: drawn, pan: view.pan };
    card("timeline", "Space-time diagram", [block("strip", [costs, maybe(tools)]), Part::Diagram(diagram.into())])
}

pub(super) fn logs(page: &Page) -> Part {
    let open = page.state.view.focus.instance.filter(|_| page.is_ours);
    let (class, table) = (page.panel_class("logs", Panel::Logs), scene::logs::table(&page.frame, open, LOG_COLUMNS));
    Part::Logs(LogsProps { class, table, open, is_ours: page.is_ours }.into())
}

/// Shows at most `most` records.
pub(super) fn disk(page: &Page, most: usize) -> Part {
    let process = page.state.watched(&page.frame);
    let (class, disk) = (page.panel_class("disk", Panel::Disk), scene::disk::view(&page.frame, process, most));
    Part::Disk(DiskProps { class, process, disk }.into())
}
