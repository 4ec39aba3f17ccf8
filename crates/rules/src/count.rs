//! Exact counts, by Burnside's lemma: the number of classes is the mean, over all permutations,
//! of the number of matrices that the permutation fixes.

use num_bigint::{BigInt, BigUint};
use num_integer::gcd;

use crate::Space;
use crate::group::compute_factorial;

impl Space {
    /// Counts the matrices that pass the filters.
    pub fn count_matrices(&self) -> BigUint {
        let count_with_twins = |colours| self.count_fixed_matrices(&vec![1; colours]);
        if !self.filters.twin_free {
            return count_with_twins(self.colours());
        }
        // A matrix is a twin-free one on the blocks of a partition of its colours. Stirling numbers
        // of the first kind, the coefficients of x(x − 1)…(x − N + 1), invert that sum.
        let mut stirling = vec![1i128];
        for root in 0..self.colours() as i128 {
            stirling.insert(0, 0);
            for power in 0..stirling.len() - 1 {
                stirling[power] -= root * stirling[power + 1];
            }
        }
        let terms = stirling.iter().enumerate();
        let total: BigInt =
            terms.map(|(size, factor)| BigInt::from(count_with_twins(size)) * factor).sum();
        total.into_parts().1
    }

    /// Counts the classes of the matrices that pass the filters.
    pub fn count_classes(&self) -> BigUint {
        let total = if self.filters.twin_free {
            self.sum_twin_free_terms()
        } else {
            self.compute_terms().into_iter().map(|(_, weight)| weight).sum()
        };
        total / self.group.count_elements()
    }

    /// Returns the terms of Burnside's sum, twins allowed: a permutation, and the number of matrices
    /// fixed by each permutation that it represents, summed. Seeded samples depend on their order.
    pub(crate) fn compute_terms(&self) -> Vec<(Vec<u8>, BigUint)> {
        if let Some(permutations) = self.group.iter_subgroup() {
            let to_term = |permutation: &[u8]| {
                (permutation.to_vec(), self.count_fixed_matrices(&find_cycle_lengths(permutation)))
            };
            return permutations.map(to_term).collect();
        }
        let mut terms = Vec::new();
        for_each_partition(self.colours(), &mut Vec::new(), &mut |lengths| {
            terms.push((create_permutation(lengths), self.compute_term(lengths)));
        });
        terms
    }

    /// Every rule is a blow-up of one twin-free rule. Inverting that replaces each cycle of length
    /// k in Burnside's sum by x^k − x^2k; the coefficient of x^N, over all sizes, is the count.
    fn sum_twin_free_terms(&self) -> BigUint {
        let colours = self.colours();
        let mut total = BigInt::ZERO;
        for size in 1..=colours {
            let twin_count = colours - size;
            for_each_partition(size, &mut Vec::new(), &mut |lengths| {
                let mut product = vec![0i64; twin_count + 1];
                product[0] = 1;
                for &length in lengths {
                    for power in (length..=twin_count).rev() {
                        product[power] -= product[power - length];
                    }
                }
                if product[twin_count] != 0 {
                    total += BigInt::from(self.compute_term(lengths)) * product[twin_count];
                }
            });
        }
        total.into_parts().1
    }

    /// Returns the matrices fixed by a cycle type, times N!, times its fraction of all permutations.
    fn compute_term(&self, lengths: &[usize]) -> BigUint {
        let count_symmetries = |equal: &[usize]| {
            (equal[0] as u128).pow(equal.len() as u32) * compute_factorial(equal.len())
        };
        let centraliser_order: u128 =
            lengths.chunk_by(|a, b| a == b).map(count_symmetries).product();
        self.count_fixed_matrices(lengths) * (compute_factorial(self.colours()) / centraliser_order)
    }

    /// Counts the matrices fixed by a permutation with cycles of these `lengths`.
    fn count_fixed_matrices(&self, lengths: &[usize]) -> BigUint {
        BigUint::from(self.get_base()).pow(count_entry_orbits(lengths, self.filters.symmetric))
    }
}

/// Counts the orbits of matrix entries under a permutation with cycles of these `lengths`.
pub(crate) fn count_entry_orbits(lengths: &[usize], symmetric: bool) -> u32 {
    let mut orbit_count = 0;
    for (index, &length) in lengths.iter().enumerate() {
        let cross_orbit_count: usize =
            lengths[..index].iter().map(|&other| gcd(length, other)).sum();
        orbit_count += if symmetric {
            length / 2 + 1 + cross_orbit_count
        } else {
            length + 2 * cross_orbit_count
        };
    }
    orbit_count as u32
}

/// Visits each extension of the descending `parts` by parts that sum to `rest`.
fn for_each_partition(rest: usize, parts: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
    if rest == 0 {
        return visit(parts);
    }
    for part in 1..=parts.last().map_or(rest, |&last| last.min(rest)) {
        parts.push(part);
        for_each_partition(rest - part, parts, visit);
        parts.pop();
    }
}

fn create_permutation(lengths: &[usize]) -> Vec<u8> {
    let mut permutation = Vec::new();
    for &length in lengths {
        let start = permutation.len();
        permutation.extend((1..=length).map(|step| (start + step % length) as u8));
    }
    permutation
}

pub(crate) fn find_cycle_lengths(permutation: &[u8]) -> Vec<usize> {
    // Each cycle is measured from its lowest colour.
    let measure_cycle = |start: usize| {
        let (mut colour, mut length) = (usize::from(permutation[start]), 1);
        while colour > start {
            (colour, length) = (usize::from(permutation[colour]), length + 1);
        }
        (colour == start).then_some(length)
    };
    (0..permutation.len()).filter_map(measure_cycle).collect()
}
