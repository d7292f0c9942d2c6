//! A browser tab without a browser. It presses what the screen offers, and carries out the reducer's effects.

use roundtable::homework::Job;
use roundtable::listing::library;
use roundtable::page::action::{Code, Edit, Field, Reply, Report};
use roundtable::page::keys::{self, Meaning, Press};
use roundtable::page::screen::part::{Button, Part};
use roundtable::page::screen::pictures::{CodeProps, ListingProps, SheetProps};
use roundtable::page::screen::{self, Sizes};
use roundtable::page::state::{Arrival, Desk, Site};
use roundtable::page::{Action, Asset, Effect, State, Timer};
use roundtable::scenario::link::Address;
use roundtable::scene::drawing::point;
use roundtable::scene::text::plain;
use roundtable::search::{self, Request};

pub const HOME: &str = "https://course.example/roundtable/";

pub struct Tab {
    pub state: State,
    pub storage: Option<String>,
    pub fragment: String,
    /// What the worker has been asked, until [`Tab::let_the_search_end`].
    pub request: Option<Request>,
    /// The same for the other jobs, until [`Tab::let_the_jobs_end`].
    pub jobs: Vec<(Desk, Job)>,
    pub timers: Vec<Timer>,
    pub clipboard: String,
    pub downloads: Vec<(String, String)>,
    pub fetches: usize,
    /// Those that [`Tab::let_the_library_come`] has yet to answer.
    pub library_fetches: usize,
    pub is_offline: bool,
}

impl Tab {
    pub fn new() -> Self {
        Self::arrive(None, "", false)
    }

    pub fn at_link(link: &str) -> Self {
        Self::arrive(None, &link[link.find('#').unwrap()..], false)
    }

    pub fn with(text: &str) -> Self {
        Self::at_link(&Address { text: text.into(), ..Address::default() }.fragment())
    }

    /// Opens one of the site's own files, by the start of its path.
    pub fn shelved(path: &str) -> Self {
        let mut tab = Self::new();
        tab.click("open-lessons");
        let is_wanted = |button: &Button| button.target.as_ref().is_some_and(|target| target.starts_with(path));
        tab.act(tab.buttons().into_iter().find(is_wanted).unwrap().action);
        tab
    }

    pub fn arrive(storage: Option<String>, fragment: &str, is_return: bool) -> Self {
        let saved = storage.as_deref().map(|json| serde_json::from_str(json).unwrap());
        let site = Site { own: HOME.into(), ..Site::default() };
        let (state, effects) = State::start(Arrival {
            saved,
            fragment: fragment.into(),
            is_return,
            is_still: true,
            site,
            ..Arrival::default()
        });
        let mut tab = Self {
            state,
            storage,
            fragment: fragment.into(),
            request: None,
            jobs: Vec::new(),
            timers: Vec::new(),
            clipboard: String::new(),
            downloads: Vec::new(),
            fetches: 0,
            library_fetches: 0,
            is_offline: false,
        };
        tab.carry_out(effects);
        tab
    }

    pub fn reload(&mut self) {
        self.act(Report::Leaving);
        *self = Self::arrive(self.storage.take(), &self.fragment, true);
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        let effects = self.state.reduce(action.into());
        self.carry_out(effects);
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        let mut replies: Vec<Action> = Vec::new();
        for effect in effects {
            match effect {
                Effect::Wake(timer, delay) => {
                    self.timers.retain(|other| *other != timer);
                    self.timers.extend(delay.map(|_| timer));
                }
                Effect::Store(saved) => {
                    (self.fragment, self.storage) = (saved.fragment().into(), serde_json::to_string(&saved).ok())
                }
                Effect::Search(request) => self.request = request,
                Effect::Job(desk, job) => {
                    self.jobs.retain(|(other, _)| *other != desk);
                    self.jobs.extend(job.map(|job| (desk, job)));
                }
                Effect::Copy(text) => {
                    self.clipboard = text;
                    replies.push(Report::Copied.into());
                }
                Effect::Download { name, text, .. } => self.downloads.push((name, text)),
                Effect::Fetch(Asset::Editor) => {}
                Effect::Fetch(Asset::Library) => self.library_fetches += 1,
                Effect::Fetch(asset) => {
                    self.fetches += 1;
                    replies.push(if self.is_offline { Report::Failure("offline".into()).into() } else { fetch(asset) });
                }
                _ => {}
            }
        }
        replies.into_iter().for_each(|reply| self.act(reply));
        while self.ring(Timer::Work) {}
    }

