//! Drawing an ecosystem.

use rulespace_ecosystem::{Ecosystem, ParticleState};
use rulespace_particles::{Boundary, Physics};
use rulespace_render::{Content, Disc, MAX_COLOURS, Scene};
use strum::VariantNames;

use crate::error::Error;

/// The index in a palette of food, which is grey.
pub const FOOD_COLOUR: u8 = 14;

/// What the colour of a living particle shows. It parses from and prints as its name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = create_parse_error)]
pub enum Colouring {
    /// Its own colour: the row of the genome that it moves by.
    #[default]
    #[strum(to_string = "colour", serialize = "color")]
    Colour,
    /// Its lineage, as in the Muller plot.
    Lineage,
}

fn create_parse_error(name: &str) -> Error {
    Error::unknown("colouring", name, Colouring::VARIANTS.iter().copied())
}

/// Returns the index in a palette of the lineage `id`. Lineages take turns at all but that of food.
pub fn get_lineage_colour(id: u64) -> u8 {
    let index = (id % (MAX_COLOURS as u64 - 1)) as u8;
    index + u8::from(index >= FOOD_COLOUR)
}

pub(crate) fn create_scene(ecosystem: &Ecosystem, colouring: Colouring) -> Scene {
    let create_disc = |ParticleState { position, velocity, life }| {
        let colour = life.map_or(FOOD_COLOUR, |life| match colouring {
            Colouring::Colour => life.colour,
            Colouring::Lineage => get_lineage_colour(life.lineage),
        });
        Disc { colour, position, velocity }
    };
    let &Physics { size, boundary, radius, .. } = ecosystem.physics();
    let discs = ecosystem.list_particles().into_iter().map(create_disc).collect();
    let content = Content::Discs { discs, radius, links: Vec::new() };
    let (periodic, step) = (boundary == Boundary::Torus, ecosystem.get_step());
    Scene { size, periodic, step, content, depth: None }
}
