//! Seeded monkeys press whatever the screen offers, type, and reload. After every move the page's rules must hold.

use std::collections::BTreeSet;

use roundtable::interface::{self, PROPOSE};
use roundtable::model::ProcessId;
use roundtable::page::action::{Author, Change, Code, Edit, Field, Look, Move, Report, Search, Sharing};
use roundtable::page::screen::part::Part;
use roundtable::page::state::{Mode, Tab as Panel};
use roundtable::page::{Action, Timer};
use roundtable::scenario::{Command, Playback, Purpose};

use crate::random::{Dice, cases};
use crate::tab::{Tab, Unloaded};

const MOVES: usize = 120;
const KEYS: &[&str] =
    &["PageDown", "PageDown", "PageUp", "ArrowRight", "ArrowLeft", "Home", "End", "Escape", "b", "F5", "u"];

const STARTS: &[&str] = &[
    "total-order",
    "waiting-causal-broadcast",
    "majority-voting",
    "read-impose-write-consult-majority",
    "non-blocking-atomic-commit",
    "terminating-reliable-broadcast",
    "group-membership",
];

struct Monkey {
    tab: Tab,
    dice: Dice,
    /// Words that it has typed into the editor or a caption, each only once.
    made: Vec<String>,
    serial: usize,
}

/// All that a reload must keep.
fn kept(tab: &Tab) -> String {
    let state = &tab.state;
    let branches: Vec<_> = (state.history.branches().iter().enumerate())
        .filter(|(_, it)| !it.is_removed)
        .map(|(index, it)| {
            let origin =
                state.history.origin_of(index).map(|(origin, cursor)| (&state.history.branches()[origin].name, cursor));
            (&it.name, &it.text, it.purpose, it.cursor, origin, &it.clicks)
        })
        .collect();
    let unfinished =
        (state.unfinished_draft().map(|draft| &draft.text), &state.editor.aside, &state.entry, &state.typing);
    let unread =
        state.listing_draft().filter(|draft| draft.error.is_some() || !draft.is_tried).map(|draft| &draft.text);
    let writing = (&state.writing.new, &state.writing.correction, unread);
    format!(
        "{}\n{branches:#?}\n{unfinished:?}\n{writing:?}\n{:?}",
        shown(tab),
        (mode(tab), state.view.tab, state.view.selected)
    )
}

/// All that a link must carry.
fn shown(tab: &Tab) -> String {
    let state = &tab.state;
    format!("{:?}", (tab.text(), state.history.cursor(), state.mode.compared(), state.view.is_presenting))
}

fn mode(tab: &Tab) -> &'static str {
    match tab.state.mode {
        Mode::Free => "free",
        Mode::Following => "following",
        Mode::Writing => "writing",
        Mode::Attempting(_) => "attempting",
        Mode::OffChallenge => "off the challenge",
        Mode::Comparing(_) => "comparing",
    }
}

/// Everywhere that the user can find something again, without undoing anything.
fn within_reach(tab: &Tab) -> String {
    let state = &tab.state;
    format!(
        "{:?}",
        (
            tab.texts(),
            state.text(),
            &state.editor.aside,
            &state.writing.new,
            state.writing.form(),
            &state.coding.drafts
        )
    )
}

impl Monkey {
    fn word(&mut self) -> String {
        self.serial += 1;
        self.made.push(format!("w{}w", self.serial));
        format!("w{}w", self.serial)
    }

    fn pick(&mut self) -> Option<Action> {
        let mut actions = Vec::new();
        for part in self.tab.parts() {
            match part {
                Part::Button(button) if !button.is_disabled => {
                    let is_writing = button.name.contains("caption") || matches!(button.name, "undo" | "open-author");
                    actions.extend(vec![button.action; if is_writing { 3 } else { 1 }])
                }
                Part::Tick(tick) if self.dice.one_in(4) => actions.push(tick.action),
                Part::Menu(menu) if menu.name == "processes" => {
                    actions.push(menu.options[self.dice.below(3)].2.clone())
                }
                Part::Menu(menu) if matches!(menu.name, "over" | "using" | "compared-over" | "vote") => {
                    actions.extend([(); 3].iter().filter_map(|()| Some(self.dice.pick(&menu.options)?.2.clone())))
                }
                Part::Menu(menu) => actions.extend(self.dice.pick(menu.options).map(|option| option.2)),
                Part::Slider(_, last) => actions.push(Move::ToStep(self.dice.below(last + 1)).into()),
                _ => {}
            }
        }
        actions.push(Look::Select(ProcessId::at(self.dice.below(3))).into());
        self.dice.pick(actions)
    }

