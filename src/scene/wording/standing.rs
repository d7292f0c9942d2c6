//! Where a process stands: its status, what it knows, and what it waits for.

use super::conditions::{Count, MOST_RULES, bind};
use super::outline::{statements, variables};
use super::{Reader, Unit};
use crate::listing::Below;
use crate::listing::program::{Does, Expression, When};
use crate::listing::runtime::Scope;
use crate::model::{Address, Entry, ProcessId, Value};
use crate::scene::annotations::Kind;
use crate::scene::terms::Terms;
use crate::scene::text::{Rich, names};
use crate::scene::{Chart, held};

/// Of a family that has no current member, this many are looked at.
const MOST_MEMBERS: usize = 12;
const OWN_PROPOSAL: &str = "a proposal of its own";

/// One process at one step.
pub(in crate::scene) struct Viewer<'a> {
    pub reader: Reader<'a>,
    pub chart: &'a Chart,
    pub me: ProcessId,
    pub step: usize,
    /// Whether the module on top has been asked to propose.
    pub has_proposed: bool,
}

#[derive(Default)]
struct Need {
    /// Follows "waits for". Empty if an annotation says that there is nothing to wait for.
    text: Rich,
    instance: Option<Value>,
}

impl From<Rich> for Need {
    fn from(text: Rich) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Viewer<'_> {
    /// The status of a process of which nothing else can be said.
    pub const RUNNING: &'static str = "running";

    pub fn scope(&self, module: &Address) -> Option<Scope> {
        self.reader.process.scope(module)
    }

    /// What a module has decided in this life of its process.
    pub fn decision(&self, module: &Address) -> Option<&Value> {
        self.chart.decision(self.me, module, self.step)
    }

    /// The `round` or `ets` of the module that uses this member of a family.
    pub(super) fn current_key(&self, member: &Address) -> Option<Value> {
        let layer = self.reader.wording.layer(member.layer);
        let (above, _) = layer.above.filter(|_| layer.is_family)?;
        let scope = self.scope(&Address { layer: above, keys: member.keys.split_last()?.1.to_vec() })?;
        self.reader.round(&scope).cloned()
    }

    /// What a module is working with at this place of its `Uses`. Of a family that is the member for its round, or
    /// if it has no rounds the last few, latest first.
    pub fn beneath(&self, module: &Address, port: u8) -> Vec<Address> {
        let wording = self.reader.wording;
        let Below::Layer(layer) = wording.layer(module.layer).below[usize::from(port)] else { return Vec::new() };
        let keys = if wording.layer(layer).above.is_some() { &module.keys[..] } else { &[] };
        let member = |key: &Value| Address { layer, keys: [keys, std::slice::from_ref(key)].concat() };
        if !wording.layer(layer).is_family {
            return vec![Address { layer, keys: keys.to_vec() }];
        }
        match self.scope(module).as_ref().and_then(|scope| self.reader.round(scope)) {
            Some(round) => vec![member(round)],
            None => self.reader.process.latest_members(module, port).take(MOST_MEMBERS).map(member).collect(),
        }
    }

    /// The current module of each layer, from the top down. `choose` may name another member of a family.
    pub fn modules(&self, choose: &dyn Fn(u8, &[Value]) -> Option<Value>) -> Vec<Option<Address>> {
        let mut all: Vec<Option<Address>> = Vec::new();
        for (layer, index) in self.reader.wording.setup.stack.layers.iter().zip(0..) {
            all.push(match layer.above {
                None => Some(Address { layer: index, keys: Vec::new() }),
                Some((above, port)) => all[usize::from(above)].as_ref().and_then(|above| {
                    match choose(index, &above.keys).filter(|_| layer.is_family) {
                        Some(key) => Some(Address { layer: index, keys: [&above.keys[..], &[key]].concat() }),
                        None => self.beneath(above, port).into_iter().next(),
                    }
                }),
            });
        }
        all
    }

