//! How certain a rule's outcome is, given the outcomes of its runs.

use std::collections::HashMap;
use std::f64::consts::TAU;

use libm::{exp, expm1, lgamma, log};

/// The parameter of the symmetric Dirichlet prior. It is far below 1 because most rules have one
/// outcome on nearly every seed. Stored tables are derived again with it, so it cannot change.
const CONCENTRATION: f64 = 0.1;
/// The integral ends where the logarithm of the density is below this.
const MIN_LOG_DENSITY: f64 = -30.0;
/// The step of the trapezoidal rule, in standard deviations.
const STEP: f64 = 0.2;
const MAX_CACHE_SIZE: usize = 1 << 16;

/// Returns the posterior probability that the first of `counts`, which must be the largest, belongs
/// to the most probable outcome. The prior on the outcomes' probabilities is Dirichlet(0.1, ..., 0.1).
///
/// The likelihood is the same under any stopping rule, and therefore so is the result.
///
/// ```
/// assert!((rulespace_sweep::compute_certainty(&[5, 5]) - 0.5).abs() < 1e-9);
/// ```
pub fn compute_certainty(counts: &[u64]) -> f64 {
    // A Dirichlet vector is proportional to independent gamma variables. This integrates the
    // first one's density, times the probability that all others are smaller, over its logarithm.
    let shapes = Vec::from_iter(counts.iter().map(|&count| count as f64 + CONCENTRATION));
    let Some((&shape, other_shapes)) = shapes.split_first() else { return f64::NAN };
    let step = STEP / shape.sqrt();
    let (upward, downward) = ((0..).map(f64::from), (1..).map(|index: i32| -f64::from(index)));
    let sum_side = |indices: &mut dyn Iterator<Item = f64>| -> f64 {
        let points = indices.map(|index| (index * step, compute_log_density(shape, index * step)));
        let integrand = |(log_ratio, log_density)| {
            let limit = shape * exp(log_ratio);
            let cdfs = other_shapes.iter().map(|&other| compute_gamma_cdf(other, limit));
            exp(log_density) * cdfs.product::<f64>()
        };
        points.take_while(|&(_, log_density)| log_density > MIN_LOG_DENSITY).map(integrand).sum()
    };
    (step * (sum_side(&mut { upward }) + sum_side(&mut { downward }))).min(1.0)
}

/// Returns ln(xᵃ e⁻ˣ / Γ(a)) for a = `shape` and ln(x / a) = `log_ratio`.
fn compute_log_density(shape: f64, log_ratio: f64) -> f64 {
    // Stirling's series avoids the cancellation of large terms.
    let at_mode = match shape > 1000.0 {
        true => 0.5 * log(shape / TAU) - 1.0 / (12.0 * shape),
        false => shape * log(shape) - shape - lgamma(shape),
    };
    at_mode + shape * (log_ratio - expm1(log_ratio))
}

/// Returns the regularized lower incomplete gamma function P(`shape`, `limit`), from its series.
fn compute_gamma_cdf(shape: f64, limit: f64) -> f64 {
    if limit > shape + 9.0 * shape.sqrt() + 40.0 {
        return 1.0;
    }
    let (mut sum, mut term, mut divisor) = (0.0, 1.0 / shape, shape);
    while term > sum * f64::EPSILON {
        sum += term;
        divisor += 1.0;
        term *= limit / divisor;
    }
    sum * exp(compute_log_density(shape, log(limit / shape)))
}

/// Memoizes [`compute_certainty`], since the rules of a sweep have few distinct counts.
#[derive(Default)]
pub struct CertaintyCache(HashMap<Vec<u64>, f64>);

impl CertaintyCache {
    /// `counts` are in descending order.
    pub fn get_certainty(&mut self, counts: Vec<u64>) -> f64 {
        if self.0.len() >= MAX_CACHE_SIZE {
            self.0.clear();
        }
        *self.0.entry(counts).or_insert_with_key(|counts| compute_certainty(counts))
    }
}
