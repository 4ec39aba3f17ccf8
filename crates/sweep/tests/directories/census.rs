//! Censuses: their tables, resumed probes, edited specimens and dynamics versions.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::ThreadPoolBuilder;
use rulespace_sweep::{
    CensusModel, CensusSpec, Error, JobKind, JobModel, JobSpec, Phase, Progress, SpeciesCount,
    SpeciesReport, Specimen, merge, restore_tables, run_job,
};
use tempfile::TempDir;

use crate::support::{
    NO_STOP, Snapshot, assert_refused, create_directory, create_spec, edit_file, read_text,
    restore_snapshot, take_snapshot,
};

/// The world of a seed holds one `dN` for each divisor N of the seed from 2 to 6. A specimen lists
/// the dynamics version and the seeds probed, so it changes when the census grows.
struct MockCensus {
    spec: JobSpec,
    versions: RangeInclusive<u32>,
    world_count: AtomicU64,
    probe_count: AtomicU64,
    max_worlds: u64,
    max_probes: u64,
}

impl MockCensus {
    fn new(worlds: u64, versions: RangeInclusive<u32>) -> Self {
        let census = CensusSpec { rule: "divisors".into(), note_columns: vec!["origin".into()] };
        let spec = create_spec(JobKind::Census(census), worlds);
        let spec = JobSpec { dynamics_version: *versions.end(), ..spec };
        let (world_count, probe_count) = Default::default();
        Self {
            spec,
            versions,
            world_count,
            probe_count,
            max_worlds: u64::MAX,
            max_probes: u64::MAX,
        }
    }

    /// Runs on one thread, so that the work done before a stop is exact.
    fn run_in(&self, directory: &Path) -> Result<Vec<Progress>, Error> {
        let (stop, mut reports) = (AtomicBool::new(false), Vec::new());
        let on_progress = |report| reports.push(report);
        let run =
            || run_job(directory, &self.spec, JobModel::Census(self), None, &stop, on_progress);
        ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run)?;
        Ok(reports)
    }

    fn run_to_completion(&self) -> TempDir {
        let directory = create_directory();
        self.run_in(directory.path()).unwrap();
        directory
    }

    fn get_call_counts(&self) -> (u64, u64) {
        (self.world_count.load(Relaxed), self.probe_count.load(Relaxed))
    }
}

fn compute_snapshot(worlds: u64, version: u32) -> Snapshot {
    take_snapshot(MockCensus::new(worlds, version..=version).run_to_completion().path())
}

fn run_shard(shard: &str, worlds: u64, version: u32) -> TempDir {
    let mut model = MockCensus::new(worlds, version..=version);
    model.spec.shard = shard.parse().unwrap();
    model.run_to_completion()
}

impl CensusModel for MockCensus {
    fn valid_dynamics_versions(&self) -> RangeInclusive<u32> {
        self.versions.clone()
    }

    fn count_species(&self, seed: u64, _: &AtomicBool) -> Result<Vec<SpeciesCount>, Error> {
        if self.world_count.fetch_add(1, Relaxed) >= self.max_worlds {
            return Err(Error::Stopped);
        }
        let divisors = (2..=6).rev().filter(|&divisor| seed.is_multiple_of(divisor));
        let notes = || vec![seed.to_string()];
        Ok(divisors
            .map(|n| SpeciesCount { species: format!("d{n}"), count: 1, notes: notes() })
            .collect())
    }

    fn probe_columns(&self) -> Vec<String> {
        vec!["probed".into()]
    }

    fn max_probed_worlds(&self) -> usize {
        3
    }

    fn probe_species(
        &self,
        species: &str,
        notes: &[Vec<String>],
        stop: &AtomicBool,
    ) -> Result<SpeciesReport, Error> {
        if self.probe_count.fetch_add(1, Relaxed) >= self.max_probes {
            stop.store(true, Relaxed);
            return Err(Error::Stopped);
        }
        let text = format!("v{}\t{}\n", self.versions.end(), notes.concat().join(" "));
        Ok(SpeciesReport {
            size: species[1..].parse().ok(),
            cells: vec![notes.len().to_string()],
            specimen: Some(Specimen { extension: "txt".into(), text }),
        })
    }
}

