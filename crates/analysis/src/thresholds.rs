//! The thresholds that turn a run's stored measurements into its labels.

use rulespace_particles::Scales;
use serde::{Deserialize, Serialize};

/// The thresholds that act on a whole run. One that is named after a column is the value which that
/// column must exceed for the [behaviour](crate::Behaviour) of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// A run is frozen if its share of still particles is above this.
    pub frozen_share: f64,
    /// Unless it has gliders, it is also frozen if its drift speed is below this.
    pub frozen_speed: f64,
    /// The state with the most motion wins, with that of gliders multiplied by this.
    pub glider_weight: f64,
    /// Gliders need the pushed share to be at most this fraction of the gliding one. Above that,
    /// clusters are driving one another, which is a chase.
    pub pushed_limit: f64,
    /// If any cluster was pushed, the same holds for the pursuit share: a hunter that has caught up
    /// with its prey is still chasing it.
    pub pursuit_limit: f64,
    /// A turbulent run has more than this share of its particles in large clusters.
    pub turbulent_share: f64,
    /// Their speed is above this.
    pub turbulent_speed: f64,
    /// So is their link turnover.
    pub turbulent_turnover: f64,
    /// For `cell`.
    pub cell_share: f64,
    /// For `comet`.
    pub comet_share: f64,
    /// A comet also needs a link turnover below this. Faster turbulence destroys it.
    pub comet_turnover: f64,
    /// For `chain`.
    pub chain_share: f64,
    /// For `swarm`.
    pub swarm_share: f64,
    /// For `pursuit`.
    pub pursuit_share: f64,
    /// For `droplet`.
    pub droplet_share: f64,
    /// For `lattice`.
    pub lattice_share: f64,
    /// For `gas`.
    pub gas_share: f64,
    /// For `crystal`.
    pub crystal_share: f64,
    /// For `sorted`.
    pub sorted_share: f64,
    /// For `mixed`.
    pub mixed_share: f64,
}

impl Thresholds {
    /// Returns the defaults for a world with these scales.
    pub fn new(scales: Scales) -> Self {
        Self {
            frozen_share: 0.8,
            frozen_speed: 0.03 * scales.get_speed(),
            glider_weight: 0.35,
            pushed_limit: 0.35,
            pursuit_limit: 0.5,
            turbulent_share: 0.2,
            turbulent_speed: 0.15 * scales.get_speed(),
            turbulent_turnover: 0.15,
            cell_share: 0.15,
            comet_share: 0.06,
            comet_turnover: 0.28,
            chain_share: 0.05,
            swarm_share: 0.14,
            pursuit_share: 0.025,
            droplet_share: 0.25,
            lattice_share: 0.1,
            gas_share: 0.25,
            crystal_share: 0.06,
            sorted_share: 0.12,
            mixed_share: 0.2,
        }
    }
}
