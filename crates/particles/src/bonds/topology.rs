//! The bond graph and its limits.

use super::rule::{BondError, BondedInteractions, MAX_BONDS};

/// A particle and its bonds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Atom {
    pub id: u32,
    pub colour: u8,
    bond_count: u8,
    partners: [u32; MAX_BONDS],
}

impl Atom {
    /// Returns the slots that it is bonded to, ascending.
    #[inline]
    pub fn get_partners(&self) -> &[u32] {
        &self.partners[..usize::from(self.bond_count)]
    }
}

/// Every particle's bonds, by slot.
#[derive(Clone, Debug)]
pub(crate) struct BondTopology {
    pub rule: BondedInteractions,
    pub atoms: Vec<Atom>,
}

impl BondTopology {
    /// Each particle's initial slot is its id.
    pub fn new(
        rule: &BondedInteractions,
        colours: &[u8],
        bonds: &[[u32; 2]],
    ) -> Result<Self, BondError> {
        let count = rule.weights.colours();
        assert!(count <= u32::BITS as usize, "expected at most 32 colours, got {count}");
        assert_eq!([rule.limits.len(), rule.pair_limits.len()], [count, count * count]);
        assert!(rule.limits.iter().all(|&limit| usize::from(limit) <= MAX_BONDS));
        let atoms = (0..).zip(colours).map(|(id, &colour)| Atom { id, colour, ..Atom::default() });
        let mut topology = Self { rule: rule.clone(), atoms: atoms.collect() };
        for &bond in bonds {
            topology.try_add_bond(bond)?;
        }
        Ok(topology)
    }

    /// Checks that `bond` is new and within the limits.
    #[inline]
    pub fn check_bond(&self, bond @ [a, b]: [u32; 2]) -> Result<(), BondError> {
        if a.max(b) as usize >= self.atoms.len() {
            return Err(BondError::NoSuchParticle { bond, particles: self.atoms.len() });
        } else if a == b {
            return Err(BondError::SelfBond { bond });
        } else if self.atoms[a as usize].get_partners().contains(&b) {
            return Err(BondError::DuplicateBond { bond });
        }
        for [particle, other] in [[a, b], [b, a]] {
            let (atom, colour) =
                (&self.atoms[particle as usize], self.atoms[other as usize].colour);
            if self.is_saturated(atom) {
                return Err(BondError::OverLimit { bond, particle, limit: atom.bond_count });
            } else if !self.is_below_pair_limit(atom, colour) {
                let limit = self.rule.get_pair_limit(atom.colour, colour);
                return Err(BondError::OverPairLimit { bond, particle, limit, colour });
            }
        }
        Ok(())
    }

    /// Whether `atom` is at its bond limit.
    #[inline]
    pub fn is_saturated(&self, atom: &Atom) -> bool {
        atom.bond_count == self.rule.limits[usize::from(atom.colour)]
    }

    #[inline]
    fn is_below_pair_limit(&self, atom: &Atom, colour: u8) -> bool {
        let has_colour = |&&slot: &&u32| self.atoms[slot as usize].colour == colour;
        let count = atom.get_partners().iter().filter(has_colour).count();
        count < usize::from(self.rule.get_pair_limit(atom.colour, colour))
    }

    /// Returns a bit for each colour with which `atom` may form another bond.
    pub fn get_acceptance_mask(&self, atom: &Atom) -> u32 {
        let count = if self.is_saturated(atom) { 0 } else { self.rule.limits.len() as u8 };
        (0..count).map(|colour| u32::from(self.is_below_pair_limit(atom, colour)) << colour).sum()
    }

    pub fn try_add_bond(&mut self, [a, b]: [u32; 2]) -> Result<(), BondError> {
        self.check_bond([a, b])?;
        for [slot, other] in [[a, b], [b, a]] {
            let Atom { bond_count, partners, .. } = &mut self.atoms[slot as usize];
            partners[usize::from(*bond_count)] = other;
            *bond_count += 1;
            partners[..usize::from(*bond_count)].sort_unstable();
        }
        Ok(())
    }

    pub fn remove_bond(&mut self, [a, b]: [u32; 2]) {
        for [slot, other] in [[a, b], [b, a]] {
            let atom = &mut self.atoms[slot as usize];
            let index = atom.get_partners().partition_point(|&partner| partner < other);
            atom.partners.copy_within(index + 1.., index);
            atom.bond_count -= 1;
        }
    }

    /// Moves every atom to the slot that `slots` gives for its id.
    pub fn reorder_atoms(&mut self, slots: &[u32]) {
        let old_atoms = self.atoms.clone();
        for mut atom in old_atoms.iter().copied() {
            let partners = &mut atom.partners[..usize::from(atom.bond_count)];
            for partner in &mut *partners {
                *partner = slots[old_atoms[*partner as usize].id as usize];
            }
            partners.sort_unstable();
            self.atoms[slots[atom.id as usize] as usize] = atom;
        }
    }
}
