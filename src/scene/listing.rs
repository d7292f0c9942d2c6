//! A layer's whole listing, line by line: how each is set, whether it is in force, and whether it is the library's.

use std::rc::Rc;

use super::annotations::each_line;
use super::diff::{self, Change};
use super::text::Rich;
use super::wording::outline::{bodies, statements};
use crate::listing::Stack;
use crate::listing::program::{Does, Span, When};
use crate::listing::syntax::{self, Style};

pub type Pieces = Rc<[(Option<Style>, String)]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// `None` for a line of the library's that an edit has removed or changed.
    pub number: Option<u32>,
    /// With its indentation.
    pub pieces: Pieces,
    /// Whether a rule on a condition starts in it, as opposed to one on an event.
    pub starts_standing_rule: bool,
    pub presence: Presence,
    /// Against the library's text. A changed line follows what it was, which counts as removed.
    pub change: Change,
    /// Its places in the order in which the lines of a step ran, from 1. It is lit if it has any.
    pub ran: Vec<u32>,
    /// For the head of a standing rule, the first part of its condition that is false.
    pub waits: Option<Rich>,
    /// Why it could not run.
    pub error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Plain,
    /// It only stores or retrieves, in a stack that is not logged.
    Faint,
    /// It has gone with a safeguard that is left out.
    LeftOut,
    /// It has come in the place of such a safeguard.
    Instead,
    /// It would come if a safeguard were left out.
    Dormant,
}

/// Without the marks of any step.
pub fn lines(stack: &Stack, layer: u8) -> Vec<Line> {
    let layer = &stack.layers[usize::from(layer)];
    let listing = &layer.listing;
    let original = layer.shelved.filter(|_| layer.is_edited()).map_or(listing.text.clone(), |shelved| shelved.text());
    let (old, new): (_, Vec<_>) =
        (styled(&original), styled(&listing.text).into_iter().zip(listing.text.lines()).collect());
    let all_statements: Vec<_> = bodies(listing).flat_map(statements).collect();
    let presence = |number: u32, text: &str| {
        let is_instead = text
            .split_once("//")
            .is_some_and(|(code, comment)| !code.trim().is_empty() && comment.trim_start().starts_with("without:"));
        let mut here = all_statements.iter().filter(|statement| statement.span.line == number).peekable();
        let stores = here.peek().is_some() && here.all(|it| matches!(it.kind, Does::Store(_) | Does::Retrieve(_)));
        match (listing.absent_lines.contains(&number), is_instead) {
            (true, true) => Presence::Dormant,
            (true, false) => Presence::LeftOut,
            (false, true) => Presence::Instead,
            (false, false) if stores && !stack.is_logged => Presence::Faint,
            (false, false) => Presence::Plain,
        }
    };
    let mut all = Vec::new();
    for diff::Line { change, old: was, new: is } in diff::lines(&original, &listing.text) {
        let line = |pieces: &Pieces, change| Line {
            number: None,
            pieces: pieces.clone(),
            starts_standing_rule: false,
            presence: Presence::Plain,
            change,
            ran: Vec::new(),
            waits: None,
            error: None,
        };
        all.extend(was.filter(|_| change != Change::Same).map(|index| line(&old[index], Change::Removed)));
        all.extend(is.map(|index| {
            let ((pieces, text), number) = (&new[index], index as u32 + 1);
            let mut rules = listing.rules.iter().filter(|rule| rule.body.head.line == number);
            let starts_standing_rule = rules.any(|rule| matches!(rule.when, When::Condition | When::Exists(..)));
            Line {
                number: Some(number),
                starts_standing_rule,
                presence: presence(number, text),
                ..line(pieces, change)
            }
        }));
    }
    all
}

fn styled(text: &str) -> Vec<Pieces> {
    let mut styles = syntax::styles(text).into_iter().peekable();
    let line = |(line, _): (Span, &str)| {
        let (mut pieces, mut at) = (Vec::new(), line.start);
        let mut add = |style, end: u32| {
            let end = end.clamp(at, line.end);
            pieces.extend((at < end).then(|| (style, text[at as usize..end as usize].to_owned())));
            at = end;
        };
        while let Some((span, style)) = styles.next_if(|(span, _)| span.start <= line.end) {
            add(None, span.start);
            add(Some(style), span.end);
        }
        add(None, line.end);
        pieces.into()
    };
    each_line(text).map(line).collect()
}
