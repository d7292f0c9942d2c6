//! Names and links, as a spreadsheet saves them or a person pastes them.
//!
//! Whatever could be read in two ways is either refused with its cause, or read in one way that a note names.

use super::work::{self, Work, around_link, has_link};
use crate::scene::text::{and, clipped, one_line};

/// In order of preference: a name may well hold a comma, and hardly ever a tab.
const DELIMITERS: [char; 3] = ['\t', ';', ','];
/// The most lines that one link is put together from.
const MOST_WRAPPED: usize = 200;
/// Names are looked for in the first so many.
const MOST_COLUMNS: usize = 100;

// Headings, by their letters and digits in lower case.
const FULL_NAME: &str = "fullname studentname student yourname participant vollständigername nomcomplet nombrecompleto";
const NAME: &str = "name names naam";
const FIRST_NAME: &str = "firstname first givenname forename vorname prénom prenom voornaam nombre nome";
const LAST_NAME: &str =
    "lastname last surname familyname nachname familienname nom achternaam apellido apellidos cognome";
const IDENTIFIER: &str = "id studentid studentnumber idnumber matrikelnummer username login email emailaddress";
const LINK: &str = "link links url handin submission answer solution onlinetext abgabe lien enlace";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub line: usize,
    /// Empty if the row has none.
    pub name: String,
    pub work: Result<Work, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    pub entries: Vec<Entry>,
    /// What was guessed.
    pub notes: Vec<String>,
}

/// One that is not blank.
struct Row {
    line: usize,
    cells: Vec<String>,
    /// Whether a stray quote has drawn the next lines into it.
    runs_on: bool,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    fn links(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| has_link(&self.cells[column]))
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// The column that has one of these headings, the earlier ones first.
    fn headed(&self, headings: &str) -> Option<usize> {
        let keys: Vec<String> = self.cells.iter().map(|cell| key(cell)).collect();
        headings.split(' ').find_map(|heading| keys.iter().position(|key| key == heading))
    }

    /// This header without the headings that have nothing beneath them, as a form leaves Name for those not signed in.
    fn over(&self, rows: &[Self]) -> Self {
        let is_used = |column| rows.iter().any(|row| !row.cell(column).is_empty());
        let heading = |column| if is_used(column) { self.cell(column).into() } else { String::new() };
        Self { cells: (0..self.cells.len().min(MOST_COLUMNS)).map(heading).collect(), ..*self }
    }

    /// The columns that make up a name, if this is a header.
    fn name_columns(&self) -> Option<Vec<usize>> {
        let [full, name, first, last] = [FULL_NAME, NAME, FIRST_NAME, LAST_NAME].map(|headings| self.headed(headings));
        // As in "Given name(s)" and "Student last name".
        let within = |headings: &str| {
            let has = |cell: &String| headings.split(' ').any(|it| it.ends_with("name") && key(cell).contains(it));
            self.cells.iter().position(has).filter(|_| name.or(full).is_none())
        };
        let (first, last) = (first.or_else(|| within(FIRST_NAME)), last.or_else(|| within(LAST_NAME)));
        Some(match (first.or(name.filter(|_| last.is_some())), last.or(name)) {
            (Some(first), Some(last)) if first != last => vec![first, last],
            _ => vec![name.or(full).or(last).or(first)?],
        })
    }

    fn is_header(&self) -> bool {
        self.name_columns().is_some() || self.headed(LINK).or(self.headed(IDENTIFIER)).is_some()
    }
}

fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a text whose file name does not tell is a roster, and not one hand-in with a few words around it.
pub fn is_roster(text: &str) -> bool {
    let is_markup = text.trim_start().starts_with(['<', '[']);
    let lines = || text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with("//"));
    let has_header = || table(text).first().is_some_and(|row| row.cells.len() > 1 && row.is_header());
    let named = lines().filter_map(around_link).filter(|(before, after)| !(before.is_empty() && after.is_empty()));
    let links = lines().filter(|line| has_link(line)).count();
    let is_a_link =
        || matches!(Work::of(text.into()), Ok(Work::Link(_))) || text.len() > crate::scenario::limits::TEXT_BYTES;
    links > 0 && !is_markup && (named.count() > 1 || links > 2 || has_header()) && is_a_link()
}

