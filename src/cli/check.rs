//! `roundtable check`.

use std::io::{self, IsTerminal, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Failure, Passed, complain, hand_ins, input};
use crate::homework::marking::{Class, Marked, Marker, Marks, Row, due};

/// The interpreter's limits on nesting are made for a main thread, whose stack is larger than another's.
const STACK_BYTES: usize = 16 << 20;
/// Each holds a search's memory.
const MOST_THREADS: usize = 8;

/// Mark hand-ins against your own assignment
///
/// Exits with 0 if all are solutions, with 1 if any is not, and with 2 if the assignment or a roster is bad input.
#[derive(clap::Args)]
pub struct Arguments {
    /// The challenge or exercise that was set
    assignment: PathBuf,
    /// Links (quote them), files, folders of files, or rosters of names and links
    #[arg(required = true, value_name = "HAND-IN")]
    hand_ins: Vec<String>,
    /// Print the table for a spreadsheet
    #[arg(long, group = "form")]
    csv: bool,
    /// Print the table as JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Print the table, with names and copies, even if there is no folder or roster
    #[arg(long, group = "form")]
    table: bool,
    /// The address of the course's copy of the page, for the links to counterexamples
    #[arg(long, value_name = "URL")]
    page: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<Passed, Failure> {
    let assignment = input::text(&arguments.assignment)?;
    let marker =
        Marker::read(&assignment).map_err(|error| format!("{}: {error}", input::name(&arguments.assignment)))?;
    let class = Class::gather(arguments.hand_ins.iter().map(|it| hand_ins::source(it)).collect::<Result<_, _>>()?)?;
    let firsts = marker.firsts(&class);
    let marked = mark_all(&assignment, &class, &firsts)?;
    let page = arguments.page.as_deref().and_then(|page| page.split('#').next()).unwrap_or_default();
    let marks = Marks::new(&class, &Vec::from_iter(firsts.iter().map(|&first| marked[first].get())), page);
    if arguments.csv {
        write!(out, "{}", marks.csv())?;
        complain(marks.notes.iter().map(|note| format!("note: {note}")));
    } else if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&marks)?)?;
    } else if arguments.table || class.is_listed {
        write!(out, "{}", marks.sheet())?;
        for (name, link) in marks.rows.iter().filter_map(|row| Some((&row.name, row.counterexample.as_ref()?))) {
            writeln!(out, "\nThe counterexample for {name}:\n{link}")?;
        }
    } else {
        for (row, hand_in) in marks.rows.iter().zip(&class.hand_ins) {
            writeln!(out, "{}", line(row, hand_in.work.is_ok()))?;
        }
        out.flush()?;
        let has_more = marks.rows.iter().any(|row| !row.same_as.is_empty() || row.counterexample.is_some());
        let hint = "note: --table adds names, counterexamples and which hand-ins are the same";
        complain((has_more && io::stderr().is_terminal()).then(|| hint.into()));
    }
    Ok(marks.are_all_solved())
}

fn line(Row { row, solved, reason, source, .. }: &Row, is_read: bool) -> String {
    match solved {
        Some(true) => format!("{row}: {reason}"),
        _ if is_read => format!("{row}: not solved: {reason}"),
        _ => format!("{row}: not solved: {source}: {reason}"),
    }
}

/// Marks each hand-in that is its own first, on all cores. A mark does not depend on which thread takes it.
fn mark_all(assignment: &str, class: &Class, firsts: &[usize]) -> io::Result<Vec<OnceLock<Marked>>> {
    let due = due(firsts);
    let (marked, taken) = (vec![OnceLock::new(); firsts.len()], AtomicUsize::new(0));
    let work = || {
        let Ok(marker) = Marker::read(assignment) else { return };
        while let Some(&index) = due.get(taken.fetch_add(1, Ordering::Relaxed)) {
            let mark = catch_unwind(AssertUnwindSafe(|| marker.mark(&class.hand_ins[index])));
            let fault = |_| Marked::unreadable("Roundtable itself failed on it, so it needs marking by a person");
            _ = marked[index].set(mark.unwrap_or_else(fault));
        }
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(due.len());
    thread::scope(|scope| {
        (0..threads)
            .try_for_each(|_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map(drop))
    })?;
    Ok(marked)
}
