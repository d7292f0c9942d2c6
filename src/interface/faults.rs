//! The faults that a challenge or a search rations.

use strum::{IntoStaticStr, VariantArray};

/// The faults that are rationed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    Crashes,
    FalseSuspicions,
    Restores,
    Recoveries,
}

impl Fault {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// In words, as "1 crash" or "2 false suspicions".
    pub fn counted(self, count: u32) -> String {
        let (one, many) = match self {
            Self::Crashes => ("crash", "crashes"),
            Self::FalseSuspicions => ("false suspicion", "false suspicions"),
            Self::Restores => ("withdrawal", "withdrawals"),
            Self::Recoveries => ("recovery", "recoveries"),
        };
        format!("{count} {}", if count == 1 { one } else { many })
    }
}

/// A number for each kind of fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Faults([u32; 4]);

impl Faults {
    pub const fn new(crashes: u32, false_suspicions: u32, restores: u32, recoveries: u32) -> Self {
        Self([crashes, false_suspicions, restores, recoveries])
    }

    pub fn minus(self, spent: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(spent.0[kind])))
    }

    /// The first kind of which there are more here than `allowed` has.
    pub fn first_over(self, allowed: Self) -> Option<Fault> {
        Fault::VARIANTS.iter().copied().find(|&fault| self[fault] > allowed[fault])
    }
}

impl std::ops::Index<Fault> for Faults {
    type Output = u32;

    fn index(&self, fault: Fault) -> &u32 {
        &self.0[fault as usize]
    }
}

impl std::ops::IndexMut<Fault> for Faults {
    fn index_mut(&mut self, fault: Fault) -> &mut u32 {
        &mut self.0[fault as usize]
    }
}