pub fn read(text: &str) -> Result<Roster, String> {
    let mut rows = table(text);
    if let Some(row) = rows.iter().find(|row| row.runs_on) {
        return Err(format!(
            "line {}: a quote (\") is never closed, so the rows after it cannot be told apart",
            row.line
        ));
    }
    join_wrapped(&mut rows);
    let first = rows.iter().position(|row| row.links().next().is_some()).ok_or(
        "it holds no link to a run. A spreadsheet saves only the words of a hyperlink, so each cell must hold the link itself",
    )?;
    let (link, mut notes) = (link_column(&rows, first)?, Vec::new());
    let is_known = |row: &Row| row.is_header() && (row.filled().count() > 1 || rows[first].filled().count() == 1);
    let is_unknown = |row: &Row| row.filled().count() > 1 && is_wordy(row.cell(link));
    let place = rows[..first].iter().position(is_known).or_else(|| {
        let place = rows[..first].iter().position(is_unknown)?;
        notes.push(format!("line {} was taken for the header", rows[place].line));
        Some(place)
    });
    let (header, mut rows) = place.map_or((None, &rows[..]), |place| (Some(&rows[place]), &rows[place + 1..]));
    if header.is_some_and(|header| header.headed("sameas").is_some()) {
        return Err("it is a table of marks, whose links are counterexamples and no hand-ins".into());
    }
    // Without a header, a title is told from a student who has no link only by having no other cell.
    while header.is_none()
        && rows[0].cells.len() == 1
        && rows[1..].iter().all(|row| row.cells.len() > 1)
        && rows[0].links().next().is_none()
    {
        notes.push(format!("line {} was taken for a title", rows[0].line));
        rows = &rows[1..];
    }
    let names = header.and_then(|it| it.over(rows).name_columns());
    let names = names.unwrap_or_else(|| guess_names(header, rows, link, &mut notes));
    let is_repeated = |row: &&Row| header.is_some_and(|header| header.cells == row.cells);
    let entries: Vec<Entry> = rows.iter().filter(|row| !is_repeated(row)).map(|row| entry(row, &names, link)).collect();
    if let Some(Entry { line, name, .. }) =
        entries.iter().find(|entry| entry.name.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(format!(
            "line {line}: the name “{name}” is not in UTF-8 or UTF-16. Save the roster as “CSV UTF-8”"
        ));
    }
    Ok(Roster { entries, notes })
}

/// Split at the delimiter that a `sep=` line names, or else at the one that leaves most links in a cell of their own.
fn table(text: &str) -> Vec<Row> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    if let Some(&delimiter) = first.trim_start_matches('"').strip_prefix("sep=").and_then(|it| it.as_bytes().first())
        && delimiter.is_ascii()
    {
        return split(&format!("\n{rest}"), delimiter);
    }
    let is_alone = |cell: &String| around_link(cell.trim()).is_some_and(|(before, _)| before.is_empty());
    let fit = |rows: &Vec<Row>| {
        let wide = || rows.iter().filter(|row| row.cells.len() > 1);
        (wide().any(Row::is_header), wide().filter(|row| row.cells.iter().any(is_alone)).count())
    };
    let tables = DELIMITERS.iter().rev().map(|&delimiter| split(&text, delimiter as u8));
    tables.max_by_key(fit).unwrap_or_default()
}

/// Some spreadsheets never quote between tabs, so there a quote may be just a character.
fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let rows = split_with(text, delimiter, true);
    if delimiter == b'\t' && rows.iter().any(|row| row.runs_on) { split_with(text, delimiter, false) } else { rows }
}

/// Whether a cell of several lines is not quoted as it should be, or holds what looks like another student's row.
fn runs_on(raw: &str, record: &csv::StringRecord, delimiter: char) -> bool {
    let links = record.iter().filter(|cell| cell.lines().next().is_some_and(has_link)).count();
    record.iter().filter(|cell| cell.trim_end().contains('\n')).any(|cell| {
        let is_a_row = |line: &str| around_link(line).is_some_and(|(before, _)| before.ends_with(delimiter));
        !raw.contains(&format!("\"{}\"", cell.replace('"', "\"\""))) || links > 0 && cell.lines().skip(1).any(is_a_row)
    })
}

fn split_with(text: &str, delimiter: u8, has_quotes: bool) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).quoting(has_quotes).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    while let start = reader.position().clone()
        && reader.read_record(&mut record).unwrap_or(false)
    {
        let raw = text.get(start.byte() as usize..reader.position().byte() as usize).unwrap_or_default();
        let row = Row {
            line: start.line() as usize + raw.bytes().take_while(|&byte| byte == b'\n').count(),
            cells: record.iter().map(unquoted).collect(),
            runs_on: runs_on(raw, &record, char::from(delimiter)),
        };
        // A list that was pasted from a chat may stand in a code fence.
        if row.filled().next().is_some_and(|first| !first.starts_with("```") || row.cells.len() > 1) {
            rows.push(row);
        }
    }
    rows
}

