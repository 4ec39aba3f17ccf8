//! A running server, and clients of its HTTP and WebSocket interfaces.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use crate::sandbox::Sandbox;

const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Server {
    process: Child,
    /// Such as `127.0.0.1:7105`.
    pub address: String,
}

impl Server {
    /// Serves `directory`, or the built-in results if it is empty.
    pub fn start(sandbox: &Sandbox, directory: &str) -> Self {
        let mut command = sandbox.create_command(&format!("serve {directory} --port 0 --no-open"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let server = Self { process, address: url.replace("http://", "").replace("/\n", "") };
        assert!(server.address.starts_with("127.0.0.1:"), "serve {directory} printed {url:?}");
        server
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// Sends `head` and `body` as they are, and returns the status and the body of the response.
    pub fn send_request(&self, head: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut response) = (self.connect(), Vec::new());
        let length = body.len();
        let request =
            format!("{head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        // A server that refuses a body may close before it has read it all.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut response);
        let end = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response.split_off(end + 4))
    }

    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        self.send_request(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.address), "")
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Vec<u8>) {
        let headers = format!("Host: {}\r\nContent-Type: application/json", self.address);
        self.send_request(&format!("POST {path} HTTP/1.1\r\n{headers}"), &body.to_string())
    }

    pub fn open_socket(&self) -> Socket {
        Socket(
            tungstenite::client(format!("ws://{}/live", self.address), self.connect()).unwrap().0,
        )
    }

    /// Opens a world, given its rule and then settings such as `seed=3`, separated by spaces.
    #[track_caller]
    pub fn open_world(&self, text: &str) -> Socket {
        let mut socket = self.open_socket();
        let reply = socket.apply_edit(create_open_edit(text));
        assert_eq!(reply["type"], "world", "{text}: {reply}");
        socket
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[track_caller]
pub fn parse_json((status, body): (u16, Vec<u8>)) -> Value {
    assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
    serde_json::from_slice(&body).unwrap()
}

pub fn create_open_edit(text: &str) -> Value {
    let mut words = text.split(' ');
    let mut spec = json!({ "rule": words.next(), "settings": {} });
    for (name, value) in words.filter_map(|word| word.split_once('=')) {
        match name {
            "seed" | "specimen" => spec[name] = value.into(),
            _ => spec["settings"][name] = value.into(),
        }
    }
    json!({ "kind": "open", "spec": spec })
}

pub struct Socket(pub WebSocket<TcpStream>);

impl Socket {
    pub fn send(&mut self, command: Value) {
        self.0.send(command.to_string().into()).unwrap();
    }

    /// Returns the next message that is not a label, as its header and its arrays.
    pub fn receive(&mut self) -> (Value, Vec<u8>) {
        loop {
            let message = self.receive_any();
            if message.0["type"] != "label" {
                return message;
            }
        }
    }

    /// The end of the connection has the type `close`.
    pub fn receive_any(&mut self) -> (Value, Vec<u8>) {
        match self.0.read().unwrap() {
            Message::Text(text) => (serde_json::from_str(&text).unwrap(), Vec::new()),
            Message::Binary(bytes) => {
                let (length, rest) = bytes.split_first_chunk().unwrap();
                let (header, body) = rest.split_at(u32::from_le_bytes(*length) as usize);
                (serde_json::from_slice(header).unwrap(), body.into())
            }
            Message::Close(Some(frame)) => {
                (json!({ "type": "close", "message": *frame.reason }), Vec::new())
            }
            message => panic!("unexpected {message:?}"),
        }
    }

    pub fn request(&mut self, command: Value) -> (Value, Vec<u8>) {
        self.send(command);
        self.receive()
    }

    pub fn apply_edit(&mut self, edit: Value) -> Value {
        self.request(json!({ "type": "edit", "edit": edit })).0
    }

    pub fn read_frame(&mut self) -> (Value, Vec<u8>) {
        self.request(json!({ "type": "request-frame" }))
    }

    /// Runs to `step`, and returns the samples of the frames on the way.
    #[track_caller]
    pub fn run_to(&mut self, step: u64) -> Vec<Value> {
        self.send(json!({ "type": "run-to", "step": step }));
        let mut samples = Vec::new();
        loop {
            let (frame, _) = self.read_frame();
            assert_eq!(frame["type"], "frame", "{frame}");
            samples.extend_from_slice(frame["samples"].as_array().unwrap());
            if frame["isRunning"] == false {
                assert_eq!(frame["step"], step);
                return samples;
            }
        }
    }

    #[track_caller]
    pub fn export_file(&mut self, format: &str) -> Vec<u8> {
        let (header, bytes) = self.request(json!({ "type": "export", "format": format }));
        assert_eq!(header["type"], "file", "{header}");
        bytes
    }

    #[track_caller]
    pub fn get_command(&mut self) -> String {
        self.request(json!({ "type": "get-replay" })).0["text"].as_str().unwrap().into()
    }
}
