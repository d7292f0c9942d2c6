//! Writes drawings as TikZ. The file compiles by itself, and can also be `\input` into a document that
//! has loaded TikZ. All text is escaped here, so a user's words never become commands.

mod letters;

use std::fmt;

use letters::Escaped;

use super::drawing::{Centimetres, Drawing, Figure, Ink, Pen, Point, Shape, arrow_head, size, whole};
use super::text::width;

/// The line of a figure that is compiled by itself, in hundredths of a centimetre, and the most rows on its page.
const LINE: u16 = 1_600;
const ROWS_A_PAGE: usize = 6;

/// Each row is one picture, as wide as `width` or else as the line. Beamer takes the rows `for_slides` if there are any.
pub fn document(rows: &[Drawing], for_slides: &[Drawing], width: Option<u16>) -> String {
    let body = Body { rows, for_slides, width }.to_string();
    let (page, line) = (&rows[..rows.len().min(ROWS_A_PAGE)], i32::from(width.unwrap_or(LINE)));
    let height = whole(size(page).y * line as f32 / size(page).x) + 8 * page.len() as i32;
    let mut text = format!(
        "% A figure from Roundtable. Compile this file, or \\input it after \\usepackage{{tikz}}.
\\ifdefined\\tikzpicture \\def\\rtend{{}}\\else
  \\documentclass{{article}}
  \\usepackage[paperwidth={},paperheight={},margin=0.2cm]{{geometry}}
  \\usepackage{{tikz}}
",
        Centimetres(line + 40),
        Centimetres(height + 40)
    );
    let needed = || letters::SUPPORT.iter().filter(|(commands, ..)| commands.iter().any(|it| body.contains(it)));
    text.extend(needed().map(|(_, preamble, _)| *preamble));
    text += "  \\pagestyle{empty}\n  \\def\\rtend{\\end{document}}\n  \\begin{document}\n\\fi\n";
    // The document's font may be wider than the one that the figure was laid out for.
    text += "\\def\\rtfit#1#2{\\sbox2{#2}\\ifdim\\wd2>#1pt \\resizebox{#1pt}{\\height}{\\box2}\\else\\box2\\fi}%\n";
    text.extend(needed().map(|(.., definitions)| *definitions));
    text + &body + "\\rtend\n"
}

struct Body<'a> {
    rows: &'a [Drawing],
    for_slides: &'a [Drawing],
    width: Option<u16>,
}

impl fmt::Display for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(width) = self.width {
            writeln!(f, "\\def\\rtwidth{{{}}}%", Centimetres(width.into()))?;
            return pictures(f, self.rows);
        }
        // On a slide it leaves room for a title, but its type stays above 4 pt.
        let slide = size(if self.for_slides.is_empty() { self.rows } else { self.for_slides });
        let (across, down) = (whole(slide.x), whole(slide.y));
        write!(
            f,
            "\\def\\rtwidth{{\\linewidth}}%
\\ifdefined\\beamertemplatenavigationsymbolsempty
  \\edef\\rtwidth{{\\the\\dimexpr0.76\\textheight*{across}/{down}\\relax}}%
  \\ifdim\\rtwidth<{least}pt \\def\\rtwidth{{{least}pt}}%
    \\GenericWarning{{}}{{Roundtable Warning: too long for one frame; export fewer steps, or use allowframebreaks}}\\fi
  \\ifdim\\rtwidth>\\linewidth \\def\\rtwidth{{\\linewidth}}\\fi
",
            least = across * 3 / 10
        )?;
        if self.for_slides.is_empty() {
            f.write_str("\\fi\n")?;
            return pictures(f, self.rows);
        }
        pictures(f, self.for_slides)?;
        f.write_str("\\else\n")?;
        pictures(f, self.rows)?;
        f.write_str("\\fi\n")
    }
}

/// A few rows stay on one page, and the last, which may be the key, stays with the one before.
fn pictures(f: &mut fmt::Formatter<'_>, rows: &[Drawing]) -> fmt::Result {
    rows.iter().enumerate().try_for_each(|(index, row)| {
        if index > 0 && (rows.len() <= 3 || index + 1 == rows.len()) {
            f.write_str("\\ifvmode\\nobreak\\fi\n")?;
        }
        picture(f, row)
    })
}

fn picture(f: &mut fmt::Formatter<'_>, drawing: &Drawing) -> fmt::Result {
    // Type is scaled from 10 pt, which every font has.
    f.write_str(
        "\\par\\noindent\\resizebox{\\rtwidth}{!}{\\normalfont\\sffamily\\bfseries\\fontsize{10}{10}\\selectfont\n",
    )?;
    f.write_str("\\begin{tikzpicture}[x=0.5pt,y=-0.5pt]\n")?;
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
                writeln!(
                    f,
                    "\\node[text=rt{},inner sep=0,anchor=base,scale={size}/20{opacity}] at {} {{\\rtfit{{{}}}{{{}}}}};",
                    ink.name(),
                    At(Point { y: at.y + f32::from(*size) * 0.35, ..*at }),
                    whole(width(text, 10.0)) + 2,
                    Escaped(text)
                )?;
            }
        }
    }
    f.write_str("\\end{tikzpicture}}\\par\n")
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
