//! Splits a line into words, the way people type them: with any kind of space, and any kind of quote.

const DOUBLE_QUOTES: &[char] = &['"', '“', '”', '„', '‟', '«', '»'];
const SINGLE_QUOTES: &[char] = &['\'', '‘', '’', '‚'];

/// What ends a line. U+000B is the line break of Word and PowerPoint. A carriage return and a line feed make one end.
pub const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{b}', '\u{2028}'];

const BULLETS: &[&str] = &["-", "–", "*", "•", "◦", "▪", "·", "\u{f0b7}"];

/// Warns of a character amid the line that some editors show as a line break. Stored scenarios rely on its being a space.
pub(super) fn false_line_end(line: &str) -> Option<String> {
    let c = line.trim_matches(is_space).chars().find(|c| matches!(c, '\u{c}' | '\u{85}' | '\u{2029}'))?;
    Some(format!(
        "U+{:04X} may look like a line break, but does not end this line; type a new line there",
        u32::from(c)
    ))
}

/// Includes the invisible characters that editors and web pages leave behind.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Roughly, since the page has no room for Unicode's tables: the ranges of the scripts, without their digits.
pub(super) fn is_letter(c: char) -> bool {
    let is_script = matches!(c, 'À'..='\u{1fff}' | '\u{3040}'..='\u{d7ff}');
    let is_sign = matches!(c, '×' | '÷' | '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' | '\u{966}'..='\u{96f}');
    c.is_ascii_alphabetic() || is_script && !is_sign
}

/// Whether an entry needs quotes to be read back as it is.
pub(super) fn needs_quotes(text: &str) -> bool {
    text.is_empty()
        || text.starts_with(SINGLE_QUOTES)
        || text.contains(|c| is_space(c) || c == '#' || DOUBLE_QUOTES.contains(&c))
}

/// The unread rest of a line.
#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    /// Sets of quotes of which none closes in the rest. Looking again for each entry would take quadratic time.
    unclosed: Vec<&'static [char]>,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line, unclosed: Vec::new() }
    }

    /// Whether only spaces and a comment are left.
    pub fn is_done(&mut self) -> bool {
        self.has_no_entry() || self.rest.starts_with("//")
    }

    /// The same where an entry may follow, which can begin with `//`.
    fn has_no_entry(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches(is_space);
        self.rest.is_empty() || self.rest.starts_with('#')
    }

    /// Passes over the bullet or the number of an item in a list.
    pub fn skip_list_marker(&mut self) {
        let is_number = |word: &str| word.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok());
        let mut ahead = self.clone();
        if ahead.word().is_some_and(|word| BULLETS.contains(&word) || is_number(word)) {
            *self = ahead;
        }
    }

    /// The language named after a Markdown code fence, which may be empty, if the rest is such a fence.
    pub fn fence(&self) -> Option<&'a str> {
        let rest = self.rest.trim_matches(is_space);
        let language = rest.strip_prefix("```").or(rest.strip_prefix("~~~"))?.trim_start_matches(['`', '~', ' ']);
        language.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(language)
    }

    pub fn is_at_a_quote(&mut self) -> bool {
        !self.is_done() && self.rest.starts_with(DOUBLE_QUOTES)
    }

    /// How many bytes are unread.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// The next keyword, name or number. A `|` is a word of its own.
    pub fn word(&mut self) -> Option<&'a str> {
        if self.is_done() {
            return None;
        }
        Some(if self.rest.starts_with('|') { self.take(1) } else { self.until(|c| c == '|') })
    }

    /// The next entry's text: a bare word, or anything between quotes, where a doubled quote stands for one.
    pub fn text(&mut self) -> Result<Option<String>, String> {
        if self.has_no_entry() {
            return Ok(None);
        }
        let text = if self.rest.starts_with(DOUBLE_QUOTES) {
            Some(self.quoted(DOUBLE_QUOTES).ok_or("the quote is never closed")?)
        } else if self.rest.starts_with(SINGLE_QUOTES) {
            self.quoted(SINGLE_QUOTES)
        } else {
            None
        };
        Ok(text.or_else(|| Some(self.until(|_| false).to_owned())))
    }

    /// All that is left, `#` included.
    pub fn caption(&mut self) -> String {
        plain_spaces(self.take(self.rest.len()).trim_matches(is_space))
    }

    /// All that is left before a comment.
    pub fn title(&mut self) -> String {
        Self::new(self.take(self.rest.find('#').unwrap_or(self.rest.len()))).caption()
    }

    fn until(&mut self, also: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| is_space(c) || c == '#' || also(c)).unwrap_or(self.rest.len()))
    }

    fn quoted(&mut self, family: &'static [char]) -> Option<String> {
        // Between straight quotes a curly one is text. Otherwise any of the family closes, since
        // autocorrect often curls only one of a pair.
        let closers = if self.rest.starts_with(family[0]) { &family[..1] } else { family };
        self.closed_by(closers).or_else(|| self.closed_by(family))
    }

    fn closed_by(&mut self, closers: &'static [char]) -> Option<String> {
        if self.unclosed.contains(&closers) {
            return None;
        }
        let mut text = String::new();
        let mut rest = self.rest.char_indices().skip(1).peekable();
        while let Some((at, c)) = rest.next() {
            let is_doubled = closers.contains(&c) && rest.next_if(|&(_, next)| next == c).is_some();
            if closers.contains(&c) && !is_doubled && rest.peek().is_none_or(|&(_, next)| is_space(next) || next == '#')
            {
                self.take(at + c.len_utf8());
                return Some(plain_spaces(&text));
            }
            text.push(c);
        }
        self.unclosed.push(closers);
        None
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }
}

pub(super) fn plain_spaces(text: &str) -> String {
    text.replace(['\t', '\u{a0}', '\u{2007}', '\u{202f}'], " ")
}
