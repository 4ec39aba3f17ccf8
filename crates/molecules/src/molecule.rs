//! The connected components of a world's bond graph, and their text form.

use petgraph::graph::NodeIndex;
use rulespace_math::vector::{add, mean, norm, subtract};
use rulespace_particles::{Particle, Physics, World};

use crate::species::{Species, create_bond_graph};

/// The coordinates of a fold are integers in units of the bond length divided by this.
const FOLD_RESOLUTION: f64 = 500.0;

/// A connected set of bonded particles.
#[derive(Clone, Debug, PartialEq)]
pub struct Molecule {
    /// Its species.
    pub species: Species,
    /// Its particles' indices in their world, ascending.
    pub ids: Vec<u32>,
    /// Those particles, with positions unwrapped across a periodic boundary.
    pub particles: Vec<Particle>,
    /// Pairs of indices into `particles`.
    pub bonds: Vec<[u32; 2]>,
}

/// Finds every molecule of `world`, single particles included, ordered by first particle.
///
/// # Panics
/// If the world has over 26 colours, which no bonded rule has.
pub fn find_molecules(world: &World) -> Vec<Molecule> {
    let (physics, wrapped, mut particles) = (world.physics(), world.positions(), world.particles());
    let graph = create_bond_graph(particles.len(), &world.bonds());
    let (mut visited, mut molecules) = (vec![false; particles.len()], Vec::new());
    for root in 0..particles.len() {
        if std::mem::replace(&mut visited[root], true) {
            continue;
        }
        // A breadth-first search, with `ids` as its queue.
        let (mut ids, mut head, mut is_spanning) = (vec![root as u32], 0, false);
        while let Some(&id) = ids.get(head) {
            for other in graph.neighbors(id.into()).map(NodeIndex::index) {
                let bond = physics.get_displacement(wrapped[id as usize], wrapped[other]);
                let position = add(particles[id as usize].position, bond);
                if !std::mem::replace(&mut visited[other], true) {
                    particles[other].position = position;
                    ids.push(other as u32);
                }
                // Two paths to a particle end at the same position, or in different images.
                is_spanning |= norm(subtract(position, particles[other].position)) > physics.range;
            }
            head += 1;
        }
        ids.sort_unstable();
        let bonds = world.bonds_among(&ids);
        let particles: Vec<Particle> = ids.iter().map(|&id| particles[id as usize]).collect();
        let species = if is_spanning {
            Species::spanning()
        } else {
            Species::from_graph(&get_colours(&particles), &bonds).expect("a component is connected")
        };
        molecules.push(Molecule { species, ids, particles, bonds });
    }
    molecules
}

fn get_colours(particles: &[Particle]) -> Vec<u8> {
    particles.iter().map(|particle| particle.colour).collect()
}

impl Molecule {
    /// Returns its particles at the centre of a world, with their mean velocity subtracted.
    pub fn centre_particles(&self, physics: &Physics) -> Vec<Particle> {
        let centroid = mean(self.particles.iter().map(|particle| particle.position));
        let drift = mean(self.particles.iter().map(|particle| particle.velocity.map(f64::from)));
        let translate = |&Particle { colour, position, velocity }| Particle {
            colour,
            position: add(subtract(position, centroid), physics.size.map(|side| side / 2.0)),
            velocity: subtract(velocity.map(f64::from), drift).map(|x| x as f32),
        };
        self.particles.iter().map(translate).collect()
    }

    /// Encodes its conformation as a *fold*: `p`, then `_x_y` for each particle after the first, in
    /// the order of the species code and relative to the first. `None` if `huge` or `spanning`.
    pub fn encode_fold(&self, bond_length: f64) -> Option<String> {
        self.species.get_size()?;
        let (_, order) = Species::canonicalize(&get_colours(&self.particles), &self.bonds)?;
        let origin = self.particles[order[0]].position;
        let fields = (order[1..].iter())
            .flat_map(|&index| subtract(self.particles[index].position, origin))
            .map(|offset| format!("_{}", (offset / bond_length * FOLD_RESOLUTION).round() as i64));
        Some(format!("p{}", fields.collect::<String>()))
    }

    /// Creates a specimen at rest. `None` if `fold` is malformed or not the size of `species`.
    pub fn from_fold(species: &Species, fold: &str, bond_length: f64) -> Option<Self> {
        let (colours, bonds) = species.to_graph()?;
        let fields = ["0", "0"].into_iter().chain(fold.strip_prefix('p')?.split('_').skip(1));
        let offsets: Vec<i32> = fields.map(str::parse).collect::<Result<_, _>>().ok()?;
        let create_particle = |(&colour, offset): (&u8, &[i32; 2])| Particle {
            colour,
            position: offset.map(|x| f64::from(x) / FOLD_RESOLUTION * bond_length),
            velocity: [0.0; 2],
        };
        let particles = colours.iter().zip(offsets.as_chunks().0).map(create_particle).collect();
        let (species, ids) = (species.clone(), (0..colours.len() as u32).collect());
        (offsets.len() == 2 * colours.len()).then_some(Self { species, ids, particles, bonds })
    }
}
