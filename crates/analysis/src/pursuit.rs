//! Pursuit: two single-colour bodies that travel in file, whether or not they touch.

use rulespace_math::vector::{Vector, dot, mean, norm, normalize};

use crate::clusters::Clusters;
use crate::frame::Frame;
use crate::pairs::for_each_pair;
use crate::parameters::MeasurementParameters;
use crate::periodic_box::to_vector;
use crate::shape::Shape;

/// In the units of a default world.
const MIN_SPEED: f64 = 0.2;
/// Between each body's heading and the line that joins their centres.
const MIN_COSINE: f64 = 0.7;
/// The distance between the centres over the sum of the gyration radii. Two discs touch at √2, so
/// this admits bodies that are pressed together, but not a cap on a body.
const MIN_SEPARATION: f64 = 1.2;

struct Body<const D: usize> {
    colour: u8,
    size: usize,
    radius: f64,
    heading: Vector<D>,
}

/// Counts the particles of the `domains` that follow, or are followed by, one of another colour.
pub(crate) fn count_pursuing<const D: usize>(
    frame: &Frame<D>,
    domains: &Clusters,
    parameters: &MeasurementParameters,
) -> usize {
    let to_body = |members: Vec<usize>| {
        let drift = mean(members.iter().map(|&id| to_vector(frame.drifts[id])));
        if norm(drift) <= MIN_SPEED * parameters.scales.get_speed() {
            return None;
        }
        let shape = Shape::new(frame, &members, parameters.link_distance)?;
        let (colour, size) = (frame.colours[members[0]], members.len());
        let body = Body { colour, size, radius: shape.gyration_radius, heading: normalize(drift) };
        Some((shape.centre, body))
    };
    let (centres, bodies): (Vec<_>, Vec<_>) =
        domains.list_members(parameters.min_cluster_size).into_iter().filter_map(to_body).unzip();

    let mut sizes = vec![0; bodies.len()];
    for_each_pair(&frame.space, &centres, frame.range, |pair| {
        let ([a, b], separation) = (pair.ids.map(|id| &bodies[id]), to_vector(pair.separation));
        let [first, second] = [a, b].map(|body| dot(body.heading, normalize(separation)));
        if a.colour != b.colour
            && norm(separation) > MIN_SEPARATION * (a.radius + b.radius)
            && (first.min(second) > MIN_COSINE || first.max(second) < -MIN_COSINE)
        {
            pair.ids.into_iter().for_each(|id| sizes[id] = bodies[id].size);
        }
    });
    sizes.into_iter().sum()
}
