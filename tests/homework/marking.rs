//! `roundtable check` on a class: folders, copies, and the table in each of its forms.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use roundtable::scenario::link::Address;
use serde_json::Value;

const CHALLENGE: &str = include_str!("../../static/challenges/01-let-two-win.txt");
const SOLUTION: &str = include_str!("../solutions/01-let-two-win.txt");

fn solved() -> String {
    format!("{CHALLENGE}{SOLUTION}")
}

fn link(text: &str) -> String {
    format!("https://example.org/{}", Address { text: text.into(), ..Address::default() }.fragment())
}

/// A fresh folder with these files, and the assignment as `set.txt`. A path that ends with `/` is an empty folder.
fn folder(name: &str, assignment: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("marking").join(name);
    _ = fs::remove_dir_all(&folder);
    for (path, text) in files.iter().chain(&[("set.txt", assignment)]) {
        fs::create_dir_all(folder.join(path.rsplit_once('/').map_or("", |(inside, _)| inside))).unwrap();
        if !path.ends_with('/') {
            fs::write(folder.join(path), text).unwrap();
        }
    }
    folder
}

/// The exit code, and all that it prints.
fn check(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
    let output = command.args(["check", "set.txt"]).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn rows(folder: &Path, arguments: &[&str]) -> Vec<Value> {
    let said = check(folder, &[arguments, &["--json"]].concat()).1;
    serde_json::from_str::<Value>(&said).expect(&said)["rows"].as_array().unwrap().clone()
}

fn column(rows: &[Value], key: &str) -> Vec<String> {
    rows.iter().map(|row| row[key].as_str().map_or_else(|| row[key].to_string(), String::from)).collect()
}

#[test]
fn a_platforms_folder_gives_each_student_a_row_whatever_the_others_handed_in() {
    let (solved, link) = (solved(), link(&solved()));
    let files = [
        ("class/week/Ada Löw_17_assignsubmission_file_/answer.txt", &*solved),
        ("class/week/Ada Löw_17_assignsubmission_file_/notes.md", "It took me an hour."),
        ("class/week/Ada Löw_17_assignsubmission_onlinetext_/onlinetext.html", "<p></p>"),
        ("class/week/Bo_18_assignsubmission_onlinetext_/onlinetext.html", &format!("<a href=\"{link}\">mine</a>")),
        ("class/week/cy/deep/er/link.url", &format!("[InternetShortcut]\nURL={link}")),
        ("class/week/cy/.answer.txt.swp", "algorithm"),
        ("class/week/di/", ""),
        ("class/week/ed.pdf", "%PDF\0"),
        ("class/week/fa.txt", &"#".repeat(2 << 20)),
        ("class/week/gu.txt", &format!("{CHALLENGE}{}", "slow p1\nrelease p1\n".repeat(10) + "bogus")),
        ("class/week/hu.csv", &format!("Ada Löw,{link}\nIda,{link}")),
        ("class/__MACOSX/week/._gu.txt", "\0"),
        ("class/.DS_Store", "\0"),
    ];
    let folder = folder("platform", CHALLENGE, &files);
    assert_eq!(column(&rows(&folder, &["class/week/Ada Löw_17_assignsubmission_file_/"]), "name"), ["Ada Löw"]);
    let rows = rows(&folder, &["class"]);
    assert_eq!(column(&rows, "name"), ["Ada Löw", "Bo", "cy", "di", "ed", "fa", "gu", "hu"]);
    let reasons = ["solved in", "solved in", "solved in", "is empty", "no plain text", "1 MiB", "bogus", "solved in"];
    assert!(column(&rows, "reason").iter().zip(reasons).all(|(reason, part)| reason.contains(part)), "{rows:?}");
}

#[test]
fn links_and_files_get_numbered_lines_unless_a_table_is_asked_for() {
    let folder = folder("lines", CHALLENGE, &[("al/answer.txt", &solved()), ("bo/answer.txt", CHALLENGE)]);
    let (code, said) = check(&folder, &["al/answer.txt", &link(CHALLENGE)]);
    assert!(
        code == 1 && said.starts_with("1: solved in 11 steps\n2: not solved: the goal") && said.lines().count() == 2,
        "{said}"
    );
    assert_eq!(check(&folder, &[&link(&solved())]), (0, "1: solved in 11 steps\n".into()));
    for arguments in [&["al/answer.txt", "bo/answer.txt", "--table"][..], &["al", "bo"]] {
        let said = check(&folder, arguments).1;
        assert!(
            said.starts_with("1 of 2 solved\n") && said.contains("al    ✓ yes") && said.contains("bo    ✗ no"),
            "{said}"
        );
    }
}

#[test]
fn a_roster_may_be_utf_16_and_a_bad_one_is_bad_input() {
    let folder = folder("roster", CHALLENGE, &[("bad.csv", "name,link\nAl,here")]);
    let roster = format!("\u{FEFF}Name\tLink\r\n李雷\t{0}\r\nAl\t{0}\r\nAl\t\r\n", link(&solved()));
    fs::write(folder.join("unicode.txt"), Vec::from_iter(roster.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    let rows = rows(&folder, &["unicode.txt"]);
    assert_eq!(column(&rows, "solved"), ["true", "true", "false"]);
    assert_eq!(column(&rows, "same_as"), [r#"["Al (row 2)"]"#, r#"["李雷"]"#, "[]"]);
    assert!(check(&folder, &["unicode.txt"]).1.contains("Al has 2 rows"));
    let (code, said) = check(&folder, &["bad.csv"]);
    assert!(code == 2 && said.starts_with("error: bad.csv: it holds no link"), "{said}");
    assert_eq!(check(&folder, &["bad.csv", "unicode.txt"]).0, 1);
}

#[test]
fn names_stay_text_in_every_column_of_a_spreadsheet_and_in_a_terminal() {
    let names = [
        ("=1+1", "'=1+1"),
        ("@SUM(1)", "'@SUM(1)"),
        ("-2", "'-2"),
        ("Al;+3", "Al;'+3"),
        ("007", "'007"),
        ("1e5", "'1e5"),
        ("Sept 2", "'Sept 2"),
        ("123456789012345678", "'123456789012345678"),
        ("12345", "12345"),
        ("May", "May"),
        ("Löw, \"Ada\"", "Löw, \"Ada\""),
        ("Bo\u{1B}[2J\u{202E}\nLi", "Bo [2J Li"),
    ];
    let pair = |(index, (name, _)): (usize, &(&str, &str))| {
        let link = link(&format!("{CHALLENGE}{}", "slow p1\n".repeat(index + 1)));
        format!("\"{}\",{link}\nTwin {index},{link}\n", name.replace('"', "\"\""))
    };
    let roster = String::from("name,link\n") + &String::from_iter(names.iter().enumerate().map(pair));
    let folder = folder("names", CHALLENGE, &[("=class.csv", &roster)]);
    let csv = check(&folder, &["=class.csv", "--csv"]).1;
    assert!(csv.starts_with("\u{FEFF}row,name,solved,reason,same_as,counterexample,source\n"), "{csv}");
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2 * names.len());
    for (pair, (_, shown)) in rows.chunks(2).zip(names) {
        assert_eq!((&pair[0][1], &pair[0][2], &pair[1][4]), (shown, "false", shown));
        assert!(pair[0][6].starts_with("'=class.csv, line"));
    }
    assert!(!check(&folder, &["=class.csv"]).1.contains(['\u{1B}', '\u{202E}']));
}

#[test]
fn runs_are_the_same_if_their_steps_are_and_untouched_ones_are_nobodys_copy() {
    let retyped = format!("{CHALLENGE}# all my own work\n\n{}", SOLUTION.replace(' ', "  "));
    let files = [
        ("a", &*solved()),
        ("b", &retyped),
        ("c", &format!("{CHALLENGE}slow p1\n")),
        ("d", CHALLENGE),
        ("e", CHALLENGE),
    ];
    let rows = rows(&folder("runs", CHALLENGE, &files), &["a", "b", "c", "d", "e"]);
    assert_eq!(column(&rows, "same_as"), [r#"["b"]"#, r#"["a"]"#, "[]", "[]", "[]"]);
}

#[test]
fn a_wrong_listing_gets_a_link_to_its_counterexample_and_an_endless_one_only_its_own_row() {
    let exercise = include_str!("../../static/exercises/01-reliable-with-no-detector.txt");
    let right = include_str!("../../src/listing/library/eager-reliable-broadcast.txt");
    let wrong = right.replace("trigger ⟨ beb, Broadcast | [DATA, origin, m] ⟩", "");
    let endless = right.replace("delivered := ∅", "delivered := ∅; while TRUE do spin := 0");
    let (renamed, tried) = (wrong.replace("delivered", "seen"), format!("{exercise}run\n"));
    let files =
        [("c/a", right), ("c/b", &wrong), ("c/c", &endless), ("c/d", &renamed), ("c/e", &tried), ("c/f", &tried)];
    let rows = rows(&folder("listings", exercise, &files), &["c", "--page", "https://example.org/"]);
    assert_eq!(column(&rows, "solved"), ["true", "false", "false", "false", "false", "false"]);
    assert_eq!(column(&rows, "same_as"), ["[]", r#"["d"]"#, "[]", r#"["b"]"#, "[]", "[]"]);
    let link = &column(&rows, "counterexample")[1];
    let story = Address::parse(link).unwrap().unwrap().text;
    assert!(link.starts_with("https://example.org/#") && story.contains("crash p"), "{story}");
}

#[test]
fn a_roster_holds_each_student_to_their_own_version() {
    let seeded = format!("{CHALLENGE}seed 7\n");
    let version = link(&roundtable::homework::Assignment::read(&seeded).unwrap().version_for("Ada Löw").unwrap());
    let roster = format!("name,link\nAda Lo\u{308}w,{version}\nBo Li,{version}\n");
    let rows = rows(&folder("versions", &seeded, &[("class.csv", &roster)]), &["class.csv"]);
    let reasons = column(&rows, "reason");
    assert!(reasons[0].starts_with("the goal") && reasons[1].contains("not this student's"), "{reasons:?}");
    assert_eq!(column(&rows, "same_as"), ["[]", "[]"]);
}

#[test]
fn a_long_list_of_copies_is_cut_between_names() {
    let names = ["Ada Löw", "Bo Li", "Cy Roy", "Dee Quist", "Eli Nord"];
    let roster: String = names.iter().map(|name| format!("{name},{}\n", link(&solved()))).collect();
    let said = check(&folder("many", CHALLENGE, &[("roster.csv", &roster)]), &["roster.csv"]).1;
    assert!(said.contains("Bo Li; Cy Roy; Dee Quist; …"), "{said}");
}
