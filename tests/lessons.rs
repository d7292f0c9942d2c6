//! Keeps the lessons, the tour and the challenges under `static/` true, readable and solvable.

use std::fs;
use std::path::{Path, PathBuf};

use roundtable::scenario::{Challenge, Playback, Standing};
use roundtable::search::{Answer, Question, Request, Verdict, search};

/// Two lines of a presented caption.
const CAPTION_CHARACTERS: usize = 130;
const OPTION_CHARACTERS: usize = 28;
const TITLE_CHARACTERS: usize = 50;

struct File {
    path: PathBuf,
    text: String,
}

impl File {
    fn read(path: impl AsRef<Path>) -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        Self { path, text }
    }

    fn all_in(folder: &str) -> Vec<Self> {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        let files: Vec<_> = entries.map(|entry| Self::read(entry.unwrap().path())).collect();
        assert!(!files.is_empty(), "{folder} is empty");
        files
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    fn play(&self) -> Playback {
        Playback::load(&self.text).unwrap_or_else(|error| panic!("{}: {error}", self.name()))
    }

    /// This challenge, followed by its solution.
    fn solved(&self) -> String {
        self.text.clone() + &Self::read(Path::new("tests/solutions").join(self.name())).text
    }

    /// How an attempt at this challenge stands at its end.
    fn mark(&self, attempt: &str) -> Standing {
        let set = self.play();
        let attempt = Playback::load(attempt).unwrap_or_else(|error| panic!("{}: {error}", self.name()));
        Challenge::of(set.last()).unwrap().mark(set.last(), attempt.last(), attempt.last().steps().len())
    }
}

fn lessons() -> Vec<File> {
    File::all_in("static/lessons")
}

fn challenges() -> Vec<File> {
    File::all_in("static/challenges")
}

fn tour() -> File {
    File::read("static/tour.txt")
}

fn everything() -> impl Iterator<Item = File> {
    lessons().into_iter().chain(challenges()).chain([tour()])
}

fn search_from(scenario: &str, question: String) -> Answer {
    search(&Request { scenario: scenario.into(), question, memory_bytes: 1 << 28 }, &mut |_| {}).unwrap()
}

#[test]
fn every_file_plays_as_it_expects() {
    for file in everything() {
        let playback = file.play();
        let failures: Vec<_> = playback.failures().map(|failure| failure.to_string()).collect();
        assert!(failures.is_empty(), "{}: {failures:#?}", file.name());
        assert!(playback.runs().iter().all(|run| run.remarks().is_empty()), "{} gives up on a run", file.name());
    }
}

#[test]
fn titles_captions_and_options_fit_the_screen() {
    for file in everything() {
        let fits = |text: &str, most| assert!((1..=most).contains(&text.chars().count()), "{}: {text}", file.name());
        assert!(file.text.starts_with("title "), "{} does not start with its title", file.name());
        let playback = file.play();
        fits(&playback.title().unwrap(), TITLE_CHARACTERS);
        for caption in playback.runs().iter().flat_map(|run| run.captions()) {
            fits(&caption.text, CAPTION_CHARACTERS);
            caption.choices.iter().for_each(|choice| fits(&choice.text, OPTION_CHARACTERS));
        }
    }
}

#[test]
fn every_scene_opens_on_a_picture_and_ends_on_a_caption() {
    for file in everything() {
        for run in file.play().runs() {
            let (first, last) = (run.captions().first().unwrap(), run.captions().last().unwrap());
            assert!(first.step > 0, "{}: nothing has happened at `{}`", file.name(), first.text);
            assert_eq!(last.step, run.steps().len(), "{}: steps follow `{}`", file.name(), last.text);
        }
    }
}

#[test]
fn every_lesson_asks_questions_with_one_answer_and_then_explains() {
    for lesson in lessons() {
        let mut questions = 0;
        for run in lesson.play().runs() {
            for (index, question) in run.captions().iter().enumerate().filter(|(_, caption)| caption.is_question) {
                let place = format!("{}: {}", lesson.name(), question.text);
                assert!((2..=4).contains(&question.choices.len()), "{place}");
                assert_eq!(question.choices.iter().filter(|choice| choice.right).count(), 1, "{place}");
                assert!(run.captions().get(index + 1).is_some_and(|next| !next.is_question), "{place}");
                questions += 1;
            }
        }
        assert!(questions > 0, "{} asks nothing", lesson.name());
    }
}