/// Without what keeps a cell as text in a spreadsheet, and without quotes that a space has hidden from the reader.
fn unquoted(cell: &str) -> String {
    let inside = cell.strip_prefix(['=', ' ']).and_then(|it| it.trim().strip_prefix('"')?.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(cell).into()
}

/// Gives a link back the lines that a mail program has broken off it. Its checksum says how many those are.
fn join_wrapped(rows: &mut Vec<Row>) {
    let is_a_piece = |row: &&Row| row.filled().count() == 1 && row.filled().all(|it| it.chars().all(work::is_packed));
    let mut pieces = vec![false; rows.len()];
    for index in 0..rows.len() {
        let (row, below) = rows[index..].split_first_mut().expect("the index is in range");
        let Some(cell) = row.cells.iter_mut().rfind(|cell| !cell.trim().is_empty()).filter(|it| has_link(it)) else {
            continue;
        };
        let next: Vec<&str> = below.iter().take(MOST_WRAPPED).take_while(is_a_piece).flat_map(Row::filled).collect();
        let joined = |count: usize| cell.trim().to_owned() + &next[..count].concat();
        let is_cut = |&count: &usize| Work::Link(joined(count)).open().is_err();
        let needed = if next.is_empty() { 0 } else { Vec::from_iter(0..=next.len()).partition_point(is_cut) };
        if (1..=next.len()).contains(&needed) {
            *cell = joined(needed);
            pieces[index + 1..=index + needed].fill(true);
        }
    }
    let mut pieces = pieces.into_iter();
    rows.retain(|_| pieces.next() == Some(false));
}

/// The column with the most links. `first` is the first row that has any.
fn link_column(rows: &[Row], first: usize) -> Result<usize, String> {
    let mut counts = vec![0; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    rows.iter().flat_map(Row::links).for_each(|column| counts[column] += 1);
    let column = (0..counts.len()).rev().max_by_key(|&column| counts[column]).unwrap_or(0);
    let other =
        |row: &Row| row.links().find(|&other| has_link(row.cell(column)) && row.cell(other) != row.cell(column));
    let others: Vec<usize> = rows.iter().filter_map(other).collect();
    if 2 * others.len() <= counts[column] {
        return Ok(column);
    }
    let header = rows[..first].iter().rfind(|row| row.is_header());
    let both = [column.min(others[0]), column.max(others[0])].map(|column| called(header, column));
    Err(format!("{} both hold links. Keep only the one for this assignment", and(&both)))
}

fn called(header: Option<&Row>, column: usize) -> String {
    match header.map(|header| header.cell(column)).filter(|heading| !heading.is_empty()) {
        Some(heading) => format!("column “{}”", clipped(&one_line(heading), 40)),
        None => format!("column {}", column + 1),
    }
}

/// Whether it could be a name, and is no number, date or address.
fn is_wordy(cell: &str) -> bool {
    cell.contains(char::is_alphabetic) && !cell.contains(|c: char| c.is_ascii_digit() || matches!(c, '@' | '/'))
}

/// The first column of words, with the next if that has words too that tell the rows apart. Else any that is filled.
fn guess_names(header: Option<&Row>, rows: &[Row], link: usize, notes: &mut Vec<String>) -> Vec<usize> {
    let mostly = |column: usize, test: &dyn Fn(&str) -> bool| {
        column != link && 2 * rows.iter().filter(|row| test(row.cell(column))).count() >= rows.len()
    };
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(MOST_COLUMNS);
    let filled: Vec<usize> = (0..width).filter(|&it| mostly(it, &|cell| !cell.is_empty() && !has_link(cell))).collect();
    let is_varied = |column| rows.len() == 1 || rows.iter().any(|row| row.cell(column) != rows[0].cell(column));
    let named = header.and_then(|header| {
        filled.iter().copied().find(|&it| key(header.cell(it)).replace("username", "").contains("name"))
    });
    let names = match filled.iter().copied().find(|&it| mostly(it, &is_wordy) && is_varied(it)) {
        _ if named.is_some() => Vec::from_iter(named),
        Some(first)
            if mostly(first, &|cell| !cell.contains(' ')) && mostly(first + 1, &is_wordy) && is_varied(first + 1) =>
        {
            vec![first, first + 1]
        }
        first => Vec::from_iter(first.or(header.and_then(|it| it.headed(IDENTIFIER))).or(filled.first().copied())),
    };
    if filled.len() > 1 {
        let columns: Vec<String> = names.iter().map(|&column| called(header, column)).collect();
        notes.push(format!("the names were taken from {}. To choose another, head it “Name”", and(&columns)));
    }
    names
}

fn entry(row: &Row, names: &[usize], link: usize) -> Entry {
    let found = Some(link).filter(|&link| has_link(row.cell(link))).or_else(|| row.links().next());
    let columns: Vec<usize> = match (names, found) {
        // A delimiter in a name that is not quoted pushes the link along.
        (&[name], Some(found)) if name + 1 == link && found > link => (name..found).collect(),
        ([], Some(found)) => (0..found).collect(),
        _ => names.iter().copied().filter(|&column| Some(column) != found).collect(),
    };
    let mut name = columns.iter().map(|&column| row.cell(column)).collect::<Vec<_>>().join(" ");
    if name.trim().is_empty() {
        let (before, after) = found.map_or((if names.is_empty() { row.cell(0) } else { "" }, ""), |found| {
            around_link(row.cell(found)).unwrap_or_default()
        });
        let words = if before.is_empty() && !after.contains('\n') { after } else { before };
        name = words.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | ':')).into();
    }
    let work = match (found, row.cell(link)) {
        (Some(found), _) => Ok(Work::Link(row.cell(found).into())),
        (None, cell) if cell.contains("://") => Err(work::NO_RUN.into()),
        (None, cell) if cell.is_empty() || cell == name => Err("there is no link".into()),
        (None, cell) => Work::of(cell.into())
            .ok()
            .filter(|work| cell.contains('\n') && work.is_likely())
            .ok_or_else(|| format!("“{}” is no link", clipped(&one_line(cell), 40))),
    };
    Entry { line: row.line, name: super::tidy_name(&name), work }
}
