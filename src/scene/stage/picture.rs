//! The stage as a drawing: its links for the page, and all of it for export.

use super::{Node, ROOMY, Stack, Stage, TEXT};
use crate::scene::drawing::{Drawing, HAIRLINE, Ink, Pen, Point, Rect, point};
use crate::scene::text::width;

impl Stage {
    /// The arrows that the chips rest on: those that the latest wave has brought, or the others.
    pub fn links(&self, are_fresh: bool) -> Drawing {
        let mut drawing = Drawing::new(self.size);
        for stack in self.stacks.iter().filter(|stack| stack.is_fresh() == are_fresh) {
            let Some(top) = stack.open_chips().next() else { continue };
            drawing.fading = stack.is_dot && self.nodes.len() > ROOMY;
            let pen = Pen {
                arrow: !stack.is_cut,
                dashed: stack.is_slow || stack.is_cut,
                ..Pen::new(Ink::of(top.hue), if drawing.fading { HAIRLINE } else { 16 })
            };
            let end = if stack.is_cut { stack.from.towards(stack.to, 0.9) } else { stack.to };
            drawing.line(stack.from, end, pen);
            if stack.is_cut {
                let bar = (stack.to - stack.from).unit().normal() * 7.0;
                drawing.line(end - bar, end + bar, Pen::new(Ink::Bad, 35));
            }
        }
        drawing.fading = false;
        drawing
    }

    pub fn name_size(&self) -> u8 {
        ((self.radius * 0.38) as u8).max(TEXT)
    }

    /// The whole stage as a picture, for export.
    pub fn picture(&self) -> Drawing {
        let mut drawing = self.ground();
        drawing.shapes.extend([false, true].into_iter().flat_map(|are_fresh| self.links(are_fresh).shapes));
        for node @ Node { centre, notes, .. } in &self.nodes {
            let ink = if node.up || node.decision.is_some() { Ink::of(node.hue) } else { Ink::Muted };
            let text = circle(&mut drawing, *centre, self.radius, ink, node.up, node.decision.is_some());
            drawing.text(*centre - point(0.0, self.radius * 0.42), &node.name, self.name_size(), text);
            drawing.text(*centre + point(0.0, self.radius * 0.26), &node.value, node.value_size, text);
            notes.draw(&mut drawing, notes.rect.corner());
        }
        drawing.shapes.extend(self.signs().shapes);
        self.draw_queues(&mut drawing);
        for stack @ Stack { rect, .. } in &self.stacks {
            for open in stack.open_chips() {
                let rect = Rect { centre: rect.centre + point(0.0, rect.size.y * open.row as f32), ..*rect };
                let text = if stack.is_dot { "" } else { &open.text };
                chip(
                    &mut drawing,
                    rect,
                    text,
                    stack.text_size,
                    Ink::of(open.hue),
                    open.label.is_decision || stack.is_dot,
                );
            }
            if let Some(badge) = stack.badge().filter(|_| !stack.is_dot) {
                let aside = (rect.size.x + width(&badge, TEXT.into())) / 2.0 + 4.0;
                drawing.text(rect.centre + point(aside, 0.0), &badge, TEXT, Ink::Muted);
            }
        }
        drawing
    }

    /// The same without what gives the outcome away. The faults stay, and `blank_out` takes out the values.
    pub fn question(mut self, blank_out: &dyn Fn(&mut Drawing)) -> Drawing {
        self.shades.clear();
        self.nodes.iter_mut().for_each(|node| node.notes.pieces.clear());
        let mut drawing = self.picture();
        blank_out(&mut drawing);
        drawing.shapes.extend(self.signs().shapes);
        self.draw_queues(&mut drawing);
        drawing
    }

    fn draw_queues(&self, drawing: &mut Drawing) {
        for queue in self.nodes.iter().filter_map(|node| node.queue.as_ref()) {
            queued(drawing, queue.rect, &queue.text, queue.text_size);
        }
    }

    /// What a picture says to a screen reader.
    pub fn description(&self) -> String {
        let nodes = self.nodes.iter().map(|node| format!("{}.", node.description));
        nodes.chain(self.shades.iter().map(|shade| shade.description())).collect::<Vec<_>>().join(" ")
    }
}

/// Draws a process, and returns the ink to write on it with.
pub(super) fn circle(drawing: &mut Drawing, centre: Point, radius: f32, ink: Ink, up: bool, has_decided: bool) -> Ink {
    let (fill, text) = if up && has_decided { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
    let edge = Pen { dashed: !up, ..Pen::new(ink, 30) };
    drawing.shape(Rect { centre, size: point(2.0, 2.0) * (radius - 1.5) }, radius, fill, Some(edge));
    text
}

pub(super) fn queued(drawing: &mut Drawing, rect: Rect, text: &str, size: u8) {
    drawing.shape(rect, 6.0, Ink::Paper, Some(Pen::new(Ink::Text, 18).dashed()));
    drawing.text(rect.centre, text, size, Ink::Text);
}

pub(super) fn chip(drawing: &mut Drawing, rect: Rect, text: &str, size: u8, ink: Ink, is_solid: bool) {
    let (fill, written) = if is_solid { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
    drawing.shape(
        Rect { size: rect.size - point(2.0, 2.0), ..rect },
        rect.size.y / 2.0 - 1.0,
        fill,
        Some(Pen::new(ink, 20)),
    );
    if !text.is_empty() {
        drawing.text(rect.centre, text, size, written);
    }
}
