//! From a world's specification, and edits of it, to a checked rule and options.

use std::sync::Arc;

use rulespace_explorer::{Edit, Signs, WorldSpec};
use rulespace_input::format_excerpt;
use rulespace_render::Palette;
use rulespace_rules::{ChaseRule, Kind, parse_attractions, parse_matrix};

use super::census::CensusEntries;
use crate::atlas::resolved_rule::ResolvedRule;
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::find::{create_matrix, list_neighbours};
use crate::peers;
use crate::rule::Rule;
use crate::settings::{Options, Role, Value, normalize_name};

/// A frame of this many takes a megabyte, and an edit about a tenth of a second.
const MAX_LIVE_PARTICLES: u64 = 100_000;
const MAX_LIVE_CELLS: f64 = 2048.0 * 2048.0;
/// Each frame of an elementary world is recomputed from a thousand rows.
const MAX_LIVE_RING_CELLS: f64 = 65_536.0;

/// What creating a world needs besides its specification.
#[derive(Clone)]
pub(super) struct WorldFactory {
    pub palette: Palette,
    /// The source of specimens.
    pub census: Option<Arc<CensusEntries>>,
}

/// A parsed [`WorldSpec`].
#[derive(Clone)]
pub(super) struct ParsedSpec {
    pub rule: Rule,
    pub options: Options,
    pub seed: u64,
    pub specimen: String,
    /// How pasted text was read, or empty.
    pub remark: String,
}

/// A live world has no last step, so `steps` is left out.
pub(super) fn create_spec(rule: &Rule, options: &Options, seed: u64) -> WorldSpec {
    let settings = options.values.iter().filter(|(name, _)| **name != "steps");
    WorldSpec {
        rule: rule.to_string(),
        seed: seed.to_string(),
        settings: settings.map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        thresholds: options
            .thresholds
            .iter()
            .map(|it| (it.0.to_string(), it.1.to_string()))
            .collect(),
        ..WorldSpec::default()
    }
}

impl ParsedSpec {
    /// Returns `spec` as `edit` changes it, within the limits on live worlds.
    pub fn from_edit(spec: &WorldSpec, edit: &Edit) -> Result<Self> {
        let mut parsed = match edit {
            Edit::Open { spec } => Self::parse(spec)?,
            Edit::Restart => Self::parse(spec)?,
            Edit::Text { text, signs } => Self::from_text(text, *signs, Self::parse(spec).ok())?,
            Edit::Setting { name, value } => Self::parse(&change_setting(spec, name, value))?,
            &Edit::Entry { row, column, value } => {
                let parsed = Self::parse(spec)?;
                Self { rule: change_entry(&parsed.rule, row, column, value)?, ..parsed }
            }
        };
        parsed.rule = parsed.rule.split_suffix(&mut parsed.options)?;
        parsed.options.values.remove("steps");
        parsed.check_limits()?;
        Ok(parsed)
    }

    pub fn to_spec(&self) -> WorldSpec {
        WorldSpec {
            specimen: self.specimen.clone(),
            ..create_spec(&self.rule, &self.options, self.seed)
        }
    }

    fn parse(spec: &WorldSpec) -> Result<Self> {
        let settings = spec.settings.iter().map(|(name, value)| (&**name, &**value));
        let mut options = Options::from_texts(settings)?;
        spec.thresholds.iter().try_for_each(|(name, value)| options.set_threshold(name, value))?;
        let Ok(seed) = if spec.seed.is_empty() { "0" } else { spec.seed.trim() }.parse() else {
            let text = format_excerpt(&spec.seed);
            bail!("seed must be a whole number from 0 to {}, not {text}", u64::MAX)
        };
        Ok(Self {
            rule: spec.rule.parse()?,
            options,
            seed,
            specimen: spec.specimen.clone(),
            remark: String::new(),
        })
    }

    /// Reads a rule, a link or a matrix. The settings of `previous` stay where they still apply.
    fn from_text(text: &str, signs: Signs, previous: Option<Self>) -> Result<Self> {
        let (rule, own_options, remark) = parse_text(text, signs)?;
        let seed = previous.as_ref().map_or(0, |previous| previous.seed);
        let previous = previous.filter(|previous| {
            let is_compatible = || ResolvedRule::new(&rule, &previous.options).is_ok();
            let has_own_world =
                rule.split_suffix(&mut Options::default()).is_ok_and(|it| it != rule);
            previous.rule.family() == rule.family()
                && own_options.is_none()
                && !has_own_world
                && is_compatible()
        });
        let options = own_options.or(previous.map(|it| it.options)).unwrap_or_default();
        Ok(Self { rule, options, seed, specimen: String::new(), remark })
    }

