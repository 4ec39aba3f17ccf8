//! What another program's file says about a world.

use rulespace_particles::Particle;
use rulespace_rules::ChaseRule;

use crate::settings::Options;

pub(crate) struct PeerWorld {
    pub rule: Option<ChaseRule>,
    /// The file's settings, and its program's defaults for those that it omits.
    pub options: Options,
    /// Without them, the world has a random start.
    pub particles: Option<Vec<Particle>>,
    /// Names the format, and what was assumed for the parts that the file omits.
    pub remark: String,
}
