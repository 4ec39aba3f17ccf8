//! Outcomes, as pure functions of stored measurements and named thresholds.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray, VariantNames};

/// What a world of cells did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    /// Every cell ended in the same state.
    Dead,
    /// A pattern remains, and nearly none of its cells change.
    Frozen,
    /// The pattern keeps changing regularly.
    Periodic,
    /// The pattern keeps changing irregularly, and perturbations spread.
    Chaotic,
    /// The world is not chaotic, and objects travelled through it.
    Gliders,
}

impl Outcome {
    /// Returns Wolfram's class, 1 to 4, of an elementary run with this outcome.
    pub fn to_wolfram_class(self) -> u8 {
        match self {
            Self::Dead => 1,
            Self::Frozen | Self::Periodic => 2,
            Self::Chaotic => 3,
            Self::Gliders => 4,
        }
    }
}

/// The bounds between the outcomes of Life-like runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LifeThresholds {
    /// The maximum `activity` of a frozen world.
    pub frozen_activity: f64,
    /// A world with a `period` up to this is never chaotic.
    pub short_period: f64,
    /// The minimum `unrest` of a chaotic world.
    pub boiling_unrest: f64,
    /// The minimum `damage` of a chaotic world.
    pub boiling_damage: f64,
}

impl Default for LifeThresholds {
    fn default() -> Self {
        let (frozen_activity, short_period) = (0.001, 120.0);
        Self { frozen_activity, short_period, boiling_unrest: 0.05, boiling_damage: 4.0 }
    }
}

impl LifeThresholds {
    /// Returns the outcome of a run whose columns `get` looks up, or `None` if it was too short.
    pub fn classify(&self, get: impl Fn(&str) -> Option<f64>) -> Option<Outcome> {
        let (damage, unrest, activity) = (get("damage")?, get("unrest")?, get("activity")?);
        // A second-order world, which has no `spaceships`, can pass through a uniform generation.
        let is_stable =
            get("spaceships").is_some() || activity == 0.0 || get("input_entropy")? == 0.0;
        let is_irregular = get("period").is_none_or(|period| period > self.short_period);
        Some(if is_uniform(&get) && is_stable {
            Outcome::Dead
        } else if is_irregular && unrest >= self.boiling_unrest && damage >= self.boiling_damage {
            Outcome::Chaotic
        // Rows of dynamics version 1 have no `spaceship_seen`.
        } else if get("spaceship_seen").or_else(|| get("spaceships")).is_some_and(|n| n > 0.0) {
            Outcome::Gliders
        } else {
            if activity <= self.frozen_activity { Outcome::Frozen } else { Outcome::Periodic }
        })
    }
}

/// The bounds between the outcomes of elementary runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElementaryThresholds {
    /// The maximum `activity` of a frozen world.
    pub frozen_activity: f64,
    /// A world with a `period` up to this is never in Wolfram's class 3 or 4.
    pub short_period: f64,
    /// The minimum `damage` in classes 3 and 4.
    pub ring_damage: f64,
    /// The minimum `unrest` in class 4. With less, a ring translates rigidly.
    pub sliding_unrest: f64,
    /// The minimum `unrest` in class 3. With less, a ring has a regular background.
    pub ring_unrest: f64,
}

impl Default for ElementaryThresholds {
    fn default() -> Self {
        let LifeThresholds { frozen_activity, short_period, .. } = LifeThresholds::default();
        let (ring_damage, sliding_unrest, ring_unrest) = (10.0, 0.001, 0.4);
        Self { frozen_activity, short_period, ring_damage, sliding_unrest, ring_unrest }
    }
}

impl ElementaryThresholds {
    /// Returns the outcome of a run whose columns `get` looks up, or `None` if it was too short.
    pub fn classify(&self, get: impl Fn(&str) -> Option<f64>) -> Option<Outcome> {
        let (damage, unrest, activity) = (get("damage")?, get("unrest")?, get("activity")?);
        let is_irregular = get("period").is_none_or(|period| period > self.short_period);
        Some(if is_uniform(&get) {
            Outcome::Dead
        } else if is_irregular && unrest >= self.sliding_unrest && damage >= self.ring_damage {
            if unrest >= self.ring_unrest { Outcome::Chaotic } else { Outcome::Gliders }
        } else {
            if activity <= self.frozen_activity { Outcome::Frozen } else { Outcome::Periodic }
        })
    }
}

/// Whether the world ended empty or full, other than as one phase of a longer cycle.
fn is_uniform(get: impl Fn(&str) -> Option<f64>) -> bool {
    matches!(get("density"), Some(0.0 | 1.0)) && get("period").is_none_or(|period| period <= 2.0)
}
