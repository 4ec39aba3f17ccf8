//! The server's listings, against the tables and the commands that query them.

use serde_json::{Value, json};

use super::client::{Server, parse_json};
use crate::sandbox::{Sandbox, TINY_WORLD, assert_success, get_column, get_number, parse_rows};

fn list_page(server: &Server, collection: &str, query: Value, offset: usize) -> Value {
    let request = json!({ "query": query, "offset": offset, "limit": 40 });
    parse_json(server.post(&format!("/api/{collection}/page"), &request))
}

fn list_texts<'a>(items: &'a Value, key: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn listings_of_the_built_in_results_are_those_of_top_and_similar() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let directory = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/binary-4");
    for (query, offset, arguments) in [
        (json!({}), 40, "top DIR --limit 80"),
        (
            json!({ "outcomes": ["gliders"], "tags": ["comet"], "sort": "spin", "isDescending": true }),
            0,
            "top DIR --where 'gliders and comet' --by spin --limit 40",
        ),
        (
            json!({ "condition": "drift_speed > 0.5", "sort": "alignment" }),
            0,
            "top DIR --where 'drift_speed > 0.5' --by alignment --ascending --limit 40",
        ),
        (json!({ "similar": "n4r332" }), 0, "similar n4r332 --in DIR --limit 40"),
    ] {
        let directory = shlex::try_quote(directory).unwrap();
        let expected = parse_rows(&sandbox.run(&arguments.replace("DIR", &directory)));
        let page = list_page(&server, "binary-4", query, offset);
        assert_eq!(list_texts(&page["entries"], "rule"), get_column(&expected[offset..], "rule"));
    }
    let page = list_page(&server, "binary-4", json!({ "condition": "drift_sped > 1" }), 0);
    assert!(page["error"].as_str().unwrap().contains("drift_speed"), "{page}");

    let found = server.post("/api/binary-3/find", &json!({ "text": "n3r105", "varied": [] }));
    let path = format!("/api/binary-3/entries/{}/details", parse_json(found)["entry"]["id"]);
    let (view, expected) = (parse_json(server.get(&path)), sandbox.run("neighbours n3r105"));
    assert_eq!(list_texts(&view["neighbours"], "rule"), get_column(&parse_rows(&expected), "rule"));
}

#[test]
fn a_compact_sweep_is_listed_and_its_rules_open() {
    let (sandbox, directory) = (Sandbox::new().with_fixtures(), "release-0.6.0/compact");
    let server = Server::start(&sandbox, directory);
    let page = list_page(&server, "results", json!({ "sort": "drift_speed" }), 0);
    let expected =
        parse_rows(&sandbox.run(&format!("top {directory} --by drift_speed --ascending")));
    assert_eq!(list_texts(&page["entries"], "rule"), get_column(&expected, "rule"));
    let view = parse_json(server.get("/api/results/entries/0/details"));
    assert_eq!(list_texts(&view["neighbours"], "rule").len(), 4);
}

#[test]
fn a_search_lists_its_elites_with_their_held_out_runs() {
    let sandbox = Sandbox::new();
    let search = "--colours 3 --evaluations 300 --maximise drift_speed";
    let descriptors = "--descriptors kinetic_energy,cluster_count";
    sandbox.run(&format!("search {search} {descriptors} {TINY_WORLD} --out out"));
    let (elites, runs) = (sandbox.read_table("out/elites.csv"), sandbox.read_table("out/runs.csv"));
    assert!(elites.len() > 2);

    let server = Server::start(&sandbox, "out");
    let page = list_page(&server, "results", json!({}), 0);
    assert_eq!(list_texts(&page["entries"], "rule"), get_column(&elites, "rule"));
    for (id, elite) in elites.iter().enumerate() {
        assert_eq!(page["entries"][id]["values"][0].as_f64(), Some(get_number(elite, "objective")));
        let view = parse_json(server.get(&format!("/api/results/entries/{id}/details")));
        let held_out =
            runs.iter().filter(|run| run["rule"] == elite["rule"] && run["role"] == "score");
        let seeds = Vec::from_iter(held_out.map(|run| run["seed"].as_str()));
        assert_eq!(list_texts(&view["runs"], "seed"), seeds);
        assert!(seeds.contains(&view["seed"].as_str().unwrap()));
    }
}

#[test]
fn stored_results_of_every_release_open_with_pictures_and_live_worlds() {
    let sandbox = Sandbox::new().with_fixtures();
    let names = ["census", "life-census", "scan", "bonded", "life", "elementary"];
    let directories = names.map(|name| format!("release-0.2.0/{name}"));
    for directory in directories.iter().map(String::as_str).chain([
        "finished",
        "census",
        "release-0.4.0/adaptive",
    ]) {
        let table = if directory.ends_with("census") { "species.csv" } else { "rules.csv" };
        let server = Server::start(&sandbox, directory);
        let row_count = sandbox.read_table(&format!("{directory}/{table}")).len();
        assert_eq!(list_page(&server, "results", json!({}), 0)["total"], row_count, "{directory}");
        assert!(server.get("/api/results/entries/0/thumbnail").1.starts_with(b"\x89PNG"));
        let spec = parse_json(server.get("/api/results/entries/0/details"))["world"].take();
        let mut socket = server.open_socket();
        let reply = socket.apply_edit(json!({ "kind": "open", "spec": spec }));
        assert_eq!(reply["type"], "world", "{directory}: {reply}");
        socket.run_to(20);
        let script = format!("{} --save replayed --overwrite", socket.get_command());
        assert_success(&mut sandbox.create_shell_command(&script));
        assert!(socket.export_file("state") == sandbox.read_bytes("replayed"), "{script}");
    }
}
