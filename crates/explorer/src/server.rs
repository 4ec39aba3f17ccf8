//! The listener and its routes.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};

use crate::collection::Collection;
use crate::world::WorldOpener;
use crate::{browse, guard, page, socket};

/// What a server serves.
pub struct Backend {
    /// The results to browse, each with its name in the address. The page opens on the first.
    pub collections: Vec<(String, Arc<dyn Collection>)>,
    /// The source of live worlds.
    pub worlds: Arc<dyn WorldOpener>,
    /// The number of pictures that may be simulated at once.
    pub thread_count: usize,
}

/// A socket on the loopback interface.
pub struct Server(TcpListener);

impl Server {
    /// Listens on `port`, or on a free one if it is 0.
    pub fn bind(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    /// Returns the address and the port.
    pub fn get_address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Answers requests until the process ends.
    pub fn run(self, backend: Backend) -> io::Result<()> {
        let api = browse::create_router(backend.collections, backend.thread_count);
        let router = Router::new()
            .route("/", get(page::get_page))
            .route("/assets/{name}", get(page::get_shared_asset))
            .route("/explorer/{name}", get(page::get_explorer_asset))
            .nest("/api", api.map_err(io::Error::other)?)
            .merge(socket::create_router(backend.worlds))
            .layer(middleware::from_fn(guard::reject_foreign_requests));
        self.0.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // Nagle's algorithm would hold back the end of a frame. Without the option it only lags.
            let listener = tokio::net::TcpListener::from_std(self.0)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, router).await
        })
    }
}
