//! Writes drawings as TikZ. The file compiles by itself, and can also be `\input` into a document that
//! has loaded TikZ. All text is escaped here, so a user's words never become commands.

use std::fmt::{self, Write};

use super::drawing::{Drawing, Figure, Ink, Pen, Point, Shape, arrow_head, whole};

/// Each drawing becomes one picture, and one page. TeX cannot measure a very wide one.
pub fn document(pictures: &[Drawing]) -> String {
    Document(pictures).to_string()
}

struct Document<'a>(&'a [Drawing]);

impl fmt::Display for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.first().map_or(Point::default(), |first| first.size * 0.5);
        let (width, height) = (whole(size.x) + 12, whole(size.y) + 12);
        write!(
            f,
            "% A space-time diagram from Roundtable. Compile this file, or \\input it after \\usepackage{{tikz}}.
\\ifdefined\\tikzpicture \\def\\rtend{{}}\\else
  \\documentclass{{article}}
  \\usepackage[paperwidth={width}pt,paperheight={height}pt,margin=4pt]{{geometry}}
  \\usepackage{{tikz}}
  \\ifdefined\\Umathcode\\else\\IfFileExists{{lmodern.sty}}{{\\usepackage[T1]{{fontenc}}\\usepackage{{lmodern}}}}{{}}\\fi
  \\pagestyle{{empty}}
  \\def\\rtend{{\\end{{document}}}}
  \\begin{{document}}
\\fi
% A character that the font lacks becomes a small box with its code point, and a warning. pdfLaTeX has Latin letters,
% some only with \\usepackage[T1]{{fontenc}}. For other scripts use XeLaTeX or LuaLaTeX, and \\setsansfont a font with them.
\\def\\rtbox#1#2{{\\GenericWarning{{}}{{Roundtable Warning: no glyph for U+#1#2}}%
  \\resizebox{{0.65em}}{{0.75em}}{{\\fboxsep=1pt\\fbox{{\\vbox{{\\hbox{{#1}}\\hbox{{#2}}}}}}}}}}
\\ifdefined\\Umathcode
  \\def\\rtglyph#1#2#3{{\\iffontchar\\font\\string\"#1#2 #3\\else\\rtbox{{#1}}{{#2}}\\fi}}\\let\\rtlatin\\rtglyph
\\else
  \\def\\rtglyph#1#2#3{{\\rtbox{{#1}}{{#2}}}}
  \\def\\rtlatin#1#2#3{{\\ifcsname\\encodingdefault\\string\\DH\\endcsname#3\\else\\rtbox{{#1}}{{#2}}\\fi}}
\\fi
"
        )?;
        for drawing in self.0 {
            picture(f, drawing)?;
        }
        f.write_str("\\rtend\n")
    }
}

fn picture(f: &mut fmt::Formatter<'_>, drawing: &Drawing) -> fmt::Result {
    f.write_str("\\noindent\\begin{tikzpicture}[x=0.5pt,y=-0.5pt]\n")?;
    let mut defined: Vec<Ink> = Vec::new();
    for ink in drawing.shapes.iter().flat_map(inks).flatten() {
        if !defined.contains(&ink) {
            defined.push(ink);
            writeln!(f, "\\definecolor{{rt{}}}{{HTML}}{{{}}}", ink.name(), ink.hex().to_ascii_uppercase())?;
        }
    }
    writeln!(f, "\\useasboundingbox (0,0) rectangle {};", At(drawing.size))?;
    for Shape { figure, faded } in &drawing.shapes {
        let opacity = if *faded { ",opacity=0.2" } else { "" };
        match figure {
            Figure::Line { from, to, pen } => {
                writeln!(f, "\\path[{}{opacity}] {} -- {};", Stroke(*pen), At(*from), At(*to))?;
                if pen.arrow {
                    let [left, right] = arrow_head(*from, *to);
                    writeln!(
                        f,
                        "\\fill[rt{}{opacity}] {} -- {} -- {} -- cycle;",
                        pen.ink.name(),
                        At(*to),
                        At(left),
                        At(right)
                    )?;
                }
            }
            Figure::Box { rect, radius, fill, edge } => {
                let (edge, corner) = (edge.map_or(String::new(), |pen| format!(",{}", Stroke(pen))), rect.corner());
                let radius = (radius.min(rect.size.x / 2.0) / 2.0) as i32;
                writeln!(
                    f,
                    "\\path[fill=rt{},rounded corners={radius}pt{edge}{opacity}] {} rectangle {};",
                    fill.name(),
                    At(corner),
                    At(corner + rect.size)
                )?;
            }
            Figure::Area { points, ink } => {
                write!(f, "\\fill[rt{}{opacity}] ", ink.name())?;
                points.iter().try_for_each(|&at| write!(f, "{} -- ", At(at)))?;
                f.write_str("cycle;\n")?;
            }
            Figure::Text { at, text, size, ink } => {
                let size = size.div_ceil(2);
                writeln!(
                    f,
                    "\\node[text=rt{},inner sep=0,font=\\sffamily\\bfseries\\fontsize{{{size}}}{{{size}}}\\selectfont{opacity}] at {} {{{}}};",
                    ink.name(),
                    At(*at),
                    Escaped(text)
                )?;
            }
        }
    }
    f.write_str("\\end{tikzpicture}\\par\n")
}

fn inks(shape: &Shape) -> [Option<Ink>; 2] {
    match &shape.figure {
        Figure::Line { pen, .. } => [Some(pen.ink), None],
        Figure::Box { fill, edge, .. } => [Some(*fill), edge.map(|pen| pen.ink)],
        Figure::Text { ink, .. } | Figure::Area { ink, .. } => [Some(*ink), None],
    }
}

struct At(Point);

impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", whole(self.0.x), whole(self.0.y))
    }
}

struct Stroke(Pen);

impl fmt::Display for Stroke {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Pen { ink, dashed, .. }, tenths) = (self.0, self.0.width / 2);
        write!(
            f,
            "draw=rt{},line width={}.{}pt{}",
            ink.name(),
            tenths / 10,
            tenths % 10,
            if dashed { ",densely dashed" } else { "" }
        )
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '#' | '%' | '&' | '_' => write!(f, "\\{c}"),
            '\\' | '{' | '}' | '~' | '^' | '$' | '<' | '>' | '|' | '"' => {
                write!(f, "{{\\ttfamily\\mdseries\\char{}}}", u32::from(c))
            }
            // Braces keep TeX from joining these into a dash, a curly quote or an inverted mark.
            '-' | '`' | '\'' => write!(f, "{{{c}}}{{}}"),
            '…' => f.write_str("\\dots{}"),
            '⚠' => f.write_str("!"),
            ' '..='~' => f.write_char(c),
            // pdfLaTeX's default encoding cannot build these, and T1 has them.
            _ if "ÐðÞþĄąĐđĘęĮįŊŋŲų«»‚„£§°·×÷€".contains(c) => guarded(f, "rtlatin", c),
            'À'..='ž' | 'Ș'..='ț' if !"ĦħĸĿŀŉŦŧ".contains(c) => f.write_char(c),
            _ if "¡¿–—‘’“”".contains(c) => write!(f, "{{{c}}}{{}}"),
            _ => guarded(f, "rtglyph", c),
        })
    }
}

/// Hands a character to a macro that prints it if it can, and else the two halves of its code point.
fn guarded(f: &mut fmt::Formatter<'_>, command: &str, c: char) -> fmt::Result {
    write!(f, "\\{command}{{{:02X}}}{{{:02X}}}{{{c}}}", u32::from(c) >> 8, u32::from(c) & 0xff)
}
