//! The keyboard. Most keys press the button of the same name, so they do just what is on offer.

use super::action::{Action, Look, Move};
use super::state::{Popover, State};
use crate::protocol::ProcessId;
use crate::scenario::Cursor;

/// A key as the browser names it, the `data-action` of its button, and what it does.
pub const BUTTONS: &[(&str, &str, &str)] = &[
    ("ArrowLeft", "back", "Back one step"),
    ("ArrowRight", "step", "Step"),
    ("d", "wave", "Deliver all that is due"),
    ("r", "round", "Round, or next decision"),
    ("f", "finish", "Finish this instance"),
    (" ", "play", "Play or pause"),
    ("n", "restart", "Restart"),
    ("c", "crash", "Crash the selected process"),
    ("c", "recover", "Recover it"),
    ("m", "crash-midway", "Crash it mid-broadcast or mid-step"),
    ("s", "slow", "Slow it down, or release it"),
    ("e", "suspect-all", "Everyone suspects it"),
    ("x", "cut-off", "Cut it off"),
    ("h", "heal", "Heal the network"),
    ("b", "broadcast", "Broadcast from it"),
    ("a", "detection", "Automatic or manual detection"),
    ("u", "return", "Back to the prepared run"),
    ("w", "causes", "Why: pick out this step's causes"),
    ("l", "open-lessons", "Lessons"),
    ("k", "open-search", "Break it for me"),
    ("p", "present", "Present, or stop presenting"),
];

/// The keys that have no button, for the list under `?`.
pub const OTHERS: &[(&str, &str)] = &[
    ("Page Down, Page Up", "Next or previous caption"),
    ("Home, End", "First or last step"),
    ("+, −", "Faster or slower"),
    ("1 to 9, [, ]", "Select a process"),
    ("Tab, Enter", "Reach and press any button or message"),
    ("Delete", "Drop the message in focus"),
    ("T", "Light or dark"),
    ("Esc", "Close, or stop"),
    ("?", "This list"),
];

/// How a key is written for people.
pub fn spelled(key: &str) -> String {
    match key {
        "ArrowLeft" => "←".into(),
        "ArrowRight" => "→".into(),
        " " => "Space".into(),
        _ => key.to_ascii_uppercase(),
    }
}

/// What a key without a button does.
pub fn action(key: &str, state: &State) -> Option<Action> {
    let scene = state.history.cursor().scene;
    Some(match key {
        "PageDown" => Move::NextCaption.into(),
        "PageUp" => Move::PreviousCaption.into(),
        "Home" => Move::To(Cursor::at(scene, 0)).into(),
        "End" => Move::To(Cursor::at(scene, usize::MAX)).into(),
        "+" | "=" => Move::Speed(state.speed + 1).into(),
        "-" => Move::Speed(state.speed.saturating_sub(1)).into(),
        "[" | "]" => Look::SelectNext(key == "]").into(),
        "t" | "T" => Look::ToggleTheme.into(),
        "?" => Look::Popover((state.popover != Some(Popover::Keys)).then_some(Popover::Keys)).into(),
        "Escape" => Action::Escape,
        _ => Look::Select(ProcessId::at(key.parse::<usize>().ok()?.checked_sub(1)?)).into(),
    })
}
