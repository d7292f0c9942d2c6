//! Writes any text so that TeX prints it as text, with any engine and whatever the document has loaded.
//!
//! A letter is taken from the document's font where that has it. Otherwise Latin letters come from the T1 fonts,
//! Cyrillic ones from the AMS's and Greek ones from the mathematical fonts, all of which every TeX has.

use std::fmt::{self, Write};

/// What a figure needs if it has any of these: in a preamble of its own, and ahead of its pictures.
pub const SUPPORT: [(&[&str], &str, &str); 2] = [
    (
        &["\\rtletter", "\\rtglyph"],
        "  \\ifdefined\\Umathcode\\else\\IfFileExists{lmodern.sty}{\\usepackage[T1]{fontenc}\\usepackage{lmodern}}{}\\fi\n",
        include_str!("letters.tex"),
    ),
    (&["{LGR}"], "  \\ifdefined\\Umathcode\\else\\IfFileExists{lgrcmss.fd}{\\usepackage[LGR,T1]{fontenc}}{}\\fi\n", ""),
];

/// The letters of the AMS's Cyrillic fonts, from these places on.
const CYRILLIC: [(usize, &str); 3] = [
    (0, "ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁѴѲЅЯюжйёѵѳѕя"),
    (65, "АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ   ЬЪ"),
    (97, "абцдефгхијклмнопчрстувщшыз   ьъ"),
];
/// The same for the text fonts, and for the bold mathematical italic.
const CAPITALS: [(usize, &str); 2] = [(0, "ΓΔΘΛΞΠΣΥΦΨΩ"), (65, "ΑΒ  Ε  ΗΙ Κ ΜΝΟΡ   Τ   Χ Ζ")];
const GREEK: [(usize, &str); 2] = [(11, "αβγδ ζηθικλμνξπρστυφχψωε   ς"), (111, "ο")];
/// Letters with a mark, in threes: the letter, what it is built on, and the accent that TeX knows the mark by.
const MARKED: &str =
    "ЇІ\"їı\"ЎУuўуuЃГ'ѓг'ЌК'ќк'ЀЕ`ѐе`ЍИ`ѝи`άα'έε'ήη'ίι'όο'ύυ'ώω'ϊι\"ϋυ\"ΐϊ'ΰϋ'ΪΙ\"ΫΥ\"ΆΑ'ΈΕ'ΉΗ'ΊΙ'ΌΟ'ΎΥ'ΏΩ'";

pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '#' | '%' | '&' | '_' => write!(f, "\\{c}"),
            '{' | '}' => write!(f, "\\ensuremath{{\\{c}}}"),
            '\\' | '~' | '^' | '$' | '<' | '>' | '|' | '"' => {
                write!(f, "{{\\ttfamily\\mdseries\\char{}}}", u32::from(c))
            }
            // Braces keep TeX from joining these into a dash, a curly quote or an inverted mark.
            '-' | '`' | '\'' | '¡' | '¿' | '–' | '—' | '‘' | '’' | '“' | '”' => write!(f, "{{{c}}}{{}}"),
            '…' => f.write_str("\\dots{}"),
            '⚠' => f.write_str("!"),
            '⊥' => f.write_str("\\ensuremath{\\bot}"),
            '→' => f.write_str("\\ensuremath{\\rightarrow}"),
            '∅' => f.write_str("\\ensuremath{\\emptyset}"),
            '★' => f.write_str("\\ensuremath{\\star}"),
            ' '..='~' => f.write_char(c),
            _ => letter(f, c),
        })
    }
}

/// Hands a character to a macro, with its code point, an encoding that has it, and a way to build it without that.
fn letter(f: &mut fmt::Formatter<'_>, c: char) -> fmt::Result {
    let code = u32::from(c);
    let (encoding, built) = match (c, built(c)) {
        ('Ͱ'..='Ͽ', Some(built)) => ("LGR", built),
        ('Ѐ'..='џ' | 'Ґ' | 'ґ', Some(built)) if !"ЀѐЍѝЃѓЌќ".contains(c) => ("T2A", built),
        ('ı', _) => ("T1", "?".into()),
        (_, Some(built)) => ("none", built),
        _ if matches!(c, 'À'..='ž' | 'Ș'..='ț') || "«»‹›‚„£§°·€".contains(c) => ("T1", "?".into()),
        _ => return write!(f, "\\rtglyph{{{:02X}}}{{{:02X}}}{{{c}}}", code >> 8, code & 0xff),
    };
    write!(f, "\\rtletter{{{code:04X}}}{{{c}}}{{{encoding}}}{{{built}}}")
}

fn built(c: char) -> Option<String> {
    let slot = |table: &[(usize, &str)]| {
        table.iter().find_map(|(first, letters)| Some(first + letters.chars().position(|it| it == c)?))
    };
    let barred = |height, width, letter| format!("\\rtbar{{{height}em}}{{{width}em}}{{{letter}}}");
    Some(match c {
        'Ħ' => barred("0.5", "0.8", 'H'),
        'ħ' => "\\rlap{\\rule[0.55em]{0.38em}{0.07em}}h".into(),
        'Ŧ' => barred("0.3", "0.45", 'T'),
        'ŧ' => barred("0.2", "0.36", 't'),
        'Ŀ' => "\\rtover{0.3em}{\\kern0.2em.}{L}".into(),
        'ŀ' => "l\\raise0.3em\\hbox{.}".into(),
        'ŉ' => "'n".into(),
        'ĸ' => built('к')?,
        'Ґ' => built('Г')? + "\\llap{\\rule[0.65em]{0.08em}{0.2em}\\kern0.03em}",
        'ґ' => built('г')? + "\\llap{\\rule[0.42em]{0.08em}{0.18em}\\kern0.03em}",
        'ı' => "\\rtfont{cmss10}{\\char16}".into(),
        _ if let Some(slot) = slot(&CYRILLIC) => format!("\\rtcyr{{{slot}}}"),
        _ if let Some(slot) = slot(&CAPITALS) => format!("\\rtfont{{cmssbx10}}{{\\char{slot}}}"),
        _ if let Some(slot) = slot(&GREEK) => format!("\\rtfont{{cmmib10}}{{\\char{slot}}}"),
        _ => {
            let place = MARKED.chars().step_by(3).position(|it| it == c)?;
            let mut parts = MARKED.chars().skip(3 * place + 1);
            let (base, accent) = (parts.next()?, parts.next()?);
            let mark = format!(
                "\\rtfont{{cmss10}}{{\\char{}}}",
                match accent {
                    '`' => 18,
                    '\'' => 19,
                    'u' => 21,
                    _ => 127,
                }
            );
            match (base, built(base)) {
                // A Greek capital has its stress in front.
                ('Α'..='Ω', Some(letter)) if accent == '\'' => format!("\\kern-0.1em{mark}\\kern-0.15em{letter}"),
                (_, letter) => {
                    let rise = if matches!(base, 'Α'..='Ω' | 'І'..='Я') { "0.25em" } else { "0em" };
                    format!("\\rtover{{{rise}}}{{{mark}}}{{{}}}", letter?)
                }
            }
        }
    })
}
