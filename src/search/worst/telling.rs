//! Writes the costliest run as scenario lines, plays them as a reader would, and says what they show.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Extent, Found, Measure, Worst};
use crate::check::Assumption;
use crate::scenario::{Command, Expectation, Line, Pace, Playback, Run, Standing};
use crate::search::rounds::{furthest, up_to};
use crate::search::rules::Rules;
use crate::search::summary;
use crate::sim::{Action, Step, Which};

/// A story ends with `run` only if that falls quiet within so many steps.
const MOST_LAST_STEPS: u32 = 2000;

pub(super) fn tell(
    text: &str,
    playback: &Playback,
    rules: &Rules,
    measure: Measure,
    found: &Found,
    states: u64,
) -> Result<Worst, String> {
    let (counter, steps) = (measure.counter(), &found.steps[..]);
    // Where the order of the last deliveries makes no difference, one `run` says them all.
    let after_the_faults =
        steps.iter().rposition(|it| !matches!(it.action, Action::Deliver(..))).map_or(0, |it| it + 1);
    let shorter = (measure == Measure::Messages).then_some([0, after_the_faults]);
    let is_finite = matches!(found.extent, Extent::Exact | Extent::AtLeast);
    let played_out = shorter.into_iter().flatten().chain([steps.len()]).filter(|_| is_finite).find_map(|length| {
        let mut lines = spelled(rules, &steps[..length], true)?;
        lines.push(Command::Advance(Pace::Run(Some(MOST_LAST_STEPS))));
        let replay = play(playback, &lines).ok()?;
        *lines.last_mut()? = Command::Advance(Pace::Run(None));
        let (end, cost) = (replay.last().end(), counter.at(replay.last().end()));
        let is_as_costly = cost == found.cost || cost > found.cost && measure != Measure::Steps;
        let is_fair = !matches!(rules.challenge.standing(replay.last(), end), Standing::Failed(_))
            && rules.to_keep().all(|kept| end.breach(kept).is_none());
        (is_as_costly && is_fair && end.world.first_due().is_none()).then_some((lines, replay))
    });
    let (mut lines, replay) = match played_out {
        Some(played) => played,
        None => {
            let lines = spelled(rules, steps, false).ok_or("the costliest run does not replay")?;
            let replay =
                play(playback, &lines).map_err(|cause| format!("the costliest run cannot be shown: {cause}"))?;
            (lines, replay)
        }
    };
    let (run, cost) = (replay.last(), counter.at(replay.last().end()));
    let extent = match found.extent {
        _ if run.end().world.error.is_some() => Extent::Stopped,
        Extent::Exact if cost != found.cost => Extent::AtLeast,
        Extent::Stopped => Extent::AtLeast,
        extent => extent,
    };
    lines.extend((extent != Extent::Stopped).then_some(Command::Expect(Expectation::Cost(
        counter,
        Ordering::Equal,
        cost,
    ))));
    let lines: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let scenario = format!("{text}{}{lines}", if text.ends_with('\n') { "" } else { "\n" });
    Ok(Worst { cost, extent, scenario, summary: sentences(rules, measure, extent, run), states })
}

/// With `runs_on`, it then drops what `clean-crash` forbids to arrive.
fn spelled(rules: &Rules, steps: &[Rc<Step>], runs_on: bool) -> Option<Vec<Command>> {
    let (mut trial, mut actions) = (rules.start.clone(), rules.opening.clone());
    for step in steps {
        actions.push(trial.world().spell(&step.action));
        rules.take(&mut trial, &step.action)?;
    }
    let flying = trial.world().network.all().into_iter().filter(|_| runs_on && rules.keeps(Assumption::CleanCrash));
    let too_late = flying.filter(|copy| {
        !trial.world().is_up(copy.link.from) && trial.first_dropped(copy.link.from).is_some_and(|it| it < copy.send)
    });
    for drop in too_late.map(|copy| Action::Drop(copy.link, Which::Id(copy.id))).collect::<Vec<_>>() {
        actions.push(trial.world().spell(&drop));
        rules.take(&mut trial, &drop)?;
    }
    Some(actions.into_iter().map(Command::Act).collect())
}

fn play(playback: &Playback, lines: &[Command]) -> Result<Playback, String> {
    let mut replay = playback.clone();
    lines.iter().for_each(|command| replay.push(Line::from(command.clone())));
    replay.finished().map_err(|error| error.cause)
}

fn sentences(rules: &Rules, measure: Measure, extent: Extent, run: &Run) -> String {
    let (world, bounds) = (&run.end().world, summary::bounds(rules));
    let cost = measure.counted(measure.counter().at(run.end()));
    let sent = Measure::Messages.counted(world.costs.messages);
    let kept = summary::list(rules.to_keep().map(|kept| kept.name().into()), "and");
    let bounds = kept.map_or(bounds.clone(), |kept| format!("{bounds}, keeping {kept}"));
    match extent {
        Extent::Exact => format!("The worst case is {cost}, {bounds}."),
        Extent::AtLeast => format!("The worst case is at least {cost}, {bounds}: not every schedule could be tried."),
        Extent::Endless => format!(
            "There is no worst case, {bounds}: this run has come round in a circle after {sent}, and can do so for ever."
        ),
        Extent::Runaway => {
            let round = world.hosts.iter().map(|host| furthest(&host.node.process)).max().unwrap_or(0);
            let far = up_to(&rules.setup, round);
            format!(
                "There seems to be no worst case, {bounds}: this run has gone {far} with {sent}, far beyond what its faults explain. No run can prove that it never ends."
            )
        }
        Extent::Stopped => {
            let error = world.error.as_ref().map_or(String::new(), |error| error.describe(&rules.setup));
            format!("No worst case can be given, since a run stops with an error: {}.", error.replace('`', ""))
        }
    }
}
