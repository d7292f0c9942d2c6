//! What a student handed in: a text, or a link in whatever mail, a learning platform or a shortcut has put around it.

use percent_encoding::percent_decode_str;

use crate::listing::syntax::is_listing;
use crate::scenario::link::Address;
use crate::scenario::{Error, LINE_ENDS, Script, limits};

/// Each may unpack to the limit on text.
const MOST_LINKS: usize = 8;
const KEYS: [&str; 6] = ["z=", "scenario=", "step=", "scene=", "caption=", "compare="];
pub const NO_RUN: &str = "the link holds no run; it may have been cut off";

/// It is unpacked only when it is marked, since a short link can hold a long text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// A scenario or a listing.
    Text(String),
    /// Anything with a link in it.
    Link(String),
}

impl Work {
    /// What a file holds. A scenario or a listing is itself the work, even if it cites a link.
    pub fn of(text: String) -> Result<Self, String> {
        if text.trim().is_empty() {
            Err("the file is empty".into())
        } else if text.contains('\0') {
            Err("it is no plain text; a hand-in is a link, a scenario or a listing, and an archive must be unpacked"
                .into())
        } else if text.len() > limits::TEXT_BYTES {
            Err(Error::too_long().cause)
        } else if text.split(LINE_ENDS).any(|line| has_link(line) && !is_comment(line)) && !is_notation(&text) {
            Ok(Self::Link(text))
        } else {
            Ok(Self::Text(text))
        }
    }

    /// Whether it looks like an answer, and not like the notes that came with one.
    pub fn is_likely(&self) -> bool {
        let names_an_algorithm = |text: &str| {
            let mut first_words = text.split(LINE_ENDS).filter_map(|line| line.split_whitespace().next());
            first_words.any(|word| matches!(word, "algorithm" | "listing"))
        };
        match self {
            Self::Text(text) => names_an_algorithm(text) || is_listing(text),
            Self::Link(_) => true,
        }
    }

    pub fn open(&self) -> Result<Address, String> {
        match self {
            Self::Text(text) => Ok(Address { text: text.clone(), ..Address::default() }),
            Self::Link(text) => open_link(text),
        }
    }
}

fn is_comment(line: &str) -> bool {
    ["//", "# "].iter().any(|sign| line.trim_start().starts_with(sign))
}

fn is_notation(text: &str) -> bool {
    is_listing(text) || Script::parse(text).is_ok_and(|script| script.scenes[0].commands().next().is_some())
}

/// Where the first fragment of one of our links begins. Mail filters hide the `#` in an address of their own.
fn fragment_at(text: &str) -> Option<usize> {
    let is_ours = |&(at, sign): &(usize, &str)| {
        let rest = &text[at..];
        match sign {
            "#" => KEYS.iter().chain(&["present&"]).any(|key| rest[1..].starts_with(key)),
            _ => rest.strip_prefix("%23").is_some_and(|rest| {
                KEYS.iter().any(|key| rest.strip_prefix(&key[..key.len() - 1]).is_some_and(|it| it.starts_with("%3")))
            }),
        }
    };
    text.match_indices(['#', '%']).find(is_ours).map(|(at, _)| at)
}

pub fn has_link(text: &str) -> bool {
    fragment_at(text).is_some()
}

/// What stands before the first link, and what after it.
pub fn around_link(text: &str) -> Option<(&str, &str)> {
    let (before, after) = text.split_at(fragment_at(text)?);
    let is_edge = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    Some((before.trim_end_matches(|c| !is_edge(c)), after.trim_start_matches(|c: char| !c.is_whitespace())))
}

/// Whether a compressed link can hold this character.
pub fn is_packed(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '=' | '&')
}

fn open_link(text: &str) -> Result<Address, String> {
    // A link by itself is read as the page reads it, with any spaces and any parts that others have added.
    let is_alone = text.matches('#').count() == 1 && !text.trim().contains(['\n', '\r', '<', '>', '"']);
    if is_alone
        && !(text.contains("%20") && text.trim().contains(' '))
        && !text.contains("&amp;")
        && let Ok(Some(address)) = Address::parse(text)
    {
        return Ok(address);
    }
    let text = text.replace("&amp;", "&");
    let (mut found, mut fault, mut rest) = (Vec::<Address>::new(), None, text.as_str());
    for _ in 0..MOST_LINKS {
        let Some(at) = fragment_at(rest) else { break };
        match read_fragment(&rest[at..]) {
            Ok(address) if found.iter().any(|known| known.text == address.text) => {}
            Ok(address) => found.push(address),
            // A web page may show a shortened copy of the link that it holds.
            Err(cause) => fault = fault.or(Some(cause)),
        }
        rest = &rest[at + 1..];
    }
    if found.len() > 1 {
        return Err("it holds links to several different runs, and only one can be marked".into());
    }
    found.pop().ok_or_else(|| fault.unwrap_or_else(|| NO_RUN.into()))
}

/// Reads the fragment that a text begins with, even if it is wrapped over several lines.
fn read_fragment(text: &str) -> Result<Address, String> {
    let parse = |fragment: &str| Address::parse(fragment).map_err(|error| error.cause)?.ok_or_else(|| NO_RUN.into());
    let mut words = text.split(|c: char| c.is_whitespace() || matches!(c, '"' | '<' | '>'));
    let first = words.next().unwrap_or_default();
    if first.starts_with('%') {
        return parse(&percent_decode_str(first.split('&').next().unwrap_or_default()).decode_utf8_lossy());
    }
    if first.contains("scenario=") {
        // It has no checksum to say where it ends, but each of its lines has an escape.
        let more = words.filter(|word| !word.is_empty()).take_while(|word| word.contains('%') && !word.contains('#'));
        return parse(&[first].into_iter().chain(more).collect::<String>());
    }
    parse(first).or_else(|cause| {
        // The packed text ends by itself, so whatever words are joined on after it do no harm.
        let is_break = |c: char| c.is_whitespace() || matches!(c, '>' | '\u{AD}' | '\u{200B}');
        let joined: String = text[1..].chars().filter(|&c| !is_break(c)).take_while(|&c| is_packed(c)).collect();
        let Some((parts, packed)) = joined.split_once("z=") else { return Err(cause) };
        let packed = packed.split(['&', '=']).next().unwrap_or_default();
        parse(&format!("#{parts}z={packed}{}", &"AAA"[..packed.len().wrapping_neg() % 4])).map_err(|_| cause)
    })
}
