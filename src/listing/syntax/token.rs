//! The words and signs of the notation, each with every way in which people type it.

use logos::Logos;

use crate::listing::program::Operator;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\u{A0}\u{AD}\u{2000}-\u{200F}\u{202F}\u{205F}\u{2060}\u{3000}\u{FEFF}]")]
#[logos(subpattern letter = r"[a-zA-Z_\u{C0}-\u{D6}\u{D8}-\u{F6}\u{F8}-\u{2FF}\u{370}-\u{1FFF}\u{2080}-\u{209F}\u{2100}-\u{213F}\u{3040}-\u{CFFF}\u{FB00}-\u{FB04}\u{1D400}-\u{1D7FF}]")]
pub enum Token {
    #[regex(r"(?&letter)((?&letter)|[0-9'’′″\u{300}-\u{32F}])*")]
    #[regex(r"(<>|[◇◊⋄♦♢])P")]
    Name,
    #[regex("[0-9]+")]
    Number,
    #[regex(r"//[^\n-\r\u{85}\u{2028}\u{2029}]*", allow_greedy = true)]
    Comment,
    #[regex(r"\r?\n")]
    LineEnd,

    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[regex(r"[⟨‹\u{2329}\u{3008}]")]
    OpenAngle,
    #[regex(r"[⟩›\u{232A}\u{3009}]")]
    CloseAngle,
    #[token("⌊")]
    OpenFloor,
    #[token("⌋")]
    CloseFloor,
    #[token("⌈")]
    OpenCeiling,
    #[token("⌉")]
    CloseCeiling,

    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[regex(r"\.\.|\.\.\.|\. \. \.|[…⋯]")]
    Ellipsis,
    #[regex("[|∣]")]
    Bar,
    #[regex("[\\^ˆ]", priority = 5)]
    Caret,
    #[token("#")]
    Hash,
    #[regex(": ?=|[←≔]")]
    Assign,

    #[regex("[*×·∗⋅]", |_| Operator::Times)]
    #[token("/", |_| Operator::Divide)]
    #[token("%", |_| Operator::Modulo)]
    #[token("+", |_| Operator::Plus)]
    #[regex("[-−–—‐‑]", |_| Operator::Minus)]
    #[regex("[∪⋃]", |_| Operator::Union)]
    #[regex("[∩⋂]", |_| Operator::Intersection)]
    #[regex(r"[\\∖]", |_| Operator::Without)]
    #[regex("==?", |_| Operator::Equal)]
    #[regex(r"≠|!=|=\u{338}|\u{338} ?=", |_| Operator::Unequal)]
    #[token("<", |_| Operator::Less)]
    #[regex("[≤⩽]|<=", |_| Operator::AtMost)]
    #[token(">", |_| Operator::Greater)]
    #[regex("[≥⩾]|>=", |_| Operator::AtLeast)]
    #[regex("[∈∊]", |_| Operator::In)]
    #[regex(r"∉|[!/\u{338}]∈|∈[/\u{338}]", |_| Operator::NotIn)]
    #[token("⊆", |_| Operator::Subset)]
    #[regex("[⊊⊂]", |_| Operator::ProperSubset)]
    #[token("⊇", |_| Operator::Superset)]
    #[regex(r"∧|&&|/\\", |_| Operator::And)]
    #[regex(r"∨|\|\||\\/", |_| Operator::Or)]
    Operator(Operator),
    #[regex("[¬!]")]
    Not,
    #[token("∃")]
    Exists,
    #[token("∀")]
    Forall,

    #[regex("[⊥⟂]")]
    Nil,
    #[token("∅")]
    Empty,
    #[token("∏")]
    Everyone,
    #[regex("[△∆]")]
    Failed,

    // These are scanned as names, and then found by [`Token::of_word`].
    True,
    False,
    Upon,
    Function,
    Procedure,
    Do,
    Then,
    If,
    Else,
    While,
    Such,
    Trigger,
    Return,
    Halt,

    /// A character that the notation does not have. A title may hold any.
    Unknown,
    TextEnd,
}

