//! Classifying a molecule by simulating it in isolation.
//!
//! The constants are in the units of the default world, and follow a world's [`Scales`].

use std::f64::consts::TAU;

use rulespace_core::{BatchStepper, NoProbe, Observer, ProbeRequest, observe};
use rulespace_particles::{BondedInteractions, Boundary, Physics, Scales, World};

use crate::rotation::Pose;
use crate::trajectory::Trajectory;
use crate::{Behaviour, Kind, MAX_SIZE, Molecule, Species};

/// The steps between samples.
const SAMPLE_INTERVAL: u64 = 10;
/// The start of the first window, which is after equilibration.
const FIRST_WINDOW_START: u64 = 1000;
/// The end of the first window. A second one starts there if the first is inconclusive.
const FIRST_WINDOW_END: u64 = 4000;
/// The end of the second window: the longest probe of a default world, in steps.
pub const MAX_PROBE_STEPS: u64 = 13_000;
/// The lag over which speed is measured.
const SHORT_LAG: u64 = 500;
/// The longest period that is searched for.
const MAX_PERIOD: u64 = 1000;
/// A lower speed of the centroid is no translation, and of the outermost particle no rotation.
const MIN_SPEED: f64 = 0.002;
/// A smaller fluctuation of the shape is the vibration of particles in contact.
const MIN_FLUCTUATION: f64 = 1.0;

/// Creates the isolated worlds in which specimens of one rule are classified.
#[derive(Clone, Debug)]
pub struct Probe {
    physics: Physics,
    interactions: BondedInteractions,
    scales: Scales,
}

impl Probe {
    /// Creates a probe. The size and boundary of `physics` are ignored.
    pub fn new(physics: &Physics, interactions: &BondedInteractions, scales: Scales) -> Self {
        // On this torus the longest molecule, stretched straight, is out of range of its images.
        let side = 2.0 * (MAX_SIZE as f64 * interactions.bonding.length + physics.range);
        let physics = Physics { size: [side; 2], boundary: Boundary::Torus, ..physics.clone() };
        // The sample interval cannot be less than one step.
        let scales = Scales { time: scales.time.max(1.0 / SAMPLE_INTERVAL as f64), ..scales };
        Self { physics, interactions: interactions.clone(), scales }
    }

    /// Creates the request that classifies `specimen`, unless it is `huge` or `spanning`.
    ///
    /// # Panics
    /// If the colours or bonds of `specimen` are not valid under the probe's rule.
    pub fn create_request(
        &self,
        specimen: &Molecule,
    ) -> Option<ProbeRequest<World, MoleculeObserver>> {
        specimen.species.get_size()?;
        let particles = specimen.centre_particles(&self.physics);
        let state = World::bonded(&self.physics, &self.interactions, &particles, &specimen.bonds)
            .expect("the specimen's bonds are within the rule's limits");
        let observer = MoleculeObserver {
            species: specimen.species.clone(),
            scales: self.scales,
            interval: self.scales.scale_steps(SAMPLE_INTERVAL, 1),
            sample_count: 0,
            bond_change_count: state.bond_changes(),
            trajectory: Trajectory::default(),
            behaviour: None,
        };
        Some(ProbeRequest { state, observer })
    }

    /// Runs [`Self::create_request`] on `stepper`. A specimen whose world fails is unstable.
    pub fn run<B: BatchStepper<World>>(
        &self,
        stepper: &mut B,
        specimen: &Molecule,
    ) -> Result<Option<Behaviour>, B::Error> {
        let Some(mut request) = self.create_request(specimen) else { return Ok(None) };
        let result = observe(stepper, &mut request.state, request.observer)?;
        Ok(Some(result.unwrap_or(Behaviour::UNSTABLE)))
    }
}

/// Classifies the only molecule of a world from its motion.
#[derive(Clone, Debug)]
pub struct MoleculeObserver {
    species: Species,
    scales: Scales,
    /// The steps between samples.
    interval: u64,
    sample_count: usize,
    bond_change_count: u64,
    /// The current window, with lengths divided by `scales.length`.
    trajectory: Trajectory,
    behaviour: Option<Behaviour>,
}

