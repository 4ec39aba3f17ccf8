//! Rendering a site's entries in parallel, with progress and stopping.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Error;

/// Returns `render_entry` of each of `indices`, in order. Setting `stop` gives [`Error::Stopped`].
pub(super) fn render_entries<T: Send>(
    indices: &[usize],
    render_entry: impl Fn(usize) -> Result<T, Error> + Sync,
    report_progress: impl Fn(usize, usize) + Sync,
    stop: &AtomicBool,
) -> Result<Vec<T>, Error> {
    let check_stop = || if stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) };
    report_progress(0, indices.len());
    let finished_count = AtomicUsize::new(0);
    let render_and_count = |&index: &usize| {
        check_stop()?;
        let result = render_entry(index)?;
        report_progress(finished_count.fetch_add(1, Ordering::Relaxed) + 1, indices.len());
        Ok(result)
    };
    // Runs differ widely in cost, so any idle thread must be able to take any one of them.
    let results =
        indices.par_iter().with_max_len(1).map(render_and_count).collect::<Result<_, Error>>()?;
    check_stop().map(|()| results)
}
