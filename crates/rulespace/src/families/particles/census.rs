//! The census of molecules.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use rulespace_core::{CpuStepper, observe};
use rulespace_molecules::{
    Behaviour, Kind, Molecule, Probe, Species, SpinObserver, group_gaits, select_representative,
};
use rulespace_particles::{Physics, Scales};
use rulespace_rules::BondedRule;
use rulespace_sweep::{
    CensusModel, Error as JobError, SpeciesCount, SpeciesReport, Specimen, format_number,
};

use super::bonded::{Bonded, create_bonded_world, create_probe};
use super::family::ParticleFamily;
use super::model::Particles;
use super::parameters::Parameters;
use super::state_file::write_state_file;
use crate::configuration::Configuration;
use crate::error::{Error, Result};
use crate::model::{CountSpecies, Metadata};
use crate::rule::Rule;
use crate::settings::{Options, Settings, Value};
use crate::space::{to_cell, to_strings};

pub(super) const BEHAVIOUR_COLUMNS: [&str; 4] = ["kind", "speed", "spin", "period"];
/// Enough specimens of a common species to find a gait that two fifths of them have.
const MAX_SPECIMENS: usize = 32;

impl CountSpecies for Particles<Bonded> {
    const NOTE_COLUMNS: &[&str] = &["soup_spin", "fold"];

    fn create_census(
        rule: BondedRule,
        parameters: Parameters,
        settings: &Settings,
    ) -> Result<Box<dyn CensusModel + Send>> {
        let (probe, options) = (create_probe(&rule, &parameters)?, settings.changed.clone());
        let bond_length = parameters.bonding.unwrap_or_default().length;
        Ok(Box::new(MoleculeCensus { rule, parameters, options, probe, bond_length }))
    }
}

struct MoleculeCensus {
    rule: BondedRule,
    parameters: Parameters,
    options: Options,
    probe: Probe,
    bond_length: f64,
}

impl MoleculeCensus {
    /// Returns a state file of the specimen alone, on a torus just large enough that it is out of
    /// range of its own images.
    fn create_specimen(&self, molecule: &Molecule) -> Result<Specimen> {
        let (range, unit) = (self.parameters.physics.range, self.parameters.scales.length);
        let coordinates = molecule.particles.iter().flat_map(|particle| particle.position);
        let extent = coordinates.map(f64::abs).fold(0.0, f64::max);
        let side = ((range + 3.0 * extent) / unit).ceil() * unit;
        let options = self.options.clone().overridden_by(&Options::from_values([
            ("size", Value::Size([side.max(2.0 * range); 2])),
            ("boundary", Value::Keyword("torus")),
            ("particles", Value::Count(molecule.particles.len() as u64)),
        ]));
        let Configuration { parameters, settings, .. } =
            Configuration::<Particles<Bonded>>::resolve(Some(&self.rule), &options)?;
        let particles = molecule.centre_particles(&parameters.physics);
        let world = create_bonded_world(&self.rule, &parameters, &particles, &molecule.bonds)?;
        let (rule, mut text) = (Rule::Bonded(self.rule.clone()), Vec::new());
        write_state_file(&world, &rule, &settings, &Metadata::default(), &mut text)?;
        Ok(Specimen { extension: "json".into(), text: String::from_utf8_lossy(&text).into() })
    }

    fn probe_specimens(
        &self,
        species: &Species,
        notes: &[Vec<String>],
        stop: &AtomicBool,
    ) -> Result<SpeciesReport> {
        let unfold =
            |notes: &Vec<String>| Molecule::from_fold(species, notes.get(1)?, self.bond_length);
        let molecules: Option<Vec<_>> = notes.iter().map(unfold).collect();
        let molecules =
            molecules.ok_or_else(|| Error::invalid(format!("a fold does not fit {species}")))?;
        // This also checks that the species is within the rule's limits, as the probe requires.
        let first_specimen = self.create_specimen(&molecules[0])?;
        let behaviours = molecules
            .par_iter()
            .map(|molecule| self.probe.run(&mut CpuStepper::new(stop), molecule));
        let behaviours: Vec<_> =
            behaviours.filter_map(Result::transpose).collect::<Result<_, _>>()?;

        let index = select_representative(&behaviours).unwrap_or(0);
        let kind_count =
            behaviours.iter().filter(|other| other.kind == behaviours[index].kind).count();
        let gaits = group_gaits(&behaviours).into_iter().map(|gait| {
            let (behaviour, count) = (behaviours[gait.first_index], gait.specimen_count);
            match behaviour.kind {
                Kind::Glider => format!(
                    "glider {} x{count}",
                    format_rate(behaviour.speed, 3, self.parameters.scales.get_speed())
                ),
                Kind::Gear => format!(
                    "gear {} x{count}",
                    format_rate(behaviour.spin, 4, self.parameters.scales.time.recip())
                ),
                kind => format!("{kind} x{count}"),
            }
        });
        let mut cells = format_behaviour(Some(&behaviours[index]));
        cells.extend([
            species.get_names(&self.rule, None).join(" or "),
            behaviours.len().to_string(),
            format_number(kind_count as f64 / behaviours.len() as f64),
            gaits.collect::<Vec<_>>().join(" / "),
            format_mean(notes.iter().filter_map(|notes| notes[0].parse().ok())),
        ]);
        let specimen =
            if index == 0 { first_specimen } else { self.create_specimen(&molecules[index])? };
        Ok(SpeciesReport { size: species.get_size(), cells, specimen: Some(specimen) })
    }
}

