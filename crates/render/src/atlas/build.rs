//! Simulates the sampled entries in parallel and writes the site.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::clip::{encode_clip, encode_clip_thumbnail};
use super::directory::{publish_site, write_file};
use super::entry_loop::render_entries;
use super::page::{ClipStatus, format_script, write_page};
use super::{Atlas, RowSampler};
use crate::{Error, Scene};

/// The allocation unit of most file systems.
const BLOCK_BYTES: usize = 4096;

impl Atlas {
    /// Writes the site to `directory`, replacing an earlier atlas only when the build completes.
    ///
    /// `simulate` takes an index into [`Atlas::entries`] and returns that entry's scenes, oldest
    /// first, or `None` if its run fails. It runs on rayon's current pool. `report_progress` takes
    /// the number of entries simulated and their total. Setting `stop` gives [`Error::Stopped`].
    pub fn build(
        &self,
        directory: &Path,
        simulate: impl Fn(usize) -> Option<Vec<Scene>> + Sync,
        report_progress: impl Fn(usize, usize) + Sync,
        stop: &AtomicBool,
    ) -> Result<(), Error> {
        let outcome_indices = self.validate_entries()?;
        let mut totals = vec![0; self.catalog.outcomes.len()];
        outcome_indices.iter().for_each(|&index| totals[index] += 1);
        let mut sampler = RowSampler::new(&totals, self.clip_settings.max_clips);
        let is_selected = |&index: &usize| sampler.select_next(outcome_indices[index]);
        let selected: Vec<_> = (0..outcome_indices.len()).filter(is_selected).collect();

        publish_site(directory, |staged| {
            let render_entry = |index: usize| {
                let Some(scenes) = simulate(index) else { return Ok(ClipStatus::Failed) };
                let max_bytes = self.clip_settings.max_bytes / selected.len();
                self.write_clip(staged, index, &scenes, max_bytes).map(|()| ClipStatus::Shown)
            };
            let rendered = render_entries(&selected, render_entry, report_progress, stop)?;
            let mut statuses = vec![ClipStatus::LeftOut; outcome_indices.len()];
            for (&index, status) in selected.iter().zip(rendered) {
                statuses[index] = status;
            }
            write_page(staged, self, &statuses)
        })
    }

    /// Writes a clip and its thumbnail, named by `index` so that no user text becomes a path.
    fn write_clip(
        &self,
        directory: &Path,
        index: usize,
        mut scenes: &[Scene],
        max_bytes: usize,
    ) -> Result<(), Error> {
        let thumbnail = encode_clip_thumbnail(scenes, self.catalog.palette)?;
        write_file(directory, &format!("data/thumbnail-{index}.png"), &thumbnail)?;
        loop {
            let script = format_script(&format!("clip-{index}"), &encode_clip(scenes)?);
            let sizes = [thumbnail.len(), script.len()].map(|n| n.next_multiple_of(BLOCK_BYTES));
            if sizes[0] + sizes[1] <= max_bytes || scenes.len() <= 2 {
                return write_file(directory, &format!("data/clip-{index}.js"), script.as_bytes());
            }
            scenes = &scenes[scenes.len().div_ceil(5)..];
        }
    }
}
