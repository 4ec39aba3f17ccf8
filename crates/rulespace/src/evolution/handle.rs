//! The public handle of one ecosystem.

use std::io::{self, Write};
use std::path::Path;

use rulespace_core::{Dynamics, Simulation};
use rulespace_ecosystem::{Lineage, ParticleState, Totals};
use rulespace_input::read_text;
use rulespace_render::{Scene, Style, write_png};
use rulespace_rules::{Ancestors, Kind};

use crate::configuration::{Configuration, convert_rule};
use crate::error::{Error, Result, bail};
use crate::families::ecosystem::{
    Colouring, Ecosystems, LoadedEcosystem, SERIES_COLUMNS, create_scene, measure_population,
    read_state,
};
use crate::model::{Metadata, Model, Save};
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::{Options, Settings};
use crate::world::{MAX_STATE_BYTES, OutputFile, add_path, format_origin};

const DEFAULT_COLOUR_COUNT: usize = 3;

/// Particles that eat, reproduce, mutate and die: a pure function of the ancestors, the seed and
/// the settings.
///
/// ```
/// use rulespace::{Colouring, Ecosystem, Options};
///
/// let ancestors = ["n3r0".parse()?, "n3r36".parse()?];
/// let mut ecosystem = Ecosystem::new(&ancestors, &Options::default().with("neutral", "true")?, 0)?;
/// assert_eq!(ecosystem.list_population()[0], (ancestors[0].clone(), 150));
/// ecosystem.advance(1000)?;
/// assert_eq!(ecosystem.scene(Colouring::Lineage).step, 1000);
/// # Ok::<(), rulespace::Error>(())
/// ```
pub struct Ecosystem {
    rule: Rule,
    configuration: Configuration<Ecosystems>,
    metadata: Metadata,
    pub(super) state: rulespace_ecosystem::Ecosystem,
}

impl Rule {
    /// Returns the ecosystem whose founders have these chase rules, or the one ecosystem that is
    /// given. With no `ancestors`, the founders are random rules of the query's colours and kind,
    /// by default three and binary.
    pub fn from_ancestors(ancestors: &[Self], query: &Query) -> Result<Self> {
        let get_matrix = |rule: &Self| match rule {
            Self::Chase(matrix) => Ok(matrix.clone()),
            _ => bail!("an ancestor must be a chase rule, such as n3r105, not {rule}"),
        };
        let ancestors = match ancestors {
            [] => {
                let kind = if query.real { Kind::Real } else { query.get_kind() };
                Ancestors::from_random(query.colours.unwrap_or(DEFAULT_COLOUR_COUNT), kind)
            }
            [Self::Ecosystem(ancestors)] => Ok(ancestors.clone()),
            rules => Ancestors::from_rules(rules.iter().map(get_matrix).collect::<Result<_>>()?),
        };
        ancestors.map(Self::Ecosystem).map_err(Error::invalid)
    }
}

impl Ecosystem {
    /// Creates the random initial state of `seed`. `ancestors` are as in [`Rule::from_ancestors`].
    pub fn new(ancestors: &[Rule], options: &Options, seed: u64) -> Result<Self> {
        let rule = Rule::from_ancestors(ancestors, &Query::default())?;
        let ancestors = convert_rule::<Ecosystems>(&rule)?;
        let configuration = Configuration::<Ecosystems>::resolve(Some(&ancestors), options)?;
        Ecosystems::check_start(&configuration.parameters)?;
        let state = Ecosystems::create_state(&ancestors, &configuration.parameters, seed);
        let origin = Some(format_origin(seed, &configuration.settings));
        Ok(Self {
            rule,
            configuration,
            metadata: Metadata { origin, ..Metadata::default() },
            state,
        })
    }

    /// Reads a state file. `options` override its settings.
    pub fn load(path: &Path, options: &Options) -> Result<Self> {
        Self::parse(&read_text(path, MAX_STATE_BYTES)?, options).map_err(add_path(path))
    }