    fn type_a_text(&mut self) {
        let (word, choice, place) = (self.word(), self.dice.below(5), self.dice.below(1_000));
        self.tab.retype(|text| {
            let mut lines: Vec<String> = text.lines().map(String::from).collect();
            match choice {
                0 => lines.push(format!("typo {word}")),
                1 => lines.push(format!("say {word}")),
                2 => lines.insert(place % (lines.len() + 1), format!("# {word}")),
                _ => {
                    lines = lines
                        .iter()
                        .map(|line| line.replace("typo w", "# w"))
                        .chain([format!("step # {word}")])
                        .collect()
                }
            }
            lines.join("\n") + if place % 2 == 0 { "\n" } else { "" }
        });
    }

    /// Makes one move, and returns the action that it took, if it was one.
    fn wander(&mut self) -> Option<Action> {
        let shown = self.tab.button("tab Rules").map(|_| self.tab.state.view.tab);
        let is_in = |panel| shown == Some(panel);
        let action = match self.dice.below(20) {
            0..8 if is_in(Panel::Text) => return self.type_a_text_and_maybe_wait(),
            0..8 if is_in(Panel::Listing) => return self.type_a_listing(),
            0..5 if is_in(Panel::Author) => {
                let text = self.tab.state.writing.form().text.clone() + " " + &self.word();
                Action::Type(Field::Caption, text)
            }
            5 if is_in(Panel::Author) => Action::Type(Field::Choice(self.dice.below(4)), "yes".into()),
            0..3 if is_in(Panel::Setup) && self.tab.state.frame().setup().interface().verbs() == [PROPOSE] => {
                self.tab.act(Action::Type(Field::Proposal(0), self.dice.below(9).to_string()));
                Action::Submit(Field::Proposal(0))
            }
            8 | 9 => {
                Look::Tab(self.dice.pick([Panel::Text, Panel::Author, Panel::Author, Panel::Branches, Panel::Setup])?)
                    .into()
            }
            10 => {
                self.tab.press(self.dice.pick(
                    KEYS.iter().filter(|&&key| key != "Escape" || self.tab.state.writing.correction.is_none()),
                )?);
                return None;
            }
            11 => {
                self.tab.ring(self.dice.pick(self.tab.timers.clone())?);
                return None;
            }
            _ => self.pick()?,
        };
        Some(action)
    }

    fn type_a_text_and_maybe_wait(&mut self) -> Option<Action> {
        self.type_a_text();
        if self.dice.one_in(2) {
            self.tab.ring(Timer::Typing);
        }
        None
    }

    fn type_a_listing(&mut self) -> Option<Action> {
        let (text, word) = (self.tab.code()?.text, self.word());
        self.tab.act(Code::Type(match self.dice.below(4) {
            0 => format!("{text}typo {word}\n"),
            1 => format!("{}// {word}\n", text.replacen("min(", "max(", 1)),
            2 => format!("{}// {word}\n", text.replacen(" ∪ ", " ∩ ", 1)),
            _ => format!("{}// {word}\n", text.replace("typo w", "// w")),
        }));
        if self.dice.one_in(2) {
            self.tab.ring(Timer::Typing);
        }
        None
    }

    fn take(&mut self, action: Action) {
        let deletes = matches!(
            action,
            Action::Change(Change::RemoveBranch(_))
                | Action::Edit(Edit::Discard)
                | Action::Code(Code::Discard | Code::Revert)
                | Action::Author(Author::Remove(_) | Author::CancelCorrection)
        ) || action == Action::Escape && self.tab.state.writing.correction.is_some();
        // This gives what is being typed its turn, as any action does.
        if !matches!(action, Action::Type(..) | Action::Submit(_) | Action::Author(_) | Action::Escape) {
            self.tab.act(Look::Pan(0));
        }
        let before = (self.tab.texts(), self.tab.state.destination().now.world.network.clone(), self.tab.step());
        let purposes: Vec<Purpose> =
            self.tab.state.history.branches().iter().filter(|it| !it.is_removed).map(|it| it.purpose).collect();
        let (reach, was_writing) = (within_reach(&self.tab), self.tab.state.writing.correction.is_some());
        let has_nothing_to_undo = action == Edit::Discard.into() && self.tab.state.editor.draft.is_none();
        self.tab.act(action.clone());
        self.wait_for_the_library();
        let is_fault = matches!(&action, Action::Change(Change::Act(commands)) if commands.iter().all(|it| matches!(it, Command::Act(_))));
        if is_fault && self.tab.state.messages.error.is_none() && self.tab.step() != before.2 && self.dice.one_in(2) {
            self.tab.act(Move::Back);
            assert_eq!(
                (&self.tab.state.destination().now.world.network, self.tab.step()),
                (&before.1, before.2),
                "Back undoes {action:?}"
            );
        }
        if deletes {
            if self.dice.one_in(2)
                && !was_writing
                && !has_nothing_to_undo
                && !matches!(action, Action::Author(Author::CancelCorrection) | Action::Code(_))
            {
                self.tab.click("undo");
                self.made
                    .iter()
                    .for_each(|word| assert!(within_reach(&self.tab).contains(word) || !reach.contains(word), "undo"));
            }
            let reach = within_reach(&self.tab);
            self.made.retain(|word| reach.contains(word));
        } else if !matches!(action, Action::Author(_) | Action::Submit(_) | Action::Type(..) | Action::Escape) {
            let texts = self.tab.texts();
            for (old, purpose) in before.0.iter().zip(purposes) {
                let is_kept = |new: &String| if purpose == Purpose::Lesson { new == old } else { new.starts_with(old) };
                assert!(texts.iter().any(is_kept), "{action:?} has lost the run {old}");
            }
        }
    }

