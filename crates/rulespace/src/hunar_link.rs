//! Links to hunar4321's `particle_life.html`, whose fragment is the seed of a four-colour matrix.

use std::fmt;

use rulespace_input::format_excerpt;
use rulespace_rules::ChaseRule;

use crate::error::{Error, Result, bail};
use crate::settings::Options;

const PAGE: &str = "particle_life.html";
/// The page holds its seed in a double, which is exact well past this.
const MAX_SEED: u64 = 999_999_999_999_999;

/// The world that the page starts with, in a window of 1728 by 972 pixels.
pub(crate) const HUNAR_WORLD: [(&str, &str); 8] = [
    ("law", "hunar"),
    ("particles", "2000"),
    ("size", "1728x972"),
    ("boundary", "walls"),
    ("friction", "0.3"),
    ("strength", "1"),
    ("max_radius", "80"),
    ("wall_margin", "40"),
];

/// A chase rule that also stands for the page's force law and world.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HunarLink {
    seed: u64,
    matrix: ChaseRule,
}

impl HunarLink {
    /// Returns `None` unless `text` names the page.
    pub(crate) fn parse(text: &str) -> Option<Result<Self>> {
        let text = text.trim().to_lowercase();
        let (_, suffix) = text.split_once(PAGE)?;
        Some(Self::parse_suffix(suffix))
    }

    fn parse_suffix(suffix: &str) -> Result<Self> {
        let seed = suffix.split_once('#').and_then(|(_, digits)| digits.parse().ok());
        let Some(seed) = seed.filter(|&seed| seed <= MAX_SEED) else {
            let suffix = format_excerpt(suffix);
            bail!("expected # and a seed from 0 to {MAX_SEED} after {PAGE}, got {suffix}")
        };
        let mut state = seed as u32;
        let weights = [(); 16].map(|()| (2.0 * draw_mulberry32(&mut state) - 1.0) as f32);
        Ok(Self { seed, matrix: ChaseRule::from_weights(4, &weights).map_err(Error::invalid)? })
    }

    /// The link's matrix. Its colours are the page's green, red, orange and cyan.
    pub fn matrix(&self) -> &ChaseRule {
        &self.matrix
    }

    /// Adds the page's settings to `options`, where they give no value.
    pub(crate) fn add_settings(&self, options: &mut Options) -> Result<()> {
        if let Some(law) = options.values.get("law").filter(|law| law.to_string() != "hunar") {
            bail!(
                "{self} is a rule for --law hunar, not {law}; its matrix alone is {}",
                self.matrix
            );
        }
        *options = Options::from_texts(HUNAR_WORLD)?.overridden_by(options);
        Ok(())
    }
}

impl fmt::Display for HunarLink {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{PAGE}#{}", self.seed)
    }
}

/// Advances Tommy Ettinger's Mulberry32 generator, and returns a number from 0 to below 1.
fn draw_mulberry32(state: &mut u32) -> f64 {
    *state = state.wrapping_add(0x6D2B_79F5);
    let mut word = (*state ^ *state >> 15).wrapping_mul(*state | 1);
    word ^= word.wrapping_add((word ^ word >> 7).wrapping_mul(word | 61));
    f64::from(word ^ word >> 14) / 2_f64.powi(32)
}
