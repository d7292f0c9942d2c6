//! Reading listings.
//!
//! The files in the folders here hold tiny listings, with a line `----` between two. One that starts with `upon`, or
//! with a `+`, gets [`HEADER`] put before it.

mod any_text;
mod docs;
mod invariants;
mod messages;
mod parts;
mod spellings;

use roundtable::listing::{Listing, syntax};

const HEADER: &str = "\
Implements: Consensus, instance c.
Uses: BestEffortBroadcast, instance beb; PerfectFailureDetector, instance P.
upon event ⟨ c, Init ⟩ do round := 1; correct := Π; table := [⊥]^N; list := []
";

/// The texts of all files in a folder, each with its path.
fn files(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(format!("tests/listing/syntax/{folder}")).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path().display().to_string());
    let files: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

fn cases(folder: &str) -> Vec<String> {
    files(folder).iter().flat_map(|(_, text)| text.split("----\n")).map(String::from).collect()
}

fn completed(case: &str) -> String {
    match case.strip_prefix('+') {
        Some(rules) => format!("{HEADER}{rules}"),
        None if case.starts_with("upon") => format!("{HEADER}{case}"),
        None => case.into(),
    }
}

#[track_caller]
fn read(text: &str) -> Listing {
    syntax::read(text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// All that a listing means, without where it says so.
fn program(listing: &Listing) -> String {
    let Listing { number, title, parameters, assumes, promises, variables, rules, routines, .. } = listing;
    let modules = listing.uses.iter().map(|used| (&used.interface, used.is_family));
    let modules = modules.chain([(&listing.implements, false)]);
    let modules: Vec<_> = modules.map(|(it, is_family)| (&it.key, &it.instance, is_family)).collect();
    let all = format!("{:?}", (number, title, modules, parameters, assumes, promises, variables, rules, routines));
    all.split("Span { ")
        .map(|part| part.split_once('}').filter(|_| part.starts_with("line")).map_or(part, |it| it.1))
        .collect()
}
