//! Counting the objects of settled worlds.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rulespace_core::{BatchStepper, Simulation, StepRequest, observe};

use super::bitmap::Bitmap;
use super::components::{Components, is_background_live};
use super::species::{MAX_PERIOD, Species};
use crate::cycle::CycleObserver;
use crate::error::{MAX_CENSUS_CELLS, WorldError};
use crate::grid::Shape;
use crate::life::LifeWorld;

/// Components are separate after this many steps without a merge, or their period if longer.
const MIN_STABLE_STEPS: u64 = 32;

/// The census of one world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CensusResult {
    /// Whether the world, or else each of its objects, repeats. If not, nothing is counted.
    pub is_settled: bool,
    /// Each species and its count, ordered by name.
    pub species: Vec<(Species, u64)>,
    /// Objects more than 62 cells across, or that wrap around the torus.
    pub huge: u64,
    /// Objects that do not recur in isolation within the limits, such as those that need a wall.
    pub unidentified: u64,
}

/// The species of each bitmap met so far, on a dead or live background.
type Cache = HashMap<(bool, Bitmap), Option<Species>>;

/// Returns an error for a world whose census cannot be taken.
pub fn check_census(shape: Shape, second_order: bool) -> Result<(), WorldError> {
    match shape.get_area() {
        _ if second_order => Err(WorldError::SecondOrderCensus),
        area if area > MAX_CENSUS_CELLS => Err(WorldError::CensusSize(area)),
        _ => Ok(()),
    }
}

/// Runs a world until it repeats, for at most `max_step_count` steps, and counts its objects.
///
/// The outer error is the stepper's. The inner one reports invalid arguments.
pub fn take_census<B: BatchStepper<LifeWorld>>(
    stepper: &mut B,
    world: &mut LifeWorld,
    max_step_count: u64,
) -> Result<Result<CensusResult, WorldError>, B::Error> {
    let checked = check_census(world.shape(), world.kernel.is_second_order);
    let Ok(cycle) = match checked.and_then(|()| CycleObserver::new(world, max_step_count)) {
        Ok(observer) => observe(stepper, world, observer)?,
        Err(error) => return Ok(Err(error)),
    };
    let (period, mut world) = (cycle.map(|cycle| cycle.period), world.clone());
    let mut cache = Cache::default();
    let result = separate_objects(stepper, &mut world, period, &mut cache)?;
    // A world that settled during the separation has left unrelated objects in one component.
    let is_settled = period.is_some()
        || (result.huge + result.unidentified == 0
            && separate_objects(stepper, &mut world, None, &mut cache)? == result);
    Ok(Ok(if is_settled { result } else { CensusResult::default() }))
}

/// Tracks a world's components for doubling step counts, until they have stopped merging.
fn separate_objects<B: BatchStepper<LifeWorld>>(
    stepper: &mut B,
    world: &mut LifeWorld,
    period: Option<u64>,
    cache: &mut Cache,
) -> Result<CensusResult, B::Error> {
    let rule = world.rule();
    let mut take_step = |state: &mut LifeWorld| {
        let target_step = state.get_step() + 1;
        stepper.advance_batch(&mut [StepRequest { state, target_step, failure: None }])
    };
    let mut live = is_background_live(rule, &world.to_grid());
    if live && !rule.get_next_background(live) {
        // Objects on an alternating background are named in its dead phase.
        take_step(world)?;
        live = false;
    }
    let mut components = Components::new(world.to_grid().invert_if(live), 1);
    let (mut step_count, mut stable_steps) = (2, 0);
    loop {
        for _ in 0..step_count {
            take_step(world)?;
            let relative_rule = rule.to_relative(live);
            live = rule.get_next_background(live);
            let has_merged = components.update(relative_rule, world.to_grid().invert_if(live));
            stable_steps = if has_merged { 0 } else { stable_steps + 1 };
        }
        let covers_period = period.is_some_and(|period| stable_steps >= period);
        if covers_period || step_count >= MIN_STABLE_STEPS {
            let result = count_objects(world, live, components.collect_cells(), cache);
            let periods = result.species.iter().map(|(species, _)| u64::from(species.period));
            let min_steps = periods.fold(MIN_STABLE_STEPS, u64::max);
            let is_stable = result.unidentified == 0 && stable_steps >= min_steps;
            let is_unsettled = period.is_none() && result.huge > 0;
            if covers_period || is_stable || is_unsettled || step_count > u64::from(MAX_PERIOD) {
                return Ok(result);
            }
        }
        step_count *= 2;
    }
}

fn count_objects(
    world: &LifeWorld,
    live: bool,
    objects: Vec<Vec<[usize; 2]>>,
    cache: &mut Cache,
) -> CensusResult {
    let (mut counts, mut huge, mut unidentified) = (BTreeMap::new(), 0, 0);
    for cells in objects {
        let Some(bitmap) = Bitmap::from_world(&cells, world.shape()) else {
            huge += 1;
            continue;
        };
        let identify = |key: &(_, Bitmap)| Species::from_bitmap(world.rule(), live, key.1.clone());
        match cache.entry((live, bitmap)).or_insert_with_key(identify) {
            Some(species) => {
                counts.entry(species.name.clone()).or_insert_with(|| (species.clone(), 0)).1 += 1;
            }
            None => unidentified += 1,
        }
    }
    CensusResult { is_settled: true, species: counts.into_values().collect(), huge, unidentified }
}
