//! Measuring the exact transient and period of a run.

use foldhash::{HashMap, HashMapExt};
use rulespace_core::{NoProbe, Observer, ProbeRequest, ProbeResult, Simulation};

use crate::error::{MAX_STEPS, WorldError};
use crate::kernel::Kernel;
use crate::world::{CYCLE_CHECK_INTERVAL as INTERVAL, World};

/// The state after `transient` steps is the first to recur, `period` steps later.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub transient: u64,
    pub period: u64,
}

/// Finds the cycle of a run, if a state recurs within it. It ends as soon as it has one.
///
/// Hashing a state costs as much as a step, so only one in [`INTERVAL`] is stored. A short cycle
/// soon repeats one of those at such a step. Any other cycle of the run repeats one within an
/// interval of the run's end, where every state is looked up.
pub struct CycleObserver<K> {
    initial: World<K>,
    start_step: u64,
    step_count: u64,
    /// These steps count from `start_step`.
    next_step: Option<u64>,
    steps_by_hash: HashMap<u64, u64>,
    cycle: Option<Cycle>,
}

impl<K: Kernel> CycleObserver<K> {
    pub fn new(world: &World<K>, step_count: u64) -> Result<Self, WorldError> {
        if step_count > MAX_STEPS {
            return Err(WorldError::Steps(step_count));
        }
        Ok(Self {
            initial: World::from_kernel(world.kernel.clone(), world.shape()),
            start_step: world.get_step(),
            step_count,
            next_step: Some(0),
            steps_by_hash: HashMap::with_capacity(256),
            cycle: None,
        })
    }

    /// Stores the hash of the state at `step`, and returns an earlier step with the same hash.
    fn insert_state(&mut self, state: &K, step: u64) -> Option<u64> {
        self.steps_by_hash.insert(state.compute_hash(), step).filter(|&earlier| earlier < step)
    }
}

impl<K: Kernel> Observer<World<K>> for CycleObserver<K> {
    type Output = Option<Cycle>;
    type Probe = CycleProbe<K>;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.next_step.filter(|_| self.cycle.is_none()).map(|step| self.start_step + step)
    }

    fn add_snapshot(&mut self, world: &World<K>) -> Vec<ProbeRequest<World<K>, Self::Probe>> {
        let step = world.get_step() - self.start_step;
        self.next_step = (step < self.step_count).then(|| self.step_count.min(step + INTERVAL));
        let (mut later, mut ahead) = (step, None);
        let mut earlier = self.insert_state(&world.kernel, step);
        while earlier.is_none() && step == self.step_count && later < step + INTERVAL.min(step) {
            let state = ahead.get_or_insert_with(|| world.kernel.clone());
            state.advance(1);
            later += 1;
            earlier = self.insert_state(state, later);
        }
        let Some(earlier) = earlier else { return Vec::new() };
        // A cycle that began an interval sooner would have been found an interval ago.
        let transient = if step < self.step_count { earlier.saturating_sub(INTERVAL) } else { 0 };
        let (gap, next_step) = (later - earlier, Some(transient));
        let observer =
            CycleProbe { earlier, gap, transient, next_step, lagging: None, cycle: None };
        vec![ProbeRequest { state: self.initial.clone(), observer }]
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<World<K>, CycleProbe<K>>>) {
        let cycle = results.into_iter().flatten().flatten().next();
        self.cycle = cycle.filter(|cycle| cycle.transient + cycle.period <= self.step_count);
    }

    fn finish(self) -> Option<Cycle> {
        self.cycle
    }
}

/// Replays a run whose hash at step `earlier` recurred `gap` steps later, comparing cells.
///
/// The transient ends where the run equals a copy that lags by `gap`. The period is then the first
/// divisor of `gap` at which it equals that copy again. A hash collision gives `None`.
pub struct CycleProbe<K> {
    earlier: u64,
    gap: u64,
    /// A lower bound on the transient, and the step of `lagging`.
    transient: u64,
    lagging: Option<K>,
    next_step: Option<u64>,
    cycle: Option<Cycle>,
}

impl<K: Kernel> Observer<World<K>> for CycleProbe<K> {
    type Output = Option<Cycle>;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.next_step
    }

    fn add_snapshot(&mut self, world: &World<K>) -> Vec<ProbeRequest<World<K>, NoProbe>> {
        let (step, origin) = (world.get_step(), self.transient + self.gap);
        let lagging = self.lagging.get_or_insert_with(|| world.kernel.clone());
        self.next_step = match (step.checked_sub(origin), *lagging == world.kernel) {
            (None, _) => Some(origin),
            (Some(0), false) => {
                lagging.advance(1);
                self.transient += 1;
                (self.transient <= self.earlier).then_some(step + 1)
            }
            (Some(period @ 1..), true) => {
                self.cycle = Some(Cycle { transient: self.transient, period });
                None
            }
            (Some(_), _) => {
                (step + 1..=origin + self.gap).find(|n| self.gap.is_multiple_of(n - origin))
            }
        };
        Vec::new()
    }

    fn finish(self) -> Option<Cycle> {
        self.cycle
    }
}
