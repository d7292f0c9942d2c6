//! A process on the stage: what is written in it and beside it.

use super::card::{Card, Piece, Ticks};
use super::placement::{Floor, OUTWARD, Ring};
use super::{Node, ROOMY, Shade, TEXT, outcome};
use crate::interface::{Argument, FAILED, Ordered, View};
use crate::listing::runtime::Scope;
use crate::model::{Address, List, ProcessId, ProcessSet, Value};
use crate::scene::annotations::Kind;
use crate::scene::drawing::{Ink, point};
use crate::scene::terms::{self, Terms};
use crate::scene::text::{Rich, clipped, each_name, names, plain, spans, tinted, width};
use crate::scene::wording::{Heard, Unit, Viewer};
use crate::scene::{Focus, Frame, logs, membership};
use crate::sim::{Action, Envelope};

/// Of a process's steps in one wave, so many are searched for what it closed.
const MOST_STEPS: usize = 2;

/// How soon a note gives way where room is short.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Rank {
    Status,
    Ticks,
    Fault,
    Overlap,
    Aside,
}

pub(super) struct Setting<'a> {
    pub frame: &'a Frame<'a>,
    pub ring: &'a Ring,
    pub focus: Focus,
    pub since: Option<usize>,
    pub shades: &'a [Shade],
}

/// The same notes in words, in signs for a crowded stage, and in full for a screen reader.
#[derive(Default)]
pub(super) struct Notes {
    pub words: Vec<(Rank, Piece)>,
    pub signs: Vec<String>,
    pub full: Vec<String>,
}

impl Notes {
    fn add(&mut self, rank: Rank, text: String) {
        self.words.push((rank, Piece::Words(clipped(&text, 28), Ink::Text)));
        self.full.push(text);
    }

    pub fn tag(&mut self, rank: Rank, text: String, ink: Ink, is_filled: bool) {
        self.words.push((rank, Piece::Tag(text.clone(), ink, is_filled)));
        self.full.push(text);
    }
}

