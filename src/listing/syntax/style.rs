//! How a listing is set. This goes by the tokens alone, so it works on a text that is half typed.

use super::scan::{Lexeme, lexemes};
use super::token::{Token, is_tag};
use crate::listing::program::{Operator, Span};

/// How a stretch of a listing is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Keyword,
    /// An event's name.
    Event,
    /// A tag, a number, `⊥` and the like.
    Constant,
    Comment,
}

/// An event's name is looked for among so many tokens after its bracket.
const REACH: usize = 12;

/// The stretches of any text, also one that cannot be read, that are not set plainly. They are in order.
pub fn styles(text: &str) -> Vec<(Span, Style)> {
    let mut styles = Vec::new();
    let mut is_in_header = true;
    for line in lexemes(text).split(|lexeme| lexeme.token == Token::LineEnd) {
        let Some(first) = line.first() else { continue };
        let heading = ["algorithm", "implements", "uses", "assumes", "promises"]
            .into_iter()
            .find(|heading| heading.eq_ignore_ascii_case(first.span.of(text)));
        is_in_header = !first.token.starts_a_definition() && (is_in_header || heading.is_some() && first.indent == 0);
        let mut event = None;
        for (index, lexeme) in line.iter().enumerate() {
            let word = lexeme.span.of(text);
            let style = match lexeme.token {
                Token::Comment => Some(Style::Comment),
                _ if is_in_header => {
                    let is_keyword = heading != Some("algorithm") && matches!(word, "instance" | "with");
                    (is_keyword || index == 0 && heading.is_some()).then_some(Style::Keyword)
                }
                _ if event == Some(index) => Some(Style::Event),
                _ => style_in_rule(text, line, index),
            };
            if style == Some(Style::Keyword) && matches!(word, "upon" | "Upon" | "event" | "trigger") {
                event = event_name(text, &line[index + 1..]).map(|place| index + 1 + place);
            }
            styles.extend(style.map(|style| (lexeme.span, style)));
        }
    }
    styles
}

fn style_in_rule(text: &str, line: &[Lexeme], index: usize) -> Option<Style> {
    let word_at = |index: usize| line.get(index).map_or("", |lexeme| lexeme.span.of(text));
    let (before, word, after) = (word_at(index.wrapping_sub(1)), word_at(index), word_at(index + 1));
    let is_keyword = match line[index].token {
        Token::Number | Token::Nil | Token::True | Token::False | Token::Empty | Token::Failed => {
            return Some(Style::Constant);
        }
        Token::Name if is_tag(word) => return Some(Style::Constant),
        Token::Name => match word {
            "event" => matches!(before, "upon" | "Upon" | "trigger"),
            "that" => before == "such",
            "is" | "returns" => matches!(line[0].token, Token::Function | Token::Procedure),
            "for" => {
                matches!(after, "all" | "each" | "every") || word_at(index + 2) == "in" || word_at(index + 2) == "∈"
            }
            "all" | "each" | "every" => before == "for",
            "store" | "retrieve" => after == "(",
            "Initialize" | "Initialise" | "with" | "where" => true,
            _ => false,
        },
        Token::Everyone | Token::Unknown => false,
        _ => word.starts_with(|c: char| c.is_ascii_alphabetic()),
    };
    is_keyword.then_some(Style::Keyword)
}

/// Where the event's name is, if these tokens start with an event.
fn event_name(text: &str, tokens: &[Lexeme]) -> Option<usize> {
    let is = |index: usize, token| tokens.get(index).is_some_and(|lexeme| lexeme.token == token);
    if !(is(0, Token::OpenAngle) || is(0, Token::OpenSquare) || is(0, Token::Operator(Operator::Less))) {
        return None;
    }
    let is_name = |index: usize| {
        let word = tokens[index].span.of(text);
        let is_capitalised = word.len() > 1 && word.starts_with(|c: char| c.is_ascii_uppercase());
        is(index - 1, Token::Comma) && is(index, Token::Name) && (is(index + 1, Token::Bar) || is_capitalised)
    };
    let reach = if is(2, Token::Dot) { REACH } else { 4 };
    (1..reach.min(tokens.len())).find(|&index| is_name(index)).or(is(1, Token::Name).then_some(1))
}
