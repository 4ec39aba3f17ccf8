//! Building the atlas of any kind of results.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rulespace_render::Palette;
use rulespace_sweep::{JobKind, Results, restore_tables};

use super::census::build_census_atlas;
use super::search::build_search_atlas;
use super::sweep::build_sweep_atlas;
use crate::error::Result;
use crate::jobs::Job;

/// Writes a static site for the sweep or census in `directory`, and returns the path of its page.
///
/// `progress` is called with the number of worlds simulated so far, and the total.
pub fn build_atlas(
    directory: &Path,
    palette: Palette,
    stop: &AtomicBool,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<PathBuf> {
    let job = Job::new(&Results::open(directory)?.manifest().spec)?;
    let results = restore_tables(directory, job.as_model(), stop, |_| ())?;
    let site = directory.join("atlas");
    match &results.manifest().spec.kind {
        JobKind::Census(_) => build_census_atlas(&results, palette, &site, stop, progress),
        JobKind::Sweep(sweep) if let Some(search) = &sweep.search => {
            build_search_atlas(&results, search, palette, &site, stop, progress)
        }
        JobKind::Sweep(sweep) => build_sweep_atlas(&results, sweep, palette, &site, stop, progress),
    }?;
    Ok(site.join("index.html"))
}