    /// Runs before any world is allocated. Every default is within the limits.
    fn check_limits(&self) -> Result<()> {
        let advice = "rulespace run takes larger ones";
        let values = &self.options.values;
        if let Some(&Value::Count(count)) = values.get("particles")
            && count > MAX_LIVE_PARTICLES
        {
            bail!("a live world has at most {MAX_LIVE_PARTICLES} particles, not {count}; {advice}");
        }
        let (count, max_count) = match (self.rule.family(), values.get("size")) {
            (Family::Life, Some(Value::Size([width, height]))) => (width * height, MAX_LIVE_CELLS),
            (Family::Elementary, Some(Value::Size([width, _]))) => (*width, MAX_LIVE_RING_CELLS),
            _ => return Ok(()),
        };
        if count > max_count {
            bail!("a live world has at most {max_count} cells, not {count}; {advice}");
        }
        Ok(())
    }
}

/// Returns the rule, the settings that the text brings, and a remark on how it was read.
fn parse_text(text: &str, signs: Signs) -> Result<(Rule, Option<Options>, String)> {
    let (text, name) = (text.trim(), "the pasted matrix");
    if !text.contains(['\n', '[', '{']) {
        return Ok((text.parse()?, None, String::new()));
    }
    let matrix = match signs {
        Signs::Binary => parse_matrix(text, name, false),
        Signs::Weights => parse_matrix(text, name, true),
        Signs::Attraction => parse_attractions(text, name),
    };
    match (matrix, peers::parse_text(text)) {
        (Ok(matrix), _) => Ok((Rule::Chase(matrix), None, String::new())),
        (Err(_), Some(Ok(peers::PeerWorld { rule: Some(matrix), options, remark, .. }))) => {
            Ok((Rule::Chase(matrix), Some(options), remark))
        }
        (Err(_), _) if parse_matrix(text, name, true).is_ok() => bail!(
            "{name} has entries other than 0 and 1; choose \"positive attracts\", as in Particle \
             Life, or \"positive repels\""
        ),
        (Err(error), _) => Err(Error::invalid(error)),
    }
}

fn change_setting(spec: &WorldSpec, name: &str, value: &str) -> WorldSpec {
    let (mut spec, name) = (spec.clone(), normalize_name(name));
    match name.as_str() {
        "seed" => return WorldSpec { seed: value.into(), ..spec },
        // Each law has its own units, so its own default world.
        "law" => spec.settings.retain(|name, _| {
            name != "temperature" && Role::Start.includes(name) || name == "dimensions"
        }),
        "dimensions" => drop(spec.settings.remove("size")),
        _ => {}
    }
    match value.trim() {
        "" => spec.settings.remove(&name),
        value => spec.settings.insert(name, value.into()),
    };
    spec
}

fn change_entry(rule: &Rule, row: usize, column: usize, value: Option<f32>) -> Result<Rule> {
    match rule {
        Rule::Chase(matrix) => change_weight(matrix, row, column, value).map(Rule::Chase),
        Rule::Bonded(rule) => {
            let matrix = change_weight(rule.matrix(), row, column, value)?;
            rule.with_matrix(&matrix).map(Rule::Bonded).map_err(Error::invalid)
        }
        _ => {
            match list_neighbours(rule)?.into_iter().find(|it| (it.row, it.column) == (row, column))
            {
                Some(neighbour) => Ok(neighbour.rule),
                None => bail!("{rule} has no entry in row {row} and column {column}"),
            }
        }
    }
}

/// Without a `value`, a digit takes the next one and a real number changes its sign.
fn change_weight(
    matrix: &ChaseRule,
    row: usize,
    column: usize,
    value: Option<f32>,
) -> Result<ChaseRule> {
    if row.max(column) >= matrix.colours() {
        bail!("{matrix} has no entry in row {row} and column {column}");
    }
    let (mut weights, old) = (matrix.weights().to_vec(), matrix.weight(row, column));
    let next = matrix.kind().get_digit_weights().map_or(0.0 - old, |digits| {
        digits.iter().copied().find(|&digit| digit > old).unwrap_or(digits[0])
    });
    weights[row * matrix.colours() + column] = value.unwrap_or(next);
    match [matrix.kind(), Kind::Real].into_iter().find_map(|kind| create_matrix(kind, &weights)) {
        Some(matrix) => Ok(matrix),
        None => bail!("a weight must be a finite 32-bit number"),
    }
}
