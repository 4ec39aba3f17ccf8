//! The names that Artem Yashin gave to molecules of `floating-life`.

use rulespace_rules::BondedRule;

use crate::{Kind, Species};

const NAMES: [(&str, &str, Kind); 10] = [
    ("butterfly", "m8-acb2a0b2a0ca", Kind::Glider),
    ("spinner", "m8-acb2a0b2a0ca", Kind::Gear),
    ("glider", "m4-acca", Kind::Glider),
    ("caterpillar", "m11-accbbcccccb-0ca10a", Kind::Glider),
    ("frog", "m8-acbb2a0bca-085", Kind::Glider),
    ("crab", "m10-acb2a0b2a0b2a0ca", Kind::Glider),
    ("tadpole", "m9-acbb2a0ccba-087", Kind::Glider),
    ("sunfish", "m14-acb2a0bccccbb2a0ca-109", Kind::Glider),
    ("square", "m12-acbb2ca0b2ca0bca-089", Kind::Oscillator),
    ("star", "m14-acbb2a0b2ca0b2ca0bca-08b", Kind::Glider),
];

impl Species {
    /// Returns its names under `rule`. The butterfly and the spinner are two gaits of one species,
    /// so a specimen's `kind` selects one name if it matches.
    pub fn get_names(&self, rule: &BondedRule, kind: Option<Kind>) -> Vec<&'static str> {
        let entries = NAMES
            .iter()
            .filter(|entry| entry.1 == self.as_str() && *rule == BondedRule::floating_life());
        match entries.clone().find(|entry| Some(entry.2) == kind) {
            Some(entry) => vec![entry.0],
            None => entries.map(|entry| entry.0).collect(),
        }
    }
}
