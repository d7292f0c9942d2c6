//! The worst case of an algorithm's costs, against the number of processes and of crashes.

mod plot;

use serde::Serialize;

use super::{Cell, Sheet};
use crate::check::Assumption;
use crate::interface::Request;
use crate::model::{MIN_PROCESSES, ProcessId};
use crate::scenario::{Command, Fault, Faults, Playback, Scene, Script};
use crate::scene::drawing::Drawing;
use crate::scene::svg;
use crate::scene::terms::Terms;
use crate::scene::text::and;
use crate::search::{Budget, CostQuestion, Extent, Measure, Options, Worst, worst};
use crate::sim::{Action, Setup};

/// Which cells a table has, and what each may cost to work out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub measures: Vec<Measure>,
    /// The most.
    pub processes: u8,
    /// The most crashes, and the other faults of every cell.
    pub faults: Faults,
    pub budget: Budget,
}

impl Default for Range {
    fn default() -> Self {
        Self {
            measures: vec![Measure::Messages, Measure::Steps],
            processes: 5,
            faults: Faults::new(2, 0, 0, 0),
            budget: Budget { memory_bytes: 1 << 28, work: 20_000_000 },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Point {
    pub measure: Measure,
    pub processes: u8,
    /// At most so many.
    pub crashes: u32,
    #[serde(flatten)]
    pub worst: Worst,
}

pub struct Table {
    setup: Setup,
    range: Range,
    requests: Vec<(ProcessId, Request)>,
    /// Those that are known so far, by processes and then by crashes.
    pub points: Vec<Point>,
}

impl Table {
    /// Of the stack of the script's last scene, and the requests that it opens with. It reports before each cell.
    pub fn of(script: &Script, range: Range, report: &mut dyn FnMut(&Self, String)) -> Result<Self, String> {
        let scene = script.scenes.last().ok_or("there is no scene")?;
        let mut table = Self { setup: scene.setup.clone(), range, requests: opening(scene), points: Vec::new() };
        table.range.processes = table.range.processes.max(table.fewest_processes());
        table.range.faults[Fault::Crashes] = table.most_crashes(table.range.processes);
        for processes in table.sizes() {
            let text = table.scenario(processes);
            let playback = Playback::load(&text).map_err(|error| error.cause)?;
            for crashes in 0..=table.most_crashes(processes) {
                for measure in table.range.measures.clone() {
                    report(&table, format!("Trying {processes} processes with {}", Fault::Crashes.counted(crashes)));
                    let mut question = CostQuestion { measure, allowed: table.range.faults, lifted: Vec::new() };
                    question.allowed[Fault::Crashes] = crashes;
                    let options = Options { budget: table.range.budget, ..Options::default() };
                    let worst = worst(&text, &playback, &question, options, &mut |_| {})?;
                    table.add(Point { measure, processes, crashes, worst });
                }
            }
        }
        Ok(table)
    }

    pub fn sheets(&self) -> Vec<Sheet> {
        self.range.measures.iter().map(|&measure| self.sheet(measure)).collect()
    }

    /// A file with one plot for each measure.
    pub fn svg(&self) -> String {
        let plots: Vec<Drawing> = self.range.measures.iter().map(|&measure| plot::plot(self, measure)).collect();
        svg::document(&plots, &format!("The worst case of {}", self.setup.title()), None)
    }

    /// No field holds a comma or a user's text.
    pub fn csv(&self) -> String {
        let row = |Point { measure, processes, crashes, worst }: &Point| {
            format!("{},{processes},{crashes},{},{}\n", measure.name(), worst.cost, <&str>::from(worst.extent))
        };
        self.points.iter().map(row).fold("measure,processes,crashes,cost,extent\n".into(), |text, row| text + &row)
    }

    pub fn point(&self, measure: Measure, processes: u8, crashes: u32) -> Option<&Point> {
        self.points.iter().find(|it| (it.measure, it.processes, it.crashes) == (measure, processes, crashes))
    }

    /// A crash need not happen, so a search that gave up is no worse off than the one before it.
    fn add(&mut self, mut point: Point) {
        let fewer = point.crashes.checked_sub(1).and_then(|fewer| self.point(point.measure, point.processes, fewer));
        if let Some(Point { worst: fewer, .. }) = fewer.filter(|_| point.worst.extent == Extent::AtLeast) {
            let is_finite = matches!(fewer.extent, Extent::Exact | Extent::AtLeast);
            if !is_finite || fewer.cost > point.worst.cost {
                let summary = format!("It is at least as bad as with one crash fewer. {}", fewer.summary);
                let extent = if is_finite { Extent::AtLeast } else { fewer.extent };
                point.worst = Worst { extent, summary, states: point.worst.states, ..fewer.clone() };
            }
        }
        self.points.push(point);
    }

    fn each_must_ask(&self) -> bool {
        self.setup.interface().request_of_newcomer(ProcessId::FIRST, &[]).is_some()
    }

    fn fewest_processes(&self) -> u8 {
        let askers = self.requests.iter().filter(|_| !self.each_must_ask());
        askers.map(|(p, _)| p.rank() as u8).fold(self.setup.stack.fewest_processes().max(MIN_PROCESSES), u8::max)
    }

    fn sizes(&self) -> std::ops::RangeInclusive<u8> {
        self.fewest_processes()..=self.range.processes
    }

    /// As many as the assumptions allow, with one process left.
    fn most_crashes(&self, processes: u8) -> u32 {
        let (assumes, others) = (|it| Assumption::of(&self.setup).contains(&it), u32::from(processes) - 1);
        self.range.faults[Fault::Crashes].min(match () {
            () if assumes(Assumption::NoCrash) => 0,
            () if assumes(Assumption::Majority) => others / 2,
            () => others,
        })
    }

    fn scenario(&self, processes: u8) -> String {
        let mut scene = Scene::new(self.setup.with_processes(processes));
        let (everyone, mut requests) = (scene.setup.everyone(), self.requests.clone());
        requests.retain(|&(p, _)| everyone.contains(p));
        for p in everyone.minus(requests.iter().map(|&(p, _)| p).collect()).iter() {
            let values: Vec<_> = requests.iter().map(|(_, request)| request.value.clone()).collect();
            requests.extend(self.setup.interface().request_of_newcomer(p, &values).map(|request| (p, request)));
        }
        scene.lines.extend(requests.into_iter().map(|(p, request)| Command::Act(Action::Request(p, request)).into()));
        Script { scenes: vec![scene] }.text()
    }

    fn title(&self, measure: Measure) -> String {
        let outcome = Terms::of(&self.setup).outcome;
        match measure {
            Measure::Messages => "Most messages".into(),
            Measure::Steps => format!("Most steps to the last {outcome}"),
            Measure::Chain => format!("Longest chain to a {outcome}"),
        }
    }

    fn sheet(&self, measure: Measure) -> Sheet {
        let columns = 0..=self.range.faults[Fault::Crashes];
        let heading = |crashes| match crashes {
            0 => "No crash".into(),
            _ => format!("Up to {}", Fault::Crashes.counted(crashes)),
        };
        let cell = |processes, crashes| match self.point(measure, processes, crashes) {
            Some(Point { worst, .. }) => Cell {
                detail: worst.summary.clone(),
                scenario: Some(worst.scenario.clone()),
                ..Cell::plain(worst.figure())
            },
            None => Cell::plain(if crashes > self.most_crashes(processes) { "–" } else { "…" }),
        };
        let row = |processes: u8| {
            let cells = columns.clone().map(|crashes| cell(processes, crashes));
            [Cell::plain(processes.to_string())].into_iter().chain(cells).collect()
        };
        Sheet {
            title: self.title(measure),
            headings: ["Processes".into()].into_iter().chain(columns.clone().map(heading)).collect(),
            rows: self.sizes().map(row).collect(),
            notes: self.notes(measure),
            csv: None,
            picture: Some(svg::element(&plot::plot(self, measure))),
        }
    }

    fn notes(&self, measure: Measure) -> Vec<String> {
        let asked = self.requests.iter().map(|(p, it)| Command::Act(Action::Request(*p, it.clone())).to_string());
        let asked = match &asked.collect::<Vec<_>>()[..] {
            _ if self.each_must_ask() => format!("Every process {}.", Terms::of(&self.setup).asks),
            [] => String::new(),
            asked @ ([_] | [_, _] | [_, _, _]) => format!("After {}.", and(asked)),
            asked => format!("After the first {} requests.", asked.len()),
        };
        let others = [Fault::FalseSuspicions, Fault::Restores, Fault::Recoveries].into_iter();
        let others: Vec<String> =
            others.filter(|&it| self.range.faults[it] > 0).map(|it| it.counted(self.range.faults[it])).collect();
        let others = if others.is_empty() { String::new() } else { format!(" With up to {}.", and(&others)) };
        let first = |extent| self.points.iter().find(|it| it.measure == measure && it.worst.extent == extent);
        let signs = [
            (self.most_crashes(self.fewest_processes()) < self.range.faults[Fault::Crashes])
                .then(|| "– is so many crashes as to break an assumption, or leave nobody.".into()),
            first(Extent::AtLeast).map(|_| "≥ is the worst that was found before the budget ran out.".into()),
            first(Extent::Endless).map(|_| "∞ is no worst case: a run can go round in a circle.".into()),
            first(Extent::Runaway).map(|_| "∞? seems to be no worst case: the rounds of some run go on rising.".into()),
            first(Extent::Stopped).map(|it| it.worst.summary.clone()),
        ];
        let meaning = format!("{asked}{others} {}", measure.meaning()).trim_start().into();
        [meaning].into_iter().chain(signs.into_iter().flatten()).collect()
    }
}

/// The requests that the scene makes before any message arrives, or else the first of its interface. Those that it
/// queues are left out, so that a cell is the cost of one broadcast or operation where the scene begins with one.
fn opening(scene: &Scene) -> Vec<(ProcessId, Request)> {
    let is_early =
        |it: &&Command| !matches!(it, Command::Advance(_) | Command::Act(Action::Deliver(..) | Action::Recover(_)));
    let made = scene.commands().take_while(is_early).filter_map(|command| match command {
        Command::Act(Action::Request(p, request)) if !request.is_query() => Some((*p, request.clone())),
        _ => None,
    });
    let made: Vec<_> = made.collect();
    if made.is_empty() { scene.setup.interface().first_requests(scene.setup.processes) } else { made }
}
