//! A live world has the bytes of `rulespace run`, edited or not.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::client::{Server, Socket, create_open_edit};
use crate::sandbox::{Sandbox, assert_success, get_number, parse_particles};

/// Each family, law and dimension, as the arguments of `Server::open_world`.
const WORLDS: [&str; 11] = [
    "n3r105 seed=3",
    "n3r105 particles=40 dimensions=3",
    "n3r105 particles=40 law=mohr",
    "n3r105 particles=40 law=codeparade",
    "n3r105 particles=40 law=hunar",
    "n3r105 particles=40 law=wave",
    "floating-life particles=40",
    "ring-cells particles=40",
    "eco-n3r36 particles=60 seed=2",
    "life size=32",
    "W110 size=41",
];

fn format_arguments(world: &str) -> String {
    world.replace(' ', " --")
}

fn create_setting_edit(name: &str, value: &str) -> Value {
    json!({ "kind": "setting", "name": name, "value": value })
}

/// Checks that the state, and the command that the page offers, give the same file as `arguments`.
#[track_caller]
fn assert_same_state(sandbox: &Sandbox, socket: &mut Socket, arguments: &str) {
    sandbox.run(&format!("run {arguments} --save expected --overwrite"));
    let state = String::from_utf8(socket.export_file("state")).unwrap();
    assert_eq!(state, sandbox.read_text("expected"), "{arguments}");
    let script = format!("{} --save replayed --overwrite", socket.get_command());
    assert_success(&mut sandbox.create_shell_command(&script));
    assert_eq!(state, sandbox.read_text("replayed"), "{script}");
}

#[test]
fn an_unedited_world_at_step_10000_has_the_bytes_of_run() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    for world in WORLDS {
        let mut socket = server.open_world(world);
        socket.send(json!({ "type": "step" }));
        socket.run_to(137);
        socket.run_to(10_000);
        assert_same_state(
            &sandbox,
            &mut socket,
            &format!("{} --steps 10000", format_arguments(world)),
        );
    }
}

#[test]
fn a_saved_edited_world_continues_identically_in_the_command() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let entry = json!({ "kind": "entry", "row": 1, "column": 2 });
    let weight = json!({ "kind": "entry", "row": 0, "column": 1, "value": -0.25 });
    let edits = [
        (WORLDS[0], vec![entry.clone(), weight.clone(), create_setting_edit("friction", "0.9")]),
        (WORLDS[1], vec![entry.clone(), create_setting_edit("boundary", "walls")]),
        (WORLDS[2], vec![weight, create_setting_edit("core_radius", "0.2")]),
        (WORLDS[3], vec![entry.clone()]),
        (WORLDS[4], vec![entry.clone()]),
        ("n3r105 particles=40", vec![create_setting_edit("law", "wave")]),
        (WORLDS[6], vec![entry.clone(), create_setting_edit("bond_length", "40")]),
        (WORLDS[7], vec![create_setting_edit("friction", "0.9")]),
        (WORLDS[8], vec![create_setting_edit("mutation_rate", "0.5")]),
        (WORLDS[9], vec![json!({ "kind": "entry", "row": 0, "column": 6 })]),
        (WORLDS[10], vec![entry]),
    ];
    for (world, edits) in edits {
        let (mut socket, mut step) = (server.open_world(world), 0);
        for edit in edits {
            step += 137;
            socket.run_to(step);
            let reply = socket.apply_edit(edit.clone());
            assert_eq!(reply["hasRestarted"], false, "{world}, {edit}: {reply}");
        }
        socket.run_to(step + 61);
        sandbox.write_file("saved", socket.export_file("state"));
        socket.run_to(step + 1061);
        assert_same_state(&sandbox, &mut socket, "--start saved --steps 1000");

        let arguments = format!("{} --steps {}", format_arguments(world), step + 1061);
        sandbox.run(&format!("run {arguments} --save unedited --overwrite"));
        assert_ne!(sandbox.read_text("unedited"), sandbox.read_text("expected"), "{world}");
    }
}

