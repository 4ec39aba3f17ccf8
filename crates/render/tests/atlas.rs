//! The atlas's files, read back as a browser would, and the handling of its output directory.

mod common;

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use common::{create_grid, create_moving_world, create_world};
use rulespace_render::atlas::{Atlas, Catalog, Details, Entry, Matrix, Run, Summary};
use rulespace_render::{Error, Scene};
use serde_json::{Value, json};
use tempfile::tempdir;

const ATLAS_AND_NOTES: [&str; 5] =
    ["assets", "data", "index.html", "notes.txt", "rulespace-atlas.txt"];

fn create_atlas(rules: &[&str]) -> Atlas {
    let create_entry = |rule: &&str| Entry {
        summary: Summary {
            rule: rule.to_string(),
            outcome: "frozen".into(),
            values: vec![0.123_456_789, f64::NAN, 96_928_992.0],
            ..Summary::default()
        },
        details: Details {
            runs: vec![Run { seed: u64::MAX, outcome: "frozen".into(), ..Run::default() }],
            command: format!("rulespace run {rule}"),
            ..Details::default()
        },
    };
    let catalog = Catalog {
        title: rules[0].into(),
        outcomes: ["frozen", "gliders"].map(String::from).into(),
        measurements: ["speed", "spin", "size"].map(String::from).into(),
        ..Catalog::default()
    };
    Atlas { entries: rules.iter().map(create_entry).collect(), ..Atlas::new(catalog) }
}

fn create_single_disc() -> Vec<Scene> {
    vec![create_world(true, &[(0, 1.0, 1.0)], &[])]
}

fn build_atlas(atlas: &Atlas, directory: &Path, scenes: &[Scene]) -> Result<(), Error> {
    atlas.build(directory, |_| Some(scenes.to_vec()), |_, _| {}, &AtomicBool::new(false))
}

fn read_data(directory: &Path, name: &str) -> Value {
    let script = fs::read_to_string(directory.join(format!("data/{name}.js"))).unwrap();
    assert!(script.is_ascii() && !script.contains('<'));
    let json = script.strip_prefix(&format!("receive(\"{name}\",")).unwrap();
    serde_json::from_str(json.strip_suffix(");\n").unwrap()).unwrap()
}

