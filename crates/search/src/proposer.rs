//! Choosing rules that have not been run.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;
use rulespace_math::random::{Generator, Rng, create_generator};
use sha2::{Digest, Sha256};

use crate::archive::{Archive, Candidate, PILOT_SIZE};
use crate::features::FeatureMap;
use crate::genome::{SearchSpace, draw_index};
use crate::grid::Grid;
use crate::mutation::Mutator;
use crate::parameters::{SearchParameters, Strategy};
use crate::run::Run;
use crate::surrogate::{Example, Surrogate};

/// The surrogate is fitted to this many of the latest rules, and as many of the cells' best.
const MAX_EXAMPLES: usize = 192;
/// The number of the latest prediction errors over which an improvement is averaged.
const ERROR_COUNT: usize = 24;
/// Those errors are scaled by this, since much of each is the noise of one run.
const ERROR_SCALE: f64 = 0.4;
/// Filling an empty cell counts as this many more standard deviations of a run.
const EMPTY_CELL_BONUS: f64 = 1.5;
/// One child of each brood is run.
const PARENTS_PER_BROOD: usize = 4;
const CHILDREN_PER_PARENT: usize = 12;
/// A space counts as exhausted after this many consecutive uniform draws of rules that have been run.
const MAX_REPEATED_DRAWS: usize = 10_000;

/// A genome, with what the surrogate needs and predicted of it.
struct Individual {
    genome: Vec<f32>,
    features: Vec<f32>,
    prediction: Vec<f64>,
}

pub(crate) struct Proposer<'a> {
    space: &'a dyn SearchSpace,
    strategy: Strategy,
    generator: Generator,
    mutator: Mutator<'a>,
    feature_map: FeatureMap<'a>,
    /// A hash of every rule proposed. A collision only leaves a rule out.
    hashes: HashSet<u64>,
    is_exhausted: bool,
    /// Those of the archive's rules, and of the rules being run.
    individuals: HashMap<Arc<str>, Individual>,
    /// The features and values of the latest first runs.
    latest_runs: VecDeque<(Vec<f32>, Vec<f64>)>,
    /// The latest values less their predictions.
    errors: VecDeque<Vec<f64>>,
}

impl<'a> Proposer<'a> {
    pub fn new(space: &'a dyn SearchSpace, parameters: &SearchParameters) -> Self {
        Self {
            space,
            strategy: parameters.strategy,
            generator: create_generator(parameters.seed),
            mutator: Mutator::new(space.get_layout()),
            feature_map: FeatureMap::new(space.get_layout()),
            hashes: HashSet::new(),
            is_exhausted: false,
            individuals: HashMap::new(),
            latest_runs: VecDeque::new(),
            errors: VecDeque::from([vec![0.0; 1 + parameters.descriptors.len()]]),
        }
    }

    /// Learns from the first run of a proposed rule.
    pub fn add_run(&mut self, run: &Run, archive: &Archive) {
        let objective = Some(archive.fill_objective(run.measures.objective));
        let values = [objective].into_iter().chain(run.measures.descriptors.iter().copied());
        let (Some(values), Some(individual)) =
            (values.collect::<Option<Vec<_>>>(), self.individuals.get(run.rule))
        else {
            return;
        };
        if !individual.prediction.is_empty() {
            let errors = values.iter().zip(&individual.prediction).map(|(a, b)| a - b);
            self.errors.push_front(errors.collect());
            self.errors.truncate(ERROR_COUNT);
        }
        self.latest_runs.push_front((individual.features.clone(), values));
        self.latest_runs.truncate(MAX_EXAMPLES);
    }

    /// Returns `count` new rules, or fewer if the space is exhausted.
    pub fn propose_rules(&mut self, archive: &Archive, count: usize) -> Vec<Arc<str>> {
        self.individuals.retain(|rule, _| archive.contains(rule));
        let is_uniform = self.strategy == Strategy::Random || self.hashes.len() < PILOT_SIZE;
        let mut broods =
            if is_uniform { Vec::new() } else { self.breed_children(archive, count) }.into_iter();
        let propose_rule = |_| {
            let mut children = broods.next().into_iter().flatten();
            children.find_map(|child| self.register(child)).or_else(|| self.draw_rule())
        };
        (0..count).filter_map(propose_rule).collect()
    }

