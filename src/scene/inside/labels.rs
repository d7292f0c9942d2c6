//! Puts each event's number on its arrow and its words beside that, where they cover nothing.

use super::{Arrow, Note, TYPE, Way};
use crate::scene::drawing::{Point, Rect, point};
use crate::scene::text::{Rich, plain, width};

const BADGE: f32 = 20.0;
const LEADING: f32 = 16.0;
/// What it costs to leave out words, and to leave out a whole event. A second line costs 1.
pub(super) const CUT: usize = 10;
const LOST: usize = 100;

/// An event, with its name, its values and the rest apart.
pub(super) struct Wanted {
    pub words: [Rich; 3],
    pub way: Way,
    /// Its whole way, in straight pieces, and the vertical one that its number goes on.
    pub path: Vec<Point>,
    pub from: Point,
    pub to: Point,
}

pub(super) struct Labelled {
    pub arrows: Vec<Arrow>,
    pub notes: Vec<Note>,
    pub cost: usize,
}

pub(super) fn place(wanted: &[Wanted], boxes: &[Rect], size: Point) -> Labelled {
    let mut done = Labelled { arrows: Vec::new(), notes: Vec::new(), cost: 0 };
    for (event, number) in wanted.iter().zip(1..) {
        let is_up = event.way == Way::Up;
        for (piece, nth) in event.path.windows(2).zip(2..) {
            let arrow = Arrow { from: piece[0], to: piece[1], is_up, has_head: nth == event.path.len(), number };
            if done.arrows.iter().all(|other| (other.from, other.to) != (arrow.from, arrow.to)) {
                done.arrows.push(arrow);
            }
        }
    }
    let mut taken = boxes.to_vec();
    for (index, event) in wanted.iter().enumerate() {
        let is_beside = |other: &&Wanted| (other.from, other.to) == (event.from, event.to);
        let (place, count) =
            (wanted[..index].iter().filter(is_beside).count(), wanted.iter().filter(is_beside).count());
        let (top, bottom) = (event.from.y.min(event.to.y), event.from.y.max(event.to.y));
        // The arrow's head stays in sight, and the events of one arrow read from the top down.
        let (top, bottom) = if event.way == Way::Up { (top + 7.0, bottom) } else { (top, bottom - 7.0) };
        let above = done.notes.iter().filter(|note| (note.from, note.to) == (event.from, event.to));
        let first = above.map(|note| note.at.y + BADGE).fold(top + BADGE / 2.0, f32::max);
        let last = bottom - BADGE / 2.0 - (count - place - 1) as f32 * BADGE;
        let last = last.max(first.min(bottom - BADGE / 2.0));
        let pitch = ((bottom - top) / count as f32).min(40.0);
        let best = (top.midpoint(bottom) + (place as f32 - (count - 1) as f32 / 2.0) * pitch).min(last).max(first);
        let is_free = |rect: Rect, taken: &[Rect]| {
            let is_own = |arrow: &Arrow| (arrow.from.x, arrow.to.x) == (event.from.x, event.to.x);
            let crosses = |arrow: &Arrow| !is_own(arrow) && arrow.rect().overlaps(rect);
            let is_inside = rect.corner().x >= 0.0 && rect.corner().y >= 0.0 && rect.corner().x + rect.size.x <= size.x;
            is_inside && !taken.iter().any(|other| other.overlaps(rect)) && !done.arrows.iter().any(crosses)
        };
        let outwards = if event.way == Way::Up { -1.0 } else { 1.0 };
        let found = forms(&event.words).into_iter().find_map(|(lines, cost)| {
            let wide = lines.iter().map(|line| width(&plain(line), TYPE)).fold(0.0, f32::max);
            let extent = point(wide, lines.len() as f32 * LEADING);
            let heights = (0..160).map(|nth| best + (if nth % 2 == 0 { nth } else { -nth - 1 }) as f32 * 2.0);
            heights.chain([first, last]).filter(|y| (first..=last).contains(y)).find_map(|y| {
                let badge = Rect { centre: point(event.from.x, y), size: point(BADGE, BADGE - 0.5) };
                let beside =
                    |side| Rect { centre: badge.centre + point(side * (BADGE + wide + 6.0) / 2.0, 0.0), size: extent };
                let fits = |label: &Rect| lines.is_empty() || is_free(*label, &taken);
                let label =
                    [outwards, -outwards].map(beside).into_iter().find(fits).filter(|_| is_free(badge, &taken))?;
                Some((badge, label, lines.clone(), cost))
            })
        });
        let Some((badge, label, lines, cost)) = found else {
            done.cost += LOST;
            continue;
        };
        // Some air between two labels keeps them from being read as one.
        let aired = Rect { size: label.size + point(12.0, 7.0), ..label };
        taken.extend([badge].into_iter().chain((!lines.is_empty()).then_some(aired)));
        done.cost += cost;
        let Wanted { way, from, to, .. } = *event;
        done.notes.push(Note {
            number: index + 1,
            way,
            at: badge.centre,
            from,
            to,
            label,
            lines,
            is_whole: cost < CUT,
        });
    }
    done
}

/// The ways to write an event, from the best down, each with what it costs.
fn forms([name, value, tail]: &[Rich; 3]) -> Vec<(Vec<Rich>, usize)> {
    let forms: [(&[&[&Rich]], usize); 8] = [
        (&[&[name, value, tail]], 0),
        (&[&[name, value], &[tail]], 1),
        (&[&[name], &[value, tail]], 1),
        (&[&[name], &[value], &[tail]], 2),
        (&[&[name, value]], CUT),
        (&[&[name], &[value]], CUT),
        (&[&[name]], 2 * CUT),
        (&[], 5 * CUT),
    ];
    let lines = |lines: &[&[&Rich]]| lines.iter().map(|words| line(words)).filter(|line| !line.is_empty()).collect();
    forms.into_iter().map(|(form, cost)| (lines(form), cost)).collect()
}

pub(super) fn line(words: &[&Rich]) -> Rich {
    words.iter().filter(|word| !word.is_empty()).map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
}
