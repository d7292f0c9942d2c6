//! Algorithm 5.8, logged epoch-change: the rules of [`super::epoch_change`], plus recovery.
//!
//! Both `ts` and the last epoch started are stored before anyone hears of them, so timestamps keep
//! rising across restarts and none is announced twice.

use super::epoch_change::EpochChange;
use super::{Context, Record};

impl EpochChange {
    /// Upon `Recovery`, on a new instance. A recovered process suspects nobody, so it trusts p1.
    pub(super) fn recover(&mut self, records: &[Record], ctx: &mut Context) {
        for record in records {
            if let Record::Announced(ts) = *record {
                self.ts = ts;
            } else if let Record::Started(epoch) = *record {
                self.last = epoch;
            }
        }
        self.began_in_this_life = false;
        self.offered.insert_mut(self.last.leader, self.last.ts);
        if self.trusted == ctx.me {
            self.announce(0, ctx);
        }
    }
}