    /// Lets a timer run out, and returns whether it was set.
    pub fn ring(&mut self, timer: Timer) -> bool {
        let index = self.timers.iter().position(|other| *other == timer);
        if let Some(index) = index {
            self.timers.remove(index);
            let effects = self.state.reduce(Report::Woken(timer).into());
            self.carry_out(effects);
        }
        index.is_some()
    }

    pub fn let_the_search_end(&mut self) {
        let reply = search::search(&self.request.take().unwrap(), &mut |_| {});
        self.act(Report::Search(reply.map_or_else(Reply::Failure, Reply::Answer)));
    }

    pub fn let_the_jobs_end(&mut self) {
        for (desk, job) in std::mem::take(&mut self.jobs) {
            let reply = job.run(&mut |partial| self.act(Report::Job(desk, Reply::Progress(partial))));
            self.act(Report::Job(desk, reply.map_or_else(Reply::Failure, Reply::Answer)));
        }
    }

    /// Answers the one request for it as the site does, or with nothing while offline.
    pub fn let_the_library_come(&mut self) {
        assert_eq!(std::mem::take(&mut self.library_fetches), 1);
        self.act(Report::Library(if self.is_offline { String::new() } else { library_file() }));
    }

    /// Every part of the screen, each before those inside it.
    pub fn parts(&self) -> Vec<Part> {
        fn walk(part: &Part, all: &mut Vec<Part>) {
            all.push(part.clone());
            part.parts().iter().for_each(|inner| walk(inner, all));
        }
        let mut all = Vec::new();
        walk(
            &screen::of(
                &self.state,
                Sizes {
                    stage: Some(point(490.0, 480.0)),
                    diagram: Some(point(760.0, 160.0)),
                    layers: Some(point(560.0, 450.0)),
                    instances: Some(point(480.0, 300.0)),
                },
            ),
            &mut all,
        );
        all
    }

    /// Those that can be pressed.
    pub fn buttons(&self) -> Vec<Button> {
        let button = |part| if let Part::Button(button) = part { Some(*button) } else { None };
        self.parts().into_iter().filter_map(button).filter(|button| !button.is_disabled).collect()
    }

    pub fn button(&self, handle: &str) -> Option<Button> {
        let (name, target) = handle.split_once(' ').map_or((handle, None), |(name, target)| (name, Some(target)));
        self.buttons().into_iter().find(|it| it.name == name && target.is_none_or(|_| it.target.as_deref() == target))
    }

    /// Presses buttons, each given as "crash" or "suspect p1", with commas between.
    pub fn click(&mut self, handles: &str) {
        for handle in handles.split(", ") {
            self.act(self.button(handle).unwrap_or_else(|| panic!("no {handle} in: {}", self.words())).action);
        }
    }

    pub fn press(&mut self, key: &str) {
        match keys::meaning(Press { key, ..Press::default() }, self.state.key_context()) {
            Some(Meaning::Action(action)) => self.act(action),
            Some(Meaning::Buttons(names)) => {
                names.iter().find_map(|name| self.button(name)).into_iter().for_each(|button| self.act(button.action))
            }
            None => {}
        }
    }

    /// Presses the key until any motion that it starts has ended.
    pub fn turn(&mut self, key: &str) {
        self.press(key);
        while self.ring(Timer::Tick) {}
    }

    pub fn tick(&mut self, label: &str) {
        let wanted = |part| match part {
            Part::Tick(tick) if words(&tick.label).starts_with(label) => Some(tick.action),
            _ => None,
        };
        self.act(self.parts().into_iter().find_map(wanted).unwrap());
    }

    pub fn choose(&mut self, name: &str, value: &str) {
        let wanted = |part| match part {
            Part::Menu(menu) if menu.name == name => menu.options.into_iter().find(|option| option.0 == value),
            _ => None,
        };
        self.act(self.parts().into_iter().find_map(wanted).unwrap().2);
    }

    pub fn enter(&mut self, field: Field, text: &str) {
        self.act(Action::Type(field, text.into()));
        self.act(Action::Submit(field));
    }

