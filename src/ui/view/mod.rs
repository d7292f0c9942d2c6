//! Draws a screen. A view works nothing out for itself: it lays out the data that it is given, and emits actions.

mod controls;
mod diagram;
mod disk;
mod editor;
mod inspector;
mod listing;
mod logs;
mod markup;
mod stage;

use std::cell::RefCell;

use markup::{list, picture, rich};
use yew::virtual_dom::VTag;
use yew::{Callback, Html};

use crate::page::Action;
use crate::page::screen::part::{Group, Part, Role};

pub struct Painter<'a> {
    pub emit: &'a Callback<Action>,
    /// The lasting parts as they were last drawn, and as they are drawn now, each in the screen's order.
    pub before: Vec<Html>,
    pub lasting: RefCell<Vec<Html>>,
}

impl Painter<'_> {
    pub fn draw(&self, part: Part) -> Html {
        match part {
            Part::Nothing => Html::default(),
            Part::Text(text) => Html::from(text),
            Part::Rich(text) => rich(&text),
            Part::Several(parts) => list(parts.into_iter().map(|part| self.draw(part))),
            Part::Group(group) => self.group(*group),
            Part::Lasting(part) => self.lasting(part),
            Part::Button(button) => self.button(*button),
            Part::Input(input) => self.input(*input),
            Part::Tick(tick) => self.tick(*tick),
            Part::Menu(menu) => self.menu(*menu),
            Part::Slider(step, last) => self.slider(step, last),
            Part::FilePicker => self.file_picker(None),
            Part::Picker(pick) => self.file_picker(Some(pick)),
            Part::Roster(text) => self.roster(text),
            Part::Copyable(field) => controls::copyable(*field),
            Part::Stage(props) => stage::stage(self, &props),
            Part::Drawing(drawing) => picture(&drawing),
            Part::Svg(svg) => Html::from_html_unchecked(svg.into()),
            Part::Diagram(props) => diagram::diagram(self, *props),
            Part::Logs(props) => logs::table(self, *props),
            Part::Disk(props) => disk::disk(*props),
            Part::Variables(variables) => list(variables.iter().map(inspector::variable)),
            Part::Listing(props) => listing::listing(*props),
            Part::Code(props) => listing::code(self, *props),
            Part::Sheet(props) => editor::sheet(self, *props),
        }
    }

    /// It is no component, since Yew may let the browser paint and take input before it has drawn those.
    fn lasting(&self, part: Option<Box<Part>>) -> Html {
        let place = self.lasting.borrow().len();
        let drawn = part.map_or_else(|| self.before[place].clone(), |part| self.draw(*part));
        self.lasting.borrow_mut().push(drawn.clone());
        drawn
    }

    fn group(&self, Group { role, marks, key, parts }: Group) -> Html {
        let mut element = VTag::new(tag(role));
        element.key = key.map(Into::into);
        marks.into_iter().for_each(|(name, value)| element.add_attribute(name, value));
        element.add_child(self.draw(Part::Several(parts)));
        element.into()
    }
}

fn tag(role: Role) -> &'static str {
    match role {
        Role::Header => "header",
        Role::Main => "main",
        Role::Footer => "footer",
        Role::Section => "section",
        Role::Block => "div",
        Role::Title => "h1",
        Role::Heading => "h2",
        Role::Paragraph => "p",
        Role::Phrase => "span",
        Role::Strong => "strong",
        Role::Small => "small",
        Role::Key => "kbd",
        Role::List => "ul",
        Role::Numbered => "ol",
        Role::Item => "li",
        Role::Glossary => "dl",
        Role::Term => "dt",
        Role::Definition => "dd",
        Role::Folded => "details",
        Role::Summary => "summary",
        Role::Table => "table",
        Role::Row => "tr",
        Role::HeadCell => "th",
        Role::Cell => "td",
    }
}
