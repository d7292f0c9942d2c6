//! The table of worst cases, its plot, and the commands that print them.

use roundtable::homework::costs::{Range, Table};
use roundtable::scenario::{Playback, Script};
use roundtable::search::Budget;

fn table(text: &str, range: Range) -> Table {
    Table::of(&Script::parse(text).unwrap(), range, &mut |_, _| {}).unwrap()
}

fn labels(table: &Table, sheet: usize) -> Vec<String> {
    let row = |cells: &Vec<roundtable::homework::Cell>| cells.iter().map(|it| it.label()).collect::<Vec<_>>().join(" ");
    table.sheets()[sheet].rows.iter().map(row).collect()
}

#[test]
fn a_table_counts_the_opening_requests_within_the_assumptions() {
    let text = "algorithm read-impose-write-majority\nread p3\nlater write p1 5\ncrash p2\nrun\nread p1\n";
    let table = table(text, Range::default());
    assert_eq!(labels(&table, 0), ["3 8 8 –", "4 12 12 –", "5 16 16 16"]);
    assert_eq!(labels(&table, 1), ["3 4 4 –", "4 4 4 –", "5 4 4 4"]);
    assert!(table.sheets()[0].notes[0].starts_with("After read p3."));
    for point in &table.points {
        let run = Playback::load(&point.worst.scenario).unwrap();
        assert_eq!((run.last().scene().setup.processes, run.failures().count()), (point.processes, 0));
        assert_eq!(point.measure.counter().at(run.last().end()), point.worst.cost);
    }
}

#[test]
fn a_lower_bound_is_told_from_an_exact_point() {
    let range = |work| Range { processes: 4, budget: Budget { work, ..Budget::default() }, ..Range::default() };
    let [hasty, exact] = [20_000, 20_000_000].map(|work| table("algorithm flooding\n", range(work)));
    assert!(
        labels(&hasty, 0)[2].contains('≥') && hasty.csv().contains(",at-least\n") && hasty.svg().contains("at least")
    );
    assert!(!exact.csv().contains("at-least") && !exact.svg().contains("at least"));
    assert!(hasty.points.iter().zip(&exact.points).all(|(hasty, exact)| hasty.worst.cost <= exact.worst.cost));
}

#[cfg(feature = "cli")]
#[test]
fn the_commands_print_the_worst_case() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/static/opening.txt");
    let said = |arguments: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_roundtable"));
        let output = command.args(arguments.split(' ')).arg(file).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (code, story) = said("search --worst steps --crashes 1");
    assert!(code == 0 && story.starts_with("# steps: 2 (") && story.ends_with("expect steps 2\n"), "{story}");
    assert_eq!(Playback::load(&story).unwrap().failures().count(), 0);
    assert!(said("search --worst messages --json").1.starts_with(r#"{"cost":12,"extent":"exact","#));
    let csv = "measure,processes,crashes,cost,extent\nmessages,2,0,4,exact\nsteps,2,0,1,exact\n";
    assert_eq!(said("costs --processes 2 --crashes 0 --csv"), (0, csv.into()));
    assert!(said("costs --processes 2 --svg -").1.starts_with("<svg"));
    for refused in ["search --worst steps --recoveries 1", "search --worst bytes", "costs --svg - --csv"] {
        assert_eq!(said(refused).0, 2, "{refused}");
    }
}