    fn wait_for_the_library(&mut self) {
        while self.tab.library_fetches > 0 {
            self.tab.is_offline = self.dice.one_in(2);
            self.tab.let_the_library_come();
            if std::mem::take(&mut self.tab.is_offline) {
                self.tab.click("retry");
            }
        }
    }

    fn check(&mut self) {
        self.wait_for_the_library();
        let reach = within_reach(&self.tab);
        self.made.iter().for_each(|word| assert!(reach.contains(word), "{word} is lost"));
        let history = &self.tab.state.history;
        let names: Vec<_> = history.branches().iter().map(|branch| &branch.name).collect();
        assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), names.len(), "{names:?}");
        assert_eq!(Playback::load(&self.tab.text()).unwrap().last().steps(), history.playback().last().steps());
        if self.dice.one_in(8) {
            let link = self.tab.state.address().fragment();
            assert_eq!(shown(&Tab::at_link(&link)), shown(&self.tab), "a link opens what was on screen");
            assert!(
                self.tab.state.shares_from_the_top()
                    || self.tab.state.shared(Sharing::Link).ends_with(&link.replace("present&", ""))
            );
        }
        if self.dice.one_in(12) {
            let is_typing = self.tab.timers.contains(&Timer::Typing)
                && (self.tab.state.unfinished_draft().is_some_and(|it| !it.is_tried)
                    || self.tab.state.listing_draft().is_some_and(|it| !it.is_tried));
            let before = kept(&self.tab);
            self.tab.reload();
            for (before, after) in before.lines().zip(kept(&self.tab).lines()).filter(|_| !is_typing) {
                assert_eq!(before, after, "a reload changes nothing");
            }
        }
    }
}

#[test]
fn nothing_is_lost_a_reload_changes_nothing_links_open_what_was_shown_and_back_undoes_a_fault() {
    let (mut modes, mut families, mut swaps) = (BTreeSet::new(), BTreeSet::new(), 0);
    for seed in 0..cases(60) {
        let _unloaded = Unloaded::new();
        let mut tab = match seed % 4 {
            0 => Tab::shelved("lessons/03"),
            1 => Tab::shelved("challenges/01"),
            _ => Tab::new(),
        };
        if seed % 4 == 2 {
            tab.choose("algorithm", STARTS[seed as usize / 4 % STARTS.len()]);
        }
        let mut monkey = Monkey { tab, dice: Dice::new(seed), made: Vec::new(), serial: 0 };
        monkey.tab.act(Report::Stillness(seed % 3 == 0));
        monkey.wait_for_the_library();
        println!("seed {seed}");
        for _ in 0..MOVES {
            if let Some(action) = monkey.wander() {
                println!("  {:.150}", format!("{action:?}"));
                monkey.take(action.clone());
                swaps += usize::from(matches!(action, Action::Change(Change::Swap(_))));
                // Other questions may take the search's whole budget.
                let is_small =
                    monkey.tab.text().starts_with("algorithm flooding\n") && !monkey.tab.text().contains("listing");
                if matches!(action, Action::Search(Search::Start | Search::Hint))
                    && is_small
                    && monkey.tab.request.is_some()
                {
                    monkey.tab.let_the_search_end();
                }
            }
            monkey.check();
            modes.insert(mode(&monkey.tab));
            families.insert(monkey.tab.state.frame().setup().interface().name());
        }
    }
    assert_eq!((modes.len(), families.len()), (6, interface::ALL.len()), "{modes:?} {families:?}");
    assert!(swaps > 10, "{swaps}");
}
