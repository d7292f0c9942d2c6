//! The lines of a listing that start with `//>`, which word what it does. `docs/wording.md` describes them.
//!
//! None of them changes a run, so one that cannot be read is only a warning.

use std::rc::Rc;

use super::text::{counted, one_line};
use super::wording::outline::{bodies, statements};
use crate::listing::program::{Does, Expression, Span};
use crate::listing::{Error, Layer, Listing, syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Says,
    But,
    Message,
    Record,
    Majority,
    State,
    Status,
    Knows,
    Note,
    Badge,
    Waits,
    Safeguard,
}

/// Any more in one listing are not used, so that no text can make a frame slow.
const MOST: usize = 200;

/// Each with the least and the most texts that follow it.
const KINDS: [(&str, Kind, usize, usize); 12] = [
    ("says", Kind::Says, 1, 1),
    ("but", Kind::But, 1, 1),
    ("message", Kind::Message, 2, 2),
    ("record", Kind::Record, 3, 3),
    ("majority", Kind::Majority, 1, 1),
    ("state", Kind::State, 1, 1),
    ("status", Kind::Status, 1, 1),
    ("knows", Kind::Knows, 1, 1),
    ("note", Kind::Note, 1, 1),
    ("badge", Kind::Badge, 1, 1),
    ("waits", Kind::Waits, 0, 1),
    ("safeguard", Kind::Safeguard, 3, 3),
];

/// One as it is written.
#[derive(Clone, Debug)]
pub(super) struct Written<'a> {
    pub kind: Kind,
    pub texts: Vec<&'a str>,
    condition: Option<&'a str>,
    /// The line of code above it.
    about: Span,
}

/// One whose expressions have been read.
#[derive(Debug)]
pub(super) struct Annotation {
    pub kind: Kind,
    pub texts: Vec<Vec<Piece>>,
    pub condition: Option<Expression>,
    /// Where the rule or the routine that it stands in starts.
    pub body: Option<u32>,
    /// The statement above it, unless that is the head of the rule.
    pub statement: Option<Span>,
    /// The variables that the statement stores.
    pub stored: Vec<usize>,
    /// How many locals its expressions need.
    pub locals: usize,
}

#[derive(Debug)]
pub(super) enum Piece {
    Text(String),
    Hole(Format, Expression),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Plain,
    /// With its numbers in the colours of the proposals.
    Value,
    /// "p1, p2 and p3".
    Names,
    /// Who broadcast the entry.
    Sender,
}

/// What is wrong with a listing's own annotations.
pub fn warnings(listing: &Listing) -> Vec<Error> {
    let faults = scan(&listing.text).into_iter().filter_map(|(span, written)| {
        let cause = written.and_then(|written| read(&written, listing)).err()?;
        Some(Error::at(&listing.text, span, format!("this annotation is not used: {cause}")))
    });
    faults.collect()
}

/// All that word this layer: its own, and then those of the library's that are still sure to be true of it.
pub(super) fn written(layer: &Layer) -> Vec<Written<'_>> {
    let mut all = sound(&layer.listing.text);
    let Some(shelved) = layer.shelved else { return all };
    let (theirs, ours) = (code(shelved.annotated()), code(&layer.listing.text));
    for written in sound(shelved.annotated()) {
        let line = theirs.iter().find(|(span, _)| *span == written.about).map_or("", |&(_, line)| line);
        // A sentence rests on more than its own rule: on whatever fills the sets that it speaks of, for one. So it
        // needs every line to be the same. What a message is called rests only on the lines that send or take it.
        let subject = if written.kind == Kind::Message { tag(line) } else { "" };
        let [theirs, ours] =
            [&theirs, &ours].map(|lines| lines.iter().filter(|(_, line)| line.contains(subject)).collect::<Vec<_>>());
        if theirs.len() == ours.len() && theirs.iter().zip(&ours).all(|(a, b)| a.1 == b.1) {
            let place = theirs.iter().position(|(span, _)| *span == written.about);
            all.push(Written { about: place.map_or(Span::default(), |place| ours[place].0), ..written });
        } else if written.kind == Kind::Safeguard {
            // Its title stays, but not what happens in its place.
            all.push(Written { texts: written.texts.into_iter().take(2).collect(), ..written });
        }
    }
    all
}

/// Those of a layer's that can be read.
pub(super) fn of(layer: &Layer) -> Vec<Annotation> {
    written(layer).iter().filter_map(|written| read(written, &layer.listing).ok()?).collect()
}

fn sound(text: &str) -> Vec<Written<'_>> {
    scan(text).into_iter().filter_map(|(_, written)| written.ok()).collect()
}

fn tag(line: &str) -> &str {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric());
    words.find(|word| word.len() > 1 && word.bytes().all(|c| c.is_ascii_uppercase())).unwrap_or_default()
}

