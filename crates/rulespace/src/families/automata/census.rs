//! The census of still lifes, oscillators and spaceships.

use std::iter::repeat_n;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use rulespace_automata::{
    CENSUS_DYNAMICS_VERSION, LifeRule, Rule as CellRule, Species, check_census, take_census,
};
use rulespace_core::CpuStepper;
use rulespace_sweep::{
    CensusModel, Error as JobError, SpeciesCount, SpeciesReport, Specimen, format_number,
};

use super::life::Life;
use super::load::PatternFile;
use super::model::{Automata, CellFamily};
use super::parameters::Parameters;
use crate::error::{Error, Result, bail};
use crate::model::CountSpecies;
use crate::rule::Rule;
use crate::settings::{Options, Settings, Value};
use crate::space::{to_cell, to_strings};

/// The same as for molecules. Cells have no spin.
const COLUMNS: [&str; 5] = ["kind", "speed", "spin", "period", "name"];
/// The `species` cells of whatever has no apgcode, and their meanings.
const UNCOUNTED: [(&str, &str); 3] = [
    ("unsettled", "worlds that had not settled, and of which nothing is counted"),
    ("huge", "objects too large for an apgcode"),
    ("unidentified", "objects that do not recur alone"),
];

impl CountSpecies for Automata<Life> {
    /// A torus large enough that its ash is that of the plane, and several times Life's settling time.
    fn get_census_defaults() -> Options {
        Options::from_values([("size", Value::Size([896.0; 2])), ("steps", Value::Count(100_000))])
    }

    fn create_census(
        rule: LifeRule,
        parameters: Parameters,
        _: &Settings,
    ) -> Result<Box<dyn CensusModel + Send>> {
        check_census(parameters.shape, parameters.is_second_order).map_err(Error::invalid)?;
        Ok(Box::new(ObjectCensus { rule, parameters }))
    }
}

struct ObjectCensus {
    rule: LifeRule,
    parameters: Parameters,
}

impl CensusModel for ObjectCensus {
    fn valid_dynamics_versions(&self) -> RangeInclusive<u32> {
        CENSUS_DYNAMICS_VERSION..=CENSUS_DYNAMICS_VERSION
    }

    fn count_species(&self, seed: u64, stop: &AtomicBool) -> Result<Vec<SpeciesCount>, JobError> {
        let mut world = Life::create_world(self.rule, &self.parameters, seed);
        let census =
            take_census(&mut CpuStepper::new(stop), &mut world, self.parameters.step_count);
        let census = census
            .map_err(|_| JobError::Stopped)?
            .map_err(|cause| JobError::Invalid(cause.to_string()))?;
        let uncounted = [(!census.is_settled).into(), census.huge, census.unidentified];
        let uncounted = UNCOUNTED.map(|(code, _)| code.to_owned()).into_iter().zip(uncounted);
        let counts = census.species.into_iter().map(|(species, count)| (species.name, count));
        let counts = counts.chain(uncounted).filter(|&(_, count)| count > 0);
        Ok(counts.map(|(species, count)| SpeciesCount { species, count, notes: vec![] }).collect())
    }

    fn probe_columns(&self) -> Vec<String> {
        to_strings(COLUMNS)
    }

    fn max_probed_worlds(&self) -> usize {
        0
    }

    fn probe_species(
        &self,
        code: &str,
        _: &[Vec<String>],
        _: &AtomicBool,
    ) -> Result<SpeciesReport, JobError> {
        if UNCOUNTED.iter().any(|(uncounted, _)| *uncounted == code) {
            return Ok(SpeciesReport {
                cells: to_strings(COLUMNS.map(|_| "")),
                ..Default::default()
            });
        }
        let species = Species::from_name(self.rule, code);
        let species = species
            .ok_or_else(|| JobError::Invalid(format!("{code} is no object of {}", self.rule)))?;
        let specimen = species.create_specimen(self.rule);
        Ok(SpeciesReport {
            size: Some(species.size as usize),
            cells: format_species(&species),
            specimen: specimen
                .map(|world| Specimen { extension: "rle".into(), text: world.to_rle() }),
        })
    }
}

fn format_species(species: &Species) -> Vec<String> {
    let Species { kind, speed, period, .. } = species;
    let name = to_cell(species.get_common_name());
    vec![kind.to_string(), format_number(*speed), String::new(), period.to_string(), name]
}

/// Describes a row of `species.csv` that stands for no species.
pub(crate) fn describe_uncounted(species: &str, count: &str) -> Option<String> {
    let (_, meaning) = UNCOUNTED.iter().find(|(code, _)| *code == species)?;
    Some(format!("{meaning}: {count}"))
}

/// Returns a header, then a row for each object of a pattern, ordered by apgcode.
pub(crate) fn identify_objects(
    text: &str,
    rule: Option<&Rule>,
    options: &Options,
) -> Result<Vec<Vec<String>>> {
    let file = PatternFile::parse(text, rule, options)?;
    let CellRule::Life(rule) = file.rule else {
        bail!("{} is elementary, and only Life-like objects have names", file.rule)
    };
    let (_, mut world) = file.create_life_world(rule)?;
    let census = take_census(&mut CpuStepper::default(), &mut world, 0)?.map_err(Error::invalid)?;
    if !census.is_settled {
        bail!("it is not made of small objects that recur; run it until it settles, with --save");
    }
    let mut rows = vec![to_strings(["species", "size"].into_iter().chain(COLUMNS))];
    for (species, count) in census.species {
        let row = [vec![species.name.clone(), species.size.to_string()], format_species(&species)];
        rows.extend(repeat_n(row.concat(), count as usize));
    }
    Ok(rows)
}
