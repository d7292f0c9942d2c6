//! The command and the scripts as a shell runs them: among links, redirections, pipes and other people's settings.

use std::fs;
use std::path::Path;
use std::process::Command;

/// All that a script prints. It runs in a fresh folder, in which `a.txt` is a scenario.
fn shell(folder: &str, script: &str) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("shell").join(folder);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("a.txt"), "algorithm flooding\npropose p1 1\n").unwrap();
    let output = Command::new("bash")
        .args(["-c", &format!("exec 2>&1; roundtable() {{ \"$COMMAND\" \"$@\"; }}; {script}")])
        .envs([("COMMAND", env!("CARGO_BIN_EXE_roundtable")), ("ROOT", env!("CARGO_MANIFEST_DIR"))])
        .current_dir(folder)
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn an_export_overwrites_neither_its_scenario_nor_its_other_picture() {
    for (arguments, cause) in [
        ("a.txt --svg ./a.txt", "the scenario itself"),
        ("a.txt --svg new --tikz hard", "the scenario itself"),
        ("a.txt --stage soft", "the scenario itself"),
        ("- --svg a.txt <a.txt", "the scenario itself"),
        ("a.txt --svg - >>a.txt", "the scenario itself"),
        ("a.txt --svg new --tikz new", "the same file"),
        ("a.txt --svg new --stage dangling", "the same file"),
        ("a.txt --svg old --tikz ./old", "the same file"),
        ("a.txt --svg old --tikz - >>old", "the same file"),
    ] {
        let before = "ln a.txt hard; ln -s a.txt soft; ln -s new dangling; echo kept >old";
        let said = shell("overwrite", &format!("{before}; roundtable export {arguments}; echo $? *; cat a.txt old"));
        let untouched = "\n2 a.txt dangling hard old soft\nalgorithm flooding\npropose p1 1\nkept\n";
        assert!(said.contains(cause) && said.ends_with(untouched), "{arguments}: {said}");
    }
}

#[test]
fn an_export_replaces_an_older_picture_and_may_send_several_to_a_stream() {
    let script = "echo stale >old; roundtable export - --svg old --tikz new <a.txt &&
        roundtable export a.txt --svg /dev/null --tikz /dev/null &&
        roundtable export a.txt --svg - --tikz - >both && cat old new | cmp - both && echo same";
    assert_eq!(shell("replace", script), "same\n");
}

