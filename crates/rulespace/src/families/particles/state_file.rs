//! State files: a particle world as JSON, exact to the last bit.

use std::array::from_fn;
use std::collections::HashSet;
use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use rulespace_analysis::MeasurementParameters;
use rulespace_particles::{ByDimension, KernelState, Particle, Scales, World, match_dimension};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value as Json, json};

use crate::error::{Error, Result, bail};
use crate::model::Metadata;
use crate::rule::Rule;
use crate::settings::{
    Options, Role, SETTINGS, Setting, Settings, Value, normalize_name, to_argument,
};

const FORMAT_VERSION: u64 = 2;
/// The keys that are not settings.
#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "format_version", "rule", "width", "height", "depth", "bonds", "name", "comment", "origin", "age", "kernel",
];
const SIDE_KEYS: [&str; 3] = ["width", "height", "depth"];
/// Leaves room for any number of further steps.
const MAX_AGE: u64 = 1 << 62;

#[derive(Default)]
pub(crate) struct StateFile {
    pub rule: Option<Rule>,
    /// The settings that the file gives, apart from `width`, `height` and `depth`.
    pub options: Options,
    pub size: [Option<f64>; 3],
    pub particles: StoredParticles,
    pub bonds: Vec<[u32; 2]>,
    pub age: u64,
    /// The step counter to continue from. It is not stored.
    pub step: u64,
    pub kernel_state: Option<KernelState>,
    pub metadata: Metadata,
    pub format_version: Option<u64>,
}

impl FromStr for StateFile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let mut state = deserializer.deserialize_map(Self::default()).map_err(Error::invalid)?;
        deserializer.end().map_err(Error::invalid)?;
        if state.format_version == Some(1) {
            // Version 1 stored these even if they were not given, at its own defaults.
            let fixed = MeasurementParameters::new(Scales::UNIT);
            let fixed = [
                ("window", Value::Count(fixed.window)),
                ("still_distance", Value::Number(fixed.still_distance)),
                ("link_distance", Value::Number(fixed.link_distance)),
                ("neighbour_distance", Value::Number(fixed.neighbour_distance)),
                ("aligned_above", Value::Number(0.6)),
                ("settled_share", Value::Number(0.8)),
            ];
            state.options.values.retain(|name, value| !fixed.contains(&(name, value.clone())));
        }
        Ok(state)
    }
}

impl StateFile {
    fn set_key(&mut self, key: &str, value: &Json) -> Result<()> {
        let text = to_argument(value);
        let number = text.trim().parse::<f64>().ok();
        let whole_number =
            number.filter(|&number| number as u64 as f64 == number).map(|number| number as u64);
        match (key, whole_number) {
            ("format_version", Some(0..=FORMAT_VERSION)) => self.format_version = whole_number,
            ("format_version", _) => bail!("format version {text} is not known; upgrade rulespace"),
            ("age", Some(age @ 0..MAX_AGE)) => self.age = age,
            ("age", _) => bail!("age must be a whole number from 0 to {MAX_AGE}, not {text}"),
            ("rule", _) => self.rule = Some(text.parse()?),
            ("origin", _) => self.metadata.origin = Some(text),
            ("name" | "comment", _) => {
                self.metadata.annotations.push(format!("\"{key}\": {value}"))
            }
            ("width" | "height" | "depth", _) => {
                Setting::find("size")?.parse(&text)?;
                let Some(side) = number else { bail!("{key} must be one number, not {text}") };
                self.size[SIDE_KEYS.iter().take_while(|name| **name != key).count()] = Some(side);
            }
            _ if Setting::find(key).is_ok() => self.options.set(key, &text)?,
            _ => {
                let settings = SETTINGS.iter().map(|setting| setting.name);
                return Err(Error::unknown("key", key, OTHER_KEYS.iter().copied().chain(settings)));
            }
        }
        Ok(())
    }
}

// A derived implementation would not ignore letter case, and `flatten` would buffer the particles.
impl<'de> Visitor<'de> for StateFile {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a rule and particles")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut seen_keys = HashSet::new();
        while let Some(key) = map.next_key::<String>()?.as_deref().map(normalize_name) {
            match key.as_str() {
                _ if !seen_keys.insert(key.clone()) => {
                    return Err(de::Error::custom(format!("{key} is given twice")));
                }
                "particles" => self.particles = map.next_value()?,
                "bonds" => self.bonds = map.next_value::<Option<_>>()?.unwrap_or_default(),
                "kernel" => self.kernel_state = map.next_value()?,
                key => self.set_key(key, &map.next_value()?).map_err(de::Error::custom)?,
            }
        }
        Ok(self)
    }
}