    pub fn sheet(&self) -> Option<SheetProps> {
        self.parts().into_iter().find_map(|part| if let Part::Sheet(sheet) = part { Some(*sheet) } else { None })
    }

    /// Changes what the editor holds, and does not wait for it to run.
    pub fn retype(&mut self, change: impl FnOnce(&str) -> String) {
        let SheetProps { text, around: (before, after), .. } = self.sheet().unwrap();
        self.act(Edit::Type { before, after, text: change(&text) });
    }

    pub fn retype_and_wait(&mut self, change: impl FnOnce(&str) -> String) {
        self.retype(change);
        self.ring(Timer::Typing);
    }

    pub fn code(&self) -> Option<CodeProps> {
        self.parts().into_iter().find_map(|part| if let Part::Code(code) = part { Some(*code) } else { None })
    }

    pub fn listing(&self) -> ListingProps {
        self.parts().into_iter().find_map(|part| if let Part::Listing(it) = part { Some(*it) } else { None }).unwrap()
    }

    /// Changes the listing in the editor, and waits for it to run.
    pub fn recode(&mut self, old: &str, new: &str) {
        let text = self.code().unwrap().text;
        assert!(text.contains(old), "no {old} in {text}");
        self.act(Code::Type(text.replace(old, new)));
        self.ring(Timer::Typing);
    }

    pub fn words(&self) -> String {
        words(&self.parts()[0])
    }

    /// The value of this mark on the first group that has it, and that group's words.
    pub fn marked(&self, name: &str) -> Option<(String, String)> {
        self.parts().iter().find_map(|part| {
            let Part::Group(group) = part else { return None };
            Some((group.marks.iter().find(|mark| mark.0 == name)?.1.clone(), words(part)))
        })
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.parts().iter().any(|part| matches!(part, Part::Group(it) if it.marks.contains(&("class", class.into()))))
    }

    pub fn caption(&self) -> String {
        self.marked("data-caption").unwrap_or_default().1
    }

    pub fn step(&self) -> usize {
        self.state.history.cursor().step
    }

    pub fn text(&self) -> String {
        self.state.history.branch().text.clone()
    }

    /// Those of the branches that are listed.
    pub fn texts(&self) -> Vec<String> {
        self.state.history.branches().iter().filter(|it| !it.is_removed).map(|it| it.text.clone()).collect()
    }

    #[track_caller]
    pub fn says(&self, expected: &str) {
        assert!(self.words().contains(expected), "no “{expected}” in: {}", self.words());
    }
}

fn words(part: &Part) -> String {
    match part {
        Part::Text(text) => text.clone(),
        Part::Rich(text) => plain(text),
        Part::Button(button) => button.label.clone(),
        Part::Menu(menu) => format!(" {} ", menu.options[menu.chosen].1),
        Part::Input(input) => format!("{}: {}|", input.label, input.value),
        _ => part.parts().iter().map(words).collect(),
    }
}

/// While it lasts, this thread has no more of the library than a page that has just opened.
pub struct Unloaded;

impl Unloaded {
    pub fn new() -> Self {
        library::unload();
        Self
    }
}

impl Drop for Unloaded {
    fn drop(&mut self) {
        library::load(&library_file());
    }
}

pub fn library_file() -> String {
    let paths = std::fs::read_dir("src/listing/library").unwrap().map(|file| file.unwrap().path());
    let texts = paths.filter(|path| path.extension().is_some_and(|it| it == "txt"));
    texts.map(|path| std::fs::read_to_string(path).unwrap() + "\x0c").collect()
}

fn fetch(asset: Asset) -> Action {
    let Asset::Scenario(name) = asset else {
        let files =
            ["lessons", "challenges"].into_iter().flat_map(|it| std::fs::read_dir(format!("static/{it}")).unwrap());
        let mut paths: Vec<_> =
            files.map(|file| file.unwrap().path().strip_prefix("static").unwrap().to_owned()).collect();
        paths.sort();
        return Report::Catalogue(paths.iter().map(|path| format!("{0}\t{0}\n", path.display())).collect()).into();
    };
    let text = std::fs::read_to_string(format!("static/{name}")).unwrap();
    roundtable::page::action::Change::Open { name, text }.into()
}
