// The CPU's k-d sort, and the schedule that decides when it runs.

// The summed half extents of the groups: the low and the high 16 bits of x, then those of y.
var<workgroup> half_extent_sums: array<atomic<u32>, 4>;
// By how much their sum, in world units, exceeded its minimum at the last list build.
var<workgroup> excess: Bits64;

// Returns the rank of a particle among the slots from `start` to `end`: by its coordinate on their
// longer axis unless they are one group, and then by id.
fn compute_rank(id: u32, start: u32, end: u32) -> u32 {
    var low = position;
    var high = position;
    for (var group = start / 4u; 4u * group < end; group++) {
        let is_member = find_slots_below(group, end);
        let x = select(vec4(position.x), to_vector(group_x[group]), is_member);
        let y = select(vec4(position.y), to_vector(group_y[group]), is_member);
        let a = vec4(x.xy, y.xy);
        let b = vec4(x.zw, y.zw);
        low = min(low, min(min(a, b).xz, min(a, b).yw));
        high = max(high, max(max(a, b).xz, max(a, b).yw));
    }
    let use_y = f32(high.y - low.y) * world.aspect > f32(high.x - low.x);
    let mask = select(0xffffffffu, 0u, end - start <= 4u);
    let key = vec4(select(position.x, position.y, use_y) & mask);
    var counts = vec4(0u);
    for (var group = start / 4u; 4u * group < end; group++) {
        let keys = select(to_vector(group_x[group]), to_vector(group_y[group]), use_y) & vec4(mask);
        let is_before = (keys < key) | ((keys == key) & (to_vector(group_ids[group]) < vec4(id)));
        counts += vec4u(is_before & find_slots_below(group, end));
    }
    return counts.x + counts.y + counts.z + counts.w;
}

// Sorts the workgroup's positions and ids, one level of the tree at a time. Returns the new slot of
// this invocation's particle.
fn sort_slots(old_slot: u32) -> u32 {
    let id = record_index - world.first_particle;
    var slot = old_slot;
    var start = 0u;
    var end = world.particle_count;
    var is_sorting = slot < end;
    for (var level = 1u; level < firstLeadingBit(SLOT_COUNT); level++) {
        if is_sorting {
            slot = start + compute_rank(id, start, end);
        }
        workgroupBarrier();
        if is_sorting {
            publish_position(slot, position);
            group_ids[slot / 4u][slot % 4u] = id;
            is_sorting = end - start > 4u;
            let group_count = (end - start + 3u) / 4u;
            let middle = start + select(4u * ((group_count + 1u) / 2u), 64u * ((group_count + 16u) / 32u), group_count > 16u);
            if slot < middle { end = middle; } else { start = middle; }
        }
        workgroupBarrier();
    }
    return slot;
}

// Returns the half length of the arc that covers the coordinates of a group.
fn compute_half_extent(coordinates: vec4u, is_member: vec4<bool>) -> u32 {
    let offsets = select(vec4(0), bitcast<vec4i>(coordinates - coordinates.x), is_member);
    let high = max(max(offsets.x, offsets.y), max(offsets.z, offsets.w));
    let low = min(min(offsets.x, offsets.y), min(offsets.z, offsets.w));
    let extent = bitcast<u32>(high) - bitcast<u32>(low);
    return (extent >> 1u) + (extent & 1u);
}

fn add_half_extents(group: u32) {
    let is_member = find_slots_below(group, world.particle_count);
    let x = compute_half_extent(to_vector(group_x[group]), is_member);
    let y = compute_half_extent(to_vector(group_y[group]), is_member);
    atomicAdd(&half_extent_sums[0], x & 0xffffu);
    atomicAdd(&half_extent_sums[1], x >> 16u);
    atomicAdd(&half_extent_sums[2], y & 0xffffu);
    atomicAdd(&half_extent_sums[3], y >> 16u);
}

fn take_half_extent_sum(axis: u32) -> Bits64 {
    let low = atomicExchange(&half_extent_sums[2u * axis], 0u);
    let high = atomicExchange(&half_extent_sums[2u * axis + 1u], 0u);
    return add_u64(vec2(low, 0u), shift_left(vec2(high, 0u), 16u));
}

// One invocation calls this at each list build, after `add_half_extents`.
fn update_excess(is_sorted: bool) {
    let x = multiply_f64(world.unit_x, take_half_extent_sum(0u));
    let sum = add_f64(x, multiply_f64(world.unit_y, take_half_extent_sum(1u)));
    if is_sorted || is_less_u64(sum, world.min_half_extent_sum) {
        world.min_half_extent_sum = sum;
    }
    if is_sorted {
        world.accumulated_excess = vec2(0u);
    }
    excess = subtract_f64(sum, world.min_half_extent_sum);
}
