//! A module's variables as text, and what a step did to them. A large one is cut short without being gone through.

use super::Reader;
use crate::listing::runtime::Scope;
use crate::model::{Table, Value};
use crate::scene::palette::{as_entry, is_tuple, tag};
use crate::scene::text::{Rich, and, first_few, plain};

const MOST_MEMBERS: usize = 12;
/// How many cells of a large table get a row, counted from its end.
const MOST_ROWS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marked {
    pub name: String,
    /// A set's members, or a single value. Each comes with whether the last step put it there.
    pub items: Vec<(Rich, bool)>,
    pub is_set: bool,
    /// Whether the last step took a member away.
    pub shrank: bool,
}

/// A variable, or a cell of one, with what it held before.
struct Row<'a> {
    name: String,
    now: &'a Value,
    before: Option<&'a Value>,
    has_proposals: bool,
}

impl Reader<'_> {
    pub fn marked(self, now: &Scope, before: &Scope) -> Vec<Marked> {
        let mark = |row: Row| {
            let (items, is_set) = self.items(row.now, row.has_proposals);
            let earlier = row.before.map_or(Vec::new(), |before| self.items(before, row.has_proposals).0);
            let shrank = is_set && items.len() < earlier.len();
            let items = items.into_iter().map(|item| (item.clone(), !earlier.contains(&item))).collect();
            Marked { name: row.name, items, is_set, shrank }
        };
        self.rows(now, before).into_iter().map(mark).collect()
    }

    /// As clauses: "adds p2 to receivedfrom[1]".
    pub(super) fn changes(self, now: &Scope, before: &Scope) -> Vec<Rich> {
        let change = |Row { name, now, before, has_proposals }: Row| {
            let ((items, is_set), (earlier, _)) = (self.items(now, has_proposals), self.items(before?, has_proposals));
            let lacking = |ours: &[Rich], theirs: &[Rich]| -> Vec<Rich> {
                ours.iter().filter(|item| !theirs.contains(item)).cloned().collect()
            };
            let (come, gone) = (lacking(&items, &earlier), lacking(&earlier, &items));
            Some(match now {
                _ if items == earlier => return None,
                _ if items.len().max(earlier.len()) > MOST_MEMBERS => format!("updates {name}"),
                _ if is_set && gone.is_empty() => format!("adds {} to {name}", and(&come)),
                Value::Set(_) if come.is_empty() => format!("removes {} from {name}", and(&gone)),
                _ => format!("sets {name} to {}", self.palette.written(now, has_proposals)),
            })
        };
        self.rows(now, before).into_iter().filter_map(change).collect()
    }

    fn rows<'s>(self, now: &'s Scope, before: &'s Scope) -> Vec<Row<'s>> {
        let (layer, mut rows) = (now.module.layer, Vec::new());
        for (index, (name, value)) in self.wording.listing(layer).variables.iter().zip(&now.variables).enumerate() {
            let has_proposals = !self.wording.sheet(layer).outline.counts[index];
            let before = before.variables.get(index);
            let Some(table) =
                as_table(value).filter(|table| !table.cells.is_empty() && self.palette.vector(value).is_none())
            else {
                rows.push(Row { name: name.to_string(), now: value, before, has_proposals });
                continue;
            };
            // A table with a cell for each process shows all of them.
            let most =
                if table.cells.len() <= usize::from(self.wording.setup.processes) { usize::MAX } else { MOST_ROWS };
            let start = rows.len();
            for (key, now) in table.cells.iter().rev().take(most) {
                let name = format!("{name}[{}]", plain(&self.palette.written(key, false)));
                rows.insert(
                    start,
                    Row { name, now, before: before.and_then(as_table).map(|it| it.get(key)), has_proposals },
                );
            }
            if table.cells.len() > most {
                rows[start].name = format!("… {}", rows[start].name);
            }
        }
        rows
    }

    /// With whether they are the members of a set.
    fn items(self, value: &Value, has_proposals: bool) -> (Vec<Rich>, bool) {
        let written = |value| self.palette.written(value, has_proposals);
        match value {
            Value::Set(members) => (first_few(&mut members.keys().map(written), members.len(), MOST_MEMBERS), true),
            // A list grows at its end.
            Value::Sequence(items) if !is_tuple(items) && tag(value).is_none() && as_entry(value).is_none() => {
                let skipped = items.len().saturating_sub(MOST_MEMBERS);
                let latest: Vec<Rich> = (skipped..items.len()).filter_map(|at| items.get(at)).map(written).collect();
                (vec![format!("[{}{}]", if skipped > 0 { "… " } else { "" }, latest.join(", "))], false)
            }
            _ => (vec![written(value)], false),
        }
    }
}

fn as_table(value: &Value) -> Option<&Table> {
    if let Value::Table(table) = value { Some(table) } else { None }
}
