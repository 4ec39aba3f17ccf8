//! Renders scenes as images, animations, trajectories and a browsable atlas.
//!
//! A [`Scene`] is a snapshot of a world, independent of its model and of its unit of length.
//!
//! ```
//! use rulespace_render::{Content, Disc, Scene, Style, write_png};
//!
//! let disc = Disc { colour: 0, position: [200.0, 150.0], velocity: [0.0, 0.0] };
//! let content = Content::Discs { discs: vec![disc], radius: 5.0, links: Vec::new() };
//! let scene = Scene { size: [400.0, 300.0], periodic: true, step: 0, content, depth: None };
//!
//! let mut file = Vec::new();
//! write_png(&mut file, &[scene], Style::default(), "rulespace run n1r0")?;
//! assert!(file.starts_with(b"\x89PNG"));
//! # Ok::<(), rulespace_render::Error>(())
//! ```

pub mod atlas;

mod animation;
mod error;
mod gsd;
mod muller;
mod palette;
mod provenance;
mod quantize;
mod rasterize;
mod scene;
mod still;
mod style;
mod xyz;

pub use animation::{GIF_EVERY, GIF_FRAMES, GifWriter};
pub use error::Error;
pub use gsd::{GsdWriter, read_gsd_run_id};
pub use muller::{MullerBand, MullerPlot};
pub use palette::{MAX_COLOURS, Palette, Rgb, get_outcome_colour};
pub use provenance::is_rulespace_image;
pub use scene::{Content, Depth, Disc, Scene};
pub use still::{TRAIL_EVERY, TRAIL_SCENES, write_png};
pub use style::{PIXELS, Style};
pub use xyz::{read_xyz_run_id, write_xyz_frame};