#[test]
fn tables_and_specimens_have_known_contents() {
    let directory = MockCensus::new(4, 1..=1).run_to_completion();
    assert_eq!(
        read_text(&directory, "worlds.csv"),
        "seed,species,count,origin\n5,d5,1,5\n6,d2,1,6\n6,d3,1,6\n6,d6,1,6\n8,d2,1,8\n8,d4,1,8\n"
    );
    assert_eq!(
        read_text(&directory, "growth.csv"),
        "worlds,species,in_one_world,in_two_worlds\n1,1,1,0\n2,4,4,0\n3,4,4,0\n4,5,4,1\n"
    );
    let species = read_text(&directory, "species.csv");
    let rows: Vec<Vec<_>> = species.lines().skip(1).map(|row| row.split(',').collect()).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0])), ["d2", "d3", "d4", "d5", "d6"]);
    assert_eq!(rows[0][..5], ["d2", "2", "2", "0.5", "2"]);
    assert_eq!(rows[0][7..], ["0.333333", "2", "6", "specimens/d2.txt"]);
    assert_eq!(read_text(&directory, "specimens/d2.txt"), "v1\t6 8\n");
}

#[test]
fn probing_resumes_and_reports_progress() {
    let directory = create_directory();
    let stopped =
        MockCensus { max_probes: 3, ..MockCensus::new(8, 1..=1) }.run_in(directory.path());
    assert!(matches!(stopped, Err(Error::Stopped)), "{stopped:?}");
    let state = take_snapshot(directory.path());

    // A kill may also leave the last record incomplete.
    let mut torn = state.clone();
    let journal = torn.iter_mut().find(|(name, _)| name.display().to_string().contains("probes-"));
    journal.unwrap().1.as_mut().unwrap().pop();
    for (state, resumed) in [(&state, 3), (&torn, 2)] {
        let (directory, model) = (restore_snapshot(state), MockCensus::new(8, 1..=1));
        let reports = model.run_in(directory.path()).unwrap();
        let probes = |done| Progress::new(Phase::Probes, done, 5, resumed);
        assert!(reports.contains(&probes(resumed)) && reports.last() == Some(&probes(5)));
        assert_eq!(model.get_call_counts(), (0, 5 - resumed));
        assert_eq!(take_snapshot(directory.path()), compute_snapshot(8, 1));
    }

    // The journal is not used for other worlds or another dynamics version.
    for (worlds, version) in [(12, 1), (8, 2)] {
        let directory = restore_snapshot(&state);
        MockCensus::new(worlds, 1..=version).run_in(directory.path()).unwrap();
        assert_eq!(take_snapshot(directory.path()), compute_snapshot(worlds, version));
    }
}

#[test]
fn unedited_specimens_are_replaced_and_deleted_ones_are_restored() {
    let directory = MockCensus::new(4, 1..=1).run_to_completion();
    let model = MockCensus::new(12, 1..=1);
    model.run_in(directory.path()).unwrap();
    assert_eq!(take_snapshot(directory.path()), compute_snapshot(12, 1));
    fs::remove_file(directory.path().join("specimens/d3.txt")).unwrap();
    restore_tables(directory.path(), JobModel::Census(&model), &NO_STOP, |_| ()).unwrap();
    assert_eq!(take_snapshot(directory.path()), compute_snapshot(12, 1));
}

#[test]
fn edited_and_added_specimens_stay_through_every_rewrite() {
    // The first two worlds hold no d4, so that name is free until the census is extended.
    let directory = MockCensus::new(2, 1..=1).run_to_completion();
    let names = ["specimens/d2.txt", "specimens/d4.txt", "specimens/notes.txt"];
    names.iter().for_each(|name| fs::write(directory.path().join(name), "mine").unwrap());
    let assert_preserved = |worlds, version| {
        let mut expected = compute_snapshot(worlds, version);
        expected.extend(names.map(|name| (name.into(), Some("mine".into()))));
        assert_eq!(take_snapshot(directory.path()), expected);
    };

    MockCensus::new(8, 1..=1).run_in(directory.path()).unwrap();
    assert_preserved(8, 1);
    fs::remove_file(directory.path().join("species.csv")).unwrap();
    MockCensus::new(8, 1..=1).run_in(directory.path()).unwrap();
    assert_preserved(8, 1);
    let model = MockCensus::new(12, 1..=2);
    let shards = ["1/2", "2/2"].map(|shard| run_shard(shard, 12, 2));
    merge(&shards, directory.path(), JobModel::Census(&model), &NO_STOP, |_| ()).unwrap();
    assert_preserved(12, 2);
}

