//! Which lines of one text differ from another's.

/// Two stretches that differ are matched line by line only if their lengths multiply to no more than this.
const MOST_PAIRS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Same,
    Changed,
    Added,
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub change: Change,
    /// Its place in each text, counted from 0.
    pub old: Option<usize>,
    pub new: Option<usize>,
}

/// Every line of both texts, in reading order. Spaces at the end of a line or of a text do not count.
pub fn lines(old: &str, new: &str) -> Vec<Line> {
    let [old, new]: [Vec<&str>; 2] = [old, new].map(|text| text.trim_end().lines().map(str::trim_end).collect());
    let (mut all, mut next) = (Vec::new(), (0, 0));
    for (i, j) in common(&old, &new).into_iter().chain([(old.len(), new.len())]) {
        while next != (i, j) {
            let (gone, come) = (next.0 < i, next.1 < j);
            let change = match (gone, come) {
                (true, true) if old[next.0] == new[next.1] => Change::Same,
                (true, true) => Change::Changed,
                (true, false) => Change::Removed,
                (false, _) => Change::Added,
            };
            all.push(Line { change, old: gone.then_some(next.0), new: come.then_some(next.1) });
            next = (next.0 + usize::from(gone), next.1 + usize::from(come));
        }
        all.push(Line { change: Change::Same, old: Some(i), new: Some(j) });
        next = (i + 1, j + 1);
    }
    // The last pair only stood for the two ends.
    all.pop();
    all
}

/// The places of as many lines as both have in the same order.
fn common(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (ours, theirs) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut pairs: Vec<_> = (0..start).map(|at| (at, at)).collect();
    if ours.len().saturating_mul(theirs.len()) <= MOST_PAIRS {
        let at = |i: usize, j: usize| i * (theirs.len() + 1) + j;
        let mut longest = vec![0_u16; at(ours.len() + 1, 0)];
        for i in (0..ours.len()).rev() {
            for j in (0..theirs.len()).rev() {
                longest[at(i, j)] = if ours[i] == theirs[j] {
                    longest[at(i + 1, j + 1)] + 1
                } else {
                    longest[at(i + 1, j)].max(longest[at(i, j + 1)])
                };
            }
        }
        let (mut i, mut j) = (0, 0);
        while i < ours.len() && j < theirs.len() {
            if ours[i] == theirs[j] {
                pairs.push((start + i, start + j));
                (i, j) = (i + 1, j + 1);
            } else if longest[at(i + 1, j)] >= longest[at(i, j + 1)] {
                i += 1;
            } else {
                j += 1;
            }
        }
    }
    pairs.extend((0..end).map(|at| (old.len() - end + at, new.len() - end + at)));
    pairs
}
