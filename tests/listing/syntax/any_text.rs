//! No text panics or overflows the stack, and what passes a limit is refused.

use roundtable::listing::library;
use roundtable::listing::syntax::{self, MOST_BYTES, MOST_NAMES, MOST_NESTING};

use super::{HEADER, invariants};

#[test]
fn a_listing_that_is_half_typed_is_read_or_refused_at_a_place() {
    for name in ["epoch-consensus", "leader-driven"] {
        let text = library::find(name).unwrap().text();
        for (at, c) in text.char_indices() {
            invariants::check(&text[..at]);
            if !c.is_alphanumeric() {
                invariants::check(&format!("{}{}", &text[..at], &text[at + c.len_utf8()..]));
            }
        }
    }
}

#[test]
fn nesting_of_every_kind_is_limited_within_a_small_stack() {
    let kinds = [
        ("round := ", "(", "1", ")"),
        ("round := ", "[", "1", "]"),
        ("round := ", "{", "1", "}"),
        ("round := ", "{", "1", " | _ ∈ Π}"),
        ("round := ", "min(", "1", ")"),
        ("round := ", "¬", "TRUE", ""),
        ("round := ", "#", "Π", ""),
        ("round := ", "", "1", " + 1"),
        ("round := ", "", "table", "[1]"),
        ("round := ", "∃ _ ∈ Π: ", "TRUE", ""),
        ("", "if TRUE then ", "halt", ""),
        ("", "if TRUE then halt else ", "halt", ""),
        ("", "forall _ ∈ Π do ", "halt", ""),
    ];
    let check = move || {
        for (start, open, inside, close) in kinds {
            let nested = |times| {
                let text = format!("{HEADER}upon TRUE do {start}{}{inside}{}", open.repeat(times), close.repeat(times));
                syntax::read(&text, &[])
            };
            nested(MOST_NESTING as usize / 3).unwrap();
            for times in [MOST_NESTING as usize, 4000] {
                assert!(nested(times).unwrap_err().cause.contains("limit of 64 levels"), "{open} {close}");
            }
            (MOST_NESTING - 8..MOST_NESTING).for_each(|times| drop(nested(times as usize)));
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

/// The short form of a set has its pattern twice in the tree, which must not double at each level.
#[test]
fn sets_in_the_place_of_patterns_do_not_multiply() {
    let text = format!("{HEADER}upon TRUE do round := {}x{}", "{".repeat(30), " ∈ Π | TRUE}".repeat(30));
    assert!(syntax::read(&text, &[]).unwrap_err().cause.contains("expected `∈`"));
}

#[test]
fn size_is_limited() {
    let many = |line: &dyn Fn(usize) -> String| (0..=MOST_NAMES).map(line).collect::<String>();
    for text in [
        format!("{HEADER}{}", " ".repeat(MOST_BYTES)),
        format!("{HEADER}{}", many(&|index| format!("  v{index} := 0\n"))),
        format!("{HEADER}upon TRUE do\n{}", many(&|index| format!("  v{index} := 0\n"))),
        format!("{HEADER}{}", many(&|index| format!("procedure f{index} is halt\n"))),
        format!("{HEADER}{}", many(&|index| format!("  halt // safeguard: s{index}\n"))),
        format!("Uses:\n{}", many(&|index| format!("  Consensus, instance c{index}\n"))),
        format!("{HEADER}  {} := 0", "x".repeat(1000)),
    ] {
        assert!(syntax::read(&text, &[]).unwrap_err().cause.contains("the limit of"));
    }
}
