// CodeParade's law, as in `laws::codeparade`. Lengths are in fixed-point units along x.

const IS_FORCE_FIRST = true;

struct ForceLaw {
    min_distance: f32,
    smoothing: f32,
    is_flat: f32,
}

fn evaluate_pair_force(law: ForceLaw, distance_squared: f32, entry: u32) -> f32 {
    let distance = block_rewrite(compute_sqrt(distance_squared));
    let high = get_coefficient(entry, 1u);
    let smoothed = block_rewrite(distance + law.smoothing);
    let inverse = compute_reciprocal(block_rewrite(distance * smoothed));
    let gap = block_rewrite(distance - get_coefficient(entry, 0u));
    let shape = select(min(gap, block_rewrite(high - distance)), 1.0, law.is_flat != 0.0);
    let is_core = gap <= 0.0;
    let profile = block_rewrite(select(block_rewrite(shape * smoothed), gap, is_core) * inverse);
    let factor = profile * select(matrix[entry], get_coefficient(entry, 2u), is_core);
    return select(0.0, factor, distance >= law.min_distance && distance <= high);
}

fn add_external_forces() {}

fn confine_axis(start: i32, displacement: i32, wall: i32, start_velocity: u32) -> vec2u {
    let margin = min(wall >> 1u, world.wall_margin);
    let low = margin - start;
    let high = wall - margin - start;
    let sign = select(0u, SIGN_BIT, displacement <= low || displacement >= high);
    return vec2(bitcast<u32>(start + min(max(displacement, low), high)), start_velocity ^ sign);
}
