//! The `molecules.json` of Artem Yashin's ParticleAutomataCatalog.

use rulespace_particles::{BondError, BondedInteractions, Particle, Physics, Scales, World};
use serde::Deserialize;

use crate::{Molecule, find_molecules};

/// Drawings are scaled to a unit square, in which `radius` is this length of the default world.
const PARTICLE_RADIUS: f64 = 5.0;
/// The largest coordinate of a node, in radii from the centre of its drawing.
const MAX_COORDINATE: f64 = 20_000.0;

#[derive(Deserialize)]
#[serde(expecting = "an entry with nodes and links")]
struct Entry {
    nodes: Vec<Node>,
    links: Vec<Link>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a node with kindIndex, radius, x and y")]
struct Node {
    kind_index: u8,
    radius: f64,
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
#[serde(expecting = "a link with a and b")]
struct Link {
    a: u32,
    b: u32,
}

/// Why text is not a catalogue of molecules under a rule. Entries count from 1, and nodes from 0.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum CatalogueError {
    #[error("not a catalogue of molecules: {0}")]
    Json(#[from] serde_json::Error),
    #[error("entry {entry}: node {node}: expected kindIndex below {colour_count}, got {colour}")]
    Colour { entry: usize, node: usize, colour: u8, colour_count: usize },
    #[error(
        "entry {entry}: node {node}: expected a positive radius, and x and y within \
         {MAX_COORDINATE} radii of 0.5, got x = {x:?}, y = {y:?}, radius = {radius:?}"
    )]
    Position { entry: usize, node: usize, x: f64, y: f64, radius: f64 },
    #[error("entry {entry}: {cause}")]
    Bond { entry: usize, cause: BondError },
    #[error("entry {entry}: expected 1 connected component, got {count}")]
    Components { entry: usize, count: usize },
}

/// Parses a catalogue into molecules at rest, in file order and with lengths at `scales`.
pub fn parse_catalogue(
    text: &str,
    interactions: &BondedInteractions,
    scales: Scales,
) -> Result<Vec<Molecule>, CatalogueError> {
    let entries: Vec<Entry> = serde_json::from_str(text)?;
    let (unit, colour_count) = (PARTICLE_RADIUS * scales.length, interactions.weights.colours());
    let range = interactions.bonding.length.max(unit);
    let physics = Physics { size: [8.0 * MAX_COORDINATE * unit; 2], range, ..Physics::default() };
    let create_molecule = |(entry, Entry { nodes, links })| {
        let mut particles = Vec::new();
        for (node, Node { kind_index: colour, radius, x, y }) in nodes.into_iter().enumerate() {
            let position = [x, y].map(|coordinate| (coordinate - 0.5) * unit / radius);
            if usize::from(colour) >= colour_count {
                return Err(CatalogueError::Colour { entry, node, colour, colour_count });
            } else if !(radius > 0.0 && position.iter().all(|x| x.abs() < MAX_COORDINATE * unit)) {
                return Err(CatalogueError::Position { entry, node, x, y, radius });
            }
            particles.push(Particle { colour, position, velocity: [0.0; 2] });
        }
        if particles.is_empty() {
            return Err(CatalogueError::Components { entry, count: 0 });
        }
        // The world validates the bonds against the rule's limits.
        let bonds: Vec<[u32; 2]> = links.iter().map(|link| [link.a, link.b]).collect();
        let world = World::bonded(&physics, interactions, &particles, &bonds)
            .map_err(|cause| CatalogueError::Bond { entry, cause })?;
        match <[Molecule; 1]>::try_from(find_molecules(&world)) {
            Ok([molecule]) => Ok(Molecule { particles, ..molecule }),
            Err(molecules) => Err(CatalogueError::Components { entry, count: molecules.len() }),
        }
    };
    (1..).zip(entries).map(create_molecule).collect()
}
