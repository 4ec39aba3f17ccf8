//! The atlas of a search: a picture of each elite, in the cell of its descriptors.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use askama::Template;

use super::directory::{publish_site, write_file};
use super::entry_loop::render_entries;
use crate::still::encode_thumbnail;
use crate::{Error, GifWriter, Palette, Scene, Style, TRAIL_SCENES};

/// Only this many of the best entries are animated, which bounds the site's size.
const MAX_ANIMATIONS: usize = 150;

/// One axis of a map.
#[derive(Clone, Debug, Default)]
pub struct MapAxis {
    /// The descriptor.
    pub name: String,
    /// The index and label of each bin to show, ascending.
    pub bins: Vec<(usize, String)>,
}

/// One picture of a map.
#[derive(Clone, Debug)]
pub struct MapEntry {
    /// The rule's text.
    pub rule: String,
    /// Its bin on each axis.
    pub bins: [usize; 2],
    /// The text over its picture.
    pub caption: String,
    /// Names and values to list beside its animation.
    pub facts: Vec<(String, String)>,
    /// The command that replays the run shown.
    pub command: String,
}

/// A page with a grid of pictures. All its text is escaped.
#[derive(Clone, Debug)]
pub struct ArchiveMap {
    /// The heading.
    pub title: String,
    /// The paragraph below it.
    pub description: String,
    /// The horizontal and vertical axes.
    pub axes: [MapAxis; 2],
    /// The entries, best first, each in a cell of its own.
    pub entries: Vec<MapEntry>,
    /// The colours.
    pub palette: Palette,
}

#[derive(Template)]
#[template(path = "map.html")]
struct Page<'a> {
    map: &'a ArchiveMap,
    /// From the top, each row's label and the entry in each of its cells.
    rows: Vec<(&'a str, Vec<Option<usize>>)>,
    /// The extension of each entry's large picture, unless its run failed.
    extensions: Vec<Option<&'a str>>,
}

impl ArchiveMap {
    /// Writes the site as [`Atlas::build`](super::Atlas::build) does, with the same arguments.
    pub fn build(
        &self,
        directory: &Path,
        simulate: impl Fn(usize) -> Option<Vec<Scene>> + Sync,
        report_progress: impl Fn(usize, usize) + Sync,
        stop: &AtomicBool,
    ) -> Result<(), Error> {
        let indices = Vec::from_iter(0..self.entries.len());
        publish_site(directory, |staged| {
            let render_entry = |index: usize| {
                simulate(index)
                    .map(|scenes| self.write_pictures(staged, index, &scenes))
                    .transpose()
            };
            let extensions = render_entries(&indices, render_entry, report_progress, stop)?;
            let page = Page { map: self, rows: self.arrange_rows(), extensions }.to_string();
            write_file(staged, "assets/map.css", include_bytes!("../../templates/map.css"))?;
            write_file(staged, "index.html", page.as_bytes())
        })
    }

    /// Writes a thumbnail and any animation, and returns the extension of the larger.
    fn write_pictures(
        &self,
        directory: &Path,
        index: usize,
        scenes: &[Scene],
    ) -> Result<&'static str, Error> {
        let trail = &scenes[scenes.len().saturating_sub(TRAIL_SCENES as usize)..];
        write_file(
            directory,
            &format!("data/{index}.png"),
            &encode_thumbnail(trail, self.palette)?,
        )?;
        if index >= MAX_ANIMATIONS {
            return Ok("png");
        }
        let (mut bytes, style) = (Vec::new(), Style { palette: self.palette, pixels: None });
        let mut writer =
            GifWriter::new(&mut bytes, &scenes[0], style, &self.entries[index].command)?;
        scenes[1..].iter().try_for_each(|scene| writer.add_frame(scene))?;
        writer.finish()?;
        write_file(directory, &format!("data/{index}.gif"), &bytes).map(|()| "gif")
    }

    fn arrange_rows(&self) -> Vec<(&str, Vec<Option<usize>>)> {
        let indices: HashMap<_, _> = self.entries.iter().map(|entry| entry.bins).zip(0..).collect();
        let list_cells =
            |y| self.axes[0].bins.iter().map(|(x, _)| indices.get(&[*x, y]).copied()).collect();
        self.axes[1].bins.iter().rev().map(|(y, label)| (label.as_str(), list_cells(*y))).collect()
    }
}
