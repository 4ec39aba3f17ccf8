//! The `serve` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use rulespace_explorer::Server;

use super::terminal::print_message;
use crate::error::bail;
use crate::explorer::create_backend;
use crate::{Palette, Result};

/// A fixed port keeps bookmarks working from one start to the next.
const DEFAULT_PORT: u16 = 7105;

/// Browse results and watch live worlds in a web browser
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace serve
  rulespace serve results --port 8000 --no-open")]
pub(super) struct Serve {
    /// A finished sweep, census or search [default: the built-in results of the binary rules]
    #[arg(value_name = "DIR")]
    directory: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 picks a free one [default: 7105, or a free one if that is in use]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// The colours: default or colour-blind
    #[arg(long, value_name = "NAME", default_value = "default")]
    palette: Palette,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let server = match self.port {
            Some(port) => Server::bind(port),
            None => Server::bind(DEFAULT_PORT).or_else(|_| Server::bind(0)),
        };
        let port = self.port.unwrap_or(0);
        let server = server.or_else(|cause| bail!("cannot listen on port {port}: {cause}"))?;
        // The server's threads are outside the pool that `--threads` sized, and use the global one.
        // That is already built only in a process that has used the library before.
        let thread_count = rayon::current_num_threads();
        let _ = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build_global();
        let backend = create_backend(self.directory.as_deref(), self.palette, thread_count)?;

        let address = format!("http://{}/", server.get_address()?);
        writeln!(io::stdout(), "{address}")?;
        print_message("The explorer is running. Press Ctrl-C to stop it.");
        if !self.no_open
            && let Err(cause) = open::that_detached(&address)
        {
            print_message(format_args!("cannot open a browser ({cause}); open {address} yourself"));
        }
        server.run(backend).or_else(|cause| bail!("the server stopped: {cause}"))
    }
}
