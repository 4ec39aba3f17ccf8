// IEEE 754 f32 operations that WGSL does not guarantee. They require a fused `fma`.
// The host defines CORRECT_ROUNDING.

@group(0) @binding(0) var<uniform> opaque_zero: u32;

const SIGN_BIT = 0x80000000u;
const MIN_NORMAL_BITS = 0x00800000u;

// An identity that the compiler cannot optimise through. It prevents contraction (a * b + c to
// fma), reassociation and algebraic rewrites (sqrt(x) * sqrt(x) to x).
fn block_rewrite(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) | opaque_zero);
}

fn block_rewrites(vector: vec2f) -> vec2f {
    return vec2(block_rewrite(vector.x), block_rewrite(vector.y));
}

fn compute_length_squared(vector: vec2f) -> f32 {
    let squares = block_rewrites(vector * vector);
    return squares.x + squares.y;
}

// Rounds a square root from an estimate of its inverse. One Newton step is enough for the
// estimates of some adapters. CORRECT_ROUNDING adds Tuckerman's test for the others.
fn refine_sqrt(value: f32, inverse: f32) -> f32 {
    let estimate = block_rewrite(value * inverse);
    let root = fma(fma(-estimate, estimate, value), 0.5 * inverse, estimate);
    if !CORRECT_ROUNDING {
        return root;
    }
    let below = bitcast<f32>(bitcast<u32>(root) - 1u);
    let above = bitcast<f32>(bitcast<u32>(root) + 1u);
    let at_most_root = select(root, below, fma(-below, root, value) <= 0.0);
    return select(at_most_root, above, fma(-above, root, value) > 0.0);
}

fn compute_sqrt(value: f32) -> f32 {
    return refine_sqrt(value, inverseSqrt(value));
}

// Rounds a reciprocal from an estimate. A second Newton step rounds every significand correctly
// but the largest, whose reciprocal is the successor of a power of two (Markstein).
fn refine_reciprocal(value: f32, estimate: f32) -> f32 {
    let first = fma(estimate, fma(-value, estimate, 1.0), estimate);
    if !CORRECT_ROUNDING {
        return first;
    }
    let second = fma(first, fma(-value, first, 1.0), first);
    return bitcast<f32>(bitcast<u32>(second) | u32((bitcast<u32>(value) & 0x7fffffu) == 0x7fffffu));
}

fn compute_reciprocal(value: f32) -> f32 {
    return refine_reciprocal(value, block_rewrite(1.0 / value));
}

// Markstein's division: the first correction makes the quotient faithful, and the second rounds it.
fn compute_quotient(dividend: f32, divisor: f32) -> f32 {
    let reciprocal = compute_reciprocal(divisor);
    let estimate = block_rewrite(dividend * reciprocal);
    let faithful = fma(fma(-divisor, estimate, dividend), reciprocal, estimate);
    return fma(fma(-divisor, faithful, dividend), reciprocal, faithful);
}

// Adapters may flush subnormals and drop the sign of zero, so the next two functions take and
// return the bits of a value that may be either.

// Returns the bits of `value * factor`, for a factor of 0 or from 2^-75 to 1.
fn multiply_bits(value: u32, factor: f32) -> u32 {
    let magnitude = value & ~SIGN_BIT;
    var product = bitcast<u32>(bitcast<f32>(magnitude) * factor);
    if magnitude < bitcast<u32>(0x1p-50f) {
        // In units of the smallest subnormal, underflow is rounding to an integer.
        let shift = 149u << 23u;
        let scaled = select(bitcast<f32>(magnitude + shift), f32(magnitude), magnitude < MIN_NORMAL_BITS);
        let normal = block_rewrite(scaled * factor);
        let subnormal = bitcast<u32>(fma(scaled, factor, 0x1p23f)) - bitcast<u32>(0x1p23f);
        product = select(bitcast<u32>(normal) - shift, subnormal, normal < 0x1p23f);
    }
    return (product & ~SIGN_BIT) | (value & SIGN_BIT);
}

// The smallest nonzero product that `add_product_to_bits` accepts.
const MIN_PRODUCT = 0x1p-76f;

// Returns the bits of `fma(a, b, value)`. A product of zero counts as +0.
fn add_product_to_bits(value: u32, a: f32, b: f32) -> u32 {
    if a == 0.0 || b == 0.0 {
        return select(value, 0u, value == SIGN_BIT);
    }
    // A subnormal can only break a tie, as the smallest normal number of its sign does.
    let is_subnormal = (value & ~SIGN_BIT) - 1u < MIN_NORMAL_BITS - 1u;
    let addend = select(value, (value & SIGN_BIT) | MIN_NORMAL_BITS, is_subnormal);
    return bitcast<u32>(fma(a, b, bitcast<f32>(addend)));
}
