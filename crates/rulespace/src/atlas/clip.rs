//! Recording the clip of one atlas entry.

use std::sync::atomic::AtomicBool;

use rulespace_render::Scene;
use rulespace_render::atlas::ClipSettings;

use crate::instance::Instance;
use crate::model::View;
use crate::recorder::Schedule;

/// Returns the last frames of a run that ends at `last_step`, unless it fails or is stopped.
pub(super) fn record_clip(
    instance: &mut dyn Instance,
    last_step: u64,
    clip: ClipSettings,
    stop: &AtomicBool,
) -> Option<Vec<Scene>> {
    let interval = instance.get_scales().scale_steps(clip.every, 1);
    let schedule = Schedule { first_step: 0, last_step, interval }.keep_last(clip.frame_count);
    let steps = std::iter::successors(schedule.find_next(0), |step| schedule.find_next(step + 1));
    steps
        .map(|step| instance.advance_to(step, stop).ok().map(|()| instance.draw(View::Frame)))
        .collect()
}
