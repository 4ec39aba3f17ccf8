//! The animation of an ecosystem.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rulespace_core::{BatchStepper, CpuStepper, StepRequest};
use rulespace_render::{GIF_EVERY, GIF_FRAMES, GifWriter, Style};

use super::handle::Ecosystem;
use crate::error::Result;
use crate::families::ecosystem::Colouring;
use crate::recorder::Schedule;
use crate::world::{OutputFile, convert_render_error};

/// A GIF of the end of an evolution's first ecosystem, which is run again for it.
#[derive(Clone, Debug, Default)]
pub struct Animation {
    /// The file, by default `animation.gif` in the result directory.
    pub path: Option<PathBuf>,
    /// What the colours show.
    pub colouring: Colouring,
    /// The longer side, in pixels.
    pub pixels: Option<u32>,
    /// The number of frames, ending with the last step. The default is 150.
    pub frames: Option<NonZeroU64>,
    /// The steps between frames. The default is 5.
    pub frame_interval: Option<NonZeroU64>,
    /// Replace any file. Without it, only a picture that rulespace wrote is replaced.
    pub overwrite: bool,
}

impl Animation {
    pub(super) fn get_path(&self, directory: &Path) -> PathBuf {
        self.path.clone().unwrap_or_else(|| directory.join("animation.gif"))
    }

    /// Advances `ecosystem` by the steps of its run, and writes the frames to `path`.
    pub(super) fn write_gif(
        &self,
        path: &Path,
        mut ecosystem: Ecosystem,
        style: Style,
        stop: &AtomicBool,
    ) -> Result<()> {
        let (settings, first_step) = (ecosystem.get_settings(), ecosystem.steps());
        let flags = settings.format_flags(|name| settings.is_changed(name));
        let comment =
            format!("rulespace evolve {} --seed={}{flags}", ecosystem.rule(), ecosystem.seed());
        let interval = self.frame_interval.map_or(GIF_EVERY, u64::from);
        let schedule =
            Schedule { first_step, last_step: first_step + settings.step_count, interval }
                .keep_last(self.frames.map_or(GIF_FRAMES, u64::from));
        let mut draw_frame = |target_step| -> Result<_> {
            let mut request =
                StepRequest { state: &mut ecosystem.state, target_step, failure: None };
            CpuStepper::new(stop).advance_batch(std::slice::from_mut(&mut request))?;
            request.failure.map_or(Ok(()), Err)?;
            Ok(ecosystem.scene(self.colouring))
        };
        let (first, to_error) = (draw_frame(schedule.first_step)?, convert_render_error(path));
        let file = OutputFile::create_picture(path, self.overwrite)?;
        let mut writer = GifWriter::new(file, &first, style, &comment).map_err(&to_error)?;
        let mut step = schedule.first_step;
        while let Some(next_step) = schedule.find_next(step + 1) {
            writer.add_frame(&draw_frame(next_step)?).map_err(&to_error)?;
            step = next_step;
        }
        writer.finish().map_err(to_error)?.commit(true)
    }
}
