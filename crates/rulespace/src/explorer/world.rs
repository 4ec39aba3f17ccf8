//! A live world of one rule. It takes the steps that `run` takes, and an edit is a save and a load.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_explorer::{
    Description, Edit, EditResult, ExportFormat, Label, LiveWorld, Sample, Task,
};
use rulespace_particles::LawName;
use rulespace_render::{GIF_EVERY, GIF_FRAMES, Palette, Scene, get_outcome_colour};

use super::export::{encode_gif, format_file_name};
use super::fields::{create_matrix_editor, list_fields};
use super::replay::Replay;
use super::spec::{ParsedSpec, WorldFactory};
use crate::atlas::resolved_rule::ResolvedRule;
use crate::configuration::name_outcome;
use crate::error::{Result, bail};
use crate::evolution::Ecosystem;
use crate::family::Family;
use crate::model::View;
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::{Options, Role, Settings, Value};
use crate::world::{RunOptions, World};

/// The generations of an automaton in a sixtieth of a second, at normal speed.
const CELL_SPEED: f64 = 0.5;
const MAX_LISTED_GENOMES: usize = 8;

pub(super) struct EditableWorld {
    factory: WorldFactory,
    spec: ParsedSpec,
    /// Those of a new world of `spec`. After an edit, `world` has lost those of its start.
    settings: Settings,
    world: World,
    replay: Replay,
}

impl EditableWorld {
    pub fn new(factory: WorldFactory, spec: ParsedSpec) -> Result<Self> {
        let ParsedSpec { rule, options, seed, specimen, .. } = &spec;
        let (world, command) = match &factory.census {
            _ if specimen.is_empty() => {
                let world = World::new(rule, options, *seed)?;
                let command = world.command();
                (world, command)
            }
            Some(census) => {
                let specimen = census.find_specimen(specimen)?;
                let command =
                    format!("{} {rule}{}", specimen.format_command(), options.format_flags());
                (specimen.load_world(Some(rule), options)?, command)
            }
            None => bail!("a specimen needs its census: rulespace serve DIR"),
        };
        let replay = Replay::new(command, if has_cells(rule) { "rle" } else { "json" });
        Ok(Self { factory, settings: world.instance.settings().clone(), spec, world, replay })
    }

    /// Whether the two have the same initial state, so that one can continue as the other.
    fn has_same_start(&self, other: &Self) -> bool {
        let list_facts = |world: &Self| {
            let ParsedSpec { rule, options, seed, specimen, .. } = &world.spec;
            let is_fixed =
                |name: &str| Role::Start.includes(name) || ["size", "dimensions"].contains(&name);
            let colours = rule.weights().map(|weights| weights.len());
            let ancestors = is_ecosystem(rule).then(|| rule.clone());
            let flags = world.settings.format_flags(is_fixed);
            let thresholds = options.thresholds.clone();
            (rule.family(), colours, ancestors, *seed, specimen.clone(), thresholds, flags)
        };
        list_facts(self) == list_facts(other)
    }

    /// Continues with the rule and the settings of `next`. After an error, `next` must replace it.
    fn continue_as(&mut self, next: &Self) -> Result<()> {
        let (rule, overrides) = (&next.spec.rule, list_overrides(&self.settings, &next.settings));
        // As in the command, all other settings come from the saved state.
        self.world.options.values.clear();
        self.world.set_parameters(Some(rule), &overrides)?;
        let [actual, expected] = [self.world.instance.settings(), &next.settings]
            .map(|settings| settings.format_flags(|name| !Role::Start.includes(name)));
        if actual != expected {
            bail!("a saved state cannot take these settings");
        }
        let flags = overrides.format_flags() + &next.settings.format_threshold_flags();
        self.replay.add_edit(self.world.steps(), format!("rulespace run {rule}{flags}"));
        (self.spec, self.settings) = (next.spec.clone(), next.settings.clone());
        Ok(())
    }

