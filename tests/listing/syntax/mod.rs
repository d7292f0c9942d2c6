//! Reading listings.

use roundtable::listing::{library, syntax};

#[test]
fn the_library_reads_with_each_safeguard_left_out() {
    for shelved in library::ALL {
        let read = |without: &[_]| {
            syntax::read(shelved.annotated, without).unwrap_or_else(|error| panic!("{}, {error}", shelved.name))
        };
        let whole = read(&[]);
        for safeguard in &whole.safeguards {
            assert_ne!(read(std::slice::from_ref(safeguard)).absent_lines, whole.absent_lines);
        }
    }
}
