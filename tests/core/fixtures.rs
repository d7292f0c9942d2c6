//! The files and links of every release so far still open to the outcome that they had.

use std::fs;

use roundtable::scenario::link::Address;
use serde_json::Value;

use crate::cli::run;
use crate::driver::files;

/// A later release may add fields to the report, but not change these.
fn assert_kept(recorded: &Value, actual: &Value, name: &str) {
    match (recorded, actual) {
        (Value::Object(fields), _) => fields.iter().for_each(|(key, field)| assert_kept(field, &actual[key], name)),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, name));
        }
        _ => assert_eq!(recorded, actual, "{name}"),
    }
}

#[test]
fn every_file_and_link_opens_to_its_recorded_outcome() {
    let fixtures = files("tests/fixtures", "txt");
    assert!(!fixtures.is_empty());
    for (path, text) in fixtures {
        let beside = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
        let name = path.to_str().unwrap();
        let outcome = run(name, "");
        assert_eq!(outcome.code, Some(0), "{name}: {}", outcome.errors);
        assert_kept(&serde_json::from_str(&beside("json")).unwrap(), &outcome.json, name);
        for form in ["z.link", "scenario.link"] {
            assert_eq!(Address::parse(&beside(form)).unwrap().unwrap().text, text, "{name}");
        }
    }
}

#[test]
fn a_link_keeps_its_place_and_its_view() {
    let (_, link) = files("tests/fixtures", "link").remove(0);
    let link = link.replace('#', "#scene=2&step=4&caption=1&present&compare=total-order/leader-driven&");
    let Address { scene, step, caption, present, compare, .. } = Address::parse(&link).unwrap().unwrap();
    assert_eq!((scene, step, caption, present), (Some(2), Some(4), Some(1), true));
    assert_eq!(compare.as_deref(), Some("total-order/leader-driven"));
}
