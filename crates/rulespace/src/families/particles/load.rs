//! From a state file to a world.

use rulespace_math::vector::norm;
use rulespace_particles::{
    AnyWorld, Boundary, ByDimension, LawName, Particle, Physics, World, match_dimension,
};
use rulespace_rules::BondedRule;

use super::bonded::{Bonded, create_bonded_world};
use super::chase::Chase;
use super::family::ParticleFamily;
use super::law_settings::get_law_name;
use super::model::Particles;
use super::parameters::{Parameters, format_sides};
use super::soup::Soup;
use super::state_file::StateFile;
use crate::configuration::Configuration;
use crate::error::{Result, bail};
use crate::instance::{LoadedWorld, create_instance};
use crate::rule::Rule;
use crate::settings::{MAX_PARTICLES, Options, Role, Value};

/// Coordinates beyond this would lose their precision when wrapped.
const MAX_COORDINATE: f64 = 1e12;

/// Creates the world in a state file. `rule` and `options` override what the file says.
pub(crate) fn load_state(
    state: StateFile,
    rule: Option<&Rule>,
    options: &Options,
) -> Result<LoadedWorld> {
    let rule = select_rule(&state, rule)?;
    let instance = match &rule {
        Rule::HunarLink(link) => bail!("its rule must be a matrix, such as {}", link.matrix()),
        Rule::Automaton(_) => bail!("it holds particles, but {rule} is a rule for cells"),
        Rule::Ecosystem(_) => bail!("it holds no genomes, but {rule} is an ecosystem"),
        Rule::Bonded(rule) => {
            let (configuration, world) = load_bonded(&state, rule, options)?;
            create_instance(rule.clone(), configuration, AnyWorld::Two(world))
        }
        _ if !state.bonds.is_empty() => bail!("it has bonds, but {rule} is not a bonded rule"),
        Rule::Chase(rule) => {
            let (configuration, world) = load_unbonded::<Chase>(&state, rule, options)?;
            create_instance(rule.clone(), configuration, world)
        }
        Rule::Soup(rule) => {
            let (configuration, world) = load_unbonded::<Soup>(&state, rule, options)?;
            create_instance(rule.clone(), configuration, world)
        }
    };
    Ok(LoadedWorld { rule, instance, metadata: state.metadata, remark: None })
}

pub(super) fn select_rule(state: &StateFile, rule: Option<&Rule>) -> Result<Rule> {
    let Some(rule) = rule.or(state.rule.as_ref()) else {
        bail!("it names no rule; give one on the command line")
    };
    Ok(rule.clone())
}

type Loaded<F, W> = Result<(Configuration<Particles<F>>, W)>;

fn load_unbonded<F: ParticleFamily>(
    state: &StateFile,
    rule: &F::Rule,
    options: &Options,
) -> Loaded<F, AnyWorld> {
    let (configuration, _) = resolve_state::<F>(state, rule, options)?;
    let parameters = &configuration.parameters;
    let mut world = match (&state.particles.0, parameters.get_physics()) {
        (ByDimension::Two(particles), _) => {
            AnyWorld::Two(F::create_world(rule, parameters, particles))
        }
        (ByDimension::Three(particles), ByDimension::Three(physics)) => {
            AnyWorld::Three(F::create_3d_world(rule, &physics, particles))
        }
        _ => unreachable!("the settings have the dimension of the particles"),
    };
    match_dimension!(&mut world, world => {
        world.restore(state.age, state.kernel_state.as_ref());
        world.set_step(state.step);
    });
    Ok((configuration, world))
}

pub(super) fn load_bonded(
    state: &StateFile,
    rule: &BondedRule,
    options: &Options,
) -> Loaded<Bonded, World> {
    let (configuration, stored_physics) = resolve_state::<Bonded>(state, rule, options)?;
    let Parameters { physics, bonding, .. } = &configuration.parameters;
    let ByDimension::Two(particles) = &state.particles.0 else {
        unreachable!("the settings of bonded rules allow only 2 dimensions")
    };
    let mut world = create_bonded_world(rule, &configuration.parameters, particles, &state.bonds)?;
    for bond in &state.bonds {
        let [from, to] = bond.map(|id| particles[id as usize].position);
        let is_intact = |physics: &Physics| {
            norm(physics.get_displacement(from, to)) <= bonding.unwrap_or_default().length
        };
        if is_intact(&stored_physics) && !is_intact(physics) {
            bail!(
                "bond {bond:?} crosses the edge of the stored torus, so another size or boundary would break it"
            );
        }
    }
    world.restore(state.age, state.kernel_state.as_ref());
    world.set_step(state.step);
    Ok((configuration, world))
}

