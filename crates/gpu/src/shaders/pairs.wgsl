// Neighbour lists, and the sum of the pair forces in the CPU's order.

var<workgroup> matrix: array<f32, MAX_COLOUR_COUNT * MAX_COLOUR_COUNT>;
var<workgroup> group_colours: array<Lanes, GROUP_COUNT>;

var<private> matrix_row: u32;
// The groups with a particle within the list range, ascending. Any other would only add zeros.
var<private> neighbours: array<u32, GROUP_COUNT>;
var<private> neighbour_count: u32;

// The matrix of the weights is followed by one for each coefficient of the law.
fn get_coefficient(entry: u32, index: u32) -> f32 {
    return matrix[entry + (index + 1u) * world.colour_count * world.colour_count];
}

fn build_neighbour_list(centre: vec2u) {
    let group_count = (world.particle_count + 3u) / 4u;
    let aspect = world.aspect;
    let limit = world.list_range_squared;
    neighbour_count = 0u;
    for (var group = 0u; group < group_count; group++) {
        let x = vec4f(bitcast<vec4i>(centre.x - to_vector(group_x[group])));
        let y = vec4f(bitcast<vec4i>(centre.y - to_vector(group_y[group]))) * aspect;
        if any(x * x + y * y < vec4(limit)) {
            neighbours[neighbour_count] = group;
            neighbour_count++;
        }
    }
}

// The CPU evaluates a pair once, from its earlier group. That group sums its actions in four
// accumulators, and the later group sums its reactions in two.
fn compute_force(own_group: u32) -> vec2f {
    let law = world.law;
    let aspect = world.aspect;
    let particle_count = world.particle_count;
    var actions_x = vec4(0.0);
    var actions_y = vec4(0.0);
    var reactions_x = vec2(0.0);
    var reactions_y = vec2(0.0);
    for (var index = 0u; index < neighbour_count; index++) {
        let group = neighbours[index];
        let is_reaction = group < own_group;
        let sign = select(0xffffffffu, 1u, is_reaction);
        let x = vec4f(bitcast<vec4i>(sign * to_vector(group_x[group]) - sign * position.x));
        let y = vec4f(bitcast<vec4i>(sign * to_vector(group_y[group]) - sign * position.y)) * aspect;
        let squared = fma(y, y, fma(x, x, vec4(MIN_DISTANCE_SQUARED)));
        let entries = matrix_row + to_vector(group_colours[group]);
        let is_present = find_slots_below(group, particle_count);
        let factors = vec4(
            evaluate_pair_force(law, squared.x, entries.x),
            select(0.0, evaluate_pair_force(law, squared.y, entries.y), is_present.y),
            select(0.0, evaluate_pair_force(law, squared.z, entries.z), is_present.z),
            select(0.0, evaluate_pair_force(law, squared.w, entries.w), is_present.w),
        );
        if is_reaction {
            reactions_x = fma(factors.zw, x.zw, fma(factors.xy, x.xy, reactions_x));
            reactions_y = fma(factors.zw, y.zw, fma(factors.xy, y.xy, reactions_y));
        } else {
            actions_x = fma(factors, x, actions_x);
            actions_y = fma(factors, y, actions_y);
        }
    }
    let low = block_rewrites(vec2(actions_x.x + actions_x.y, actions_y.x + actions_y.y));
    let high = block_rewrites(vec2(actions_x.z + actions_x.w, actions_y.z + actions_y.w));
    let reaction = block_rewrites(vec2(reactions_x.x + reactions_x.y, reactions_y.x + reactions_y.y));
    return block_rewrites(low + high) - reaction;
}

fn apply_force(force: vec2f) {
    let strength = world.strength;
    if IS_FORCE_FIRST {
        scale_velocity(world.force_friction);
    }
    if any((force != vec2(0.0)) & (abs(force * strength) < vec2(MIN_PRODUCT))) {
        atomicStore(&is_out_of_range, 1u);
    }
    velocity = vec2(add_product_to_bits(velocity.x, force.x, strength), add_product_to_bits(velocity.y, force.y, strength));
}