impl CensusModel for MoleculeCensus {
    /// Version 2 changed the probe and, away from the default scales and range, the worlds.
    fn valid_dynamics_versions(&self) -> RangeInclusive<u32> {
        let Parameters { physics, scales, .. } = &self.parameters;
        if *scales == Scales::UNIT && physics.range == Physics::bonded().range {
            1..=2
        } else {
            2..=2
        }
    }

    fn count_species(&self, seed: u64, stop: &AtomicBool) -> Result<Vec<SpeciesCount>, JobError> {
        let Parameters { start, physics, .. } = &self.parameters;
        let particles = start.generate_particles(physics, self.rule.colours(), seed);
        let mut world = Bonded::create_world(&self.rule, &self.parameters, &particles);
        let observer = SpinObserver::new(self.parameters.step_count, self.parameters.scales);
        let Ok(molecules) = observe(&mut CpuStepper::new(stop), &mut world, observer)
            .map_err(|_| JobError::Stopped)?
        else {
            return Ok(vec![SpeciesCount {
                species: "failed".into(),
                count: 1,
                notes: to_strings([""; 2]),
            }]);
        };
        let mut by_species = BTreeMap::<Species, Vec<_>>::new();
        for (molecule, spin) in molecules {
            by_species.entry(molecule.species.clone()).or_default().push((molecule, spin));
        }
        let counts = by_species.into_iter().map(|(species, molecules)| SpeciesCount {
            species: species.to_string(),
            count: molecules.len() as u64,
            notes: vec![
                format_mean(molecules.iter().filter_map(|(_, spin)| *spin)),
                to_cell(molecules[0].0.encode_fold(self.bond_length)),
            ],
        });
        Ok(counts.collect())
    }

    fn probe_columns(&self) -> Vec<String> {
        to_strings(BEHAVIOUR_COLUMNS.into_iter().chain([
            "name",
            "probed",
            "kind_share",
            "gaits",
            "soup_spin",
        ]))
    }

    fn max_probed_worlds(&self) -> usize {
        MAX_SPECIMENS
    }

    fn probe_species(
        &self,
        code: &str,
        notes: &[Vec<String>],
        stop: &AtomicBool,
    ) -> Result<SpeciesReport, JobError> {
        match code.parse().ok().filter(|species: &Species| species.get_size().is_some()) {
            Some(species) => {
                self.probe_specimens(&species, notes, stop).map_err(Error::into_job_error)
            }
            None => Ok(SpeciesReport {
                cells: vec![String::new(); self.probe_columns().len()],
                ..Default::default()
            }),
        }
    }
}

pub(super) fn format_behaviour(behaviour: Option<&Behaviour>) -> Vec<String> {
    let Some(Behaviour { kind, speed, spin, period }) = behaviour else {
        return to_strings([""; 4]);
    };
    vec![
        kind.to_string(),
        format_number(*speed),
        format_number(*spin),
        to_cell(period.map(format_number)),
    ]
}

/// Writes `decimals` decimals, and one more for each factor of ten by which `scale` is below 1.
fn format_rate(rate: f64, decimals: usize, scale: f64) -> String {
    format!("{rate:.*}", decimals + (-libm::log10(scale)).round() as usize)
}

/// Returns the mean as a cell, which is empty for no values.
fn format_mean(values: impl Iterator<Item = f64>) -> String {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    format_number(sum / count)
}