    fn draw_rule(&mut self) -> Option<Arc<str>> {
        let rule = (0..if self.is_exhausted { 0 } else { MAX_REPEATED_DRAWS }).find_map(|_| {
            let genome = self.space.get_layout().draw_genome(&mut self.generator);
            let features = self.feature_map.compute_features(&genome);
            self.register(Individual { genome, features, prediction: Vec::new() })
        });
        self.is_exhausted = rule.is_none();
        rule
    }

    /// Returns the individual's rule, unless that or a renaming of it has been proposed.
    fn register(&mut self, individual: Individual) -> Option<Arc<str>> {
        let rule: Arc<str> = self.space.format_rule(&individual.genome)?.into();
        let hash = u64::from_le_bytes(Sha256::digest(&*rule).as_chunks().0[0]);
        self.hashes.insert(hash).then(|| self.individuals.insert(rule.clone(), individual))?;
        Some(rule)
    }

    /// Returns `count` broods, each sorted by the improvement expected of its children.
    fn breed_children(&mut self, archive: &Archive, count: usize) -> Vec<Vec<Individual>> {
        let cells = 0..archive.grid().count_cells();
        let bests = Vec::from_iter(cells.map(|cell| archive.find_best(cell, -1.0, |_| true)));
        let parents = Vec::from_iter(bests.iter().flatten().copied());
        if parents.is_empty() {
            return Vec::new();
        }
        let seeds = Vec::from_iter((0..count).map(|_| self.generator.next_u64()));
        let surrogate = Surrogate::fit(&self.list_examples(archive, &parents));
        let floor = archive.fill_objective(None) - EMPTY_CELL_BONUS * archive.get_noise();
        let get_threshold = |best: &Option<_>| best.map_or(floor, |it| archive.get_bound(it, -1.0));
        let thresholds = Vec::from_iter(bests.iter().map(get_threshold));

        let draw_parent = |generator: &mut Generator| {
            &self.individuals[&parents[draw_index(parents.len(), generator)].rule].genome
        };
        let create_brood = |seed: u64| {
            let (generator, mut brood) = (&mut create_generator(seed), Vec::new());
            for _ in 0..PARENTS_PER_BROOD {
                let parent = draw_parent(generator);
                for _ in 0..CHILDREN_PER_PARENT {
                    let genome = self.mutator.mutate(parent, draw_parent(generator), generator);
                    let features = self.feature_map.compute_features(&genome);
                    let prediction = surrogate.predict_values(&features);
                    let gain = self.estimate_gain(&prediction, archive.grid(), &thresholds);
                    brood.push((gain, Individual { genome, features, prediction }));
                }
            }
            brood.sort_by(|a, b| b.0.total_cmp(&a.0));
            brood.into_iter().take(CHILDREN_PER_PARENT).map(|(_, child)| child).collect()
        };
        seeds.into_par_iter().map(create_brood).collect()
    }

    /// Sums, over the latest errors added to `prediction`, how far it beats its cell's threshold.
    fn estimate_gain(&self, prediction: &[f64], grid: &Grid, thresholds: &[f64]) -> f64 {
        let get_gain = |errors: &Vec<f64>| {
            let mut values = prediction.iter().zip(errors).map(|(a, b)| a + ERROR_SCALE * b);
            let objective = values.next().expect("the objective is the first value");
            (objective - thresholds[grid.find_cell(values)]).max(0.0)
        };
        self.errors.iter().map(get_gain).sum()
    }

    fn list_examples(&self, archive: &Archive, parents: &[&Candidate]) -> Vec<Example<'_>> {
        let latest = self.latest_runs.iter();
        let latest = latest.map(|(features, values)| Example {
            features,
            values: values.clone(),
            run_count: 1,
        });
        let bests = parents.iter().step_by(parents.len().div_ceil(MAX_EXAMPLES)).map(|parent| {
            let descriptors = parent.get_descriptors().into_iter().flatten();
            Example {
                features: &self.individuals[&parent.rule].features,
                values: [archive.get_mean(parent)].into_iter().chain(descriptors).collect(),
                run_count: parent.run_count,
            }
        });
        latest.chain(bests).collect()
    }
}
