//! The interface that every consensus algorithm offers, and the list of those that there are.

use super::{Context, Message, ProcessId, Round, Sendable, Value};

/// `Propose(v)` in, [`Context::decide`] out.
pub trait Consensus {
    type Message: Sendable;

    /// The book's `Init` event.
    fn init(ctx: &Context) -> Self;

    fn propose(&mut self, value: Value, ctx: &mut Context);

    fn receive(&mut self, from: ProcessId, message: &Self::Message, ctx: &mut Context);

    /// Fires the first standing condition that is true, if any. It is called after every event, and
    /// again until it returns false.
    fn fire_condition(&mut self, ctx: &mut Context) -> bool;

    /// The round or epoch that it is in.
    fn round(&self) -> Round;

    /// True once no standing condition can ever come true again, whatever the detector says.
    fn is_at_rest(&self) -> bool {
        false
    }

    /// Epoch-change has started `ctx.epoch`. Only fail-noisy algorithms hear this.
    fn start_epoch(&mut self, _ctx: &mut Context) {}
}

macro_rules! define_instance {
    ($($module:ident::$name:ident,)*) => {
        /// Which consensus algorithm.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ConsensusKind { $($name,)* }

        /// A message of any consensus algorithm.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum ConsensusMessage { $($name(super::$module::Message),)* }

        /// One running consensus of any algorithm. Its methods are those of [`Consensus`].
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Instance { $($name(super::$module::$name),)* }

        $(impl Sendable for super::$module::Message {
            fn stamp(self, instance: Round) -> Message {
                Message::Consensus { instance, message: ConsensusMessage::$name(self) }
            }
        })*

        impl Instance {
            pub(super) fn init(ctx: &Context) -> Self {
                match ctx.setup.algorithm.consensus() {
                    $(ConsensusKind::$name => Self::$name(Consensus::init(ctx)),)*
                }
            }

            pub(super) fn propose(&mut self, value: Value, ctx: &mut Context) {
                match self { $(Self::$name(c) => c.propose(value, ctx),)* }
            }

            pub(super) fn receive(&mut self, from: ProcessId, message: &ConsensusMessage, ctx: &mut Context) {
                match (self, message) {
                    $((Self::$name(c), ConsensusMessage::$name(m)) => c.receive(from, m, ctx),)*
                    _ => unreachable!("all processes of a run use one consensus algorithm"),
                }
            }

            pub(super) fn fire_condition(&mut self, ctx: &mut Context) -> bool {
                match self { $(Self::$name(c) => c.fire_condition(ctx),)* }
            }

            pub(super) fn start_epoch(&mut self, ctx: &mut Context) {
                match self { $(Self::$name(c) => c.start_epoch(ctx),)* }
            }

            pub fn round(&self) -> Round {
                match self { $(Self::$name(c) => c.round(),)* }
            }

            pub fn is_at_rest(&self) -> bool {
                match self { $(Self::$name(c) => c.is_at_rest(),)* }
            }
        }
    };
}
define_instance! {
    flooding::Flooding,
    hierarchical::Hierarchical,
    flooding_uniform::FloodingUniform,
    hierarchical_uniform::HierarchicalUniform,
    leader_driven::LeaderDriven,
}
