//! The same bits on every instruction set and thread count, and after any save.

use rulespace_ecosystem::{Ecosystem, LifeCycle, Parameters, State};
use rulespace_particles::{Boundary, InstructionSet};
use strum::VariantArray;

use crate::{create_ecosystem, create_parameters, reload_ecosystem};

const ANCESTORS: [&str; 3] = ["eco-n3r", "eco-n2t", "eco-n6w"];

/// About half of its rounds have no event, so the kernel's state matters.
fn create_small_parameters(boundary: Boundary) -> Parameters {
    let life_cycle = LifeCycle {
        lifespan: 1500,
        mutation_rate: 0.6,
        fertile_neighbours: 1,
        ..LifeCycle::default()
    };
    let mut parameters = create_parameters(61, 250.0, life_cycle);
    parameters.physics.boundary = boundary;
    parameters
}

fn run_ecosystem(mut ecosystem: Ecosystem, step_count: u64) -> State {
    ecosystem.advance(step_count).unwrap();
    ecosystem.to_state()
}

/// Returns the FNV-1a hash of the JSON of `state`.
fn hash_state(state: &State) -> u64 {
    serde_json::to_vec(state).unwrap().into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// A change to the hashes needs a new dynamics version.
#[test]
fn every_instruction_set_gives_the_pinned_bits() {
    let parameters = create_small_parameters(Boundary::Torus);
    // The fastest supported set comes last, and stays selected for the other tests.
    for set in InstructionSet::VARIANTS.iter().rev().filter(|set| set.force().is_ok()) {
        let hashes = ANCESTORS
            .map(|it| hash_state(&run_ecosystem(create_ecosystem(it, &parameters, 0), 1205)));
        let expected = [4568438122906050848, 1964567085441809334, 8680362579933821329];
        assert_eq!(hashes, expected, "{set}");
    }
}

#[test]
fn a_world_of_several_chunks_is_the_same_on_any_threads() {
    let mut parameters = create_parameters(18_000, 5000.0, LifeCycle::default());
    parameters.living_share = 0.5;
    let [first, second] = [1, 3].map(|thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| run_ecosystem(create_ecosystem("eco-n3r", &parameters, 0), 45))
    });
    assert!(first == second);
}

#[test]
fn saving_and_loading_at_any_step_changes_nothing() {
    for (ancestors, boundary) in
        ANCESTORS.into_iter().zip([Boundary::Torus, Boundary::Walls, Boundary::Torus])
    {
        let parameters = create_small_parameters(boundary);
        let mut ecosystem = create_ecosystem(ancestors, &parameters, 1);
        let expected = run_ecosystem(ecosystem.clone(), 2100);
        for step_count in [0, 1, 2, 7, 4, 7].repeat(100) {
            ecosystem.advance(step_count).unwrap();
            ecosystem = reload_ecosystem(&ecosystem, ancestors, &parameters);
        }
        assert!(ecosystem.get_totals().mutations > 20);
        assert!(ecosystem.to_state() == expected, "{ancestors}");
    }
}
