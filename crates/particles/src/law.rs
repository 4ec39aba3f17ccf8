//! The choice of a force law, and the parameters that only one law has.

use std::sync::Arc;

use strum::{Display, EnumDiscriminants, EnumString, IntoStaticStr, VariantArray, VariantNames};

/// A force law with its integrator and walls. Each module of [`laws`](crate::laws) has the formula
/// of one, and lists the fields of [`Physics`](crate::Physics) that it reads.
#[derive(Clone, Debug, Default, PartialEq, EnumDiscriminants)]
#[strum_discriminants(name(LawName), doc = "A [`Law`] without its parameters.")]
#[strum_discriminants(derive(Display, EnumString, IntoStaticStr, VariantArray, VariantNames))]
#[strum_discriminants(strum(serialize_all = "lowercase"))]
pub enum Law {
    /// [Artem Yashin's inverse-square law](crate::laws::yashin).
    #[default]
    Yashin,
    /// [Tom Mohr's piecewise linear law](crate::laws::mohr).
    Mohr {
        /// The radius of the repulsive core, as a fraction of the range.
        core_radius: PairValues,
        /// The time step. Velocities are in length per unit of this time.
        dt: f64,
    },
    /// [CodeParade's law](crate::laws::codeparade), with two radii for each pair of colours.
    CodeParade {
        /// The radius of the repulsive core.
        min_radius: PairValues,
        /// The cutoff. The largest one replaces `Physics::range`.
        max_radius: PairValues,
        /// Whether the force between the two radii is constant.
        flat_force: bool,
    },
    /// [hunar4321's constant force](crate::laws::hunar).
    Hunar {
        /// The cutoff. The largest one replaces `Physics::range`.
        max_radius: PairValues,
        /// The external force along y, as a multiple of `Physics::strength`.
        gravity: f64,
    },
    /// [Yashin's law times a sine of the distance](crate::laws::wave).
    Wave {
        /// The period of the sine.
        wavelength: f64,
        /// The phase of the sine at distance 0, in radians.
        phase: f64,
    },
}

impl Law {
    /// Returns which law this is.
    pub fn get_name(&self) -> LawName {
        self.into()
    }

    /// Returns the time that a step takes: a step displaces a particle by its velocity times this.
    pub fn get_time_step(&self) -> f64 {
        if let Self::Mohr { dt, .. } = self { *dt } else { 1.0 }
    }

    /// Returns the cutoff, if the law's own radii set it.
    pub fn get_range(&self) -> Option<f64> {
        let (Self::CodeParade { max_radius, .. } | Self::Hunar { max_radius, .. }) = self else {
            return None;
        };
        Some(max_radius.get_max())
    }

    /// Lists the parameters that can differ between pairs of colours, with their names.
    pub fn list_pair_values(&self) -> Vec<(&'static str, &PairValues)> {
        match self {
            Self::Yashin | Self::Wave { .. } => Vec::new(),
            Self::Mohr { core_radius, .. } => vec![("core_radius", core_radius)],
            Self::CodeParade { min_radius, max_radius, .. } => {
                vec![("min_radius", min_radius), ("max_radius", max_radius)]
            }
            Self::Hunar { max_radius, .. } => vec![("max_radius", max_radius)],
        }
    }
}

/// A number for each ordered pair of colours. The row is the colour that moves.
///
/// It is stored in the shortest of three forms: one number, one for each row, or a square matrix.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct PairValues {
    rows: Arc<[Vec<f64>]>,
}

impl From<f64> for PairValues {
    fn from(value: f64) -> Self {
        Self { rows: Arc::new([vec![value]]) }
    }
}

impl PairValues {
    /// Returns `None` unless there are `rows`, each with one number or one for each row.
    pub fn from_rows(mut rows: Vec<Vec<f64>>) -> Option<Self> {
        let length = rows.first()?.len();
        if ![1, rows.len()].contains(&length) || rows.iter().any(|row| row.len() != length) {
            return None;
        }
        if rows.iter().all(|row| row.iter().all(|&value| value == row[0])) {
            rows.iter_mut().for_each(|row| row.truncate(1));
            if rows.iter().all(|row| *row == rows[0]) {
                rows.truncate(1);
            }
        }
        Some(Self { rows: rows.into() })
    }

    /// The rows, in the shortest form.
    pub fn rows(&self) -> &[Vec<f64>] {
        &self.rows
    }

    /// Returns the number of colours, or `None` if all pairs have one value.
    pub fn count_colours(&self) -> Option<usize> {
        Some(self.rows.len()).filter(|&count| count > 1)
    }

    /// Returns the value for the force on colour `row` from colour `column`.
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let row = &self.rows[if self.rows.len() > 1 { row } else { 0 }];
        row[if row.len() > 1 { column } else { 0 }]
    }

    /// Returns the largest value.
    pub fn get_max(&self) -> f64 {
        self.rows.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max)
    }
}
