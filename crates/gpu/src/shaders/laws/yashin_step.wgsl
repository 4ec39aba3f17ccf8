// The order of a step and the walls of Yashin's law, which the wave law shares.

const IS_FORCE_FIRST = false;

fn add_external_forces() {}

// Returns the coordinate and the velocity bits along one axis.
fn confine_axis(start: i32, displacement: i32, wall: i32, start_velocity: u32) -> vec2u {
    let room = wall - start;
    let direction = i32(displacement < world.wall_margin - start) - i32(displacement > room - world.wall_margin);
    let pushed = add_product_to_bits(start_velocity, f32(direction), world.wall_force);
    let end = start + displacement;
    if displacement >= -start && displacement <= room {
        return vec2(bitcast<u32>(end), pushed);
    }
    let reflected = select(wall + wall - end, -end, displacement < -start);
    return vec2(bitcast<u32>(reflected), multiply_bits(pushed, world.wall_restitution) ^ SIGN_BIT);
}
