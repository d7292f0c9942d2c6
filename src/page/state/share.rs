//! Things to take away: links, the scenario as a file, and pictures.

use super::{State, Tab};
use crate::listing::library::{self, Chapter};
use crate::page::action::{Share, Sharing};
use crate::page::{Attention, Effect};
use crate::scenario::Cursor;
use crate::scenario::link::Address;
use crate::scene::export::{self, Choices, Picture};
use crate::scene::{Focus, Frame, instances};

/// Where the page lives, and what it has there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The page's own address, without a fragment.
    pub own: String,
    /// The address of the copy that students open, as typed. Blank for this one.
    pub course: String,
    /// The user's choice of where a lesson's link opens, until the next move.
    pub from_the_top: Option<bool>,
    /// The lessons and challenges, once their list has been fetched.
    pub catalogue: Option<Vec<Listed>>,
    pub figure: FigureForm,
}

/// One of the site's lessons or challenges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub path: String,
    pub title: String,
    pub chapter: Option<Chapter>,
}

/// The choices for a figure, as they stand under Share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FigureForm {
    /// Its width, its first step and its last. Each may be blank.
    pub typed: [String; 3],
    pub layer: String,
    pub is_monochrome: bool,
    pub is_question: bool,
}

impl FigureForm {
    /// In `layer`, stands for the boxes of the instances. No layer can have this name.
    pub const INSTANCES: &str = "#";
}

impl Site {
    /// What links start with.
    pub fn base(&self) -> String {
        match self.course.trim().split('#').next().unwrap_or_default() {
            "" => self.own.clone(),
            course if course.contains("://") => course.replace(' ', "%20"),
            course => format!("https://{}", course.replace(' ', "%20")),
        }
    }

    /// Whether links lead to this computer, where nobody else can follow them.
    pub fn is_local(&self) -> bool {
        let base = self.base();
        let host = base.split("://").nth(1).unwrap_or_default().split(['/', ':']).next();
        base.starts_with("file:") || matches!(host, Some("localhost" | "127.0.0.1"))
    }
}

impl State {
    /// The link to what is on show.
    pub fn address(&self) -> Address {
        self.address_of(self.history.cursor())
    }

    fn address_of(&self, Cursor { scene, step, caption }: Cursor) -> Address {
        Address {
            text: self.history.branch().text.clone(),
            scene: (scene + 1 < self.history.playback().runs().len()).then_some(scene + 1),
            step: Some(step),
            caption: caption.map(|caption| caption + 1),
            present: self.view.is_presenting,
            compare: self.mode.compared_in_a_link(),
        }
    }

    /// Whoever shares a lesson from its end has just written it or gone through it, and means all of it.
    pub fn shares_from_the_top(&self) -> bool {
        let is_at_end = self.history.next_caption().is_none();
        self.history.branch().purpose.is_lesson() && self.site.from_the_top.unwrap_or(is_at_end)
    }

    pub fn shared(&self, sharing: Sharing) -> String {
        let first = self.history.playback().runs()[0].captions().first();
        let top = Cursor { scene: 0, step: first.map_or(0, |caption| caption.step), caption: first.map(|_| 0) };
        let address = self.address_of(if self.shares_from_the_top() { top } else { self.history.cursor() });
        let link = self.site.base() + &Address { present: sharing != Sharing::Link, ..address }.fragment();
        if sharing != Sharing::Frame {
            return link;
        }
        format!(
            "<iframe src=\"{}\" title=\"Roundtable\" width=\"1280\" height=\"720\" allow=\"fullscreen; clipboard-write\"></iframe>",
            link.replace('&', "&amp;").replace('"', "%22")
        )
    }

    /// The last step of the figure that has been chosen, and the other choices. An error says which is wrong.
    pub fn figure(&self) -> Result<(Frame<'_>, Choices), String> {
        let (form, here) = (&self.site.figure, self.destination());
        let [width, from, to] = form.typed.each_ref().map(|typed| Some(typed.trim()).filter(|it| !it.is_empty()));
        let step = |typed: Option<&str>, blank| {
            typed
                .map_or(Ok(blank), |it| it.parse().map_err(|_| format!("a step is a whole number, and “{it}” is none")))
        };
        let (from, to) = (step(from, 0)?, step(to, here.number())?);
        export::check_steps(from, to, self.chart.steps())?;
        let choices = Choices {
            focus: Focus::named(here.stack(), &form.layer).unwrap_or(self.view.focus),
            shows_instances: form.layer == FigureForm::INSTANCES && instances::are_in(&here),
            from,
            width: width.map(export::width).transpose()?,
            is_monochrome: form.is_monochrome,
            is_question: form.is_question,
        };
        Ok((if to == here.number() { here } else { Frame::at(here.run, here.chart, to) }, choices))
    }

    pub(super) fn share(&mut self, share: Share) {
        let text =
            |name, text: &str| Effect::Download { name, media_type: "text/plain;charset=utf-8", text: text.into() };
        let effect = match share {
            Share::FromTheTop(choice) => return self.site.from_the_top = Some(choice),
            Share::Copy(sharing) => Effect::Copy(self.shared(sharing)),
            Share::Save => {
                let ending = if self.history.playback().title().is_some() { ".txt" } else { "-run.txt" };
                text(self.file_name(ending), &self.history.branch().text)
            }
            Share::SaveDraft => text(self.file_name("-draft.txt"), self.text()),
            Share::Layer(name) => return self.site.figure.layer = name,
            Share::ToggleMonochrome => return self.site.figure.is_monochrome ^= true,
            Share::ToggleQuestion => return self.site.figure.is_question ^= true,
            Share::Export(picture) | Share::ExportPng(picture) => {
                // The form shows what is wrong with it.
                let Ok((frame, choices)) = self.figure() else { return };
                let (text, kind) =
                    (picture.render(&frame, &choices), if picture == Picture::Stage { "stage" } else { "diagram" });
                // A title may give the answer away.
                let name = |extension| match choices.is_question {
                    true => format!("question-{kind}.{extension}"),
                    false => self.file_name(&format!("-{kind}.{extension}")),
                };
                match share {
                    Share::ExportPng(_) => Effect::DownloadAsPng { name: name("png"), svg: text },
                    _ if picture == Picture::Tikz => {
                        Effect::Download { name: name("tex"), media_type: "text/x-tex", text }
                    }
                    _ => Effect::Download { name: name("svg"), media_type: "image/svg+xml", text },
                }
            }
        };
        self.ask(effect);
    }

    /// The words of the title, or else the algorithm's name.
    fn file_name(&self, ending: &str) -> String {
        let title = self.history.playback().title().unwrap_or_default().to_ascii_lowercase();
        let words = title.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<_>>().join("-").chars().take(60).collect();
        format!("{}{ending}", if name.is_empty() { self.history.run().scene().setup.name() } else { &name })
    }

    /// Each line has a path, a title and, if known, the first algorithm or interface of the file, with tabs between.
    pub(super) fn shelve(&mut self, index: &str) {
        let entry = |line: &str| {
            let (path, rest) = line.split_once('\t')?;
            let (title, subject) = rest.split_once('\t').unwrap_or((rest, ""));
            let chapter = Chapter::of(library::find(subject.trim()).map_or(subject, |it| it.implements));
            Some(Listed { path: path.into(), title: title.trim().into(), chapter })
        };
        self.site.catalogue = Some(index.lines().filter_map(entry).collect());
        self.messages.error = None;
        if self.view.tab == Tab::Lessons {
            self.ask(Effect::Attend(Attention::Shelf));
        }
    }
}
