//! Species codes, such as `m4-acca`, which identify coloured bond graphs.

use std::fmt;
use std::str::FromStr;

use petgraph::algo::connected_components;
use petgraph::graph::UnGraph;
use rulespace_input::format_excerpt;
use rulespace_particles::MAX_BONDS;

use crate::canonical::{NO_VERTEX, Neighbours, compute_canonical_form};

/// Molecules of more particles than this are all counted as `huge`.
pub const MAX_SIZE: usize = 64;

const HUGE: &str = "huge";
const SPANNING: &str = "spanning";
const MAX_COLOURS: u8 = 26;

/// A molecule's coloured bond graph up to isomorphism, or else `huge` or `spanning`.
///
/// The code lists the particles depth first. Each is a letter for its colour, followed by its number
/// of branches unless that is one; the last has none. Three hexadecimal digits, `64·i + j`, stand
/// for each further bond. Species are ordered as their text is.
///
/// ```
/// use rulespace_molecules::Species;
///
/// let glider = Species::from_graph(&[2, 0, 0, 2], &[[0, 1], [2, 3], [3, 0]]).unwrap();
/// assert_eq!(glider.to_string(), "m4-acca");
/// assert_eq!(glider.to_graph(), Some((vec![0, 2, 2, 0], vec![[0, 1], [1, 2], [2, 3]])));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Species(Box<str>);

/// Text that is not the code of any species.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a species code such as m4-acca, got {}", format_excerpt(.0))]
pub struct ParseSpeciesError(String);

impl Species {
    /// Returns the species of a connected simple graph with at most 26 colours and three bonds per
    /// particle, and `None` for any other graph of up to [`MAX_SIZE`] particles.
    pub fn from_graph(colours: &[u8], bonds: &[[u32; 2]]) -> Option<Self> {
        Self::canonicalize(colours, bonds).map(|(species, _)| species)
    }

    /// Also returns the particle indices in the order in which the code lists them.
    pub(crate) fn canonicalize(colours: &[u8], bonds: &[[u32; 2]]) -> Option<(Self, Vec<usize>)> {
        if colours.len() > MAX_SIZE {
            return Some((Self(HUGE.into()), Vec::new()));
        }
        let mut adjacency = vec![[NO_VERTEX; MAX_BONDS]; colours.len()];
        for [a, b] in bonds.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            let neighbours = adjacency
                .get_mut(a as usize)
                .filter(|neighbours| !neighbours.contains(&(b as u8)))?;
            *neighbours.iter_mut().find(|slot| **slot == NO_VERTEX)? = b as u8;
        }
        let is_connected = connected_components(&create_bond_graph(colours.len(), bonds)) == 1;
        if !is_connected || colours.iter().any(|&colour| colour >= MAX_COLOURS) {
            return None;
        }
        let (order, adjacency) = compute_canonical_form(colours, &adjacency);
        let colours: Vec<u8> = order.iter().map(|&vertex| colours[vertex]).collect();
        let (code, preorder) = encode_graph(&colours, &adjacency);
        Some((Self(code.into()), preorder.into_iter().map(|vertex| order[vertex]).collect()))
    }

    /// The species of every molecule that is bonded to its own periodic image.
    pub(crate) fn spanning() -> Self {
        Self(SPANNING.into())
    }

    /// Returns the code.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns the particle count, unless it is `huge` or `spanning`.
    pub fn get_size(&self) -> Option<usize> {
        self.0.strip_prefix('m')?.split_once('-')?.0.parse().ok()
    }

    /// Decodes the colours and bonds, unless it is `huge` or `spanning`.
    pub fn to_graph(&self) -> Option<(Vec<u8>, Vec<[u32; 2]>)> {
        decode_graph(&self.0)
    }
}

pub(crate) fn create_bond_graph(particle_count: usize, bonds: &[[u32; 2]]) -> UnGraph<(), ()> {
    let mut graph = UnGraph::with_capacity(particle_count, bonds.len());
    (0..particle_count).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(bonds.iter().map(|&[a, b]| (a, b)));
    graph
}

/// Returns the code, and the particle indices in its depth-first order.
fn encode_graph(colours: &[u8], adjacency: &[Neighbours]) -> (String, Vec<usize>) {
    let mut ranks = vec![None; colours.len()];
    // Each visited particle's colour and number of branches.
    let mut visited: Vec<(u8, u8)> = Vec::new();
    let (mut back_edges, mut stack) = (Vec::new(), vec![(0, None)]);
    while let Some((vertex, parent)) = stack.pop() {
        if ranks[vertex].is_some() {
            continue;
        }
        let rank = visited.len();
        ranks[vertex] = Some(rank);
        visited.push((colours[vertex], 0));
        for other in adjacency[vertex].into_iter().rev().filter(|&other| other != NO_VERTEX) {
            match ranks[usize::from(other)] {
                None => stack.push((other.into(), Some(rank))),
                Some(ancestor) if Some(ancestor) == parent => visited[ancestor].1 += 1,
                Some(ancestor) => back_edges.push(ancestor * MAX_SIZE + rank),
            }
        }
    }
    let mut code = format!("m{}-", colours.len());
    for (colour, branches) in visited {
        code.push((b'a' + colour).into());
        code.extend((branches != 1).then_some(char::from(b'0' + branches)));
    }
    code.pop();
    code.extend((!back_edges.is_empty()).then_some('-'));
    back_edges.sort_unstable();
    code.extend(back_edges.iter().map(|edge| format!("{edge:03x}")));
    let mut preorder: Vec<usize> = (0..colours.len()).collect();
    preorder.sort_by_key(|&vertex| ranks[vertex]);
    (code, preorder)
}

fn decode_graph(code: &str) -> Option<(Vec<u8>, Vec<[u32; 2]>)> {
    let mut parts = code.split('-').skip(1);
    let (mut colours, mut bonds, mut open_branches) = (Vec::new(), Vec::new(), Vec::new());
    for symbol in parts.next()?.bytes() {
        if symbol.is_ascii_lowercase() {
            let rank = colours.len() as u32;
            bonds.extend(open_branches.pop().map(|parent| [parent, rank]));
            colours.push(symbol - b'a');
            open_branches.push(rank);
        } else {
            let parent = open_branches.pop()?;
            open_branches.extend((0..char::from(symbol).to_digit(4)?).map(|_| parent));
        }
    }
    for digits in parts.next().unwrap_or_default().as_bytes().chunks(3) {
        let edge = u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
        bonds.push([edge / MAX_SIZE as u32, edge % MAX_SIZE as u32]);
    }
    bonds.sort_unstable();
    Some((colours, bonds))
}

impl FromStr for Species {
    type Err = ParseSpeciesError;

    fn from_str(text: &str) -> Result<Self, ParseSpeciesError> {
        let code = Self(text.trim().to_ascii_lowercase().into());
        let reencode =
            || code.to_graph().and_then(|(colours, bonds)| Self::from_graph(&colours, &bonds));
        let is_valid =
            [HUGE, SPANNING].contains(&code.as_str()) || reencode().as_ref() == Some(&code);
        if is_valid { Ok(code) } else { Err(ParseSpeciesError(text.to_owned())) }
    }
}

impl fmt::Display for Species {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}
