//! Worlds and observers whose dimension is chosen at run time.

use rulespace_core::{Observer, ProbeRequest, ProbeResult, Simulation};

use crate::{Failure, World};

/// One type for two dimensions, and another for three.
#[derive(Clone, Debug, PartialEq)]
pub enum ByDimension<A, B> {
    /// The two-dimensional value.
    Two(A),
    /// The three-dimensional value.
    Three(B),
}

/// A world of either dimension.
pub type AnyWorld = ByDimension<World<2>, World<3>>;

/// Evaluates `$body` with `$inner` bound to the contents of a [`ByDimension`].
#[macro_export]
macro_rules! match_dimension {
    ($value:expr, $inner:pat => $body:expr) => {
        match $value {
            $crate::ByDimension::Two($inner) => $body,
            $crate::ByDimension::Three($inner) => $body,
        }
    };
}

impl<A, B> ByDimension<A, B> {
    /// Returns 2 or 3.
    pub fn count_dimensions(&self) -> usize {
        if let Self::Two(_) = self { 2 } else { 3 }
    }
}

impl<T> ByDimension<T, T> {
    /// Returns the value, whichever its dimension.
    pub fn into_inner(self) -> T {
        match_dimension!(self, value => value)
    }
}

impl Simulation for AnyWorld {
    type Failure = Failure;

    fn get_step(&self) -> u64 {
        match_dimension!(self, world => world.get_step())
    }

    fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        match_dimension!(self, world => world.advance(step_count))
    }

    fn get_poll_interval(&self) -> u64 {
        match_dimension!(self, world => world.get_poll_interval())
    }
}

/// The observer must have the dimension of the world that it is given.
impl<A: Observer<World<2>>, B: Observer<World<3>>> Observer<AnyWorld> for ByDimension<A, B> {
    type Output = ByDimension<A::Output, B::Output>;
    type Probe = ByDimension<A::Probe, B::Probe>;

    fn get_next_sample_step(&self) -> Option<u64> {
        match_dimension!(self, observer => observer.get_next_sample_step())
    }

    fn add_snapshot(&mut self, world: &AnyWorld) -> Vec<ProbeRequest<AnyWorld, Self::Probe>> {
        macro_rules! wrap_probes {
            ($variant:ident, $probes:expr) => {
                Vec::from_iter($probes.into_iter().map(|probe| ProbeRequest {
                    state: ByDimension::$variant(probe.state),
                    observer: ByDimension::$variant(probe.observer),
                }))
            };
        }
        match (self, world) {
            (Self::Two(it), AnyWorld::Two(world)) => wrap_probes!(Two, it.add_snapshot(world)),
            (Self::Three(it), AnyWorld::Three(world)) => {
                wrap_probes!(Three, it.add_snapshot(world))
            }
            _ => panic!("expected a world of the observer's dimension"),
        }
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<AnyWorld, Self::Probe>>) {
        macro_rules! unwrap_results {
            ($variant:ident) => {
                Vec::from_iter(results.into_iter().map(|result| match result? {
                    ByDimension::$variant(output) => Ok(output),
                    _ => panic!("expected a result of the probe's dimension"),
                }))
            };
        }
        match self {
            Self::Two(observer) => observer.add_probe_results(unwrap_results!(Two)),
            Self::Three(observer) => observer.add_probe_results(unwrap_results!(Three)),
        }
    }

    fn finish(self) -> Self::Output {
        match self {
            Self::Two(observer) => ByDimension::Two(observer.finish()),
            Self::Three(observer) => ByDimension::Three(observer.finish()),
        }
    }
}
