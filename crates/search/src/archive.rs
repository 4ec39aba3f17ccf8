//! The best rules of each cell, given the runs so far.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::grid::Grid;
use crate::parameters::SearchParameters;
use crate::run::{Measures, Role, Run};

/// The first rules are uniform draws under every strategy, and the grid is fitted to them.
pub(crate) const PILOT_SIZE: usize = 64;
/// A rule can hold a cell only after this many runs.
const MIN_LEADER_RUNS: u32 = 2;
/// A cell remembers this many rules.
const MAX_CELL_SIZE: usize = 12;
/// The weight of the latest repeated run in the estimate of the noise, once there are enough.
const MIN_NOISE_WEIGHT: f64 = 0.005;

/// A sum of values, and their number.
#[derive(Clone, Copy, Debug, Default)]
struct Total(f64, u32);

impl Total {
    fn add(&mut self, value: Option<f64>) {
        *self = value.map_or(*self, |value| Self(self.0 + value, self.1 + 1));
    }

    fn get_mean(self) -> Option<f64> {
        (self.1 > 0).then(|| self.0 / f64::from(self.1))
    }
}

/// A rule that has been run.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its text.
    pub rule: Arc<str>,
    /// The number of its runs that select.
    pub run_count: u32,
    /// The number of its held-out runs.
    pub score_count: u32,
    objective: Total,
    descriptors: Vec<Total>,
    /// The objective of its held-out runs, which only [`Archive::compute_score`] reads.
    score: Total,
}

impl Candidate {
    /// Returns the mean of each descriptor, unless one was never measured.
    pub(crate) fn get_descriptors(&self) -> Option<Vec<f64>> {
        self.descriptors.iter().map(|total| total.get_mean()).collect()
    }
}

/// How an archive does on held-out runs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// The number of cells that have an elite.
    pub occupied_count: usize,
    /// The number of cells.
    pub cell_count: usize,
    /// The highest score of an elite.
    pub best_score: Option<f64>,
    /// The sum of their scores.
    pub total_score: f64,
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} of {} cells", self.occupied_count, self.cell_count)?;
        let Some(score) = self.best_score else { return Ok(()) };
        write!(formatter, ", best {}", format!("{score:.2e}").parse().unwrap_or(score))
    }
}

/// Rules in the cells of their mean descriptors.
///
/// A cell's *leader* is its best rule with at least two runs, by the mean objective less one
/// standard error. Its *elite* is the best of those that also have a held-out run.
pub struct Archive {
    parameters: SearchParameters,
    grid: Grid,
    cells: Vec<Vec<Candidate>>,
    cell_indices: HashMap<Arc<str>, usize>,
    /// The descriptors of the first run of each of the first rules.
    pilot: Vec<Vec<Option<f64>>>,
    /// The lowest objective of a run that selects, or 0 if that is lower.
    floor: f64,
    /// The variance of the objective between runs of one rule, and its number of samples.
    noise: (f64, f64),
}

impl Archive {
    /// Creates an empty archive.
    pub fn new(parameters: &SearchParameters) -> Self {
        let grid = Grid::fit(parameters, |_| Vec::new());
        Self {
            parameters: parameters.clone(),
            cells: vec![Vec::new(); grid.count_cells()],
            grid,
            cell_indices: HashMap::new(),
            pilot: Vec::new(),
            floor: 0.0,
            noise: (0.0, 0.0),
        }
    }

    /// The cells' bins.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Adds a run. One of a rule that the archive has dropped changes nothing.
    pub fn add_run(&mut self, Run { rule, role, measures }: &Run) {
        let mut candidate = match role {
            Role::Candidate => self.create_candidate(rule, measures),
            Role::Contest | Role::Score => {
                let Some(&cell) = self.cell_indices.get(*rule) else { return };
                let index = self.cells[cell].iter().position(|it| *it.rule == **rule);
                let index = index.expect("cell_indices names the cell of each candidate");
                if *role == Role::Score {
                    let candidate = &mut self.cells[cell][index];
                    candidate.score_count += 1;
                    return candidate.score.add(measures.objective);
                }
                let candidate = self.cells[cell].remove(index);
                self.add_noise_sample(&candidate, measures.objective);
                candidate
            }
        };
        self.floor = self.floor.min(measures.objective.unwrap_or(0.0));
        candidate.run_count += 1;
        candidate.objective.add(measures.objective);
        for (total, &value) in candidate.descriptors.iter_mut().zip(&measures.descriptors) {
            total.add(value);
        }
        self.insert_candidate(candidate);
    }

