//! The range of constants in which the shader is exact. Only extreme settings are outside it.

use rulespace_particles::raw::{ChaseConstants, Walls};
use rulespace_particles::{LawName, Weights};

pub(crate) const NO_WALLS: Walls<2> =
    Walls { size: [0; 2], margin: 0, force: 0.0, restitution: 0.0 };

/// Returns the factor on the weights, by which the strength is divided. Under an inverse-square
/// law it makes a sum of forces that is subnormal on the CPU normal on the GPU.
pub(crate) fn get_weight_scale(law: LawName) -> f32 {
    if matches!(law, LawName::Yashin | LawName::Wave) { (1 << 24) as f32 } else { 1.0 }
}

pub(crate) fn list_entries(matrix: &Weights) -> impl Iterator<Item = f32> {
    let count = matrix.colours();
    (0..count * count).map(move |index| matrix.get(index / count, index % count))
}

fn is_within(value: f32, min: f32, max: f32) -> bool {
    (min..=max).contains(&value)
}

/// Whether the constants keep every intermediate value of the shader finite and normal, apart from
/// velocities, and meet the preconditions in float32.wgsl.
pub(crate) fn is_in_exact_range(constants: &ChaseConstants) -> bool {
    let is_zero_or_within = |value: f32, max| value.to_bits() == 0 || is_within(value, 1e-18, max);
    let walls = constants.integrator.walls.unwrap_or(NO_WALLS);
    let (integrator, aspect) = (constants.integrator, constants.integrator.aspect[1]);
    is_within(aspect, 1e-6, 1e6)
        && integrator.inverse_units.iter().all(|&inverse| is_within(inverse, 1e-12, 1e18))
        && is_within(integrator.max_speed, 1e-9, f32::INFINITY)
        && is_within(constants.update.strength, 1e-20, f32::MAX)
        && (constants.rebuild_distance_squared == 0.0 || constants.rebuild_distance_squared >= 1e-9)
        && is_zero_or_within(integrator.friction, 1.0)
        && is_zero_or_within(constants.update.friction, 1.0)
        && (integrator.gravity.to_bits() == 0 || is_within(integrator.gravity.abs(), 1e-18, 1e9))
        && is_zero_or_within(walls.restitution, 1.0)
        && is_zero_or_within(walls.force, 1e9)
        && is_force_exact(constants)
}

/// A term of a force sum is weight · profile · displacement. The sum never rounds on underflow if
/// the lowest bit of every term is at least the smallest subnormal, and is never flushed if that
/// bit is normal after scaling.
fn is_force_exact(constants: &ChaseConstants) -> bool {
    let ChaseConstants { law, force_constants, weights, coefficients, .. } = *constants;
    let aspect = constants.integrator.aspect[1].to_bits();
    let lowest_aspect_bit = aspect.trailing_zeros().min(23) as i32 + (aspect >> 23) as i32 - 150;
    let min_displacement = 1.0 / (1_u64 << (-lowest_aspect_bit).clamp(0, 63)) as f32;
    let min_factor =
        4.0 * f32::MIN_POSITIVE / min_displacement * (1 << 24) as f32 / get_weight_scale(law);
    // Whether each entry is a safe factor of a profile that is 0 or at least `1 / max_divisor`.
    let is_safe = |matrix, max_divisor: f32, max| {
        let min = (min_factor * max_divisor).max(1e-30);
        list_entries(matrix).all(|entry| entry == 0.0 || is_within(entry.abs(), min, max))
    };
    // A difference of two lengths is 0 or at least their size divided by this.
    let (precision, range) = ((1 << 26) as f32, constants.list_range_squared.sqrt());
    match (law, force_constants) {
        (
            LawName::Yashin | LawName::Wave,
            &[range_squared, _, softening_squared, ref sine @ ..],
        ) => {
            let max_divisor = range_squared.max(softening_squared) * range_squared.sqrt();
            is_within(max_divisor, 1e-9, 1e30)
                && is_safe(weights, max_divisor, 1.0)
                && sine.iter().all(|&value| value == 0.0 || is_within(value, 1e-20, 1e6))
        }
        (LawName::Mohr, _) => {
            is_safe(weights, precision, 1e9) && is_safe(&coefficients[1], precision, 1e9)
        }
        (LawName::CodeParade, &[_, smoothing, _]) => {
            is_within(smoothing, 1e-9, 1e15)
                && is_safe(weights, range.max(precision), 1e9)
                && is_safe(&coefficients[2], (range + smoothing) * precision, 1e9)
        }
        (LawName::Hunar, _) => is_safe(weights, range, 1e9),
        _ => unreachable!("{law} has other constants than {force_constants:?}"),
    }
}
