//! The pair kernel, generic over the force law and the dimension.
//!
//! Particles are sorted into compact *groups* of four ([`sort`]). Two groups make a *tile* of
//! sixteen pairs, one in each SIMD lane ([`tile`]). Each group lists the groups near it
//! ([`neighbour_list`]), and a step is [`integrator`] and [`force_sum`] over those tiles, in the
//! order that the [`kernel_law`] gives.
//! Between the two, a bonded or soup world may change a particle's *type*: its row of weights.
//!
//! Vectors have a fixed width and every operation is exactly rounded, so all instruction sets give
//! the same bits. Threads process *chunks* of groups, whose bounds do not depend on the thread count.

pub(crate) mod bvh;
pub(crate) mod engine;
pub(crate) mod force_sum;
pub(crate) mod integrator;
pub(crate) mod kernel_law;
pub(crate) mod layout;
mod neighbour_list;
mod particle_types;
pub(crate) mod schedule;
mod sort;
pub(crate) mod tile;
pub(crate) mod tile_force;
