//! Worlds from stored or given states.

use std::path::Path;

use rulespace_input::read_text;
use rulespace_particles::{ByDimension, Particle};
use rulespace_render::{Content, Scene};
use sha2::{Digest, Sha256};

use super::handle::{Source, World};
use crate::error::{Error, Result, bail};
use crate::families::{automata, ecosystem, particles};
use crate::instance::LoadedWorld;
use crate::model::View;
use crate::peers::{self, PeerWorld};
use crate::rule::Rule;
use crate::settings::{Options, Role};

pub(crate) const MAX_STATE_BYTES: u64 = 2 << 30;
/// Stands for the state file in the command of a world that has none.
const UNSAVED_STATE: &str = "STATE_FILE";

impl World {
    /// Reads a state file, a pattern or a file of a Particle Life program. `rule` and `options`
    /// override what the file says. A file without particles gives the random start of seed 0.
    pub fn load(path: &Path, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        Self::load_with_seed(path, rule, options, None)
    }

    /// The same with another `seed`, which is an error for a file that has particles or cells.
    pub fn load_with_seed(
        path: &Path,
        rule: Option<&Rule>,
        options: &Options,
        seed: Option<u64>,
    ) -> Result<Self> {
        let world = if peers::is_archive(path) {
            let peer = peers::read_save(path, options);
            peer.and_then(|peer| Self::from_peer(peer, path, rule, options, seed))
        } else {
            Self::from_text(&read_text(path, MAX_STATE_BYTES)?, path, rule, options, seed)
        };
        world.map_err(add_path(path))
    }

    /// Does what [`Self::load`] does, given the text of the file.
    pub fn parse(text: &str, path: &Path, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        Self::from_text(text, path, rule, options, None).map_err(add_path(path))
    }

    fn from_text(
        text: &str,
        path: &Path,
        rule: Option<&Rule>,
        options: &Options,
        seed: Option<u64>,
    ) -> Result<Self> {
        let from_peer = |peer: Result<_>| Self::from_peer(peer?, path, rule, options, seed);
        if let Some(peer) = peers::parse_text(text) {
            return from_peer(peer);
        }
        let mut options = options.clone();
        let rule = rule.map(|rule| rule.split_suffix(&mut options)).transpose()?;
        match load_any(text, path, rule.as_ref(), &options, 0) {
            Ok(loaded) => check_no_seed(seed).map(|()| Self::from_loaded(loaded, path, options)),
            Err(error) => peers::parse_other_text(text).map_or(Err(error), from_peer),
        }
    }

    fn from_peer(
        peer: PeerWorld,
        path: &Path,
        rule: Option<&Rule>,
        options: &Options,
        seed: Option<u64>,
    ) -> Result<Self> {
        let Some(rule) = rule.cloned().or(peer.rule.map(Rule::Chase)) else {
            bail!("it has no matrix; give a rule on the command line")
        };
        let world = if let Some(particles) = peer.particles {
            check_no_seed(seed)?;
            let particles = particles::StoredParticles(ByDimension::Two(particles));
            let state =
                particles::StateFile { particles, options: peer.options, ..Default::default() };
            let loaded = particles::load_state(state, Some(&rule), options)?;
            Self::from_loaded(loaded, path, options.clone())
        } else {
            let law = peer.options.values.get("law").cloned();
            let merged = peer.options.keep_for_law(law.as_ref(), options).overridden_by(options);
            Self::new(&rule, &merged, seed.unwrap_or(0))?
        };
        Ok(Self { remark: Some(format!("{}: {}", path.display(), peer.remark)), ..world })
    }

    /// Creates a world of these particles, with `bonds` as pairs of their indices. Unless `options`
    /// give a size, it has the default one, and the particles must lie inside it.
    pub fn from_particles<const D: usize>(
        rule: &Rule,
        options: &Options,
        particles: &[Particle<D>],
        bonds: &[[u32; 2]],
    ) -> Result<Self> {
        const { assert!(D == 2 || D == 3, "the dimension D must be 2 or 3") };
        let particles = match D {
            2 => ByDimension::Two(particles.iter().map(Particle::to_dimension).collect()),
            _ => ByDimension::Three(particles.iter().map(Particle::to_dimension).collect()),
        };
        let (particles, bonds) = (particles::StoredParticles(particles), bonds.to_vec());
        let state = particles::StateFile { particles, bonds, ..Default::default() };
        let loaded = particles::load_state(state, Some(rule), options)?;
        Ok(Self::from_loaded(loaded, Path::new(UNSAVED_STATE), options.clone()))
    }