impl Observer<World> for MoleculeObserver {
    type Output = Behaviour;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.behaviour.is_none().then_some((self.sample_count as u64 + 1) * self.interval)
    }

    fn add_snapshot(&mut self, world: &World) -> Vec<ProbeRequest<World, NoProbe>> {
        self.sample_count += 1;
        let previous_count = std::mem::replace(&mut self.bond_change_count, world.bond_changes());
        if self.bond_change_count != previous_count
            && Species::from_graph(world.colours(), &world.bonds()).as_ref() != Some(&self.species)
        {
            self.behaviour = Some(Behaviour::UNSTABLE);
        } else if self.sample_count >= self.count_samples(FIRST_WINDOW_START) {
            let length = self.scales.length;
            let positions = world.unwrapped_positions().into_iter().map(|x| x.map(|x| x / length));
            let velocities = world.velocities().map(|x| x.map(|x| f64::from(x) / length));
            let pose = Pose::new(positions.collect(), velocities, self.interval);
            let is_last = self.sample_count == self.count_samples(MAX_PROBE_STEPS);
            if is_last || self.sample_count == self.count_samples(FIRST_WINDOW_END) {
                self.trajectory.add_sample(pose.clone());
                self.behaviour = self.classify_window(is_last);
                self.trajectory = Trajectory::default();
            }
            self.trajectory.add_sample(pose);
        }
        Vec::new()
    }

    fn finish(self) -> Behaviour {
        self.behaviour.expect("finish is called after the last sample")
    }
}

impl MoleculeObserver {
    /// Converts a duration of the default world to a number of sample intervals.
    fn count_samples(&self, step_count: u64) -> usize {
        (self.scales.scale_steps(step_count, self.interval) / self.interval) as usize
    }

    /// Classifies the current window. Returns `None` if it is inconclusive and not the last.
    fn classify_window(&self, is_last: bool) -> Option<Behaviour> {
        // The first window needs steadier motion, and must clear each threshold by a margin.
        let (persistence, margin) = if is_last { (0.75, 1.0) } else { (0.95, 1.1) };
        let (trajectory, interval) = (&self.trajectory, self.interval as f64);
        let (lag, radius) = (self.count_samples(SHORT_LAG), trajectory.compute_radius());
        let min_speed = MIN_SPEED * interval / self.scales.time;
        // This is infinite for a single particle.
        let min_spin = min_speed / radius;

        let spin = trajectory.compute_spin(lag);
        let is_spinning = spin.is_steady(min_spin, persistence);
        // The path of a glider turns with its body, unless the body rolls along a straight line.
        let (rotation, angular_velocity) = trajectory.compute_net_rotation();
        let circular = trajectory.compute_speed(angular_velocity, lag);
        let straight = trajectory.compute_speed(0.0, lag);
        // At this speed the radius of the path equals that of the body.
        let rim_speed = angular_velocity.abs() * radius;
        // A body that covers its diameter in each lag travels, however its heading changes.
        let is_fast = straight.short > min_speed.max(2.0 * radius / lag as f64);
        let is_clear_gear = !is_fast && circular.long * margin < rim_speed && rotation.abs() > TAU;
        let is_deforming = trajectory.compute_max_fluctuation() * margin > MIN_FLUCTUATION;
        let is_moving = straight.short * margin > min_speed || spin.long * margin > min_spin;

        let (kind, speed) = if circular.is_steady(min_speed.max(rim_speed) * margin, persistence) {
            (Kind::Glider, circular.short)
        } else if straight.is_steady(min_speed * margin, persistence) || (is_last && is_fast) {
            (Kind::Glider, straight.short)
        } else if is_spinning && (is_last || is_clear_gear) {
            (Kind::Gear, 0.0)
        } else if !is_deforming && !is_moving {
            (Kind::Still, 0.0)
        } else {
            is_last.then_some((Kind::Oscillator, 0.0))?
        };
        let period = is_deforming.then(|| trajectory.find_period(self.count_samples(MAX_PERIOD)));
        Some(Behaviour {
            kind,
            speed: speed * self.scales.length / interval,
            spin: if is_spinning { spin.long / interval } else { 0.0 },
            period: period.flatten().map(|period| period * interval),
        })
    }
}
