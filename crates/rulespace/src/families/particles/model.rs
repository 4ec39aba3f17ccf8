//! The model that all families of particle rules share.

use std::io::{self, Write};
use std::iter::zip;
use std::marker::PhantomData;

use rulespace_analysis::{AnyMotionObserver, Behaviour, Column, Measurements, Outcome};
use rulespace_analysis::{SeriesSampler, Thresholds, classify, find_behaviours};
use rulespace_core::{BatchStepper, CpuStepper, Dynamics, Simulation, StepRequest};
use rulespace_gpu::GpuStepper;
use rulespace_particles::{
    AnyWorld, Boundary, ByDimension, Law, Particle, Physics, Scales, World, match_dimension,
};
use rulespace_render::atlas::{ClipSettings, Matrix};
use rulespace_render::{Content, Depth, Disc, Palette, Scene};
use rulespace_search::SearchSpace;
use strum::{VariantArray, VariantNames};

use super::family::ParticleFamily;
use super::parameters::Parameters;
use super::state_file::write_state_file;
use crate::description::RuleDescription;
use crate::error::{Result, bail};
use crate::family::Family;
use crate::model::{
    Classify, Draw, Enumerate, GetMeasurement, MeasureSeries, Metadata, Model, Save, View,
};
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::{Resolver, Settings};
use crate::space::{RuleSpace, RuleTable};

pub(crate) struct Particles<F>(PhantomData<F>);

impl<F: ParticleFamily> Dynamics for Particles<F> {
    type Rule = F::Rule;
    type Parameters = Parameters;
    type State = AnyWorld;

    fn create_state(rule: &F::Rule, parameters: &Parameters, seed: u64) -> AnyWorld {
        let (start, colour_count) = (&parameters.start, F::count_colours(rule));
        match parameters.get_physics() {
            ByDimension::Two(physics) => {
                let particles = start.generate_particles(&physics, colour_count, seed);
                AnyWorld::Two(F::create_world(rule, parameters, &particles))
            }
            ByDimension::Three(physics) => {
                let particles = start.generate_particles(&physics, colour_count, seed);
                AnyWorld::Three(F::create_3d_world(rule, &physics, &particles))
            }
        }
    }
}

impl<F: ParticleFamily> Model for Particles<F> {
    const FAMILY: Family = F::FAMILY;
    const DYNAMICS_VERSION: u32 = 4;

    fn convert_rule(rule: &Rule) -> Option<F::Rule> {
        F::convert_rule(rule)
    }

    fn resolve_parameters(resolver: &mut Resolver, rule: Option<&F::Rule>) -> Result<Parameters> {
        let parameters =
            F::get_defaults().resolve(F::FAMILY, resolver, rule.map_or(1.0, F::get_max_weight))?;
        rule.map_or(Ok(()), |rule| parameters.check_colour_count(F::count_colours(rule)))?;
        Ok(parameters)
    }

    fn check_start(parameters: &Parameters) -> Result<()> {
        parameters.check_start()
    }

    /// Version 3 changed the neighbour lists' skin and contact. Version 4 changed measurements,
    /// and added the other laws and 3-D.
    fn get_motion_version(parameters: &Parameters) -> u32 {
        let Parameters { physics, scales, max_weight, .. } = parameters;
        let is_changed = *scales != Scales::UNIT
            || physics.range != Physics::default().range
            || *max_weight > 1.0;
        match physics.law != Law::Yashin || parameters.depth.is_some() {
            true => 4,
            false if is_changed => 3,
            false => 2,
        }
    }

    fn get_scales(parameters: &Parameters) -> Scales {
        parameters.scales
    }

    fn get_age(world: &AnyWorld) -> u64 {
        match_dimension!(world, world => world.get_age())
    }

    fn get_unwrapped_positions(world: &AnyWorld) -> (Vec<[f64; 2]>, Vec<f64>) {
        match world {
            AnyWorld::Two(world) => (world.unwrapped_positions(), Vec::new()),
            AnyWorld::Three(world) => {
                world.unwrapped_positions().into_iter().map(|[x, y, z]| ([x, y], z)).unzip()
            }
        }
    }

    fn count_gpu_particles(parameters: &Parameters) -> Option<usize> {
        (F::RUNS_ON_GPU && parameters.depth.is_none()).then_some(parameters.start.particles)
    }

    fn advance_on_gpu(stepper: &mut GpuStepper, batch: &mut [StepRequest<AnyWorld>]) -> Result<()> {
        let mut requests = Vec::new();
        for StepRequest { state, target_step, failure } in &mut *batch {
            let AnyWorld::Two(state) = state else { bail!("the GPU does not cover 3-D worlds") };
            requests.push(StepRequest { state, target_step: *target_step, failure: *failure });
        }
        stepper.advance_batch(&mut requests)?;
        let failures: Vec<_> = requests.into_iter().map(|request| request.failure).collect();
        zip(batch, failures).for_each(|(request, failure)| request.failure = failure);
        Ok(())
    }
}

impl<F: ParticleFamily> Classify for Particles<F> {
    type Observer = AnyMotionObserver;
    type Thresholds = Thresholds;