    /// Returns a function that creates a copy of the world, whose runs have `step_count` steps.
    fn prepare_copy(&self, step_count: u64) -> impl FnOnce() -> Result<World> + use<> {
        let (state, mut options) = (format_state(&self.world), self.spec.options.clone());
        options.values = [("steps", Value::Count(step_count))].into();
        move || World::parse(&state, Path::new("state"), None, &options)
    }

    /// Returns the steps between the frames of a GIF.
    fn get_frame_interval(&self) -> u64 {
        let scales = self.world.instance.get_scales();
        if has_cells(&self.spec.rule) { 1 } else { scales.scale_steps(GIF_EVERY, 1) }
    }
}

impl LiveWorld for EditableWorld {
    fn apply_edit(&mut self, edit: &Edit) -> rulespace_explorer::Result<EditResult> {
        let spec = ParsedSpec::from_edit(&self.spec.to_spec(), edit)?;
        let mut next = Self::new(self.factory.clone(), spec)?;
        let is_restart = matches!(edit, Edit::Restart | Edit::Text { .. }) || self.get_step() == 0;
        if !is_restart && self.has_same_start(&next) {
            if next.spec.to_spec() == self.spec.to_spec() {
                return Ok(EditResult::Continued);
            }
            match self.continue_as(&next) {
                Ok(()) => return Ok(EditResult::Continued),
                Err(cause) => next.spec.remark = format!("The world restarted: {cause}."),
            }
        }
        *self = next;
        Ok(EditResult::Restarted)
    }

    fn describe(&self) -> Description {
        let ParsedSpec { rule, options, remark, specimen, .. } = &self.spec;
        let mut selection = options.clone();
        selection.values.retain(|name, _| ["law", "dimensions"].contains(name));
        let defaults =
            ResolvedRule::new(rule, &selection).map(|it| it.settings).unwrap_or_default();
        let mut fields = list_fields(&self.settings, &defaults, rule.family() == Family::Chase);
        fields.retain(|field| specimen.is_empty() || !Role::Start.includes(&field.name));
        let ecosystem = Rule::from_ancestors(std::slice::from_ref(rule), &Query::default());
        let ecosystem = ecosystem.ok().filter(|ecosystem| ecosystem != rule);
        let (columns, _) = self.world.instance.describe_series();
        Description {
            spec: self.spec.to_spec(),
            name: rule.name().unwrap_or_default().into(),
            remark: remark.clone(),
            matrix: create_matrix_editor(rule),
            settings: fields,
            columns: columns.into_iter().map(String::from).collect(),
            default_speed: if has_cells(rule) {
                CELL_SPEED
            } else {
                self.get_frame_interval() as f64
            },
            is_ecosystem: is_ecosystem(rule),
            ecosystem_rule: ecosystem.map(|rule| rule.to_string()).unwrap_or_default(),
        }
    }

    fn get_step(&self) -> u64 {
        self.world.steps()
    }

    fn advance(
        &mut self,
        step_count: u64,
        stop: &AtomicBool,
    ) -> rulespace_explorer::Result<Vec<Sample>> {
        let (last_step, interval) =
            (self.get_step() + step_count, self.world.instance.describe_series().1);
        let mut samples = Vec::new();
        if self.get_step() == 0 {
            samples.push(Sample { step: 0, values: self.world.instance.measure_step() });
        }
        while self.get_step() < last_step {
            let sample_step =
                interval.map_or(last_step, |it| (self.get_step() + 1).next_multiple_of(it));
            let (step_count, instance) =
                (sample_step.min(last_step) - self.get_step(), &mut self.world.instance);
            instance.advance_to(instance.get_step() + step_count, stop)?;
            if sample_step <= last_step {
                samples.push(Sample { step: sample_step, values: instance.measure_step() });
            }
        }
        Ok(samples)
    }

    fn draw(&self, shows_lineages: bool) -> Scene {
        self.world.instance.draw(if shows_lineages { View::Lineages } else { View::Frame })
    }

