//! The WebSocket of one live world, which passes messages to and from its thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use axum::Router;
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use axum::routing::get;
use tokio::sync::Semaphore;

use crate::runner::{Command, Runner};
use crate::world::WorldOpener;

const MAX_OPEN_WORLDS: usize = 16;
/// A longer message gets an error, and its world runs on.
const MAX_COMMAND_BYTES: usize = 256 << 10;
/// A longer message is not read, and closes the connection.
const MAX_MESSAGE_BYTES: usize = 8 << 20;
const MAX_QUEUED_COMMANDS: usize = 64;
const MAX_QUEUED_REPLIES: usize = 4;

#[derive(Clone)]
struct Worlds {
    opener: Arc<dyn WorldOpener>,
    permits: Arc<Semaphore>,
}

pub(crate) fn create_router(opener: Arc<dyn WorldOpener>) -> Router {
    let worlds = Worlds { opener, permits: Semaphore::new(MAX_OPEN_WORLDS).into() };
    Router::new().route("/live", get(upgrade_connection)).with_state(worlds)
}

async fn upgrade_connection(State(worlds): State<Worlds>, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.on_upgrade(async |mut socket| {
        if let Err(reason) = relay_messages(&mut socket, worlds).await {
            let frame = CloseFrame { code: close_code::POLICY, reason: reason.into() };
            // Reading on until the client closes keeps a reset from discarding the reason.
            if socket.send(Message::Close(Some(frame))).await.is_ok() {
                while let Some(Ok(_)) = socket.recv().await {}
            }
        }
    })
}

/// Returns when the client has gone, or with the reason for closing, of at most 123 bytes.
async fn relay_messages(socket: &mut WebSocket, worlds: Worlds) -> Result<(), String> {
    let permit = worlds.permits.try_acquire_owned().map_err(|_| {
        format!("{MAX_OPEN_WORLDS} worlds are open, which is the limit; close another tab")
    })?;
    let (command_sender, commands) = mpsc::sync_channel(MAX_QUEUED_COMMANDS);
    let (reply_sender, mut replies) = tokio::sync::mpsc::channel(MAX_QUEUED_REPLIES);
    let stop = Arc::new(AtomicBool::new(false));
    let runner = Runner::new(worlds.opener, reply_sender, Arc::clone(&stop));
    let thread = std::thread::Builder::new().name("world".into()).spawn(move || {
        let _permit = permit;
        runner.run(&commands);
    });
    thread.map_err(|cause| format!("cannot start a thread: {}", cause.kind()))?;

    let result = loop {
        tokio::select! {
            reply = replies.recv() => {
                let Some(reply) = reply else { break Err("the world's thread has ended".into()) };
                if socket.send(reply).await.is_err() {
                    break Ok(());
                }
            }
            message = socket.recv() => match message {
                None | Some(Ok(Message::Close(_))) => break Ok(()),
                Some(Err(_)) => {
                    break Err(format!("expected a message of at most {MAX_MESSAGE_BYTES} bytes"));
                }
                Some(Ok(Message::Text(text))) => {
                    if command_sender.try_send(parse_command(&text)).is_err() {
                        break Err(format!("over {MAX_QUEUED_COMMANDS} commands are waiting"));
                    }
                }
                Some(Ok(_)) => {}
            }
        }
    };
    stop.store(true, Ordering::Relaxed);
    result
}

fn parse_command(text: &str) -> Result<Command, String> {
    if text.len() > MAX_COMMAND_BYTES {
        let length = text.len();
        return Err(format!(
            "expected a message of at most {MAX_COMMAND_BYTES} bytes, got {length}"
        ));
    }
    serde_json::from_str(text).map_err(|cause| format!("invalid command: {cause}"))
}
