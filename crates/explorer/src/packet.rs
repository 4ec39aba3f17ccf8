//! Binary messages, which `assets/packet.js` decodes.
//!
//! A packet is the length of its header as a `u32`, the header as JSON padded with spaces to a
//! multiple of four bytes, and then arrays. All numbers are little-endian.

use rulespace_render::{Content, Scene};
use serde_json::{Value, json};

use crate::collection::Point;

/// Starts a packet, to which the arrays are appended.
pub(crate) fn encode_header(header: &Value) -> Vec<u8> {
    let mut text = header.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    [&(text.len() as u32).to_le_bytes(), &text[..]].concat()
}

/// Discs are their coordinates as `f32`, their bonds as pairs of `u32`, and their colours as `u8`.
/// Cells are their states as `u8`.
pub(crate) fn encode_frame(mut header: Value, scene: &Scene) -> Vec<u8> {
    let sides = scene.get_sides();
    header["size"] = json!(sides);
    header["periodic"] = json!(scene.periodic);
    match &scene.content {
        Content::Cells { columns, states } => {
            header["content"] = json!({ "kind": "cells", "columns": columns });
            [&encode_header(&header), &states[..]].concat()
        }
        Content::Discs { discs, radius, links } => {
            header["content"] = json!({
                "kind": "discs",
                "count": discs.len(),
                "bondCount": links.len(),
                "radius": scene.get_display_radius(*radius),
            });
            let mut packet = encode_header(&header);
            for index in 0..discs.len() {
                for axis in 0..sides.len() {
                    packet.extend((scene.get_coordinate(index, axis) as f32).to_le_bytes());
                }
            }
            packet.extend(links.as_flattened().iter().flat_map(|index| index.to_le_bytes()));
            packet.extend(discs.iter().map(|disc| disc.colour));
            packet
        }
    }
}

/// The arrays are the ids and the outcome indices as `u32`, then x and y as `f32`.
pub(crate) fn encode_points(points: &[Point]) -> Vec<u8> {
    let mut packet = encode_header(&json!({ "count": points.len() }));
    packet.reserve_exact(16 * points.len());
    packet.extend(points.iter().flat_map(|point| point.id.to_le_bytes()));
    packet.extend(points.iter().flat_map(|point| point.outcome_index.to_le_bytes()));
    for axis in 0..2 {
        packet.extend(points.iter().flat_map(|point| point.position[axis].to_le_bytes()));
    }
    packet
}
