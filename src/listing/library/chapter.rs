//! The parts of a semester, by which algorithms, interfaces and lessons are grouped.

use crate::listing::signatures;

/// In the order of the book.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Chapter {
    Broadcast,
    Registers,
    Consensus,
    TotalOrder,
    CommitAndMembership,
}

impl Chapter {
    /// That of an interface, by the first of these words that its name has.
    pub fn of(interface: &str) -> Option<Self> {
        const WORDS: &[(&str, Chapter)] = &[
            ("totalorder", Chapter::TotalOrder),
            ("terminating", Chapter::CommitAndMembership),
            ("commit", Chapter::CommitAndMembership),
            ("membership", Chapter::CommitAndMembership),
            ("register", Chapter::Registers),
            ("consensus", Chapter::Consensus),
            ("broadcast", Chapter::Broadcast),
        ];
        let key = signatures::key(interface);
        WORDS.iter().find(|(word, _)| key.contains(word)).map(|&(_, chapter)| chapter)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Broadcast => "Broadcast",
            Self::Registers => "Registers",
            Self::Consensus => "Consensus",
            Self::TotalOrder => "Total order",
            Self::CommitAndMembership => "Commit and membership",
        }
    }
}
