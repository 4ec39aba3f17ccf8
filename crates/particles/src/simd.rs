//! The choice of instruction set, which never changes a result, and the vector types of a force law.

use std::sync::{PoisonError, RwLock};

use fearless_simd::{Level, i32x16};
pub use fearless_simd::{f32x16, mask32x16, prelude::*};
use strum::{Display, EnumString, VariantArray, VariantNames};

static FORCED_LEVEL: RwLock<Option<Level>> = RwLock::new(None);

/// An instruction set that tests and benchmarks can select. The fastest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum InstructionSet {
    /// AVX-512 as on Ice Lake, Zen 4 and later.
    Avx512,
    /// AVX2 with FMA.
    Avx2,
    /// SSE4.2.
    Sse4,
    /// Scalar code.
    Scalar,
}

/// The processor lacks the requested instruction set.
#[derive(Debug, thiserror::Error)]
#[error("this processor does not support {0}")]
pub struct UnsupportedInstructionSet(InstructionSet);

impl InstructionSet {
    /// Selects this instruction set for every world that the process creates from now on.
    pub fn force(self) -> Result<(), UnsupportedInstructionSet> {
        let level = self.to_level().ok_or(UnsupportedInstructionSet(self))?;
        *FORCED_LEVEL.write().unwrap_or_else(PoisonError::into_inner) = Some(level);
        Ok(())
    }

    /// Returns the forced level, or else the best that the processor supports.
    pub fn get_active_level() -> Level {
        FORCED_LEVEL.read().unwrap_or_else(PoisonError::into_inner).unwrap_or_else(Level::new)
    }

    fn to_level(self) -> Option<Level> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        match self {
            Self::Avx512 => return Level::new().as_avx512().map(Level::Avx512),
            Self::Avx2 => return Level::new().as_avx2().map(Level::Avx2),
            Self::Sse4 => return Level::new().as_sse4_2().map(Level::Sse4_2),
            Self::Scalar => {}
        }
        (self == Self::Scalar).then(Level::fallback)
    }
}

/// `values < limit`. Non-negative floats order as their bits do, and the integer units are idle.
#[inline(always)]
pub(crate) fn is_below<S: Simd>(values: f32x16<S>, limit: f32) -> mask32x16<S> {
    values.bitcast::<i32x16<S>>().simd_lt(limit.to_bits() as i32)
}

/// `max(values, min)` for non-negative floats, also on the integer units.
#[inline(always)]
pub(crate) fn clamp_min<S: Simd>(values: f32x16<S>, min: f32) -> f32x16<S> {
    values.bitcast::<i32x16<S>>().max(min.to_bits() as i32).bitcast()
}

/// Iterates over the indices of the true lanes.
#[inline(always)]
pub(crate) fn find_true_lanes<S: Simd>(mask: mask32x16<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
