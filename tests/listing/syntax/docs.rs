//! The listings in the manual, which are in blocks marked `listing`.

use roundtable::listing::{library, signatures, syntax};

use super::read;

const NOTATION: &str = include_str!("../../../docs/notation.md");
const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");

#[test]
fn the_listings_in_the_docs_read() {
    for page in [NOTATION, TUTORIAL] {
        let listings: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("listing\n")).collect();
        assert!(!listings.is_empty());
        for text in listings {
            assert_eq!(read(text).warnings, []);
        }
    }
}

#[test]
fn the_reference_names_every_interface() {
    for signature in signatures::ALL {
        assert!(NOTATION.contains(&format!("`{}`", signature.name)), "{}", signature.name);
    }
}

#[test]
fn the_tutorial_starts_from_what_the_page_shows() {
    let quoted = TUTORIAL.lines().map(str::trim).find(|line| line.starts_with("upon decision")).unwrap();
    assert!(library::find("flooding").unwrap().text().contains(quoted));
    let skeleton = syntax::skeleton(signatures::named("Consensus").unwrap());
    assert!(skeleton.contains("⟨ beb, Deliver | p, [PROPOSE, v] ⟩"));
}
