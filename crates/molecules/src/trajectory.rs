//! A molecule's translation, rotation and deformation, sampled at a fixed interval.
//!
//! Lags and rates are in samples: a speed is a distance per sample interval.

use rulespace_math::vector::{Vector, add, mean, norm, normalize, subtract};

use crate::rotation::{Pose, correlate, multiply_complex};

/// A shape has recurred when its mismatch falls to this fraction of the largest at a shorter lag.
const MAX_RECURRENCE_MISMATCH: f32 = 0.2;

#[derive(Clone, Debug, Default)]
pub(crate) struct Trajectory {
    centroids: Vec<Vector>,
    /// The unwrapped rotation angle since the first sample.
    angles: Vec<f64>,
    /// Each sample's offsets from the centroid, rotated to fit those of the first sample.
    shapes: Vec<[f32; 2]>,
    first_offsets: Vec<Vector>,
    last_pose: Pose,
}

/// A rate averaged over a short and over a long lag. They are equal for steady motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub short: f64,
    pub long: f64,
}

impl Rate {
    fn new<T: Copy>(samples: &[T], short_lag: usize, distance: impl Fn(T, T) -> f64) -> Self {
        let [short, long] = [short_lag, (samples.len() - 1) * 2 / 3].map(|lag| {
            let pairs = samples.iter().zip(&samples[lag..]);
            let pair_count = pairs.len() as f64;
            pairs.map(|(&from, &to)| distance(from, to)).sum::<f64>() / pair_count / lag as f64
        });
        Self { short, long }
    }

    /// Whether the long-lag rate exceeds both `minimum` and `persistence` times the short-lag rate.
    pub fn is_steady(self, minimum: f64, persistence: f64) -> bool {
        self.long > minimum && self.long > persistence * self.short
    }
}

impl Trajectory {
    pub fn add_sample(&mut self, pose: Pose) {
        if let Some(angle) = self.angles.last() {
            self.angles.push(angle + self.last_pose.compute_rotation_to(&pose));
        } else {
            self.angles.push(0.0);
            self.first_offsets.clone_from(&pose.offsets);
        }
        self.centroids.push(pose.centroid);
        let rotation = normalize(correlate(&pose.offsets, &self.first_offsets));
        let align = |&offset: &Vector| multiply_complex(offset, rotation).map(|x| x as f32);
        self.shapes.extend(pose.offsets.iter().map(align));
        self.last_pose = pose;
    }

    /// Computes the signed angle from the first sample to the last, and its mean rate.
    pub fn compute_net_rotation(&self) -> (f64, f64) {
        let last = self.angles.len() - 1;
        (self.angles[last], self.angles[last] / last as f64)
    }

    /// Computes the centroid's speed in a frame that rotates at `angular_velocity`, in which a
    /// circle of that angular velocity is a straight line.
    pub fn compute_speed(&self, angular_velocity: f64, short_lag: usize) -> Rate {
        let (sine, cosine) = libm::sincos(-angular_velocity);
        let (mut path, mut heading) = (vec![[0.0; 2]], [1.0, 0.0]);
        for (index, &[from, to]) in self.centroids.array_windows().enumerate() {
            path.push(add(path[index], multiply_complex(subtract(to, from), heading)));
            heading = multiply_complex(heading, [cosine, sine]);
        }
        Rate::new(&path, short_lag, |from, to| norm(subtract(to, from)))
    }

    /// Computes the unsigned angular speed.
    pub fn compute_spin(&self, short_lag: usize) -> Rate {
        Rate::new(&self.angles, short_lag, |from, to| (to - from).abs())
    }

    /// Computes the largest distance of a particle from the centroid, in the last sample.
    pub fn compute_radius(&self) -> f64 {
        self.last_pose.offsets.iter().copied().map(norm).fold(0.0, f64::max)
    }

    /// Computes the largest root-mean-square fluctuation of any particle in the body frame.
    pub fn compute_max_fluctuation(&self) -> f64 {
        let particle_count = self.first_offsets.len();
        let compute_fluctuation = |particle: usize| {
            let offsets = self.shapes[particle..].iter().step_by(particle_count);
            let offsets = offsets.map(|offset| offset.map(f64::from));
            let mean_offset = mean(offsets.clone());
            let [x, y] = mean(offsets.map(|offset| subtract(offset, mean_offset).map(|x| x * x)));
            (x + y).sqrt()
        };
        (0..particle_count).map(compute_fluctuation).fold(0.0, f64::max)
    }

    /// Finds the first lag, up to `max_lag`, at which the shape recurs.
    pub fn find_period(&self, max_lag: usize) -> Option<f64> {
        let (mut previous, mut current, mut largest) = (0.0, self.compute_mismatch(1), 0.0f32);
        for lag in 1..=max_lag.min(self.centroids.len() / 3) {
            let next = self.compute_mismatch(lag + 1);
            largest = largest.max(current);
            if current < previous && current <= next {
                // Parabolic interpolation locates the minimum between samples.
                let shift = (previous - next) / (2.0 * (previous + next - 2.0 * current));
                if current - (previous - next) * shift / 4.0 < MAX_RECURRENCE_MISMATCH * largest {
                    return Some(lag as f64 + f64::from(shift));
                }
            }
            (previous, current) = (current, next);
        }
        None
    }

    /// Computes the mean squared difference between shapes `lag` samples apart.
    fn compute_mismatch(&self, lag: usize) -> f32 {
        // Independent accumulators let the loop vectorize.
        let mut sums = [0.0; 16];
        let later = self.shapes[lag * self.first_offsets.len()..].as_flattened();
        let later = later.as_chunks::<16>().0;
        for (a, b) in later.iter().zip(self.shapes.as_flattened().as_chunks::<16>().0) {
            for ((sum, a), b) in sums.iter_mut().zip(a).zip(b) {
                *sum += (a - b) * (a - b);
            }
        }
        sums.iter().sum::<f32>() / later.len() as f32
    }
}
