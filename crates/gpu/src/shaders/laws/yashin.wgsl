// Yashin's force law, as in `Yashin::evaluate_pairs`. Lengths are in fixed-point units along x.

struct ForceLaw {
    range_squared: f32,
    contact_squared: f32,
    softening_squared: f32,
    contact_weight: f32,
}

// Returns the factor of the displacement from the other particle, which is 0 out of range.
fn evaluate_pair_force(law: ForceLaw, distance_squared: f32, entry: u32) -> f32 {
    let falloff = compute_reciprocal(max(distance_squared, law.softening_squared) * compute_sqrt(distance_squared));
    let factor = falloff * select(matrix[entry], law.contact_weight, distance_squared < law.contact_squared);
    return select(0.0, factor, distance_squared < law.range_squared);
}
