//! The tree of the lineages that are alive, and of their common ancestors.

use std::iter::zip;

use rulespace_rules::ChaseRule;

/// The particles that descend from one ancestor or one mutant with no further mutation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineage {
    /// Lineages are numbered from 0: the founders' first, and then in order of mutation.
    pub id: u64,
    /// The nearest ancestor that the tree retains, which has a lower id. A founder has none.
    pub parent: Option<u64>,
    /// The id of the founders' lineage that it descends from.
    pub founder: u64,
    /// The step of its mutation, or 0.
    pub origin_step: u64,
    /// The step at which its line of descent left `parent`: its own origin, or that of an extinct
    /// ancestor between them.
    pub split_step: u64,
    /// Its genome.
    pub genome: ChaseRule,
    /// Its living particles.
    pub count: usize,
}

/// Holds every founder, every living lineage, and the extinct ones at which those branch. So its
/// size is bounded by the particle count, however long the run.
#[derive(Clone, Debug)]
pub(crate) struct Genealogy {
    /// In order of id.
    pub lineages: Vec<Lineage>,
}

impl Genealogy {
    /// Returns the index of the lineage `id`, if the tree retains it.
    pub fn find_index(&self, id: u64) -> Option<usize> {
        self.lineages.binary_search_by_key(&id, |lineage| lineage.id).ok()
    }

    /// Returns the index of each lineage's parent.
    pub fn list_parent_indices(&self) -> Vec<Option<usize>> {
        self.lineages.iter().map(|lineage| self.find_index(lineage.parent?)).collect()
    }

    /// Returns for each lineage the number of its children that are alive or have living descendants.
    pub fn count_surviving_children(&self, parents: &[Option<usize>]) -> Vec<usize> {
        let mut counts = vec![0; parents.len()];
        for (index, &parent) in parents.iter().enumerate().rev() {
            if let Some(parent) = parent {
                counts[parent] += usize::from(self.lineages[index].count > 0 || counts[index] > 0);
            }
        }
        counts
    }

    /// Removes the lineages that need not be retained, and returns the new index of each other one.
    pub fn prune(&mut self) -> Vec<u32> {
        let parents = self.list_parent_indices();
        let child_counts = self.count_surviving_children(&parents);
        // For each old index, the new index of that lineage or else of its nearest retained ancestor,
        // and in that case the step at which it left the ancestor.
        let (mut indices, mut split_steps) = (Vec::<u32>::new(), Vec::<Option<u64>>::new());
        let mut retained: Vec<Lineage> = Vec::new();
        for (lineage, (parent, child_count)) in
            zip(self.lineages.drain(..), zip(parents, child_counts))
        {
            let split_step = parent.and_then(|it| split_steps[it]).unwrap_or(lineage.split_step);
            match parent.map(|parent| indices[parent]) {
                Some(parent) if lineage.count == 0 && child_count < 2 => {
                    indices.push(parent);
                    split_steps.push(Some(split_step));
                }
                parent => {
                    indices.push(retained.len() as u32);
                    split_steps.push(None);
                    let parent = parent.map(|parent| retained[parent as usize].id);
                    retained.push(Lineage { parent, split_step, ..lineage });
                }
            }
        }
        self.lineages = retained;
        indices
    }
}
