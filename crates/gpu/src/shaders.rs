//! Assembles the WGSL sources from their pieces.

use rulespace_particles::laws::wave::{SINE_COEFFICIENTS, SINE_SCALE};
use rulespace_particles::raw::MIN_DISTANCE_SQUARED;
use rulespace_particles::{CHECKPOINT_STEPS, LawName};

use crate::records::{MAX_COLOUR_COUNT, STATUS_ADVANCED, STATUS_OUT_OF_RANGE};

/// How square roots and reciprocals are rounded from the adapter's estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// One Newton step, which is exact only for some adapters' estimates.
    Newton,
    /// With a correction that makes it exact for any estimate within a few units in the last place.
    Corrected,
}

/// Returns the arithmetic that every shader starts with.
pub(crate) fn create_arithmetic_source(rounding: Rounding) -> String {
    let constant = format!("const CORRECT_ROUNDING = {};\n", rounding == Rounding::Corrected);
    constant + include_str!("shaders/float32.wgsl") + include_str!("shaders/float64.wgsl")
}

/// Returns a law's `ForceLaw`, `evaluate_pair_force`, `IS_FORCE_FIRST`, `add_external_forces` and
/// `confine_axis`.
fn create_law_source(law: LawName) -> String {
    let yashin_step = include_str!("shaders/laws/yashin_step.wgsl");
    match law {
        LawName::Yashin => [include_str!("shaders/laws/yashin.wgsl"), yashin_step].concat(),
        LawName::Mohr => include_str!("shaders/laws/mohr.wgsl").into(),
        LawName::CodeParade => include_str!("shaders/laws/codeparade.wgsl").into(),
        LawName::Hunar => include_str!("shaders/laws/hunar.wgsl").into(),
        LawName::Wave => {
            let coefficients = SINE_COEFFICIENTS.map(|value| format!("{value:e}f")).join(", ");
            let constants = format!(
                "const SINE_SCALE = {SINE_SCALE:e}f;
                const SINE_COEFFICIENTS = vec4({coefficients});\n"
            );
            constants + include_str!("shaders/laws/wave.wgsl") + yashin_step
        }
    }
}

/// Returns the shader that advances worlds of up to `slot_count` particles, a power of two.
pub(crate) fn create_step_source(rounding: Rounding, law: LawName, slot_count: usize) -> String {
    let constants = format!(
        "const SLOT_COUNT = {slot_count}u;
        const MAX_COLOUR_COUNT = {MAX_COLOUR_COUNT}u;
        const CHECKPOINT_STEPS = {CHECKPOINT_STEPS}u;
        const MIN_DISTANCE_SQUARED = {MIN_DISTANCE_SQUARED:e}f;
        const STATUS_ADVANCED = {STATUS_ADVANCED}u;
        const STATUS_OUT_OF_RANGE = {STATUS_OUT_OF_RANGE}u;\n"
    );
    [
        &constants,
        &create_arithmetic_source(rounding),
        &create_law_source(law),
        include_str!("shaders/state.wgsl"),
        include_str!("shaders/motion.wgsl"),
        include_str!("shaders/sort.wgsl"),
        include_str!("shaders/pairs.wgsl"),
        include_str!("shaders/step.wgsl"),
    ]
    .concat()
}