    fn create_candidate(&mut self, rule: &str, measures: &Measures) -> Candidate {
        if self.pilot.len() < PILOT_SIZE {
            self.pilot.push(measures.descriptors.clone());
            let list_values = |axis: usize| self.pilot.iter().filter_map(|it| it[axis]).collect();
            self.grid = Grid::fit(&self.parameters, list_values);
            let candidates = Vec::from_iter(self.cells.iter_mut().flat_map(std::mem::take));
            candidates.into_iter().for_each(|candidate| self.insert_candidate(candidate));
        }
        let (objective, score) = Default::default();
        let descriptors = vec![Total::default(); measures.descriptors.len()];
        Candidate { rule: rule.into(), run_count: 0, score_count: 0, objective, descriptors, score }
    }

    fn add_noise_sample(&mut self, candidate: &Candidate, objective: Option<f64>) {
        let run_count = f64::from(candidate.run_count);
        let deviation = self.fill_objective(objective) - self.get_mean(candidate);
        let (variance, sample_count) = &mut self.noise;
        *sample_count += 1.0;
        let sample = deviation * deviation * run_count / (run_count + 1.0);
        *variance += (sample - *variance) * (1.0 / *sample_count).max(MIN_NOISE_WEIGHT);
    }

    /// Puts a rule into its cell, if it has one. A full cell drops the rule with the least promise.
    fn insert_candidate(&mut self, candidate: Candidate) {
        let Some(descriptors) = candidate.get_descriptors() else { return };
        let cell = self.grid.find_cell(descriptors);
        self.cell_indices.insert(candidate.rule.clone(), cell);
        self.cells[cell].push(candidate);
        if self.cells[cell].len() > MAX_CELL_SIZE {
            let kept = [self.find_leader(cell), self.find_elite(cell)].map(|it| Some(&it?.rule));
            let members = self.cells[cell].iter().enumerate();
            let worst = members
                .filter(|(_, it)| !kept.contains(&Some(&it.rule)))
                .min_by(|a, b| self.get_bound(a.1, 1.0).total_cmp(&self.get_bound(b.1, 1.0)));
            let index = worst.expect("a cell keeps at most two rules").0;
            self.cell_indices.remove(&self.cells[cell].remove(index).rule);
        }
    }

    /// Returns the value that a run's objective counts as. A missing one is the lowest seen, or 0.
    pub fn fill_objective(&self, objective: Option<f64>) -> f64 {
        objective.unwrap_or(self.floor)
    }

    fn compute_mean(&self, Total(sum, count): Total, run_count: u32) -> f64 {
        (sum + f64::from(run_count - count) * self.floor) / f64::from(run_count)
    }

    /// Returns the mean objective of the runs that select.
    pub fn get_mean(&self, candidate: &Candidate) -> f64 {
        self.compute_mean(candidate.objective, candidate.run_count)
    }

    /// Returns the mean objective of an elite's held-out runs.
    pub fn compute_score(&self, elite: &Candidate) -> f64 {
        self.compute_mean(elite.score, elite.score_count)
    }

    /// Returns the standard deviation of the objective between runs of one rule.
    pub(crate) fn get_noise(&self) -> f64 {
        self.noise.0.sqrt()
    }

    /// Returns the mean objective plus `error_count` standard errors.
    pub(crate) fn get_bound(&self, candidate: &Candidate, error_count: f64) -> f64 {
        let error = self.get_noise() / f64::from(candidate.run_count).sqrt();
        self.get_mean(candidate) + error_count * error
    }

    pub(crate) fn contains(&self, rule: &str) -> bool {
        self.cell_indices.contains_key(rule)
    }

    /// Returns the cell's rule with the highest bound among those that satisfy `predicate`.
    pub(crate) fn find_best(
        &self,
        cell: usize,
        error_count: f64,
        predicate: impl Fn(&Candidate) -> bool,
    ) -> Option<&Candidate> {
        let get_bound = |candidate| self.get_bound(candidate, error_count);
        let members = self.cells[cell].iter().rev().filter(|it| predicate(it));
        members.max_by(|a, b| get_bound(a).total_cmp(&get_bound(b)))
    }

    pub(crate) fn find_leader(&self, cell: usize) -> Option<&Candidate> {
        self.find_best(cell, -1.0, |it| it.run_count >= MIN_LEADER_RUNS)
    }

    pub(crate) fn find_elite(&self, cell: usize) -> Option<&Candidate> {
        self.find_best(cell, -1.0, |it| it.score_count > 0)
    }

    /// Lists each occupied cell with its elite.
    pub fn list_elites(&self) -> impl Iterator<Item = (usize, &Candidate)> {
        (0..self.cells.len()).filter_map(|cell| Some((cell, self.find_elite(cell)?)))
    }

    /// Summarises the elites' held-out runs.
    pub fn get_standing(&self) -> Standing {
        let scores = Vec::from_iter(self.list_elites().map(|(_, it)| self.compute_score(it)));
        Standing {
            occupied_count: scores.len(),
            cell_count: self.cells.len(),
            best_score: scores.iter().copied().reduce(f64::max),
            total_score: scores.iter().sum(),
        }
    }
}