#[test]
fn frames_samples_and_labels_are_those_of_the_command() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let mut socket = server.open_socket();
    let reply = socket.apply_edit(create_open_edit("n3r105 particles=60"));
    let label = socket.receive_any().0["label"].take();
    let row = sandbox.run_world(&format!("n3r105 --particles 60 --steps {}", label["lastStep"]));
    assert_eq!((&label["firstStep"], &label["outcome"]), (&json!(0), &json!(row["outcome"])));
    assert_eq!(label["tags"], json!(Vec::from_iter(row["behaviours"].split_whitespace())));

    let samples = socket.run_to(1500);
    sandbox.run("run n3r105 --particles 60 --steps 1500 --series series.csv --save state.json");
    let (series, columns) = (sandbox.read_table("series.csv"), &reply["description"]["columns"]);
    assert_eq!(samples.len(), series.len());
    for (sample, row) in samples.iter().zip(&series) {
        assert_eq!(sample["step"].to_string(), row["step"]);
        for (index, column) in columns.as_array().unwrap().iter().enumerate() {
            let (column, actual) = (column.as_str().unwrap(), sample["values"][index].as_f64());
            let expected = (!row[column].is_empty()).then(|| get_number(row, column));
            let is_close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-5 * b.abs();
            let is_equal = actual.zip(expected).map_or(actual == expected, is_close);
            assert!(is_equal, "{column} at step {}: {actual:?}, {expected:?}", row["step"]);
        }
    }

    socket.send(json!({ "type": "pause" }));
    let (_, body) = socket.read_frame();
    let (coordinates, colours) = body.split_at(60 * 8);
    let (coordinates, _) = coordinates.as_chunks();
    for (index, [colour, x, y, ..]) in
        parse_particles(&sandbox.read_json("state.json")).into_iter().enumerate()
    {
        let position = [0, 1].map(|axis| f32::from_le_bytes(coordinates[2 * index + axis]));
        assert_eq!((colours[index], position), (colour as u8, [x as f32, y as f32]));
    }
}

#[test]
fn a_gif_has_the_frames_that_its_command_draws() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let mut socket = server.open_world("life size=16");
    socket.run_to(20);
    let gif = socket.export_file("gif");
    sandbox.run("run life --size 16 --steps 169 --gif life-step-20.gif");
    let expected = sandbox.read_bytes("life-step-20.gif");
    // The comments, which spell the command differently, precede the first frame's control block.
    let list_frames = |gif: &[u8]| {
        gif[gif.windows(3).position(|bytes| bytes == [0x21, 0xf9, 4]).unwrap()..].to_vec()
    };
    assert!(list_frames(&gif) == list_frames(&expected));
}

#[test]
fn pasted_text_starts_its_rule_and_bad_text_changes_nothing() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let mut socket = server.open_world("n3r105 particles=40");
    let create_edit = |text, signs| json!({ "kind": "text", "text": text, "signs": signs });
    socket.run_to(50);
    let state = socket.export_file("state");
    for (edit, cause) in [
        (create_edit("n3r512", "binary"), "rule number too large"),
        (create_edit("0.5 -1\n1 0", "binary"), "choose \"positive attracts\""),
        (create_edit("0 1\n1", "binary"), "the pasted matrix"),
        (create_setting_edit("friction", "2"), "friction"),
        (create_setting_edit("frcition", "1"), "friction"),
        (create_setting_edit("seed", "-1"), "seed must be a whole number"),
        (json!({ "kind": "entry", "row": 3, "column": 0 }), "no entry in row 3"),
        (json!({ "kind": "shuffle" }), "invalid command"),
    ] {
        let reply = socket.apply_edit(edit);
        assert_eq!(reply["type"], "refused");
        assert!(reply["message"].as_str().unwrap().contains(cause), "{cause}: {reply}");
    }
    assert_eq!(socket.export_file("state"), state);

    for (text, signs, rule) in [
        ("0,1\r\n0,0\r\n", "binary", "n2r2"),
        ("[[0.5, -1], [1, 0.25]]", "attraction", "n2w-0.5_1_-1_-0.25"),
        ("0.5\t-1\n1\t0.25", "weights", "n2w0.5_-1_1_0.25"),
        (" Game of Life ", "binary", "B3/S23"),
        ("rule 110", "binary", "W110"),
    ] {
        let reply = socket.apply_edit(create_edit(text, signs));
        assert_eq!(reply["description"]["spec"]["rule"], rule, "{reply}");
    }
    let link = "https://hunar4321.github.io/particle-life/particle_life.html#123";
    socket.apply_edit(create_edit(link, "binary"));
    socket.run_to(20);
    assert_same_state(&sandbox, &mut socket, &format!("'{link}' --steps 20"));
}

#[test]
fn an_ecosystem_lists_its_genomes_and_can_show_its_lineages() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let mut socket = server.open_world("eco-n3r0+n3r36 particles=80 living_share=0.5");
    let genomes = socket.receive_any().0["label"]["genomes"].take();
    assert_eq!(genomes, json!([["n3r0", 20], ["n3r36", 20]]));
    let colour_counts = [false, true].map(|shows_lineages| {
        socket.send(json!({ "type": "set-colouring", "showsLineages": shows_lineages }));
        let colours = socket.read_frame().1.split_off(80 * 8);
        BTreeSet::from_iter(colours).len()
    });
    assert_eq!(colour_counts, [3 + 1, 2 + 1], "each has one more for food");
}
