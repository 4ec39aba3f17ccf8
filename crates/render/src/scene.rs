//! Snapshots of a world.

use crate::error::ensure;
use crate::{Error, MAX_COLOURS};

/// A world at one step. The origin is the top left corner and `y` grows downwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// Width and height, in the world's units.
    pub size: [f64; 2],
    /// True on a torus, false between walls.
    pub periodic: bool,
    /// Steps since the start of the run.
    pub step: u64,
    /// The particles or cells.
    pub content: Content,
    /// The third axis of a 3-D world, along which the picture is a projection.
    pub depth: Option<Depth>,
}

/// The z axis of a scene of discs. It has the boundary of the other two.
#[derive(Clone, Debug, PartialEq)]
pub struct Depth {
    /// The world's length along z.
    pub size: f64,
    /// Each disc's z coordinate.
    pub positions: Vec<f64>,
    /// Each disc's velocity along z.
    pub velocities: Vec<f32>,
}

/// The particles or cells of a scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Particles, and any bonds between them.
    Discs {
        /// In the same order in every scene of a run.
        discs: Vec<Disc>,
        /// The radius of every disc. At 0, discs are drawn at a size that suits their density.
        radius: f64,
        /// The bonds, as pairs of indices into `discs`.
        links: Vec<[u32; 2]>,
    },
    /// A grid that fills the world.
    Cells {
        /// The number of cells in a row.
        columns: usize,
        /// Row by row from the top: 0 is empty, and `k` is the palette's colour `k - 1`.
        states: Vec<u8>,
    },
}

/// One particle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    /// Its index in the palette, below [`MAX_COLOURS`].
    pub colour: u8,
    /// Its centre. On a torus it need not be wrapped.
    pub position: [f64; 2],
    /// In the world's units per step, or per unit of time under a law that has a `dt`.
    pub velocity: [f32; 2],
}

impl Scene {
    /// Iterates over the discs' positions and velocities in three dimensions. Without a depth, z is 0.
    pub fn iter_states(&self) -> impl ExactSizeIterator<Item = ([f64; 3], [f32; 3])> {
        self.get_discs().iter().enumerate().map(|(index, disc)| {
            let get_state = |depth: &Depth| (depth.positions[index], depth.velocities[index]);
            let (z, vz) = self.depth.as_ref().map_or((0.0, 0.0), get_state);
            let Disc { position: [x, y], velocity: [vx, vy], .. } = *disc;
            ([x, y, z], [vx, vy, vz])
        })
    }

    /// Returns the length of each axis, with any depth.
    pub fn get_sides(&self) -> Vec<f64> {
        self.size.into_iter().chain(self.depth.as_ref().map(|depth| depth.size)).collect()
    }

    /// Returns a disc's coordinate along one of the axes of [`Self::get_sides`].
    pub fn get_coordinate(&self, index: usize, axis: usize) -> f64 {
        match &self.depth {
            Some(depth) if axis == 2 => depth.positions[index],
            _ => self.get_discs()[index].position[axis],
        }
    }

    /// Returns the discs, of which a grid has none.
    pub(crate) fn get_discs(&self) -> &[Disc] {
        match &self.content {
            Content::Discs { discs, .. } => discs,
            Content::Cells { .. } => &[],
        }
    }

    /// Returns the largest palette index in use, plus one.
    pub(crate) fn count_colours(&self) -> usize {
        let count = match &self.content {
            Content::Discs { discs, .. } => discs.iter().map(|d| usize::from(d.colour) + 1).max(),
            Content::Cells { states, .. } => states.iter().max().map(|&state| state.into()),
        };
        count.unwrap_or(0)
    }

    pub(crate) fn get_longer_side(&self) -> f64 {
        self.size[0].max(self.size[1])
    }

    /// Returns `radius`, or for point particles a tenth of their mean spacing, up to a hundredth
    /// of the longer side.
    pub fn get_display_radius(&self, radius: f64) -> f64 {
        let spacing = (self.size[0] * self.size[1] / self.get_discs().len() as f64).sqrt();
        if radius > 0.0 { radius } else { (spacing / 10.0).min(self.get_longer_side() / 100.0) }
    }

    /// Returns the periodic image of `point` nearest to `origin`: `point` itself between walls.
    pub(crate) fn find_nearest_image(&self, point: [f64; 2], origin: [f64; 2]) -> [f64; 2] {
        let get_shift = |i: usize| ((point[i] - origin[i]) / self.size[i]).round() * self.size[i];
        if self.periodic { [0, 1].map(|axis| point[axis] - get_shift(axis)) } else { point }
    }

    /// Rejects an inconsistent scene, so that drawing can index without checks.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let (size, count) = (self.size, self.count_colours());
        let is_positive = size.iter().all(|side| side.is_normal() && *side > 0.0);
        ensure!(is_positive, "size: expected positive lengths, got {size:?}");
        ensure!(count <= MAX_COLOURS, "colours: expected at most {MAX_COLOURS}, got {count}");
        if let Some(Depth { size, positions, velocities }) = &self.depth {
            let (expected, actual) = (self.get_discs().len(), [positions.len(), velocities.len()]);
            ensure!(size.is_normal() && *size > 0.0, "depth: expected a positive size, got {size}");
            ensure!(actual == [expected; 2], "depth: expected {expected} discs, got {actual:?}");
            ensure!(positions.iter().all(|z| z.is_finite()), "depth: expected finite positions");
        }
        match &self.content {
            Content::Discs { discs, radius, links } => {
                let is_length = radius.is_finite() && *radius >= 0.0;
                ensure!(is_length, "radius: expected a finite length of at least 0, got {radius}");
                for (index, Disc { position: [x, y], .. }) in discs.iter().enumerate() {
                    let is_finite = x.is_finite() && y.is_finite();
                    ensure!(is_finite, "discs[{index}]: expected a finite position, got {x}, {y}");
                }
                let count = discs.len();
                for index in links.as_flattened().iter().map(|&index| index as usize) {
                    ensure!(index < count, "links: expected indices below {count}, got {index}");
                }
            }
            Content::Cells { columns, states } => {
                let count = states.len();
                let is_grid = count > 0 && count.is_multiple_of(*columns);
                ensure!(is_grid, "states: expected whole rows of {columns}, got {count} cells");
            }
        }
        Ok(())
    }
}

/// Checks that `scenes` are snapshots of one world, and returns the last.
pub(crate) fn validate_sequence(scenes: &[Scene]) -> Result<&Scene, Error> {
    let format_shape = |scene: &Scene| match &scene.content {
        Content::Discs { discs, .. } => format!("{} discs in {:?}", discs.len(), scene.get_sides()),
        Content::Cells { columns, states } => {
            format!("{} cells in {columns} columns in {:?}", states.len(), scene.size)
        }
    };
    for (index, scene) in scenes.iter().enumerate() {
        scene.validate()?;
        let (expected, actual) = (format_shape(&scenes[0]), format_shape(scene));
        ensure!(actual == expected, "scenes[{index}]: expected {expected}, got {actual}");
    }
    scenes.last().ok_or_else(|| Error::Invalid("scenes: expected at least 1, got 0".into()))
}
