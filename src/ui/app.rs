//! The root component: feeds actions to the reducer, and carries out the effects that it returns.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use strum::VariantArray;
use yew::{Callback, Component, Context, Html, Properties};

use super::browser::memory::Memory;
use super::browser::ruler::Ruler;
use super::browser::searcher::{self, Searcher};
use super::browser::{self, attention, errands, events, memory, rescue};
use super::view::Painter;
use crate::page::action::Report;
use crate::page::screen::{self, Sizes};
use crate::page::state::{Desk, Tab};
use crate::page::{Action, Attention, Effect, State, Timer, keys};

pub enum Message {
    Act(Action),
    Resized,
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub sizes: Sizes,
}

pub struct App {
    state: RefCell<State>,
    emit: Callback<Action>,
    sizes: Sizes,
    /// Whether more than the stage may have changed since the last render.
    is_all_stale: Cell<bool>,
    lasting: Cell<Vec<Html>>,
    ruler: Ruler,
    memory: Memory,
    /// A key must be judged while its event lasts, which is before the app can be asked.
    key_context: Rc<Cell<keys::Context>>,
    /// Dropping a searcher or a timer ends it.
    searcher: Option<Searcher>,
    desks: [Option<Searcher>; Desk::VARIANTS.len()],
    timers: [Option<Timeout>; Timer::VARIANTS.len()],
    /// For after the next render.
    attention: Option<Attention>,
    /// What the listing and the page were last scrolled for.
    occasions: [Option<String>; 2],
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(ctx: &Context<Self>) -> Self {
        let (emit, key_context, memory) = (ctx.link().callback(Message::Act), Rc::default(), Memory::find());
        let (state, effects) = State::start(memory.arrival());
        browser::show_theme(state.view.is_dark);
        // Not by a message: after a slow render Yew takes none until a timer has run, which a closing page never does.
        let link = ctx.link().clone();
        let leaving = EventListener::new(&browser::window(), "pagehide", move |_| {
            _ = link.get_component().map(|app| app.leave())
        });
        let mut app = Self {
            _listeners: events::listen(&emit, &key_context).into_iter().chain([leaving]).collect(),
            state: RefCell::new(state),
            emit,
            sizes: ctx.props().sizes,
            is_all_stale: Cell::new(true),
            lasting: Cell::default(),
            ruler: Ruler::new(ctx.link().callback(|()| Message::Resized)),
            memory,
            key_context,
            searcher: None,
            desks: Default::default(),
            timers: Default::default(),
            attention: None,
            occasions: Default::default(),
        };
        app.carry_out(effects);
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Resized => {
                let sizes = Ruler::measure();
                let is_new = std::mem::replace(&mut self.sizes, sizes) != sizes;
                *self.is_all_stale.get_mut() |= is_new;
                is_new
            }
            Message::Act(action) => {
                let may_show = !action.only_stores();
                let is_a_tick = matches!(action, Action::Report(Report::Woken(Timer::Tick)));
                let effects = self.state.get_mut().reduce(action);
                *self.is_all_stale.get_mut() |= may_show && !(is_a_tick && self.state.get_mut().is_setting_off());
                self.carry_out(effects);
                may_show
            }
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let screen = if self.is_all_stale.take() { screen::of } else { screen::stage_of };
        let painter = Painter { emit: &self.emit, before: self.lasting.take(), lasting: RefCell::default() };
        let drawn = painter.draw(screen(&self.state.borrow(), self.sizes));
        self.lasting.set(painter.lasting.take());
        drawn
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.ruler.watch();
        attention::aim_listing(&mut self.occasions[0]);
        if let Some(attention) = self.attention.take() {
            attention::attend(attention);
        }
        attention::bring_into_sight(&mut self.occasions[1]);
        if matches!(self.state.get_mut().view.tab, Tab::Search | Tab::Verify) {
            searcher::rehearse();
        }
    }
}

impl App {
    fn leave(&self) {
        for effect in self.state.borrow_mut().reduce(Report::Leaving.into()) {
            if let Effect::Store(saved) = effect {
                self.memory.store(&saved);
            }
        }
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        self.key_context.set(self.state.get_mut().key_context());
        let emit = &self.emit;
        for effect in effects {
            match effect {
                Effect::Wake(timer, delay) => {
                    let emit = emit.clone();
                    self.timers[timer as usize] =
                        delay.map(|delay| Timeout::new(delay, move || emit.emit(Report::Woken(timer).into())));
                }
                Effect::Store(saved) if self.memory.store(&saved) => {}
                Effect::Store(_) => emit.emit(Report::NotStored.into()),
                Effect::KeepForRescue(text) => rescue::keep(text),
                Effect::KeepTheme { dark } => {
                    browser::show_theme(dark);
                    memory::keep_theme(dark);
                }
                Effect::KeepSite(address) => memory::keep_site(&address),
                Effect::FullScreen(on) => browser::full_screen(on),
                Effect::Fetch(asset) => errands::fetch(asset, emit),
                Effect::Search(request) => {
                    self.searcher = request.map(|request| Searcher::start("search", &request, emit, Report::Search));
                }
                Effect::Job(desk, job) => {
                    let report = move |reply| Report::Job(desk, reply);
                    self.desks[desk as usize] = job.map(|job| Searcher::start("job", &job, emit, report));
                }
                Effect::Copy(text) => errands::copy(text, emit),
                Effect::Download { name, media_type, text } => errands::save(&name, &text, media_type, emit),
                Effect::DownloadAsPng { name, svg } => errands::save_as_png(name, svg, emit),
                Effect::Attend(attention) => self.attention = Some(attention),
            }
        }
    }
}
