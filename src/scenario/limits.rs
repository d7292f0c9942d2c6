//! The sizes past which a scenario is refused, by name and as soon as they are passed.

pub const TEXT_BYTES: usize = 1 << 20;
/// Over all scenes of a file.
pub const STEPS: usize = 200_000;
/// In code points.
pub const ENTRY_CHARACTERS: usize = 40;
/// `round` and `run` give up after this many, since lasting false suspicions can keep flooding going for ever.
pub const WAVES: u32 = 500;
/// See [`Costs::work`](crate::sim::Costs::work). Over all scenes. An ordinary run meets the limit on steps
/// first; this one stops a few steps that each replay a whole disk or every message ever sent.
pub const WORK: u64 = 4_000_000;
/// Left out in one scene.
pub const SAFEGUARDS: usize = 64;
pub const SCENES: usize = 1_000;
/// A failed `expect p1 log …` shows at most this many entries more than it expected.
pub const SURPLUS_ENTRIES: usize = 20;
