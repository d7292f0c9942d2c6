//! What a user does one step off the prepared path, and what the page must then show.

mod asking;
mod choosing;
mod coding;
mod exercising;
mod loading;
mod moving;
mod returning;
mod sharing;
mod typing;
mod writing;

use roundtable::page::action::Field;

use crate::tab::Tab;

/// A lesson with captions at steps 3 and 9, and the form for more.
fn own_lesson() -> Tab {
    let mut tab = Tab::new();
    tab.click("open-lessons, open-author");
    tab.enter(Field::Caption, "First");
    tab.click("round");
    tab.enter(Field::Caption, "Second");
    tab
}

fn captions(tab: &Tab) -> Vec<(usize, String)> {
    tab.state.history.run().captions().iter().map(|caption| (caption.step, caption.text.to_string())).collect()
}

fn has_captions(tab: &Tab, expected: &[(usize, &str)]) {
    assert_eq!(captions(tab), Vec::from_iter(expected.iter().map(|&(step, text)| (step, text.to_owned()))));
}
