//! Running a bitmap in isolation on an infinite uniform background.

use fearless_simd::{Level, dispatch, prelude::*, u64x4};

use super::bitmap::Bitmap;
use crate::life::logic::{Coefficients, Polynomial, Row};
use crate::rules::LifeRule;

#[derive(Clone, Debug)]
pub(super) struct Plane {
    /// The rules that a bitmap follows in turn: one, or two where the background alternates.
    rules: Vec<Polynomial>,
    level: Level,
}

/// The period and displacement with which a bitmap recurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Motion {
    pub period: u32,
    /// Cells moved in a period along each axis, the larger first.
    pub displacement: [u32; 2],
}

impl Motion {
    pub fn is_moving(&self) -> bool {
        self.displacement != [0; 2]
    }

    /// Returns cells per generation along the faster axis, so that the speed of light is 1.
    pub fn compute_speed(&self) -> f64 {
        f64::from(self.displacement[0]) / f64::from(self.period)
    }
}

impl Plane {
    /// Returns `None` if a background in the state `live` never recurs.
    pub fn new(rule: LifeRule, live: bool, level: Level) -> Option<Self> {
        let next = rule.get_next_background(live);
        let phases = if next == live { vec![live] } else { vec![live, next] };
        let rules = phases.into_iter().map(|live| Polynomial::new(rule.to_relative(live)));
        (rule.get_next_background(next) == live).then(|| Self { rules: rules.collect(), level })
    }

    pub fn get_background_period(&self) -> u32 {
        self.rules.len() as u32
    }

    /// Advances by one background period and returns the displacement, or `None` past `max_side`.
    pub fn advance(&self, bitmap: &mut Bitmap, max_side: usize) -> Option<[i32; 2]> {
        dispatch!(self.level, simd => self.advance_phases(simd, bitmap, max_side))
    }

    #[inline(always)]
    fn advance_phases<S: Simd>(
        &self,
        simd: S,
        bitmap: &mut Bitmap,
        max_side: usize,
    ) -> Option<[i32; 2]> {
        let mut offset = [0; 2];
        for &rule in &self.rules {
            if bitmap.get_side() > max_side {
                return None;
            }
            // Each row is written one down and one right, to leave room for growth.
            bitmap.0.extend([0; 5]);
            let mut previous = u64x4::splat(simd, 0);
            let mut table = Coefficients::new(previous, u64x4::splat(simd, u64::MAX));
            for rows in bitmap.0.as_chunks_mut().0 {
                let below = u64x4::load_array(simd, *rows);
                let (above, centre) = (previous.slide::<2>(below), previous.slide::<3>(below));
                let sums = [sum_rows(above), sum_rows(centre), sum_rows(below)];
                (*rows, previous) = (rule.apply(&mut table, sums).to_array(), below);
            }
            let margins = bitmap.trim();
            offset = [0, 1].map(|axis| offset[axis] + margins[axis] as i32 - 1);
        }
        Some(offset)
    }

    /// Advances `bitmap` until it recurs, for at most `limit` generations.
    pub fn find_motion(&self, bitmap: &mut Bitmap, limit: u32, max_side: usize) -> Option<Motion> {
        let (start, mut position, stride) = (bitmap.clone(), [0; 2], self.get_background_period());
        for period in (1..limit / stride + 1).map(|count| count * stride) {
            let offset = self.advance(bitmap, max_side).filter(|_| !bitmap.0.is_empty())?;
            position = [position[0] + offset[0], position[1] + offset[1]];
            if *bitmap == start {
                let [x, y] = position.map(i32::unsigned_abs);
                return Some(Motion { period, displacement: [x.max(y), x.min(y)] });
            }
        }
        None
    }
}

#[inline(always)]
fn sum_rows<S: Simd>(rows: u64x4<S>) -> Row<u64x4<S>> {
    Row::new([rows << 2, rows << 1, rows])
}
