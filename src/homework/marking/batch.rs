//! A class as the page hands it to the worker, and the sheets that it gets back.

use serde::{Deserialize, Serialize};

use super::{Class, Document, HandIn, Marked, Marker, Marks, Source};
use crate::homework::{Cell, Partial, Sheet};

/// Each report holds the whole table, so a large class gets no more than about this many.
const MOST_REPORTS: usize = 40;
/// The table holds the text of each hand-in, for a click to open, unless it has more bytes than this.
const LONGEST_OPENED: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    pub assignment: String,
    /// One that came in a folder has that in its path.
    pub files: Vec<Document>,
    pub pasted: String,
    /// What links begin with.
    pub page: String,
}

impl Batch {
    pub fn mark(&self, report: &mut dyn FnMut(Partial)) -> Result<Vec<Sheet>, String> {
        let marker =
            Marker::read(&self.assignment).map_err(|error| format!("the assignment cannot be read: {error}"))?;
        let class = Class::gather(self.sources())?;
        let (firsts, total) = (marker.firsts(&class), class.hand_ins.len());
        let texts: Vec<Option<String>> = class.hand_ins.iter().map(text).collect();
        let mut marked: Vec<Marked> = Vec::new();
        for (index, hand_in) in class.hand_ins.iter().enumerate() {
            if index % total.div_ceil(MOST_REPORTS) == 0 {
                let sheets = vec![self.sheet(&class, &marked, &texts)];
                report(Partial { doing: format!("Marking {} of {total}", index + 1), sheets });
            }
            marked.push(marked.get(firsts[index]).cloned().unwrap_or_else(|| marker.mark(hand_in)));
        }
        Ok(vec![self.sheet(&class, &marked, &texts)])
    }

    /// One folder is a class, and several are its students.
    fn sources(&self) -> Vec<Source> {
        let (mut inside, loose): (Vec<_>, Vec<_>) = self.files.iter().cloned().partition(|it| it.path.contains('/'));
        let mut sources: Vec<Source> = loose.into_iter().map(Source::File).collect();
        if let Some(first) = inside.first() {
            let top = first.path.split_inclusive('/').next().unwrap_or_default();
            let is_one = inside.iter().all(|it| it.path.starts_with(top) && it.path != top);
            let folder = if is_one { top.to_owned() } else { String::new() };
            inside.iter_mut().for_each(|it| it.path.replace_range(..folder.len(), ""));
            sources.push(Source::Folder(folder, inside));
        }
        sources
            .extend((!self.pasted.trim().is_empty()).then(|| Source::Roster("the pasted list", self.pasted.clone())));
        sources
    }

    /// With the marks of the first so many hand-ins.
    fn sheet(&self, class: &Class, marked: &[Marked], texts: &[Option<String>]) -> Sheet {
        let marks = Marks::new(class, &Vec::from_iter((0..texts.len()).map(|index| marked.get(index))), &self.page);
        let mut sheet = Sheet { csv: Some(marks.csv()), ..marks.sheet() };
        for (index, cells) in sheet.rows.iter_mut().enumerate() {
            cells[0].scenario.clone_from(&texts[index]);
            if let (Some(story), Some(reason)) =
                (marked.get(index).and_then(|it| it.mark.counterexample.clone()), cells.last_mut())
            {
                *reason = Cell { scenario: Some(story), detail: "Open the counterexample".into(), ..reason.clone() };
            }
        }
        sheet
    }
}

fn text(hand_in: &HandIn) -> Option<String> {
    Some(hand_in.work.as_ref().ok()?.open().ok()?.text).filter(|text| text.len() <= LONGEST_OPENED)
}
