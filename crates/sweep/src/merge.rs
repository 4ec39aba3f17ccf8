//! Joining shards into the unsplit job.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::compact::merge_compact_shards;
use crate::error::{Result, bail, check_stop};
use crate::interleave::{TrialStream, interleave_streams};
use crate::job::Job;
use crate::manifest::Manifest;
use crate::model::JobModel;
use crate::results::Results;
use crate::runner::Progress;
use crate::shard::Shard;
use crate::spec::{JobSpec, RULES};

/// The maximum number of missing shards that a message names.
const MAX_NAMED_SHARDS: usize = 20;

/// Joins the finished `shards`, given in any order, into the bytes of the unsplit job. Compact
/// shards give its compact copy. `on_progress` reports the probes of a census.
pub fn merge(
    shards: &[impl AsRef<Path>],
    output_directory: &Path,
    model: JobModel,
    stop: &AtomicBool,
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<Results> {
    let Some(first) = shards.first().map(AsRef::as_ref) else { bail!("no shards to merge") };
    let Manifest { spec: first_spec, tables: first_tables, .. } = Results::open(first)?.manifest;
    if first_spec.get_search().is_some() {
        bail!("{} holds a search, which has no shards", first.display());
    }
    let count = first_spec.shard.count();
    let spec = JobSpec { shard: Shard::WHOLE, ..first_spec };
    let job = Job::new(output_directory, &spec, model)?;
    let (chunk_count, chunk_size) = match spec.as_sweep() {
        Some(sweep) => {
            let trials_per_group = sweep.stopping.as_ref().map_or(spec.seed_count, |_| 1);
            (sweep.rules.count, sweep.point_count() as u64 * trials_per_group)
        }
        None => (spec.seed_count, 1),
    };

    let (mut by_index, trials_table) = (BTreeMap::new(), spec.get_table_names()[0]);
    for directory in shards.iter().map(AsRef::as_ref) {
        check_stop(stop)?;
        let results = Results::open(directory)?;
        let Manifest { spec: stored, tables, .. } = &results.manifest;
        let (shard, first, other) = (stored.shard, first.display(), directory.display());
        let mismatch = (shard.count() != count)
            .then(|| format!("it is one of {} shards, not {count}", shard.count()))
            .or_else(|| tables.describe_compaction_mismatch(&first_tables))
            .or_else(|| job.describe_mismatch(JobSpec { shard: Shard::WHOLE, ..stored.clone() }));
        if let Some(mismatch) = mismatch {
            bail!("{other} is not a shard of the same job as {first} ({mismatch})");
        }
        job.check_not_source(directory)?;
        results.verify_table(tables.compaction.as_ref().map_or(trials_table, |_| RULES))?;
        if let Some(earlier) = by_index.insert(shard.index(), results) {
            bail!("shard {shard} is given twice: {} and {other}", earlier.directory.display());
        }
    }
    if let missing_count @ 1.. = count as usize - by_index.len() {
        let missing = (1..=count).filter(|index| !by_index.contains_key(index));
        let names = Vec::from_iter(missing.take(MAX_NAMED_SHARDS).map(|i| format!("{i}/{count}")));
        let ellipsis = if missing_count > MAX_NAMED_SHARDS { ", ..." } else { "" };
        bail!("missing {missing_count} of {count} shards: {}{ellipsis}", names.join(", "));
    }
    let shards = Vec::from_iter(by_index.into_values());
    if let Some(compaction) = first_tables.compaction {
        return merge_compact_shards(&shards, spec.clone(), compaction, output_directory, stop);
    }
    let open_stream = |Results { directory, manifest }: &Results| {
        TrialStream::from_table(directory, &manifest.spec, &manifest.tables, chunk_size)
    };
    let streams = shards.iter().map(open_stream).collect::<Result<_>>()?;
    job.complete(stop, &mut on_progress, |_, _, table, _| {
        interleave_streams(streams, chunk_count, table, stop)
    })
}
