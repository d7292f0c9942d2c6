//! Every way of typing gives the same program as the clean form.

use roundtable::listing::{library, syntax};

use super::{cases, completed, files, program, read};

/// In a case, a line `==` comes before each other way to write its first part.
#[test]
fn each_form_equals_the_clean_one() {
    for case in cases("same") {
        let forms: Vec<String> = case.split("==\n").map(completed).collect();
        assert!(forms.len() > 1, "{case}");
        for form in &forms[1..] {
            assert_eq!(program(&read(form)), program(&read(&forms[0])), "{form}");
        }
    }
}

#[test]
fn programs_that_differ_are_told_apart() {
    let of = |rule| program(&read(&completed(rule)));
    assert_ne!(of("upon round − 1 − 1 = 0 do halt"), of("upon round − (1 − 1) = 0 do halt"));
    assert_ne!(of("upon round ≤ 1 do halt"), of("upon round < 1 do halt"));
}

#[test]
fn the_library_is_the_same_however_it_is_typed() {
    let retypings: &[&[(&str, &str)]] = &[
        &[("\n", "\r\n")],
        &[("    ", "\t")],
        &[("    ", "  ")],
        &[("\n", "\n      ")],
        &[("\n", "  \n\n")],
        &[("    ", "\u{A0}\u{A0}"), (" := ", "\u{A0}:=\u{2009}"), ("Algorithm", "\u{FEFF}Algorithm")],
        &[("⟨ ", "<"), (" ⟩", ">"), (" | ", "|")],
        &[("⟨", "["), ("⟩", "]")],
        &[("⟨", "\u{3008}"), ("⟩", "\u{3009}"), ("−", "–"), ("...", "…"), ("\\", "∖")],
        &[(":=", "←"), (" = ", " == "), ("]^N", "]N"), ("...", ". . ."), ("∉", "!∈"), ("≠", "\u{338}=")],
        &[("TRUE", "true"), ("FALSE", "false"), (" \\ ", " minus "), ("−", "-"), (" do", " then")],
        &[("Deliver", "deliver"), ("Propose ", "PROPOSE "), ("Init ", "init "), ("] :=", " ] :=")],
    ];
    let is_a_sign = |(symbol, ..): &&(&str, &str, &str)| !"ℓΩ◇".contains(symbol);
    let in_ascii = syntax::SYMBOLS.iter().filter(is_a_sign).map(|&(symbol, typed, _)| (symbol, format!(" {typed} ")));
    let in_ascii: Vec<_> = in_ascii.chain([("◇", "<>".into()), ("⟨ Ω", "⟨ Omega".into())]).collect();
    let in_ascii: Vec<_> = in_ascii.iter().rev().map(|(symbol, typed)| (*symbol, &**typed)).collect();
    for shelved in library::ALL {
        let clean = shelved.text();
        let (title, rest) = clean.split_once('\n').unwrap();
        for changes in retypings.iter().chain([&&in_ascii[..]]) {
            let retyped = changes.iter().fold(format!("\n{rest}"), |text, (old, new)| text.replace(old, new));
            assert_eq!(program(&read(&format!("{title}{retyped}"))), program(&read(&clean)), "{retyped}");
        }
    }
}

#[test]
fn listings_from_notes_and_slides_read() {
    for (path, text) in files("written") {
        assert!(syntax::is_listing(&text), "{path}");
        assert_eq!(read(&text).warnings, [], "{path}");
    }
}
