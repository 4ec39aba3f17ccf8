//! The observer that feeds frames to output files and reports progress during a run.

use rulespace_core::{Observer, ProbeRequest, ProbeResult, Simulation};

use crate::error::Result;

/// Every `interval`-th step from `first_step`, and `last_step`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub first_step: u64,
    pub last_step: u64,
    pub interval: u64,
}

impl Schedule {
    /// Returns at most `count` of these steps, counted back from the last.
    pub fn keep_last(self, count: u64) -> Self {
        let gap_count =
            count.saturating_sub(1).min((self.last_step - self.first_step) / self.interval);
        Self { first_step: self.last_step - gap_count * self.interval, ..self }
    }

    pub fn find_next(&self, min_step: u64) -> Option<u64> {
        let gap_count = min_step.saturating_sub(self.first_step).div_ceil(self.interval);
        let step = self.first_step.saturating_add(gap_count.saturating_mul(self.interval));
        (min_step <= self.last_step).then_some(step.min(self.last_step))
    }
}

type Sink<'a, T> = Box<dyn FnMut(&T) -> Result<()> + 'a>;

/// The consumers of a run's snapshots, which are of type `T`, and of its progress.
pub(crate) struct Recorder<'a, T> {
    sinks: Vec<(Schedule, Sink<'a, T>)>,
    progress: Option<(Schedule, &'a dyn Fn(u64))>,
}

impl<'a, T: 'a> Recorder<'a, T> {
    pub fn new(progress: Option<(Schedule, &'a dyn Fn(u64))>) -> Self {
        Self { sinks: Vec::new(), progress }
    }

    pub fn add_sink(&mut self, schedule: Schedule, sink: impl FnMut(&T) -> Result<()> + 'a) {
        self.sinks.push((schedule, Box::new(sink)));
    }

    /// Returns a recorder of states, which `convert` turns into what the sinks take.
    pub fn map_input<S: 'a>(self, convert: impl Fn(&S) -> T + Copy + 'a) -> Recorder<'a, S> {
        let mut recorder = Recorder::new(self.progress);
        for (schedule, mut sink) in self.sinks {
            recorder.add_sink(schedule, move |state| sink(&convert(state)));
        }
        recorder
    }

    /// Returns an observer that samples for both `observer` and this recorder.
    pub fn attach<O>(self, observer: O) -> RecordingObserver<'a, T, O> {
        RecordingObserver { recorder: self, observer, min_step: 0, result: Ok(()) }
    }
}

pub(crate) struct RecordingObserver<'a, S, O> {
    recorder: Recorder<'a, S>,
    observer: O,
    /// The first step that has not been recorded.
    min_step: u64,
    /// A sink's error ends the run.
    result: Result<()>,
}

impl<S: Simulation, O: Observer<S>> Observer<S> for RecordingObserver<'_, S, O> {
    type Output = Result<O::Output>;
    type Probe = O::Probe;

    fn get_next_sample_step(&self) -> Option<u64> {
        let Recorder { sinks, progress } = &self.recorder;
        let schedules = sinks.iter().map(|sink| sink.0).chain(progress.map(|progress| progress.0));
        let steps = schedules.filter_map(|schedule| schedule.find_next(self.min_step));
        steps.chain(self.observer.get_next_sample_step()).min().filter(|_| self.result.is_ok())
    }

    fn add_snapshot(&mut self, state: &S) -> Vec<ProbeRequest<S, O::Probe>> {
        let step = state.get_step();
        let sinks = self.recorder.sinks.iter_mut();
        self.result = sinks
            .filter(|(schedule, _)| schedule.find_next(self.min_step) == Some(step))
            .try_for_each(|(_, sink)| sink(state));
        if let Some((schedule, report)) = &mut self.recorder.progress {
            // The interval grows once an automaton is in a cycle, and can skip whole periods.
            (schedule.first_step, schedule.interval) = (step, state.get_poll_interval());
            report(step);
        }
        self.min_step = step + 1;
        let is_due = self.observer.get_next_sample_step() == Some(step);
        if is_due { self.observer.add_snapshot(state) } else { Vec::new() }
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<S, O::Probe>>) {
        self.observer.add_probe_results(results);
    }

    fn finish(self) -> Self::Output {
        self.result.map(|()| self.observer.finish())
    }
}