#[test]
fn a_specimen_edited_between_commit_and_publication_stays() {
    let directory = MockCensus::new(4, 1..=1).run_to_completion();
    // An edited table stops the extension after its commit, as a kill could.
    let (model, table) = (MockCensus::new(8, 1..=1), directory.path().join("growth.csv"));
    let edit_table = |_| fs::write(&table, "").unwrap();
    let result = run_job(
        directory.path(),
        &model.spec,
        JobModel::Census(&model),
        None,
        &NO_STOP,
        edit_table,
    );
    assert!(result.unwrap_err().to_string().contains("growth.csv has been edited"));
    assert!(directory.path().join("unfinished/staged/manifest.json").exists());

    fs::remove_file(table).unwrap();
    edit_file(&directory, "specimens/d2.txt", |_| "mine".into());
    model.run_in(directory.path()).unwrap();
    assert_eq!(read_text(&directory, "specimens/d2.txt"), "mine");
    assert_eq!(read_text(&directory, "specimens/d3.txt"), "v1\t6 9 12\n");
}

#[test]
fn without_a_checksum_list_differing_specimens_are_backed_up() {
    let directory = MockCensus::new(4, 1..=1).run_to_completion();
    fs::remove_file(directory.path().join("specimens.sha256")).unwrap();
    edit_file(&directory, "specimens/d4.txt", |_| "mine".into());
    let before = take_snapshot(directory.path());
    MockCensus::new(4, 1..=1).run_in(directory.path()).unwrap();
    assert_eq!(take_snapshot(directory.path()), before);

    // The fifth world holds only a d3.
    MockCensus::new(5, 1..=1).run_in(directory.path()).unwrap();
    let backups = directory.path().join("specimens/previous");
    let contents = Vec::from_iter(take_snapshot(&backups).into_values().flatten());
    assert_eq!(contents, [&b"v1\t6\n"[..], b"mine"]);
    fs::remove_dir_all(backups).unwrap();
    assert_eq!(take_snapshot(directory.path()), compute_snapshot(5, 1));
}

#[test]
fn an_older_census_keeps_valid_worlds_and_is_otherwise_refused() {
    let unfinished = create_directory();
    let stopped =
        MockCensus { max_worlds: 5, ..MockCensus::new(8, 1..=1) }.run_in(unfinished.path());
    assert!(matches!(stopped, Err(Error::Stopped)), "{stopped:?}");
    let finished = MockCensus::new(8, 1..=1).run_to_completion();
    for (directory, new_worlds) in [(finished, 0), (unfinished, 3)] {
        let path = directory.path();
        assert_refused(path, "dynamics_version is 1, not 2", || {
            MockCensus::new(8, 2..=2).run_in(path)
        });
        // The upgrade itself resumes.
        let first = MockCensus { max_probes: 2, ..MockCensus::new(8, 1..=2) };
        assert!(matches!(first.run_in(path), Err(Error::Stopped)));
        let second = MockCensus::new(8, 1..=2);
        second.run_in(path).unwrap();
        assert_eq!((first.get_call_counts().0, second.get_call_counts()), (new_worlds, (0, 3)));
        assert_eq!(take_snapshot(path), compute_snapshot(8, 2));
        assert_refused(path, "dynamics_version is 2, not 1", || {
            MockCensus::new(8, 1..=1).run_in(path)
        });
    }
}

#[test]
fn shards_of_valid_versions_merge_into_the_current_one() {
    let (old, new) = (run_shard("1/2", 9, 1), run_shard("2/2", 9, 2));
    let output = create_directory();
    let merge_with = |shards: [&TempDir; 2], versions| {
        let model = MockCensus::new(9, versions);
        merge(&shards, output.path(), JobModel::Census(&model), &NO_STOP, |_| ())
    };
    assert_refused(output.path(), "has dynamics version 1", || merge_with([&old, &new], 2..=2));
    assert_refused(output.path(), "dynamics_version is 1, not 2", || {
        merge_with([&new, &old], 2..=2)
    });
    merge_with([&old, &new], 1..=2).unwrap();
    assert_eq!(take_snapshot(output.path()), compute_snapshot(9, 2));
}
