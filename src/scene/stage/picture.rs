//! The stage as a drawing: its links for the page, and all of it for export.

use super::{CHIP_HEIGHT, Chip, LINE, ROOMY, Stack, Stage, TEXT};
use crate::scene::drawing::{Drawing, HAIRLINE, Ink, Pen, Rect, point};
use crate::scene::text::width;

impl Stage {
    /// The arrows that the chips rest on. The page draws the rest as buttons.
    pub fn links(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size);
        for stack in &self.stacks {
            drawing.fading = stack.is_dot && self.nodes.len() > ROOMY.into();
            let pen = Pen {
                arrow: !stack.is_cut,
                dashed: stack.is_slow || stack.is_cut,
                ..Pen::new(Ink::of(stack.chips[0].hue), if drawing.fading { HAIRLINE } else { 16 })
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

    /// The whole stage as a picture, for export.
    pub fn picture(&self) -> Drawing {
        let mut drawing = self.links();
        for node in &self.nodes {
            let ink = if node.up { Ink::of(node.hue) } else { Ink::Muted };
            let (fill, text) = if node.up && node.decision.is_some() { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
            drawing.shape(
                Rect { centre: node.centre, size: point(2.0, 2.0) * self.radius },
                self.radius,
                fill,
                Some(Pen { dashed: !node.up, ..Pen::new(ink, 30) }),
            );
            drawing.text(
                node.centre - point(0.0, self.radius * 0.42),
                &node.id.to_string(),
                (self.radius * 0.42).max(14.0) as u8,
                text,
            );
            drawing.text(node.centre + point(0.0, self.radius * 0.28), &node.value, node.value_size, text);
            drawing.shape(node.notes_at, 3.0, Ink::Paper, None);
            for (index, note) in node.notes.iter().enumerate() {
                let at = point(node.notes_at.centre.x, node.notes_at.corner().y + LINE * (index as f32 + 0.5));
                drawing.text(at, &note.text, TEXT, if note.is_alarm { Ink::Bad } else { Ink::Text });
            }
        }
        for stack @ Stack { rect, .. } in &self.stacks {
            for (index, Chip { label, hue, .. }) in stack.chips.iter().take(stack.open).enumerate() {
                let (ink, centre) = (Ink::of(*hue), rect.centre + point(0.0, CHIP_HEIGHT * index as f32));
                let (fill, text) =
                    if label.is_decision || stack.is_dot { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
                drawing.shape(
                    Rect { centre, size: rect.size - point(0.0, 2.0) },
                    rect.size.y / 2.0 - 1.0,
                    fill,
                    Some(Pen::new(ink, 20)),
                );
                if !stack.is_dot {
                    drawing.text(centre, &label.short, TEXT, text);
                }
            }
            if let Some(badge) = stack.badge().filter(|_| !stack.is_dot) {
                drawing.text(
                    rect.centre + point((rect.size.x + width(&badge, TEXT.into())) / 2.0 + 4.0, 0.0),
                    &badge,
                    TEXT,
                    Ink::Muted,
                );
            }
        }
        drawing
    }
}
