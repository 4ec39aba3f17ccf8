//! A trajectory file, in the format that its name asks for.

use std::fs::File;
use std::path::Path;

use rulespace_render::{
    Error, GsdWriter, Scene, read_gsd_run_id, read_xyz_run_id, write_xyz_frame,
};

use super::output_file::OutputFile;

pub(super) enum TrajectoryFile {
    Xyz { file: OutputFile, run_id: String },
    Gsd(GsdWriter<OutputFile>),
}

impl TrajectoryFile {
    pub fn new(path: &Path, file: OutputFile, run_id: &str) -> Result<Self, Error> {
        if is_gsd(path) {
            GsdWriter::new(file, run_id).map(Self::Gsd)
        } else {
            Ok(Self::Xyz { file, run_id: run_id.into() })
        }
    }

    pub fn read_run_id(path: &Path) -> Option<String> {
        let file = File::open(path).ok()?;
        if is_gsd(path) { read_gsd_run_id(file) } else { read_xyz_run_id(file) }
    }

    pub fn add_frame(&mut self, scene: &Scene) -> Result<(), Error> {
        match self {
            Self::Xyz { file, run_id } => write_xyz_frame(file, scene, run_id),
            Self::Gsd(writer) => writer.add_frame(scene),
        }
    }

    pub fn finish(self) -> Result<OutputFile, Error> {
        match self {
            Self::Xyz { file, .. } => Ok(file),
            Self::Gsd(writer) => writer.finish(),
        }
    }
}

fn is_gsd(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gsd"))
}
