//! A table as CSV that a spreadsheet shows as it was written: no cell is run as a formula, or turned into a number.

const MONTHS: &str = "january february march april may june july august september october november december";
/// A spreadsheet shows a longer number rounded.
const MOST_DIGITS: usize = 11;

pub fn write(rows: &[Vec<String>]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell))).expect("the rows are equally long");
    }
    let text = String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned();
    // Without the mark, Excel reads the file in the system's own encoding.
    if text.is_ascii() { text } else { format!("\u{FEFF}{text}") }
}

/// Puts an apostrophe before whatever would not stay text.
fn as_text(cell: &str) -> String {
    // Where a semicolon is the usual delimiter, a cell begins after each one.
    let pieces = cell.split(';').map(|piece| match piece.trim_start_matches([' ', '"']) {
        rest if rest.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) => {
            let spaces = piece.len() - piece.trim_start().len();
            format!("{}'{}", &piece[..spaces], &piece[spaces..])
        }
        _ => piece.into(),
    });
    let guarded = pieces.collect::<Vec<_>>().join(";");
    if guarded == cell && would_change(cell) { format!("'{cell}") } else { guarded }
}

/// Whether it would be read as a number, a date or a time, and then shown in another way.
fn would_change(cell: &str) -> bool {
    let is_plain = cell.bytes().all(|c| c.is_ascii_digit()) && cell.len() <= MOST_DIGITS && !cell.starts_with('0');
    let lower = cell.to_lowercase();
    let is_part_of_a_number = |word: &str| {
        matches!(word, "" | "e" | "t" | "am" | "pm")
            || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word))
    };
    !is_plain
        && cell.contains(|c: char| c.is_ascii_digit())
        && lower.split(|c: char| !c.is_alphabetic()).all(is_part_of_a_number)
}
