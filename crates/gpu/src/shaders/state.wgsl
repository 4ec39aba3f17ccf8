// One workgroup advances one world, with one invocation for each slot of the sorted order.
// The host defines SLOT_COUNT, MAX_COLOUR_COUNT and the other constants that it shares.

// `World` and `Particle` have the layout of the records in records.rs.
struct World {
    @size(32) law: ForceLaw,
    unit_x: Bits64,
    unit_y: Bits64,
    sort_threshold: Bits64,
    min_half_extent_sum: Bits64,
    accumulated_excess: Bits64,
    inverse_units: vec2f,
    max_displacement: vec2f,
    wall_size: vec2i,
    wall_margin: i32,
    wall_force: f32,
    wall_restitution: f32,
    has_walls: u32,
    aspect: f32,
    friction: f32,
    max_speed: f32,
    strength: f32,
    force_friction: f32,
    gravity: f32,
    list_range_squared: f32,
    rebuild_distance_squared: f32,
    particle_count: u32,
    colour_count: u32,
    first_particle: u32,
    first_weight: u32,
    step_count: u32,
    // The age of the world modulo CHECKPOINT_STEPS.
    phase: u32,
    needs_sort: u32,
    status: u32,
    // The pair evaluations of this dispatch.
    pair_count: u32,
    weight_count: u32,
}

struct Particle {
    position: vec2u,
    velocity: vec2u,
    reference_position: vec2u,
    image_flags: vec2i,
    slot: u32,
    colour: u32,
}

@group(0) @binding(1) var<storage, read_write> worlds: array<World>;
// Each world's particles, by id.
@group(0) @binding(2) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(3) var<storage, read> weights: array<f32>;

const GROUP_COUNT = SLOT_COUNT / 4u;

// A value for each of the four slots of a group. Invocations may not write to one vector at once.
alias Lanes = array<u32, 4>;

var<workgroup> world: World;
var<workgroup> group_x: array<Lanes, GROUP_COUNT>;
var<workgroup> group_y: array<Lanes, GROUP_COUNT>;
var<workgroup> group_ids: array<Lanes, GROUP_COUNT>;
// Set when a value leaves the range in which the shader is exact.
var<workgroup> is_out_of_range: atomic<u32>;

// The particle in this invocation's slot. The velocity is held as bits.
var<private> record_index: u32;
var<private> position: vec2u;
var<private> velocity: vec2u;

fn to_vector(lanes: Lanes) -> vec4u {
    return vec4(lanes[0], lanes[1], lanes[2], lanes[3]);
}

// Returns which slots of `group` are below `end_slot`.
fn find_slots_below(group: u32, end_slot: u32) -> vec4<bool> {
    return vec4(group) < (end_slot + vec4(3u, 2u, 1u, 0u)) / 4u;
}

fn publish_position(slot: u32, value: vec2u) {
    group_x[slot / 4u][slot % 4u] = value.x;
    group_y[slot / 4u][slot % 4u] = value.y;
}