    /// Changes the rule, settings or thresholds of a running world. It continues exactly as it would
    /// if saved and loaded with these overrides. After an error it is unchanged.
    pub fn set_parameters(&mut self, rule: Option<&Rule>, options: &Options) -> Result<()> {
        let old_law = self.instance.settings().changed.values.get("law");
        let kept = self.options.clone().without(Role::Start).keep_for_law(old_law, options);
        let mut options = kept.overridden_by(options);
        let rule = rule.map(|rule| rule.split_suffix(&mut options)).transpose()?;
        let (mut text, path) = (Vec::new(), Path::new(UNSAVED_STATE));
        self.write_state(&mut text)?;
        let (text, step) = (String::from_utf8_lossy(&text), self.steps());
        let loaded = load_any(&text, path, rule.as_ref(), &options, step)?;
        let step_offset = step - loaded.instance.get_step();
        *self = Self { step_offset, ..Self::from_loaded(loaded, path, options) };
        Ok(())
    }

    fn from_loaded(loaded: LoadedWorld, path: &Path, options: Options) -> Self {
        let LoadedWorld { rule, instance, mut metadata, remark } = loaded;
        metadata.origin.get_or_insert_with(|| hash_scene(&instance.draw(View::State)));
        let source = Source::File(path.into());
        Self { rule, instance, options, source, metadata, remark, step_offset: 0 }
    }
}

fn check_no_seed(seed: Option<u64>) -> Result<()> {
    match seed {
        Some(seed) => bail!("it holds the initial state, so --seed {seed} does not apply"),
        None => Ok(()),
    }
}

fn load_any(
    text: &str,
    path: &Path,
    rule: Option<&Rule>,
    options: &Options,
    step: u64,
) -> Result<LoadedWorld> {
    if automata::is_pattern(text, path) {
        automata::load_pattern(text, rule, options)
    } else if ecosystem::is_state(text) {
        Ok(ecosystem::read_state(text, rule, options)?.into())
    } else {
        particles::load_state(particles::StateFile { step, ..text.parse()? }, rule, options)
    }
}

/// Returns a header, then a row for each molecule of a state file or of Yashin's catalogue, in file
/// order; or for each object of a pattern.
pub fn identify(path: &Path, rule: Option<&Rule>, options: &Options) -> Result<Vec<Vec<String>>> {
    let text = read_text(path, MAX_STATE_BYTES)?;
    if ecosystem::is_state(&text) {
        bail!("{} holds an ecosystem, which has no molecules or objects", path.display());
    }
    let is_pattern = automata::is_pattern(&text, path);
    let identify =
        if is_pattern { automata::identify_objects } else { particles::identify_molecules };
    identify(&text, rule, options).map_err(add_path(path))
}

pub(crate) fn add_path(path: &Path) -> impl Fn(Error) -> Error {
    |cause| Error::Invalid(format!("{}: {cause}", path.display()))
}

/// Identifies an initial state that no seed gave.
fn hash_scene(scene: &Scene) -> String {
    let mut hash = Sha256::new();
    match &scene.content {
        Content::Cells { states, .. } => hash.update(states),
        Content::Discs { discs, .. } => {
            let rows = discs.iter().map(|disc| {
                [[disc.colour.into(), 0.0], disc.position, disc.velocity.map(f64::from)]
            });
            rows.flatten().flatten().for_each(|value| hash.update(value.to_le_bytes()));
        }
    }
    if let Some(depth) = &scene.depth {
        let velocities = depth.velocities.iter().map(|&velocity| f64::from(velocity));
        let values = depth.positions.iter().copied().chain(velocities);
        values.for_each(|value| hash.update(value.to_le_bytes()));
    }
    format!("state {}", hex::encode(&hash.finalize()[..8]))
}
