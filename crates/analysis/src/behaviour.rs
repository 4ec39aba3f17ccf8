//! From measurements to tags.

use strum::{IntoStaticStr, VariantArray, VariantNames};

use crate::measurements::Column;
use crate::thresholds::Thresholds;

/// A structure or kind of motion that a world shows. A world can show several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Behaviour {
    /// Fast clusters split and merge.
    Turbulent,
    /// A core of one colour is inside a shell of another.
    Cell,
    /// A large, rigid body travels fast.
    Comet,
    /// Particles form threads.
    Chain,
    /// Slow clusters deform as they move.
    Swarm,
    /// One body follows another.
    Pursuit,
    /// Dense clusters are slow and rigid.
    Droplet,
    /// Single particles rest apart from each other.
    Lattice,
    /// Single particles move and collide.
    Gas,
    /// Alternating colours form a rigid, open mesh.
    Crystal,
    /// Dense clusters have one colour each.
    Sorted,
    /// Dense clusters hold several colours, intermixed.
    Mixed,
}

/// Lists a run's behaviours. A measurement that `get` lacks satisfies no condition.
pub fn find_behaviours(
    get: impl Fn(Column) -> Option<f64>,
    thresholds: &Thresholds,
) -> Vec<Behaviour> {
    let get = |column| get(column).unwrap_or(f64::NAN);
    let is_shown = |behaviour: &Behaviour| match behaviour {
        Behaviour::Turbulent => {
            get(Column::ClusteredShare) > thresholds.turbulent_share
                && get(Column::ClusterSpeed) > thresholds.turbulent_speed
                && get(Column::LinkTurnover) > thresholds.turbulent_turnover
        }
        Behaviour::Cell => get(Column::CellShare) > thresholds.cell_share,
        Behaviour::Comet => {
            get(Column::CometShare) > thresholds.comet_share
                && get(Column::LinkTurnover) < thresholds.comet_turnover
        }
        Behaviour::Chain => get(Column::ChainShare) > thresholds.chain_share,
        Behaviour::Swarm => get(Column::SwarmShare) > thresholds.swarm_share,
        Behaviour::Pursuit => get(Column::PursuitShare) > thresholds.pursuit_share,
        Behaviour::Droplet => get(Column::DropletShare) > thresholds.droplet_share,
        // Any gas has a slow tail, which is no lattice.
        Behaviour::Lattice => {
            get(Column::LatticeShare) > thresholds.lattice_share.max(get(Column::GasShare) / 2.0)
        }
        Behaviour::Gas => get(Column::GasShare) > thresholds.gas_share,
        Behaviour::Crystal => get(Column::CrystalShare) > thresholds.crystal_share,
        Behaviour::Sorted => get(Column::SortedShare) > thresholds.sorted_share,
        Behaviour::Mixed => get(Column::MixedShare) > thresholds.mixed_share,
    };
    <Behaviour as VariantArray>::VARIANTS.iter().copied().filter(is_shown).collect()
}
