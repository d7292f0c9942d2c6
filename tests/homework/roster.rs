//! Rosters as spreadsheets save them and people paste them, and links as mail delivers them.

use roundtable::homework::marking::{Work, roster};
use roundtable::scenario::link::Address;

fn text(number: usize) -> String {
    format!(
        "algorithm flooding\npropose p1 {number}\n# a comment that makes the link long enough to be wrapped twice\nrun\n"
    )
}

fn link(number: usize) -> String {
    format!("https://example.org/{}", Address { text: text(number), step: Some(1), ..Address::default() }.fragment())
}

/// Each row's name, and the number that its link proposes or else what is wrong. `L1` and `L2` stand for links.
fn read(roster: &str) -> Result<Vec<String>, String> {
    let roster = roster::read(&roster.replace("L1", &link(1)).replace("L2", &link(2)))?;
    let told = |entry: &roster::Entry| match entry.work.clone().and_then(|work| work.open()) {
        Ok(address) => format!("{}: {}", entry.name, (1..=2).find(|&it| address.text == text(it)).unwrap()),
        Err(cause) => format!("{}: {cause}", entry.name),
    };
    Ok(roster.entries.iter().map(told).collect())
}

#[test]
fn every_way_to_save_a_roster_gives_the_same_class() {
    for roster in [
        "name,link\nAda Löw,L1\nBo Li,L2\n",
        "Ada Löw,L1\nBo Li,L2",
        "\u{FEFF}Name;Link\r\nAda Löw;L1\r\nBo Li;L2\r\n;\r\n",
        "Name\tURL\rAda Löw\tL1\r\rBo Li\tL2\r",
        "sep=|\nAda Löw|L1\nBo Li|L2\n",
        "\"sep=;\"\n\"Student\";\"Hand-in\"\n\"Ada Löw\";\"L1\"\n\"Bo Li\";\"L2\"\n",
        "Homework 3,,\n,,\nLink,Email,Full name\nL1,a@example.org,Ada Löw\nL2,b@example.org,Bo Li\n",
        "ID,Last name,First name,Online text,Remark\n007,Löw,Ada,L1,\"late; see, below\nthanks\"\n008,Li,Bo,L2,\n",
        "Name;Vorname;Abgabe\nLöw;Ada;L1\nLi;Bo;L2\n",
        "007,Ada,Löw,a@example.org,L1\n008,Bo,Li,b@example.org,L2\n",
        "submitted,Ada Löw,L1\nsubmitted,Bo Li,L2\n",
        "Navn,Lenke\nAda Löw,L1\nBo Li,L2\n",
        "Homework\nAda Löw,L1\nBo Li,L2\n",
        "name, link\n Ada\u{A0}Löw , \"L1\"\n=\"Bo Li\",Here it is: L2. Thanks\n",
        "name,link\nAda Löw,L1\nname,link\nBo Li,L2\n",
        "name,link\nAda, Löw,L1\nBo Li,L2\n",
        "Ada Löw L1\nBo Li: L2\n",
        "L1 Ada Löw\nL2 Bo Li\n",
        "Ada Löw, L1\nBo Li L2\n",
        "```csv\nname,link\nAda Löw,L1\nBo Li,L2\n```\n",
        "Family name,Given name(s),Link\nLöw,Ada,L1\nLi,Bo,L2\n",
        "Student First Name,Student Last Name,Link\nAda,Löw,L1\nBo,Li,L2\n",
        "ID,Name,Your name,Link\n1,,Ada Löw,L1\n2,,Bo Li,L2\n",
        "Username,Your full name,Link\na@example.org,Ada Löw,L1\nb@example.org,Bo Li,L2\n",
        "Name\tLink\tRemark\nAda Löw\tL1\t\"hard one\nBo Li\tL2\tthe \"easy one\n",
        "Name\tLink\tRemark\nAda Löw\tL1\t\"hard one\nBo Li\tL2\t\n",
    ] {
        assert_eq!(read(roster).unwrap(), ["Ada Löw: 1", "Bo Li: 2"], "{roster}");
    }
    for roster in [
        "Löw, Ada;L1\nLi, Bo;L2",
        "\"Löw, Ada\",L1\n\"Li, Bo\",L2",
        "Löw, Ada\tL1\nLi, Bo\tL2",
        "Löw, Ada L1\nLi, Bo L2",
    ] {
        assert_eq!(read(roster).unwrap(), ["Löw, Ada: 1", "Li, Bo: 2"], "{roster}");
    }
    assert_eq!(read("id,link\n007,L1\n008,L2").unwrap(), ["007: 1", "008: 2"]);
    assert_eq!(read("L1\nL2").unwrap(), [": 1", ": 2"]);
}