impl Setting<'_> {
    pub fn node(&self, id: ProcessId, floor: &mut Floor) -> Node {
        let (frame, viewer) = (self.frame, &self.frame.viewer(id));
        let (judge, host) = (&frame.now.judge, frame.world().host(id));
        let (up, has_log, room) = (host.node.up, frame.setup().view() == View::Log, self.ring.radius * 1.75);
        let modules = viewer.modules(&|_, _| None);
        let scopes: Vec<Scope> = modules.iter().filter_map(|module| viewer.scope(module.as_ref()?)).collect();
        let said =
            |kind| scopes.iter().find_map(|it| viewer.reader.first(it, &|it| it.kind == kind)).map(|it| plain(&it));

        let written = |value: &Value| frame.palette().value(value);
        let decision = judge.decision(id).map(written);
        // A vote stands beside the process, so that it is never taken for the outcome.
        let is_commit = terms::argument(frame.setup()) == Some(Argument::Vote);
        let proposal = frame.chart.proposal(id, frame.number()).filter(|_| up && judge.has_proposed(id) && !is_commit);
        let (proposal, view) = (proposal.map(written), judge.views(id).next_back());
        let held = match view {
            Some(view) => Some(tinted(
                membership::hue(view),
                format!("{}{}", if self.ring.radius < 36.0 { "v" } else { "view " }, view.id),
            )),
            None if is_commit => decision.clone().or(Some("?".into())),
            None => decision.clone().or_else(|| viewer.state(&scopes).filter(|_| !has_log)).or(proposal.clone()),
        };
        let hue = held.as_ref().and_then(|held| spans(held).find_map(|(hue, _)| hue));
        let hue = hue.or(judge.decision(id).map(|value| frame.palette().of(value)));
        // Right under a name, a bare FAILED would say that the process has.
        let is_failed = judge.decision(id) == Some(&Value::word(FAILED));
        let word = decision.as_deref().map(plain).filter(|_| is_commit || is_failed);
        let word = word.map(|word| if is_failed { format!("“{word}”") } else { word });
        let outside = word.clone().filter(|word| fitted(word, room) != *word);
        let value = match word.as_ref().or(held.as_ref()) {
            _ if let Some(word) = &outside => word.chars().filter(char::is_ascii).take(1).collect(),
            _ if !up && decision.is_none() => if self.ring.radius < 30.0 { "✗" } else { "down" }.into(),
            _ if has_log => log_ending(judge.log(id), room),
            Some(held) => fitted(&plain(held), room),
            None => "–".into(),
        };
        let tallest = self.ring.radius * if decision.is_some() { 0.8 } else { 0.56 };
        let value_size = tallest.min(room / width(&value, 1.0)).max(TEXT.into()) as u8;

        let mut notes = Notes::default();
        notes.full.extend(match (&decision, &proposal) {
            (Some(decision), _) => Some(format!("{} {}", Terms::of(frame.setup()).concludes[2], plain(decision))),
            (None, Some(proposal)) => Some(format!("proposed {}", plain(proposal))),
            (None, None) => has_log.then(|| format!("a log of {}", logs::log_of(frame, id).len())),
        });
        let is_open = decision.is_none() && !has_log && !is_commit && view.is_none();
        notes.full.extend(said(Kind::Knows).filter(|it| is_open && !it.is_empty()));
        let ink = hue.map_or(Ink::Text, Ink::Value);
        outcome::add(frame, id, scopes.first().filter(|_| up), &mut notes);
        let ticks = self.progress(viewer, &scopes, ink, &mut notes);
        // An outcome that has no room inside the process comes first beside it.
        if let Some(word) = outside {
            notes.words.insert(0, (Rank::Status, Piece::Tag(word.clone(), ink, true)));
            notes.signs = vec![word];
        }
        self.faults(id, &mut notes);
        if self.shades.len() == 2 && self.shades.iter().all(|shade| shade.members.contains(id)) {
            notes.words.push((Rank::Overlap, Piece::Tag("in both".into(), Ink::Text, false)));
        }
        if let Some(note) = said(Kind::Note).filter(|it| !it.is_empty()) {
            notes.add(Rank::Aside, note);
        }
        // A proposal that is not to be seen inside the process stands beside it.
        if let (Some(proposal), Some(held), true) = (&proposal, &held, is_open)
            && !held.contains(proposal.as_str())
        {
            let hue = spans(proposal).find_map(|(hue, _)| hue);
            let text = format!("proposed {}", clipped(&plain(proposal), 8));
            notes.words.push((Rank::Aside, Piece::Words(text, Ink::of(hue))));
        }

        let name = said(Kind::Badge).map_or(id.to_string(), |badge| format!("{id} {}", clipped(&badge, 2)));
        // The decision of a process that is down stays inside it, so its name tells of the crash.
        let is_bygone = !up && decision.is_some();
        let description = format!("{name} {}, {}", if is_bygone { "down" } else { &value }, notes.full.join(", "));
        let name = if is_bygone { format!("{id} ✗") } else { name };
        let card = self.place(id, &notes, ticks.as_ref(), floor);
        let (changed, news) = self.news(viewer, ink, &card);
        Node {
            id,
            centre: self.ring.centres[id.index()],
            up,
            is_slow: host.slow,
            decision: decision.as_deref().map(plain),
            description,
            name,
            value,
            value_size,
            hue,
            ticks,
            notes: card,
            changed,
            news,
            queue: None,
        }
    }

    /// Where it stands, and whom it has heard from.
    fn progress(&self, viewer: &Viewer, scopes: &[Scope], ink: Ink, notes: &mut Notes) -> Option<Ticks> {
        let (frame, p) = (self.frame, viewer.me);
        let (host, unit) = (frame.world().host(p), viewer.reader.wording.unit(0));
        let status = match (frame.now.judge.decision(p), unit) {
            _ if frame.world().error.as_ref().is_some_and(|error| error.process == p) => "stopped by an error".into(),
            _ if host.node.up => plain(&viewer.status()),
            (Some(decision), _) => {
                format!(
                    "{} {}, then crashed",
                    Terms::of(frame.setup()).concludes[2],
                    clipped(&plain(&frame.palette().value(decision)), 6)
                )
            }
            (None, Some(unit)) if (unit, host.round) != (Unit::BALLOT, 0) => {
                format!("crashed in {} {}", unit.name, host.round)
            }
            (None, _) => "crashed".into(),
        };
        notes.signs.extend(unit.map(|unit| format!("{}{}", unit.sign, host.round)));
        // Messages that come after a decision are still filed, so its ticks are those of the step that made it.
        let memory = &frame.chart.stage;
        let closed = viewer.decision(&Address::default()).filter(|_| host.node.up).and_then(|_| {
            let all = &memory.recount(frame, memory.decided(p, frame.number())?).closed;
            Some(all.last().filter(|it| it.heard.need.is_none())?.heard.clone())
        });
        let latest = frame.chart.last_step_of(p, frame.number()).filter(|_| viewer.reader.wording.has_tallies());
        let recount = latest.map(|step| memory.recount(frame, step));
        let heard = closed.clone().or_else(|| viewer.hearing(scopes, recount.as_ref().map_or(&[], |it| &it.raises)));
        // A register's process counts only for an operation of its own.
        let heard =
            heard.filter(|_| frame.setup().view() != View::Operations || frame.now.judge.operation(p).is_some());
        let heading = heard.as_ref().map(|heard| heading(heard, closed.is_some()));
        let subject = heard.as_ref().map(|heard| heard.subject.as_str());

        if let Some((instance, is_open)) = self.instance(viewer, host.round).filter(|_| host.node.up) {
            let (words, ink) = if is_open { ("open", Ink::Text) } else { ("decided", Ink::Muted) };
            notes.full.push(format!("instance {instance} {words}"));
            notes.words.push((Rank::Status, Piece::Tag(format!("instance {instance} {words}"), ink, !is_open)));
            if let Some((_, rest)) = status.split_once(", ") {
                notes.add(Rank::Aside, rest.into());
            }
        } else if subject != Some(&status)
            && (status != Viewer::RUNNING || frame.setup().view() == View::Decision && notes.words.is_empty())
        {
            notes.add(if heard.is_some() && closed.is_none() { Rank::Overlap } else { Rank::Status }, status.clone());
        }
        let (heard, heading) = (heard.as_ref()?, heading?);
        notes.full.push(match heard.from {
            _ if heard.is_nameless() || heard.awaited.is_some() => heading.clone(),
            ProcessSet::EMPTY => format!("{heading} from none yet"),
            from => format!("{heading} from {}", names(from)),
        });
        if closed.is_none() || !status.contains(&heard.subject) {
            let has_status = notes.words.iter().any(|(rank, _)| *rank == Rank::Status);
            notes.words.push((if has_status { Rank::Ticks } else { Rank::Status }, Piece::Words(heading, Ink::Text)));
        }
        notes.signs.extend(heard.need.map(|need| format!("{}/{need}", heard.have)));
        let ticks = self.ticks(heard, ink)?;
        notes.words.push((Rank::Ticks, Piece::Ticks(ticks.clone())));
        if heard.have > heard.from.len() {
            notes.words.push((Rank::Fault, Piece::Words("⚠ counted twice".into(), Ink::Bad)));
            notes.full.push("has counted a process twice".into());
        }
        Some(ticks)
    }

    fn ticks(&self, heard: &Heard, ink: Ink) -> Option<Ticks> {
        let (everyone, world) = (self.frame.setup().everyone(), self.frame.world());
        let suspected = world.host(heard.by).suspected;
        let (awaited, wronged) = (heard.awaited, suspected.intersection(world.up()));
        (!heard.is_nameless()).then_some(Ticks { everyone, heard: heard.from, awaited, suspected, wronged, ink })
    }

    /// Beneath a log, the instance of this round if it is open, or else the one before if that has decided.
    fn instance(&self, viewer: &Viewer, round: u32) -> Option<(u32, bool)> {
        let (_, layer) = viewer.reader.wording.instances()?;
        let member = |round: u32| Address { layer, keys: vec![Value::Number(round.into())] };
        if viewer.scope(&member(round)).is_some() {
            return Some((round, viewer.decision(&member(round)).is_none()));
        }
        round.checked_sub(1).filter(|&last| viewer.decision(&member(last)).is_some()).map(|last| (last, false))
    }

    /// Those that are up and suspect this process.
    fn observers(&self, target: ProcessId) -> ProcessSet {
        let world = self.frame.world();
        world.up().iter().filter(|&p| world.host(p).suspected.contains(target)).collect()
    }

    /// A suspicion is written once, beside its target, however many share it.
    fn faults(&self, p: ProcessId, notes: &mut Notes) {
        let (world, observers) = (self.frame.world(), self.observers(p));
        let (host, up) = (world.host(p), world.up());
        for (applies, words, sign, ink) in
            [(host.slow, "slow", "slow", Ink::Text), (host.side.len() == 1, "cut off", "cut", Ink::Bad)]
        {
            if applies {
                notes.words.push((Rank::Fault, Piece::Tag(words.into(), ink, false)));
                notes.signs.push(sign.into());
                notes.full.push(words.into());
            }
        }
        if world.is_split() && host.side.len() > 1 {
            notes.full.push(format!("reaches only {}", names(host.side.without(p))));
        }
        // Those that are cut off come to suspect everyone else, which is not written beside them all.
        let is_plain = observers.intersection(host.side).is_empty() && host.side.len() > observers.len();
        if !observers.is_empty() && !is_plain {
            let by = match observers.len() {
                _ if observers == up.without(p) && observers.len() > 1 => "all".into(),
                1 | 2 => each_name(observers).join(" "),
                count => format!("{count} others"),
            };
            let (words, ink) = if host.node.up {
                ("⚠ wrongly suspected".into(), Ink::Bad)
            } else {
                (format!("suspected by {by}"), Ink::Muted)
            };
            notes.words.push((if host.node.up { Rank::Ticks } else { Rank::Fault }, Piece::Words(words, ink)));
            notes.signs.extend(host.node.up.then(|| "⚠".into()));
        }
        let suspected = if host.node.up { host.suspected } else { ProcessSet::EMPTY };
        for (verb, targets) in [("wrongly suspects", suspected.intersection(up)), ("suspects", suspected.minus(up))] {
            notes.full.extend((!targets.is_empty()).then(|| format!("{verb} {}", names(targets))));
        }
    }

    /// Takes the fullest notes that have room outside the ring, where no link runs, or else a few signs.
    fn place(&self, p: ProcessId, notes: &Notes, ticks: Option<&Ticks>, floor: &mut Floor) -> Card {
        let (ring, centre) = (self.ring, self.ring.centres[p.index()]);
        let mut put = |pieces: &mut dyn Iterator<Item = &Piece>, size, most, spots| {
            let card = Card::flow(pieces, size, most).filter(|card| !card.pieces.is_empty())?;
            let spots = &mut ring.beside(centre, card.rect.size).take(spots);
            Some(Card { rect: floor.find(card.rect.size, spots)?, ..card })
        };
        let (narrow, wide) = ring.note_widths(centre);
        let ranks = [Rank::Aside, Rank::Overlap, Rank::Fault, Rank::Ticks, Rank::Status];
        for least in ranks.into_iter().filter(|_| ring.centres.len() <= ROOMY) {
            for (size, most) in [(ring.note_size, narrow), (ring.note_size, wide), (TEXT, wide)] {
                let pieces = &mut notes.words.iter().filter(|(rank, _)| *rank <= least).map(|(_, piece)| piece);
                if let Some(card) = put(pieces, size, most, OUTWARD) {
                    return card;
                }
            }
        }
        let is_alarm = notes.signs.last().is_some_and(|sign| sign == "⚠");
        let signs = (!notes.signs.is_empty()).then(|| notes.signs.join(" "));
        let signs = signs.map(|signs| Piece::Words(signs, if is_alarm { Ink::Bad } else { Ink::Text }));
        let ticks = ticks.cloned().map(Piece::Ticks);
        let words = notes.words.first().map(|(_, piece)| piece);
        put(&mut signs.iter().chain(&ticks), TEXT, narrow, OUTWARD)
            .or_else(|| put(&mut signs.as_ref().or(words).into_iter(), TEXT, f32::MAX, usize::MAX))
            .unwrap_or_default()
    }

    /// The last step of the latest wave that changed it, and what the wave closed or decided there.
    fn news(&self, viewer: &Viewer, ink: Ink, notes: &Card) -> (Option<usize>, Option<Card>) {
        let (frame, p, wording) = (self.frame, viewer.me, viewer.reader.wording);
        let (Some(since), steps) = (self.since, frame.run.steps()) else { return (None, None) };
        let own = std::iter::successors(frame.chart.last_step_of(p, frame.number()), |&step| {
            frame.chart.last_step_of(p, step - 1)
        });
        let own = own.take_while(|&step| step > since).take(64).filter(|&step| !steps[step - 1].is_idle);
        let left = own.clone().map(|step| steps[step - 1].rounds).find(|(before, after)| before < after);
        let decided = left.and_then(|(_, after)| self.instance(viewer, after - 1)).filter(|(_, is_open)| !is_open);
        let may_close = |&step: &usize| {
            let step = &steps[step - 1];
            let counts = |it: &Envelope| {
                !wording.sheet(it.message.module.layer).outline.counters.is_empty()
                    && self.focus.includes(&it.message, frame)
            };
            !step.effects.is_empty()
                && !matches!(step.action, Action::Recover(_))
                && step.message.as_ref().is_none_or(counts)
        };
        let closed = || {
            let mut recent = own.clone().filter(may_close).take(MOST_STEPS);
            recent.find_map(|step| Some(frame.chart.stage.recount(frame, step).closed.last()?.heard.clone()))
        };
        let pieces = match decided {
            _ if !frame.world().is_up(p) || self.ring.centres.len() > ROOMY => Vec::new(),
            Some((instance, _)) => vec![Piece::Tag(format!("instance {instance} decides"), ink, true)],
            None => closed().map_or(Vec::new(), |heard| {
                let mut pieces = vec![Piece::Tag(heading(&heard, true), ink, true)];
                pieces.extend(self.ticks(&heard, ink).map(Piece::Ticks));
                pieces
            }),
        };
        let news = Card::flow(
            &mut pieces.iter(),
            notes.text_size.max(TEXT),
            self.ring.note_widths(self.ring.centres[p.index()]).0.max(notes.rect.size.x),
        );
        let news = news.filter(|_| !pieces.is_empty() && !notes.pieces.is_empty()).map(|news| {
            // It grows away from its process, and hides all of the notes.
            let (own, theirs, away) =
                (news.rect.size, notes.rect.size, notes.rect.centre - self.ring.centres[p.index()]);
            let size = point(own.x.max(theirs.x), own.y.max(theirs.y));
            let shift =
                |away: f32, grown: f32| if away.abs() > self.ring.radius { away.signum() * grown / 2.0 } else { 0.0 };
            let centre = notes.rect.centre + point(shift(away.x, size.x - theirs.x), shift(away.y, size.y - theirs.y));
            let pieces = news.pieces.into_iter().map(|(piece, at)| (piece, at + (size - own) * 0.5)).collect();
            Card { rect: Floor::new(self.ring.size).nudged(centre, size), pieces, text_size: news.text_size }
        });
        (own.clone().next(), news)
    }
}

