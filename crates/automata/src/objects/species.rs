//! Species of objects: their properties, names and specimen files.

use fearless_simd::Level;

use super::apgcode::{decode_apgcode, encode_apgcode};
use super::bitmap::{Bitmap, MAX_BITMAP_SIDE};
use super::plane::Plane;
use crate::files::Pattern;
use crate::grid::{Boundary, Shape};
use crate::life::LifeWorld;
use crate::rules::LifeRule;

/// The maximum period of an object that gets an apgcode.
pub const MAX_PERIOD: u32 = 1024;
/// The prefix of the name of a hole in a live background, which is an object of the inverse rule.
const INVERSE_PREFIX: &str = "inverse_";

/// Apgcodes and their names in Life. A shape keeps its name in any rule where it behaves alike.
const COMMON_NAMES: [(&str, &str); 25] = [
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
];

/// What an object does in isolation. The names in tables are the same as for molecules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ObjectKind {
    /// It never changes.
    Still,
    /// It recurs at the same position.
    Oscillator,
    /// It recurs displaced.
    #[strum(serialize = "glider")]
    Spaceship,
}

/// An object, up to position, phase, rotation and reflection.
#[derive(Clone, Debug, PartialEq)]
pub struct Species {
    /// Its apgcode. For a hole in a live background, `inverse_` and its code in the inverse rule.
    pub name: String,
    /// What it does.
    pub kind: ObjectKind,
    /// The cell count of its smallest phase.
    pub size: u32,
    /// Generations until it recurs.
    pub period: u32,
    /// Cells per generation along its faster axis.
    pub speed: f64,
}

impl Species {
    /// Returns the species that `name` encodes, if it recurs in isolation under `rule`.
    pub fn from_name(rule: LifeRule, name: &str) -> Option<Self> {
        let code = name.strip_prefix(INVERSE_PREFIX);
        let cells = decode_apgcode(code.unwrap_or(name))?;
        Self::from_bitmap(rule, code.is_some(), Bitmap::from_cells(cells.iter_live_cells())?)
    }

    pub(super) fn from_bitmap(rule: LifeRule, live: bool, mut bitmap: Bitmap) -> Option<Self> {
        let plane = Plane::new(rule, live, Level::new())?;
        let motion = plane.find_motion(&mut bitmap, MAX_PERIOD, MAX_BITMAP_SIDE)?;
        let phases: Vec<Bitmap> = (0..motion.period / plane.get_background_period())
            .map(|_| plane.advance(&mut bitmap, MAX_BITMAP_SIDE).map(|_| bitmap.clone()))
            .collect::<Option<_>>()?;
        let prefix = if live && rule != rule.to_inverse() { INVERSE_PREFIX } else { "" };
        Some(Self {
            name: format!("{prefix}{}", encode_apgcode(&phases, motion)),
            kind: match (motion.displacement, motion.period) {
                ([0, 0], 1) => ObjectKind::Still,
                ([0, 0], _) => ObjectKind::Oscillator,
                _ => ObjectKind::Spaceship,
            },
            size: phases.iter().map(Bitmap::count_live_cells).min()?,
            period: motion.period,
            speed: motion.compute_speed(),
        })
    }

    /// Returns its name in Life, such as "block".
    pub fn get_common_name(&self) -> Option<&'static str> {
        COMMON_NAMES.iter().find(|(code, _)| *code == self.name).map(|(_, name)| *name)
    }

    /// Creates a torus that holds only this object, and is large enough for all its phases.
    pub fn create_specimen(&self, rule: LifeRule) -> Option<LifeWorld> {
        let code = self.name.strip_prefix(INVERSE_PREFIX);
        let (live, cells) = (code.is_some(), decode_apgcode(code.unwrap_or(&self.name))?);
        let (plane, mut bitmap) =
            (Plane::new(rule, live, Level::new())?, Bitmap::from_cells(cells.iter_live_cells())?);
        let mut max_side = 0;
        for _ in 0..self.period {
            plane.advance(&mut bitmap, MAX_BITMAP_SIDE)?;
            max_side = max_side.max(bitmap.get_side() as u64);
        }
        let shape = Shape::new(2 * max_side + 12, 2 * max_side + 12, Boundary::Torus).ok()?;
        let cells = Pattern::default().embed(&cells, shape).ok()?.invert_if(live);
        Some(LifeWorld::new(rule, &cells, None, Level::new()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_common_name_is_an_object_of_life() {
        for (code, name) in COMMON_NAMES {
            let species = Species::from_name("life".parse().unwrap(), code).unwrap();
            assert_eq!(species.get_common_name(), Some(name));
        }
    }
}
