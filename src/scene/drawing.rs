//! Pictures as a list of shapes, which SVG and TikZ then write out. Units are CSS pixels, y runs down.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use super::Hue;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

pub const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same direction at length 1.
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(0.001))
    }

    /// Turned a quarter to the right.
    pub fn normal(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub centre: Point,
    pub size: Point,
}

impl Rect {
    pub fn overlaps(self, other: Self) -> bool {
        let apart = self.centre - other.centre;
        apart.x.abs() * 2.0 < self.size.x + other.size.x && apart.y.abs() * 2.0 < self.size.y + other.size.y
    }

    /// Whether the straight line between two points runs through it.
    pub fn is_crossed(self, from: Point, to: Point) -> bool {
        let (run, rise) = (to.x - from.x, to.y - from.y);
        // Twice the way from the middle of the line to the centre.
        let (x, y) = (2.0 * self.centre.x - from.x - to.x, 2.0 * self.centre.y - from.y - to.y);
        y.abs() < self.size.y + rise.abs()
            && x.abs() < self.size.x + run.abs()
            && (run * y - rise * x).abs() < run.abs() * self.size.y + rise.abs() * self.size.x
    }

    pub fn corner(self) -> Point {
        self.centre - self.size * 0.5
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Text,
    Muted,
    Line,
    Paper,
    Band,
    OtherBand,
    Bad,
    BadPaper,
    Cursor,
    /// All the ink of a figure in monochrome.
    Black,
    Value(Hue),
}

impl Ink {
    /// The light theme's colours, which exports use. The style sheet has the same under [`Self::name`].
    pub fn hex(self) -> &'static str {
        const VALUES: [&str; Hue::COUNT] =
            ["0b5fb0", "a84a00", "7a3da3", "0d6e4f", "b0206e", "5f6400", "00697d", "7d4f35", "4646c8", "55606e"];
        match self {
            Self::Text => "1b2230",
            Self::Muted => "525c6e",
            Self::Line => "c3c9d4",
            Self::Paper => "ffffff",
            Self::Band => "e3eaf4",
            Self::OtherBand => "c2d0e6",
            Self::Bad => "b71f17",
            Self::BadPaper => "fdecea",
            Self::Cursor => "d49a00",
            Self::Black => "000000",
            Self::Value(hue) => VALUES[usize::from(hue.0)],
        }
    }

    pub fn name(self) -> &'static str {
        const VALUES: [&str; Hue::COUNT] = ["v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9"];
        match self {
            Self::Text => "text",
            Self::Muted => "muted",
            Self::Line => "line",
            Self::Paper => "paper",
            Self::Band => "band",
            Self::OtherBand => "other-band",
            Self::Bad => "bad",
            Self::BadPaper => "bad-paper",
            Self::Cursor => "cursor",
            Self::Black => "black",
            Self::Value(hue) => VALUES[usize::from(hue.0)],
        }
    }

    pub fn of(hue: Option<Hue>) -> Self {
        hue.map_or(Self::Muted, Self::Value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub ink: Ink,
    /// In tenths of a pixel.
    pub width: u8,
    pub dashed: bool,
    pub arrow: bool,
}

/// The width of a pen that is under a pixel, which browsers paint far faster.
pub(super) const HAIRLINE: u8 = 9;

impl Pen {
    pub const fn new(ink: Ink, width: u8) -> Self {
        Self { ink, width, dashed: false, arrow: false }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Line {
        from: Point,
        to: Point,
        pen: Pen,
    },
    Box {
        rect: Rect,
        radius: f32,
        fill: Ink,
        edge: Option<Pen>,
    },
    /// A polygon, always faded, so that an overlap shows.
    Area {
        points: Vec<Point>,
        ink: Ink,
    },
    /// Centred on its point.
    Text {
        at: Point,
        text: String,
        size: u8,
        ink: Ink,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub figure: Figure,
    pub faded: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub size: Point,
    /// Back to front.
    pub shapes: Vec<Shape>,
    /// Whether the shapes that are added next are faded.
    pub fading: bool,
}

impl Drawing {
    pub fn new(size: Point) -> Self {
        Self { size, ..Self::default() }
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.add(Figure::Line { from, to, pen });
    }

    pub fn cross(&mut self, at: Point, reach: f32, pen: Pen) {
        for arm in [point(reach, reach), point(reach, -reach)] {
            self.line(at - arm, at + arm, pen);
        }
    }

    pub fn shape(&mut self, rect: Rect, radius: f32, fill: Ink, edge: Option<Pen>) {
        self.add(Figure::Box { rect, radius, fill, edge });
    }

    pub fn area(&mut self, points: Vec<Point>, ink: Ink) {
        self.shapes.push(Shape { figure: Figure::Area { points, ink }, faded: true });
    }

    pub fn text(&mut self, at: Point, text: &str, size: u8, ink: Ink) {
        self.add(Figure::Text { at, text: text.into(), size, ink });
    }

    fn add(&mut self, figure: Figure) {
        self.shapes.push(Shape { figure, faded: self.fading });
    }
}

/// The two back corners of the head of an arrow that ends at `to`.
pub(super) fn arrow_head(from: Point, to: Point) -> [Point; 2] {
    let along = (to - from).unit();
    [3.6, -3.6].map(|side| to - along * 9.0 + along.normal() * side)
}

/// Whole pixels are exact enough, and keep the code that prints fractions out of the page.
pub fn whole(length: f32) -> i32 {
    length.round() as i32
}

/// Of rows that lie one below the other.
pub fn size(rows: &[Drawing]) -> Point {
    rows.iter().fold(Point::default(), |size, row| point(size.x.max(row.size.x), size.y + row.size.y.round()))
}

/// A length in hundredths of a centimetre, which SVG and TeX write alike.
pub(super) struct Centimetres(pub i32);

impl fmt::Display for Centimetres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 % 100 {
            0 => write!(f, "{}cm", self.0 / 100),
            part if part % 10 == 0 => write!(f, "{}.{}cm", self.0 / 100, part / 10),
            part => write!(f, "{}.{part:02}cm", self.0 / 100),
        }
    }
}
