//! Displacements over half windows. Frozen clusters vibrate, so speed cannot tell stillness.

use rulespace_math::vector::{Vector, mean, norm, subtract};

/// Each particle's last two displacements.
#[derive(Default)]
pub(crate) struct Displacements<const D: usize> {
    positions: Vec<Vector<D>>,
    last_two: Vec<[[f32; D]; 2]>,
}

impl<const D: usize> Displacements<D> {
    pub fn add_sample(&mut self, unwrapped_positions: Vec<Vector<D>>) {
        self.last_two.resize(unwrapped_positions.len(), [[0.0; D]; 2]);
        let moves = self.positions.iter().zip(&unwrapped_positions);
        for (last_two, (&from, &to)) in self.last_two.iter_mut().zip(moves) {
            *last_two = [last_two[1], subtract(to, from).map(|component| component as f32)];
        }
        self.positions = unwrapped_positions;
    }

    /// Returns the summed lengths of the last two displacements of the centre of `ids`.
    #[inline]
    pub fn get_path_length(&self, ids: &[usize]) -> f64 {
        let get_length =
            |half: usize| norm(mean(ids.iter().map(|&id| self.last_two[id][half].map(f64::from))));
        get_length(0) + get_length(1)
    }

    /// Whether more than `share` of the particles have a path shorter than `distance`.
    pub fn is_settled(&self, distance: f64, share: f64) -> bool {
        let ids = 0..self.last_two.len();
        let still_count = ids.filter(|&id| self.get_path_length(&[id]) < distance).count();
        still_count as f64 > share * self.last_two.len() as f64
    }
}
