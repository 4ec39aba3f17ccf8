//! The files that a run can write: its final state, a picture, an animation, a trajectory and
//! a time series.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use rulespace_render::{
    Content, GIF_EVERY, GIF_FRAMES, GifWriter, Scene, Style, TRAIL_EVERY, TRAIL_SCENES, write_png,
};
use sha2::{Digest, Sha256};

use super::handle::{PICTURE_VIEW, Source, World, format_file_flag};
use super::output_file::{OutputFile, convert_render_error, create_conflict_error, has_contents};
use super::trajectory_file::TrajectoryFile;
use crate::error::{Result, bail};
use crate::peers::MohrFormat;
use crate::recorder::{Recorder, Schedule};
use crate::registry::with_model;
use crate::series::format_series_header;
use crate::settings::Options;

const TRAJECTORY_INTERVAL: u64 = 100;
/// Trails hold their scenes in memory, so large worlds get fewer scenes.
const MAX_TRAIL_DISCS: u64 = 4_000_000;

/// Which files to write. None of them changes the run's result.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// The final state, from which a run can continue.
    pub save: Option<PathBuf>,
    /// A picture of the final state.
    pub png: Option<PathBuf>,
    /// An animation of the end of the run.
    pub gif: Option<PathBuf>,
    /// The whole run as GSD if the name ends in `.gsd`, and otherwise as extended XYZ.
    pub trajectory: Option<PathBuf>,
    /// The instantaneous measurements over the whole run, as CSV.
    pub series: Option<PathBuf>,
    /// Colours and size of the pictures.
    pub style: Style,
    /// How many frames, ending with the last step, go into the animation and the trajectory.
    pub frames: Option<NonZeroU64>,
    /// The steps between frames, and between rows of the series.
    pub every: Option<NonZeroU64>,
    /// Replace any file. Without it, only a picture that rulespace wrote is replaced.
    pub overwrite: bool,
}

impl Outputs {
    /// Counts the files that are named.
    pub(crate) fn count_files(&self) -> usize {
        [&self.save, &self.png, &self.gif, &self.trajectory, &self.series]
            .into_iter()
            .flatten()
            .count()
    }

