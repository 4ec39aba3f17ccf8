//! Soup rules: `soup-0.04-w1_-0.5`, a grid of them and a sample.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use rulespace_math::random::{create_generator, draw_below};

use crate::error::ensure;
use crate::group::compute_factorial;
use crate::rule::check_colour_count;
use crate::sample::check_sample_size;
use crate::text::{join_reals, parse_reals, report_syntax};
use crate::{Class, MAX_GRID_COLOURS, RuleError, SpaceError};

const GRID_THRESHOLDS: [f32; 8] = [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1];
const GRID_WEIGHTS: [f32; 7] = [-1.0, -0.5, -0.25, 0.0, 0.25, 0.5, 1.0];

/// A sample's thresholds are this many multiples of 0.0001.
const SAMPLED_THRESHOLD_COUNT: u32 = 1000;

/// For each colour, the crowding at which it turns from attracted to repelled, and its weight in
/// the crowding of others. Rules are ordered by colours, then thresholds, then weights.
///
/// ```
/// let rule: rulespace_rules::SoupRule = "soup-0.04-w1_-0.5".parse()?;
/// assert_eq!((rule.thresholds(), rule.weights()), (&[0.04, 0.04][..], &[1.0, -0.5][..]));
/// # Ok::<(), rulespace_rules::RuleError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct SoupRule {
    /// The thresholds and then the weights: finite, and never negative zero.
    values: Box<[f32]>,
}

impl SoupRule {
    /// The rules that have names, and their text.
    pub const NAMED: [(&str, &str); 2] =
        [("ring-cells", "soup-0.04-w1"), ("layered-cells", "soup-0.03_0.07-w0.3_1")];

    /// The rule with a weight for each colour, and a threshold for each or one for all.
    pub fn new(thresholds: &[f32], weights: &[f32]) -> Result<Self, RuleError> {
        let colours = weights.len();
        check_colour_count(colours)?;
        let count = thresholds.len();
        ensure!(count == 1 || count == colours, "expected 1 or {colours} thresholds, got {count}");
        let values = thresholds.iter().cycle().take(colours).chain(weights);
        for value in values.clone() {
            ensure!(value.is_finite(), "expected a finite threshold or weight, got {value}");
        }
        Ok(Self { values: values.map(|value| value + 0.0).collect() })
    }

    /// Whether `text` has a soup rule's prefix or name, even if it fails to parse.
    pub fn has_family_syntax(text: &str) -> bool {
        let text = text.trim().to_ascii_lowercase();
        text.starts_with("soup") || Self::NAMED.iter().any(|&(name, _)| name == text)
    }

    /// The colour count.
    pub fn colours(&self) -> usize {
        self.values.len() / 2
    }

    /// Each colour's threshold.
    pub fn thresholds(&self) -> &[f32] {
        &self.values[..self.colours()]
    }

    /// Each colour's weight.
    pub fn weights(&self) -> &[f32] {
        &self.values[self.colours()..]
    }

    /// Returns the rule's name, if it is one of [`Self::NAMED`].
    pub fn find_name(&self) -> Option<&'static str> {
        let text = self.to_string();
        Self::NAMED.iter().find(|named| named.1 == text).map(|named| named.0)
    }

    /// Finds the class, whose canonical member has weights descending, then thresholds ascending.
    pub fn find_class(&self) -> Class<Self> {
        let mut colours: Vec<(f32, f32)> =
            self.thresholds().iter().copied().zip(self.weights().iter().copied()).collect();
        colours.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.total_cmp(&b.0)));
        let automorphism_count: u128 =
            colours.chunk_by(|a, b| a == b).map(|run| compute_factorial(run.len())).product();
        let values = colours.iter().map(|colour| colour.0).chain(colours.iter().map(|c| c.1));
        Class {
            canonical: Self { values: values.collect() },
            size: compute_factorial(colours.len()) / automorphism_count,
        }
    }

    /// Lists, ascending, each grid threshold with each multiset of grid weights.
    ///
    /// The largest weight is 1, since scaling all thresholds and weights preserves the dynamics.
    pub fn list_grid(colours: usize) -> Result<Vec<Self>, SpaceError> {
        if !(1..=MAX_GRID_COLOURS).contains(&colours) {
            return Err(SpaceError::GridColours(colours));
        }
        let mut lists = vec![vec![1.0]];
        for colour in 1..colours {
            let extend_list = |list: Vec<f32>| {
                let last = list[colour - 1];
                let next = GRID_WEIGHTS.into_iter().filter(move |&weight| weight <= last);
                next.map(move |weight| [&list[..], &[weight]].concat())
            };
            lists = lists.into_iter().flat_map(extend_list).collect();
        }
        let create_rules =
            |threshold| lists.iter().map(move |weights| Ok(Self::new(&[threshold], weights)?));
        GRID_THRESHOLDS.into_iter().flat_map(create_rules).collect()
    }

    /// `size` different canonical rules, ascending. Each colour's threshold is uniform from 0.0001
    /// to 0.1. One weight is 1, and the others are uniform in hundredths from −1 to 1.
    pub fn sample_rules(colours: usize, size: usize, seed: u64) -> Result<Vec<Self>, SpaceError> {
        check_colour_count(colours)?;
        let max_size = if colours == 1 { SAMPLED_THRESHOLD_COUNT as usize } else { usize::MAX };
        check_sample_size(size, max_size.into())?;
        let (mut generator, mut rules) = (create_generator(seed), BTreeSet::new());
        while rules.len() < size {
            let mut draw = |bound| draw_below(bound, &mut generator) as f32;
            let thresholds: Vec<f32> =
                (0..colours).map(|_| (draw(SAMPLED_THRESHOLD_COUNT) + 1.0) / 10_000.0).collect();
            let others = (1..colours).map(|_| (draw(201) - 100.0) / 100.0);
            let weights: Vec<f32> = [1.0].into_iter().chain(others).collect();
            rules.insert(Self::new(&thresholds, &weights)?.find_class().canonical);
        }
        Ok(rules.into_iter().collect())
    }
}

impl FromStr for SoupRule {
    type Err = RuleError;

    /// Parses rule text or a name in any letter case. `soup-0.04` has one colour of weight 1.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let lowercase = text.trim().to_ascii_lowercase();
        let named = Self::NAMED.iter().find(|named| named.0 == lowercase);
        let expanded = named.map_or(&*lowercase, |named| named.1);
        let examples = "ring-cells, layered-cells or soup-0.04-w1_-0.5";
        let body =
            expanded.strip_prefix("soup-").ok_or_else(|| report_syntax(text, "soup", examples))?;
        let (thresholds, weights) = body.split_once("-w").unwrap_or((body, "1"));
        Self::new(&parse_reals(thresholds, "threshold")?, &parse_reals(weights, "weight")?)
    }
}

impl fmt::Display for SoupRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.thresholds();
        let thresholds =
            if all.iter().all(|&threshold| threshold == all[0]) { &all[..1] } else { all };
        formatter.pad(&format!("soup-{}-w{}", join_reals(thresholds), join_reals(self.weights())))
    }
}

impl fmt::Debug for SoupRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Eq for SoupRule {}

impl Hash for SoupRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.iter().for_each(|value| value.to_bits().hash(state));
    }
}

impl Ord for SoupRule {
    fn cmp(&self, other: &Self) -> Ordering {
        let ordering =
            (self.colours(), &self.values).partial_cmp(&(other.colours(), &other.values));
        ordering.expect("values are finite")
    }
}

impl PartialOrd for SoupRule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