/// "round 1, heard", "STATE: 2 of 3" or "round 1 closed".
fn heading(heard: &Heard, is_closed: bool) -> String {
    let subject = clipped(&heard.subject, 12);
    match heard.need {
        Some(need) => format!("{subject}: {} of {need}", heard.have),
        None if let Some(awaited) = heard.awaited => format!("{subject}, waits for {awaited}"),
        None if is_closed && subject.starts_with("round ") => format!("{subject} closed"),
        None if is_closed => format!("{subject}, complete"),
        None => format!("{subject}, heard"),
    }
}

/// As it is if it has room to spare, or else without its spaces, and cut short if need be.
fn fitted(text: &Rich, room: f32) -> String {
    if width(text, 20.0) <= room {
        return text.clone();
    }
    let tight = text.replace(", ", ",");
    let mut shorter = (2..=16).rev().map(|most| clipped(&tight, most));
    shorter.find(|text| width(text, TEXT.into()) <= room).unwrap_or("…".into())
}

/// As much of the end of a log as fits this width.
fn log_ending(log: &List<Ordered>, room: f32) -> String {
    let ending = |count: usize| {
        let texts: Vec<String> =
            (log.len() - count..log.len()).map(|index| clipped(&log[index].entry.text, 5)).collect();
        format!("[{}{}]", if count < log.len() { "…" } else { "" }, texts.join(" "))
    };
    (1..=log.len().min(4)).rev().map(ending).find(|text| width(text, TEXT.into()) <= room).unwrap_or_else(|| ending(0))
}
