// The oscillating force, as in `laws::wave`. Lengths are in fixed-point units along x.
// The host defines SINE_SCALE and SINE_COEFFICIENTS.

struct ForceLaw {
    range_squared: f32,
    contact_squared: f32,
    softening_squared: f32,
    frequency: f32,
    phase: f32,
    contact_weight: f32,
}

fn compute_scaled_cosine(turns: f32) -> f32 {
    let y = block_rewrite(0.25 - abs(block_rewrite(turns - round(turns))));
    let square = block_rewrite(y * y);
    let coefficients = SINE_COEFFICIENTS * SINE_SCALE;
    let high = block_rewrite(fma(square, coefficients.w, coefficients.z));
    let middle = block_rewrite(fma(high, square, coefficients.y));
    return block_rewrite(block_rewrite(fma(middle, square, coefficients.x)) * y);
}

fn evaluate_pair_force(law: ForceLaw, distance_squared: f32, entry: u32) -> f32 {
    let distance = block_rewrite(compute_sqrt(distance_squared));
    let falloff = compute_reciprocal(block_rewrite(max(distance_squared, law.softening_squared) * distance));
    let weight = block_rewrite(matrix[entry] * compute_scaled_cosine(block_rewrite(fma(distance, law.frequency, law.phase))));
    let factor = falloff * select(weight, law.contact_weight * SINE_SCALE, distance_squared < law.contact_squared);
    return select(0.0, factor, distance_squared < law.range_squared);
}
