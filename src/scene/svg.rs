//! Writes a drawing as SVG. All text is escaped here, so a user's words stay words.

use std::fmt::{self, Write};

use super::drawing::{Centimetres, Drawing, Figure, Ink, Pen, Point, Shape, arrow_head, size, whole};

/// A file that stands alone, in the light theme's colours, with its rows one below the other. A width is in hundredths
/// of a centimetre.
pub fn document(rows: &[Drawing], title: &str, width: Option<u16>) -> String {
    let size = size(rows);
    let length = |units: f32| match width {
        Some(width) => Centimetres(whole(units * f32::from(width) / size.x)).to_string(),
        None => whole(units).to_string(),
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" {}><title>{}</title><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>{}</svg>\n",
        length(size.x),
        length(size.y),
        Canvas(size),
        Escaped(title),
        Rows { rows, themed: false },
    )
}

/// An element for the page, which takes its colours from the style sheet.
pub fn element(drawing: &Drawing) -> String {
    let rows = Rows { rows: std::slice::from_ref(drawing), themed: true };
    format!("<svg aria-hidden=\"true\" {}>{rows}</svg>", Canvas(drawing.size))
}

struct Rows<'a> {
    rows: &'a [Drawing],
    themed: bool,
}

impl fmt::Display for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut top = 0;
        for drawing in self.rows {
            let shapes = Shapes { drawing, themed: self.themed };
            if top == 0 { shapes.fmt(f) } else { write!(f, "<g transform=\"translate(0 {top})\">{shapes}</g>") }?;
            top += whole(drawing.size.y);
        }
        Ok(())
    }
}

struct Canvas(Point);

impl fmt::Display for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "viewBox=\"0 0 {}\" font-family=\"Helvetica,Arial,'Liberation Sans',sans-serif\" font-weight=\"bold\" text-anchor=\"middle\"",
            Pair(self.0)
        )
    }
}

struct Shapes<'a> {
    drawing: &'a Drawing,
    themed: bool,
}

impl fmt::Display for Shapes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_line = |shape: &Shape| matches!(shape.figure, Figure::Line { .. });
        for run in self.drawing.shapes.chunk_by(|one, next| is_line(one) && is_line(next)) {
            let Shape { figure, faded } = &run[0];
            match figure {
                Figure::Line { .. } => self.lines(f, run)?,
                Figure::Box { rect, radius, fill, edge } => {
                    let (corner, size) = (rect.corner(), rect.size);
                    write!(
                        f,
                        "<rect x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"{}\"",
                        whole(corner.x),
                        whole(corner.y),
                        whole(size.x),
                        whole(size.y),
                        whole(*radius)
                    )?;
                    edge.map_or(Ok(()), |pen| self.stroke(f, pen))?;
                    write!(f, " fill=\"{}\"{}/>", self.colour(*fill), opacity(*faded))?;
                }
                Figure::Area { points, ink } => {
                    f.write_str("<polygon points=\"")?;
                    points.iter().try_for_each(|&at| write!(f, "{} ", Pair(at)))?;
                    write!(f, "\" fill=\"{}\"{}/>", self.colour(*ink), opacity(*faded))?;
                }
                Figure::Text { at, text, size, ink } => {
                    let baseline = whole(at.y + f32::from(*size) * 0.35);
                    write!(
                        f,
                        "<text x=\"{}\" y=\"{baseline}\" font-size=\"{size}\" fill=\"{}\"{}>{}</text>",
                        whole(at.x),
                        self.colour(*ink),
                        opacity(*faded),
                        Escaped(text)
                    )?;
                }
            }
        }
        Ok(())
    }
}

impl Shapes<'_> {
    /// One path for all the lines of one pen, which keeps a thousand arrows to a few elements.
    fn lines(&self, f: &mut fmt::Formatter<'_>, run: &[Shape]) -> fmt::Result {
        let mut paths: Vec<((Pen, bool), String, String)> = Vec::new();
        for shape in run {
            let Figure::Line { from, to, pen } = shape.figure else { continue };
            let index = paths.iter().position(|path| path.0 == (pen, shape.faded)).unwrap_or_else(|| {
                paths.push(((pen, shape.faded), String::new(), String::new()));
                paths.len() - 1
            });
            let (_, shafts, heads) = &mut paths[index];
            write!(shafts, "M{} {}", Pair(from), Pair(to))?;
            if pen.arrow {
                let [left, right] = arrow_head(from, to);
                write!(heads, "M{} {} {}z", Pair(to), Pair(left), Pair(right))?;
            }
        }
        for ((pen, faded), shafts, heads) in paths {
            write!(f, "<path d=\"{shafts}\"")?;
            self.stroke(f, pen)?;
            write!(f, " fill=\"none\"{}/>", opacity(faded))?;
            if pen.arrow {
                write!(f, "<path d=\"{heads}\" fill=\"{}\"{}/>", self.colour(pen.ink), opacity(faded))?;
            }
        }
        Ok(())
    }

    fn stroke(&self, f: &mut fmt::Formatter<'_>, pen: Pen) -> fmt::Result {
        let dashes = if pen.dashed { " stroke-dasharray=\"4 4\"" } else { "" };
        write!(f, " stroke=\"{}\" stroke-width=\"{}.{}\"{dashes}", self.colour(pen.ink), pen.width / 10, pen.width % 10)
    }

    fn colour(&self, ink: Ink) -> String {
        if self.themed { format!("var(--{})", ink.name()) } else { format!("#{}", ink.hex()) }
    }
}

fn opacity(faded: bool) -> &'static str {
    if faded { " fill-opacity=\".2\" stroke-opacity=\".2\"" } else { "" }
}

struct Pair(Point);

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", whole(self.0.x), whole(self.0.y))
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char('\u{fffd}'),
            _ => f.write_char(c),
        })
    }
}
