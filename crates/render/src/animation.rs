//! Looping animations, as GIF.

use std::io::Write;

use gif::{Encoder, Extension, Frame, Repeat};

use crate::error::ensure;
use crate::quantize::{TRANSPARENT_INDEX, build_colour_table, quantize_pixels};
use crate::rasterize::rasterize_scenes;
use crate::{Error, MAX_COLOURS, Palette, Scene, Style};

/// The default number of frames, which play in 4.5 seconds.
pub const GIF_FRAMES: u64 = 150;
/// The steps between those frames, in a world with the default time scale.
pub const GIF_EVERY: u64 = 5;

const DEFAULT_PIXELS: [u32; 2] = [400, 1024];
const FRAME_CENTISECONDS: u16 = 3;

/// Writes an animation frame by frame, holding only the previous frame in memory.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    style: Style,
    size: [u32; 2],
    previous_pixels: Vec<u8>,
}

impl<W: Write> GifWriter<W> {
    /// Starts an animation with its `first` frame, and stores `comment` in the file, in UTF-8.
    pub fn new(out: W, first: &Scene, style: Style, comment: &str) -> Result<Self, Error> {
        style.validate()?;
        first.validate()?;
        let size = style.compute_size(first, DEFAULT_PIXELS);
        let mut encoder = write_gif_header(out, size.map(|side| side as u16), style.palette)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[comment.as_bytes()])?;
        let mut writer = Self { encoder, style, size, previous_pixels: Vec::new() };
        writer.add_frame(first)?;
        Ok(writer)
    }

    /// Appends a frame.
    pub fn add_frame(&mut self, scene: &Scene) -> Result<(), Error> {
        scene.validate()?;
        let (palette, size) = (self.style.palette, self.style.compute_size(scene, DEFAULT_PIXELS));
        ensure!(size == self.size, "frame size: expected {:?} pixels, got {size:?}", self.size);
        let pixmap = rasterize_scenes(std::slice::from_ref(scene), palette, size);
        let pixels = quantize_pixels(&pixmap, &build_colour_table(palette, scene.count_colours()));

        // A delta frame is smaller when few discs move, and larger when it must erase many.
        let mut frame = self.compress_frame(pixels.clone());
        if !self.previous_pixels.is_empty() {
            let pairs = pixels.iter().zip(&self.previous_pixels);
            let delta = pairs.map(|(&new, &old)| if new == old { TRANSPARENT_INDEX } else { new });
            let delta_frame = self.compress_frame(delta.collect());
            frame = std::cmp::min_by_key(frame, delta_frame, |frame| frame.buffer.len());
        }
        self.previous_pixels = pixels;
        Ok(self.encoder.write_lzw_pre_encoded_frame(&frame)?)
    }

    /// Ends the file, flushes it and returns the writer.
    pub fn finish(self) -> Result<W, Error> {
        let mut out = self.encoder.into_inner()?;
        out.flush()?;
        Ok(out)
    }

    fn compress_frame(&self, pixels: Vec<u8>) -> Frame<'static> {
        let [width, height] = self.size.map(|side| side as u16);
        let mut frame = Frame::from_indexed_pixels(width, height, pixels, Some(TRANSPARENT_INDEX));
        frame.delay = FRAME_CENTISECONDS;
        frame.make_lzw_pre_encoded();
        frame
    }
}

/// Writes everything that precedes the comment.
pub(crate) fn write_gif_header<W: Write>(
    out: W,
    size: [u16; 2],
    palette: Palette,
) -> Result<Encoder<W>, Error> {
    let table = build_colour_table(palette, MAX_COLOURS);
    let mut encoder = Encoder::new(out, size[0], size[1], table.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    Ok(encoder)
}
