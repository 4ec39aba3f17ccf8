//! Scenes to pixels.

use rulespace_math::vector::{dot, subtract};
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Shader, Stroke, Transform};

use crate::palette::BOND_COLOUR;
use crate::{Content, Depth, Disc, Palette, Rgb, Scene};

/// The minimum radius of a disc in pixels, without which a large world would look empty.
const MIN_RADIUS: f64 = 0.6;
/// A trail segment shorter than this, in pixels, is merged with the next.
const MIN_SEGMENT_LENGTH: f64 = 2.0;
const TRAIL_OPACITY: f64 = 0.6;
const BOND_OPACITY: f64 = 0.7;
/// In three dimensions, the factors on a disc's radius at z = 0 and at the far side.
const DEPTH_SIZES: [f64; 2] = [1.25, 0.6];
/// The same for its contrast with the background.
const DEPTH_CONTRASTS: [f64; 2] = [1.0, 0.4];
/// The width of the dark outline that separates overlapping discs, as a share of their radius.
const OUTLINE_WIDTH: f64 = 0.15;

/// Draws the last of a validated sequence of `scenes`, with trails through the others.
pub(crate) fn rasterize_scenes(scenes: &[Scene], palette: Palette, size: [u32; 2]) -> Pixmap {
    let (scene, history) = scenes.split_last().expect("a validated sequence is not empty");
    let mut pixmap = Pixmap::new(size[0], size[1]).expect("a validated style gives a valid size");
    match &scene.content {
        Content::Cells { columns, states } => draw_cells(&mut pixmap, *columns, states, palette),
        Content::Discs { discs, radius, links } => {
            pixmap.fill(to_color(palette.get_background(), 1.0));
            let scale = [0, 1].map(|axis| f64::from(size[axis]) / scene.size[axis]);
            let radius = scene.get_display_radius(*radius).min(scene.get_longer_side());
            let radius = (radius * scale[0].min(scale[1])).max(MIN_RADIUS);
            let mut canvas = Canvas { pixmap: &mut pixmap, scene, palette, scale, radius };
            if let Some(depth) = &scene.depth {
                canvas.draw_in_depth(depth, history);
                return pixmap;
            }
            (0..discs.len()).for_each(|index| canvas.draw_trail(index, history, 1.0));
            for link in links {
                let [start, end] = link.map(|index| discs[index as usize].position);
                let ends = [start, scene.find_nearest_image(end, start)];
                canvas.draw_line(ends, 0.5 * radius, &to_paint(BOND_COLOUR, BOND_OPACITY));
            }
            for disc in discs {
                canvas.draw_disc(disc.position, radius, palette.get_colour(disc.colour.into()));
            }
        }
    }
    pixmap
}

/// Gives each pixel the mean colour of its cells: one cell when enlarging, many when shrinking.
fn draw_cells(pixmap: &mut Pixmap, columns: usize, states: &[u8], palette: Palette) {
    let (width, height) = (pixmap.width() as usize, pixmap.height() as usize);
    let get_cell_range = |pixel: usize, pixel_count: usize, cell_count: usize| {
        let first = pixel * cell_count / pixel_count;
        first..((pixel + 1) * cell_count / pixel_count).max(first + 1)
    };
    for (index, pixel) in pixmap.data_mut().as_chunks_mut().0.iter_mut().enumerate() {
        let x_range = get_cell_range(index % width, width, columns);
        let y_range = get_cell_range(index / width, height, states.len() / columns);
        let count = x_range.len() * y_range.len();
        let mut sum = [0; 3];
        for &state in y_range.flat_map(|row| &states[row * columns..][x_range.clone()]) {
            let rgb = match state {
                0 => palette.get_background(),
                _ => palette.get_colour(usize::from(state) - 1),
            };
            sum = [0, 1, 2].map(|channel| sum[channel] + usize::from(rgb[channel]));
        }
        let [red, green, blue] = sum.map(|total| (total / count) as u8);
        *pixel = [red, green, blue, u8::MAX];
    }
}

/// Takes points in the world's units. `radius` and line widths are in pixels.
struct Canvas<'a> {
    pixmap: &'a mut Pixmap,
    scene: &'a Scene,
    palette: Palette,
    scale: [f64; 2],
    radius: f64,
}

