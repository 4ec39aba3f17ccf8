//! Saving and restoring a world at any step.

use rulespace_core::Simulation;
use rulespace_math::random::{Rng, create_generator};
use rulespace_particles::{Boundary, KernelState, LawName, Particle, Physics, World};
use serde_json::{Value, json};

use crate::laws::{OTHER_LAWS, create_random_world};
use crate::reference::{check_chase_steps, create_yashin_law};
use crate::{BOUNDARIES, create_binary_rule, create_worlds, run_world};

/// Creates a world with the rule and bonds of `world`, and restores it.
fn restore_world<const D: usize>(
    world: &World<D>,
    particles: &[Particle<D>],
    state: Option<&KernelState>,
) -> World<D> {
    let ids: Vec<u32> = (0..particles.len() as u32).collect();
    let mut restored = world.extract_subsystem(world.physics(), &ids, particles);
    restored.restore(world.get_age(), state);
    restored
}

/// Compares `world` with a copy that is saved and restored at random intervals.
fn check_continuation<const D: usize>(mut world: World<D>, save_count: usize, max_interval: u32) {
    let (mut copy, mut generator) = (world.clone(), create_generator(1));
    for _ in 0..save_count {
        let json = serde_json::to_string(&copy.get_kernel_state()).unwrap();
        let state: Option<KernelState> = serde_json::from_str(&json).unwrap();
        copy = restore_world(&copy, &copy.particles_for_saving(), state.as_ref());
        assert!(copy.get_kernel_state() == state);
        assert_eq!((copy.get_age(), copy.get_step()), (world.get_step(), 0));

        let step_count = u64::from(generator.next_u32() % max_interval);
        world.advance(step_count).unwrap();
        copy.advance(step_count).unwrap();
        assert!(copy.particles() == world.particles(), "step {}", world.get_step());
        assert!(copy.bonds() == world.bonds());
        assert!(copy.get_kernel_state() == world.get_kernel_state());
    }
}

#[test]
fn a_restored_world_continues_exactly() {
    for boundary in BOUNDARIES {
        for world in create_worlds(boundary, 99) {
            check_continuation(world.clone(), 40, 150);
            check_continuation(world, 300, 4);
        }
    }
}

#[test]
fn a_restored_world_of_several_chunks_continues_exactly() {
    for boundary in BOUNDARIES {
        for world in create_worlds(boundary, 17_001) {
            check_continuation(world, 6, 30);
        }
    }
}

#[test]
fn a_restored_world_continues_exactly_under_every_law_and_dimension() {
    for name in OTHER_LAWS.into_iter().chain([LawName::Yashin]) {
        for seed in [0, 5] {
            check_continuation(create_random_world::<2>(name, seed, 61).0, 150, 20);
            check_continuation(create_random_world::<3>(name, seed, 61).0, 150, 20);
        }
    }
}

#[test]
fn the_particles_suffice_at_a_checkpoint() {
    for boundary in BOUNDARIES {
        let others = OTHER_LAWS.map(|name| create_random_world(name, boundary as usize, 61).0);
        for mut world in create_worlds(boundary, 99).into_iter().chain(others) {
            world.advance(2000).unwrap();
            assert_eq!(world.get_kernel_state(), None);
            let copy = restore_world(&world, &world.particles_for_saving(), None);
            assert_eq!(run_world(copy, 1500), run_world(world, 1500));
        }
    }
}

#[test]
fn an_inconsistent_kernel_state_is_ignored() {
    let edits: [fn(&mut Value); 8] = [
        |state| *state = json!({}),
        |state| state["slots"][0] = state["slots"][1].clone(),
        |state| state["slots"][0] = json!(u32::MAX),
        |state| state["slots"].as_array_mut().unwrap().push(json!(99)),
        |state| state["reference_positions"].as_array_mut().unwrap().truncate(197),
        |state| {
            state["reference_positions"][5] =
                json!(state["reference_positions"][5].as_u64().unwrap() ^ 1 << 30)
        },
        |state| state["min_half_extent_sum"] = json!(-1.0),
        |state| state["accumulated_excess"] = json!(-1e300),
    ];
    for boundary in BOUNDARIES {
        for mut world in create_worlds(boundary, 99) {
            world.advance(123).unwrap();
            let check_ignored = |particles: &[Particle], state: KernelState| {
                let copy = restore_world(&world, particles, Some(&state));
                assert_eq!(copy.get_kernel_state(), None);
                assert_eq!(
                    run_world(copy, 50),
                    run_world(restore_world(&world, particles, None), 50)
                );
            };
            let (state, mut particles) = (world.get_kernel_state().unwrap(), world.particles());
            for edit in edits {
                let mut json = serde_json::to_value(&state).unwrap();
                edit(&mut json);
                check_ignored(&particles, serde_json::from_value(json).unwrap());
            }
            check_ignored(&particles[..98], state.clone());
            particles[7].position[0] = (particles[7].position[0] + 50.0) % 200.0;
            check_ignored(&particles, state);
        }
    }
}

#[test]
fn forces_are_right_after_a_change_of_parameters() {
    let [mut world, ..] = create_worlds(Boundary::Torus, 150);
    let weights = create_binary_rule(3, 20);
    for (range, boundary) in
        [(160.0, Boundary::Torus), (30.0, Boundary::Torus), (100.0, Boundary::Walls)]
    {
        world.advance(111).unwrap();
        let physics = Physics { range, boundary, size: [390.0, 320.0], ..Physics::default() };
        for physics in [Physics { range: range.min(157.0), ..world.physics().clone() }, physics] {
            let mut copy = World::new(&physics, &weights, &world.particles());
            copy.restore(world.get_age(), world.get_kernel_state().as_ref());
            copy.set_step(world.get_step());
            assert_eq!(copy.get_step(), world.get_step());
            let law = create_yashin_law(&physics, &weights);
            assert!(check_chase_steps(copy, law, &weights, 40, 1) > 10_000);
        }
    }
}

#[test]
fn the_largest_age_does_not_overflow() {
    let [mut world, ..] = create_worlds(Boundary::Torus, 99);
    world.restore(u64::MAX, None);
    world.advance(2).unwrap();
    assert_eq!(world.get_age(), u64::MAX);
}