/// The particles of a file, whose first row sets the dimension.
pub(crate) struct StoredParticles(pub ByDimension<Vec<Particle>, Vec<Particle<3>>>);

impl Default for StoredParticles {
    fn default() -> Self {
        Self(ByDimension::Two(Vec::new()))
    }
}

impl<'de> de::Deserialize<'de> for StoredParticles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for StoredParticles {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        let mut next_row = rows.next_element::<Vec<f64>>()?;
        if next_row.as_ref().is_some_and(|row| row.len() == 7) {
            self.0 = ByDimension::Three(Vec::new());
        }
        while let Some(row) = next_row {
            match_dimension!(&mut self.0, particles => {
                particles.push(parse_particle(&row).map_err(de::Error::custom)?)
            });
            next_row = rows.next_element()?;
        }
        Ok(self)
    }
}

fn parse_particle<const D: usize>(row: &[f64]) -> Result<Particle<D>> {
    // Four numbers are more likely a 2-D row that lacks one than a 3-D particle at rest.
    if row.len() != 1 + 2 * D && (D, row.len()) != (2, 3) {
        let layout = if D == 2 { "x, y, vx, vy" } else { "x, y, z, vx, vy, vz" };
        bail!("a particle is [colour, {layout}], not {} numbers", row.len());
    }
    let (colour, velocity) = (row[0], &row[1 + D..]);
    if colour != f64::from(colour as u8) {
        bail!("a colour must be a whole number from 0 to {}, not {colour}", u8::MAX);
    }
    if let Some(value) = velocity.iter().find(|&&value| !(value as f32).is_finite()) {
        bail!("the velocity {value:e} is outside the range of f32");
    }
    Ok(Particle {
        colour: colour as u8,
        position: from_fn(|axis| row[1 + axis]),
        velocity: from_fn(|axis| velocity.get(axis).map_or(0.0, |&value| value as f32)),
    })
}

/// Writes the world with every setting of its motion, and the measuring settings that were given.
pub(super) fn write_state_file<const D: usize>(
    world: &World<D>,
    rule: &Rule,
    settings: &Settings,
    metadata: &Metadata,
    output: &mut dyn Write,
) -> io::Result<()> {
    writeln!(output, "{{\n  \"format_version\": {FORMAT_VERSION},\n  \"rule\": \"{rule}\",")?;
    metadata.annotations.iter().try_for_each(|entry| writeln!(output, "  {entry},"))?;
    if let Some(origin) = &metadata.origin {
        writeln!(output, "  \"origin\": {},", json!(origin))?;
    }
    writeln!(output, "  \"age\": {},", world.get_age())?;
    for (name, value) in &settings.values {
        match value {
            Value::Size(_) | Value::Volume(_) => {
                let mut sides = SIDE_KEYS.iter().zip(value.get_sides());
                sides.try_for_each(|(key, side)| writeln!(output, "  \"{key}\": {side},"))?
            }
            _ if *name == "steps" || Role::Start.includes(name) => {}
            _ if Role::Measurement.includes(name) && !settings.is_changed(name) => {}
            _ => writeln!(output, "  \"{name}\": {},", value.to_json())?,
        }
    }
    let mut prefix = "  \"particles\": [";
    for Particle { colour, position, velocity } in world.particles_for_saving() {
        write!(output, "{prefix}\n    [{colour}")?;
        let mut numbers = position.into_iter().chain(velocity.map(to_shortest_decimal));
        numbers.try_for_each(|number| write!(output, ", {number:?}"))?;
        write!(output, "]")?;
        prefix = ",";
    }
    write!(output, "\n  ],\n  \"bonds\": {:?}", world.bonds())?;
    if let Some(kernel_state) = world.get_kernel_state() {
        write!(output, ",\n  \"kernel\": ")?;
        serde_json::to_writer(&mut *output, &kernel_state)?;
    }
    writeln!(output, "\n}}")
}

/// Returns the shortest decimal that gives `value` back even when it is read as an `f64` first.
fn to_shortest_decimal(value: f32) -> f64 {
    let decimal = value.to_string().parse().ok();
    decimal.filter(|&decimal: &f64| decimal as f32 == value).unwrap_or(value.into())
}