impl Canvas<'_> {
    /// Draws the discs from far to near, each with its trail. Far ones are smaller and dimmer.
    fn draw_in_depth(&mut self, depth: &Depth, history: &[Scene]) {
        let (discs, full_radius) = (self.scene.get_discs(), self.radius);
        let to_distance = |z: f64| match self.scene.periodic {
            true => (z / depth.size).rem_euclid(1.0),
            false => (z / depth.size).clamp(0.0, 1.0),
        };
        let mut order: Vec<_> = depth.positions.iter().map(|&z| to_distance(z)).zip(0..).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let background = self.palette.get_background();
        for (distance, index) in order {
            let [size, contrast] =
                [DEPTH_SIZES, DEPTH_CONTRASTS].map(|[near, far]| near + (far - near) * distance);
            self.radius = (full_radius * size).max(MIN_RADIUS);
            self.draw_trail(index, history, contrast);
            let Disc { colour, position, .. } = discs[index];
            let colour = self.palette.get_colour(colour.into());
            let dimmed = [0, 1, 2].map(|channel| {
                let [low, high] = [background[channel], colour[channel]].map(f64::from);
                (low + (high - low) * contrast).round() as u8
            });
            self.draw_disc(position, self.radius * (1.0 + OUTLINE_WIDTH), background);
            self.draw_disc(position, self.radius, dimmed);
        }
    }

    fn draw_disc(&mut self, centre: [f64; 2], radius: f64, colour: Rgb) {
        let paint = to_paint(colour, 1.0);
        for [[x, y], _] in self.find_images([centre; 2]) {
            if let Some(path) = PathBuilder::from_circle(x, y, radius as f32) {
                self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::default(), None);
            }
        }
    }

    /// Draws a line back through a disc's positions in `history`, narrowing and fading with age.
    /// It ends at a change of colour, since a particle that dies reappears elsewhere as food.
    fn draw_trail(&mut self, index: usize, history: &[Scene], contrast: f64) {
        let Disc { colour, position: mut start, .. } = self.scene.get_discs()[index];
        for (age, past) in history.iter().rev().enumerate() {
            let past_disc = &past.get_discs()[index];
            if past_disc.colour != colour {
                break;
            }
            let end = self.scene.find_nearest_image(past_disc.position, start);
            let [dx, dy] = subtract(end, start);
            let segment = [dx * self.scale[0], dy * self.scale[1]];
            if dot(segment, segment) >= MIN_SEGMENT_LENGTH * MIN_SEGMENT_LENGTH {
                let fade = 1.0 - (age as f64 + 0.5) / history.len() as f64;
                let paint = to_paint(
                    self.palette.get_colour(colour.into()),
                    TRAIL_OPACITY * contrast * fade,
                );
                self.draw_line([start, end], self.radius * (0.4 + 0.8 * fade), &paint);
                start = end;
            }
        }
    }

    fn draw_line(&mut self, ends: [[f64; 2]; 2], width: f64, paint: &Paint) {
        let stroke = Stroke { width: width as f32, ..Stroke::default() };
        for [start, end] in self.find_images(ends) {
            let mut path = PathBuilder::new();
            path.move_to(start[0], start[1]);
            path.line_to(end[0], end[1]);
            if let Some(path) = path.finish() {
                self.pixmap.stroke_path(&path, paint, &stroke, Transform::default(), None);
            }
        }
    }

    /// Returns the visible periodic images of a segment, in pixels: up to four at a corner.
    fn find_images(&self, ends: [[f64; 2]; 2]) -> impl Iterator<Item = [[f32; 2]; 2]> + use<> {
        let (periodic, margin) = (self.scene.periodic, self.radius + 1.0);
        let [x_images, y_images] = [0, 1].map(|axis| {
            let (side, scale) = (self.scene.size[axis], self.scale[axis]);
            let start = if periodic { ends[0][axis].rem_euclid(side) } else { ends[0][axis] };
            let end = start + (ends[1][axis] - ends[0][axis]);
            let shifts: &[f64] = if periodic { &[0.0, -1.0, 1.0] } else { &[0.0] };
            shifts
                .iter()
                .map(move |shift| [start, end].map(|x| (x + shift * side) * scale))
                .filter(move |[a, b]| a.max(*b) > -margin && a.min(*b) < side * scale + margin)
        });
        x_images.flat_map(move |x| {
            y_images.clone().map(move |y| [0, 1].map(|end| [x[end] as f32, y[end] as f32]))
        })
    }
}

fn to_color([red, green, blue]: Rgb, opacity: f64) -> Color {
    Color::from_rgba8(red, green, blue, (opacity * 255.0) as u8)
}

fn to_paint(rgb: Rgb, opacity: f64) -> Paint<'static> {
    Paint { shader: Shader::SolidColor(to_color(rgb, opacity)), ..Paint::default() }
}
