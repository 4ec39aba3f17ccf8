//! Choosing how many threads do the work.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result, bail};

const MAX_THREADS: usize = 4096;

/// Creates a pool to `install` work in, by default with a thread for each core. It never changes a result.
pub fn thread_pool(threads: Option<usize>) -> Result<ThreadPool> {
    if let Some(threads) = threads.filter(|threads| !(1..=MAX_THREADS).contains(threads)) {
        bail!("threads must be from 1 to {MAX_THREADS}, not {threads}");
    }
    ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build().map_err(Error::invalid)
}