    fn prepare_label(&self) -> Task<Label> {
        let (first_step, step_count) = (self.get_step(), self.world.instance.get_min_step_count());
        let create_copy = self.prepare_copy(step_count);
        Box::new(move |stop| {
            let mut world = create_copy()?;
            let genomes = list_genomes(&world)?;
            let report = world.run(RunOptions { stop: Some(stop), ..RunOptions::default() })?;
            let measurements = report.measurements.into_iter();
            Ok(Label {
                first_step,
                last_step: first_step + step_count,
                outcome: name_outcome(report.outcome).into(),
                rgb: get_outcome_colour(report.outcome),
                tags: report.behaviours.into_iter().map(String::from).collect(),
                measurements: measurements.map(|(name, value)| (name.into(), value)).collect(),
                genomes,
            })
        })
    }

    fn prepare_export(
        &self,
        format: ExportFormat,
    ) -> rulespace_explorer::Result<Task<(String, Vec<u8>)>> {
        let (rule, step, palette) = (&self.spec.rule, self.get_step(), self.factory.palette);
        if format == ExportFormat::State {
            let name = format_file_name(rule, step, self.replay.extension);
            let file = (name, format_state(&self.world).into_bytes());
            return Ok(Box::new(|_| Ok(file)));
        }
        let (name, interval) = (format_file_name(rule, step, "gif"), self.get_frame_interval());
        let step_count = (GIF_FRAMES - 1) * interval;
        let palette_flag = (palette != Palette::default()).then(|| format!(" --palette={palette}"));
        let comment = match self.replay.format_command(step + step_count) {
            Ok(command) => format!("{command} --gif={name}{}", palette_flag.unwrap_or_default()),
            Err(_) => format!("{rule}, step {step}"),
        };
        let create_copy = self.prepare_copy(step_count);
        Ok(Box::new(move |stop| {
            let mut instance = create_copy()?.instance;
            let first_step = instance.get_step();
            let draw_frame = |index| {
                instance.advance_to(first_step + index * interval, stop)?;
                Ok(instance.draw(View::Frame))
            };
            Ok((name, encode_gif(draw_frame, palette, &comment)?))
        }))
    }

    fn format_command(&self) -> rulespace_explorer::Result<String> {
        Ok(self.replay.format_command(self.get_step())?)
    }
}

fn format_state(world: &World) -> String {
    let mut bytes = Vec::new();
    world.write_state(&mut bytes).expect("writing to a Vec cannot fail");
    String::from_utf8(bytes).expect("JSON and RLE are UTF-8")
}

/// Lists the commonest genomes of an ecosystem. Other worlds have none.
fn list_genomes(world: &World) -> Result<Vec<(String, usize)>> {
    if !is_ecosystem(world.rule()) {
        return Ok(Vec::new());
    }
    let genomes = Ecosystem::parse(&format_state(world), &Options::default())?.list_population();
    let commonest = genomes.into_iter().take(MAX_LISTED_GENOMES);
    Ok(commonest.map(|(rule, count)| (rule.to_string(), count)).collect())
}

fn is_ecosystem(rule: &Rule) -> bool {
    matches!(rule, Rule::Ecosystem(_))
}

fn has_cells(rule: &Rule) -> bool {
    matches!(rule, Rule::Automaton(_))
}

/// Lists the options with which a state saved under `old` settings continues under `new` ones.
///
/// A state holds every setting of its motion, which another law discards, and the measuring
/// settings that differ from their defaults.
fn list_overrides(old: &Settings, new: &Settings) -> Options {
    let is_new_law = old.get("law") != new.get("law");
    let is_needed = |(name, value): &&(&'static str, Value)| match Role::Measurement.includes(name)
    {
        true => old.changed.values.get(name) != new.changed.values.get(name),
        false => {
            let is_motion = Role::Motion.includes(name) && *name != "steps";
            is_motion && (is_new_law || old.get(name) != Some(value))
        }
    };
    let default_law = is_new_law.then(|| ("law", Value::Keyword(LawName::Yashin.into())));
    Options::from_values(
        default_law.into_iter().chain(new.values.iter().filter(is_needed).cloned()),
    )
}