/// Returns the configuration, and its physics with the file's own size and boundary.
fn resolve_state<F: ParticleFamily>(
    state: &StateFile,
    rule: &F::Rule,
    options: &Options,
) -> Result<(Configuration<Particles<F>>, Physics)> {
    let particle_count = match_dimension!(&state.particles.0, it => it.len() as u64);
    if !(1..=MAX_PARTICLES).contains(&particle_count) {
        bail!("a state needs from 1 to {MAX_PARTICLES} particles, not {particle_count}");
    }
    let dimension_count = state.particles.0.count_dimensions();
    let mut stored = state.options.clone();
    if get_law_name(&stored).is_some_and(|law| law != LawName::Yashin) {
        // Without a strength, a file means the formula as its program has it.
        stored.values.entry("strength").or_insert(Value::Number(1.0));
    }
    let mut stored = stored.keep_for_law(state.options.values.get("law"), options);
    for given in [&stored, options] {
        check_dimensions(given, dimension_count)?;
    }
    if dimension_count == 2 && state.size[2].is_some() {
        bail!("it has a depth, but its particles have 2 coordinates");
    }
    let dimensions = ("dimensions", Value::Count(dimension_count as u64));
    let law = options.values.get("law").or(stored.values.get("law"));
    let law = law.map(|law| ("law", law.clone()));
    let selection = Options::from_values(law.into_iter().chain([dimensions.clone()]));
    let defaults = F::get_defaults().select_defaults(F::FAMILY, &selection)?;

    let sides = &state.size[..dimension_count];
    let mut size: Vec<_> = sides
        .iter()
        .zip(defaults.get_sides())
        .map(|(side, default)| side.unwrap_or(default))
        .collect();
    if let Some(given) = stored.values.get("size") {
        let mut given = given.get_sides().to_vec();
        if given[0] == given[1] {
            given.resize(dimension_count, given[0]);
        }
        if given != size && state.size != [None; 3] {
            bail!("its size differs from its width and height");
        }
        size = given;
    }
    let has_size = stored.values.contains_key("size") || !sides.contains(&None);
    let particles = ("particles", Value::Count(particle_count));
    stored.values.extend([dimensions, ("size", Value::from_sides(&size)), particles]);
    let boundary = stored.values.get("boundary").and_then(|value| value.to_string().parse().ok());

    let merged = stored.overridden_by(&options.clone().without(Role::Start));
    let configuration = Configuration::<Particles<F>>::resolve(Some(rule), &merged)?;
    for (&name, value) in options.values.iter().filter(|(name, _)| Role::Start.includes(name)) {
        if !configuration.settings.values.contains(&(name, value.clone())) {
            bail!("{name} shapes a random start, and cannot change a stored one");
        }
    }
    let (physics, sides) =
        (&configuration.parameters.physics, configuration.parameters.get_sides());
    // Only the torus that the particles were stored for may wrap them.
    let may_wrap = physics.boundary == Boundary::Torus && has_size && sides == size;
    let advice = match (has_size, dimension_count) {
        (true, _) => "",
        (false, 2) => "; add a width and height",
        (false, _) => "; add a width, height and depth",
    };
    let bounds = (!may_wrap).then_some((&sides[..], advice));
    match_dimension!(&state.particles.0, it => check_particles(it, F::count_colours(rule), bounds))?;
    let boundary = boundary.unwrap_or(defaults.physics.boundary);
    let stored_physics = Physics { size: [size[0], size[1]], boundary, ..physics.clone() };
    Ok((configuration, stored_physics))
}

/// Rejects settings that name another dimension than that of the particles.
fn check_dimensions(options: &Options, count: usize) -> Result<()> {
    match (options.values.get("dimensions"), options.values.get("size")) {
        (Some(given), _) if *given != Value::Count(count as u64) => {
            bail!("dimensions is {given}, but the particles have {count} coordinates")
        }
        (_, Some(size @ Value::Volume(_))) if count == 2 => {
            bail!("size {size} has a depth, but the particles have 2 coordinates")
        }
        _ => Ok(()),
    }
}

/// `bounds` has the sides that the particles must be within, and the advice if one is not.
fn check_particles<const D: usize>(
    particles: &[Particle<D>],
    colour_count: usize,
    bounds: Option<(&[f64], &str)>,
) -> Result<()> {
    for (id, Particle { colour, position, velocity }) in particles.iter().enumerate() {
        if usize::from(*colour) >= colour_count {
            bail!("particle {id} has colour {colour}, but the rule's last is {}", colour_count - 1);
        } else if !position.iter().all(|x| x.abs() <= MAX_COORDINATE) {
            let position = position.map(|x| format!("{x:e}")).join(", ");
            bail!(
                "particle {id} must be within {MAX_COORDINATE:e} of the origin, not at {position}"
            );
        } else if !velocity.iter().all(|component| component.is_finite()) {
            bail!("particle {id} must have a finite velocity, not {velocity:?}");
        } else if let Some((sides, advice)) = bounds
            && !position.iter().zip(sides).all(|(x, &side)| (0.0..=side).contains(x))
        {
            let (position, size) =
                (position.map(|x| x.to_string()).join(", "), format_sides(sides));
            bail!("particle {id} at {position} is outside the world's size of {size}{advice}");
        }
    }
    Ok(())
}
