//! The root component: feeds actions to the reducer, then brings the browser in line with the new state.

use std::cell::RefCell;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::{Callback, Component, Context, Html};

use super::action::{Action, Change, Errand, Look, Search};
use super::browser::ruler::Ruler;
use super::browser::searcher::Searcher;
use super::browser::{self, Attention, errands, events, memory, rescue};
use super::state::{State, Tab};
use super::view::{self, Sizes, Trail};

/// How long the page waits for a pause in the clicking or typing.
const REMEMBER_MS: u32 = 150;
const TYPING_MS: u32 = 350;

pub enum Message {
    Act(Action),
    Key(String),
    Resized,
}

pub struct App {
    state: State,
    emit: Callback<Action>,
    sizes: Sizes,
    ruler: Ruler,
    trail: RefCell<Trail>,
    searcher: Option<Searcher>,
    /// Dropping a timer cancels it.
    tick: Option<Timeout>,
    work: Option<Timeout>,
    typing: Option<Timeout>,
    remember: Option<Timeout>,
    /// What the user's eye or focus must be taken to after the next render.
    attention: Option<Attention>,
    has_warned_of_storage: bool,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = Sizes;

    fn create(ctx: &Context<Self>) -> Self {
        let emit = ctx.link().callback(Message::Act);
        let mut state = State::new(memory::prefers_dark());
        state.resume(memory::load(), &browser::fragment());
        let listeners = events::listen(&emit, &ctx.link().callback(Message::Key));
        let (sizes, trail) = (*ctx.props(), RefCell::default());
        let mut app = Self {
            state,
            emit,
            sizes,
            ruler: Ruler::new(ctx.link().callback(|()| Message::Resized)),
            trail,
            searcher: None,
            tick: None,
            work: None,
            typing: None,
            remember: None,
            attention: None,
            has_warned_of_storage: false,
            _listeners: listeners,
        };
        browser::show_theme(app.state.dark);
        rescue::keep(&app.state.history.branch().text);
        app.schedule(true);
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let action = match message {
            Message::Act(action) => action,
            Message::Resized => {
                let before = self.sizes;
                self.sizes = Ruler::measure(before);
                return self.sizes != before;
            }
            Message::Key(key) => match super::keys::action(&key, &self.state) {
                Some(action) => action,
                None => return false,
            },
        };
        match action {
            Action::Errand(Errand::Remember) => self.remember(),
            Action::Errand(errand) => errands::run(errand, &self.state, &self.emit),
            action => {
                self.reduce(action);
                return true;
            }
        }
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        view::page(&self.state, self.sizes, &self.trail, &self.emit)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.ruler.watch();
        if let Some(attention) = self.attention.take() {
            browser::attend(attention);
        }
    }
}

impl App {
    fn reduce(&mut self, action: Action) {
        let state = &self.state;
        let (place, motion, dark, presenting, tab) =
            (state.place(), state.motion, state.dark, state.presenting, state.tab);
        let is_timed = matches!(action, Action::Tick | Action::Move(_));
        let is_typing = matches!(action, Action::Change(Change::Type(..)));
        let is_new_search = matches!(action, Action::Search(Search::Start | Search::Hint));
        let may_matter = matches!(
            action,
            Action::Change(_)
                | Action::Author(_)
                | Action::Escape
                | Action::Look(Look::Compare(_) | Look::Present(_) | Look::Tab(_))
        );

        self.attention = match action {
            Action::Look(Look::Tab(_)) => Some(Attention::Top("#panel")),
            Action::Look(Look::Popover(Some(_))) => Some(Attention::Focus(".popover .close")),
            Action::Change(Change::Open { .. } | Change::Link(_)) | Action::Look(Look::Line(_)) => {
                Some(Attention::Opened)
            }
            Action::Change(Change::Tour) | Action::Search(Search::Watch) => Some(Attention::Top("#stage")),

            _ => self.attention,
        };
        self.state.reduce(action);

        let state = &self.state;
        if state.place().0 != place.0 {
            rescue::keep(&state.history.branch().text);
        }
        if state.place() != place || may_matter {
            // Packing a long text takes a while, so it waits for a longer pause: a second more per megabyte.
            let delay = REMEMBER_MS + (state.history.branch().text.len() / 1_000) as u32;
            self.remember = Some(self.after(delay, Errand::Remember.into()));
        }
        if state.dark != dark {
            browser::show_theme(state.dark);
            memory::keep_theme(state.dark);
        }
        if state.presenting != presenting {
            browser::full_screen(state.presenting);
        }
        if state.tab == Tab::Lessons && tab != Tab::Lessons && state.catalogue.is_none() {
            errands::fetch_catalogue(&self.emit);
        }
        if is_new_search || state.request().is_none() {
            self.searcher = state
                .request()
                .map(|request| Searcher::start(request, self.emit.reform(|reply| Search::Heard(reply).into())));
        }
        if is_typing {
            self.typing = None;
        }
        self.schedule(is_timed || self.state.motion != motion);
    }

    fn schedule(&mut self, restart_tick: bool) {
        if restart_tick {
            self.tick = self.state.tick_delay().map(|delay| self.after(delay, Action::Tick));
        }
        self.work = self.state.busy().map(|_| self.after(0, Action::Work));
        let is_waiting = self.state.draft.as_ref().is_some_and(|draft| !draft.is_applied);
        if !is_waiting || self.typing.is_none() {
            self.typing = is_waiting.then(|| self.after(TYPING_MS, Change::ApplyDraft.into()));
        }
    }

    fn after(&self, delay: u32, action: Action) -> Timeout {
        let emit = self.emit.clone();
        Timeout::new(delay, move || emit.emit(action))
    }

    fn remember(&mut self) {
        // With nothing new, the address stays as it came, even if it could not be opened.
        if self.remember.take().is_none() {
            return;
        }
        let fragments = [browser::fragment(), self.state.address().fragment()];
        browser::show_fragment(&fragments[1]);
        if !memory::save(&self.state.saved(fragments)) && !std::mem::replace(&mut self.has_warned_of_storage, true) {
            self.emit.emit(Action::Fail("This browser's storage is full or blocked, so a reload will keep only the branch on show, from the address.".into()));
        }
    }
}
