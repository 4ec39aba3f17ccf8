//! Which rules of the archive get another run.

use std::sync::Arc;

use crate::archive::Archive;

/// The maximum number of runs that select, for one rule.
const MAX_CONTEST_RUNS: u32 = 8;
/// The maximum number of held-out runs, for one rule.
const MAX_SCORE_RUNS: u32 = 16;
/// A contender is given the benefit of this many standard errors.
const OPTIMISM: f64 = 0.5;
/// It must then beat the leader by this many standard deviations of a run.
const MIN_CONTEST_GAIN: f64 = 0.25;

/// Returns the rules of the `count` highest priorities. The earliest wins a tie.
fn select_highest(mut rules: Vec<(f64, &Arc<str>)>, count: usize) -> Vec<Arc<str>> {
    rules.sort_by(|a, b| b.0.total_cmp(&a.0));
    rules.into_iter().take(count).map(|(_, rule)| rule.clone()).collect()
}

/// Chooses at most `count` rules to contest their cells, by how much each could raise its cell.
pub(crate) fn choose_contests(archive: &Archive, count: usize) -> Vec<Arc<str>> {
    let (floor, noise) = (archive.fill_objective(None), archive.get_noise());
    let contenders = (0..archive.grid().count_cells()).filter_map(|cell| {
        let contender = archive.find_best(cell, OPTIMISM, |it| it.run_count < MAX_CONTEST_RUNS)?;
        let bound = archive.get_bound(contender, OPTIMISM);
        let Some(leader) = archive.find_leader(cell) else {
            return Some((bound - floor, &contender.rule));
        };
        let gain = bound - archive.get_mean(leader);
        (gain > MIN_CONTEST_GAIN * noise).then_some((gain, &contender.rule))
    });
    select_highest(contenders.collect(), count)
}

/// Chooses at most `count` leaders for their first held-out run, by how much each beats the elite.
pub(crate) fn choose_promotions(archive: &Archive, count: usize) -> Vec<Arc<str>> {
    let leaders = (0..archive.grid().count_cells()).filter_map(|cell| {
        let leader = archive.find_leader(cell).filter(|it| it.score_count == 0)?;
        let elite_mean = archive.find_elite(cell).map(|elite| archive.get_mean(elite));
        Some((archive.get_mean(leader) - archive.fill_objective(elite_mean), &leader.rule))
    });
    select_highest(leaders.collect(), count)
}

/// Shares out at most `count` further held-out runs, in proportion to the elites' mean objectives.
pub(crate) fn choose_rescores(archive: &Archive, count: usize) -> Vec<Arc<str>> {
    let floor = archive.fill_objective(None);
    let runs = archive.list_elites().flat_map(|(_, elite)| {
        let weight = archive.get_mean(elite) - floor + archive.get_noise();
        (elite.score_count..MAX_SCORE_RUNS).map(move |it| (weight / f64::from(it), &elite.rule))
    });
    select_highest(runs.collect(), count)
}
