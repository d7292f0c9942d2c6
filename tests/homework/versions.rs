//! Each student's own version of an assignment with a seed.

use std::collections::BTreeSet;

use roundtable::homework::Assignment;
use roundtable::scenario::{Challenge, Playback};
use roundtable::search::{Options, Question, answer};

use super::exercises::{edited, exercise, fails, file, mark_as};

/// The version, followed by what the search finds for it.
fn solved(version: &str) -> String {
    let playback = Playback::load(version).unwrap();
    let challenge = Challenge::of(playback.last()).unwrap();
    let question = Question::of(&challenge, playback.last(), challenge.start);
    answer(version, &playback, &question, Options::default(), &mut |_| {}).unwrap().scenario.unwrap()
}

#[test]
fn every_version_can_be_solved_and_by_nobody_else() {
    for number in ["01", "13", "14", "15"] {
        let set = file("static/challenges", number) + "seed 7\n";
        let assignment = Assignment::read(&set).unwrap();
        for name in ["Student One", "学生"] {
            let version = assignment.version_for(name).unwrap();
            let solution = solved(&version);
            assert!(mark_as(&set, &solution, name).solved, "{number}: {solution}");
            assert!(mark_as(&set, &solution, "Student Two").reason.contains("and not this student's"));
            let relabelled = edited(&solution, &format!("student {name}"), "student Student Two");
            assert!(!mark_as(&set, &relabelled, "Student Two").solved);
        }
        fails(&set, &(set.clone() + &file("tests/solutions", number)), "nobody's own version");
    }
}

#[test]
fn a_class_gets_different_values_and_parts() {
    let assignment = Assignment::read(&(file("static/challenges", "13") + "seed 7\n")).unwrap();
    let requests = |number| {
        let version = assignment.version_for(&format!("Student {number}")).unwrap();
        version.lines().filter(|line| line.contains("broadcast p")).collect::<Vec<_>>().join("\n")
    };
    let all: BTreeSet<String> = (0..80).map(requests).collect();
    assert_eq!(all.len(), 80);
    let first_senders: BTreeSet<&str> = all.iter().map(|it| &it[..12]).collect();
    assert_eq!(first_senders.len(), 3);
}

#[test]
fn a_version_goes_by_the_seed_and_the_name_however_it_is_written() {
    let (set, without_name) = (exercise("08"), |text: String| text[..text.find("student ").unwrap()].to_owned());
    let version = |set: &str, name| without_name(Assignment::read(set).unwrap().version_for(name).unwrap());
    let ours = version(&set, "Student One");
    // Links that are out must be marked alike by every later release.
    assert!(
        ours.contains(
            "write p1 224\nlater read p4\nsay This register takes half of the processes for a quorum. p1 writes 224,"
        ),
        "{}",
        &ours[ours.find("end listing").unwrap()..]
    );
    assert_eq!(ours, version(&set, " one,  STUDENT"));
    assert_ne!(ours, version(&edited(&set, "2027", "2028"), "Student One"));
    assert!(Assignment::read(&set).unwrap().version_for("?!").is_err());

    let claim = Assignment::read(&set).unwrap().version_for("Student One").unwrap() + "claim correct\n";
    let story = fails(&set, &claim, "there is a run that breaks it").counterexample.unwrap();
    assert!(!story.contains("Student"));
    assert!(mark_as(&set, &format!("{story}student Student One\n"), "student_one").solved);
}

#[test]
fn a_listing_that_computes_with_its_values_takes_no_seed() {
    let set = "listing\nImplements: Consensus, instance c.\n\
        upon event ⟨ c, Propose | v ⟩ do trigger ⟨ c, Decide | v + 1 ⟩\nend listing\n\
        propose p1 1\ngoal p1 decides 2\nseed 1\n";
    assert!(Assignment::read(set).err().unwrap().cause.contains("computes with them"));
}
