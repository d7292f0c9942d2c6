//! What the tab's storage holds, so that a reload loses nothing. Later releases must go on reading it.

use serde::{Deserialize, Serialize};

use super::mode::compared_in;
use super::{CaptionForm, Cause, Draft, Fetch, ListingDraft, Site, State, Tab};
use crate::model::{MAX_PROCESSES, ProcessId};
use crate::page::action::{Change, Field, Look};
use crate::page::{Attention, Effect, Timer};
use crate::scenario::link::Address;
use crate::scenario::{Branch, Command, Cursor, Line, Note, Purpose, Script, Staging};

const VERSION: u32 = 2;
/// How long the page waits for a pause in the clicking or typing.
const REMEMBER_MS: u32 = 150;

/// Version 1 has only the fields without a default, and `caption`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    branches: Vec<SavedBranch>,
    current: usize,
    /// Text in the editor that is not yet a run.
    draft: Option<String>,
    /// The fragments that the address may have held when this was saved: a browser can refuse to
    /// change it, or reload before it has. The second is the link to what was on show.
    fragments: [String; 2],
    /// In version 1, a caption that has not been added yet, and its choices.
    #[serde(default, skip_serializing)]
    caption: Vec<String>,
    #[serde(default)]
    desk: Desk,
    /// A link that waits for the library. It stays in the address, so that a reload tries it again.
    #[serde(skip)]
    unopened: Option<String>,
}

/// All that is unfinished, and where the user was looking.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Desk {
    /// Whether the draft has nothing to do with the run on show.
    draft_stands_alone: bool,
    aside: Vec<String>,
    caption: SavedCaption,
    correction: Option<(usize, SavedCaption)>,
    entry: String,
    typing: Option<(Field, String)>,
    tab: Option<Tab>,
    selected: usize,
    shows_actions: bool,
    /// Each listing that does not read, after the one that it was typed over.
    listings: Vec<(String, String)>,
    layer: u8,
    /// A figure's width, steps and layer.
    figure: Vec<String>,
    is_monochrome: bool,
    is_question: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct SavedBranch {
    name: String,
    text: String,
    cursor: Cursor,
    origin: Option<(usize, Cursor)>,
    purpose: Option<Purpose>,
    /// In version 1, in place of `purpose`.
    #[serde(default, skip_serializing)]
    is_lesson: bool,
    #[serde(default)]
    clicks: Vec<(usize, usize)>,
    found_from: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct SavedCaption {
    text: String,
    choices: Vec<(String, bool)>,
    /// As a `show` line names them.
    spots: Vec<String>,
    /// Its `panels` and `layer` lines.
    #[serde(default)]
    staging: Vec<String>,
    asks: bool,
}

/// How the page came to be open.
#[derive(Clone, Debug, Default)]
pub struct Arrival {
    pub saved: Option<Saved>,
    /// The address from `#` on.
    pub fragment: String,
    /// Whether it was reloaded or gone back to. Otherwise a link was followed, and means its own place.
    pub is_return: bool,
    /// A frame's address is set anew by the page around it, so it says nothing of where the user had got to.
    pub is_framed: bool,
    pub is_dark: bool,
    /// Whether the user has asked their system for less motion.
    pub is_still: bool,
    pub site: Site,
}

const NO_STORAGE: &str =
    "This browser's storage is full or blocked, so a reload will keep only the branch on show, from the address.";

/// How the storage and the address stand.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    is_stale: bool,
    /// What the address was last known to hold.
    fragment: String,
    has_warned: bool,
}

impl Saved {
    /// What the address is to hold.
    pub fn fragment(&self) -> &str {
        self.unopened.as_ref().unwrap_or(&self.fragments[1])
    }

    pub fn is_of_version_1(&self) -> bool {
        self.version == 1
    }

    pub fn was_left_at(&self, fragment: &str) -> bool {
        self.fragments.iter().any(|left| left == fragment)
    }
}

