//! How much of each run to animate, which bounds the disk space and memory of an atlas.

/// The limit for worlds of the default size. All 3,411 ternary three-colour rules fit.
const MAX_CLIPS: usize = 3_500;
const MAX_BYTES: usize = 140_000_000;
const DEFAULT_DISC_COUNT: usize = 200;
const MAX_FRAMES: usize = 121;
/// The discs in all the frames of one clip, which a thread and a browser must hold in memory.
const MAX_DISCS_PER_CLIP: usize = 1_000_000;
/// A changing cell takes one bit per frame, and a moving disc about eight.
const CELLS_PER_DISC: usize = 8;

/// Which scenes to supply for an entry: the last `frame_count` of its run, `every` steps apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClipSettings {
    /// The number of scenes. A short run may supply fewer.
    pub frame_count: u64,
    /// The steps between them. The player interpolates the positions of discs.
    pub every: u64,
    /// The maximum number of entries to animate, though each outcome gets at least one.
    pub max_clips: usize,
    /// The disk space that those entries share equally. A longer clip loses its earliest frames.
    pub max_bytes: usize,
}

impl ClipSettings {
    /// Creates the settings for worlds of `count` discs with the default time scale.
    pub fn from_disc_count(count: usize) -> Self {
        let count = count.max(DEFAULT_DISC_COUNT);
        Self {
            frame_count: (MAX_DISCS_PER_CLIP / count).clamp(2, MAX_FRAMES) as u64,
            every: 10,
            max_clips: MAX_CLIPS * DEFAULT_DISC_COUNT / count,
            max_bytes: MAX_BYTES,
        }
    }

    /// Creates the settings for grids of `count` cells.
    pub fn from_cell_count(count: usize) -> Self {
        Self { every: 1, ..Self::from_disc_count(count / CELLS_PER_DISC) }
    }
}
