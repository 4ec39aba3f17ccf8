//! Trajectories, as extended XYZ.

use std::io::{BufRead, BufReader, Read, Write};

use crate::{Content, Disc, Error, MAX_COLOURS, Scene};

/// ASE requires chemical symbols, so colour `k` is the element with atomic number `k + 1`.
const SPECIES: [&str; MAX_COLOURS] = [
    "H", "He", "Li", "Be", "B", "C", "N", "O", "F", "Ne", "Na", "Mg", "Al", "Si", "P", "S", "Cl",
    "Ar", "K", "Ca", "Sc", "Ti", "V", "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge",
];

/// OVITO takes velocities from `velo`; ASE divides `momenta` by `masses`, which are all 1.
const PROPERTIES: &str =
    "species:S:1:pos:R:3:colour:I:1:velo:R:3:momenta:R:3:masses:R:1:radius:R:1";

/// Without this prefix, ASE and OVITO would read an ID such as `1234` or `12e4` as a number.
const RUN_ID_PREFIX: &str = " run_id=run-";

/// Appends a frame to `out`, which should be buffered. `run_id` identifies the run, in hex digits.
pub fn write_xyz_frame(mut out: impl Write, scene: &Scene, run_id: &str) -> Result<(), Error> {
    scene.validate()?;
    let Scene { size: [width, height], periodic, step, content, depth } = scene;
    let Content::Discs { discs, radius, .. } = content else {
        return Err(Error::Invalid("trajectory: expected particles, got a grid of cells".into()));
    };
    let length = depth.as_ref().map_or(2.0 * scene.get_display_radius(*radius), |it| it.size);
    let pbc = match (periodic, depth) {
        (true, Some(_)) => "T T T",
        (true, None) => "T T F",
        (false, _) => "F F F",
    };
    writeln!(out, "{}", discs.len())?;
    write!(out, "Lattice=\"{width} 0 0 0 {height} 0 0 0 {length}\" Properties={PROPERTIES}")?;
    writeln!(out, " pbc=\"{pbc}\" step={step}{RUN_ID_PREFIX}{run_id}")?;
    for (&Disc { colour, .. }, ([x, y, z], [vx, vy, vz])) in discs.iter().zip(scene.iter_states()) {
        let species = SPECIES[usize::from(colour)];
        writeln!(out, "{species} {x} {y} {z} {colour} {vx} {vy} {vz} {vx} {vy} {vz} 1 {radius}")?;
    }
    Ok(())
}

/// Reads the `run_id` given to [`write_xyz_frame`] from the first 4 KiB of a trajectory.
pub fn read_xyz_run_id(reader: impl Read) -> Option<String> {
    let comment = BufReader::new(reader.take(4096)).lines().nth(1)?.ok()?;
    Some(comment.split_once(RUN_ID_PREFIX)?.1.to_owned())
}
