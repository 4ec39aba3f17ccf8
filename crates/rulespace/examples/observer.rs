//! Adds a measurement from outside the analysis: the mean squared displacement over time.
//!
//! `cargo run --release --example observer`

use rulespace_core::{CpuStepper, NoProbe, Observer, ProbeRequest, Simulation, observe_batch};
use rulespace_math::vector::{Vector, dot, subtract};
use rulespace_particles::{InitialConditions, Physics, Weights, World};

/// Measures the mean squared displacement from the first sample step at each later one.
struct MeanSquaredDisplacement {
    sample_steps: Vec<u64>,
    initial_positions: Vec<Vector>,
    values: Vec<f64>,
}

impl Observer<World> for MeanSquaredDisplacement {
    type Output = Vec<f64>;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.sample_steps.get(self.values.len()).copied()
    }

    fn add_snapshot(&mut self, world: &World) -> Vec<ProbeRequest<World, NoProbe>> {
        let positions = world.unwrapped_positions();
        if world.get_step() == self.sample_steps[0] {
            self.initial_positions.clone_from(&positions);
        }
        let pairs = positions.iter().zip(&self.initial_positions);
        let displacements = pairs.map(|(&to, &from)| subtract(to, from));
        let sum: f64 = displacements.map(|displacement| dot(displacement, displacement)).sum();
        self.values.push(sum / positions.len() as f64);
        Vec::new()
    }

    fn finish(self) -> Vec<f64> {
        self.values
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = [("n2r9", [[1.0, -1.0], [-1.0, 1.0]]), ("n2r5", [[1.0, -1.0], [1.0, -1.0]])];
    let physics = Physics::default();
    let particles = InitialConditions::default().generate_particles(&physics, 2, 0);
    let mut worlds = rules.map(|(_, matrix)| {
        World::new(&physics, &Weights::from_fn(2, |row, column| matrix[row][column]), &particles)
    });

    let sample_steps = vec![5000, 5010, 5100, 6000];
    let runs = worlds.iter_mut().map(|world| {
        let (initial_positions, values) = (Vec::new(), Vec::new());
        (
            world,
            MeanSquaredDisplacement {
                sample_steps: sample_steps.clone(),
                initial_positions,
                values,
            },
        )
    });
    let results = observe_batch(&mut CpuStepper::default(), runs)?;

    println!("mean squared displacement at steps {sample_steps:?}");
    for ((name, _), values) in rules.iter().zip(results) {
        println!("{name}: {:.1?}", values?);
    }
    Ok(())
}
