//! The result of a probe, and the grouping of one species' results into gaits.

use std::cmp::Reverse;

/// The largest relative difference in speed or spin within a gait.
const GAIT_TOLERANCE: f64 = 0.1;

/// What a molecule does in isolation after equilibration, in order of precedence within a species.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// It travels, in a line or on a curve wider than its body.
    Glider,
    /// It rotates steadily and does not travel.
    Gear,
    /// It deforms, rocks or diffuses, without steady translation or rotation.
    Oscillator,
    /// It keeps its shape, position and orientation.
    Still,
    /// It breaks, or rebonds into another species.
    Unstable,
}

/// What a probe measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Behaviour {
    /// What the specimen does.
    pub kind: Kind,
    /// A glider's speed in units per step, and otherwise 0.
    pub speed: f64,
    /// The unsigned angular speed in radians per step if it is steady, and otherwise 0.
    pub spin: f64,
    /// The steps after which a changing shape recurs, if it does.
    pub period: Option<f64>,
}

impl Behaviour {
    pub(crate) const UNSTABLE: Self =
        Self { kind: Kind::Unstable, speed: 0.0, spin: 0.0, period: None };

    fn is_same_gait(&self, other: &Self) -> bool {
        let get_rate = |b: &Self| if b.kind == Kind::Gear { b.spin } else { b.speed };
        let (a, b) = (get_rate(self), get_rate(other));
        self.kind == other.kind && (a - b).abs() <= GAIT_TOLERANCE * a.max(b)
    }
}

/// A group of specimens with the same kind and a similar speed or spin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    /// The index of its first specimen.
    pub first_index: usize,
    /// The number of its specimens.
    pub specimen_count: usize,
}

/// Groups `behaviours` into gaits, by descending specimen count and then by first index.
pub fn group_gaits(behaviours: &[Behaviour]) -> Vec<Gait> {
    let mut gaits: Vec<Gait> = Vec::new();
    for (index, behaviour) in behaviours.iter().enumerate() {
        match gaits.iter_mut().find(|gait| behaviours[gait.first_index].is_same_gait(behaviour)) {
            Some(gait) => gait.specimen_count += 1,
            None => gaits.push(Gait { first_index: index, specimen_count: 1 }),
        }
    }
    gaits.sort_by_key(|gait| Reverse(gait.specimen_count));
    gaits
}

/// Returns the index of the specimen that represents a species, unless there are no `behaviours`.
/// It is the first of the commonest gait of the first [`Kind`] that a fifth of them have.
pub fn select_representative(behaviours: &[Behaviour]) -> Option<usize> {
    let count_kind = |kind| behaviours.iter().filter(|behaviour| behaviour.kind == kind).count();
    (group_gaits(behaviours).iter().map(|gait| gait.first_index))
        .filter(|&index| 5 * count_kind(behaviours[index].kind) >= behaviours.len())
        .min_by_key(|&index| behaviours[index].kind)
}
