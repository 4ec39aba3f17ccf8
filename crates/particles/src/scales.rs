//! The length and time scales of a world, which its measurements follow.

use crate::Physics;
use crate::laws::get_contact;

/// How many times larger and slower a world is than its family's default world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    /// The ratio of contact distances. Under the default law that is two radii, clamped between a
    /// twentieth of `range` and `range`.
    pub length: f64,
    /// The ratio of the times that a particle needs to cross that distance, to two significant
    /// digits. Friction, inertia and `max_speed` each bound that time, and the largest ratio counts.
    pub time: f64,
}

impl Scales {
    /// The scales of a default world.
    pub const UNIT: Self = Self { length: 1.0, time: 1.0 };

    /// Compares `physics` with `reference`, the family's default under the default law. `max_weight` is the largest
    /// magnitude among the rule's weights. It is rounded up to a power of two, so that random
    /// real-valued rules share the scales of binary ones.
    pub fn new<const D: usize>(physics: &Physics<D>, reference: &Physics, max_weight: f64) -> Self {
        let ([distance, force], [reference_distance, reference_force]) =
            (get_contact(physics), get_contact(reference));
        let length = distance / reference_distance;
        let weight = if max_weight > 0.0 { libm::exp2(libm::log2(max_weight).ceil()) } else { 1.0 };
        let acceleration = weight * force / reference_force;
        let damping = (1.0 - physics.friction) / (1.0 - reference.friction);
        let times = [
            length * damping / acceleration,
            (length / acceleration).sqrt(),
            length * reference.max_speed / physics.max_speed,
        ];
        let time = times.into_iter().fold(0.0, f64::max).clamp(1e-9, 1e9);
        Self { length, time: format!("{time:.1e}").parse().unwrap_or(time) }
    }

    /// Returns the ratio of speeds.
    pub fn get_speed(self) -> f64 {
        self.length / self.time
    }

    /// Converts a duration of the default world to the nearest positive multiple of `multiple` steps.
    pub fn scale_steps(self, step_count: u64, multiple: u64) -> u64 {
        ((step_count as f64 * self.time / multiple as f64).round() as u64).max(1) * multiple
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scales_have_known_values() {
        let base = Physics::default;
        let (range, radius, softening) = (10.0, 0.5, 0.1);
        let tenth = Physics { range, radius, softening, max_speed: 0.1, strength: 0.001, ..base() };
        let slow = Physics { max_speed: 0.25, strength: 0.0625, friction: 0.994962, ..base() };
        for (physics, max_weight, length, time) in [
            (base(), 1.0, 1.0, 1.0),
            (tenth, 1.0, 0.1, 1.0),
            (slow, 1.0, 1.0, 4.0),
            (Physics { friction: 0.5, ..base() }, 1.0, 1.0, 25.0),
            (Physics { friction: 1.0, ..base() }, 1.0, 1.0, 1.0),
            (Physics { softening: 50.0, ..base() }, 1.0, 1.0, 25.0),
            (Physics { strength: 100.0, ..base() }, 1.0, 1.0, 1.0),
            (Physics { radius: 0.0, ..base() }, 1.0, 0.5, 0.5),
            (base(), 0.9, 1.0, 1.0),
            (base(), 0.05, 1.0, 16.0),
            (base(), 0.0, 1.0, 1.0),
        ] {
            let expected = Scales { length, time };
            assert_eq!(Scales::new(&physics, &base(), max_weight), expected, "{physics:?}");
        }
    }
}
