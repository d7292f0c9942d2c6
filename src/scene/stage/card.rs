//! The notes beside a process: words, tags and ticks that flow into a few lines.

use super::{ROOMY, TEXT};
use crate::model::{ProcessId, ProcessSet};
use crate::scene::drawing::{Drawing, Ink, Pen, Point, Rect, point};
use crate::scene::text::width;

const GAP: f32 = 6.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    pub rect: Rect,
    pub text_size: u8,
    /// Each with its centre, from the card's corner.
    pub pieces: Vec<(Piece, Point)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Words(String, Ink),
    /// Words in a frame, which is filled if they tell of something that is over.
    Tag(String, Ink, bool),
    Ticks(Ticks),
}

/// A box for each process.
#[derive(Clone, Debug, PartialEq)]
pub struct Ticks {
    pub everyone: ProcessSet,
    pub heard: ProcessSet,
    /// The one whose turn it is, if they take turns.
    pub awaited: Option<ProcessId>,
    pub suspected: ProcessSet,
    /// Those of the suspected that are up.
    pub wronged: ProcessSet,
    pub ink: Ink,
}

impl Piece {
    fn extent(&self, size: u8) -> Point {
        let size = f32::from(size);
        match self {
            Self::Words(text, _) => point(width(text, size) + 2.0, size + 4.0),
            Self::Tag(text, ..) => point(width(text, size) + 12.0, size + 7.0),
            Self::Ticks(ticks) => {
                let one = ticks.extent_of_one(size);
                point(one.x * ticks.everyone.len() as f32, one.y)
            }
        }
    }

    /// Itself, or two halves of words that are too wide.
    fn within(&self, size: u8, most: f32) -> Vec<Self> {
        if let Self::Words(text, ink) = self
            && self.extent(size).x > most
            && let Some((at, _)) = text.match_indices(' ').min_by_key(|(at, _)| at.abs_diff(text.len() / 2))
        {
            return [&text[..at], &text[at + 1..]].map(|half| Self::Words(half.into(), *ink)).into();
        }
        vec![self.clone()]
    }

    fn draw(&self, drawing: &mut Drawing, centre: Point, size: u8) {
        let extent = self.extent(size);
        match self {
            Self::Words(text, ink) => drawing.text(centre, text, size, *ink),
            &Self::Tag(ref text, ink, is_filled) => {
                let (fill, written) = if is_filled { (ink, Ink::Paper) } else { (Ink::Paper, ink) };
                drawing.shape(Rect { centre, size: extent - point(2.0, 2.0) }, 4.0, fill, Some(Pen::new(ink, 12)));
                drawing.text(centre, text, size, written);
            }
            Self::Ticks(ticks) => ticks.draw(drawing, centre - point(extent.x / 2.0, 0.0), size),
        }
    }
}

impl Ticks {
    /// Many have no room for their names.
    fn extent_of_one(&self, size: f32) -> Point {
        if self.everyone.len() <= ROOMY { point(size * 1.7, size + 11.0) } else { point(9.0, 16.0) }
    }

    fn draw(&self, drawing: &mut Drawing, left: Point, size: u8) {
        let one = self.extent_of_one(size.into());
        for p in self.everyone.iter() {
            let centre = left + point(one.x * (p.index() as f32 + 0.5), 0.0);
            let rect = Rect { centre, size: one - point(3.0, 3.0) };
            let (is_heard, is_wronged) = (self.heard.contains(p), self.wronged.contains(p));
            let unheard = if self.awaited == Some(p) { Ink::Text } else { Ink::Muted };
            let (fill, text) = if is_heard { (self.ink, Ink::Paper) } else { (Ink::Paper, unheard) };
            let edge = match (is_wronged, is_heard) {
                (true, _) => Pen::new(Ink::Bad, 25),
                (false, true) => Pen::new(self.ink, 10),
                // A small box with so thick an edge would look filled.
                _ if self.awaited == Some(p) => Pen::new(unheard, if self.everyone.len() <= ROOMY { 30 } else { 16 }),
                (false, false) => Pen::new(unheard, 10),
            };
            drawing.shape(rect, one.x / 6.0, fill, Some(edge));
            if self.everyone.len() <= ROOMY {
                drawing.text(centre, &p.to_string(), size, text);
            }
            if self.suspected.contains(p) {
                let arm = point(one.x, -one.y) * 0.47;
                let ink = if is_wronged { Ink::Bad } else { Ink::Text };
                drawing.line(centre - arm, centre + arm, Pen::new(if is_heard { Ink::Paper } else { ink }, 20));
            }
        }
    }
}

impl Card {
    /// Fills lines of at most this width, each centred. `None` if a piece is wider and cannot be broken.
    pub(super) fn flow(pieces: &mut dyn Iterator<Item = &Piece>, text_size: u8, most: f32) -> Option<Self> {
        let mut card = Self { text_size: text_size.max(TEXT), ..Self::default() };
        // Each line's first piece, and its extent.
        let mut lines: Vec<(usize, Point)> = Vec::new();
        for piece in pieces.flat_map(|piece| piece.within(text_size, most)) {
            let extent = Some(piece.extent(text_size)).filter(|extent| extent.x <= most)?;
            // Two phrases on one line would read as one.
            let runs_on = matches!((card.pieces.last(), &piece), (Some((Piece::Words(..), _)), Piece::Words(..)));
            match lines.last_mut().filter(|(_, line)| !runs_on && line.x + GAP + extent.x <= most) {
                Some((_, line)) => *line = point(line.x + GAP + extent.x, line.y.max(extent.y)),
                None => lines.push((card.pieces.len(), extent)),
            }
            card.pieces.push((piece, point(lines[lines.len() - 1].1.x - extent.x / 2.0, 0.0)));
        }
        let size = &mut card.rect.size;
        size.x = lines.iter().fold(0.0, |widest, (_, line)| line.x.max(widest));
        for (index, &(first, line)) in lines.iter().enumerate() {
            let end = lines.get(index + 1).map_or(card.pieces.len(), |next| next.0);
            for (_, at) in &mut card.pieces[first..end] {
                *at = point(at.x + (size.x - line.x) / 2.0, size.y + line.y / 2.0);
            }
            size.y += line.y;
        }
        Some(card)
    }

    pub(super) fn draw(&self, drawing: &mut Drawing, corner: Point) {
        self.pieces.iter().for_each(|(piece, at)| piece.draw(drawing, corner + *at, self.text_size));
    }

    /// By itself.
    pub fn picture(&self) -> Drawing {
        let mut drawing = Drawing::new(self.rect.size);
        self.draw(&mut drawing, Point::default());
        drawing
    }
}