/// The words that cannot be names. Others, such as `event`, `is` and `store`, are special only in their place.
const WORDS: &[(&str, Token)] = &[
    ("upon", Token::Upon),
    ("Upon", Token::Upon),
    ("function", Token::Function),
    ("procedure", Token::Procedure),
    ("do", Token::Do),
    ("then", Token::Then),
    ("if", Token::If),
    ("else", Token::Else),
    ("while", Token::While),
    ("forall", Token::Forall),
    ("foreach", Token::Forall),
    ("exists", Token::Exists),
    ("such", Token::Such),
    ("trigger", Token::Trigger),
    ("return", Token::Return),
    ("halt", Token::Halt),
    ("not", Token::Not),
    ("and", Token::Operator(Operator::And)),
    ("or", Token::Operator(Operator::Or)),
    ("in", Token::Operator(Operator::In)),
    ("mod", Token::Operator(Operator::Modulo)),
    ("union", Token::Operator(Operator::Union)),
    ("intersect", Token::Operator(Operator::Intersection)),
    ("minus", Token::Operator(Operator::Without)),
    ("subseteq", Token::Operator(Operator::Subset)),
    ("subsetneq", Token::Operator(Operator::ProperSubset)),
    ("supseteq", Token::Operator(Operator::Superset)),
    ("nil", Token::Nil),
    ("Ø", Token::Empty),
    ("Π", Token::Everyone),
    ("Pi", Token::Everyone),
    ("TRUE", Token::True),
    ("True", Token::True),
    ("true", Token::True),
    ("FALSE", Token::False),
    ("False", Token::False),
    ("false", Token::False),
];

/// The signs that a keyboard lacks, each with a way to type it in ASCII and its name in TeX.
pub const SYMBOLS: &[(&str, &str, &str)] = &[
    ("⟨", "<", "langle"),
    ("⟩", ">", "rangle"),
    ("⊥", "nil", "bot"),
    ("∅", "{}", "empty"),
    ("Π", "Pi", "Pi"),
    ("∈", "in", "in"),
    ("∉", "not in", "notin"),
    ("∪", "union", "cup"),
    ("∩", "intersect", "cap"),
    ("⊆", "subseteq", "subseteq"),
    ("⊊", "subsetneq", "subsetneq"),
    ("⊇", "supseteq", "supseteq"),
    ("≠", "!=", "ne"),
    ("≤", "<=", "le"),
    ("≥", ">=", "ge"),
    ("∧", "and", "land"),
    ("∨", "or", "lor"),
    ("¬", "not", "neg"),
    ("ℓ", "l", "ell"),
    ("Ω", "Omega", "Omega"),
    ("◇", "<>", "diamond"),
];

impl Token {
    pub fn of_word(word: &str) -> Self {
        WORDS.iter().find(|(spelling, _)| *spelling == word).map_or(Self::Name, |&(_, token)| token)
    }

    pub fn starts_a_definition(self) -> bool {
        matches!(self, Self::Upon | Self::Function | Self::Procedure)
    }

    /// The token that closes this bracket, and how it is written.
    pub fn closer(self) -> Option<(Self, &'static str)> {
        Some(match self {
            Self::OpenRound => (Self::CloseRound, ")"),
            Self::OpenSquare => (Self::CloseSquare, "]"),
            Self::OpenCurly => (Self::CloseCurly, "}"),
            Self::OpenAngle => (Self::CloseAngle, "⟩"),
            Self::OpenFloor => (Self::CloseFloor, "⌋"),
            Self::OpenCeiling => (Self::CloseCeiling, "⌉"),
            Self::Operator(Operator::Less) => (Self::Operator(Operator::Greater), ">"),
            Self::Bar => (Self::Bar, "|"),
            _ => return None,
        })
    }
}

/// The one spelling of a name that has several, such as `m′` and `m'`, or `ℓ₀` and `ℓ0`.
pub fn spelling(name: &str) -> String {
    let mut spelled = String::new();
    for c in name.chars() {
        match c {
            '’' | '′' => spelled.push('\''),
            '″' => spelled.push_str("''"),
            '₀'..='₉' => spelled.push(char::from(b'0' + (c as u32 - '₀' as u32) as u8)),
            'ﬀ'..='ﬄ' => spelled.push_str(["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize]),
            '<' | '◊' | '⋄' | '♦' | '♢' => spelled.push('◇'),
            '>' => {}
            '\u{2126}' => spelled.push('Ω'),
            _ => spelled.push(c),
        }
    }
    spelled
}

/// Whether a name is written as a tag is: two or more capitals, perhaps with digits and `_`.
pub fn is_tag(name: &str) -> bool {
    name.bytes().all(|c| matches!(c, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
        && name.bytes().filter(u8::is_ascii_uppercase).count() >= 2
}