    const OUTCOMES: &[&str] = Outcome::VARIANTS;
    const TIE_ORDER: &[&str] = Outcome::TIE_ORDER;
    const SHARE_COLUMNS: &[&str] =
        &["still_share", "chasing_share", "chaotic_share", "gliding_share"];
    const TAGS: &[&str] = <Behaviour as VariantNames>::VARIANTS;

    fn list_measurements() -> Vec<&'static str> {
        Column::VARIANTS.iter().map(Into::into).chain(F::EXTRA_COLUMNS.to_vec()).collect()
    }

    fn get_default_thresholds(parameters: &Parameters) -> Thresholds {
        Thresholds::new(parameters.scales)
    }

    fn get_min_step_count(parameters: &Parameters, age: u64) -> u64 {
        parameters.measurement.get_min_step_count(age)
    }

    fn create_observer(
        world: &AnyWorld,
        parameters: &Parameters,
        step_count: u64,
    ) -> Result<Self::Observer> {
        Ok(AnyMotionObserver::new(world, step_count, &parameters.measurement))
    }

    fn collect_measurements(
        motion: Measurements,
        world: &mut AnyWorld,
        rule: &F::Rule,
        parameters: &Parameters,
        stepper: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>> {
        let extra_values = match world {
            AnyWorld::Two(world) => F::measure_extra_columns(world, rule, parameters, stepper)?,
            AnyWorld::Three(_) => Vec::new(),
        };
        Ok(Column::VARIANTS.iter().map(|&it| motion.get(it)).chain(extra_values).collect())
    }

    fn classify(get: GetMeasurement, thresholds: &Thresholds) -> Option<&'static str> {
        classify(|column| get(column.into()), thresholds).map(Into::into)
    }

    fn find_tags(get: GetMeasurement, thresholds: &Thresholds) -> Vec<&'static str> {
        let behaviours = find_behaviours(|column| get(column.into()), thresholds);
        behaviours.into_iter().map(Into::into).collect()
    }
}

impl<F: ParticleFamily> MeasureSeries for Particles<F> {
    type Sampler = SeriesSampler;

    fn list_series_columns() -> Vec<&'static str> {
        SeriesSampler::list_columns().map(Into::into).collect()
    }

    fn create_sampler(parameters: &Parameters) -> SeriesSampler {
        SeriesSampler::new(&parameters.measurement)
    }

    fn get_reference_interval(sampler: &SeriesSampler) -> Option<u64> {
        Some(sampler.get_reference_interval())
    }

    fn add_reference(sampler: &mut SeriesSampler, world: &AnyWorld) {
        match_dimension!(world, world => sampler.add_reference(world));
    }

    fn measure_step(sampler: &mut SeriesSampler, world: &AnyWorld) -> Vec<Option<f64>> {
        match_dimension!(world, world => sampler.measure(world))
    }
}

impl<F: ParticleFamily> Enumerate for Particles<F> {
    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        let space = F::create_space(query, grid)?;
        grid.iter().try_for_each(|point| point.check_colour_count(space.get_colour_count()))?;
        Ok(space)
    }

    fn create_search_space(query: &Query, parameters: &Parameters) -> Result<Box<dyn SearchSpace>> {
        F::create_search_space(query, parameters)
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable> {
        F::create_rule_table(grid)
    }

    fn describe_rule(rule: &F::Rule, palette: Palette) -> RuleDescription {
        F::describe_rule(rule, palette)
    }

    fn get_matrix(rule: &F::Rule, parameters: &Parameters) -> Option<Matrix> {
        F::get_matrix(rule, parameters)
    }
}

impl<F: ParticleFamily> Draw for Particles<F> {
    type History = ();

    fn create_history(_: &AnyWorld, _: u64) {}

    fn draw(world: &AnyWorld, (): &(), _: View) -> Scene {
        match_dimension!(world, world => create_scene(world))
    }

    fn get_clip_settings(parameters: &Parameters) -> ClipSettings {
        ClipSettings::from_disc_count(parameters.start.particles)
    }
}

impl<F: ParticleFamily> Save for Particles<F> {
    fn write_state(
        world: &AnyWorld,
        rule: &Rule,
        settings: &Settings,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        match_dimension!(world, world => write_state_file(world, rule, settings, metadata, output))
    }
}

fn create_scene<const D: usize>(world: &World<D>) -> Scene {
    let (&Physics { size, boundary, radius, .. }, particles) = (world.physics(), world.particles());
    let depth = (D == 3).then(|| Depth {
        size: size[D - 1],
        positions: particles.iter().map(|particle| particle.position[D - 1]).collect(),
        velocities: particles.iter().map(|particle| particle.velocity[D - 1]).collect(),
    });
    let discs = particles.into_iter().map(|particle| {
        let Particle { colour, position, velocity } = particle.to_dimension();
        Disc { colour, position, velocity }
    });
    let content = Content::Discs { discs: discs.collect(), radius, links: world.bonds() };
    let (size, periodic) = ([size[0], size[1]], boundary == Boundary::Torus);
    Scene { size, periodic, step: world.get_step(), content, depth }
}