    /// Returns the flags that remake the pictures, each after a space.
    fn format_flags(&self) -> String {
        let palette = self.style.palette;
        let flags = [
            self.png.as_deref().map(|path| format_file_flag("png", path)),
            self.gif.as_deref().map(|path| format_file_flag("gif", path)),
            (palette != Style::default().palette).then(|| format!(" --palette={palette}")),
            self.style.pixels.map(|pixels| format!(" --pixels={pixels}")),
            self.frames.map(|frames| format!(" --frames={frames}")),
            self.every.map(|every| format!(" --every={every}")),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// The files of a run in progress.
pub(super) struct OpenOutputs<'a> {
    style: Style,
    frame_count: Option<u64>,
    frame_interval: Option<u64>,
    command: String,
    save: Option<(&'a Path, OutputFile)>,
    png: Option<(&'a Path, OutputFile)>,
    trail_scenes: Vec<Scene>,
    /// The file, until the first scene lets its writer be created.
    gif: Option<(&'a Path, Option<OutputFile>)>,
    gif_writer: Option<GifWriter<OutputFile>>,
    trajectory: Option<(&'a Path, TrajectoryFile)>,
    series: Option<(&'a Path, OutputFile)>,
}

impl<'a> OpenOutputs<'a> {
    /// Rejects, before any step is taken, a path that cannot be written or that holds other work.
    pub fn open(outputs: &'a Outputs, world: &World) -> Result<Self> {
        let Outputs { save, png, gif, trajectory, series, style, frames, every, overwrite } =
            outputs;
        style.validate()?;
        save.iter().try_for_each(|path| world.check_save_format(path))?;
        let start = if let Source::File(path) = &world.source { Some(path) } else { None };
        let is_in_place = save.as_ref().zip(start).is_some_and(|(a, b)| is_same_file(a, b));
        let paths = [save, png, gif, trajectory, series].into_iter().flatten();
        let paths: Vec<_> = paths.chain(start.filter(|_| !is_in_place)).collect();
        for (index, path) in paths.iter().enumerate() {
            if paths[..index].iter().any(|earlier| is_same_file(earlier, path)) {
                bail!("{} is named for two different files", path.display());
            }
        }

        let step_count = world.get_run_length();
        let identity = world.format_identity(world.instance.get_age().saturating_add(step_count));
        let run_id = Sha256::digest(format!("{identity} {step_count} {frames:?} {every:?}"));
        let run_id = hex::encode(&run_id[..8]);
        let is_same_state = |path: &Path| {
            let stored = World::load(path, None, &Options::default());
            // Another program's format does not name the run, so it is compared when committed.
            stored.is_ok_and(|stored| {
                MohrFormat::from_path(path).is_some()
                    || stored.format_identity(stored.instance.get_age()) == identity
            })
        };
        let is_same_trajectory =
            |path: &Path| TrajectoryFile::read_run_id(path).as_ref() == Some(&run_id);
        // A table does not name its run, so its rows are compared when it is committed.
        let has_series_header = |path: &Path| {
            let expected = with_model!(world.rule.family(), M => format_series_header::<M>());
            let mut actual = vec![0; expected.len()];
            let result = File::open(path).and_then(|mut file| file.read_exact(&mut actual));
            result.is_ok() && actual == expected.as_bytes()
        };
        let open_result = |path: &'a Path, is_in_place: bool, is_same: &dyn Fn(&Path) -> bool| {
            let may_replace = *overwrite || is_in_place;
            if !may_replace && has_contents(path) && !is_same(path) {
                return Err(create_conflict_error(path, "a different result"));
            }
            Ok((path, OutputFile::create(path, may_replace)?))
        };
        let open_picture =
            |path: &'a Path| OutputFile::create_picture(path, *overwrite).map(|file| (path, file));
        let open_trajectory = |path: &'a Path| -> Result<_> {
            let (path, file) = open_result(path, false, &is_same_trajectory)?;
            Ok((
                path,
                TrajectoryFile::new(path, file, &run_id).map_err(convert_render_error(path))?,
            ))
        };
        Ok(Self {
            save: save
                .as_deref()
                .map(|path| open_result(path, is_in_place, &is_same_state))
                .transpose()?,
            png: png.as_deref().map(open_picture).transpose()?,
            gif: gif
                .as_deref()
                .map(open_picture)
                .transpose()?
                .map(|(path, file)| (path, Some(file))),
            trajectory: trajectory.as_deref().map(open_trajectory).transpose()?,
            series: series
                .as_deref()
                .map(|path| open_result(path, false, &has_series_header))
                .transpose()?,
            style: *style,
            frame_count: frames.map(u64::from),
            frame_interval: every.map(u64::from),
            command: world.command() + &outputs.format_flags(),
            trail_scenes: Vec::new(),
            gif_writer: None,
        })
    }

    /// Has `recorder` feed each file its scenes from among `steps`. Returns the file of the series,
    /// which takes no scenes.
    pub fn add_sinks<'r>(
        &'r mut self,
        recorder: &mut Recorder<'r, Scene>,
        world: &World,
        steps: Schedule,
    ) -> Option<&'r mut (&'a Path, OutputFile)> {
        let scales = world.instance.get_scales();
        let count_discs = || match world.state().content {
            Content::Discs { discs, .. } => Some(discs.len() as u64),
            Content::Cells { .. } => None,
        };
        // Cells leave no trails, so their picture is drawn at the end.
        if let Some(disc_count) = self.png.as_ref().and_then(|_| count_discs()) {
            let scene_count = (MAX_TRAIL_DISCS / disc_count).clamp(2, TRAIL_SCENES);
            let interval =
                scales.scale_steps(TRAIL_EVERY * (TRAIL_SCENES - 1) / (scene_count - 1), 1);
            recorder.add_sink(Schedule { interval, ..steps }.keep_last(scene_count), |scene| {
                self.trail_scenes.push(scene.clone());
                Ok(())
            });
        }
        if let Some((path, file)) = &mut self.gif {
            let default_interval = count_discs().map_or(1, |_| scales.scale_steps(GIF_EVERY, 1));
            let interval = self.frame_interval.unwrap_or(default_interval);
            let schedule =
                Schedule { interval, ..steps }.keep_last(self.frame_count.unwrap_or(GIF_FRAMES));
            recorder.add_sink(schedule, |scene| {
                if let Some(writer) = &mut self.gif_writer {
                    writer.add_frame(scene).map_err(convert_render_error(path))?;
                } else if let Some(file) = file.take() {
                    let writer = GifWriter::new(file, scene, self.style, &self.command);
                    self.gif_writer = Some(writer.map_err(convert_render_error(path))?);
                }
                Ok(())
            });
        }
        if let Some((path, file)) = &mut self.trajectory {
            let schedule =
                Schedule { interval: self.frame_interval.unwrap_or(TRAJECTORY_INTERVAL), ..steps };
            recorder.add_sink(
                self.frame_count.map_or(schedule, |count| schedule.keep_last(count)),
                |scene| file.add_frame(scene).map_err(convert_render_error(path)),
            );
        }
        self.series.as_mut()
    }

    pub fn finish(mut self, world: &World) -> Result<()> {
        let mut files = Vec::new();
        if let Some((path, mut file)) = self.save {
            world.write_save(path, &mut file)?;
            files.push(file);
        }
        if let Some((path, mut file)) = self.png {
            if self.trail_scenes.is_empty() {
                self.trail_scenes.push(world.instance.draw(PICTURE_VIEW));
            }
            write_png(&mut file, &self.trail_scenes, self.style, &self.command)
                .map_err(convert_render_error(path))?;
            files.push(file);
        }
        if let Some(((path, _), writer)) = self.gif.zip(self.gif_writer) {
            files.push(writer.finish().map_err(convert_render_error(path))?);
        }
        if let Some((path, trajectory)) = self.trajectory {
            files.push(trajectory.finish().map_err(convert_render_error(path))?);
        }
        files.extend(self.series.map(|(_, file)| file));
        // Every file is committed, even if an earlier one fails.
        let results: Vec<_> = files.into_iter().map(|file| file.commit(true)).collect();
        results.into_iter().collect()
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolve(a) == resolve(b) && !a.metadata().is_ok_and(|metadata| !metadata.is_file())
}