#[test]
fn a_reader_that_has_seen_enough_gets_no_complaint() {
    let script = "{ echo algorithm total-order; printf 'broadcast p1 %s\nrun\n' {1..200}; } >long.txt
        roundtable export long.txt --svg - | head -c 1; roundtable run long.txt | head -c 1 >/dev/null";
    assert_eq!(shell("pipe", script), "<");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_error_changes_no_exit_code() {
    let script = "printf 'expect p1 decides %s\n' {1..1000} >>a.txt
        for file in a.txt missing.txt; do roundtable run $file >/dev/null 2>/dev/full; echo $?; done";
    assert_eq!(shell("full", script), "1\n2\n");
}

#[test]
fn a_hand_in_may_have_a_name_that_looks_like_a_link() {
    let script = r#"set -- "$ROOT"/static/challenges/01-* "$ROOT"/tests/solutions/01-*
        cat "$@" | tee 'hand#1.txt' >'#z=1'; roundtable check "$1" 'hand#1.txt' '#z=1' 'hand#2.txt' '#z=2'"#;
    let said = shell("hand-in", script);
    let expected = ["1: solved", "2: solved", "hand#2.txt: No such file", "the link is cut off"];
    assert!(said.lines().count() == 4 && said.lines().zip(expected).all(|(line, part)| line.contains(part)), "{said}");
}

#[test]
fn the_site_lists_a_lesson_by_the_title_that_the_page_reads() {
    let script = r#"mkdir lessons; touch index.html editor.js worker.js worker_bg.wasm page-0.js page-0_bg.wasm
        printf 'algorithm flooding\vtitle One\vrun' >lessons/1.txt
        printf '// title No\r•\ttitle Two\r2. algorithm flooding' >lessons/2.txt
        TRUNK_STAGING_DIR=. bash "$ROOT/scripts/finish-site.sh"; cat index.txt
        for file in lessons/*; do roundtable run $file | grep ==; done"#;
    assert_eq!(
        shell("site", script),
        "lessons/1.txt\tOne\tflooding\nlessons/2.txt\tTwo\tflooding\n== One ==\n== Two ==\n"
    );
}

#[test]
fn no_color_reaches_trunk_as_a_word_that_it_accepts() {
    let script = r#"for value in 1 ''; do (export NO_COLOR=$value; . "$ROOT/scripts/tools.sh"; printenv NO_COLOR || echo unset); done"#;
    assert_eq!(shell("colour", script), "true\nunset\n");
}

#[test]
fn firefox_is_found_on_a_system_without_its_extended_release() {
    let script = r#". "$ROOT/scripts/tools.sh"
        cargo() { :; }; kpsewhich() { :; }; has_firefox() { false; }; conda_install() { false; }
        system_install() { [[ $1 != firefox-esr ]] && echo "installed $1"; }
        need_test_tools"#;
    assert_eq!(shell("firefox", script), "installed firefox\n");
}

#[test]
#[ignore = "needs pdflatex; ./x test runs it"]
fn pdflatex_prints_european_letters_and_boxes_other_scripts_no_wider_than_a_letter() {
    let script = r#"echo 'algorithm total-order' >a.txt
        for word in Łódź Žęř€ İığş Țășâ Ħħġż Þðæ Őűŀŧ Ώραΐς ЇжґЄ щъЎќ 你; do printf 'broadcast p1 %s\nrun\n' $word; done >>a.txt
        roundtable export a.txt --tikz figure.tex
        printf %s '\documentclass{article}\usepackage{tikz}\begin{document}\input{figure}
            \sbox0{\rtglyph{4F}{60}{你}}\ifdim\wd0>0.7em \errmessage{too wide}\fi\end{document}' >notes.tex
        for name in notes figure; do
            pdflatex -halt-on-error -interaction=nonstopmode $name >said 2>&1 || tail said
            grep -o 'no glyph for U+....\|Missing character.*\|Overfull.*' $name.log | sort -u
        done"#;
    assert_eq!(shell("latex", script), "no glyph for U+4F60\n".repeat(2));
}

#[test]
fn export_draws_the_scene_and_steps_that_are_asked_for_and_names_what_is_wrong() {
    let script = r#"printf 'scene One\nalgorithm total-order\nbroadcast p1 early\nrun\nscene Two\nalgorithm flooding\npropose p1 late\n' >a.txt
        for scene in 1 one 2; do roundtable export a.txt --svg - --scene $scene | grep -o '>early<\|>late<' | sort -u; done
        for bad in '--scene 3' '--from 2' '--scene 1 --from 3 --step 2' '--layer rb' '--width -4'; do
            roundtable export a.txt --svg out $bad 2>&1 | head -1
        done; test ! -e out"#;
    let said = shell("figures", script);
    let causes = [
        ">early<",
        ">early<",
        ">late<",
        "there is no scene 3: this scenario has 1 (One) and 2 (Two)",
        "there is no step 2: the run ends at step 1",
        "would begin at step 3, after its end at step 2",
        "this stack has no layer",
        "a width is a number of centimetres from 3 to 100",
    ];
    assert!(
        said.lines().count() == causes.len() && said.lines().zip(causes).all(|(line, it)| line.contains(it)),
        "{said}"
    );
}

#[test]
#[ignore = "needs pdflatex; ./x test runs it"]
fn under_pdflatex_a_figure_fills_its_line_keeps_a_given_width_and_fits_a_slide() {
    // Beamer itself is large, so the slide is a page of its size that has one of its commands.
    let script = r#"printf 'algorithm logged-total-order\nbroadcast p1 a\nrun\nbroadcast p2 b\nrun\n' >a.txt
        roundtable export a.txt --tikz free.tex; roundtable export a.txt --width 8 --tikz given.tex
        printf %s '\documentclass[a4paper]{article}\usepackage{tikz}\begin{document}
            \def\measure#1{\setbox4\vbox{\input{#1}\setbox0\lastbox\global\setbox1\hbox{\unhbox0}}}
            \def\near#1#2{\ifdim#1>\dimexpr#2-1pt\relax\ifdim#1<\dimexpr#2+1pt\relax\typeout{is near}\fi\fi}
            \measure{free}\near{\wd1}{\linewidth}\measure{given}\near{\wd1}{8cm}
            \textheight=250pt \linewidth=307pt \setbox4\vbox{\input{free}}\ifdim\ht4>200pt\typeout{is too tall}\fi
            \def\beamertemplatenavigationsymbolsempty{}\setbox4\vbox{\input{free}}\ifdim\ht4<200pt\typeout{is low}\fi
            \end{document}' >notes.tex
        pdflatex -halt-on-error -interaction=nonstopmode notes >said 2>&1 || tail said
        grep '^is \|Overfull\|Roundtable Warning' said"#;
    assert_eq!(shell("fit", script), "is near\nis near\nis too tall\nis low\n");
}
