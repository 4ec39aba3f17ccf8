//! Files that hold a link to hunar4321's page, or the matrix that the page prints to the console.

use rulespace_input::split_lines;
use rulespace_rules::ChaseRule;
use serde_json::{Map, Value as Json};

use super::world::PeerWorld;
use crate::error::{Error, Result, bail};
use crate::hunar_link::{HUNAR_WORLD, HunarLink};
use crate::settings::Options;

/// The page's first colours, in its order. JSON does not keep an order, so others follow by name.
const COLOUR_NAMES: [&str; 4] = ["green", "red", "orange", "cyan"];

/// Finds the one link among the words of `text`.
pub(super) fn parse_link_file(text: &str) -> Option<Result<PeerWorld>> {
    let is_separator = |c: char| c.is_whitespace() || ",;|\"'<>()".contains(c);
    let words = split_lines(text).flat_map(|line| line.split(is_separator));
    let links: Result<Vec<_>> = words.filter_map(HunarLink::parse).collect();
    match links.as_deref() {
        Ok([]) => None,
        Ok([link]) => Some(create_world(link.matrix().clone())),
        Ok(links) => Some(Err(Error::Invalid(format!("expected one link, got {}", links.len())))),
        Err(_) => links.err().map(Err),
    }
}

/// Parses an object that has an object of weights for each colour.
pub(super) fn parse_console(text: &str) -> Option<Result<PeerWorld>> {
    let rows: Map<String, Json> = serde_json::from_str(text).ok()?;
    let is_row = |(name, row): (&String, &Json)| row.get(name).is_some();
    (!rows.is_empty() && rows.iter().all(is_row)).then(|| create_world(read_matrix(&rows)?))
}

fn read_matrix(rows: &Map<String, Json>) -> Result<ChaseRule> {
    let (mut names, mut weights) = (Vec::from_iter(rows.keys()), Vec::new());
    let find_index = |name: &str| COLOUR_NAMES.iter().position(|it| it.eq_ignore_ascii_case(name));
    names.sort_by_key(|&name| (find_index(name).unwrap_or(usize::MAX), name));
    for &name in &names {
        let row = &rows[name];
        let (expected, actual) = (rows.len(), row.as_object().map_or(0, Map::len));
        if actual != expected {
            bail!("{name}: expected {expected} weights, got {actual}");
        }
        for &other in &names {
            let Some(weight) = row[other].as_f64() else {
                bail!("{name}.{other}: expected a number, got {}", row[other])
            };
            weights.push(weight as f32);
        }
    }
    ChaseRule::from_weights(rows.len(), &weights).map_err(Error::invalid)
}

fn create_world(rule: ChaseRule) -> Result<PeerWorld> {
    let mut options = Options::from_texts(HUNAR_WORLD)?;
    options.set("particles", &(500 * rule.colours()).to_string())?;
    let remark = "read as a matrix of hunar4321's page, which stores nothing else; by default it \
        has 500 particles of each colour in 1728x972, max_radius 80 and friction 0.3";
    Ok(PeerWorld { rule: Some(rule), options, particles: None, remark: remark.into() })
}