impl State {
    /// Takes up where the tab left off, and then opens the link that led here, if one did.
    pub fn start(arrival: Arrival) -> (Self, Vec<Effect>) {
        let Arrival { saved, fragment, is_return, is_framed, is_dark, is_still, site } = arrival.clone();
        let mut state = Self::new(is_dark, site);
        state.player.is_still = is_still;
        let saved = saved.filter(|saved| (1..=VERSION).contains(&saved.version));
        let is_resumed = is_return && saved.as_ref().is_some_and(|saved| is_framed || saved.was_left_at(&fragment));
        if let Some(saved) = saved {
            state.resume(saved);
        }
        if !is_resumed && !fragment.is_empty() {
            state.finish_typing(&Change::Link(String::new()).into());
            state.change(Change::Link(fragment.clone()));
            state.work();
        }
        state.memory.fragment = fragment;
        state.fetch_for_the_tab();
        state.loading.arrival = (state.loading.fetch == Fetch::UnderWay).then(|| arrival.into());
        let mut effects = std::mem::take(&mut state.effects);
        // A page that has just loaded takes no focus: it may be one frame among many.
        effects.retain(|effect| !matches!(effect, Effect::Attend(attention) if *attention != Attention::FaultyLine));
        (state, effects)
    }

    fn resume(&mut self, Saved { branches, current, draft, fragments, caption, mut desk, .. }: Saved) {
        self.cause = Cause::Opening(None);
        let base = branches.get(current).filter(|_| !desk.draft_stands_alone).map(|branch| branch.text.clone());
        if let Err(error) = self.history.restore(branches.into_iter().map(Branch::from).collect(), current) {
            self.refuse(error);
        }
        if let Ok(Some(address)) = Address::parse(&fragments[1]) {
            match compared_in(&address) {
                Ok(beside) => self.adopt_view(address.present, beside),
                Err(_) => self.fetch_the_library(),
            }
        }
        self.work();
        if let [text, choices @ ..] = &caption[..] {
            desk.caption.text.clone_from(text);
            desk.caption.choices = choices.iter().enumerate().map(|(index, it)| (it.clone(), index == 0)).collect();
        }
        self.writing.new = desk.caption.into();
        self.writing.correction = desk.correction.map(|(index, caption)| (index, caption.into()));
        (self.entry, self.editor.aside) = (desk.entry, desk.aside);
        let processes = usize::from(MAX_PROCESSES);
        self.typing = desk.typing.filter(|(field, _)| !matches!(field, Field::Proposal(index) if *index >= processes));
        self.view.tab = desk.tab.unwrap_or(self.view.tab);
        if desk.selected != 0 {
            self.look(Look::Select(ProcessId::at(desk.selected % processes)));
        }
        self.view.shows_actions = desk.shows_actions;
        let form = &mut self.site.figure;
        form.typed.iter_mut().chain([&mut form.layer]).zip(desk.figure).for_each(|(field, text)| *field = text);
        (form.is_monochrome, form.is_question) = (desk.is_monochrome, desk.is_question);
        let unread = |(base, text): (String, _)| ListingDraft { base: base.into(), text, error: None, is_tried: false };
        (self.coding.layer, self.coding.drafts) = (desk.layer, desk.listings.into_iter().map(unread).collect());
        if !self.history.is_restoring() {
            self.apply_listing_draft();
        }
        match draft {
            Some(text) if self.history.is_restoring() => self.editor.aside.push(text),
            Some(text) => self.take_up(Draft::new(text, base)),
            None => {}
        }
        self.work();
    }

    pub(super) fn remember_soon(&mut self) {
        self.remember_after(false);
    }

    pub(super) fn remember_after(&mut self, is_played: bool) {
        // Packing a long text takes a while, so it waits for a longer pause: a second more per megabyte.
        let delay = REMEMBER_MS + (self.history.branch().text.len() / 1_000) as u32;
        // Steps that play by themselves leave no pause.
        let delay = delay + if is_played { self.player.beat() } else { 0 };
        self.memory.is_stale = true;
        self.effects.retain(|effect| !matches!(effect, Effect::Wake(Timer::Remember, _)));
        self.ask(Effect::Wake(Timer::Remember, Some(delay)));
    }

    pub(super) fn remember(&mut self) {
        // With nothing new, the address stays as it came, even if it could not be opened.
        if self.history.is_restoring() || !std::mem::take(&mut self.memory.is_stale) {
            return;
        }
        let fragment = self.address().fragment();
        let before = std::mem::replace(&mut self.memory.fragment, fragment.clone());
        self.ask(Effect::Store(self.saved([before, fragment]).into()));
    }

    /// A reload may yet come back to it, and must not then open its link a second time.
    pub(super) fn note_address(&mut self, address: &str) {
        self.memory.fragment = address.find('#').map_or("", |start| &address[start..]).into();
    }

