//! Whose event it is, and whether that interface has it.

use std::rc::Rc;

use super::Resolver;
use crate::listing::Error;
use crate::listing::program::{Does, Interface, Port, When};
use crate::listing::signatures;
use crate::listing::syntax::tree::{Event, Name, Term};
use crate::listing::syntax::{Result, nearest, skeleton};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Awaited,
    Triggered,
}

/// An event whose instance is known. Its name is still as written.
struct Addressed<'a> {
    port: Port,
    name: Name,
    values: &'a [Term],
}

impl Name {
    fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }
}

impl Resolver<'_> {
    pub(super) fn awaited(&mut self, event: &Event) -> Result<When> {
        let Addressed { port, name, values } = self.address(event, Role::Awaited)?;
        if port == Port::Own && name.is("Init") {
            return self.patterns(values).map(When::Init);
        }
        if port == Port::Own && name.is("Recovery") {
            return self.check_count(&name, 0, values.len()).map(|()| When::Recovery);
        }
        let name = self.checked_name(port, &name, values.len(), Role::Awaited)?;
        let member = event.member.as_ref().map(|member| self.pattern(member)).transpose()?;
        Ok(When::Event { port, member, name, values: self.patterns(values)? })
    }

    pub(super) fn triggered(&mut self, event: &Event) -> Result<Does> {
        let Addressed { port, name, values } = self.address(event, Role::Triggered)?;
        let member = event.member.as_ref().map(|member| self.expression(member)).transpose()?;
        match (port, member) {
            (Port::Below(family), Some(member)) if name.is("Init") => {
                let with = self.expressions(values)?.into_iter().map(|value| ("".into(), value)).collect();
                Ok(Does::Initialize { family, member, with })
            }
            (_, member) => {
                let name = self.checked_name(port, &name, values.len(), Role::Triggered)?;
                Ok(Does::Trigger { port, member, name, values: self.expressions(values)? })
            }
        }
    }

    /// Even if its instance is wrong, which is reported in its turn.
    pub(super) fn is_init(&self, event: &Event) -> bool {
        let rest = self.after_instance(&event.first.text, Port::Own);
        event.first.is("Init")
            || rest.is_some_and(|rest| rest.eq_ignore_ascii_case("Init"))
            || event.rest.first().and_then(Term::name).is_some_and(|name| name.is("Init"))
    }

    fn interface(&self, port: Port) -> &Interface {
        match port {
            Port::Own => &self.implements,
            Port::Below(index) => &self.uses[usize::from(index)].interface,
        }
    }

    fn ports(&self, of_families: bool) -> Vec<Port> {
        let below = (0..self.uses.len()).filter(|&index| self.uses[index].is_family == of_families);
        below.map(|index| Port::Below(index as u8)).chain((!of_families).then_some(Port::Own)).collect()
    }

    fn port_named(&self, name: &str, of_families: bool) -> Option<Port> {
        let named =
            |name: &str| self.ports(of_families).into_iter().find(|&port| *self.interface(port).instance == *name);
        named(name).or_else(|| named(if name == "Omega" { "Ω" } else { name }))
    }

    /// The events that can come from a port, or go to it. `None` if the library does not know its interface.
    fn events(&self, port: Port, role: Role) -> Option<&'static [signatures::Event]> {
        let signature = self.interface(port).signature?;
        Some(if (port == Port::Own) == (role == Role::Awaited) { signature.requests } else { signature.indications })
    }

    fn find(&self, port: Port, role: Role, name: &str) -> Option<&'static signatures::Event> {
        self.events(port, role)?.iter().find(|event| event.name.eq_ignore_ascii_case(name))
    }

    fn address<'e>(&mut self, event: &'e Event, role: Role) -> Result<Addressed<'e>> {
        let Event { first, member, rest, bar, .. } = event;
        let second = rest.first().filter(|_| *bar != Some(0)).and_then(Term::name);
        let port = match member {
            Some(_) => Some(Port::Below(self.family(first, second.as_ref().map_or("", |name| &name.text))?)),
            None => self.port_named(&first.text, false),
        };
        match (port, second) {
            (Some(port), Some(name)) if bar.is_none_or(|before| before == 1) => {
                Ok(Addressed { port, name, values: &rest[1..] })
            }
            (Some(_), _) => {
                let cause = format!("write this event as `⟨ {}, Event | values ⟩`", first.text);
                Err(self.error(event.span, &cause))
            }
            (None, _) if bar.is_some_and(|before| before > 0) => Err(self.no_such_instance(first)),
            (None, _) => self.address_as_on_slides(event, role),
        }
    }

    /// What is left of `bebDeliver` without the instance's name.
    fn after_instance<'n>(&self, word: &'n str, port: Port) -> Option<&'n str> {
        let instance = &self.interface(port).instance;
        let (start, rest) = word.split_at_checked(instance.len())?;
        Some(rest.trim_start_matches('_')).filter(|rest| start.eq_ignore_ascii_case(instance) && !rest.is_empty())
    }

    /// `<bebDeliver, p, m>` and `<crash, p>`, and also `⟨ Init ⟩`.
    fn address_as_on_slides<'e>(&self, Event { first, rest, .. }: &'e Event, role: Role) -> Result<Addressed<'e>> {
        let mut readings = Vec::new();
        for port in self.ports(false) {
            let is_special = |name: &str| ["Init", "Recovery"].iter().any(|it| it.eq_ignore_ascii_case(name));
            let has = |name: &&str| self.find(port, role, name).is_some() || port == Port::Own && is_special(name);
            let is_open = self.interface(port).signature.is_none();
            let prefixed = self.after_instance(&first.text, port).filter(|name| has(name) || is_open);
            if let Some(name) = Some(&*first.text).filter(has).or(prefixed) {
                readings.push(Addressed { port, name: Name { text: name.into(), span: first.span }, values: rest });
            }
        }
        if let [one, other, ..] = &readings[..] {
            let [one, other] =
                [one, other].map(|it| format!("`⟨ {}, {} … ⟩`", self.interface(it.port).instance, it.name.text));
            return Err(self.error(first.span, &format!("this could be {one} or {other}; write the one that you mean")));
        }
        readings.pop().ok_or_else(|| self.no_such_instance(first))
    }

    fn no_such_instance(&self, Name { span, text: name }: &Name) -> Error {
        let names: Vec<&str> = self.ports(false).into_iter().map(|port| &*self.interface(port).instance).collect();
        let usual = signatures::ALL.iter().find(|signature| *signature.instance == **name);
        let is_family = |port: &Port| {
            let Interface { instance, signature, .. } = self.interface(*port);
            instance == name || instance.is_empty() && usual.is_some() && *signature == usual
        };
        let mend = if self.ports(true).iter().any(is_family) {
            return self.error(*span, &format!("`{name}` has multiple instances; say which, as in `{name}.round`"));
        } else if let Some(usual) = usual {
            let mut ports = self.ports(false).into_iter().map(|port| self.interface(port));
            match ports.find(|interface| interface.signature == Some(usual)) {
                Some(interface) => format!("did you mean `{}`?", interface.instance),
                None => format!("add `{}, instance {name}` to `Uses`", usual.name),
            }
        } else if let Some(meant) = nearest(name, &mut names.iter().copied()) {
            format!("did you mean `{meant}`?")
        } else {
            format!("write `⟨ instance, Event | values ⟩` with one of `{}`", names.join("`, `"))
        };
        self.error(*span, &format!("the header has no instance `{name}`; {mend}"))
    }

    /// The place in `Uses` of a family. One without a name takes this one, if no other could have the event.
    pub(super) fn family(&mut self, Name { span, text: name }: &Name, event: &str) -> Result<u8> {
        let mut fitting = self.ports(true);
        match self.port_named(name, true) {
            Some(port) => fitting = vec![port],
            None => fitting.retain(|&port| self.interface(port).instance.is_empty()),
        }
        let is_usual = |port| self.interface(port).signature.is_some_and(|it| *it.instance == **name);
        let has_event = |port| [Role::Awaited, Role::Triggered].iter().any(|&it| self.find(port, it, event).is_some());
        for fits in [&is_usual as &dyn Fn(Port) -> bool, &has_event] {
            if fitting.iter().any(|&port| fits(port)) {
                fitting.retain(|&port| fits(port));
            }
        }
        let cause = match fitting[..] {
            [Port::Below(index)] => {
                self.uses[usize::from(index)].interface.instance = name.clone();
                return Ok(index);
            }
            [] if self.port_named(name, false).is_some() => {
                format!("there is only one `{name}`; remove the `.`, or write `(multiple instances)` in `Uses`")
            }
            [] => match self.ports(true).first() {
                Some(&port) => {
                    format!("there is no family `{name}`; did you mean `{}`?", self.interface(port).instance)
                }
                None => {
                    format!("there is no family `{name}`; add one to `Uses`, as in `Consensus (multiple instances)`")
                }
            },
            _ => format!(
                "`{name}` could be more than one of the families; add `, instance {name}` to its line in `Uses`"
            ),
        };
        Err(self.error(*span, &cause))
    }

    pub(super) fn name_unused_families(&mut self) {
        for interface in self.uses.iter_mut().map(|used| &mut used.interface).filter(|it| it.instance.is_empty()) {
            interface.instance = interface.signature.map_or(interface.key.clone(), |it| it.instance.into());
        }
    }

    pub(super) fn check_instances(&self) -> Result<()> {
        for of_families in [false, true] {
            for port in self.ports(of_families).into_iter().rev() {
                let Interface { instance, span, .. } = self.interface(port);
                let is_same = |&other: &Port| other < port && self.interface(other).instance == *instance;
                if !instance.is_empty() && self.ports(of_families).iter().any(is_same) {
                    return Err(
                        self.error(*span, &format!("two instances are called `{instance}`; rename one of them"))
                    );
                }
            }
        }
        Ok(())
    }

    /// The interface's own spelling of an event, if it has one of this name with so many values.
    fn checked_name(&self, port: Port, name: &Name, values: usize, role: Role) -> Result<Rc<str>> {
        let Interface { name: interface, instance, .. } = self.interface(port);
        let written = &name.text;
        if name.is("Init") || name.is("Recovery") {
            let cause = format!("`{written}` comes to each module by itself; write `upon event ⟨ {written} ⟩ do`");
            return Err(self.error(name.span, &cause));
        }
        let Some(events) = self.events(port, role) else { return Ok(written.to_ascii_lowercase().into()) };
        let opposite = if role == Role::Awaited { Role::Triggered } else { Role::Awaited };
        let names: Vec<&str> = events.iter().map(|event| event.name).collect();
        let cause = match self.find(port, role, written) {
            Some(event) if event.arity().contains(&values) => return Ok(event.name.into()),
            Some(event) => {
                let (count, usual) = (*event.arity().start(), skeleton::written(instance, event));
                let plural = if count == 1 { "" } else { "s" };
                let mend = if values > count && count > 0 { ". To pass several as one, put them in `[ ]`" } else { "" };
                format!("`{}` has {count} value{plural}, as in `{usual}`, but here it has {values}{mend}", event.name)
            }
            None if self.find(port, opposite, written).is_some() => match role {
                Role::Awaited => format!("this module triggers `{written}` of `{instance}`, and cannot wait for it"),
                Role::Triggered => format!("`{written}` of `{instance}` comes to this module, which cannot trigger it"),
            },
            None => match nearest(written, &mut names.iter().copied()) {
                Some(meant) => format!("{interface} has no event `{written}`; did you mean `{meant}`?"),
                None if names.is_empty() => format!("{interface} has no event `{written}`, nor any other to go here"),
                None => format!("{interface} has no event `{written}`; here it can be `{}`", names.join("` or `")),
            },
        };
        Err(self.error(name.span, &cause))
    }
}
