//! The population at one step.

use std::collections::BTreeMap;

use rulespace_rules::ChaseRule;

use crate::Ecosystem;

/// The population at one step. Under neutral mutation, genomes are those inherited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// The living particles.
    pub living_count: usize,
    /// The others.
    pub food_count: usize,
    /// Each living genome and its particle count, in the order of rules.
    pub genomes: Vec<(ChaseRule, usize)>,
    /// Each living lineage's id and particle count, in order of id.
    pub lineages: Vec<(u64, usize)>,
    /// The living descendants of each of the founders' lineages.
    pub founders: Vec<usize>,
}

impl Ecosystem {
    /// Counts the population.
    pub fn take_census(&self) -> Census {
        let (mut genomes, mut lineages) = (BTreeMap::new(), Vec::new());
        let mut founders = Vec::new();
        for lineage in &self.genealogy.lineages {
            founders.extend(lineage.parent.is_none().then_some(0));
            if lineage.count > 0 {
                *genomes.entry(&lineage.genome).or_default() += lineage.count;
                lineages.push((lineage.id, lineage.count));
                founders[lineage.founder as usize] += lineage.count;
            }
        }
        Census {
            living_count: self.organisms.len(),
            food_count: self.food.len(),
            genomes: genomes.into_iter().map(|(genome, count)| (genome.clone(), count)).collect(),
            lineages,
            founders,
        }
    }
}

impl Census {
    /// Computes the Shannon entropy of a living particle's genome, in nats, unless none is alive.
    pub fn compute_diversity(&self) -> Option<f64> {
        let shares = self.genomes.iter().map(|&(_, count)| count as f64 / self.living_count as f64);
        (self.living_count > 0).then(|| shares.map(|share| -share * libm::log(share)).sum())
    }
}
