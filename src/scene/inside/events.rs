//! The events of one step that pass from box to box, in order, and in few words.

use crate::listing::Below;
use crate::listing::program::{Does, Port};
use crate::listing::runtime::Event;
use crate::model::{Address, Effect, ProcessId, Value, Write};
use crate::scene::disk;
use crate::scene::palette::{spelled, tag};
use crate::scene::text::{Rich, first_few};
use crate::scene::wording::outline::{bodies, statements};
use crate::scene::wording::{Crossing, Firing, Reader, Trace};
use crate::sim::Step;

/// With more events than this, those of one name between the same two layers are told as one.
const MOST_APART: usize = 12;
const MOST_VALUES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Up,
    Down,
    /// Down, to the disk.
    Store,
}

#[derive(Clone, Debug)]
pub(super) struct Hop {
    /// `None` for the application.
    pub upper: Option<Address>,
    /// `None` for the links, the detector and the disk.
    pub lower: Option<Address>,
    pub way: Way,
    pub name: String,
    /// One for each event that it stands for.
    values: Vec<Rich>,
    /// "from p1", "to all" or "held".
    pub tail: String,
    /// Whether it stands for events of several members of a family.
    pub is_pooled: bool,
}

impl Hop {
    pub fn value(&self) -> Rich {
        match &self.values[..] {
            [only] => only.clone(),
            [first, ..] if self.values.len() > MOST_VALUES || self.values.iter().all(|it| it == first) => {
                format!("×{}", self.values.len())
            }
            all => all.join(", "),
        }
    }

