//! Arithmetic on arrays of coordinates. Sums run in index order, which fixes their rounding.

use std::array::from_fn;

/// A position or displacement in `D` dimensions.
pub type Vector<const D: usize = 2> = [f64; D];

/// Computes `a + b`.
#[inline]
pub fn add<const D: usize>(a: Vector<D>, b: Vector<D>) -> Vector<D> {
    from_fn(|axis| a[axis] + b[axis])
}

/// Computes `a - b`.
#[inline]
pub fn subtract<const D: usize>(a: Vector<D>, b: Vector<D>) -> Vector<D> {
    from_fn(|axis| a[axis] - b[axis])
}

/// Computes the dot product.
#[inline]
pub fn dot<const D: usize>(a: Vector<D>, b: Vector<D>) -> f64 {
    (1..D).fold(a[0] * b[0], |sum, axis| sum + a[axis] * b[axis])
}

/// Computes the Euclidean norm.
#[inline]
pub fn norm<const D: usize>(a: Vector<D>) -> f64 {
    dot(a, a).sqrt()
}

/// Scales `a` to norm 1. The zero vector is returned unchanged.
#[inline]
pub fn normalize<const D: usize>(a: Vector<D>) -> Vector<D> {
    let norm = norm(a);
    if norm > 0.0 { a.map(|component| component / norm) } else { a }
}

/// Computes the arithmetic mean, which is NaN if there are no `vectors`.
#[inline]
pub fn mean<const D: usize>(vectors: impl ExactSizeIterator<Item = Vector<D>>) -> Vector<D> {
    let count = vectors.len() as f64;
    vectors.fold([0.0; D], add).map(|sum| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operations_have_known_answers() {
        assert_eq!(norm(subtract([3.0, 4.0, 7.0], [1.0; 3])), 7.0);
        assert_eq!(normalize([0.0, -2.0]), [0.0, -1.0]);
        assert_eq!(normalize([0.0; 2]), [0.0; 2]);
        assert_eq!(mean([[1.0, 2.0], [3.0, -4.0]].into_iter()), [2.0, -1.0]);
    }
}
