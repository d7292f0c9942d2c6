//! Warnings: what a listing is allowed to say, but seldom means.
//!
//! One walk notes what each name is used for, and the notes are then compared. What a value is, is only guessed from
//! how it is written, and where there is no guess there is no warning.

use std::rc::Rc;

use super::nearest;
use crate::listing::program::{
    Body, Choice, Does, Expression, Form, Function, Operator, Pattern, Port, Slot, Span, Statement, Target, When,
};
use crate::listing::{Error, Listing};
use crate::model::Value;

/// More than these help nobody.
const MOST_WARNINGS: usize = 50;
/// The tags that come from outside a listing.
pub const GIVEN_TAGS: [&str; 3] = ["COMMIT", "ABORT", "FAILED"];

/// In the order of the text.
pub fn warnings(listing: &Listing) -> Vec<Error> {
    let notes = vec![Notes::default(); listing.variables.len()];
    let mut survey =
        Survey { listing, variables: notes, locals: Vec::new(), tags: Vec::new(), loops: 0, found: vec![] };
    // `Init` goes first, since it says what the variables are.
    for is_init in [true, false] {
        for rule in listing.rules.iter().filter(|rule| matches!(rule.when, When::Init(_)) == is_init) {
            survey.locals = vec![Notes::default(); rule.body.locals.len()];
            survey.when(&rule.when, rule.body.head);
            survey.expressions(rule.condition.as_slice());
            survey.body(&rule.body);
        }
    }
    for routine in &listing.routines {
        survey.locals = vec![Notes::default(); routine.body.locals.len()];
        for name in routine.body.locals[..routine.parameters].iter().filter(|name| listing.variable(name).is_some()) {
            survey.warn(routine.body.head, &format!("the parameter `{name}` hides the variable `{name}`; rename it"));
        }
        survey.body(&routine.body);
    }
    survey.compare_notes();
    survey.found
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Guess {
    #[default]
    Unknown,
    Process,
    Number,
    Sequence,
    /// A table of sequences.
    Sequences,
    /// A set of processes.
    Processes,
}

/// What is known of one name.
#[derive(Clone, Default)]
struct Notes<'a> {
    guess: Guess,
    is_read: bool,
    assigned: Option<Span>,
    by_process: Option<Span>,
    by_number: Option<Span>,
    is_counted: bool,
    default: Option<&'a Value>,
    given_its_default: Option<Span>,
}

struct Survey<'a> {
    listing: &'a Listing,
    variables: Vec<Notes<'a>>,
    locals: Vec<Notes<'a>>,
    /// Each tag, with the place of the first pattern that has it if it is nowhere else.
    tags: Vec<(&'a Rc<str>, Option<Span>)>,
    /// How many `forall`s are around the statement at hand.
    loops: u32,
    found: Vec<Error>,
}

impl<'a> Survey<'a> {
    fn has_room(&self) -> bool {
        self.found.len() < MOST_WARNINGS
    }

    fn warn(&mut self, span: Span, cause: &str) {
        if self.has_room() {
            let place = self.found.partition_point(|earlier| earlier.span.start <= span.start);
            self.found.insert(place, Error::at(&self.listing.text, span, cause));
        }
    }

