//! What a screen is made of: words, groups, controls and pictures.

use super::pictures::{CodeProps, DiskProps, ListingProps, LogsProps, SheetProps};
use super::stage::StageProps;
use super::timeline::DiagramProps;
use crate::page::action::{Action, Change, Field};
use crate::scene::drawing::Drawing;
use crate::scene::inspector::Marked;
use crate::scene::offer::{Offer, Tone};
use crate::scene::text::Rich;

/// It is kept small, since the page's code moves a great many.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Part {
    /// Keeps the place of what is there only sometimes, so that its neighbours keep their focus.
    #[default]
    Nothing,
    /// Shown as it is, whatever it holds.
    Text(String),
    Rich(Rich),
    Several(Vec<Part>),
    Group(Box<Group>),
    /// With `None`, it stays as it was last drawn.
    Lasting(Option<Box<Part>>),
    Button(Box<Button>),
    Input(Box<Input>),
    Tick(Box<Tick>),
    Menu(Box<Menu>),
    /// The step on show, and the last.
    Slider(usize, usize),
    FilePicker,
    Picker(Pick),
    /// The field for a class's names and links, with what it holds.
    Roster(String),
    /// A name, what a screen reader calls it, and text that can be selected but not changed.
    Copyable(Box<(&'static str, &'static str, String)>),
    Stage(Box<StageProps>),
    Drawing(Box<Drawing>),
    /// One that a worker has written out already.
    Svg(String),
    Diagram(Box<DiagramProps>),
    Logs(Box<LogsProps>),
    Disk(Box<DiskProps>),
    Variables(Vec<Marked>),
    Listing(Box<ListingProps>),
    Code(Box<CodeProps>),
    Sheet(Box<SheetProps>),
}

/// What files are chosen as, when a class is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Assignment,
    Files,
    Folder,
}

/// What a group is to a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Header,
    Main,
    Footer,
    Section,
    Block,
    Title,
    Heading,
    Paragraph,
    Phrase,
    Strong,
    Small,
    Key,
    List,
    Numbered,
    Item,
    Glossary,
    Term,
    Definition,
    Folded,
    Summary,
    Table,
    Row,
    HeadCell,
    Cell,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub role: Role,
    /// The names by which the style sheets, screen readers and scripts know it.
    pub marks: Vec<(&'static str, String)>,
    /// A group with another key is another thing, and keeps nothing of this one, such as how far it is scrolled.
    pub key: Option<usize>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    /// Its `data-action`, which also finds its key.
    pub name: &'static str,
    pub target: Option<String>,
    pub label: String,
    /// What it is called, where its label is only a sign.
    pub called: Option<String>,
    pub class: &'static str,
    pub pressed: Option<bool>,
    pub is_disabled: bool,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub field: Field,
    pub label: String,
    /// With one, the label is only for screen readers.
    pub placeholder: Option<&'static str>,
    pub value: String,
}

/// A checkbox, or with `group` one of a set of radio buttons.
#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub group: Option<&'static str>,
    pub label: Part,
    pub is_checked: bool,
    pub action: Action,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Menu {
    pub name: &'static str,
    pub label: &'static str,
    /// The value, the label and the action of each.
    pub options: Vec<(String, String, Action)>,
    pub chosen: usize,
    /// Each heading, after the index of the first option under it. One with no options is not shown.
    pub groups: Vec<(usize, &'static str)>,
}

impl Menu {
    pub fn part(self) -> Part {
        Part::Menu(self.into())
    }
}

impl Part {
    /// Gives a group one more mark.
    pub fn mark(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Group(group) = &mut self {
            group.marks.push((name, value.into()));
        }
        self
    }

    pub fn mark_if(self, condition: bool, name: &'static str, value: &str) -> Self {
        if condition { self.mark(name, value) } else { self }
    }

    /// Keeps it in the page, for keys and scripts, but out of sight.
    pub fn hidden_if(self, condition: bool) -> Self {
        self.mark_if(condition, "hidden", "")
    }

    pub fn keyed(mut self, key: usize) -> Self {
        if let Self::Group(group) = &mut self {
            group.key = Some(key);
        }
        self
    }

    /// The parts right inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Several(parts) => parts,
            Self::Group(group) => &group.parts,
            Self::Lasting(Some(part)) => std::slice::from_ref(part),
            Self::Tick(tick) => std::slice::from_ref(&tick.label),
            _ => &[],
        }
    }
}

