//! The parameters of the measurements. They act before anything is stored.

use rulespace_particles::Scales;

/// The age, in windows, from which a world's last window is past its initial transient.
const MIN_AGE_IN_WINDOWS: u64 = 3;
/// A glider may exchange this share of its members for each unit that it travels in a default world.
const EXCHANGE_PER_LENGTH: f64 = 0.001;

/// The time and length scales of the measurements, in the world's units.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasurementParameters {
    /// The share of the run, at its end, that is divided into windows. At least one is measured.
    pub watched_share: f64,
    /// Steps in a window, a multiple of 10. Each particle gets one state for each window.
    pub window: u64,
    /// A particle is still if its displacements over the two halves of a window sum to less.
    pub still_distance: f64,
    /// Particles this close belong to one cluster.
    pub link_distance: f64,
    /// The share of its members that a cluster must keep to count as the same cluster.
    pub kept_share: f64,
    /// The share of its speed that a cluster must keep in isolation to be self-propelled.
    pub own_power: f64,
    /// Particles this close are neighbours.
    pub neighbour_distance: f64,
    /// A moving particle is chasing if its alignment with its neighbours is above this.
    pub aligned_above: f64,
    /// A world has settled once the share of still particles stays above this.
    pub settled_share: f64,
    /// The fewest particles in a cluster whose shape and motion are measured, at least 2.
    pub min_cluster_size: usize,
    /// The units of the speeds and lengths that define each kind of structure.
    pub scales: Scales,
}

impl MeasurementParameters {
    /// Returns the defaults for a world with these scales.
    pub fn new(scales: Scales) -> Self {
        Self {
            watched_share: 0.5,
            window: scales.scale_steps(1000, 10),
            still_distance: 25.0 * scales.length,
            link_distance: 15.0 * scales.length,
            kept_share: 0.85,
            own_power: 0.2,
            neighbour_distance: 30.0 * scales.length,
            aligned_above: 0.7,
            settled_share: 0.95,
            min_cluster_size: 10,
            scales,
        }
    }

    /// Returns the fewest steps that can be labelled in a world that has already taken `age` steps.
    pub fn get_min_step_count(&self, age: u64) -> u64 {
        (MIN_AGE_IN_WINDOWS * self.window).saturating_sub(age).max(self.window)
    }

    /// Returns the steps between samples, over which drifts are measured.
    pub(crate) fn get_lag(&self) -> u64 {
        self.window / 5
    }

    /// Returns the share of its members that a cluster must keep over `path_length`. A fast one
    /// sweeps up and sheds more particles, but must still keep half.
    pub(crate) fn get_kept_share(&self, path_length: f64) -> f64 {
        let exchanged_share = EXCHANGE_PER_LENGTH * path_length / self.scales.length;
        self.kept_share.min(1.0 - exchanged_share.min(0.5))
    }

    pub(crate) fn count_windows(&self, step_count: u64) -> u64 {
        let measured_steps = (self.watched_share * step_count as f64).round() as u64;
        (measured_steps / self.window).max(1).min(step_count / self.window)
    }
}
