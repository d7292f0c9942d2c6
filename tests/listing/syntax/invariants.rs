//! What must hold for any text. The fuzzer shares this.

use roundtable::listing::program::Span;
use roundtable::listing::{Error, Recipe, Stack, syntax};

pub fn check(text: &str) {
    let check_span = |span: Span| {
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{span:?}");
    };
    let check_error = |error: &Error| {
        check_span(error.span);
        assert_eq!(error.span.line as usize, text[..error.span.start as usize].matches('\n').count() + 1, "{error}");
    };
    let styles = syntax::styles(text);
    styles.iter().for_each(|(span, _)| check_span(*span));
    assert!(styles.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));
    match syntax::read(text, &[]) {
        Ok(listing) => {
            listing.warnings.iter().for_each(check_error);
            listing.rules.iter().for_each(|rule| check_span(rule.body.whole));
            if let Err(error) = syntax::read(text, &listing.safeguards) {
                check_error(&error);
            }
            if let Ok(stack) = Stack::new(Recipe { listings: vec![text.into()], ..Recipe::default() }) {
                assert_eq!(&*stack.top().listing.text, text);
            }
        }
        Err(error) => check_error(&error),
    }
}
