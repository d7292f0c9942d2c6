//! What a step has yet to do, and in which order.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::rc::Rc;

use super::disk::Stored;
use super::{Event, Setting};
use crate::listing::program::Span;
use crate::model::{Address, Effect, Value};

/// Something to do, because of this statement of this module.
pub struct Task {
    pub module: Rc<Address>,
    pub span: Span,
    pub job: Job,
}

pub enum Job {
    /// An event for a module, with its turn among that module's if it has to keep one.
    Hand {
        to: Rc<Address>,
        event: Rc<Event>,
        turn: Option<Turn>,
    },
    /// An indication of a shared module, for all its users.
    Share(Rc<Event>),
    /// A message goes to this process too if the effect would reach it.
    Emit(Effect),
    Store(Vec<Stored>),
    Make {
        member: Rc<Address>,
        with: Vec<(Rc<str>, Value)>,
    },
}

/// An event's place among those for one module.
#[derive(Clone, Copy)]
pub struct Turn {
    queue: usize,
    number: u32,
}

/// Tasks are done in order, each with all that follows from it, but no event overtakes an earlier one for its module.
#[derive(Default)]
pub struct Agenda {
    /// The next is last.
    tasks: Vec<Task>,
    queues: Vec<Queue>,
    /// For each layer, its queues in the order of their modules, and the place that was last looked up.
    directory: Vec<(Vec<usize>, usize)>,
}

/// The turns of one module's events.
struct Queue {
    module: Rc<Address>,
    given: u32,
    served: u32,
    /// The events that came up before their turn, ascending.
    overdue: VecDeque<(u32, Task)>,
}

impl Agenda {
    /// The next turn at this module.
    pub fn turn(&mut self, module: &Rc<Address>) -> Turn {
        let queue = self.queue(module);
        let number = self.queues[queue].given;
        self.queues[queue].given += 1;
        Turn { queue, number }
    }

    pub fn is_due_at(&mut self, module: &Rc<Address>) -> bool {
        let queue = self.queue(module);
        self.queues[queue].served < self.queues[queue].given
    }

    fn queue(&mut self, module: &Rc<Address>) -> usize {
        let layer = usize::from(module.layer);
        self.directory.resize_with(self.directory.len().max(layer + 1), Default::default);
        let (sorted, place) = &mut self.directory[layer];
        if !locate(sorted.len(), place, &|index| self.queues[sorted[index]].module.keys.cmp(&module.keys)) {
            sorted.insert(*place, self.queues.len());
            self.queues.push(Queue { module: module.clone(), given: 0, served: 0, overdue: VecDeque::new() });
        }
        sorted[*place]
    }

    /// Where the tasks begin that are added from now on.
    pub fn mark(&self) -> usize {
        self.tasks.len()
    }

    pub fn add(&mut self, task: Task) {
        self.tasks.push(task);
    }

    /// Has the tasks added since the mark go before all others, in the order added.
    pub fn put_first(&mut self, mark: usize) {
        self.tasks[mark..].reverse();
    }

    pub fn next(&mut self) -> Option<Task> {
        loop {
            let task = self.tasks.pop()?;
            let Job::Hand { turn: Some(Turn { queue, number: turn }), .. } = task.job else { return Some(task) };
            let queue = &mut self.queues[queue];
            if turn == queue.served {
                return Some(task);
            }
            queue.overdue.insert(queue.overdue.partition_point(|(other, _)| *other < turn), (turn, task));
        }
    }

    /// Ends the turn of an event that is about to be handed over. One that waited for it comes after all that follows.
    pub fn serve(&mut self, turn: Turn) {
        let queue = &mut self.queues[turn.queue];
        queue.served += 1;
        let served = queue.served;
        let overdue = queue.overdue.pop_front_if(|(turn, _)| *turn == served);
        self.tasks.extend(overdue.map(|(_, task)| task));
    }
}

/// Modules, each once, in the order in which they are tried.
#[derive(Default)]
pub struct Lineup {
    pub modules: VecDeque<Rc<Address>>,
    last_place: usize,
}

impl Lineup {
    pub fn insert(&mut self, setting: &Setting, module: &Rc<Address>) {
        if !locate(self.modules.len(), &mut self.last_place, &|index| setting.order(&self.modules[index], module)) {
            self.modules.insert(self.last_place, module.clone());
        }
    }
}

/// A binary search that moves `place` to where something is or belongs, and tells whether it is there. It looks beside
/// the old place first, since a step goes through a family of thousands in order.
fn locate(length: usize, place: &mut usize, compare: &dyn Fn(usize) -> Ordering) -> bool {
    let (mut low, mut high) = (0, length);
    let mut guesses = [*place, *place + 1, place.saturating_sub(1), *place + 2].into_iter();
    while low < high {
        *place = guesses.find(|guess| (low..high).contains(guess)).unwrap_or(low.midpoint(high));
        match compare(*place) {
            Ordering::Less => low = *place + 1,
            Ordering::Greater => high = *place,
            Ordering::Equal => return true,
        }
    }
    *place = low;
    false
}
