// One half of a step: displacement, friction, the speed cap and the boundary.

// Keeps the speed cap's factor within the range of `multiply_bits`, and excludes NaN.
fn check_velocity() {
    if any((velocity & vec2(~SIGN_BIT)) > vec2(bitcast<u32>(0x1p40f))) {
        atomicStore(&is_out_of_range, 1u);
    }
}

fn scale_velocity(factor: f32) {
    velocity = vec2(multiply_bits(velocity.x, factor), multiply_bits(velocity.y, factor));
}

fn wrap_position(displacement: vec2i) {
    let previous = position;
    position += bitcast<vec2u>(displacement);
    let crossings = vec2i(position < previous) - vec2i(displacement < vec2(0));
    if any(crossings != vec2(0)) {
        particles[record_index].image_flags += crossings;
    }
}

fn move_particle() {
    add_external_forces();
    let rounded = round(bitcast<vec2f>(velocity) * world.inverse_units);
    if any(abs(rounded) > world.max_displacement) {
        atomicStore(&is_out_of_range, 1u);
    }
    let displacement = vec2i(rounded);

    scale_velocity(world.friction);
    let speed_squared = compute_length_squared(bitcast<vec2f>(velocity));
    if speed_squared > world.max_speed * world.max_speed {
        scale_velocity(compute_quotient(world.max_speed, compute_sqrt(speed_squared)));
    }

    if world.has_walls == 0u {
        wrap_position(displacement);
    } else {
        let x = confine_axis(bitcast<i32>(position.x), displacement.x, world.wall_size.x, velocity.x);
        let y = confine_axis(bitcast<i32>(position.y), displacement.y, world.wall_size.y, velocity.y);
        position = vec2(x[0], y[0]);
        velocity = vec2(x[1], y[1]);
    }
}