    /// Does what [`Self::load`] does, given the text of the file.
    pub fn parse(text: &str, options: &Options) -> Result<Self> {
        let LoadedEcosystem { ancestors, configuration, state, metadata } =
            read_state(text, None, options)?;
        Ok(Self { rule: Rule::Ecosystem(ancestors), configuration, metadata, state })
    }

    /// Writes the state, from which [`Self::parse`] continues exactly.
    pub fn write_state(&self, output: &mut dyn Write) -> io::Result<()> {
        Ecosystems::write_state(
            &self.state,
            &self.rule,
            self.get_settings(),
            &self.metadata,
            output,
        )
    }

    /// Returns what [`Self::write_state`] writes.
    pub fn format_state(&self) -> String {
        let mut bytes = Vec::new();
        self.write_state(&mut bytes).expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }

    /// Writes a file that [`Self::load`] reads. A different file is replaced only with `overwrite`.
    pub fn save(&self, path: &Path, overwrite: bool) -> Result<()> {
        let mut file = OutputFile::create(path, overwrite)?;
        self.write_state(&mut file).map_err(Error::from_write(path))?;
        file.commit(false)
    }

    /// Changes settings, as saving and loading with them would. After an error it is unchanged.
    pub fn set_parameters(&mut self, options: &Options) -> Result<()> {
        *self = Self::parse(&self.format_state(), options)?;
        Ok(())
    }

    /// Takes steps, with their births and deaths.
    pub fn advance(&mut self, step_count: u64) -> Result<()> {
        Ok(self.state.advance(step_count)?)
    }

    /// Returns a step count that takes some tens of milliseconds, for callers that must stay responsive.
    pub fn get_poll_interval(&self) -> u64 {
        self.state.get_poll_interval()
    }

    /// The ancestors.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.state.get_seed()
    }

    /// The steps since the founders, including those before a save.
    pub fn steps(&self) -> u64 {
        self.state.get_step()
    }

    /// Every setting, given or default, as a manifest records it.
    pub fn settings(&self) -> serde_json::Map<String, serde_json::Value> {
        self.get_settings().to_json()
    }

    pub(super) fn get_settings(&self) -> &Settings {
        &self.configuration.settings
    }

    /// The particles, with food in [`FOOD_COLOUR`](crate::FOOD_COLOUR).
    pub fn scene(&self, colouring: Colouring) -> Scene {
        create_scene(&self.state, colouring)
    }

    /// Draws that scene as a PNG file.
    pub fn png(&self, colouring: Colouring, style: Style) -> Result<Vec<u8>> {
        let (mut file, comment) = (Vec::new(), format!("{}, step {}", self.rule, self.steps()));
        write_png(&mut file, &[self.scene(colouring)], style, &comment)?;
        Ok(file)
    }

    /// Lists each living genome with its particle count, the commonest first.
    pub fn list_population(&self) -> Vec<(Rule, usize)> {
        let mut genomes = self.state.take_census().genomes;
        genomes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        genomes.into_iter().map(|(genome, count)| (Rule::Chase(genome), count)).collect()
    }

    /// Lists the founders' lineages, the living ones, and the extinct ones at which those branch.
    pub fn list_lineages(&self) -> Vec<Lineage> {
        self.state.list_lineages()
    }

    /// Lists the particles, in the order of a scene's discs.
    pub fn list_particles(&self) -> Vec<ParticleState> {
        self.state.list_particles()
    }

    /// Returns the births, deaths and mutations so far, and the step of any extinction.
    pub fn get_totals(&self) -> Totals {
        self.state.get_totals()
    }

    /// Returns the name and the current value of each measurement of `history.csv`.
    pub fn measure_population(&self) -> Vec<(&'static str, Option<f64>)> {
        let values = measure_population(&self.state, &self.state.take_census());
        SERIES_COLUMNS.into_iter().zip(values).collect()
    }

    /// Returns the tree of the living lineages in Newick format, with branch lengths in steps.
    pub fn format_newick(&self) -> String {
        self.state.format_newick()
    }
}
