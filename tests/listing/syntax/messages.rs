//! Errors and warnings. In a case, a line `^ words` points at a column of the line above it.

use roundtable::listing::{Error, library, syntax};

use super::{HEADER, cases, completed, read};

/// Holds what is said about each case of a folder to what its marks expect.
fn check(folder: &str, said: fn(&str) -> Vec<Error>) {
    let mut failures = Vec::new();
    for case in cases(folder) {
        let (mut text, mut marks) = (String::new(), Vec::new());
        for line in completed(&case).lines() {
            match line.trim_start().strip_prefix("^ ") {
                Some(words) => marks.push((text.lines().count(), line.find('^').unwrap() + 1, words.to_string())),
                None => text = text + line + "\n",
            }
        }
        let errors = said(&text);
        let fits = |(error, (line, column, words)): (&Error, &(usize, usize, String))| {
            (error.span.line as usize, error.column as usize) == (*line, *column) && error.cause.contains(words)
        };
        if errors.len() != marks.len() || !errors.iter().zip(&marks).all(fits) {
            failures.push(format!("{case}{}\n", errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn an_error_has_its_place_its_cause_and_a_mend() {
    check("refused", |text| syntax::read(text, &[]).err().into_iter().collect());
}

#[test]
fn traps_are_pointed_out() {
    check("warned", |text| read(text).warnings);
}

#[test]
fn the_library_is_warned_only_of_known_names_in_patterns() {
    for shelved in library::ALL {
        for warning in read(shelved.annotated()).warnings {
            assert!(warning.cause.contains("matches only what equals it"), "{}, {warning}", shelved.name);
        }
    }
}

#[test]
fn an_invisible_character_is_refused_at_its_place() {
    for (rule, column, words) in [
        ("upon round \u{7}= 1 do halt", 12, "stroke of a `≠`"),
        ("upon round\u{3} = 1 do halt", 11, "stroke of a `≠`"),
        ("upon self \u{E020}∈ correct do halt", 11, "stroke of a `∉`"),
        ("upon event \u{2} P, Crash | p \u{3} do halt", 12, "invisible character here (U+0002)"),
        ("upon round = 1 do // stop\u{B}    halt", 26, "line or page break"),
    ] {
        let error = syntax::read(&format!("{HEADER}{rule}"), &[]).unwrap_err();
        assert_eq!((error.span.line, error.column), (4, column), "{error}");
        assert!(error.cause.contains(words), "{error}");
    }
}
