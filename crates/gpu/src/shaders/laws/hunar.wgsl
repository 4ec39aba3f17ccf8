// hunar4321's law, as in `laws::hunar`. Lengths are in fixed-point units along x.

const IS_FORCE_FIRST = true;

// The law has no constants, but a struct needs a member.
struct ForceLaw {
    unused: f32,
}

fn evaluate_pair_force(law: ForceLaw, distance_squared: f32, entry: u32) -> f32 {
    let distance = block_rewrite(compute_sqrt(distance_squared));
    return select(0.0, compute_reciprocal(distance) * matrix[entry], distance < get_coefficient(entry, 0u));
}

fn add_external_forces() {
    if world.has_walls != 0u {
        let coordinates = bitcast<vec2i>(position);
        let low = max(world.wall_margin - coordinates, vec2(0));
        let depth = vec2f(low - max(coordinates - world.wall_size + world.wall_margin, vec2(0)));
        velocity.x = add_product_to_bits(velocity.x, depth.x, world.wall_force);
        velocity.y = add_product_to_bits(velocity.y, depth.y, world.wall_force);
    }
    velocity = vec2(add_product_to_bits(velocity.x, 1.0, 0.0), add_product_to_bits(velocity.y, 1.0, world.gravity));
}

fn confine_axis(start: i32, displacement: i32, wall: i32, start_velocity: u32) -> vec2u {
    let end = start + displacement;
    if displacement >= -start && displacement < wall - start {
        return vec2(bitcast<u32>(end), start_velocity);
    }
    return vec2(bitcast<u32>(select(wall + wall - end, -end, displacement < -start)), start_velocity ^ SIGN_BIT);
}
