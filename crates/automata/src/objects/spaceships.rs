//! The search for objects that recur displaced.

use std::sync::LazyLock;

use fearless_simd::Level;
use foldhash::HashSet;
use rulespace_math::random::{Rng, create_generator};

use super::bitmap::{Bitmap, MAX_BITMAP_SIDE};
use super::components::{Components, is_background_live};
use super::plane::{Motion, Plane};
use crate::grid::Grid;
use crate::rules::LifeRule;

/// The successive step counts within which a seed is tested for recurrence.
const STAGES: [u32; 5] = [4, 4, 8, 16, MAX_PERIOD];
const MAX_PERIOD: u32 = 48;
/// A seed is dropped once a side is longer than this.
const MAX_SEED_SIDE: usize = 24;
/// Clusters with a longer side do not count towards `spaceships`.
const MAX_CLUSTER_SIDE: usize = 12;
/// Nor does a world with a larger fraction of cells off the background.
const MAX_DENSITY: f64 = 0.125;

/// Every bitmap within 3×3 in one orientation, and 128 random squares of side 4 to 7.
static SEEDS: LazyLock<HashSet<Bitmap>> = LazyLock::new(|| {
    let small = (1..512).map(|bits| Bitmap::new(vec![bits & 7, bits >> 3 & 7, bits >> 6]));
    let small = small.filter(|seed| seed.iter_orientations().all(|other| seed.0 <= other.0));
    let mut generator = create_generator(0);
    let mut draw_row = |side| u64::from(generator.next_u32() >> (32 - side));
    let draw_square = |side: u32| Bitmap::new((0..side).map(|_| draw_row(side)).collect());
    small.chain((4..8).cycle().take(128).map(draw_square)).collect()
});

/// Finds a rule's spaceships, and whether one run of the rule contains any.
pub struct SpaceshipSearch {
    /// The step of the next sample of the run, until one contains a spaceship.
    pub(crate) next_step: Option<u64>,
    rule: LifeRule,
    level: Level,
    motions: HashSet<Motion>,
    last_sample: Grid,
}

impl SpaceshipSearch {
    /// Searches the seeds. The run is sampled only if they give a spaceship.
    pub(crate) fn new(rule: LifeRule, level: Level) -> Self {
        let planes = [false, true].into_iter().filter_map(|live| create_plane(rule, live, level));
        let motions: HashSet<_> = planes.flat_map(|plane| search_seeds(&plane)).collect();
        let next_step = (!motions.is_empty()).then_some(0);
        Self { next_step, rule, level, motions, last_sample: Grid::default() }
    }

    /// Takes in the cells at `next_step`. Samples are about an eighth of the elapsed steps apart,
    /// and a multiple of 12, so that those of most settled worlds are equal.
    pub(crate) fn add_sample(&mut self, cells: Grid) {
        let is_seen = self.last_sample != cells && self.contains_spaceship(&cells);
        let step = self.next_step.filter(|_| !is_seen);
        self.next_step = step.map(|step| step + (step / 8 + 1).next_multiple_of(12));
        self.last_sample = cells;
    }

    /// Searches the final cells, and returns `spaceships`, `spaceship_speed` and `spaceship_seen`.
    pub(crate) fn finish(mut self, cells: &Grid) -> [Option<f64>; 3] {
        let was_seen = !self.motions.is_empty() && self.next_step.is_none();
        self.motions.extend(self.search_world(cells, MAX_CLUSTER_SIDE, MAX_DENSITY));
        let is_seen = was_seen || !self.motions.is_empty() && self.contains_spaceship(cells);
        let max_speed = self.motions.iter().map(Motion::compute_speed).reduce(f64::max);
        [Some(self.motions.len() as f64), max_speed, Some(u8::from(is_seen).into())]
    }

    fn contains_spaceship(&self, cells: &Grid) -> bool {
        !self.search_world(cells, MAX_BITMAP_SIDE, 2.0 * MAX_DENSITY).is_empty()
    }

    /// Tests the clusters of a world whose density off the background is below `max_density`.
    fn search_world(&self, cells: &Grid, max_side: usize, max_density: f64) -> Vec<Motion> {
        let live = is_background_live(self.rule, cells);
        let Some(plane) = create_plane(self.rule, live, self.level) else { return Vec::new() };
        let objects = cells.clone().invert_if(live);
        if objects.compute_density() >= max_density {
            return Vec::new();
        }
        let groups = Components::new(objects, 2).collect_cells();
        let clusters = groups.iter().filter_map(|group| Bitmap::from_world(group, cells.shape));
        test_clusters(&plane, clusters.filter(|cluster| cluster.get_side() <= max_side).collect())
    }
}

/// Returns `None` where the births rule out spaceships. With B1, a pattern's corners spread for
/// ever; without B1, B2 or B3, no cell is born outside its bounding box.
fn create_plane(rule: LifeRule, live: bool, level: Level) -> Option<Plane> {
    let phases = [live, rule.get_next_background(live)].map(|live| rule.to_relative(live));
    let always_spreads = phases.iter().all(|phase| phase.apply(false, 1));
    let can_grow = phases.iter().any(|phase| (1..=3).any(|count| phase.apply(false, count)));
    Plane::new(rule, live, level).filter(|_| can_grow && !always_spreads)
}

/// Runs each seed and, unless it recurs, tests the clusters that it has produced.
fn search_seeds(plane: &Plane) -> Vec<Motion> {
    let (mut motions, mut clusters) = (Vec::new(), HashSet::default());
    'seeds: for mut seed in SEEDS.iter().cloned() {
        for step_count in STAGES {
            if let Some(motion) = plane.find_motion(&mut seed, step_count, MAX_SEED_SIDE) {
                motions.extend(Some(motion).filter(Motion::is_moving));
                continue 'seeds;
            } else if seed.0.is_empty() || seed.get_side() > MAX_SEED_SIDE {
                break;
            }
        }
        clusters.extend(seed.into_clusters().filter(|part| part.get_side() <= MAX_CLUSTER_SIDE));
    }
    [motions, test_clusters(plane, clusters)].concat()
}

/// Runs each cluster in isolation. One that recurs is an object, whatever it was cut from.
fn test_clusters(plane: &Plane, clusters: HashSet<Bitmap>) -> Vec<Motion> {
    let motions = clusters.into_iter().filter_map(|mut cluster| {
        let max_side = MAX_BITMAP_SIDE.min(cluster.get_side() + 6);
        plane.find_motion(&mut cluster, MAX_PERIOD, max_side)
    });
    motions.filter(Motion::is_moving).collect()
}