fn list_names(directory: &Path) -> Vec<String> {
    let files = fs::read_dir(directory).unwrap();
    let mut names: Vec<_> = files.map(|f| f.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn decode_clip(scenes: &[Scene]) -> Vec<i64> {
    let directory = tempdir().unwrap();
    build_atlas(&create_atlas(&["a"]), directory.path(), scenes).unwrap();
    let clip = read_data(directory.path(), "clip-0");
    let compressed = BASE64_STANDARD.decode(clip["data"].as_str().unwrap()).unwrap();
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib(&compressed).unwrap();
    let decode_integer = |group: &[u8]| {
        let value = group.iter().rev().fold(0, |value, byte| value * 128 + i64::from(byte % 128));
        if value % 2 == 0 { value / 2 } else { -(value + 1) / 2 }
    };
    bytes.split_inclusive(|&byte| byte < 128).map(decode_integer).collect()
}

#[test]
fn a_clip_of_discs_decodes_to_half_its_resolution_across_the_periodic_boundary() {
    let get_coordinates =
        |time: f64| [80.0 + 7.3 * time, 3.0 - 0.4 * time * time, 50.0 + time % 2.0, 25.0];
    let create_scene = |time: u8| {
        let [x, y, other_x, other_y] = get_coordinates(time.into());
        let discs = [(2, x % 100.0, y.rem_euclid(50.0)), (time / 5, other_x, other_y)];
        create_world(true, &discs, if (1..3).contains(&time) { &[[1, 0]] } else { &[] })
    };
    let integers = decode_clip(&[0, 1, 2, 3, 4, 5].map(create_scene));
    assert_eq!(integers[..12], [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    assert_eq!(integers[12..22], [0, 1, 0, 1, 0, 1, 0, 1, 0, 0]);

    let tracks: Vec<_> = integers[22..].chunks(7).collect();
    assert_eq!(tracks.iter().map(|track| track[0]).collect::<Vec<_>>(), [2, 2, 1, 1]);
    for (index, track) in tracks.into_iter().enumerate() {
        let mut values = track[1..].to_vec();
        for _ in 0..track[0] {
            (1..6).for_each(|time| values[time] += values[time - 1]);
        }
        // The first track starts from its image nearest to the origin.
        let shift = [100.0, 0.0, 100.0, 50.0][index];
        for (time, values) in values.into_iter().enumerate() {
            let error = values as f64 - (get_coordinates(time as f64)[index] - shift) * 10.24;
            assert!(error.abs() <= 0.5, "track {index}, scene {time}: {error}");
        }
    }
}

#[test]
fn a_clip_of_cells_holds_the_changes() {
    let scenes = [create_grid(2, &[1, 0, 2, 0]), create_grid(2, &[1, 1, 1, 0])];
    assert_eq!(decode_clip(&scenes), [1, 0, 2, 0, 0, 1, 3, 0]);
}

#[test]
fn an_animation_over_its_size_limit_keeps_its_end() {
    let create_scene = |step: u64| {
        let get_noise = |disc: u64| ((step * 97 + disc).pow(3) % 10_007) as f64;
        let discs: Vec<_> = (0..40).map(|disc| (0, get_noise(disc) / 100.0, 25.0)).collect();
        Scene { step, ..create_world(true, &discs, &[]) }
    };
    let scenes: Vec<_> = (0..200).map(create_scene).collect();
    let get_stored_steps = |max_bytes| {
        let (mut atlas, directory) = (create_atlas(&["a", "b"]), tempdir().unwrap());
        atlas.clip_settings.max_bytes = max_bytes;
        build_atlas(&atlas, directory.path(), &scenes).unwrap();
        let get_size = |name| fs::metadata(directory.path().join("data").join(name)).unwrap().len();
        assert!(get_size("clip-0.js") + get_size("thumbnail-0.png") <= max_bytes as u64 / 2);
        read_data(directory.path(), "clip-0")["steps"].as_array().unwrap().clone()
    };
    assert_eq!(get_stored_steps(1_000_000).len(), 200);
    let steps = get_stored_steps(25_000);
    assert!((20..200).contains(&steps.len()) && steps.ends_with(&[199.into()]), "{steps:?}");
}

#[test]
fn names_stay_text_and_never_become_paths() {
    let name = "../</script><script>alert(\"'\u{2028}🦠\\\")</script>";
    let parent = tempdir().unwrap();
    let directory = parent.path().join("atlas");
    build_atlas(&create_atlas(&[name]), &directory, &create_single_disc()).unwrap();

    let index = read_data(&directory, "index");
    assert_eq!([&index["catalog"]["title"], &index["entries"][0]["rule"]], [name; 2]);
    assert_eq!(index["entries"][0]["values"], json!([0.123_457, null, 96_928_992]));
    let details = &read_data(&directory, "details-0")[0];
    assert_eq!(details["command"], format!("rulespace run {name}"));
    assert_eq!(details["runs"][0]["seed"], u64::MAX.to_string());
    assert_eq!(list_names(parent.path()), ["atlas"]);
    let files = ["clip-0.js", "details-0.js", "index.js", "thumbnail-0.png"];
    assert_eq!(list_names(&directory.join("data")), files);
}

#[test]
fn the_page_links_exactly_the_assets_written() {
    let directory = tempdir().unwrap();
    build_atlas(&create_atlas(&["a"]), directory.path(), &create_single_disc()).unwrap();
    let page = fs::read_to_string(directory.path().join("index.html")).unwrap();
    let mut linked: Vec<_> = page.split('"').filter_map(|s| s.strip_prefix("assets/")).collect();
    linked.sort_unstable();
    assert_eq!(linked, list_names(&directory.path().join("assets")));
}

#[test]
fn only_the_sample_is_simulated_and_a_failed_run_has_no_picture() {
    let mut atlas = create_atlas(&["a"; 20]);
    atlas.entries[13].summary.outcome = "gliders".into();
    atlas.clip_settings.max_clips = 4;
    let (directory, reports) = (tempdir().unwrap(), Mutex::new(Vec::new()));
    let result = atlas.build(
        directory.path(),
        |index| (index != 13).then(create_single_disc),
        |done, total| reports.lock().unwrap().push((done, total)),
        &AtomicBool::new(false),
    );
    result.unwrap();
    let mut reports = reports.into_inner().unwrap();
    reports.sort_unstable();
    assert_eq!(reports, [0, 1, 2, 3, 4].map(|done| (done, 4)));
    assert_eq!(read_data(directory.path(), "index")["pictures"][13], "failed");
    assert_eq!(list_names(&directory.path().join("data")).len(), 2 + 2 * 3);
}

#[test]
fn a_rebuild_replaces_the_atlas_only_when_complete_and_keeps_the_users_files() {
    let parent = tempdir().unwrap();
    let directory = parent.path().join("atlas");
    build_atlas(&create_atlas(&["old", "older"]), &directory, &create_single_disc()).unwrap();
    fs::write(directory.join("notes.txt"), "mine").unwrap();

    let stop = AtomicBool::new(false);
    let interrupt = |_| {
        let error = build_atlas(&create_atlas(&["concurrent"]), &directory, &create_single_disc())
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("another process is building {}", directory.display())
        );
        stop.store(true, Ordering::Relaxed);
        Some(create_single_disc())
    };
    let stopped = create_atlas(&["new"]).build(&directory, interrupt, |_, _| {}, &stop);
    assert!(stopped.unwrap_err().to_string().starts_with("stopped before the atlas was complete"));
    assert_eq!(read_data(&directory, "index")["catalog"]["title"], "old");
    assert_eq!(list_names(&directory), ATLAS_AND_NOTES);

    build_atlas(&create_atlas(&["new"]), &directory, &create_single_disc()).unwrap();
    assert_eq!(read_data(&directory, "index")["catalog"]["title"], "new");
    assert!(!directory.join("data/clip-1.js").exists());
    assert_eq!(fs::read_to_string(directory.join("notes.txt")).unwrap(), "mine");
    assert_eq!(list_names(&directory), ATLAS_AND_NOTES);
}

#[test]
fn a_build_recovers_from_a_kill_between_any_two_renames() {
    for rename_count in 0..=3 {
        let directory = tempdir().unwrap();
        let (path, staging) = (directory.path(), directory.path().join(".rulespace-staging"));
        build_atlas(&create_atlas(&["a", "b"]), path, &create_single_disc()).unwrap();
        build_atlas(&create_atlas(&["c", "d"]), &staging, &create_single_disc()).unwrap();
        fs::write(path.join("notes.txt"), "mine").unwrap();
        for name in &["index.html", "data", "assets"][..rename_count] {
            fs::rename(path.join(name), staging.join(format!(".{name}.old"))).unwrap();
        }
        build_atlas(&create_atlas(&["e"]), path, &create_single_disc()).unwrap();
        assert_eq!(list_names(path), ATLAS_AND_NOTES);
        assert_eq!(read_data(path, "index")["catalog"]["title"], "e");
        assert!(!path.join("data/clip-1.js").exists());
    }
}

#[test]
fn a_stopped_first_build_leaves_nothing() {
    let (parent, stop) = (tempdir().unwrap(), AtomicBool::new(true));
    let result =
        create_atlas(&["a"]).build(&parent.path().join("atlas"), |_| None, |_, _| {}, &stop);
    assert!(result.unwrap_err().to_string().starts_with("stopped before"));
    assert_eq!(list_names(parent.path()), [""; 0]);
}

#[test]
fn a_directory_that_is_not_an_atlas_is_unchanged() {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("index.html"), "mine").unwrap();
    for path in [directory.path(), &directory.path().join("index.html")] {
        let error = build_atlas(&create_atlas(&["a"]), path, &create_single_disc()).unwrap_err();
        let expected = format!("{} exists and is not an atlas: move it away first", path.display());
        assert_eq!(error.to_string(), expected);
        assert_eq!(list_names(directory.path()), ["index.html"]);
    }
}

#[test]
fn clips_and_thumbnails_do_not_depend_on_the_unit_of_length() {
    // Point particles are drawn at a hundredth of the longer side.
    for (radius, display_radius) in [(5.0, 5.0), (0.0, 4.0)] {
        let render = |unit: f64| {
            let (directory, scenes) = (tempdir().unwrap(), create_moving_world(unit, radius));
            build_atlas(&create_atlas(&["a"]), directory.path(), &scenes).unwrap();
            let clip = read_data(directory.path(), "clip-0");
            assert!((clip["radius"].as_f64().unwrap() / unit - display_radius).abs() < 1e-12);
            assert_eq!(clip["ticks"], json!([1024.0, 768.0]));
            (clip["data"].clone(), fs::read(directory.path().join("data/thumbnail-0.png")).unwrap())
        };
        let expected = render(1.0);
        for unit in [0.0025, 0.1, 0.37, 10.0] {
            assert!(render(unit) == expected, "radius {radius}, unit {unit}");
        }
    }
}

#[test]
fn inconsistent_tables_are_rejected() {
    let get_message = |modify: fn(&mut Entry)| {
        let mut atlas = create_atlas(&["a"]);
        modify(&mut atlas.entries[0]);
        build_atlas(&atlas, tempdir().unwrap().path(), &create_single_disc())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        get_message(|entry| entry.summary.values.clear()),
        "a: values: expected length 3, got 0"
    );
    assert_eq!(
        get_message(|entry| entry.summary.outcome.clear()),
        "a: outcome \"\" is not in outcomes"
    );
    let message = get_message(|entry| entry.details.matrix = Some(Matrix::default()));
    assert!(message.starts_with("a: expected a finite square matrix"), "{message}");
}
