//! What a step has yet to do, and in which order.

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
        turn: Option<u32>,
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

/// Tasks are done in order, each with all that follows from it, but no event overtakes an earlier one for its module.
#[derive(Default)]
pub struct Agenda {
    /// The next is last.
    tasks: Vec<Task>,
    /// By address.
    queues: Vec<Queue>,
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
    pub fn turn(&mut self, module: &Rc<Address>) -> u32 {
        let queue = self.queue(module);
        queue.given += 1;
        queue.given - 1
    }

    pub fn is_due_at(&mut self, module: &Rc<Address>) -> bool {
        let queue = self.queue(module);
        queue.served < queue.given
    }

    fn queue(&mut self, module: &Rc<Address>) -> &mut Queue {
        let place = self.queues.binary_search_by(|queue| queue.module.cmp(module)).unwrap_or_else(|place| {
            self.queues.insert(place, Queue { module: module.clone(), given: 0, served: 0, overdue: VecDeque::new() });
            place
        });
        &mut self.queues[place]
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
            let Job::Hand { to, turn: Some(turn), .. } = &task.job else { return Some(task) };
            let (turn, queue) = (*turn, self.queue(to));
            if turn == queue.served {
                return Some(task);
            }
            queue.overdue.insert(queue.overdue.partition_point(|(other, _)| *other < turn), (turn, task));
        }
    }

    /// Ends the turn of the event that this module is about to get. One that waited for it comes after all that follows.
    pub fn serve(&mut self, module: &Rc<Address>) {
        let queue = self.queue(module);
        queue.served += 1;
        let served = queue.served;
        let overdue = queue.overdue.pop_front_if(|(turn, _)| *turn == served);
        self.tasks.extend(overdue.map(|(_, task)| task));
    }
}

/// Modules, each once, in the order in which they are tried.
#[derive(Default)]
pub struct Lineup(pub VecDeque<Rc<Address>>);

impl Lineup {
    pub fn insert(&mut self, setting: &Setting, module: &Rc<Address>) {
        if let Err(place) = self.0.binary_search_by(|other| setting.order(other, module)) {
            self.0.insert(place, module.clone());
        }
    }
}
