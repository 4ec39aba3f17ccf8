//! What the server refuses, and what it frees.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::client::{Server, create_open_edit, parse_json};
use crate::sandbox::Sandbox;

#[track_caller]
fn assert_message(reply: &Value, kind: &str, cause: &str) {
    assert!(reply["type"] == kind && reply["message"].as_str().unwrap().contains(cause), "{reply}");
}

#[test]
fn foreign_hosts_and_origins_are_refused() {
    let server = Server::start(&Sandbox::new(), "");
    let host = format!("Host: {}", server.address);
    for (headers, is_allowed) in [
        (host.clone(), true),
        (format!("{host}\r\nOrigin: http://{}", server.address), true),
        ("Host: localhost:8000\r\nOrigin: http://localhost:8000".into(), true),
        ("Host: example.com".into(), false),
        ("Host: 127.0.0.1.example.com".into(), false),
        ("Host: example.com@localhost".into(), false),
        ("Accept: */*".into(), false),
        (format!("{host}\r\nOrigin: http://example.com"), false),
        (format!("{host}\r\nOrigin: http://127.0.0.1:1"), false),
        (format!("{host}\r\nOrigin: null"), false),
    ] {
        for path in ["/", "/api/collections", "/live"] {
            let (status, _) = server.send_request(&format!("GET {path} HTTP/1.1\r\n{headers}"), "");
            assert_eq!(status != 403, is_allowed, "{path}: {status} for {headers}");
        }
    }
    let headers = format!("HTTP/1.1\r\n{host}\r\nSec-Fetch-Site: cross-site");
    let statuses = ["/", "/api/binary-1/entries/0/thumbnail"]
        .map(|path| server.send_request(&format!("GET {path} {headers}"), "").0);
    assert_eq!(statuses, [200, 403]);
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_directory_is_served_and_nothing_is_written() {
    let sandbox = Sandbox::new().with_fixtures();
    let row = sandbox.read_table("census/species.csv").remove(0);
    let specimen = sandbox.get_path("census").join(&row["specimen"]);
    std::fs::rename(&specimen, sandbox.get_path("outside.json")).unwrap();
    std::os::unix::fs::symlink(sandbox.get_path("outside.json"), specimen).unwrap();
    let before = sandbox.hash_files("");

    let server = Server::start(&sandbox, "census");
    for path in [
        "/manifest.json",
        "/../state.json",
        "/assets/../../state.json",
        "/assets/..%2F..%2Fstate.json",
        "/explorer/%2e%2e%2fstate.json",
        "/api/..%2Ffinished/entries/0",
        "/api/results/entries/999",
    ] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert_eq!(parse_json(server.get("/api/results/entries/0/details"))["command"], "");
    assert_eq!(server.get("/api/results/entries/0/clip").0, 204);
    assert_eq!(server.get("/api/results/entries/1/clip").0, 200);
    let mut socket = server.open_socket();
    for (species, cause) in
        [(&*row["species"], "outside the census"), ("../../state", "no species")]
    {
        let edit = create_open_edit(&format!("floating-life specimen={species}"));
        assert_message(&socket.apply_edit(edit), "refused", cause);
    }
    socket.apply_edit(create_open_edit("life size=16"));
    socket.export_file("gif");
    assert!(sandbox.hash_files("") == before);
}

#[test]
fn a_directory_that_cannot_be_served_and_a_port_in_use_are_errors() {
    let sandbox = Sandbox::new().with_fixtures();
    let server = Server::start(&sandbox, "finished");
    let port = server.address.rsplit(':').next().unwrap();
    sandbox.assert_rejected(&format!("serve --no-open --port {port}"), "cannot listen on port");
    std::fs::remove_file(sandbox.get_path("finished/rules.csv")).unwrap();
    for (directory, cause) in
        [("absent", "absent"), ("unfinished", "unfinished"), ("finished", "rules.csv")]
    {
        sandbox.assert_rejected(&format!("serve {directory} --no-open --port 0"), cause);
    }
}

#[test]
fn large_worlds_and_messages_are_refused_with_their_limits() {
    let server = Server::start(&Sandbox::new(), "");
    let mut socket = server.open_world("n3r105");
    for (world, cause) in [
        ("n3r105 particles=100001", "at most 100000 particles"),
        ("eco-n3r particles=100001", "at most 100000 particles"),
        ("n3r105 particles=100000 size=200", "pairs"),
        ("life size=2049", "at most 4194304 cells"),
        ("life:T2049", "at most 4194304 cells"),
        ("W110 size=65537", "at most 65536 cells"),
        (&"1".repeat(300_000), "at most 262144 bytes"),
    ] {
        assert_message(&socket.apply_edit(create_open_edit(world)), "refused", cause);
    }
    assert_eq!(socket.read_frame().0["content"]["count"], 200);

    let query = json!({ "query": {}, "offset": 0, "limit": 501 });
    assert_eq!(server.post("/api/binary-1/page", &query).0, 400);
    let query = json!({ "text": "1".repeat(300_000), "varied": [] });
    assert_eq!(server.post("/api/binary-1/find", &query).0, 413);
}

#[test]
fn open_worlds_are_limited_and_a_closed_connection_frees_its_own() {
    let server = Server::start(&Sandbox::new(), "");
    let mut sockets = Vec::from_iter((0..16).map(|_| server.open_world("W110 size=16")));
    assert_message(&server.open_socket().receive().0, "close", "16 worlds are open");
    sockets[15].send(json!({ "type": "run-to", "step": 1_u64 << 39 }));
    drop(sockets.pop());
    let start_time = Instant::now();
    while server.open_socket().apply_edit(create_open_edit("n3r105"))["type"] != "world" {
        assert!(start_time.elapsed() < Duration::from_secs(20), "the world was not freed");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_slow_client_gets_the_current_frame_and_no_backlog() {
    let server = Server::start(&Sandbox::new(), "");
    let mut socket = server.open_world("n3r105 particles=24");
    socket.send(json!({ "type": "run-to", "step": 2000 }));
    // A queued frame would arrive in place of the command.
    while !socket.get_command().ends_with("--steps=2000") {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(socket.read_frame().0["step"], 2000);
}
