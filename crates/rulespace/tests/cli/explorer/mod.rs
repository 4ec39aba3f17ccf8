//! `rulespace serve`, through the messages that its page sends. `tests/browser` drives the page.

mod browsing;
mod client;
mod limits;
mod live_worlds;
