//! The listings in the manual, which are in blocks marked `listing`.

use super::read;

#[test]
fn the_listings_in_the_docs_read() {
    for page in [include_str!("../../../docs/notation.md"), include_str!("../../../docs/tutorial.md")] {
        let listings: Vec<&str> = page.split("```").filter_map(|block| block.strip_prefix("listing\n")).collect();
        assert!(!listings.is_empty());
        for text in listings {
            assert_eq!(read(text).warnings, []);
        }
    }
}