#[test]
fn a_missing_or_damaged_link_costs_only_its_row() {
    let whole = link(1);
    let (cut, bare) = (&whole[..whole.len() - 9], "https://example.org/");
    let rows = read(&format!("Al,\nBo,{cut}\nCy\nDi,{bare}\nEd,ill\nFa,\"L1\nL2\"\nGu,L2")).unwrap();
    let expected =
        ["Al: there is no link", "Bo: the link is cut off", "Cy: there is no link", "Di: the link holds no run"];
    let expected = expected.into_iter().chain(["Ed: “ill” is no link", "Fa: it holds links to several", "Gu: 2"]);
    assert!(rows.len() == 7 && rows.iter().zip(expected).all(|(row, start)| row.starts_with(start)), "{rows:?}");
}

#[test]
fn a_wrapped_link_is_put_together_wherever_it_was_broken() {
    let whole = link(1);
    for at in whole.find("step=").unwrap() + 5..whole.len() - 1 {
        let (start, rest) = whole.split_at(at);
        let (middle, end) = rest.split_at(rest.len() / 2);
        for roster in
            [format!("Al,{start}\n{middle}\n{end}\nCy\nBo,L2"), format!("Al,\"{start}\n{rest} bye\"\nCy\nBo,L2")]
        {
            assert_eq!(read(&roster).unwrap(), ["Al: 1", "Cy: there is no link", "Bo: 2"], "{roster}");
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause_or_named_in_a_note() {
    for (roster, cause) in [
        ("name,Week 1,Week 2\nAl,L1,L2\nBo,L2,L1", "column “Week 1” and column “Week 2” both hold links"),
        ("name,link\n\nAl,L1\n\"Bo,L2\nCy,L1", "line 4: a quote (\") is never closed"),
        ("name,link,remark\nAl,L1,\"hard\nBo,L2,the \"easy one\nCy,L1,", "line 2: a quote (\") is never closed"),
        ("name,link,remark\nAl,L1,\"hard\nBo,L2,5\"\nCy,L1,", "line 2: a quote (\") is never closed"),
        ("name,link\nAl,Click here", "it holds no link"),
        ("name,link\nL\u{FFFD}w,L1", "line 2: the name “L\u{FFFD}w” is not in UTF-8"),
        ("row,name,solved,same_as,counterexample\n1,Al,false,,L1", "it is a table of marks"),
    ] {
        assert!(read(roster).unwrap_err().contains(cause), "{roster}: {:?}", read(roster));
    }
    let notes = roster::read(&format!("Hold,Navn,Lenke\n7,Al,{}", link(1))).unwrap().notes;
    assert!(notes[0] == "line 1 was taken for the header" && notes[1].contains("from column “Navn”"), "{notes:?}");
}

#[test]
fn a_file_may_wrap_its_link_and_a_listing_may_cite_one() {
    let whole = link(1);
    let (escaped, filtered) =
        (whole.replace('&', "&amp;"), whole.replace('#', "%23").replace('=', "%3D").replace('&', "%26"));
    for file in [
        format!("{whole}\n"),
        format!("Dear all,\n> {}\n> {}\nBest wishes", &whole[..60], &whole[60..]),
        format!("<html><body><p><a href=\"{escaped}\">{}…</a></p></body></html>", &escaped[..50]),
        format!("[InternetShortcut]\r\nURL={whole}\r\n"),
        format!("https://filter.example.org/?url={filtered}&data=05"),
        format!("#scenario={}", text(1).replace(' ', "%20").replace('\n', "%0A").replace('#', "%23")),
    ] {
        assert!(!roster::is_roster(&file), "{file}");
        assert_eq!(Work::of(file.clone()).unwrap().open().map(|it| it.text), Ok(text(1)), "{file}");
    }
    for file in [
        format!("Implements: Consensus // as in {whole}"),
        format!("algorithm flooding\nsay See {whole}\nsay Or {whole}"),
    ] {
        assert!(!roster::is_roster(&file));
        assert_eq!(Work::of(file.clone()), Ok(Work::Text(file)));
    }
}

#[test]
fn no_scraps_of_a_roster_make_the_reader_panic() {
    let scraps = ["L1", "name", "Bö", ",", ";", "\t", "\"", "\n", "\r", " ", "#z=", "%23z%3", "sep=", "=", "é", "link"];
    let mut seed = 1_u64;
    let mut scrap = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        scraps[(seed >> 33) as usize % scraps.len()]
    };
    let accepted = (0..2_000).filter(|case| read(&String::from_iter((0..case % 14).map(|_| scrap()))).is_ok());
    assert!(accepted.count() > 500);
}
