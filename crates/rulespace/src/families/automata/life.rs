//! The Life-like family.

use rulespace_automata::{
    Grid, LIFE_COLUMNS, LIFE_DYNAMICS_VERSION, LifeObserver, LifeRule, LifeThresholds, LifeWorld,
    Outcome, Rule as CellRule, Shape, WorldError,
};
use rulespace_particles::InstructionSet;
use rulespace_render::Scene;
use rulespace_render::atlas::ClipSettings;

use super::model::{Automata, CellFamily, draw_grid};
use super::parameters::Parameters;
use crate::description::{RuleDescription, join_words};
use crate::family::Family;
use crate::model::{Draw, GetMeasurement, View};

pub(crate) struct Life;

impl CellFamily for Life {
    type Rule = LifeRule;
    type World = LifeWorld;
    type Observer = LifeObserver;
    type Thresholds = LifeThresholds;

    const FAMILY: Family = Family::Life;
    const DYNAMICS_VERSION: u32 = LIFE_DYNAMICS_VERSION;
    const DEFAULT_SHAPE: Shape = Shape::LIFE;
    const COLUMNS: &[&str] = &LIFE_COLUMNS;
    const MIN_STEP_COUNT: u64 = LifeObserver::MIN_STEP_COUNT;

    fn convert_rule(rule: CellRule) -> Option<LifeRule> {
        if let CellRule::Life(rule) = rule { Some(rule) } else { None }
    }

    fn wrap_rule(rule: LifeRule) -> CellRule {
        CellRule::Life(rule)
    }

    fn describe_rule(rule: LifeRule) -> RuleDescription {
        let describe_state = |is_alive, adjective, verb, negated_verb| {
            let counts = (0..=8).filter(|&count| rule.apply(is_alive, count));
            match join_words(counts.map(|count| count.to_string()), "or").as_str() {
                "none" => format!("A {adjective} cell {negated_verb}.\n"),
                counts => {
                    format!("A {adjective} cell {verb} with {counts} of its 8 neighbours alive.\n")
                }
            }
        };
        let text = describe_state(false, "dead", "is born", "is never born")
            + &describe_state(true, "live", "survives", "never survives");
        let facts = vec![
            ("number", rule.number().to_string()),
            ("lambda", rule.compute_lambda().to_string()),
            ("inverse", rule.to_inverse().to_string()),
        ];
        RuleDescription { paragraphs: vec![text], facts, dot: None }
    }

    fn create_world(rule: LifeRule, parameters: &Parameters, seed: u64) -> LifeWorld {
        let previous = parameters.is_second_order.then(|| Grid::empty(parameters.shape));
        LifeWorld::new(
            rule,
            &parameters.generate_cells(seed),
            previous.as_ref(),
            InstructionSet::get_active_level(),
        )
    }

    fn get_generation(world: &LifeWorld) -> u64 {
        world.get_generation()
    }

    fn to_grid(world: &LifeWorld) -> Grid {
        world.to_grid()
    }

    fn to_rle(world: &LifeWorld) -> String {
        world.to_rle()
    }

    fn create_observer(world: &LifeWorld, step_count: u64) -> Result<LifeObserver, WorldError> {
        LifeObserver::new(world, step_count)
    }

    fn classify(get: GetMeasurement, thresholds: &LifeThresholds) -> Option<Outcome> {
        thresholds.classify(get)
    }
}

impl Draw for Automata<Life> {
    type History = ();

    fn create_history(_: &LifeWorld, _: u64) {}

    fn draw(world: &LifeWorld, (): &(), _: View) -> Scene {
        draw_grid(&world.to_grid(), world.get_generation())
    }

    fn get_clip_settings(parameters: &Parameters) -> ClipSettings {
        ClipSettings::from_cell_count(parameters.shape.get_size().iter().product())
    }
}
