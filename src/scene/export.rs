//! The files that can be taken away. The page and the command write the same ones.

use super::drawing::point;
use super::{Focus, Frame, diagram, stage, svg, tikz};

/// TeX's dimensions end at about 16,000 pt, and a slide long before that.
const TIKZ_WIDTH: i32 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The space-time diagram up to the frame's step, as SVG.
    Diagram,
    /// The same, as TikZ.
    Tikz,
    /// The stage, as SVG.
    Stage,
}

impl Picture {
    pub fn render(self, frame: &Frame, focus: Focus) -> String {
        let title = format!("{}, step {}", frame.setup().title(), frame.number());
        match self {
            Self::Diagram => svg::document(&diagram::whole_run(frame, focus, i32::MAX)[0], &title),
            Self::Tikz => tikz::document(&diagram::whole_run(frame, focus, TIKZ_WIDTH)),
            Self::Stage => svg::document(&stage::stage(frame, point(640.0, 560.0), None, focus).picture(), &title),
        }
    }
}