    pub(super) fn warn_of_storage(&mut self) {
        if !std::mem::replace(&mut self.memory.has_warned, true) {
            self.messages.warning = Some(NO_STORAGE);
        }
    }

    fn saved(&self, fragments: [String; 2]) -> Saved {
        let all = self.history.branches();
        let kept_before = |index: usize| all[..index].iter().filter(|branch| !branch.is_removed).count();
        let save = |(index, branch): (usize, &Branch)| SavedBranch {
            name: branch.name.clone(),
            text: branch.text.clone(),
            cursor: branch.cursor,
            origin: self.history.origin_of(index).map(|(origin, cursor)| (kept_before(origin), cursor)),
            purpose: Some(branch.purpose),
            is_lesson: false,
            clicks: branch.clicks.iter().map(|click| (click.start, click.end)).collect(),
            found_from: branch.found_from,
        };
        let draft = self.unfinished_draft();
        let unread = self.coding.drafts.iter().filter(|draft| !draft.is_what_runs());
        let desk = Desk {
            draft_stands_alone: draft.is_some_and(|draft| draft.base.is_none()),
            aside: self.editor.aside.clone(),
            caption: (&self.writing.new).into(),
            correction: self.writing.correction.as_ref().map(|(index, form)| (*index, form.into())),
            entry: self.entry.clone(),
            typing: self.typing.clone(),
            tab: Some(self.view.tab),
            selected: self.view.selected.index(),
            shows_actions: self.view.shows_actions,
            listings: unread.map(|draft| (draft.base.to_string(), draft.text.clone())).collect(),
            layer: self.coding.layer,
            figure: self.site.figure.typed.iter().chain([&self.site.figure.layer]).cloned().collect(),
            is_monochrome: self.site.figure.is_monochrome,
            is_question: self.site.figure.is_question,
        };
        Saved {
            version: VERSION,
            branches: all.iter().enumerate().filter(|(_, branch)| !branch.is_removed).map(save).collect(),
            current: kept_before(self.history.current()),
            draft: draft.map(|draft| draft.text.clone()),
            fragments,
            caption: Vec::new(),
            desk,
            unopened: self.loading.link().map(String::from),
        }
    }
}

impl From<SavedBranch> for Branch {
    fn from(SavedBranch { name, text, cursor, origin, purpose, is_lesson, clicks, found_from }: SavedBranch) -> Self {
        let purpose = purpose.unwrap_or_else(|| match Script::parse(&text).map(|script| Purpose::of(&script)) {
            _ if is_lesson => Purpose::Lesson,
            Ok(Purpose::Lesson) if origin.is_none() => Purpose::OwnLesson,
            Ok(Purpose::Challenge) if origin.is_none() => Purpose::Challenge,
            _ => Purpose::Run,
        });
        let clicks = clicks.into_iter().map(|(start, end)| start..end).collect();
        Self { name, text, purpose, cursor, origin, clicks, found_from, is_removed: false }
    }
}

impl From<&CaptionForm> for SavedCaption {
    fn from(CaptionForm { text, choices, spots, staging, asks }: &CaptionForm) -> Self {
        let spots = spots.iter().map(ToString::to_string).collect();
        let notes = [staging.panels.clone().map(Note::Panels), staging.layer.clone().map(Note::Layer)];
        let staging = notes.into_iter().flatten().map(|note| Command::Note(note).to_string()).collect();
        Self { text: text.clone(), choices: choices.clone(), spots, staging, asks: *asks }
    }
}

impl From<SavedCaption> for CaptionForm {
    fn from(SavedCaption { text, choices, spots, staging: lines, asks }: SavedCaption) -> Self {
        let read = |name: &String| match Line::parse_any(&format!("show {name}")) {
            Some(Command::Note(Note::Show(spots))) => Some(spots),
            _ => None,
        };
        let mut staging = Staging::default();
        for line in &lines {
            match Line::parse_any(line) {
                Some(Command::Note(Note::Panels(panels))) => staging.panels = Some(panels),
                Some(Command::Note(Note::Layer(name))) => staging.layer = Some(name),
                _ => {}
            }
        }
        Self { text, choices, spots: spots.iter().filter_map(read).flatten().collect(), staging, asks }
    }
}