    fn notes(&mut self, slot: Slot) -> &mut Notes<'a> {
        match slot {
            Slot::Variable(index) => &mut self.variables[index],
            Slot::Local(index) => &mut self.locals[index],
        }
    }

    fn compare_notes(&mut self) {
        for (name, notes) in self.listing.variables.iter().zip(std::mem::take(&mut self.variables)) {
            if let (Some(process), Some(number)) = (notes.by_process, notes.by_number) {
                let cause = format!(
                    "`{name}` is indexed by a process in line {} and by a number in line {}, but p1 and 1 are different cells; use `rank` in both or in neither",
                    process.line, number.line
                );
                self.warn(if process.start > number.start { process } else { number }, &cause);
            }
            if let Some(span) = notes.given_its_default.filter(|_| notes.is_counted) {
                let cause = format!(
                    "this is the default of `{name}`, so `#({name})` does not count the cell; to count it, store another value"
                );
                self.warn(span, &cause);
            }
        }

        let tags = std::mem::take(&mut self.tags);
        for &(tag, span) in tags.iter().filter(|(tag, _)| !GIVEN_TAGS.contains(&&***tag)) {
            let Some(span) = span.filter(|_| self.has_room()) else { continue };
            let mut sent = tags.iter().filter(|(_, span)| span.is_none()).map(|(tag, _)| &***tag);
            let mend = match nearest(tag, &mut sent) {
                Some(meant) => &format!("did you mean `{meant}`?"),
                None => "to take any value, write a name that is not all capitals",
            };
            self.warn(span, &format!("`{tag}` is a tag, and nothing in this listing sends it; {mend}"));
        }
    }

    fn note_tag(&mut self, value: &'a Value, awaited_at: Option<Span>) {
        let Value::Word(tag) = value else { return };
        let has_room = self.tags.len() < super::MOST_NAMES;
        match self.tags.iter_mut().find(|(known, _)| *known == tag) {
            Some((_, place)) => *place = awaited_at.and(*place),
            None if has_room => self.tags.push((tag, awaited_at)),
            None => {}
        }
    }

    fn when(&mut self, when: &'a When, head: Span) {
        match when {
            When::Init(values) => values.iter().for_each(|value| self.pattern(value, Guess::Unknown, None)),
            When::Event { port, member, name, values } => {
                let interface = match port {
                    Port::Own => &self.listing.implements,
                    Port::Below(index) => &self.listing.uses[usize::from(*index)].interface,
                };
                let events = interface.signature.map_or(&[][..], |signature| signature.indications);
                let usual = events.iter().find(|event| *event.name == **name).and_then(|event| event.values);
                let head = Some(head).filter(|_| &**name == "Deliver");
                member.iter().for_each(|member| self.pattern(member, Guess::Unknown, None));
                for (index, value) in values.iter().enumerate() {
                    let is_process = usual.is_some_and(|usual| matches!(usual.get(index), Some(&("p" | "ℓ"))));
                    self.pattern(value, if is_process { Guess::Process } else { Guess::Unknown }, head);
                }
            }
            When::Exists(pattern, among) => self.member_of(pattern, among),
            When::Recovery | When::Condition => {}
        }
    }

    fn body(&mut self, body: &'a Body) {
        self.statements(&body.statements);
        for (name, notes) in body.locals.iter().zip(std::mem::take(&mut self.locals)) {
            let Some(span) = notes.assigned.filter(|_| !notes.is_read && self.has_room()) else { continue };
            let mend = match nearest(name, &mut self.listing.variables.iter().map(|name| &**name)) {
                Some(meant) => &format!("did you mean `{meant}`?"),
                None => "to keep it, give it a first value in `Init`",
            };
            self.warn(span, &format!("`{name}` is local, and is forgotten before anything reads it; {mend}"));
        }
    }

    fn statements(&mut self, statements: &'a [Statement]) {
        for Statement { span, kind } in statements {
            match kind {
                Does::Assign(target, value) => {
                    self.expression(value);
                    self.target(target);
                    if let Target::Slot(slot, indices) = target {
                        self.assignment(*span, *slot, indices, value);
                    }
                }
                Does::Append(target, value) | Does::Remove(target, value) => {
                    self.target(target);
                    self.expression(value);
                }
                Does::Call(_, values) => self.expressions(values),
                Does::Trigger { member, values, .. } => {
                    self.expressions(member.as_slice());
                    self.expressions(values);
                }
                Does::If { condition, then, otherwise } => {
                    self.expression(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
                Does::Forall(choice, block) | Does::WhileExists(choice, block) => {
                    self.choice(choice);
                    self.loops += 1;
                    self.statements(block);
                    self.loops -= 1;
                }
                Does::While(condition, block) => {
                    self.expression(condition);
                    self.statements(block);
                }
                Does::Initialize { member, with, .. } => {
                    self.expression(member);
                    with.iter().for_each(|(_, value)| self.expression(value));
                }
                Does::Return(value) => self.expressions(value.as_slice()),
                Does::Store(_) | Does::Retrieve(_) | Does::Halt => {}
            }
        }
    }

    fn target(&mut self, target: &'a Target) {
        match target {
            Target::Slot(slot, indices) => {
                self.expressions(indices);
                indices.iter().take(1).for_each(|index| self.note_index(*slot, index));
            }
            Target::Sequence(parts) => parts.iter().for_each(|part| self.target(part)),
        }
    }

    fn assignment(&mut self, span: Span, slot: Slot, indices: &[Expression], value: &'a Expression) {
        let (guess, is_in_loop) = (self.guess(value), self.loops > 0);
        let notes = self.notes(slot);
        let was_sequence = notes.guess == if indices.is_empty() { Guess::Sequence } else { Guess::Sequences };
        match (indices, &value.form) {
            ([], form) => {
                if notes.assigned.is_none() {
                    (notes.assigned, notes.guess) = (Some(span), guess);
                }
                if let Form::Table(default) = form {
                    notes.default = if let Form::Constant(default) = &default.form { Some(default) } else { None };
                }
            }
            // A loop that gives each cell the default empties the table on purpose.
            ([_], Form::Constant(given)) if notes.default == Some(given) && !is_in_loop => {
                notes.given_its_default.get_or_insert(span);
            }
            _ => {}
        }
        if let Form::Binary(operator @ (Operator::Union | Operator::Intersection | Operator::Without), _) = value.form
            && was_sequence
        {
            let verb = if operator == Operator::Union { "append" } else { "remove" };
            self.warn(
                span,
                &format!("this turns a sequence into a set, which loses its order; to keep it, use `{verb}`"),
            );
        }
    }

    fn note_index(&mut self, table: Slot, index: &Expression) {
        match self.guess(index) {
            Guess::Process => _ = self.notes(table).by_process.get_or_insert(index.span),
            Guess::Number => _ = self.notes(table).by_number.get_or_insert(index.span),
            _ => {}
        }
    }

    fn guess(&mut self, expression: &Expression) -> Guess {
        match &expression.form {
            Form::Me | Form::Constant(Value::Process(_)) | Form::Function(Function::Process, _) => Guess::Process,
            Form::Count | Form::Constant(Value::Number(_)) | Form::Function(Function::Rank, _) => Guess::Number,
            Form::Binary(Operator::Plus | Operator::Minus | Operator::Modulo, _) => Guess::Number,
            Form::Everyone => Guess::Processes,
            Form::Sequence(items) if items.is_empty() => Guess::Sequence,
            Form::Table(default) if self.guess(default) == Guess::Sequence => Guess::Sequences,
            Form::Slot(slot) => self.notes(*slot).guess,
            _ => Guess::Unknown,
        }
    }

    fn choice(&mut self, Choice { pattern, among, condition }: &'a Choice) {
        self.member_of(pattern, among);
        self.expressions(condition.as_slice());
    }

    fn member_of(&mut self, pattern: &'a Pattern, among: &'a Expression) {
        self.expression(among);
        let guess = match self.guess(among) {
            Guess::Processes => Guess::Process,
            _ if matches!(among.form, Form::Range(_)) => Guess::Number,
            _ => Guess::Unknown,
        };
        self.pattern(pattern, guess, None);
    }

    /// `head` is that of the rule, for a pattern that takes this listing's own messages.
    fn pattern(&mut self, pattern: &'a Pattern, guess: Guess, head: Option<Span>) {
        match pattern {
            Pattern::Bind(local) => self.locals[*local].guess = guess,
            Pattern::Constant(value) if head.is_some() => self.note_tag(value, head),
            Pattern::Constant(_) => {}
            Pattern::Known(known) => {
                self.expression(known);
                if matches!(known.form, Form::Slot(_) | Form::Count) {
                    let name = self.listing.source(known.span);
                    let cause = format!(
                        "`{name}` has a value already, so this matches only what equals it; to take any value, choose a new name"
                    );
                    self.warn(known.span, &cause);
                }
            }
            Pattern::Sequence(parts) => parts.iter().for_each(|part| self.pattern(part, Guess::Unknown, head)),
        }
    }

    fn expressions(&mut self, expressions: &'a [Expression]) {
        expressions.iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &'a Expression) {
        match &expression.form {
            Form::Constant(value) => self.note_tag(value, None),
            Form::Slot(slot) => self.notes(*slot).is_read = true,
            Form::Me | Form::Everyone | Form::Count => {}
            Form::Sequence(parts) | Form::Set(parts) | Form::Call(_, parts) | Form::Function(_, parts) => {
                if let (Form::Function(Function::Size, _), [Expression { form: Form::Slot(slot), .. }]) =
                    (&expression.form, &parts[..])
                {
                    self.notes(*slot).is_counted = true;
                }
                self.expressions(parts);
            }
            Form::Index(pair) => {
                self.expressions(&**pair);
                if let Form::Slot(table) = pair[0].form {
                    self.note_index(table, &pair[1]);
                }
            }
            Form::Binary(operator, pair) => {
                let between = Span { start: pair[0].span.end, end: pair[1].span.start, ..expression.span };
                if *operator == Operator::ProperSubset && between.of(&self.listing.text).contains('⊂') {
                    let cause = "`⊂` is read as `⊊`, which is false for equal sets; write `⊆` or `⊊` to say which";
                    self.warn(expression.span, cause);
                }
                self.expressions(&**pair);
            }
            Form::Range(pair) => self.expressions(&**pair),
            Form::Table(part) | Form::Not(part) | Form::Negate(part) => self.expression(part),
            Form::Exists(choice) | Form::Forall(choice) => self.choice(choice),
            Form::Comprehension(parts) => {
                self.choice(&parts.1);
                self.expression(&parts.0);
            }
        }
    }
}
