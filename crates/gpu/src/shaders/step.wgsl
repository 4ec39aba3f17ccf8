// The order of a step, as in the CPU's `Engine`.

// The invocation that keeps the sort schedule. It has no particle in most worlds.
const SCHEDULE_SLOT = SLOT_COUNT - 1u;

// The last step, counted from 1, that required a list build.
var<workgroup> rebuild_step: atomic<u32>;
var<workgroup> is_sort_due: bool;
var<workgroup> pair_count: atomic<u32>;

var<private> reference_position: vec2u;

// Takes the particle whose id is in `slot`.
fn load_particle(slot: u32) {
    record_index = world.first_particle + group_ids[slot / 4u][slot % 4u];
    let particle = particles[record_index];
    position = particle.position;
    velocity = particle.velocity;
    reference_position = particle.reference_position;
    matrix_row = particle.colour * world.colour_count;
    group_colours[slot / 4u][slot % 4u] = particle.colour;
}

fn store_particle(slot: u32) {
    particles[record_index].position = position;
    particles[record_index].velocity = velocity;
    particles[record_index].reference_position = reference_position;
    particles[record_index].slot = slot;
}

fn load_world(slot: u32) {
    let is_particle = slot < world.particle_count;
    for (var entry = slot; entry < world.weight_count; entry += SLOT_COUNT) {
        matrix[entry] = weights[world.first_weight + entry];
    }
    if is_particle {
        let destination = particles[world.first_particle + slot].slot;
        group_ids[destination / 4u][destination % 4u] = slot;
    }
    workgroupBarrier();
    if is_particle {
        load_particle(slot);
        publish_position(slot, reference_position);
        check_velocity();
    }
    workgroupBarrier();
    rebuild_lists(slot, false);
    workgroupBarrier();
}

fn advance_schedule(step: u32) {
    let is_forced = world.needs_sort != 0u || world.phase == 0u;
    world.needs_sort = 0u;
    world.phase = (world.phase + 1u) % CHECKPOINT_STEPS;
    world.accumulated_excess = add_f64(world.accumulated_excess, excess);
    is_sort_due = is_forced || is_less_u64(world.sort_threshold, world.accumulated_excess);
    if is_forced {
        atomicStore(&rebuild_step, step);
    }
}

fn sort_particles(slot: u32) {
    let new_slot = sort_slots(slot);
    if slot < world.particle_count {
        store_particle(new_slot);
    }
    storageBarrier();
    if slot < world.particle_count {
        load_particle(slot);
    }
}

// Requires that the reference positions are the published ones.
fn rebuild_lists(slot: u32, is_sorted: bool) {
    if 4u * slot < world.particle_count {
        add_half_extents(slot);
    }
    workgroupBarrier();
    if slot == SCHEDULE_SLOT {
        update_excess(is_sorted);
    }
    if slot < world.particle_count {
        build_neighbour_list(reference_position);
    }
}

@compute @workgroup_size(SLOT_COUNT)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) slot: u32) {
    if slot == 0u {
        world = worlds[workgroup.x];
    }
    let step_count = workgroupUniformLoad(&world.step_count);
    let is_particle = slot < world.particle_count;
    var own_pair_count = 0u;
    load_world(slot);

    for (var step = 1u; step <= step_count; step++) {
        if is_particle {
            if !IS_FORCE_FIRST {
                move_particle();
            }
            publish_position(slot, position);
            let drift = vec2f(bitcast<vec2i>(position - reference_position));
            if compute_length_squared(vec2(drift.x, block_rewrite(drift.y * world.aspect))) > world.rebuild_distance_squared {
                atomicStore(&rebuild_step, step);
            }
        }
        if slot == SCHEDULE_SLOT {
            advance_schedule(step);
        }
        if workgroupUniformLoad(&rebuild_step) == step {
            let is_sorting = workgroupUniformLoad(&is_sort_due);
            if is_sorting {
                sort_particles(slot);
            }
            reference_position = position;
            rebuild_lists(slot, is_sorting);
        }
        if is_particle {
            apply_force(compute_force(slot / 4u));
            check_velocity();
            if IS_FORCE_FIRST {
                move_particle();
            }
            own_pair_count += 4u * neighbour_count;
        }
        workgroupBarrier();
    }

    if is_particle {
        store_particle(slot);
        atomicAdd(&pair_count, own_pair_count);
    }
    workgroupBarrier();
    if slot == 0u {
        world.pair_count = atomicLoad(&pair_count);
        world.status = select(STATUS_ADVANCED, STATUS_OUT_OF_RANGE, atomicLoad(&is_out_of_range) != 0u);
        worlds[workgroup.x] = world;
    }
}