    /// What each of the current modules says in annotations of this kind.
    fn said(&self, kind: Kind) -> Vec<(u8, Rich)> {
        let scopes = self.modules(&|_, _| None).into_iter().filter_map(|module| self.scope(&module?));
        let texts =
            scopes.filter_map(|scope| Some((scope.module.layer, self.reader.first(&scope, &|it| it.kind == kind)?)));
        texts.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// "round 2", "epoch 0" or "instance 1".
    pub fn progress(&self) -> Option<String> {
        let round = self.reader.palette.written(self.reader.round(&self.scope(&Address::default())?)?, false);
        Some(format!("{} {round}", self.reader.wording.unit(0)?.name))
    }

    /// A few words for under the process on the stage.
    pub fn status(&self) -> Rich {
        let said = self.said(Kind::Status);
        let shared = said.iter().find(|(layer, _)| self.reader.wording.layer(*layer).above.is_none());
        match (shared, self.progress()) {
            (Some((0, status)), _) => status.clone(),
            _ if self.decision(&Address::default()).is_some() => {
                format!("has {}", Terms::of(&self.reader.wording.setup).concludes[2])
            }
            (Some((_, status)), Some(progress)) if !status.contains(&progress) => format!("{progress}, {status}"),
            (Some((_, status)), _) => status.clone(),
            (None, progress) => progress.unwrap_or(Self::RUNNING.into()),
        }
    }

    /// What it needs before it can go on, as "round 1 from p1".
    pub fn waiting(&self) -> Option<Rich> {
        let Need { text, instance, .. } = self.need(&Address::default()).filter(|need| !need.text.is_empty())?;
        Some(instance.map_or(text.clone(), |key| format!("{text} (instance {key})")))
    }

    /// The same for one module, which a message has already named. `None` unless the process is working on it.
    pub fn waiting_in(&self, module: &Address) -> Option<Rich> {
        let Some((Unit::INSTANCE, key)) = self.reader.wording.memberships(module).last() else { return self.waiting() };
        let need = self.need(&Address::default()).filter(|need| need.instance.as_ref() == Some(key))?;
        Some(need.text).filter(|text| !text.is_empty())
    }

    /// What must come true for the module on top to pass on an entry that it holds: the condition of a held event, or of
    /// an `exists` over a set that has the entry.
    pub fn releasing(&self, entry: &Entry) -> Option<Rich> {
        let (reader, top, entry) = (self.reader, Address::default(), Value::Entry(entry.clone().into()));
        let has_it = |value: &Value| held::has(value, &entry);
        if let Some((event, why)) = reader.process.held(&top).iter().find(|(it, _)| it.values.iter().any(has_it)) {
            return Some(format!("a change, since {}", reader.reason(event, why)));
        }
        let scope = self.scope(&top)?;
        reader.wording.listing(0).rules.iter().take(MOST_RULES).find_map(|rule| {
            let own = if let When::Exists(pattern, among) = &rule.when {
                Some((pattern, among, &rule.condition))
            } else {
                None
            };
            let loops = statements(&rule.body).into_iter().filter_map(|statement| match &statement.kind {
                Does::WhileExists(choice, _) => Some((&choice.pattern, &choice.among, &choice.condition)),
                _ => None,
            });
            own.into_iter().chain(loops).find_map(|(pattern, among, condition)| {
                let mut scope = Scope { locals: vec![None; rule.body.locals.len()], ..scope.clone() };
                let Value::Set(members) = reader.value(among, &scope)? else { return None };
                bind(
                    pattern,
                    members.keys().take(4 * MOST_MEMBERS).find(|it| has_it(it))?,
                    &mut scope,
                    &mut Vec::new(),
                );
                Some(reader.explain(reader.false_parts(condition.as_ref()?, &scope).first()?, " to hold", &scope))
            })
        })
    }

    /// The state that matters, of the lowest of these modules that has any.
    pub fn state(&self, modules: &[Scope]) -> Option<Rich> {
        let reader = self.reader;
        let usual = |scope: &Scope| match reader.wording.sheet(scope.module.layer).outline.state[..] {
            [] => None,
            [variable] => {
                let value = match &scope.variables[variable] {
                    Value::Table(table) => table.get(reader.round(scope)?),
                    value => value,
                };
                reader.palette.hue(value).map(|_| reader.palette.value(value))
            }
            ref all => Some(reader.palette.value(&Value::sequence(all.iter().map(|&it| scope.variables[it].clone())))),
        };
        let state =
            modules.iter().rev().find_map(|it| reader.first(it, &|it| it.kind == Kind::State).or_else(|| usual(it)));
        state.filter(|text| !text.is_empty())
    }

    fn need(&self, module: &Address) -> Option<Need> {
        let scope = self.scope(module).filter(|_| self.decision(module).is_none())?;
        if self.reader.process.is_halted(module) {
            return self.decides(module).then(|| Rich::from("a decision, though it has halted").into());
        }
        let annotations = self.reader.wording.sheet(module.layer).annotations.iter();
        let mut usual = Some(|| self.usual_need(&scope));
        let worded = annotations.filter(|it| it.kind == Kind::Waits).find_map(|it| match it.texts[..] {
            [] => usual.take()?(),
            _ => self.reader.fill(it, 0, &scope).map(Need::from),
        });
        worded.or_else(|| usual?()).or_else(|| self.last_resort(&scope))
    }

    /// Whom one of its rules is counting, or else what a module beneath it waits for.
    fn usual_need(&self, scope: &Scope) -> Option<Need> {
        let (module, wording) = (&scope.module, self.reader.wording);
        let counted = self.unmet_rules(scope).into_iter().find_map(|parts| self.counting(&parts, scope));
        counted.or_else(|| {
            let ports = (0..wording.layer(module.layer).below.len() as u8).rev();
            // A shared module serves everyone, and nobody waits in it.
            let own =
                ports.flat_map(|port| self.beneath(module, port)).filter(|it| wording.layer(it.layer).above.is_some());
            own.take(MOST_MEMBERS).find_map(|lower| {
                let need = self.need(&lower).filter(|need| !need.text.is_empty())?;
                let is_instance =
                    wording.layer(lower.layer).is_family && wording.member_unit(lower.layer) == Unit::INSTANCE;
                Some(if is_instance { Need { instance: lower.keys.last().cloned(), ..need } } else { need })
            })
        })
    }

    /// The false parts of each standing rule that has any.
    fn unmet_rules(&self, scope: &Scope) -> Vec<Vec<&Expression>> {
        let rules = self.reader.wording.listing(scope.module.layer).rules.iter();
        let standing = rules.filter(|rule| matches!(rule.when, When::Condition)).take(MOST_RULES).filter_map(|rule| {
            let scope = Scope { locals: vec![None; rule.body.locals.len()], ..scope.clone() };
            Some(self.reader.false_parts(rule.condition.as_ref()?, &scope))
        });
        standing.filter(|parts| !parts.is_empty()).collect()
    }

    /// A rule is counting if more answers could make all of it true.
    fn counting(&self, parts: &[&Expression], scope: &Scope) -> Option<Need> {
        let tally = parts.iter().find_map(|part| self.reader.tally(part, scope))?;
        if !parts.iter().all(|part| variables(part).contains(&tally.variable)) {
            return None;
        }
        Some(match tally.count {
            Count::All { missing, .. } if missing.contains(self.me) && self.decides(&scope.module) => {
                Rich::from(OWN_PROPOSAL).into()
            }
            Count::All { missing, .. } if !tally.is_of_messages => format!("{} {}", names(missing), tally.of).into(),
            Count::All { missing, .. } => format!("{} from {}", tally.of, names(missing)).into(),
            Count::Enough { have, need } => {
                format!("{} more {}", need.checked_sub(have).filter(|&more| more > 0)?, tally.of).into()
            }
        })
    }

    /// Whether it is a module that every process is meant to see decide.
    fn decides(&self, module: &Address) -> bool {
        let signature = self.reader.wording.listing(module.layer).implements.signature;
        signature.is_some_and(|it| it.indications.first().is_some_and(|event| event.name == "Decide"))
    }

    /// A module that has yet to decide waits for something, if only for the rule that is nearest to firing.
    fn last_resort(&self, scope: &Scope) -> Option<Need> {
        if !self.decides(&scope.module) {
            return None;
        }
        let nearest = self.unmet_rules(scope).into_iter().min_by_key(Vec::len);
        Some(Need::from(match nearest {
            _ if scope.module.layer == 0 && !self.has_proposed => OWN_PROPOSAL.into(),
            Some(parts) => self.reader.explain(parts[0], " to hold", scope),
            None => Rich::from("a decision"),
        }))
    }
}
