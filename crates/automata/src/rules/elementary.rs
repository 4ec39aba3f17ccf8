//! Wolfram's elementary rules and their classes under mirroring and inversion.

use std::fmt;

/// A rule by Wolfram's number, whose bit `4·left + 2·centre + right` is the next state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementaryRule(pub u8);

impl ElementaryRule {
    /// All 256 rules, ascending.
    pub fn iter_all() -> impl Iterator<Item = Self> + Clone {
        (0..=255).map(Self)
    }

    /// Langton's λ: the fraction of the 8 neighbourhoods that give a live cell.
    pub fn compute_lambda(self) -> f64 {
        f64::from(self.0.count_ones()) / 8.0
    }

    /// The rule with live and dead exchanged.
    pub fn to_inverse(self) -> Self {
        Self(!self.0.reverse_bits())
    }

    /// The rule with left and right exchanged.
    pub fn to_mirror(self) -> Self {
        Self(self.0 & 0b1010_0101 | (self.0 & 0b0000_1010) << 3 | (self.0 & 0b0101_0000) >> 3)
    }

    /// The member of the class with the smallest number.
    pub fn to_canonical(self) -> Self {
        self.get_equivalent_rules().into_iter().fold(self, Ord::min)
    }

    /// How many rules the class has: 1, 2 or 4.
    pub fn compute_class_size(self) -> u32 {
        4 / self.get_equivalent_rules().iter().filter(|&&image| image == self).count() as u32
    }

    /// The rule as it is, mirrored, inverted, and both.
    pub fn get_equivalent_rules(self) -> [Self; 4] {
        [self, self.to_mirror(), self.to_inverse(), self.to_mirror().to_inverse()]
    }
}

impl fmt::Display for ElementaryRule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("W{}", self.0))
    }
}
