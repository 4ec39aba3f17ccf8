//! One world, from its initial state to its row and its output files.

mod handle;
mod load;
mod output_file;
mod outputs;
mod run;
mod trajectory_file;

pub use handle::World;
pub(crate) use handle::{format_origin, format_seed_command};
pub use load::identify;
pub(crate) use load::{MAX_STATE_BYTES, add_path};
pub(crate) use output_file::{OutputFile, convert_render_error};
pub use outputs::Outputs;
pub use run::{Report, RunOptions};
