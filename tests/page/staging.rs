//! The panels and the layer that a lesson chooses for each caption.

use roundtable::page::action::{Field, Look};
use roundtable::page::state::Tab as Panel;
use roundtable::scenario::variation::{self, Keep};
use roundtable::scenario::{Script, layers};
use roundtable::scene::Focus;

use crate::play;
use crate::tab::Tab;

const LESSON: &str = "algorithm total-order\nbroadcast p1 a\nsay One\nsay Two\npanels stage rules\nlayer rb\nwave\n\
                      say Three\nsay Four\npanels auto\nlayer all\n";

/// What the layers that a name stands for are called in their listings.
fn meant(setup: &str, name: &str) -> Result<String, String> {
    let playback = play(setup);
    let stack = &playback.last().scene().setup.stack;
    let shown = layers::named(stack, name)?;
    let each = (0..stack.layers.len() as u8).filter(|layer| shown >> layer & 1 == 1);
    Ok(each.map(|layer| layers::name(stack, layer)).collect::<Vec<_>>().join(" "))
}

fn folded(tab: &Tab) -> Vec<u8> {
    (0..8).filter(|&layer| tab.state.view.focus.is_folded(layer)).collect()
}

#[test]
fn a_layer_goes_by_any_name_that_a_user_would_type() {
    let (plain, logged) = ("algorithm total-order", "algorithm logged-total-order");
    let nested = "algorithm total-order\nconsensus hierarchical-uniform";
    let cases: [(&str, &[&str], &str); 10] = [
        (plain, &["rb", "RB", "3.3", "eager-reliable-broadcast", "Reliable Broadcast", "broadcast"], "rb"),
        (plain, &["c", "5.1", "flooding", "Consensus", "Flooding consensus"], "c"),
        (plain, &["all", "tob", "6.1"], "rb c"),
        (plain, &["none", "None"], ""),
        (logged, &["consensus", "luc", "uc", "5.10"], "luc ec ep"),
        (logged, &["broadcast", "lurb", "3.8"], "lurb"),
        (logged, &["ep", "epoch-consensus", "5.6"], "ep"),
        (nested, &["rb", "broadcast"], "rb"),
        (nested, &["consensus"], "c c.rb"),
        ("algorithm leader-driven", &["consensus", "5.7"], "uc ec ep"),
    ];
    for (setup, names, expected) in cases {
        names.iter().for_each(|name| assert_eq!(meant(setup, name).as_deref(), Ok(expected), "{name} in {setup}"));
    }
}

#[test]
fn a_wrong_name_is_answered_with_the_layers_that_there_are() {
    let choices =
        "the choices are `tob` (TotalOrderBroadcast), `rb` (ReliableBroadcast), `c` (Consensus), `all` and `none`";
    assert_eq!(meant("algorithm total-order", "paxos"), Err(format!("this stack has no layer `paxos`; {choices}")));
    assert!(meant("algorithm leader-driven", "Ω").unwrap_err().starts_with("the layer `Ω` sends no messages"));
    let twice = "listing\nImplements: Consensus, instance c.\nUses: ReliableBroadcast, instance one; ReliableBroadcast, instance two.\n\
                 upon event <c, Propose | v> do trigger <one, Broadcast | v>\nend listing";
    assert!(meant(twice, "broadcast").unwrap_err().starts_with("more than one layer is called `broadcast`"));
    assert_eq!(meant(twice, "two").as_deref(), Ok("two"));
    let refusals = [
        ("say A\nlayer", 3, "the layer is missing"),
        ("say A\npanels", 3, "the panel is missing"),
        ("say A\npanels stage lgos", 3, "did you mean `logs`"),
        ("layer rb", 2, "belongs under a `say`"),
    ];
    for (lines, line, cause) in refusals {
        let error = Script::parse(&format!("algorithm total-order\n{lines}\n")).unwrap_err();
        assert!(error.line == Some(line) && error.cause.contains(cause), "{error}");
    }
}

#[test]
fn panels_and_layer_hold_until_changed_in_both_directions_and_after_a_reload() {
    let mut tab = Tab::with(LESSON);
    tab.press("Home");
    tab.turn("PageDown");
    let expected = [
        ("One", Panel::Logs, vec![]),
        ("Two", Panel::Rules, vec![2]),
        ("Three", Panel::Rules, vec![2]),
        ("Four", Panel::Logs, vec![]),
    ];
    let check = |tab: &mut Tab, (caption, panel, hidden): &(&str, Panel, Vec<u8>), key| {
        let linked = Tab::at_link(&tab.state.address().fragment());
        tab.reload();
        for tab in [&*tab, &linked] {
            assert_eq!((&*tab.caption(), tab.state.view.tab, &folded(tab)), (*caption, *panel, hidden));
        }
        tab.turn(key);
    };
    expected[..3].iter().for_each(|it| check(&mut tab, it, "PageDown"));
    expected.iter().rev().for_each(|it| check(&mut tab, it, "PageUp"));
}

#[test]
fn presenting_shows_just_the_chosen_panels() {
    let mut tab = Tab::with(LESSON);
    tab.press("Home");
    tab.act(Look::Present(true));
    for has_rules in [false, true, true, false] {
        tab.turn("PageDown");
        assert_eq!(tab.has_class("card reader"), has_rules, "{}", tab.caption());
    }
}

#[test]
fn another_algorithm_skips_a_layer_that_it_lacks_and_changing_back_restores_it() {
    let (lesson, flooding) = (play(LESSON), play("algorithm flooding"));
    let vary = |run, like: &roundtable::scenario::Playback| {
        let setup = like.last().scene().setup.clone();
        play(&variation::with_setup(run, setup, Keep::Lesson).script().text())
    };
    let other = vary(lesson.last(), &flooding);
    assert_eq!(other.last().captions()[2].staging.layer, None);
    let back = vary(other.last(), &lesson);
    let layer = back.last().captions()[2].staging.layer.clone().unwrap();
    assert!(Focus::named(&back.last().scene().setup.stack, &layer).unwrap().is_folded(2));
}

#[test]
fn the_form_writes_both_lines_and_keeps_them_through_a_reload_a_correction_and_a_move() {
    let mut tab = Tab::with("algorithm total-order\nsay One\npanels stage rules\nlayer Consensus\nsay Two\n");
    tab.click("open-lessons, open-author, caption 0");
    tab.tick("auto");
    tab.reload();
    tab.enter(Field::Caption, "First");
    tab.click("caption-down 0");
    tab.tick("rb");
    tab.enter(Field::Caption, "Third");
    let lines = "say Two\nsay First\npanels auto\nlayer Consensus\nsay Third\nlayer rb\n";
    assert_eq!(tab.text(), format!("algorithm total-order\n{lines}"));
}
