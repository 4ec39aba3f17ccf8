//! Naming and probing the molecules in a file.

use rayon::prelude::*;
use rulespace_core::CpuStepper;
use rulespace_molecules::{Molecule, find_molecules, parse_catalogue};
use rulespace_rules::BondedRule;

use super::bonded::{Bonded, convert_interactions, create_probe};
use super::census::{BEHAVIOUR_COLUMNS, format_behaviour};
use super::load::{load_bonded, select_rule};
use super::model::Particles;
use crate::configuration::Configuration;
use crate::error::{Error, Result, bail};
use crate::rule::Rule;
use crate::settings::Options;
use crate::space::to_strings;

/// Returns a header, then a row for each molecule of a state file or of Yashin's catalogue.
pub(crate) fn identify_molecules(
    text: &str,
    rule: Option<&Rule>,
    options: &Options,
) -> Result<Vec<Vec<String>>> {
    let state = (!text.trim_start().starts_with('[')).then(|| text.parse()).transpose()?;
    let rule = match &state {
        Some(state) => select_rule(state, rule)?,
        None => rule.cloned().unwrap_or_else(|| Rule::Bonded(BondedRule::floating_life())),
    };
    let Rule::Bonded(rule) = rule else {
        bail!("{rule} forms no bonds, so there are no molecules to identify")
    };
    let (parameters, molecules) = if let Some(state) = state {
        let (configuration, world) = load_bonded(&state, &rule, options)?;
        (configuration.parameters, find_molecules(&world))
    } else {
        let parameters =
            Configuration::<Particles<Bonded>>::resolve(Some(&rule), options)?.parameters;
        let molecules =
            parse_catalogue(text, &convert_interactions(&rule, &parameters), parameters.scales);
        (parameters, molecules.map_err(Error::invalid)?)
    };
    let probe = create_probe(&rule, &parameters)?;
    let create_row = |molecule: &Molecule| {
        let behaviour = probe.run(&mut CpuStepper::default(), molecule)?;
        let names = molecule.species.get_names(&rule, behaviour.map(|behaviour| behaviour.kind));
        let identity = vec![molecule.species.to_string(), molecule.particles.len().to_string()];
        Ok([identity, format_behaviour(behaviour.as_ref()), vec![names.join(" or ")]].concat())
    };
    let header =
        to_strings(["species", "size"].into_iter().chain(BEHAVIOUR_COLUMNS).chain(["name"]));
    rayon::iter::once(Ok(header)).chain(molecules.par_iter().map(create_row)).collect()
}
