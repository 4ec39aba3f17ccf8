//! The scheduler of a search.

use std::sync::Arc;

use rulespace_core::{Scheduler, Trial};

use crate::archive::{Archive, Standing};
use crate::genome::SearchSpace;
use crate::parameters::SearchParameters;
use crate::proposer::Proposer;
use crate::repeats::{choose_contests, choose_promotions, choose_rescores};
use crate::run::{Role, RunReader};

/// A round has this fraction of the number of trials before it, within the next two limits.
const ROUND_DIVISOR: usize = 32;
const MIN_ROUND_SIZE: usize = 16;
const MAX_ROUND_SIZE: usize = 8192;

/// Asks for new rules, and for more runs of those in its archive. Each trial has the next seed.
///
/// The sequence of trials does not depend on where it ends, so a longer search extends a shorter.
pub struct Searcher<'a> {
    archive: Archive,
    proposer: Proposer<'a>,
    reader: RunReader,
    first_seed: u64,
    evaluation_count: usize,
    /// The role of each trial, up to the end of this round.
    roles: Vec<Role>,
    /// The rules of this round that have not been asked for.
    rules: std::vec::IntoIter<Arc<str>>,
    on_round: &'a (dyn Fn(Standing) + Sync),
}

impl<'a> Searcher<'a> {
    /// Creates a search of `evaluation_count` trials, which reports to `on_round` before each round.
    /// It ends early if it exhausts the space.
    pub fn new(
        space: &'a dyn SearchSpace,
        parameters: &SearchParameters,
        reader: RunReader,
        first_seed: u64,
        evaluation_count: usize,
        on_round: &'a (dyn Fn(Standing) + Sync),
    ) -> Self {
        let (archive, proposer) = (Archive::new(parameters), Proposer::new(space, parameters));
        let (roles, rules) = Default::default();
        let mut searcher = Self {
            archive,
            proposer,
            reader,
            first_seed,
            evaluation_count,
            roles,
            rules,
            on_round,
        };
        searcher.start_round();
        searcher
    }

    /// The role of each trial so far.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// The archive of the runs told so far.
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    fn start_round(&mut self) {
        let (archive, told_count) = (&self.archive, self.roles.len());
        (self.on_round)(archive.get_standing());
        if told_count == self.evaluation_count {
            return;
        }
        let size = (told_count / ROUND_DIVISOR).clamp(MIN_ROUND_SIZE, MAX_ROUND_SIZE);
        // From 2 to 3 sixteenths of a round are held-out runs, and up to a quarter are contests.
        let mut scores = choose_promotions(archive, size * 3 / 16);
        scores.extend(choose_rescores(archive, (size / 8).saturating_sub(scores.len())));
        let contests = choose_contests(archive, size / 4);
        let candidates = self.proposer.propose_rules(archive, size - scores.len() - contests.len());

        let mut rules = Vec::new();
        for (role, group) in
            [(Role::Score, scores), (Role::Contest, contests), (Role::Candidate, candidates)]
        {
            rules.extend(group);
            rules.truncate(self.evaluation_count - told_count);
            self.roles.resize(told_count + rules.len(), role);
        }
        self.rules = rules.into_iter();
    }
}

impl Scheduler for Searcher<'_> {
    fn get_round_size(&self) -> u64 {
        self.rules.len() as u64
    }

    fn ask(&mut self) -> Option<Trial> {
        let index = self.roles.len() - self.rules.len();
        Some(Trial { rule: self.rules.next()?, point: 0, seed: self.first_seed + index as u64 })
    }

    fn tell(&mut self, trial_index: u64, rows: &[&str]) {
        let index = trial_index as usize;
        // Neither rule text nor a number needs quotes.
        let cells = Vec::from_iter(rows.iter().flat_map(|row| row.split(',')));
        let run = self.reader.read_run(&cells, self.roles[index]);
        self.archive.add_run(&run);
        if run.role == Role::Candidate {
            self.proposer.add_run(&run, &self.archive);
        }
        if index + 1 == self.roles.len() {
            self.start_round();
        }
    }
}
