//! The families of rules.

use strum::VariantNames;

use crate::error::Error;

/// A kind of rule, with its own worlds and measurements. It parses from and prints as its name.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = create_parse_error)]
#[non_exhaustive]
pub enum Family {
    /// Particles that attract or repel by a matrix of colours.
    #[default]
    Chase,
    /// Particles that also form bonds, as in "floating life".
    Bonded,
    /// Particles that attract until they are crowded, as in "cell soup".
    Soup,
    /// Cells on a grid that live or die by their number of live neighbours, as in Life.
    Life,
    /// Wolfram's rules for a row of cells.
    Elementary,
    /// Particles that eat, reproduce and die, with chase rules as genomes.
    Ecosystem,
}

impl Family {
    /// Every family.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

fn create_parse_error(name: &str) -> Error {
    Error::unknown("family", name, Family::VARIANTS.iter().copied())
}
