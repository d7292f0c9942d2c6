//! What reading yields: the header, variables, safeguards, lone expressions, styles and skeletons.

use roundtable::listing::program::{Does, Form, Slot};
use roundtable::listing::runtime::Interpreter;
use roundtable::listing::syntax::{self, Style};
use roundtable::listing::{Recipe, Stack, library, signatures};
use roundtable::model::{Automaton, Input, ProcessId, Value};

use super::{HEADER, completed, read};

fn names(names: &[std::rc::Rc<str>]) -> String {
    names.join(" ")
}

#[test]
fn the_header_is_read() {
    let listing = read(
        "Algorithm 5.6: Mine, (at last) & done\nImplements: (1, N)-Atomic Register, instance r, with Sender s.\n\
         Uses: Consensus (multiple instances)\nAssumes: majority, Timely links.\nPromises: nothing\n\
         upon event ⟨ r, Write | v ⟩ do trigger ⟨ k.1, Propose | (s, v) ⟩",
    );
    assert_eq!((listing.number.as_deref(), listing.title.as_deref()), (Some("5.6"), Some("Mine, (at last) & done")));
    assert_eq!(listing.implements.signature.unwrap().name, "(1, N)-AtomicRegister");
    assert_eq!(listing.parameters, [("sender".into(), 0)]);
    assert_eq!((&*listing.uses[0].interface.instance, listing.uses[0].is_family), ("k", true));
    assert_eq!(listing.assumes.iter().map(|(name, _)| &**name).collect::<Vec<_>>(), ["majority", "timely-links"]);
    assert_eq!(listing.promises, Some(Vec::new()));
    let listing = read("Algorithm 2-phase commit\nImplements: NonBlockingAtomicCommit");
    assert_eq!((listing.number, listing.title.as_deref()), (None, Some("2-phase commit")));
}

#[test]
fn the_variables_are_what_init_assigns_through_procedures_too() {
    let listing = read(
        "Implements: Consensus\n\
         upon event ⟨ c, Propose | v ⟩ do other := v; VC := other\n\
         upon event ⟨ c, Init ⟩ do\n  (a, b) := (0, zero())\n  forall p ∈ Π do next[p] := 1\n  reset(1)\n\
         procedure reset(n) is n := n + 1; VC := n; reset(n)\n\
         function zero() is scratch := 0; return scratch",
    );
    assert_eq!(names(&listing.variables), "a b next VC");
    assert_eq!(names(&listing.rules[0].body.locals), "v other");
}

#[test]
fn a_safeguard_takes_lines_away_and_leaves_the_others_in_place() {
    let text = completed(
        "upon round = 1 do\n  if TRUE then\n    halt // safeguard: stop\n  round := 2 // without: stop\n  return\n",
    );
    let lines = |without: &[_]| {
        let listing = syntax::read(&text, without).unwrap();
        let statements = &listing.rules[1].body.statements;
        let Does::If { then, .. } = &statements[0].kind else { panic!() };
        assert_eq!(
            (names(&listing.safeguards), listing.source(statements.last().unwrap().span)),
            ("stop".into(), "return")
        );
        (then.iter().chain(&statements[1..]).map(|it| it.span.line).collect::<Vec<_>>(), listing.absent_lines.clone())
    };
    assert_eq!(lines(&[]), (vec![6, 8], vec![7]));
    assert_eq!(lines(&["stop".into()]), (vec![7, 8], vec![6]));
}

#[test]
fn the_library_reads_with_each_safeguard_left_out() {
    for shelved in library::ALL {
        let whole = read(shelved.annotated());
        for safeguard in &whole.safeguards {
            let without = syntax::read(shelved.annotated(), std::slice::from_ref(safeguard)).unwrap();
            assert_ne!(without.absent_lines, whole.absent_lines);
        }
    }
}

#[test]
fn an_expression_sees_the_variables_and_the_given_locals() {
    let (listing, mut locals) = (read(HEADER), vec!["p".into()]);
    let mut form = |text| syntax::expression(text, &listing, &mut locals).map(|expression| expression.form);
    assert!(matches!(form("p"), Ok(Form::Slot(Slot::Local(0)))));
    assert!(matches!(form("correct"), Ok(Form::Slot(Slot::Variable(1)))));
    assert_eq!(form("round + q").unwrap_err().column, 9);
    assert_eq!(form("round round").unwrap_err().column, 7);
    assert!(form("{q | q ∈ correct such that q ≠ p}").is_ok());
    assert_eq!(names(&locals), "p q");
}

#[test]
fn styles_go_by_tokens_even_in_a_broken_text() {
    let text = "Algorithm 1: If and only if\nUses: Consensus, instance c // one\n\
                upon event <crash, p> such that is ∉ ⊥ do ) trigger ⟨ c.r, Propose | [ACK, 2\n";
    let styled = |style| {
        let spans = syntax::styles(text).into_iter().filter(|(_, it)| *it == style);
        spans.map(|(span, _)| &text[span.start as usize..span.end as usize]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(styled(Style::Keyword), "Algorithm Uses instance upon event such that do trigger");
    assert_eq!(styled(Style::Event), "crash Propose");
    assert_eq!(styled(Style::Constant), "⊥ ACK 2");
    assert_eq!(styled(Style::Comment), "// one");
}

#[test]
fn each_skeleton_runs_and_sends_something_for_each_request() {
    for signature in signatures::ALL {
        let text = syntax::skeleton(signature);
        let listing = read(&text);
        assert_eq!((listing.implements.signature, &listing.warnings[..]), (Some(signature), &[][..]));
        let stack = Stack::new(Recipe { listings: vec![text.into()], ..Recipe::default() }).unwrap();
        let mut process = Interpreter::new(ProcessId::FIRST, 3, stack.into());
        process.handle(&Input::Start, None).unwrap();
        for request in signature.requests {
            let input = Input::Request(request.name, vec![Value::Number(7); *request.arity().start()]);
            assert!(!process.handle(&input, None).unwrap().effects.is_empty(), "{}", listing.text);
        }
    }
}

#[test]
fn a_listing_is_told_from_a_scenario() {
    assert!(library::ALL.iter().all(|shelved| syntax::is_listing(shelved.annotated())));
    assert!(syntax::is_listing("\u{FEFF}// listing one\nimplements:\n  Consensus"));
    assert!(syntax::is_listing("Algorithm: Mine\rImplements: Consensus\r"));
    assert!(!syntax::is_listing("algorithm flooding\n# Implements: nothing\nnote upon a time\npropose p1 1"));
    assert!(!syntax::is_listing(&format!("processes 3\nlisting\n{HEADER}end listing")));
}