#[test]
fn the_tour_plays_by_itself() {
    let playback = tour().play();
    assert!(playback.runs().iter().flat_map(|run| run.captions()).all(|caption| !caption.is_question));
}

/// No single run can show "never", so this claim of lesson 4 takes a search.
#[test]
fn one_false_suspicion_splits_three_processes_only_beside_a_crash() {
    let start = "algorithm flooding\npropose p1 1\npropose p2 2\npropose p3 3\n";
    let verdict = |faults: &str| search_from(start, format!("goal agreement violated\n{faults}")).verdict;
    assert_eq!(verdict("allow false-suspicions 1"), Verdict::Holds);
    assert_eq!(verdict("allow crashes 1"), Verdict::Holds);
    assert_eq!(verdict("allow false-suspicions 1\nallow crashes 1"), Verdict::Violated);
}

/// No run of a lesson's length can show "for ever", so this claim of lesson 16 takes a longer one.
#[test]
fn the_duel_of_two_leaders_goes_on() {
    let lesson = File::read("static/lessons/16-paxos.txt").text;
    let (duel, _) = lesson.split_once("restore p2 p1").unwrap();
    let undecided = "expect p1 undecided\nexpect p2 undecided\nexpect p3 undecided\n";
    let longer = Playback::load(&format!("{duel}wave 200\nexpect round 161\n{undecided}")).unwrap();
    assert_eq!(longer.failures().count(), 0);
}

/// How each algorithm of the course breaks: the starts of lines that one scene about it must have.
/// A challenge's `goal` counts as an `expect`.
const BREAKS: [(&str, &[&str]); 22] = [
    ("best-effort-broadcast", &["crash", "expect agreement violated"]),
    ("lazy-reliable-broadcast", &["expect completeness broken", "expect agreement violated"]),
    ("lazy-reliable-broadcast", &["expect accuracy broken", "expect agreement holds"]),
    ("eager-reliable-broadcast", &["crash", "expect uniform-agreement violated"]),
    ("eager-reliable-broadcast", &["expect fifo-order violated"]),
    ("all-ack-uniform-broadcast", &["crash", "expect accuracy broken", "expect uniform-agreement violated"]),
    ("majority-ack-uniform-broadcast", &["expect majority broken", "expect validity violated"]),
    ("fifo-broadcast", &["expect causal-order violated"]),
    ("no-waiting-causal-broadcast", &["expect total-order violated"]),
    ("waiting-causal-broadcast", &["expect total-order violated"]),
    ("read-one-write-all", &["expect regularity holds", "expect atomicity violated"]),
    ("read-one-write-all", &["expect accuracy broken", "expect regularity violated"]),
    ("majority-voting", &["expect regularity holds", "expect atomicity violated"]),
    ("read-impose-write-all", &["allow false-suspicions", "expect atomicity violated"]),
    ("read-impose-write-majority", &["expect majority broken", "expect termination violated"]),
    ("read-impose-write-consult-majority", &["expect majority broken", "expect termination violated"]),
    ("rotating-coordinator", &["expect majority broken", "expect termination violated"]),
    ("paxos", &["expect majority broken", "expect termination violated"]),
    ("terminating-reliable-broadcast", &["expect accuracy broken", "expect validity violated"]),
    ("two-phase-commit", &["expect coordinator-up broken", "expect termination violated"]),
    ("non-blocking-atomic-commit", &["expect accuracy broken", "expect abort-validity violated"]),
    ("group-membership", &["expect accuracy broken", "expect view-accuracy violated"]),
];

#[test]
fn a_lesson_or_a_challenge_shows_each_way_in_which_an_algorithm_breaks() {
    let texts: Vec<_> = everything().map(|file| file.text.replace("\ngoal ", "\nexpect ")).collect();
    for (algorithm, lines) in BREAKS {
        let shows = |scene: &str| {
            let has = |start: &str| scene.contains(&format!("\n{start}"));
            has(&format!("algorithm {algorithm}\n")) && !has("without") && lines.iter().all(|line| has(line))
        };
        assert!(texts.iter().flat_map(|text| text.split("\nscene ")).any(shows), "{algorithm}: {lines:?}");
    }
}

