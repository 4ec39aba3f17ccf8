//! The loop that alternates stepping and observing.

use crate::{BatchStepper, Observer, ProbeRequest, ProbeResult, Simulation, StepRequest};

/// Runs one simulation until `observer` needs no more snapshots.
///
/// The outer error is the stepper's, and the inner one the simulation's.
pub fn observe<S: Simulation, O: Observer<S>, B: BatchStepper<S>>(
    stepper: &mut B,
    state: &mut S,
    observer: O,
) -> Result<ProbeResult<S, O>, B::Error> {
    Ok(observe_batch(stepper, [(state, observer)])?.swap_remove(0))
}

/// Runs simulations together, each until its observer needs no more snapshots, and returns their
/// results in order. The probes that one round of snapshots requests are run as one batch.
pub fn observe_batch<'a, S: Simulation + 'a, O: Observer<S>, B: BatchStepper<S>>(
    stepper: &mut B,
    runs: impl IntoIterator<Item = (&'a mut S, O)>,
) -> Result<Vec<ProbeResult<S, O>>, B::Error> {
    let mut results = Vec::new();
    let (mut batch, mut observers) = (Vec::new(), Vec::new());
    for (index, (state, observer)) in runs.into_iter().enumerate() {
        batch.push(StepRequest { state, target_step: 0, failure: None });
        observers.push((index, observer));
    }
    loop {
        // Runs that have ended leave the batch.
        for position in (0..batch.len()).rev() {
            match (batch[position].failure.take(), observers[position].1.get_next_sample_step()) {
                (None, Some(step)) => batch[position].target_step = step,
                (failure, _) => {
                    batch.swap_remove(position);
                    let (index, observer) = observers.swap_remove(position);
                    results.push((index, failure.map_or_else(|| Ok(observer.finish()), Err)));
                }
            }
        }
        if batch.is_empty() {
            results.sort_unstable_by_key(|(index, _)| *index);
            return Ok(results.into_iter().map(|(_, result)| result).collect());
        }
        stepper.advance_batch(&mut batch)?;

        let (mut probes, mut requesters) = (Vec::new(), Vec::new());
        for (request, (_, observer)) in batch.iter().zip(&mut observers) {
            if request.failure.is_none() {
                let requested = observer.add_snapshot(request.state);
                if !requested.is_empty() {
                    requesters.push((observer, requested.len()));
                    probes.extend(requested);
                }
            }
        }
        if !probes.is_empty() {
            let mut probe_results = run_probes(stepper, probes)?.into_iter();
            for (observer, probe_count) in requesters {
                observer.add_probe_results(probe_results.by_ref().take(probe_count).collect());
            }
        }
    }
}

fn run_probes<S: Simulation, O: Observer<S>, B: BatchStepper<S>>(
    stepper: &mut B,
    probes: Vec<ProbeRequest<S, O>>,
) -> Result<Vec<ProbeResult<S, O>>, B::Error> {
    let (mut states, observers): (Vec<S>, Vec<O>) =
        probes.into_iter().map(|probe| (probe.state, probe.observer)).unzip();
    observe_batch(stepper, states.iter_mut().zip(observers))
}
