//! Life-like rules and their classes under on/off inversion.

use std::fmt;

/// A rule on the eight-cell neighbourhood, ordered by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LifeRule(u32);

impl LifeRule {
    /// The rule with births in bits 0–8 and survivals in bits 9–17.
    pub fn from_number(number: u32) -> Option<Self> {
        (number < 1 << 18).then_some(Self(number))
    }

    /// Births in bits 0–8 and survivals in bits 9–17.
    pub fn number(self) -> u32 {
        self.0
    }

    /// All 262,144 rules, ascending.
    pub fn iter_all() -> impl Iterator<Item = Self> + Clone {
        (0..1 << 18).map(Self)
    }

    /// Whether a cell with this many live neighbours lives in the next generation.
    pub fn apply(self, alive: bool, neighbours: u32) -> bool {
        neighbours <= 8 && self.0 >> (9 * u32::from(alive) + neighbours) & 1 == 1
    }

    /// Langton's λ: the fraction of the 512 neighbourhoods that give a live cell.
    pub fn compute_lambda(self) -> f64 {
        const BINOMIALS: [u32; 9] = [1, 8, 28, 56, 70, 56, 28, 8, 1];
        let live: u32 = (0..18).map(|bit| (self.0 >> bit & 1) * BINOMIALS[bit % 9]).sum();
        f64::from(live) / 512.0
    }

    /// Returns the rule with live and dead exchanged.
    pub fn to_inverse(self) -> Self {
        self.invert_table(true, true)
    }

    /// Returns the class's member without B0 if exactly one lacks it, else the smaller.
    pub fn to_canonical(self) -> Self {
        std::cmp::min_by_key(self, self.to_inverse(), |rule| (rule.apply(false, 0), rule.0))
    }

    /// 1 for a rule that is its own inverse, otherwise 2.
    pub fn compute_class_size(self) -> u32 {
        1 + u32::from(self != self.to_inverse())
    }

    /// Returns the next state of a uniform background.
    pub(crate) fn get_next_background(self, alive: bool) -> bool {
        self.apply(alive, 8 * u32::from(alive))
    }

    /// Returns the rule obeyed by the cells that differ from a background.
    pub(crate) fn to_relative(self, live_background: bool) -> Self {
        self.invert_table(live_background, self.get_next_background(live_background))
    }

    fn invert_table(self, invert_inputs: bool, invert_output: bool) -> Self {
        let table = if invert_inputs { self.0.reverse_bits() >> 14 } else { self.0 };
        Self(if invert_output { table ^ ((1 << 18) - 1) } else { table })
    }
}

impl fmt::Display for LifeRule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counts = |alive| (0..9).filter(move |&count| self.apply(alive, count));
        let digits = |alive| counts(alive).map(|count| count.to_string()).collect::<String>();
        formatter.pad(&format!("B{}/S{}", digits(false), digits(true)))
    }
}
