//! Searches of a toy space whose true values are known.

use std::collections::{HashMap, HashSet};

use rulespace_core::{Scheduler, Trial};
use rulespace_math::random::{Rng, create_generator};
use rulespace_search::{
    ALGORITHM_VERSION, Archive, Channel, Descriptor, Layout, Measures, Role, Run, RunReader,
    SearchParameters, SearchSpace, Searcher, Shape, Strategy,
};

/// Names a rule by its entries.
struct ToySpace(Layout);

impl ToySpace {
    fn new(colour_count: usize, level_count: Option<u8>, shape: Shape) -> Self {
        Self(Layout { colour_count, channels: vec![Channel { level_count, shape }] })
    }
}

impl SearchSpace for ToySpace {
    fn get_layout(&self) -> &Layout {
        &self.0
    }

    fn format_rule(&self, genome: &[f32]) -> Option<String> {
        Some(Vec::from_iter(genome.iter().map(|entry| (entry + 0.0).to_string())).join("_"))
    }
}

fn parse_entries(rule: &str) -> Vec<f64> {
    rule.split('_').map(|entry| entry.parse().unwrap()).collect()
}

/// The objective is 0 for a uniform rule on average, and at most 14.
fn compute_truth(rule: &str) -> f64 {
    parse_entries(rule)[2..].iter().sum()
}

/// Is uniform from -1 to 1.
fn draw_noise(seed: u64) -> f64 {
    f64::from(create_generator(seed).next_u32()) / f64::from(1_u32 << 31) - 1.0
}

fn create_parameters(strategy: Strategy) -> SearchParameters {
    let create_descriptor =
        |name: &str| Descriptor { column: name.into(), range: Some([-1.0, 1.0]) };
    SearchParameters {
        version: ALGORITHM_VERSION,
        strategy,
        seed: 1,
        factors: vec!["value".into()],
        descriptors: ["x", "y"].map(create_descriptor).into(),
        bin_count: 5,
    }
}

/// Each elite's rule, selection mean and held-out mean.
type Elites = Vec<(String, f64, f64)>;

/// Runs a search whose descriptors are the first two entries.
fn run_search(
    space: &ToySpace,
    strategy: Strategy,
    evaluation_count: usize,
    measure: impl Fn(&Trial, Role) -> f64,
) -> (Vec<(Trial, Role)>, Elites) {
    let parameters = create_parameters(strategy);
    let reader = RunReader::new(&parameters, &["rule", "value", "x", "y"]).unwrap();
    let mut searcher = Searcher::new(space, &parameters, reader, 7, evaluation_count, &|_| ());
    let mut trials = Vec::new();
    while let round @ [_, ..] = &*Vec::from_iter(std::iter::from_fn(|| searcher.ask())) {
        for trial in round {
            let (role, entries) = (searcher.roles()[trials.len()], parse_entries(&trial.rule));
            let row =
                format!("{},{},{},{}", trial.rule, measure(trial, role), entries[0], entries[1]);
            searcher.tell(trials.len() as u64, &[&row]);
            trials.push((trial.clone(), role));
        }
    }
    let archive = searcher.archive();
    let elites = archive.list_elites().map(|(_, elite)| {
        (elite.rule.to_string(), archive.get_mean(elite), archive.compute_score(elite))
    });
    (trials, elites.collect())
}

fn measure_with_noise(trial: &Trial, _: Role) -> f64 {
    compute_truth(&trial.rule) + 2.0 * draw_noise(trial.seed)
}

#[test]
fn longer_search_extends_a_shorter_one() {
    let space = ToySpace::new(4, None, Shape::Full);
    let [(short, _), (long, _)] =
        [203, 300].map(|count| run_search(&space, Strategy::MapElites, count, measure_with_noise));
    assert_eq!(short, long[..203]);
    assert!(long.iter().map(|(trial, _)| trial.seed).eq(7..307));
}

