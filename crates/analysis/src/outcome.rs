//! From measurements to a label.

use crate::measurements::Column;
use crate::thresholds::Thresholds;

/// What a particle world did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Nearly every particle has stopped.
    Frozen,
    /// Groups stream after one another.
    Chasing,
    /// Particles move independently.
    Chaotic,
    /// Clusters keep their members and propel themselves.
    Gliders,
}

impl Outcome {
    /// Of two outcomes with as many of a rule's runs, the earlier here wins. Chasing is first
    /// because further seeds most often break a tie in its favour.
    pub const TIE_ORDER: &[&str] = &["chasing", "frozen", "chaotic", "gliders"];
}

/// Labels a run, unless `get` lacks a measurement that the label needs.
///
/// Stored rows keep the definition of their dynamics version. Before version 4 they have no motion
/// columns: states are compared by their shares of particles, and a world that settled late is not
/// frozen. Version 1 also has no `pushed_share`, and its slow gliders are frozen.
pub fn classify(get: impl Fn(Column) -> Option<f64>, thresholds: &Thresholds) -> Option<Outcome> {
    let [still, chasing, chaotic, gliding] = Column::STATE_SHARES.map(&get);
    let (still, shares) = (still?, [chasing?, chaotic?, gliding?]);
    let is_slow = get(Column::DriftSpeed)? < thresholds.frozen_speed;
    let is_pursuit =
        get(Column::PursuitShare).is_some_and(|it| it > thresholds.pursuit_limit * shares[2]);
    let is_self_propelled = get(Column::PushedShare).map_or(!is_slow, |pushed| {
        pushed == 0.0 || (pushed <= thresholds.pushed_limit * shares[2] && !is_pursuit)
    });
    let ([chasing, chaotic, gliding], has_settled) =
        match [Column::ChasingMotion, Column::ChaoticMotion, Column::GlidingMotion].map(&get) {
            [Some(a), Some(b), Some(c)] => ([a, b, c], get(Column::SettlingTime).is_some()),
            _ => (shares, false),
        };
    let is_mostly_gliding = gliding * thresholds.glider_weight > chasing.max(chaotic);
    Some(if still > thresholds.frozen_share || still >= 1.0 || has_settled {
        Outcome::Frozen
    } else if is_mostly_gliding && is_self_propelled {
        Outcome::Gliders
    } else if is_slow {
        Outcome::Frozen
    } else if chaotic > chasing && !is_mostly_gliding {
        Outcome::Chaotic
    } else {
        Outcome::Chasing
    })
}