pub(super) fn each_line(text: &str) -> impl Iterator<Item = (Span, &str)> {
    text.split('\n').zip(1..).scan(0, |next, (content, line)| {
        let (start, end) = (*next, *next + content.len() as u32);
        *next = end + 1;
        Some((Span { line, start, end }, content))
    })
}

/// A line without its comment, unless that makes it a safeguard's. `None` if nothing in it runs.
fn code_of(line: &str) -> Option<&str> {
    let (code, comment) = line.split_once("//").unwrap_or((line, ""));
    let is_marked = comment.contains("safeguard") || comment.contains("without");
    (!code.trim().is_empty() && !code.starts_with("Algorithm")).then(|| if is_marked { line } else { code }.trim_end())
}

fn code(text: &str) -> Vec<(Span, &str)> {
    each_line(text).filter_map(|(span, line)| Some((span, code_of(line)?))).collect()
}

fn scan(text: &str) -> Vec<(Span, Result<Written<'_>, String>)> {
    let (mut all, mut about) = (Vec::new(), Span::default());
    for (span, line) in each_line(text) {
        if let Some(rest) = line.trim_start().strip_prefix("//>") {
            let too_many = || Err(format!("a listing may have only {MOST}"));
            all.extend(
                (all.len() <= MOST).then(|| (span, if all.len() < MOST { split(rest, about) } else { too_many() })),
            );
        } else if code_of(line).is_some() {
            about = span;
        }
    }
    all
}

fn split(line: &str, about: Span) -> Result<Written<'_>, String> {
    let parts: Vec<&str> = line.split(['"', '“', '”']).collect();
    let Some(&(word, kind, least, most)) = KINDS.iter().find(|(word, ..)| *word == parts[0].trim()) else {
        return Err(format!("it must start with one of {}, and a text in quotes", KINDS.map(|it| it.0).join(", ")));
    };
    let texts: Vec<&str> = parts.iter().copied().skip(1).step_by(2).collect();
    if parts.len().is_multiple_of(2) || !(least..=most).contains(&texts.len()) {
        return Err(format!("`{word}` takes {} in quotes", counted(most, "text")));
    }
    let rest = if texts.is_empty() { "" } else { parts[parts.len() - 1].trim() };
    let condition = rest.strip_prefix("if ");
    if condition.is_none() && !rest.is_empty() {
        return Err("only `if` and a condition may follow its text".into());
    }
    Ok(Written { kind, texts, condition, about })
}

/// `None` for one that has no use here, such as one whose line a safeguard has taken away.
fn read(written: &Written, listing: &Listing) -> Result<Option<Annotation>, String> {
    let &Written { kind, about, .. } = written;
    let is_local = matches!(kind, Kind::Says | Kind::But | Kind::Message | Kind::Record | Kind::Majority);
    if kind == Kind::Safeguard || is_local && listing.absent_lines.contains(&about.line) {
        return Ok(None);
    }
    let is_there = |span: Span| span.start < about.end && about.start < span.end;
    let body = bodies(listing).find(|body| is_local && is_there(body.whole));
    let statement = body.and_then(|body| statements(body).into_iter().rfind(|statement| is_there(statement.span)));
    let stored = match statement.map(|statement| &statement.kind) {
        Some(Does::Store(variables)) => variables.clone(),
        _ if kind == Kind::Record => return Err("it must follow a `store`".into()),
        _ if is_local && body.is_none() => return Err("it must follow a line of a rule".into()),
        _ => Vec::new(),
    };
    let mut locals: Vec<Rc<str>> = body.map_or(Vec::new(), |body| body.locals.clone());
    let mut expression = |text: &str| syntax::expression(text, listing, &mut locals).map_err(|error| error.cause);
    let mut texts = Vec::new();
    for text in &written.texts {
        texts.push(pieces(&one_line(text), &mut expression)?);
    }
    let condition = written.condition.map(expression).transpose()?;
    let (body, statement) = (body.map(|body| body.head.start), statement.map(|statement| statement.span));
    Ok(Some(Annotation { kind, texts, condition, body, statement, stored, locals: locals.len() }))
}

fn pieces(
    mut text: &str,
    expression: &mut dyn FnMut(&str) -> Result<Expression, String>,
) -> Result<Vec<Piece>, String> {
    const FORMATS: [(&str, Format); 3] =
        [("value:", Format::Value), ("names:", Format::Names), ("sender:", Format::Sender)];
    let mut all = Vec::new();
    while let Some((before, rest)) = text.split_once('{') {
        let mut depth = 1;
        let closes = |c: char| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let (hole, after) = rest.split_once(closes).ok_or("a `{` is never closed")?;
        let marked = FORMATS.iter().find_map(|&(prefix, format)| Some((format, hole.strip_prefix(prefix)?)));
        let (format, hole) = marked.unwrap_or((Format::Plain, hole));
        all.extend([Piece::Text(before.into()), Piece::Hole(format, expression(hole.trim())?)]);
        text = after;
    }
    all.push(Piece::Text(text.into()));
    Ok(all)
}
