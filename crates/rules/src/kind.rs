//! The value set of a matrix's entries.

use crate::RuleError;

/// Which values the entries of a matrix may take.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Digit 0 is attracted and 1 repelled.
    Binary,
    /// Digit 0 is attracted, 1 indifferent and 2 repelled.
    Ternary,
    /// Any finite weight; positive repels.
    #[strum(to_string = "real-valued")]
    Real,
}

impl Kind {
    /// Returns the weight of each digit, ascending. Real-valued rules have no digits.
    pub fn get_digit_weights(self) -> Result<&'static [f32], RuleError> {
        match self {
            Self::Binary => Ok(&[-1.0, 1.0]),
            Self::Ternary => Ok(&[-1.0, 0.0, 1.0]),
            Self::Real => Err(RuleError("real-valued rules have no numbers".into())),
        }
    }

    /// Returns the letter that denotes the kind in rule text.
    pub(crate) fn to_letter(self) -> char {
        match self {
            Self::Binary => 'r',
            Self::Ternary => 't',
            Self::Real => 'w',
        }
    }
}
