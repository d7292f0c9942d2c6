//! Claims about the inside of one process: whom it suspects, and what a variable of one of its listings holds.
//!
//! A variable is kept by name, so that a claim means the same under an edited listing.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use super::layers;
use super::parser::quote;
use super::written::Written;
use crate::listing::Stack;
use crate::listing::runtime::{Interpreter, index};
use crate::model::{Address, MAX_PROCESSES, Process, ProcessId, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// Whether it suspects this process.
    Suspects(ProcessId, bool),
    /// Whether the variable has this value.
    Has(Rc<Variable>, Written, bool),
    /// The variable's module has not been started, or the variable has no such cell.
    Lacks(Rc<Variable>),
}

/// As `val`, `rb.delivered`, `c.1.decision` or `from[p1]`.
#[derive(Debug, PartialEq, Eq)]
pub struct Variable {
    text: String,
    /// Empty for the topmost layer that has such a variable.
    layer: String,
    /// Which member of each family that the layer lies in.
    keys: Vec<Value>,
    name: String,
    cells: Vec<Value>,
}

impl Fact {
    /// The same claim, corrected to what is true of a process that is up and runs listings.
    pub fn actual(&self, process: &Process) -> Self {
        match self {
            &Self::Suspects(target, _) => Self::Suspects(target, process.suspected().contains(target)),
            Self::Has(variable, ..) | Self::Lacks(variable) => match (variable.value_in(process), self) {
                (None, _) => Self::Lacks(variable.clone()),
                (Some(value), Self::Has(_, written, is_so)) if written.is(&value) == *is_so => self.clone(),
                (Some(value), _) => Self::Has(variable.clone(), Written::of(&value), true),
            },
        }
    }

    pub fn is_true_of(&self, process: &Process) -> bool {
        match self {
            Self::Has(variable, written, is_so) => {
                variable.value_in(process).is_some_and(|it| written.is(&it) == *is_so)
            }
            Self::Suspects(..) | Self::Lacks(_) => self.actual(process) == *self,
        }
    }

    /// Reads what follows `has`. Without a stack, any name may be a variable's.
    pub(super) fn about_a_variable(text: &str, stack: Option<&Stack>) -> Result<Self, String> {
        let Some((name, value)) = text.split_once(['=', '≠']) else {
            let name =
                text.strip_prefix("no ").ok_or("`has` takes a variable and its value, as in `p2 has val = 5`")?;
            return Ok(Self::Lacks(Variable::parse(name, stack)?));
        };
        let is_so = text[name.len()..].starts_with('=') && !name.ends_with('!');
        let variable = Variable::parse(name.strip_suffix('!').unwrap_or(name), stack)?;
        Ok(Self::Has(variable, Written::parse(value)?, is_so))
    }
}

impl Display for Fact {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Suspects(target, true) => write!(f, "suspects {target}"),
            Self::Suspects(target, false) => write!(f, "does not suspect {target}"),
            Self::Has(variable, value, is_so) => {
                write!(f, "has {} {} {value}", variable.text, if *is_so { "=" } else { "≠" })
            }
            Self::Lacks(variable) => write!(f, "has no {}", variable.text),
        }
    }
}

impl Variable {
    fn parse(typed: &str, stack: Option<&Stack>) -> Result<Rc<Self>, String> {
        let text = typed.replace(' ', "");
        let mut parts = text.split('[');
        let path = parts.next().unwrap_or("");
        let (place, name) = path.rsplit_once('.').unwrap_or(("", path));
        let (mut layer, mut keys, mut cells) = (String::new(), Vec::new(), Vec::new());
        for part in place.split('.') {
            match key(part) {
                Value::Word(_) => layer += &format!("{}{part}", if layer.is_empty() { "" } else { "." }),
                key => keys.push(key),
            }
        }
        for part in parts {
            cells.push(key(part.strip_suffix(']').ok_or("a cell is written as in `from[p1]`")?));
        }
        let variable = Self { name: name.into(), text, layer, keys, cells };
        match stack.map(|stack| variable.place_in(stack)) {
            _ if variable.name.is_empty() => Err("the variable is missing, as in `p2 has val = 5`".into()),
            Some(Err(cause)) => Err(cause),
            Some(Ok(_)) | None => Ok(variable.into()),
        }
    }

    /// Its layer, and its place among that listing's variables.
    fn place_in(&self, stack: &Stack) -> Result<(u8, usize), String> {
        let listing = |layer: u8| &stack.layers[usize::from(layer)].listing;
        let all = 0..stack.layers.len() as u8;
        let among = if self.layer.is_empty() { all.clone().collect() } else { layers::find(stack, &self.layer) };
        if among.is_empty() {
            let names: Vec<String> = all.map(|layer| layers::name(stack, layer)).collect();
            return Err(format!(
                "this stack has no layer {}; the choices are {}",
                quote(&self.layer),
                names.join(", ")
            ));
        }
        let Some((layer, place)) = among.iter().find_map(|&it| Some((it, listing(it).variable(&self.name)?))) else {
            let typed: String = self.name.chars().take(64).collect();
            let names = among.iter().flat_map(|&layer| &listing(layer).variables);
            let nearest = names.min_by_key(|name| strsim::osa_distance(name, &typed));
            let guess = nearest.map_or(String::new(), |name| format!("; did you mean `{name}`?"));
            return Err(format!("unknown variable {}{guess}", quote(&self.name)));
        };
        match stack.families_of(layer) {
            families if families == self.keys.len() => Ok((layer, place)),
            families => {
                let example = format!("{}.{}{}", layers::name(stack, layer), "1.".repeat(families), self.name);
                let need = if families == 0 { "has only one instance" } else { "needs its instance named" };
                Err(format!("{} {need}: write it as in `{example}`", quote(&self.name)))
            }
        }
    }

    fn value_in(&self, process: &Process) -> Option<Value> {
        let process: &Interpreter = process.inside()?;
        let (layer, place) = self.place_in(process.stack()).ok()?;
        let mut value = process.scope(&Address { layer, keys: self.keys.clone() })?.variables.get(place)?.clone();
        for cell in &self.cells {
            value = index(&value, cell).ok()?.clone();
        }
        Some(value)
    }
}

/// What names a member of a family or a cell of a table.
fn key(typed: &str) -> Value {
    match (typed.parse(), typed.strip_prefix('p').map(str::parse)) {
        (Ok(number), _) => Value::Number(number),
        (_, Some(Ok(rank @ 1..=MAX_PROCESSES))) => Value::Process(ProcessId::at(usize::from(rank) - 1)),
        _ => Value::word(typed),
    }
}
