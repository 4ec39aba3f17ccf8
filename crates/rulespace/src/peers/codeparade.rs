//! The console dump of CodeParade's Particle-Life: three matrices, each under a heading.

use rulespace_input::split_lines;
use rulespace_rules::{ChaseRule, parse_attractions, parse_matrix};

use super::world::PeerWorld;
use crate::error::{Error, Result, bail};
use crate::settings::Options;

const HEADINGS: [&str; 3] = ["Attract", "MinR", "MaxR"];
const DEFAULT_WORLD: [(&str, &str); 6] = [
    ("law", "codeparade"),
    ("particles", "400"),
    ("size", "1600x900"),
    ("boundary", "walls"),
    ("friction", "0.95"),
    ("strength", "1"),
];

/// Returns `None` unless some line is one of the headings.
pub(super) fn parse_dump(text: &str) -> Option<Result<PeerWorld>> {
    let lines: Vec<&str> = split_lines(text).collect();
    let find_heading = |(line_index, line): (usize, &&str)| {
        let word = line.trim_matches(|c: char| !c.is_alphanumeric());
        Some((HEADINGS.iter().position(|it| it.eq_ignore_ascii_case(word))?, line_index))
    };
    let headings: Vec<_> = lines.iter().enumerate().filter_map(find_heading).collect();
    (!headings.is_empty()).then(|| read_sections(&lines, &headings))
}

/// `headings` has the index in [`HEADINGS`] and the line index of each heading.
fn read_sections(lines: &[&str], headings: &[(usize, usize)]) -> Result<PeerWorld> {
    let read_section = |section: usize| {
        let starts: Vec<_> = headings.iter().filter(|it| it.0 == section).collect();
        let [&(_, start)] = starts[..] else {
            bail!("expected one \"{}:\" heading, got {}", HEADINGS[section], starts.len())
        };
        let end = headings.iter().map(|it| it.1).find(|&line| line > start).unwrap_or(lines.len());
        // Empty lines keep the line numbers of errors right.
        Ok("\n".repeat(start + 1) + &lines[start + 1..end].join("\n"))
    };
    let rule = parse_attractions(&read_section(0)?, HEADINGS[0]).map_err(Error::invalid)?;
    let mut options = Options::from_texts(DEFAULT_WORLD)?;
    for (section, name) in [(1, "min_radius"), (2, "max_radius")] {
        let radii = parse_matrix(&read_section(section)?, HEADINGS[section], true);
        let radii = radii.map_err(Error::invalid)?;
        let (expected, actual) = (rule.colours(), radii.colours());
        if actual != expected {
            bail!("{}: expected {expected} rows, got {actual}", HEADINGS[section]);
        }
        options.set(name, &format_radii(&radii))?;
    }
    let remark = "read as a dump of CodeParade's program, which stores only the matrix and radii; \
        by default it has 400 particles in 1600x900, walls, friction 0.95 and no flat_force";
    Ok(PeerWorld { rule: Some(rule), options, particles: None, remark: remark.into() })
}

fn format_radii(radii: &ChaseRule) -> String {
    let format_row = |row: &[f32]| row.iter().map(f32::to_string).collect::<Vec<_>>().join(":");
    radii.weights().chunks(radii.colours()).map(format_row).collect::<Vec<_>>().join("/")
}
