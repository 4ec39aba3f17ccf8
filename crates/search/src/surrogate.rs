//! A Gaussian process that predicts a rule's objective and descriptors from its features.

/// Sums are taken in this many lanes, so that they vectorise in a fixed order.
const LANE_COUNT: usize = 8;
/// The squared distance at which the correlation is one half. Two uniform genomes are about 2 apart.
const SQUARED_LENGTH: f32 = 4.0;
/// The variance of one run, relative to that of the process.
const NOISE_VARIANCE: f64 = 0.15;

/// A rule's features, the means of its values, and its number of runs.
pub(crate) struct Example<'a> {
    pub features: &'a [f32],
    pub values: Vec<f64>,
    pub run_count: u32,
}

pub(crate) struct Surrogate<'a> {
    features: Vec<&'a [f32]>,
    /// For each value, its mean and the weight of each example.
    outputs: Vec<(f64, Vec<f64>)>,
}

impl<'a> Surrogate<'a> {
    /// Fits the posterior mean to at least one example.
    pub fn fit(examples: &[Example<'a>]) -> Self {
        // The rows of the Cholesky factor of the covariance matrix.
        let mut factor: Vec<Vec<f64>> = Vec::new();
        for example in examples {
            let covariances = examples[..factor.len()].iter();
            let covariances = covariances.map(|it| compute_kernel(it.features, example.features));
            let mut row = solve_lower(&factor, covariances);
            let variance = 1.0 + NOISE_VARIANCE / f64::from(example.run_count);
            row.push((variance - compute_dot(&row, &row)).sqrt());
            factor.push(row);
        }
        let fit_output = |index: usize| {
            let values = examples.iter().map(|example| example.values[index]);
            let mean = values.clone().sum::<f64>() / examples.len() as f64;
            let mut weights = solve_lower(&factor, values.map(|value| value - mean));
            for (index, row) in factor.iter().enumerate().rev() {
                let weight = weights[index] / row[index];
                weights.iter_mut().zip(row).for_each(|(other, entry)| *other -= weight * entry);
                weights[index] = weight;
            }
            (mean, weights)
        };
        Self {
            features: examples.iter().map(|example| example.features).collect(),
            outputs: (0..examples[0].values.len()).map(fit_output).collect(),
        }
    }

    pub fn predict_values(&self, features: &[f32]) -> Vec<f64> {
        let kernels = Vec::from_iter(self.features.iter().map(|it| compute_kernel(it, features)));
        self.outputs.iter().map(|(mean, weights)| mean + compute_dot(weights, &kernels)).collect()
    }
}

/// The rational quadratic kernel, which needs no transcendental function.
fn compute_kernel(a: &[f32], b: &[f32]) -> f64 {
    f64::from(1.0 / (1.0 + sum_terms(a, b, |a, b| (a - b) * (a - b)) / SQUARED_LENGTH))
}

fn compute_dot(a: &[f64], b: &[f64]) -> f64 {
    sum_terms(a, b, |a, b| a * b)
}

/// Sums `term` over two slices of equal length.
#[inline]
fn sum_terms<T>(a: &[T], b: &[T], term: impl Fn(T, T) -> T) -> T
where
    T: Copy + Default + std::ops::AddAssign + std::iter::Sum,
{
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANE_COUNT>(), b.as_chunks::<LANE_COUNT>());
    let mut sums = [T::default(); LANE_COUNT];
    for (a, b) in a.iter().zip(b) {
        (0..LANE_COUNT).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b))).sum()
}

/// Solves a lower triangular system by forward substitution.
fn solve_lower(rows: &[Vec<f64>], values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut solution = Vec::with_capacity(rows.len() + 1);
    for (index, (row, value)) in rows.iter().zip(values).enumerate() {
        solution.push((value - compute_dot(&row[..index], &solution)) / row[index]);
    }
    solution
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_examples_give_the_posterior_mean_of_the_formula() {
        let (near, far) = ([0.0; 11], [0.5; 11]);
        let create_example =
            |features, value| Example { features, values: vec![value], run_count: 2 };
        let surrogate = Surrogate::fit(&[create_example(&near, 7.0), create_example(&far, 1.0)]);
        // The deviations (3, -3) are an eigenvector of the covariance matrix.
        let covariance = 1.0 / (1.0 + 2.75 / f64::from(SQUARED_LENGTH));
        let expected = 4.0 + 3.0 * (1.0 - covariance) / (1.0 + NOISE_VARIANCE / 2.0 - covariance);
        assert!((surrogate.predict_values(&near)[0] - expected).abs() < 1e-6);
        assert!((surrogate.predict_values(&[0.25; 11])[0] - 4.0).abs() < 1e-6);
    }
}
