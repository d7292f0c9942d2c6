//! What a process shows of its own family: its vote, its operations, its view, or its clock and what it holds back.

use super::card::Piece;
use super::nodes::{Notes, Rank};
use crate::interface::{Argument, View};
use crate::listing::runtime::Scope;
use crate::model::ProcessId;
use crate::scene::drawing::Ink;
use crate::scene::text::{and, clipped, names, plain};
use crate::scene::{Frame, held, membership, terms};

/// Of a module's variables, so many vectors are shown.
const MOST_VECTORS: usize = 2;

/// `top` is the module on top, while the process is up.
pub(super) fn add(frame: &Frame, p: ProcessId, top: Option<&Scope>, notes: &mut Notes) {
    let (palette, now) = (frame.palette(), frame.number());
    match frame.setup().view() {
        View::Decision if terms::argument(frame.setup()) == Some(Argument::Vote) => {
            // The vote of a process that is down still counts.
            let vote = frame.chart.proposal(p, now).filter(|_| frame.now.judge.has_proposed(p));
            let words = vote.map_or("no vote".into(), |vote| format!("voted {vote}"));
            notes.signs.push(words.clone());
            notes.tag(Rank::Status, words, Ink::of(vote.map(|vote| palette.of(vote))), false);
        }
        View::Decision => {}
        View::Operations => {
            let mut latest = frame.chart.operations.of(p, now).take(2).peekable();
            let open = latest.next_if(|it| it.ended.is_none());
            let last = latest.next().filter(|it| it.has_returned);
            let is_open = open.is_some();
            for it in open.into_iter().chain(last) {
                let ink = Ink::of((it.is_write || it.has_returned).then(|| palette.of(&it.value)));
                let state = match it.has_returned {
                    false => " …",
                    true if it.is_write => " done",
                    true => "",
                };
                let (words, is_latest) = (it.name(palette) + state, it.has_returned != is_open);
                notes.signs.extend(is_latest.then(|| words.replace(" …", "…")));
                notes.tag(if is_latest { Rank::Status } else { Rank::Aside }, words, ink, it.has_returned);
            }
        }
        View::Membership => {
            // Beside "crashed", a list of members would read as those who did.
            let Some(view) = frame.now.judge.views(p).next_back().filter(|_| frame.world().is_up(p)) else { return };
            let members = membership::members(view, frame.setup());
            notes.signs.push(members.clone());
            notes.words.push((Rank::Status, Piece::Tag(members, Ink::Value(membership::hue(view)), true)));
            notes.full.push(format!("has installed view {} with {}", view.id, names(view.members)));
        }
        View::Log => {
            let Some(top) = top else { return };
            let variables = frame.stack().top().listing.variables.iter().zip(&top.variables);
            let vectors = variables.filter_map(|(name, value)| Some(format!("{name} {}", palette.vector(value)?)));
            for vector in vectors.take(MOST_VECTORS) {
                notes.signs.push(vector.replace(", ", ","));
                notes.words.push((Rank::Ticks, Piece::Words(vector.clone(), Ink::Text)));
                notes.full.push(vector);
            }
            let held = held::held(frame, p);
            let Some(first) = held.first() else { return };
            let entries: Vec<String> = held.iter().map(|entry| clipped(&entry.text, 8)).collect();
            notes.signs.push(format!("holds {}", entries[0]));
            notes.tag(Rank::Status, format!("holds {}", and(&entries)), Ink::Value(palette.of_entry(first)), false);
            if let Some(need) = frame.waiting(p) {
                let words = format!("waits for {}", plain(&need));
                notes.words.push((Rank::Fault, Piece::Words(clipped(&words, 48), Ink::Text)));
                notes.full.push(words);
            }
        }
    }
}