impl Button {
    pub fn class(mut self: Box<Self>, class: &'static str) -> Box<Self> {
        self.class = class;
        self
    }

    pub fn pressed(mut self: Box<Self>, pressed: bool) -> Box<Self> {
        self.pressed = Some(pressed);
        self
    }

    pub fn disabled(mut self: Box<Self>, is_disabled: bool) -> Box<Self> {
        self.is_disabled = is_disabled;
        self
    }

    pub fn called(mut self: Box<Self>, called: &str) -> Box<Self> {
        self.called = Some(called.into());
        self
    }

    pub fn target(mut self: Box<Self>, target: &dyn std::fmt::Display) -> Box<Self> {
        self.target = Some(target.to_string());
        self
    }

    pub fn part(self: Box<Self>) -> Part {
        Part::Button(self)
    }
}

pub fn button(name: &'static str, label: &str, action: impl Into<Action>) -> Box<Button> {
    pressing(name, label, action.into())
}

/// Apart from [`button`], so that the page's code has it once.
fn pressing(name: &'static str, label: &str, action: Action) -> Box<Button> {
    let label = label.into();
    Button { name, target: None, label, called: None, class: "", pressed: None, is_disabled: false, action }.into()
}

pub fn offer(Offer { name, target, label, called, pressed, tone, commands }: Offer) -> Part {
    let class = match tone {
        Tone::Plain => "",
        Tone::Primary => "primary",
        Tone::False => "false",
    };
    let is_disabled = commands.is_empty();
    let mut button = button(name, &label, Change::Act(commands)).class(class).disabled(is_disabled);
    (button.target, button.called, button.pressed) = (target.map(|p| p.to_string()), called, pressed);
    button.part()
}

pub fn menu(name: &'static str, label: &'static str, options: Vec<(String, String, Action)>, chosen: usize) -> Part {
    Menu { name, label, options, chosen, groups: Vec::new() }.part()
}

pub fn input(field: Field, label: &str, value: &str) -> Part {
    Part::Input(Input { field, label: label.into(), placeholder: None, value: value.into() }.into())
}

pub fn tick(group: Option<&'static str>, label: Part, is_checked: bool, action: Action) -> Part {
    Part::Tick(Tick { group, label, is_checked, action }.into())
}

pub fn text(text: &str) -> Part {
    Part::Text(text.into())
}

pub fn rich(text: &str) -> Part {
    Part::Rich(text.into())
}

pub fn several(parts: impl IntoIterator<Item = Part>) -> Part {
    Part::Several(parts.into_iter().collect())
}

pub fn maybe(part: Option<Part>) -> Part {
    part.unwrap_or_default()
}

pub fn group(role: Role, class: &str, parts: impl IntoIterator<Item = Part>) -> Part {
    grouped(role, class, parts.into_iter().collect())
}

/// Apart from [`group`], so that the page's code has it once.
fn grouped(role: Role, class: &str, parts: Vec<Part>) -> Part {
    Part::Group(Group { role, marks: Vec::new(), key: None, parts }.into()).mark_if(!class.is_empty(), "class", class)
}

/// Joins the names that are on. Each but the first brings its own space.
pub fn classes(looks: &[(&str, bool)]) -> String {
    looks.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| *name).collect()
}

pub fn words(role: Role, class: &str, words: &str) -> Part {
    group(role, class, [text(words)])
}

pub fn block(class: &str, parts: impl IntoIterator<Item = Part>) -> Part {
    group(Role::Block, class, parts)
}

/// Controls in a line that wraps.
pub fn row(parts: impl IntoIterator<Item = Part>) -> Part {
    block("row", parts)
}

pub fn item(parts: impl IntoIterator<Item = Part>) -> Part {
    group(Role::Item, "", parts)
}

pub fn heading(text: &str) -> Part {
    words(Role::Heading, "", text)
}

pub fn lead(text: &str) -> Part {
    words(Role::Phrase, "lead", text)
}

pub fn aside(text: &str) -> Part {
    words(Role::Paragraph, "aside", text)
}

pub fn alert(class: &str, text: &str) -> Part {
    words(Role::Paragraph, class, text).mark("role", "alert")
}

/// What a screen reader reads out when it changes.
pub fn live(part: Part) -> Part {
    block("", [part]).mark("aria-live", "polite")
}

pub fn card(class: &str, label: &str, parts: impl IntoIterator<Item = Part>) -> Part {
    group(Role::Section, &format!("card {class}"), parts).mark("aria-label", label)
}
