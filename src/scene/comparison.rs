//! What two runs side by side must show, however little room there is: where they differ, and where the second could
//! not follow the first.

use super::text::{Rich, counted};
use super::{Frame, logs, offence};
use crate::check::{Property, Status, Witness};
use crate::interface::View;
use crate::model::ProcessId;
use crate::scenario::{Comparison, EffectKind, Mismatch};

/// How many entries of a log fit on its line.
const MOST_ENTRIES: usize = 6;

/// A log in brief.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogLine {
    pub process: ProcessId,
    pub entries: Rich,
    /// As in [`logs::Row`].
    pub note: Option<&'static str>,
}

/// The properties whose verdict is not the same on both sides, unless that is for a violation which goes untold.
pub fn differing(ours: &Frame, theirs: &Frame) -> Vec<Property> {
    let shared = Property::of(theirs.setup());
    let differs =
        |property: &Property| shared.contains(property) && ours.now.status(*property) != theirs.now.status(*property);
    let is_untold = |frame: &Frame, it| frame.now.status(it) == Status::Violated && !offence::is_news(frame, it);
    let is_told = |&it: &Property| !is_untold(ours, it) && !is_untold(theirs, it);
    Property::of(ours.setup()).iter().copied().filter(differs).filter(is_told).collect()
}

/// Each process's latest reads, or else the same stretch of every log: around the fork if there is one, and otherwise the
/// end. Empty where the stage shows the whole outcome.
pub fn logs(frame: &Frame) -> Vec<LogLine> {
    let reads = |process: ProcessId| {
        let mut all: Vec<Rich> =
            frame.now.judge.reads(process).rev().take(MOST_ENTRIES + 1).map(|it| frame.palette().value(it)).collect();
        all.iter_mut().skip(MOST_ENTRIES).for_each(|oldest| *oldest = "…".into());
        all.reverse();
        (!all.is_empty()).then(|| LogLine { process, entries: format!("read {}", all.join(", ")), note: None })
    };
    if frame.setup().view() != View::Log {
        return frame.setup().everyone().iter().filter_map(reads).collect();
    }
    let everyone = frame.setup().everyone();
    let longest = logs::longest(frame);
    let end = match logs::fork(frame) {
        Some(Witness::Fork { position, .. }) => longest.min(position + 2),
        _ => longest,
    };
    let start = end.saturating_sub(MOST_ENTRIES);
    let line = |process: ProcessId| {
        let log = logs::log_of(frame, process);
        let entries =
            (start..(start + MOST_ENTRIES).min(log.len())).map(|index| frame.palette().entry(&log[index].entry));
        let cut = |is_cut: bool| is_cut.then(|| Rich::from("…"));
        let (before, after) = (cut(start > 0 && !log.is_empty()), cut(log.len() > start + MOST_ENTRIES));
        let items: Vec<Rich> = before.into_iter().chain(entries).chain(after).collect();
        LogLine { process, entries: format!("[{}]", items.join(", ")), note: logs::note(frame, process) }
    };
    everyone.iter().map(line).collect()
}

/// Where the second run, up to this step of it, is not under the same faults as the first.
pub fn notes(comparison: &Comparison, step: usize) -> Vec<String> {
    let run = comparison.run();
    let lines = run.scene().lines.iter().enumerate();
    let skipped = lines.filter(|(index, line)| line.is_skipped() && run.step_before(*index) <= step).count();
    let latest = comparison.mismatches().iter().rfind(|mismatch| run.step_before(mismatch.line) < step);
    let crash = latest.map(|&Mismatch { process, before, .. }| {
        let what = match before {
            Some(EffectKind::Send) => "before that send",
            Some(EffectKind::Store) => "before that write to disk",
            Some(EffectKind::Announce) => "before that announcement",
            None => "at the end of that step",
        };
        format!("Here {process} cannot crash {what}, since there is none. It crashes at the nearest point.")
    });
    let skipped = (skipped > 0).then(|| format!("It has no place for {} of the other run.", counted(skipped, "line")));
    crash.into_iter().chain(skipped).collect()
}
