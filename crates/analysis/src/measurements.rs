//! The numbers stored beside a label.

use std::fmt;

use strum::{EnumCount, IntoStaticStr, VariantArray};

/// A measurement. The variants are in the order of their columns.
///
/// A *drift* is a displacement over a fifth of a window, per step. A *large* cluster has at least
/// `min_cluster_size` members, and means over such clusters are weighted by their sizes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumCount, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Column {
    /// The share of particles with no net displacement.
    StillShare,
    /// The share of particles that move in alignment with their neighbours.
    ChasingShare,
    /// The share of particles that move independently.
    ChaoticShare,
    /// The share of particles in a self-propelled cluster.
    GlidingShare,
    /// A particle's displacement over half a window, per step.
    DriftSpeed,
    /// Half a particle's squared speed.
    KineticEnergy,
    /// The cosine between a particle's drift and its neighbours' mean heading.
    Alignment,
    /// The share of a particle's neighbours that it loses over a window.
    NeighbourTurnover,
    /// The number of clusters of two or more particles.
    ClusterCount,
    /// The share of all particles that is in the largest cluster.
    LargestClusterShare,
    /// Neighbours of unlike colour, divided by the number expected for shuffled colours.
    ColourMixing,
    /// The step of the run from which the world stayed settled to the end.
    SettlingTime,
    /// The number of gliders.
    GliderCount,
    /// A glider's displacement over half a window, per step.
    GliderSpeed,
    /// The number of particles in a glider.
    GliderSize,
    /// The share of particles in clusters that hold together and travel, but not in isolation.
    PushedShare,
    /// The share of all displacement that chasing particles make.
    ChasingMotion,
    /// The share of all displacement that chaotic particles make.
    ChaoticMotion,
    /// The share of all displacement that gliding particles make.
    GlidingMotion,
    /// The length of a particle's drift.
    Speed,
    /// The share of particles in large clusters.
    ClusteredShare,
    /// The number of particles in a large cluster.
    ClusterSize,
    /// The root mean square distance of its members from its centre.
    GyrationRadius,
    /// Its relative shape anisotropy: 0 for a disc, 1 for a rod.
    Asphericity,
    /// How fully one of its colours encloses another.
    CoreShell,
    /// The length of its mean drift.
    ClusterSpeed,
    /// The length of a member's drift relative to that mean.
    InternalSpeed,
    /// The share of its links that formed during the drift.
    LinkTurnover,
    /// The length of its mean velocity over its members' mean speed.
    Polarisation,
    /// Its angular momentum over the largest that its members' speeds allow.
    Milling,
    /// Its angular speed, in radians a step.
    Spin,
    /// The relative change of its gyration radius in a step.
    Pulsation,
    /// The share of particles in clusters with a core inside a shell.
    CellShare,
    /// The share in fast, rigid clusters.
    CometShare,
    /// The share with two lasting links in opposite directions.
    ChainShare,
    /// The share in slow clusters that deform.
    SwarmShare,
    /// The share in single-colour bodies that travel in file.
    PursuitShare,
    /// The share in slow, rigid, dense clusters.
    DropletShare,
    /// The share that is unlinked and slow.
    LatticeShare,
    /// The share that is fast, and alone or in a collision.
    GasShare,
    /// The share in rigid, open clusters whose colours alternate.
    CrystalShare,
    /// The share in dense clusters of one colour.
    SortedShare,
    /// The share in dense clusters whose colours are intermixed.
    MixedShare,
}

impl Column {
    /// The shares of particles in each state, in the order of the [outcomes](crate::Outcome).
    pub const STATE_SHARES: [Self; 4] =
        [Self::StillShare, Self::ChasingShare, Self::ChaoticShare, Self::GlidingShare];

    /// Whether it has a value at each sample, and not only for each window.
    pub fn is_instantaneous(self) -> bool {
        use Column::*;
        self >= Speed
            || matches!(
                self,
                KineticEnergy | Alignment | ClusterCount | LargestClusterShare | ColourMixing
            )
    }

    /// Whether an instantaneous measurement depends on drifts, and so on an earlier step.
    pub(crate) fn depends_on_drift(self) -> bool {
        use Column::*;
        matches!(self, Alignment | Speed | ClusterSpeed | InternalSpeed | LinkTurnover)
            || (CometShare..=CrystalShare).contains(&self)
    }
}

/// The weighted mean of each [`Column`] over a run or at one step.
#[derive(Clone, PartialEq)]
pub struct Measurements {
    /// Each column's weighted sum, and the sum of its weights.
    sums: [[f64; 2]; Column::COUNT],
}

impl Measurements {
    /// Returns a column's value, or `None` if there was nothing to measure.
    pub fn get(&self, column: Column) -> Option<f64> {
        let [sum, weight] = self.sums[column as usize];
        (weight > 0.0).then(|| sum / weight)
    }

    /// Adds `weight` values whose total is `sum`.
    #[inline]
    pub(crate) fn add(&mut self, column: Column, sum: f64, weight: f64) {
        self.sums[column as usize][0] += sum;
        self.sums[column as usize][1] += weight;
    }
}

impl Default for Measurements {
    fn default() -> Self {
        Self { sums: [[0.0; 2]; Column::COUNT] }
    }
}

impl fmt::Debug for Measurements {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let entries = Column::VARIANTS.iter().filter_map(|&it| Some((it, self.get(it)?)));
        formatter.debug_map().entries(entries).finish()
    }
}