#[test]
fn held_out_values_change_no_trial_and_no_elite() {
    let space = ToySpace::new(4, Some(3), Shape::Full);
    let [expected, actual] = [1.0, -100.0].map(|factor| {
        let (trials, elites) = run_search(&space, Strategy::MapElites, 400, |trial, role| {
            measure_with_noise(trial, role) * if role == Role::Score { factor } else { 1.0 }
        });
        (trials, Vec::from_iter(elites.into_iter().map(|(rule, ..)| rule)))
    });
    assert!(expected.0.iter().filter(|(_, role)| *role == Role::Score).count() > 30);
    assert_eq!(actual, expected);
}

#[test]
fn scores_of_pure_noise_are_unbiased_though_selection_means_are_not() {
    let space = ToySpace::new(4, None, Shape::Full);
    let (_, elites) = run_search(&space, Strategy::Random, 3000, |it, _| draw_noise(it.seed));
    assert_eq!(elites.len(), 25);
    assert!(elites.iter().map(|elite| elite.1).sum::<f64>() / 25.0 > 0.3);
    // The standard error of this mean is under 0.58 / 5.
    assert!((elites.iter().map(|elite| elite.2).sum::<f64>() / 25.0).abs() < 0.2);
}

#[test]
fn search_beats_ten_times_as_much_sampling() {
    for level_count in [None, Some(5)] {
        let space = ToySpace::new(4, level_count, Shape::Full);
        let [searched, sampled] =
            [(Strategy::MapElites, 600), (Strategy::Random, 6000)].map(|(strategy, count)| {
                let (_, elites) = run_search(&space, strategy, count, measure_with_noise);
                elites.iter().map(|(rule, ..)| compute_truth(rule)).sum::<f64>()
            });
        assert!(searched > sampled, "{level_count:?}: {searched} against {sampled}");
    }
}

#[test]
fn small_space_is_exhausted_with_each_rule_drawn_once() {
    let space = ToySpace::new(3, Some(2), Shape::Symmetric);
    let (trials, elites) = run_search(&space, Strategy::MapElites, 10_000, measure_with_noise);
    let candidates = trials.iter().filter(|(_, role)| *role == Role::Candidate);
    let rules = Vec::from_iter(candidates.map(|(trial, _)| &*trial.rule));
    assert_eq!((rules.len(), HashSet::<&&str>::from_iter(&rules).len()), (64, 64));
    assert!(trials.len() < 1000, "{}", trials.len());
    // The best rule of a cell has 1 in each entry but its descriptors.
    let mut best: HashMap<_, f64> = HashMap::new();
    for rule in rules {
        let entry = best.entry(format!("{:?}", &parse_entries(rule)[..2])).or_insert(f64::MIN);
        *entry = entry.max(compute_truth(rule));
    }
    let total: f64 = elites.iter().map(|(rule, ..)| compute_truth(rule)).sum();
    assert_eq!((elites.len(), total), (4, best.values().sum()));
}

fn add_runs(archive: &mut Archive, rule: &str, runs: &[(Role, Option<f64>)]) {
    for &(role, objective) in runs {
        let measures = Measures { objective, descriptors: vec![Some(0.0); 2] };
        archive.add_run(&Run { rule, role, measures });
    }
}

#[test]
fn lucky_run_loses_its_cell_and_a_missing_objective_counts_as_the_lowest() {
    use Role::{Candidate, Contest, Score};
    let mut archive = Archive::new(&create_parameters(Strategy::MapElites));
    let get_elites = |archive: &Archive| {
        let elites = archive.list_elites();
        Vec::from_iter(elites.map(|(_, it)| (it.rule.to_string(), archive.compute_score(it))))
    };
    add_runs(&mut archive, "steady", &[(Candidate, Some(5.0)), (Contest, Some(5.0))]);
    add_runs(&mut archive, "steady", &[(Score, Some(4.0)), (Score, None)]);
    add_runs(&mut archive, "lucky", &[(Candidate, Some(9.0))]);
    assert_eq!(get_elites(&archive), [("steady".into(), 2.0)]);
    add_runs(&mut archive, "lucky", &[(Contest, Some(-2.0)), (Score, Some(100.0))]);
    assert_eq!(get_elites(&archive), [("steady".into(), 1.0)]);
}
