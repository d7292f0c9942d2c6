//! A class as the page hands it to the worker, and the sheets that it gets back.

use std::collections::HashMap;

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
    /// One hand-in after another.
    pub fn mark(&self, report: &mut dyn FnMut(Partial)) -> Result<Vec<Sheet>, String> {
        let mut register = Register::open(self)?;
        for index in register.to_mark() {
            register.progress().into_iter().for_each(&mut *report);
            register.enter(index, register.mark(index));
        }
        Ok(register.sheets())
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
}

/// A class and its marks so far, which may come in any order and from other workers.
pub struct Register {
    marker: Marker,
    class: Class,
    page: String,
    /// For each hand-in, the one whose mark it gets.
    firsts: Vec<usize>,
    texts: Vec<Option<String>>,
    marked: HashMap<usize, Marked>,
}

impl Register {
    pub fn open(batch: &Batch) -> Result<Self, String> {
        let marker =
            Marker::read(&batch.assignment).map_err(|error| format!("the assignment cannot be read: {error}"))?;
        let class = Class::gather(batch.sources())?;
        let (firsts, texts) = (marker.firsts(&class), class.hand_ins.iter().map(text).collect());
        Ok(Self { marker, class, page: batch.page.clone(), firsts, texts, marked: HashMap::new() })
    }

    pub fn to_mark(&self) -> Vec<usize> {
        super::due(&self.firsts)
    }

    pub fn mark(&self, index: usize) -> Marked {
        self.marker.mark(&self.class.hand_ins[index])
    }

    pub fn enter(&mut self, index: usize, marked: Marked) {
        self.marked.insert(index, marked);
    }

    /// `None` if the last report is recent enough.
    pub fn progress(&self) -> Option<Partial> {
        let total = self.firsts.len();
        self.marked.len().is_multiple_of(total.div_ceil(MOST_REPORTS)).then(|| {
            let done = self.firsts.iter().filter(|first| self.marked.contains_key(first)).count();
            Partial { doing: format!("Marking {} of {total}", total.min(done + 1)), sheets: self.sheets() }
        })
    }

    pub fn sheets(&self) -> Vec<Sheet> {
        let marked: Vec<Option<&Marked>> = self.firsts.iter().map(|first| self.marked.get(first)).collect();
        let marks = Marks::new(&self.class, &marked, &self.page);
        let mut sheet = Sheet { csv: Some(marks.csv()), ..marks.sheet() };
        for (index, cells) in sheet.rows.iter_mut().enumerate() {
            cells[0].scenario.clone_from(&self.texts[index]);
            if let (Some(story), Some(reason)) =
                (marked[index].and_then(|it| it.mark.counterexample.clone()), cells.last_mut())
            {
                *reason = Cell { scenario: Some(story), detail: "Open the counterexample".into(), ..reason.clone() };
            }
        }
        vec![sheet]
    }
}

fn text(hand_in: &HandIn) -> Option<String> {
    Some(hand_in.work.as_ref().ok()?.open().ok()?.text).filter(|text| text.len() <= LONGEST_OPENED)
}
