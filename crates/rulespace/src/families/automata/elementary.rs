//! The elementary family.

use std::sync::{Mutex, PoisonError};

use rulespace_automata::{
    ELEMENTARY_COLUMNS, ELEMENTARY_DYNAMICS_VERSION, ElementaryObserver, ElementaryRule,
    ElementaryThresholds, ElementaryWorld, Grid, Outcome, Rule as CellRule, Shape, WorldError,
};
use rulespace_core::Simulation;
use rulespace_render::atlas::ClipSettings;
use rulespace_render::{Content, Scene};

use super::model::{Automata, CellFamily, draw_grid};
use super::parameters::Parameters;
use crate::description::RuleDescription;
use crate::family::Family;
use crate::model::{CountSpecies, Draw, GetMeasurement, View};

const MAX_PICTURE_ROWS: u64 = 1024;
const MAX_PICTURE_CELLS: u64 = 1 << 25;
/// The columns and rows of an animation's frame, few enough for single cells to be seen.
const FRAME_SIZE: (usize, u64) = (200, 150);

pub(crate) struct Elementary;

impl CountSpecies for Automata<Elementary> {}

impl CellFamily for Elementary {
    type Rule = ElementaryRule;
    type World = ElementaryWorld;
    type Observer = ElementaryObserver;
    type Thresholds = ElementaryThresholds;

    const FAMILY: Family = Family::Elementary;
    const DYNAMICS_VERSION: u32 = ELEMENTARY_DYNAMICS_VERSION;
    const DEFAULT_SHAPE: Shape = Shape::RING;
    const COLUMNS: &[&str] = &ELEMENTARY_COLUMNS;
    const MIN_STEP_COUNT: u64 = ElementaryObserver::MIN_STEP_COUNT;

    fn convert_rule(rule: CellRule) -> Option<ElementaryRule> {
        if let CellRule::Elementary(rule) = rule { Some(rule) } else { None }
    }

    fn wrap_rule(rule: ElementaryRule) -> CellRule {
        CellRule::Elementary(rule)
    }

    fn describe_rule(rule: ElementaryRule) -> RuleDescription {
        let inputs: String = (0..8).rev().map(|input| format!("  {input:03b}")).collect();
        let outputs: String =
            (0..8).rev().map(|input| format!("   {} ", rule.0 >> input & 1)).collect();
        let table = format!(
            "A cell between its neighbours{inputs}\nbecomes, where 1 is alive    {outputs}"
        );
        let facts = vec![
            ("lambda", rule.compute_lambda().to_string()),
            ("inverse", rule.to_inverse().to_string()),
            ("mirror", rule.to_mirror().to_string()),
        ];
        RuleDescription { paragraphs: vec![table], facts, dot: None }
    }

    fn create_world(rule: ElementaryRule, parameters: &Parameters, seed: u64) -> ElementaryWorld {
        ElementaryWorld::new(rule, &parameters.generate_cells(seed)).expect("the shape has one row")
    }

    fn get_generation(world: &ElementaryWorld) -> u64 {
        world.get_generation()
    }

    fn to_grid(world: &ElementaryWorld) -> Grid {
        world.to_grid()
    }

    fn to_rle(world: &ElementaryWorld) -> String {
        world.to_rle()
    }

    fn create_observer(
        world: &ElementaryWorld,
        step_count: u64,
    ) -> Result<ElementaryObserver, WorldError> {
        ElementaryObserver::new(world, step_count)
    }

    fn classify(get: GetMeasurement, thresholds: &ElementaryThresholds) -> Option<Outcome> {
        thresholds.classify(get)
    }
}

/// What a space-time picture is recomputed from.
pub(crate) struct SpaceTimeHistory {
    /// A copy of the world, no later than the top row of any picture. Drawing advances it.
    earlier_world: Mutex<ElementaryWorld>,
    max_rows: u64,
}

impl Draw for Automata<Elementary> {
    type History = SpaceTimeHistory;

    fn create_history(world: &ElementaryWorld, step_count: u64) -> SpaceTimeHistory {
        let [width, _] = world.shape().get_size();
        let max_rows = (step_count + 1).min(MAX_PICTURE_ROWS).min(MAX_PICTURE_CELLS / width as u64);
        SpaceTimeHistory { earlier_world: Mutex::new(world.clone()), max_rows }
    }

    /// Draws the middle columns of the latest generations, with time running down.
    fn draw(world: &ElementaryWorld, history: &SpaceTimeHistory, view: View) -> Scene {
        let ([width, _], step) = (world.shape().get_size(), world.get_generation());
        let (columns, rows) = match view {
            View::State => return draw_grid(&world.to_grid(), step),
            View::Frame | View::Lineages => FRAME_SIZE,
            View::Picture { max_columns } => (max_columns, u64::MAX),
        };
        let (columns, rows) = (columns.min(width), rows.min(history.max_rows));
        let row_count = world.get_step() + 1;
        let advance_to_top = |earlier: &mut ElementaryWorld, rows: u64| {
            earlier.advance(row_count.saturating_sub(rows) - earlier.get_step());
        };
        let mut earlier = history.earlier_world.lock().unwrap_or_else(PoisonError::into_inner);
        advance_to_top(&mut earlier, history.max_rows);
        let mut top = earlier.clone();
        advance_to_top(&mut top, rows);

        let grid =
            top.compute_history(rows.min(row_count)).expect("a picture is within the limits");
        let (left, [_, filled_rows]) = ((width - columns) / 2, grid.shape().get_size());
        let cells = (0..filled_rows).flat_map(|y| (left..left + columns).map(move |x| [x, y]));
        let mut states: Vec<u8> = cells.map(|cell| grid.get(cell).into()).collect();
        states.resize(columns * rows as usize, 0);
        let content = Content::Cells { columns, states };
        Scene { size: [columns as f64, rows as f64], periodic: false, step, content, depth: None }
    }

    /// Scrolling frames share most of their rows, so they compress as a small world's do.
    fn get_clip_settings(_: &Parameters) -> ClipSettings {
        ClipSettings { frame_count: 60, ..ClipSettings::from_cell_count(0) }
    }
}
