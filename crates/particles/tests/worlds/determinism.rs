//! The same bits on every instruction set and thread count, and for any division of the steps.

use std::io::Write;

use rulespace_particles::{Boundary, InstructionSet, LawName, World};
use strum::{VariantArray, VariantNames};

use crate::laws::{OTHER_LAWS, create_random_world};
use crate::{BOUNDARIES, create_worlds, run_world};

/// Advances `worlds`, and returns the FNV-1a hash of the bits of their particles.
fn hash_runs<const D: usize>(worlds: impl IntoIterator<Item = World<D>>, step_count: u64) -> u64 {
    let particles = worlds.into_iter().flat_map(|mut world| {
        world.advance(step_count).unwrap();
        world.particles()
    });
    let words = particles.flat_map(|it| it.position.into_iter().chain(it.velocity.map(f64::from)));
    let bytes = words.flat_map(f64::to_le_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Hashes worlds with each boundary, weight lookup and form of radii, in 2-D and in 3-D.
fn hash_law(name: LawName) -> [u64; 2] {
    let seeds = [0, 1, 2, 9];
    [
        hash_runs(seeds.map(|seed| create_random_world::<2>(name, seed, 41).0), 150),
        hash_runs(seeds.map(|seed| create_random_world::<3>(name, seed, 41).0), 150),
    ]
}

/// In the order of `LawName`. A change needs a new dynamics version.
const LAW_HASHES: [[u64; 2]; 5] = [
    [2230807881922474269, 2005992337218588769],
    [12797573116642555382, 10233143339053007224],
    [3994539371025347419, 5938578232963559119],
    [10856231583081413038, 3220627380226683778],
    [14213696151066183213, 6726230113373867893],
];

#[test]
fn each_law_keeps_its_bits() {
    let hashes: Vec<_> =
        <LawName as VariantArray>::VARIANTS.iter().copied().map(hash_law).collect();
    assert_eq!(hashes, LAW_HASHES);
}

#[test]
fn on_every_instruction_set() {
    let run = |boundary| create_worlds(boundary, 151).map(|world| run_world(world, 1200));
    // The processor's best level may be one that `InstructionSet` does not name, such as NEON.
    let best_level = InstructionSet::get_active_level();
    assert!(!best_level.is_fallback(), "there is no SIMD level to compare with scalar code");
    let expected = BOUNDARIES.map(run);
    // The fastest supported set comes last, and stays selected for the other tests.
    for &set in <InstructionSet as VariantArray>::VARIANTS.iter().rev() {
        match set.force() {
            Ok(()) => {
                assert!(BOUNDARIES.map(run) == expected, "{set} differs from {best_level:?}");
                each_law_keeps_its_bits();
            }
            // The test harness captures `eprintln!`, but not this.
            Err(error) => writeln!(std::io::stderr(), "skipped {set}: {error}").unwrap(),
        }
    }
}

#[test]
fn on_any_thread_count() {
    let run = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| create_worlds(Boundary::Torus, 20_000).map(|world| run_world(world, 40)))
    };
    assert!(run(1) == run(3));
}

#[test]
fn each_law_on_any_thread_count() {
    let hash_large_worlds = |name| {
        let planar = create_random_world::<2>(name, 2, 8300).0;
        [hash_runs([planar], 8), hash_runs([create_random_world::<3>(name, 9, 8300).0], 8)]
    };
    let run = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| OTHER_LAWS.map(hash_large_worlds))
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn for_any_division_of_the_steps() {
    for mut world in create_worlds(Boundary::Torus, 99) {
        let expected = run_world(world.clone(), 1500);
        for step_count in [0, 1, 7, 991, 2, 499] {
            world.advance(step_count).unwrap();
        }
        assert_eq!(run_world(world, 0), expected);
    }
}

#[test]
fn instruction_sets_and_boundaries_have_their_documented_names() {
    assert_eq!(<InstructionSet as VariantNames>::VARIANTS, ["avx512", "avx2", "sse4", "scalar"]);
    assert_eq!("AVX2".parse(), Ok(InstructionSet::Avx2));
    assert_eq!(BOUNDARIES.map(|boundary| boundary.to_string()), ["torus", "walls"]);
    assert_eq!("walls".parse(), Ok(Boundary::Walls));
}
