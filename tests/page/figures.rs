//! Figures for slides and exams.

use roundtable::interface::View;
use roundtable::scenario::Run;
use roundtable::scene::drawing::{Drawing, Figure, Ink};
use roundtable::scene::export::{self, Choices, Picture};
use roundtable::scene::{Chart, Frame};

use crate::diagram::texts;
use crate::{play, scenarios};

fn rows(run: &Run, picture: Picture, choices: Choices) -> Vec<Drawing> {
    picture.rows(&Frame::at(run, &Chart::of(run), run.steps().len()), &choices)
}

fn render(text: &str, picture: Picture, choices: Choices) -> String {
    let playback = play(text);
    let run = playback.last();
    picture.render(&Frame::at(run, &Chart::of(run), run.steps().len()), &choices)
}

#[test]
fn a_users_text_stays_text_in_svg_and_tikz() {
    let render = |picture| render("algorithm total-order\nbroadcast p1 <i>&\\x%\n", picture, Choices::default());
    for picture in [Picture::Diagram, Picture::Stage] {
        assert!(render(picture).contains("&lt;i&gt;&amp;\\x%") && !render(picture).contains("<i>"));
    }
    assert!(render(Picture::Tikz).contains(r"\&{\ttfamily\mdseries\char92}x\%"));
}

#[test]
fn monochrome_has_only_black_and_white() {
    for (path, _) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        for picture in [Picture::Diagram, Picture::Stage] {
            let text = std::fs::read_to_string(&path).unwrap();
            let svg = render(&text, picture, Choices { is_monochrome: true, ..Choices::default() });
            let mut colours = svg.split("=\"#").skip(1).map(|rest| rest.split('"').next().unwrap());
            assert!(colours.all(|it| matches!(it, "000000" | "ffffff" | "fff")) && !svg.contains("opacity"), "{path}");
        }
    }
}

#[test]
fn a_question_names_and_colours_only_the_inputs() {
    for algorithm in ["flooding", "hierarchical-uniform", "logged-leader-driven", "total-order", "logged-total-order"] {
        let verb = if algorithm.ends_with("order") { "broadcast" } else { "propose" };
        let playback = play(&format!("algorithm {algorithm}\n{verb} p1 YES\n{verb} p2 YES\n{verb} p3 YES\nrun\n"));
        let count = |picture, is_question| {
            let rows = rows(playback.last(), picture, Choices { is_question, ..Choices::default() });
            let is_telling = |figure: &&Figure| match figure {
                Figure::Text { text, ink, .. } => text.contains("YES") || matches!(ink, Ink::Value(_)),
                Figure::Line { pen, .. } => matches!(pen.ink, Ink::Value(_)),
                Figure::Box { fill: ink, .. } | Figure::Area { ink, .. } => matches!(ink, Ink::Value(_)),
            };
            rows.iter().flat_map(|row| &row.shapes).map(|shape| &shape.figure).filter(is_telling).count()
        };
        assert_eq!((count(Picture::Tikz, true), count(Picture::Stage, true)), (3, 0), "{algorithm}");
        assert!(count(Picture::Tikz, false) > 9 && count(Picture::Stage, false) > 0, "{algorithm}");
    }
}

#[test]
fn a_question_has_the_layout_of_its_solution() {
    for (path, playback) in scenarios().into_iter().filter(|(path, _)| path.contains("lessons")) {
        for run in playback.runs() {
            let is_register = run.scene().setup.view() == View::Operations;
            let outline = |is_question| {
                let rows = rows(run, Picture::Tikz, Choices { is_question, ..Choices::default() });
                let each = rows.into_iter().flat_map(|row| row.shapes).filter_map(|shape| match shape.figure {
                    // Joins, dots, the register's value and missing entries are a part of the answer.
                    Figure::Line { pen, .. } if pen.ink == Ink::Bad && (25..=35).contains(&pen.width) => None,
                    Figure::Box { fill: Ink::Text, .. } => None,
                    Figure::Box { fill: Ink::Band | Ink::OtherBand, edge: None, .. } if is_register => None,
                    Figure::Box { fill: Ink::BadPaper, .. } if run.scene().setup.view() == View::Log => None,
                    Figure::Line { from, to, .. } => Some((from, to)),
                    Figure::Box { rect, fill, edge, .. } if fill != Ink::Paper || edge.is_some() => {
                        Some((rect.centre, rect.size))
                    }
                    _ => None,
                });
                each.collect::<Vec<_>>()
            };
            assert_eq!(outline(true), outline(false), "{path}");
        }
    }
}

#[test]
fn a_long_run_is_broken_into_rows_that_hold_each_mark_once() {
    let playback =
        play(&(0..20).fold("algorithm total-order\n".to_owned(), |text, n| format!("{text}broadcast p1 m{n}\nrun\n")));
    for width in [None, Some(300), Some(850), Some(2_500)] {
        let rows = rows(playback.last(), Picture::Tikz, Choices { width, ..Choices::default() });
        assert!(rows.len() > 3 && rows.iter().all(|row| row.size.x == rows[0].size.x));
        let all: Vec<_> = rows.iter().flat_map(texts).collect();
        for entry in (0..20).map(|n| format!("m{n}")) {
            assert_eq!(all.iter().filter(|(text, _)| *text == entry).count(), 4, "{entry} at {width:?}");
        }
    }
}

#[test]
fn a_range_of_steps_leaves_out_what_came_before() {
    let playback = play("algorithm leader-driven\npropose p1 4\nrun\n");
    let has = |from, label| {
        let row = rows(playback.last(), Picture::Diagram, Choices { from, ..Choices::default() }).remove(0);
        texts(&row).iter().any(|(text, _)| *text == label)
    };
    assert_eq!([has(1, "READ"), has(4, "READ"), has(4, "STATE ⊥"), has(4, "WRITE 4")], [true, false, true, true]);
}

#[test]
fn a_width_is_read_in_centimetres_and_kept() {
    assert_eq!(
        ["12", "8.5", "8,25 cm", "3.", "100cm"].map(|it| export::width(it).unwrap()),
        [1200, 850, 825, 300, 10_000]
    );
    for bad in ["", "0", "-5", "2.99", "101", "1e1", "wide", "NaN", "99999999", "1.2.3", "5in"] {
        assert!(export::width(bad).is_err(), "{bad}");
    }
    let choices = Choices { width: Some(850), ..Choices::default() };
    for picture in [Picture::Diagram, Picture::Stage] {
        assert!(render("algorithm flooding\n", picture, choices).contains(" width=\"8.5cm\""));
    }
}

#[test]
fn a_question_about_instances_keeps_only_the_first_proposals() {
    let playback = play("algorithm total-order\nbroadcast p1 ant\nbroadcast p2 bee\nbroadcast p3 cow\nrun\n");
    let count = |is_question| {
        let rows =
            rows(playback.last(), Picture::Tikz, Choices { shows_instances: true, is_question, ..Choices::default() });
        ["ant", "bee", "instance 2"].map(|word| texts(&rows[0]).iter().filter(|(text, _)| text.contains(word)).count())
    };
    assert_eq!((count(true), count(false)), ([1, 1, 1], [5, 8, 1]));
}
