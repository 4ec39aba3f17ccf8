//! The columns of an ecosystem's time series and of its runs.

use rulespace_core::{NoProbe, Observer, ProbeRequest};
use rulespace_ecosystem::{Census, Ecosystem, Totals};

pub(super) const OUTCOMES: [&str; 2] = ["survived", "extinct"];

/// The columns that [`measure_population`] fills.
#[rustfmt::skip]
pub(crate) const SERIES_COLUMNS: [&str; 9] = [
    "living", "food", "births", "deaths", "mutations", "genomes", "lineages", "diversity", "first_share",
];

pub(crate) fn get_outcome(is_extinct: bool) -> &'static str {
    OUTCOMES[usize::from(is_extinct)]
}

pub(crate) fn measure_population(ecosystem: &Ecosystem, census: &Census) -> Vec<Option<f64>> {
    let Totals { births, deaths, mutations, .. } = ecosystem.get_totals();
    let living = census.living_count as f64;
    let counts = [
        living,
        census.food_count as f64,
        births as f64,
        deaths as f64,
        mutations as f64,
        census.genomes.len() as f64,
        census.lineages.len() as f64,
    ];
    let first_share = (living > 0.0).then(|| census.founders[0] as f64 / living);
    counts.map(Some).into_iter().chain([census.compute_diversity(), first_share]).collect()
}

/// Measures the mean number of living particles over the end of a run.
pub(crate) struct CapacityObserver {
    /// The first and the last step of that window.
    steps: [u64; 2],
    living_steps: Vec<u64>,
}

impl CapacityObserver {
    pub fn new(first_step: u64, step_count: u64, watched_share: f64) -> Self {
        let watched_count = step_count.min((step_count as f64 * watched_share).ceil() as u64);
        let last_step = first_step + step_count;
        Self { steps: [last_step - watched_count, last_step], living_steps: Vec::new() }
    }
}

impl Observer<Ecosystem> for CapacityObserver {
    /// `None` for a run of no steps.
    type Output = Option<f64>;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.steps.get(self.living_steps.len()).copied()
    }

    fn add_snapshot(&mut self, ecosystem: &Ecosystem) -> Vec<ProbeRequest<Ecosystem, NoProbe>> {
        self.living_steps.push(ecosystem.get_totals().living_steps);
        Vec::new()
    }

    fn finish(self) -> Option<f64> {
        let ([first, last], &[before, after]) = (self.steps, &self.living_steps[..]) else {
            return None;
        };
        (last > first).then(|| after.wrapping_sub(before) as f64 / (last - first) as f64)
    }
}
