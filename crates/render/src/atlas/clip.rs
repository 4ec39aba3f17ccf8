//! The compressed encoding of an entry's animation, which `assets/clip.js` decodes.
//!
//! The data is a list of integers, encoded as zigzag LEB128, then zlib, then base64.
//!
//! For discs: each frame's colours, minus those of the previous frame; then for each frame the
//! number of bonds made or broken, and their ends; then for each disc and each of its two or three
//! axes a track. A track is 1 or 2, and then the unwrapped fixed-point coordinates, differenced
//! that many times.
//!
//! For cells: each frame's states, XORed with those of the previous frame.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::scene::validate_sequence;
use crate::still::encode_thumbnail;
use crate::{Content, Error, Palette, Scene};

/// The fixed-point steps along the longer side, which exceed the player's width in CSS pixels.
const RESOLUTION: f64 = 1024.0;
const COMPRESSION_LEVEL: u8 = 6;
/// The number of scenes in a thumbnail's trails.
const THUMBNAIL_SCENES: usize = 15;

/// Encodes a small PNG of the last of a clip's `scenes`.
pub fn encode_clip_thumbnail(scenes: &[Scene], palette: Palette) -> Result<Vec<u8>, Error> {
    encode_thumbnail(&scenes[scenes.len().saturating_sub(THUMBNAIL_SCENES)..], palette)
}

/// Encodes `scenes`, oldest first, for the page's player.
pub fn encode_clip(scenes: &[Scene]) -> Result<Value, Error> {
    let last = validate_sequence(scenes)?;
    let steps: Vec<u64> = scenes.iter().map(|scene| scene.step).collect();
    let size = last.get_sides();
    let mut clip = json!({ "size": size, "periodic": last.periodic, "steps": steps });
    let mut encoder = Encoder(Vec::new());
    match &last.content {
        Content::Discs { discs, radius, .. } => {
            // The factor keeps rounding errors, which depend on the unit, from adding a step.
            let scale = RESOLUTION / last.get_longer_side() * (1.0 - 1e-12);
            let resolution: Vec<_> = size.iter().map(|side| (side * scale).ceil()).collect();
            encoder.write_colours(scenes, discs.len());
            encoder.write_bonds(scenes);
            for index in 0..discs.len() {
                for (axis, (&side, &resolution)) in size.iter().zip(&resolution).enumerate() {
                    encoder.write_track(scenes, index, axis, side, resolution);
                }
            }
            clip["kind"] = json!("discs");
            clip["count"] = json!(discs.len());
            clip["radius"] = json!(last.get_display_radius(*radius));
            clip["ticks"] = json!(resolution);
        }
        Content::Cells { columns, states } => {
            encoder.write_cells(scenes, states.len());
            clip["kind"] = json!("cells");
            clip["columns"] = json!(columns);
            clip["rows"] = json!(states.len() / columns);
        }
    }
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&encoder.0, COMPRESSION_LEVEL);
    clip["data"] = BASE64_STANDARD.encode(compressed).into();
    Ok(clip)
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn write_integer(&mut self, value: i64) {
        let mut rest = ((value << 1) ^ (value >> 63)) as u64;
        while rest >= 0x80 {
            self.0.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.0.push(rest as u8);
    }

    fn write_colours(&mut self, scenes: &[Scene], disc_count: usize) {
        let mut previous = vec![0; disc_count];
        for scene in scenes {
            for (disc, previous) in scene.get_discs().iter().zip(&mut previous) {
                self.write_integer(i64::from(disc.colour) - *previous);
                *previous = disc.colour.into();
            }
        }
    }

    fn write_bonds(&mut self, scenes: &[Scene]) {
        let mut previous = BTreeSet::new();
        for scene in scenes {
            let Content::Discs { links, .. } = &scene.content else { continue };
            let current: BTreeSet<_> = links.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
            let changed: Vec<_> = current.symmetric_difference(&previous).copied().collect();
            self.write_integer(changed.len() as i64);
            changed.as_flattened().iter().for_each(|&end| self.write_integer(end.into()));
            previous = current;
        }
    }

    /// Second differences are smaller for a travelling disc, and first ones for a vibrating disc.
    fn write_track(
        &mut self,
        scenes: &[Scene],
        index: usize,
        axis: usize,
        side: f64,
        resolution: f64,
    ) {
        let mut position = 0.0;
        let coordinates = scenes.iter().map(|scene| {
            let wrapped = scene.get_coordinate(index, axis);
            let image_count =
                if scene.periodic { ((wrapped - position) / side).round() } else { 0.0 };
            position = wrapped - image_count * side;
            // Saturating at 32 bits keeps the differences from overflowing.
            i64::from((position / side * resolution).round() as i32)
        });
        let first = compute_differences(coordinates);
        let second = compute_differences(first.iter().copied());
        let sum_abs = |values: &[i64]| values.iter().skip(2).map(|value| value.abs()).sum::<i64>();
        let (order, values) =
            if sum_abs(&second) < sum_abs(&first) { (2, second) } else { (1, first) };
        self.write_integer(order);
        values.into_iter().for_each(|value| self.write_integer(value));
    }

    fn write_cells(&mut self, scenes: &[Scene], cell_count: usize) {
        let mut previous = &vec![0; cell_count];
        for scene in scenes {
            let Content::Cells { states, .. } = &scene.content else { continue };
            states.iter().zip(previous).for_each(|(a, b)| self.write_integer((a ^ b).into()));
            previous = states;
        }
    }
}

fn compute_differences(values: impl Iterator<Item = i64>) -> Vec<i64> {
    values.scan(0, |previous, value| Some(value - std::mem::replace(previous, value))).collect()
}
