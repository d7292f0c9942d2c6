//! Which listings are the same up to naming and layout.

use roundtable::homework::marking::{Class, Document, Marker, Marks, Source};
use roundtable::listing::{library, signatures, syntax};

const CHALLENGE: &str = include_str!("../../static/challenges/01-let-two-win.txt");
const ORIGINAL: &str = "Algorithm: Mine
Implements: ReliableBroadcast, instance rb.
Uses: BestEffortBroadcast, instance beb; PerfectPointToPointLinks, instance pl.
upon event ⟨ rb, Init ⟩ do
    seen := ∅; sent := ∅
upon event ⟨ rb, Broadcast | m ⟩ do
    sent := sent ∪ {m}
    relay(self, m)
upon event ⟨ beb, Deliver | p, [DATA, s, m] ⟩ do
    if (s, m) ∉ seen then
        seen := seen ∪ {(s, m)}
        trigger ⟨ rb, Deliver | s, m ⟩
        relay(s, m)
procedure relay(s, m) is
    trigger ⟨ beb, Broadcast | [DATA, s, m] ⟩
";
const DISGUISED: &str = "// All my own work.
Implements: ReliableBroadcast, instance top.
Uses:
\tPerfectPointToPointLinks, instance links;
\tBestEffortBroadcast, instance net.

procedure tell(who, what) is trigger <net, broadcast | (NEWS, who, what)>;
procedure unused() is halt

upon event <net, Deliver | q, [NEWS, origin, text]> do
  if ((origin, text) not in got) then  // only once
    got := got union {(origin, text)}; trigger <top, Deliver | origin, text>; tell(origin, text)

upon event <top, Broadcast | x> do mine := mine union {x}; tell(self, x)
upon event <top, Init> do
  mine := {}
  got := {}
";

/// For each text, the indices of the others that are the same.
fn same(assignment: &str, texts: &[&str]) -> Vec<String> {
    let file =
        |(index, text): (usize, &&str)| Source::File(Document { path: index.to_string(), text: Ok((*text).into()) });
    let class = Class::gather(texts.iter().enumerate().map(file).collect()).unwrap();
    let marker = Marker::read(assignment).unwrap();
    let marked: Vec<_> = class.hand_ins.iter().map(|hand_in| marker.mark(hand_in)).collect();
    let marks = Marks::new(&class, &Vec::from_iter(marked.iter().map(Some)), "");
    marks.rows.iter().map(|row| row.same_as.join(" ")).collect()
}

#[test]
fn other_names_comments_spelling_and_order_do_not_hide_a_copy() {
    let in_a_run = format!("listing\n{ORIGINAL}end listing\nbroadcast p2 b\nrun\n");
    assert_eq!(same(CHALLENGE, &[ORIGINAL, DISGUISED, &in_a_run]), ["1 2", "0 2", "0 1"]);
}

#[test]
fn rules_of_one_shape_may_change_places_but_the_two_votes_may_not() {
    let rule = |tag, set| format!("upon event ⟨ beb, Deliver | p, [{tag}] ⟩ do {set} := {set} ∪ {{p}}\n");
    let (yes, no) = (rule("YES", "ayes"), rule("NO", "noes"));
    let listing = |rules: [&str; 2], vote| {
        format!(
            "Implements: NonBlockingAtomicCommit, instance nbac.\nUses: BestEffortBroadcast, instance beb.\n\
             upon event ⟨ nbac, Init ⟩ do ayes := ∅; noes := ∅\n\
             upon event ⟨ nbac, Propose | v ⟩ do trigger ⟨ beb, Broadcast | [YES] ⟩\n{}\
             upon ayes = Π do trigger ⟨ nbac, Decide | {vote} ⟩\n",
            rules.concat()
        )
    };
    let texts = [listing([&yes, &no], "COMMIT"), listing([&no, &yes], "COMMIT"), listing([&yes, &no], "ABORT")];
    assert_eq!(same(CHALLENGE, &texts.each_ref().map(String::as_str)), ["1", "0", ""]);
}

#[test]
fn any_change_in_what_a_listing_does_tells_it_apart() {
    let changes = [
        ("∉ seen", "∈ seen"),
        ("∉ seen", "∉ sent"),
        ("Deliver | s, m", "Deliver | p, m"),
        ("Broadcast | [DATA", "Broadcast | [OTHER"),
        ("        relay(s, m)", "    relay(s, m)"),
        ("beb, Deliver", "pl, Deliver"),
        ("sent := ∅", "sent := {1}"),
        ("sent := ∅", "sent := {2}"),
        ("", ""),
    ];
    let texts = changes.map(|(old, new)| ORIGINAL.replacen(old, new, 1));
    assert!(texts.iter().all(|text| syntax::read(text, &[]).is_ok()));
    assert_eq!(same(CHALLENGE, &texts.each_ref().map(String::as_str)), [""; 9]);
}

#[test]
fn each_of_the_librarys_listings_is_the_same_as_itself_without_comments_and_as_no_other() {
    let shelved: Vec<_> = library::ALL.iter().map(|it| it.text()).collect();
    let mut texts: Vec<&str> = shelved.iter().map(|it| &**it).filter(|it| !it.contains("// without:")).collect();
    texts.sort_unstable();
    texts.dedup();
    let bare = |text: &&str| String::from_iter(text.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]));
    let bare: Vec<String> = texts.iter().map(bare).collect();
    let all = Vec::from_iter(texts.iter().copied().chain(bare.iter().map(String::as_str)));
    let assignment = format!("listing\n{ORIGINAL}end listing\ngoal validity violated\n");
    for (index, same) in same(&assignment, &all).iter().take(texts.len()).enumerate() {
        assert_eq!(*same, (index + texts.len()).to_string(), "{}", texts[index]);
    }
}

#[test]
fn what_everyone_was_given_makes_nobody_a_copy() {
    let skeleton = syntax::skeleton(signatures::named("ReliableBroadcast").unwrap());
    let assignment = format!("listing\n{ORIGINAL}end listing\nbroadcast p1 a\ngoal validity violated\n");
    assert_eq!(same(&assignment, &[&skeleton, &skeleton, ORIGINAL, DISGUISED, &assignment, "", ""]), [""; 7]);
}

#[test]
fn listings_that_cannot_be_read_are_the_same_if_their_words_are() {
    let broken = ORIGINAL.replace("then", "than");
    let retyped = broken.replace("Mine", "Yours").replace(" := ", ":=").replace(" do\n", " do // now\n\n");
    assert_eq!(same(CHALLENGE, &[&broken, &retyped, &broken.replace('∉', "∈")]), ["1", "0", ""]);
}