    /// All but its name, in two parts between which a line may end. A record's kind is the first.
    pub fn rest(&self) -> [Rich; 2] {
        let value = self.value();
        match value.split_once(' ').filter(|_| self.way == Way::Store && self.values.len() == 1) {
            Some((kind, stored)) => [kind.into(), stored.into()],
            None => [value, self.tail.clone()],
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let layers = |hop: &Self| [&hop.upper, &hop.lower].map(|end| end.as_ref().map(|module| module.layer));
        (layers(self), self.way, &self.name) == (layers(other), other.way, &other.name)
    }

    fn absorb(&mut self, mut other: Self) {
        self.is_pooled |= (&self.upper, &self.lower) != (&other.upper, &other.lower);
        self.values.append(&mut other.values);
        if self.tail != other.tail {
            self.tail.clear();
        }
    }
}

/// Up to where a crash cut the step short. A process's messages to itself are left out, as they are on the stage.
pub(super) fn of(trace: &Trace, step: &Step, me: ProcessId, reader: Reader) -> Vec<Hop> {
    let (mut hops, mut effects) = (Vec::<Hop>::new(), 0);
    for crossing in &trace.crossings {
        let hop = match crossing {
            Crossing::Effect(..) if effects == step.effects.len() => break,
            Crossing::Effect(module, effect) => {
                effects += 1;
                outgoing(module, effect, reader)
            }
            Crossing::Taken(module, event) if is_routine(trace, module, event, reader) && !hops.is_empty() => None,
            Crossing::Taken(module, event) => incoming(module, event, hops.is_empty(), me, reader),
            Crossing::Refused(module, event, is_held) => {
                let hop = incoming(module, event, true, me, reader).filter(|_| *is_held || hops.is_empty());
                let fate = if *is_held { "(held)" } else { "(ignored)" };
                hop.map(|hop| Hop { tail: format!("{} {fate}", hop.tail).trim_start().into(), ..hop })
            }
        };
        match (hops.last_mut(), hop) {
            (Some(last), Some(hop)) if last.is_like(&hop) && (&last.upper, &last.lower) == (&hop.upper, &hop.lower) => {
                match hop.tail.strip_prefix("to ").filter(|_| last.values == hop.values && last.tail != hop.tail) {
                    Some(recipient) => last.tail += &format!(", {recipient}"),
                    None if last.tail == hop.tail && hop.way != Way::Store => last.absorb(hop),
                    None => hops.push(hop),
                }
            }
            (_, hop) => hops.extend(hop),
        }
    }
    if hops.len() > MOST_APART {
        for hop in std::mem::take(&mut hops) {
            match hops.iter_mut().find(|earlier| earlier.is_like(&hop)) {
                Some(earlier) => earlier.absorb(hop),
                None => hops.push(hop),
            }
        }
    }
    hops
}

/// Whether it only tells a module that is new in this step what a shared one has said, to no effect.
fn is_routine(trace: &Trace, module: &Address, event: &Event, reader: Reader) -> bool {
    let Port::Below(port) = event.port else { return false };
    let below = reader.wording.layer(module.layer).below[usize::from(port)];
    let is_shared = matches!(below, Below::Layer(layer) if reader.wording.layer(layer).above.is_none());
    let changes = |firing: &Firing| {
        firing.start.module == *module
            && firing.event.as_ref() == Some(event)
            && firing.end.as_ref().is_none_or(|end| end.variables != firing.start.variables)
    };
    is_shared && trace.before.scope(module).is_none() && !trace.firings.iter().any(changes)
}

fn incoming(module: &Address, event: &Event, is_first: bool, me: ProcessId, reader: Reader) -> Option<Hop> {
    let (stack, layer) = (&reader.wording.setup.stack, reader.wording.layer(module.layer));
    let (values, here): (Vec<&Value>, _) = (event.values.iter().collect(), Some(module.clone()));
    let hop = |upper, lower, way| {
        let (name, values) = (event.name.to_string(), vec![carried(&values, reader)]);
        Some(Hop { upper, lower, way, name, values, tail: String::new(), is_pooled: false })
    };
    let port = match (event.port, &*event.name, layer.above) {
        (Port::Below(port), ..) => port,
        (Port::Own, "Recovery", _) => return hop(here, None, Way::Up),
        (Port::Own, "Init", _) if values.is_empty() || !layer.is_family => return None,
        (Port::Own, _, None) => return hop(None, here, Way::Down).filter(|_| is_first && module.layer == 0),
        (Port::Own, name, Some((above, port))) => {
            // A module may also make a request of itself, which crosses nothing.
            let asks = |kind: &Does| matches!(kind, Does::Trigger { port: to, name: it, .. } if *to == Port::Below(port) && **it == *name);
            let is_asked = bodies(reader.wording.listing(above)).flat_map(statements).any(|it| asks(&it.kind));
            let user = Address { layer: above, keys: module.keys[..stack.families_of(above)].to_vec() };
            let is_new_epoch = name == "Init" && module.keys.last() != Some(&Value::Number(0));
            return hop(Some(user), here, Way::Down).filter(|_| is_asked || is_new_epoch);
        }
    };
    match (layer.below[usize::from(port)], &values[..]) {
        (Below::Layer(layer), _) => {
            let keys = module.keys.iter().chain(&event.member).take(stack.families_of(layer)).cloned().collect();
            hop(here, Some(Address { layer, keys }), Way::Up)
        }
        (Below::BuiltIn(_), [Value::Process(from), _]) if *from == me => None,
        (Below::BuiltIn(_), [Value::Process(from), body]) => {
            let tail = format!("from {from}{}", if is_first { "" } else { " (held till now)" });
            Some(message(module, body, Way::Up, tail, reader))
        }
        (Below::BuiltIn(_), _) => hop(here, None, Way::Up),
    }
}

fn outgoing(module: &Address, effect: &Effect, reader: Reader) -> Option<Hop> {
    let (here, tail) = (Some(module.clone()), String::new());
    match effect {
        Effect::Send(to, sent) => Some(message(module, &sent.body, Way::Down, format!("to {to}"), reader)),
        Effect::Broadcast(sent) => Some(message(module, &sent.body, Way::Down, "to all".into(), reader)),
        Effect::Store(record) => {
            let mut written = record.writes.iter().filter_map(|(_, write)| match write {
                Write::Whole(value) => Some(value),
                Write::Added(members) => members.last(),
            });
            let value = written.find(|value| reader.palette.hue(value).is_some());
            let value = value.map_or(Rich::new(), |value| format!(" {}", reader.palette.value(value)));
            let values = vec![disk::describe(record, reader.palette).0.replace(", ", ",") + &value];
            Some(Hop {
                upper: here,
                lower: None,
                way: Way::Store,
                name: "store".into(),
                values,
                tail,
                is_pooled: false,
            })
        }
        // One from further down is told when the layer above takes it.
        Effect::Indicate(it) if module.layer == 0 => {
            let values = vec![carried(&it.values.iter().collect::<Vec<_>>(), reader)];
            Some(Hop {
                upper: None,
                lower: here,
                way: Way::Up,
                name: it.event.to_string(),
                values,
                tail,
                is_pooled: false,
            })
        }
        Effect::Indicate(_) | Effect::Answer(_) => None,
    }
}

fn message(module: &Address, body: &Value, way: Way, tail: String, reader: Reader) -> Hop {
    let (name, values) = match (tag(body), body) {
        (Some(tag), Value::Sequence(parts)) => (tag, parts.iter().skip(1).take(6).collect()),
        _ => (if way == Way::Up { "Deliver" } else { "Send" }, vec![body]),
    };
    Hop {
        upper: Some(module.clone()),
        lower: None,
        way,
        name: name.into(),
        values: vec![carried(&values, reader)],
        tail,
        is_pooled: false,
    }
}

/// An event's values. Where the last is an entry or a batch, that alone says what it is about.
fn carried(values: &[&Value], reader: Reader) -> Rich {
    let palette = reader.palette;
    match values {
        [only] => palette.value(only),
        [.., last] if !matches!(last, Value::Number(_)) && palette.hue(last).is_some() => palette.value(last),
        _ => {
            let mut each = values.iter().zip(1..).map(|(value, nth)| palette.written(value, nth == values.len()));
            spelled(&[vec![Rich::new()], first_few(&mut each, values.len(), 5)].concat())
        }
    }
}
