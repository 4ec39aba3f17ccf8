// Tom Mohr's law, as in `laws::mohr`. Lengths are in fixed-point units along x.

const IS_FORCE_FIRST = true;

struct ForceLaw {
    range: f32,
}

fn evaluate_pair_force(law: ForceLaw, distance_squared: f32, entry: u32) -> f32 {
    let distance = block_rewrite(compute_sqrt(distance_squared));
    let gap = block_rewrite(distance - get_coefficient(entry, 0u));
    let shape = block_rewrite(min(gap, block_rewrite(law.range - distance)) * compute_reciprocal(distance));
    let factor = shape * select(matrix[entry], get_coefficient(entry, 1u), gap < 0.0);
    return select(0.0, factor, distance < law.range);
}

fn add_external_forces() {}

fn confine_axis(start: i32, displacement: i32, wall: i32, start_velocity: u32) -> vec2u {
    return vec2(bitcast<u32>(start + min(max(displacement, -start), wall - start)), start_velocity);
}
