//! The keyboard and the clicker. Most keys press the button of the same name, so they do just what is on offer.

use super::action::{Action, Look, Move};
use super::state::Dialog;
use crate::model::ProcessId;
use crate::scenario::Stride;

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
    ("b", "broadcast", "Broadcast from it, outside a lesson"),
    ("a", "detection", "Automatic or manual detection"),
    ("u", "return", "Back to the run that you left"),
    ("w", "causes", "Pick out this step's causes"),
    ("o", "edit", "Edit the listing on show"),
    ("l", "open-lessons", "Lessons"),
    ("k", "open-search", "Break it for me"),
    ("v", "all-verdicts", "All verdicts, and what they mean"),
    ("g", "legend", "What the marks mean"),
    ("p", "present", "Present, or stop presenting"),
];

/// The keys that have no button, for the list under `?`.
pub const OTHERS: &[(&str, &str)] = &[
    ("Page Down, Page Up", "Next or previous caption"),
    ("Arrows", "The same, in a lesson; with Shift, one step"),
    ("F5", "Present a lesson"),
    ("B, .", "Blank the screen, in a lesson or while presenting"),
    ("Home, End", "First or last step"),
    ("+, −", "Faster or slower"),
    ("1 to 9, [, ]", "Select a process"),
    ("Tab, Enter", "Reach and press any button or message"),
    ("Delete", "Drop the message in focus"),
    ("I", "Show the listing large, also while presenting"),
    ("Y", "Look inside a process at its layers, also while presenting"),
    ("J", "Each consensus instance as one box, also while presenting"),
    ("T", "Light or dark"),
    ("Esc", "Close, or stop"),
    ("?", "This list"),
];

/// What the meaning of a key depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub is_presenting: bool,
    pub is_blank: bool,
    /// Whether a lesson is on show.
    pub has_captions: bool,
    pub lists_keys: bool,
}

/// A press of a key, as the browser reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Press<'a> {
    /// What it types.
    pub key: &'a str,
    /// Where it lies on the keyboard.
    pub code: &'a str,
    pub shift: bool,
    pub alt: bool,
    /// Control or Command.
    pub control: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// Press the first of these buttons that the page has.
    Buttons(Vec<&'static str>),
    Action(Action),
}

/// How a key is written for people.
pub fn spelled(key: &str) -> String {
    match key {
        "ArrowLeft" => "←".into(),
        "ArrowRight" => "→".into(),
        " " => "Space".into(),
        _ => key.to_ascii_uppercase(),
    }
}

pub fn meaning(press: Press, context: Context) -> Option<Meaning> {
    // Many layouts type these with Option, or with AltGr, which Windows reports as Control and Alt.
    let is_typed_sign = press.alt && matches!(press.key, "[" | "]" | "?" | "+");
    if (press.control || press.alt) && !is_typed_sign {
        return None;
    }
    let key = &*latin(press);
    let is_clicker = context.is_presenting || context.has_captions;
    Some(Meaning::Action(match key {
        "Shift" | "Tab" => return None,
        _ if context.is_blank => Look::Blank(false).into(),
        "b" | "." if is_clicker => Look::Blank(true).into(),
        "F5" if is_clicker => Look::FullScreen.into(),
        "ArrowLeft" if press.shift => Move::Back.into(),
        "ArrowRight" if press.shift => Move::Forward(Stride::Step).into(),
        "ArrowRight" | "ArrowDown" | "Enter" if is_clicker => Move::NextCaption.into(),
        "ArrowLeft" | "ArrowUp" | "Backspace" if is_clicker => Move::PreviousCaption.into(),
        "PageDown" => Move::NextCaption.into(),
        "PageUp" => Move::PreviousCaption.into(),
        "Home" => Move::ToStep(0).into(),
        "End" => Move::ToStep(usize::MAX).into(),
        "+" | "=" | "-" => Look::Faster(key != "-").into(),
        "[" | "]" => Look::SelectNext(key == "]").into(),
        "i" => Look::ToggleListing.into(),
        "y" => Look::ToggleLayers.into(),
        "j" => Look::ToggleInstances.into(),
        "t" => Look::ToggleTheme.into(),
        "?" => Look::Dialog((!context.lists_keys).then_some(Dialog::Keys)).into(),
        "Escape" => Action::Escape,
        _ if let Ok(rank @ 1..=9) = key.parse::<usize>() => Look::Select(ProcessId::at(rank - 1)).into(),
        _ => {
            let names: Vec<_> = BUTTONS.iter().filter(|(bound, ..)| *bound == key).map(|(_, name, _)| *name).collect();
            return (!names.is_empty()).then_some(Meaning::Buttons(names));
        }
    }))
}

/// The key in lower case. A letter of another script stands for what a US keyboard has in its place.
fn latin(Press { key, code, .. }: Press) -> String {
    match code {
        _ if key.len() == 1 => key.to_ascii_lowercase(),
        _ if key.is_ascii() => key.into(),
        "BracketLeft" => "[".into(),
        "BracketRight" => "]".into(),
        "Period" => ".".into(),
        _ => code.strip_prefix("Key").map_or(key.into(), str::to_ascii_lowercase),
    }
}