#[test]
fn no_challenge_solves_itself() {
    for file in challenges() {
        assert_eq!(file.play().runs().len(), 1, "{}", file.name());
        for lines in ["", "round", "round 2", "round 3", "run"] {
            assert_eq!(file.mark(&(file.text.clone() + lines)), Standing::Open, "{} after `{lines}`", file.name());
        }
    }
}

#[test]
fn every_challenge_has_a_solution_that_spends_its_whole_budget() {
    assert_eq!(File::all_in("tests/solutions").len(), challenges().len());
    for file in challenges() {
        assert_eq!(file.mark(&file.solved()), Standing::Solved, "{}", file.name());
        let solution = Playback::load(&file.solved()).unwrap();
        let challenge = Challenge::of(solution.last()).unwrap();
        let spent = challenge.spent(solution.last(), solution.last().steps().len());
        assert_eq!(spent, challenge.allowed, "{}", file.name());
    }
}

#[test]
fn the_search_that_gives_hints_solves_every_challenge() {
    for file in challenges() {
        let set = file.play();
        let challenge = Challenge::of(set.last()).unwrap();
        let found = search_from(&file.text, Question::of(&challenge, set.last(), challenge.start).lines());
        let solution = found.scenario.unwrap_or_else(|| panic!("{}: {}", file.name(), found.summary));
        assert_eq!(file.mark(&solution), Standing::Solved, "{solution}");
    }
}

/// Hand-ins that reach the goal of "Let 2 win" by breaking its rules, each with the reason it must be given.
fn cheats() -> (File, [(String, &'static str); 4]) {
    let file = File::read("static/challenges/01-let-two-win.txt");
    let suspicious = "slow p1\nsuspect p2 p1\nsuspect p3 p1\nrun\n";
    let cheats = [
        (file.solved() + "crash p2\n", "allows 1 crash"),
        (format!("{}allow false-suspicions 2\n{suspicious}", file.text), "allows 0 false suspicions"),
        (file.text.replace("propose p1 1", "propose p1 2") + "run\n", "does not begin with"),
        (file.solved().replace("algorithm flooding", "algorithm flooding-uniform"), "another algorithm"),
    ];
    (file, cheats)
}

#[test]
fn a_hand_in_that_breaks_the_rules_fails() {
    let (file, cheats) = cheats();
    for (cheat, reason) in cheats {
        let attempt = Playback::load(&cheat).unwrap();
        let goals = Challenge::of(attempt.last()).unwrap().goals;
        assert!(goals.iter().all(|goal| goal.is_met(attempt.last().end())), "{cheat}");
        let standing = file.mark(&cheat);
        assert!(matches!(&standing, Standing::Failed(why) if why.contains(reason)), "{standing:?} for\n{cheat}");
    }
}

#[cfg(feature = "cli")]
mod command {
    use std::process::Command;

    use roundtable::scenario::link::Address;

    use super::{File, challenges, cheats};

    /// The exit code and output of `roundtable check` for this attempt, handed in as a link.
    fn check(challenge: &File, text: String) -> (Option<i32>, String) {
        let link = format!("https://example.org/{}", Address { text, ..Address::default() }.fragment());
        let mut command = Command::new(env!("CARGO_BIN_EXE_roundtable"));
        let output = command.arg("check").arg(&challenge.path).arg(link).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    }

    #[test]
    fn check_accepts_the_link_of_every_solution() {
        for file in challenges() {
            let (code, said) = check(&file, file.solved());
            assert!(code == Some(0) && said.starts_with("1: solved in "), "{}: {said}", file.name());
        }
    }

    #[test]
    fn check_refuses_the_link_of_a_hand_in_that_breaks_the_rules() {
        let (file, cheats) = cheats();
        for (cheat, reason) in cheats {
            let (code, said) = check(&file, cheat);
            assert!(code == Some(1) && said.starts_with("1: not solved: ") && said.contains(reason), "{said}");
        }
    }
}
