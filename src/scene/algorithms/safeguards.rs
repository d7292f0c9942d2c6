//! What each safeguard is for, and what the algorithm does without it.

use crate::protocol::{Rule, Safeguard, epoch_consensus, hierarchical, hierarchical_uniform, total_order};

pub struct Purpose {
    /// The safeguard, in a few words.
    pub title: &'static str,
    /// What happens in its place.
    pub instead: &'static str,
    /// The rule that it is part of.
    pub rule: Rule,
}

pub fn purpose(safeguard: Safeguard) -> Purpose {
    let (title, instead, rule) = match safeguard {
        Safeguard::Sorting => {
            ("Sorting each batch", "entries are delivered in the order in which they arrived", total_order::ORDER)
        }
        Safeguard::InstanceInit => {
            ("Initialising each instance", "a new instance never hears from the detector", total_order::ROUTE)
        }
        Safeguard::EarlyDecisions => {
            ("Keeping early decisions", "a decision for a later round is discarded", total_order::NOTE)
        }
        Safeguard::ProposerCheck => {
            ("Checking the proposer", "any earlier rank's value is adopted, however old", hierarchical::ADOPT)
        }
        Safeguard::ReliableDecided => {
            ("Relaying DECIDED", "DECIDED goes by best-effort broadcast", hierarchical_uniform::ANNOUNCE)
        }
        Safeguard::LockIn => {
            ("Locking a value in", "a new leader writes its own value, whatever it read", epoch_consensus::WRITE)
        }
        Safeguard::StoredAccept => {
            ("Storing before ACCEPT", "what was accepted is not stored", epoch_consensus::ACCEPT)
        }
    };
    Purpose { title, instead, rule }
}
