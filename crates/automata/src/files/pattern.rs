//! The contents of a pattern file, and its placement in a world.

use fearless_simd::Level;

use crate::elementary::ElementaryWorld;
use crate::error::WorldError;
use crate::grid::{Boundary, Grid, Shape};
use crate::life::LifeWorld;
use crate::rules::{ElementaryRule, LifeRule, Rule};

/// The comment that marks a second-order world. A format version follows it.
pub const SECOND_ORDER_TAG: &str = "#C rulespace second-order";
/// The prefix of each comment that holds part of the previous generation.
pub const PREVIOUS_TAG: &str = "#C rulespace before";
/// The comment that says, as `true` or `false`, whether `b` stands for a live cell.
pub const INVERTED_TAG: &str = "#C rulespace inverted";

/// The contents of an RLE or `.cells` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// The rule, if the file names one.
    pub rule: Option<Rule>,
    /// The world that the rule's suffix specifies.
    pub shape: Option<Shape>,
    /// Messages for the user about text that was ignored, or that Golly reads differently.
    pub warnings: Vec<String>,
    /// The cells that differ from the background, in a grid of at least the header's size.
    pub cells: Grid,
    pub(super) is_inverted: Option<bool>,
    pub(super) previous: Option<Grid>,
    /// The top left corner, relative to the centre of the world as in Golly.
    pub(super) position: Option<[i64; 2]>,
    pub(super) generation: Option<u64>,
}

impl Pattern {
    /// Whether the file was saved from a second-order world.
    pub fn is_second_order(&self) -> bool {
        self.previous.is_some()
    }

    /// Creates a world from the pattern. It is second-order if requested or saved so.
    pub fn create_life_world(
        &self,
        rule: LifeRule,
        shape: Shape,
        second_order: bool,
        level: Level,
    ) -> Result<LifeWorld, WorldError> {
        let cells = self.embed(&self.cells, shape)?;
        let previous = self.previous.as_ref().map(|grid| self.embed(grid, shape)).transpose()?;
        let previous = previous.or_else(|| second_order.then(|| Grid::empty(shape)));
        let mut world = LifeWorld::new(rule, &cells, previous.as_ref(), level);
        world.initial_generation = self.generation.unwrap_or(0);
        Ok(world)
    }

    /// Creates a world from a pattern of one row.
    pub fn create_elementary_world(
        &self,
        rule: ElementaryRule,
        shape: Shape,
    ) -> Result<ElementaryWorld, WorldError> {
        let mut world = ElementaryWorld::new(rule, &self.embed(&self.cells, shape)?)?;
        world.initial_generation = self.generation.unwrap_or(0);
        Ok(world)
    }

    /// Sets the position on a bounded grid, and the background under a B0 rule.
    pub(super) fn apply_golly_conventions(
        mut self,
        header: Option<[u64; 2]>,
    ) -> Result<Self, String> {
        let mut is_saved_world = false;
        if let Some((shape, size)) = self.shape.zip(header) {
            let (grid_size, corner) = (shape.get_size().map(|n| n as u64), shape.get_corner());
            is_saved_world =
                self.position == Some(corner) && size == grid_size && self.generation.is_some();
            // Golly centres the header's box. If that is empty or too large, it uses the corner.
            let fits = (0..2).all(|axis| (1..=grid_size[axis]).contains(&size[axis]));
            self.position.get_or_insert(if fits { size.map(|n| -(n as i64 / 2)) } else { corner });
        }
        // Without a header, it starts at the centre.
        self.position.get_or_insert([0, 0]);
        let is_live = self.rule.and_then(|r| r.get_golly_background(self.generation.unwrap_or(0)));
        let has_walls = self.shape.is_some_and(|shape| shape.boundary == Boundary::Walls);
        let is_tagged = self.is_inverted.is_some() || self.previous.is_some();
        match is_live.filter(|&is_live| !is_tagged && (is_live || has_walls)) {
            Some(_) if is_saved_world => self.warnings.push(format!(
                "read o as live, as rulespace 0.2.0 saved it, but Golly inverts B0 patterns; \
                 add the line `{INVERTED_TAG} false` to confirm this, or `true` to invert"
            )),
            Some(_) if has_walls => Err(format!(
                "under a B0 rule, the border of Golly's :P grid follows the background, but \
                 walls are always dead; use :T, or add the line `{INVERTED_TAG} false`"
            ))?,
            is_live => self.is_inverted = self.is_inverted.or(is_live),
        }
        Ok(self)
    }

    /// Copies `cells` to the file's position if `shape` has the file's size, else to the centre.
    pub(crate) fn embed(&self, cells: &Grid, shape: Shape) -> Result<Grid, WorldError> {
        let (size, world_size) = (cells.shape.get_size(), shape.get_size());
        let position =
            self.position.filter(|_| self.shape.map(Shape::get_size) == Some(world_size));
        let position = position.unwrap_or(cells.shape.get_corner());
        let mut grid = Grid::empty(shape);
        for cell in cells.iter_live_cells() {
            let [x, y] = [0, 1].map(|axis| {
                let index =
                    position[axis].checked_add((cell[axis] + world_size[axis] / 2) as i64)?;
                usize::try_from(index).ok().filter(|&index| index < world_size[axis])
            });
            grid.flip(x.zip(y).ok_or(WorldError::DoesNotFit(size, world_size))?.into());
        }
        Ok(grid.invert_if(self.is_inverted == Some(true)))
    }
}
