//! The settings of worlds of cells.

use rulespace_automata::{Boundary, Grid, MAX_STEPS, Shape};

use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::settings::{Resolver, Value};

const DEFAULT_DENSITY: f64 = 0.5;

pub(crate) struct Parameters {
    pub step_count: u64,
    pub shape: Shape,
    pub density: f64,
    pub is_second_order: bool,
}

impl Parameters {
    pub fn resolve(resolver: &mut Resolver, family: Family, default_shape: Shape) -> Result<Self> {
        let default_size = default_shape.get_size().map(|side| side as f64);
        let [width, mut height] = match resolver.options.values.get("size") {
            Some(&Value::Size(size)) => size,
            Some(size @ Value::Volume(_)) => {
                bail!("{family} rules have no depth, but size is {size}")
            }
            _ => default_size,
        };
        if family == Family::Elementary {
            if height != width && height != 1.0 {
                bail!("an elementary world has one row, not {height}; give only its width");
            }
            height = 1.0;
        }
        resolver.record("size", Value::Size([width, height]), [width, height] != default_size);
        if width.fract() != 0.0 || height.fract() != 0.0 {
            bail!("size must be a whole number of cells, not {}", Value::Size([width, height]));
        }
        let step_count = resolver.settings.step_count;
        if step_count > MAX_STEPS {
            bail!("steps must be at most {MAX_STEPS} for cells, not {step_count}");
        }
        let is_torus = resolver.read_keyword("boundary", "torus") == "torus";
        let boundary = if is_torus { Boundary::Torus } else { Boundary::Walls };
        Ok(Self {
            step_count,
            shape: Shape::new(width as u64, height as u64, boundary).map_err(Error::invalid)?,
            density: resolver.read_number("start_density", DEFAULT_DENSITY),
            is_second_order: family == Family::Life
                && resolver.read_keyword("second_order", "false") == "true",
        })
    }

    /// Whether a rule behaves as the others of its class do.
    pub fn has_class_symmetry(&self) -> bool {
        !self.is_second_order
            && self.shape.boundary() == Boundary::Torus
            && self.density == DEFAULT_DENSITY
    }

    pub fn generate_cells(&self, seed: u64) -> Grid {
        Grid::from_seed(self.shape, self.density, seed)
            .expect("the density was checked as a setting")
    }
}
