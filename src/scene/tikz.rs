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
  \\pagestyle{{empty}}
  \\def\\rtend{{\\end{{document}}}}
  \\begin{{document}}
\\fi
% pdfLaTeX shows a character that it has no glyph for by its code point. XeLaTeX and LuaLaTeX typeset it.
\\ifdefined\\Umathcode \\def\\rtglyph#1#2{{#2}}\\else \\def\\rtglyph#1#2{{{{\\tiny U+#1}}}}\\fi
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
        Figure::Text { ink, .. } => [Some(*ink), None],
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
            'À'..='ÿ' if !"ÐðÞþ×÷".contains(c) => f.write_char(c),
            _ => write!(f, "\\rtglyph{{{:04X}}}{{{c}}}", u32::from(c)),
        })
    }
}
