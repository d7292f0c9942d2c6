//! A view of the group in a few signs.

use super::Hue;
use super::text::each_name;
use crate::interface::GroupView;
use crate::sim::Setup;

/// "{p1,p2}", or whom it leaves out if that is much shorter.
pub(super) fn members(view: &GroupView, setup: &Setup) -> String {
    match setup.everyone().minus(view.members) {
        absent if absent.is_empty() && view.members.len() > 3 => "all".into(),
        absent if view.members.len() <= 4.max(absent.len()) => format!("{{{}}}", each_name(view.members).join(",")),
        absent => format!("all but {}", each_name(absent).join(",")),
    }
}

pub(super) fn hue(view: &GroupView) -> Hue {
    Hue(view.id.rem_euclid(Hue::COUNT as i64) as u8)
}
