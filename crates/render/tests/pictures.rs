//! Pictures, animations and trajectories, decoded again and compared with known answers.

mod common;

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use common::{create_grid, create_moving_world, create_world};
use rulespace_render::{
    Content, Depth, GifWriter, MAX_COLOURS, Palette, Rgb, Scene, Style, is_rulespace_image,
    read_xyz_run_id, write_png, write_xyz_frame,
};

const BACKGROUND: Rgb = [20, 55, 75];
const RED: Rgb = [250, 20, 20];
const BEIGE: Rgb = [200, 140, 100];
const BLUE: Rgb = [80, 170, 140];
const COMMAND: &str = "rulespace run --start 'клетка \"🦠\".json'";
/// Two pixels per unit of [`create_world`].
const STYLE: Style = Style { palette: Palette::Default, pixels: Some(200) };

/// Rows of pixels.
type Image = Vec<Vec<Rgb>>;

fn encode_png(scenes: &[Scene], style: Style) -> png::Reader<Cursor<Vec<u8>>> {
    let mut file = Vec::new();
    write_png(&mut file, scenes, style, COMMAND).unwrap();
    png::Decoder::new(Cursor::new(file)).read_info().unwrap()
}

fn render_pixels(scenes: &[Scene], style: Style) -> Image {
    let mut reader = encode_png(scenes, style);
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let row = reader.next_frame(&mut bytes).unwrap().line_size;
    bytes.chunks(row).map(|row| row.as_chunks().0.to_vec()).collect()
}

fn encode_gif(scenes: &[Scene], command: &str) -> Vec<u8> {
    let mut writer = GifWriter::new(Vec::new(), &scenes[0], STYLE, command).unwrap();
    scenes[1..].iter().for_each(|scene| writer.add_frame(scene).unwrap());
    writer.finish().unwrap()
}

#[test]
fn discs_have_the_articles_colours_and_their_true_area() {
    let scene = create_world(false, &[(0, 20.0, 10.0), (1, 50.0, 25.0), (2, 80.0, 40.0)], &[]);
    let rows = render_pixels(&[scene], STYLE);
    assert_eq!((rows[0].len(), rows.len()), (200, 100));
    assert_eq!(
        [rows[20][40], rows[50][100], rows[80][160], rows[0][0]],
        [RED, BEIGE, BLUE, BACKGROUND]
    );

    let get_coverage = |pixel: &Rgb| f64::from(pixel[0] - 20) / 230.0;
    let coverages: Vec<f64> = rows.iter().flat_map(|row| &row[..70]).map(get_coverage).collect();
    let area: f64 = coverages.iter().sum();
    assert!((area / (100.0 * std::f64::consts::PI) - 1.0).abs() < 0.03, "{area}");
    assert!(coverages.iter().filter(|coverage| (0.1..0.9).contains(*coverage)).count() > 20);
}

#[test]
fn a_disc_on_the_corner_shows_four_times_on_a_torus_and_once_between_walls() {
    let render_corners = |periodic, x| {
        let rows = render_pixels(&[create_world(periodic, &[(0, x, 0.5)], &[])], STYLE);
        [rows[0][0], rows[0][199], rows[99][0], rows[99][199]]
    };
    assert_eq!(render_corners(true, 0.5), [RED; 4]);
    assert_eq!(render_corners(true, -299.5), [RED; 4]);
    assert_eq!(render_corners(false, 0.5), [RED, BACKGROUND, BACKGROUND, BACKGROUND]);
}

#[test]
fn bonds_join_the_nearest_periodic_images() {
    let find_drawn_pixels = |periodic| {
        let scene = create_world(periodic, &[(0, 15.0, 25.0), (0, 85.0, 25.0)], &[[0, 1]]);
        let rows = render_pixels(&[scene], STYLE);
        [2, 100, 197].map(|x| rows[50][x] != BACKGROUND)
    };
    assert_eq!(find_drawn_pixels(true), [true, false, true]);
    assert_eq!(find_drawn_pixels(false), [false, true, false]);
}

#[test]
fn a_trail_fades_across_the_periodic_boundary() {
    let scenes = [75.0, 85.0, 95.0, 5.0, 15.0].map(|x| create_world(true, &[(0, x, 25.0)], &[]));
    let rows = render_pixels(&scenes, STYLE);
    let redness = [30, 14, 4, 180, 160, 100].map(|x| rows[50][x][0]);
    assert!(redness.is_sorted_by(|a, b| a > b), "{redness:?}");
    assert_eq!(rows[50][4], rows[50][196]);
    assert_eq!(rows[50][100], BACKGROUND);
}

#[test]
fn a_trail_ends_at_a_change_of_colour() {
    let discs = [(1, 20.0), (0, 50.0), (0, 70.0)];
    let scenes = discs.map(|(colour, x)| create_world(true, &[(colour, x, 25.0)], &[]));
    let rows = render_pixels(&scenes, STYLE);
    assert_ne!(rows[50][115], BACKGROUND);
    assert_eq!(rows[50][70], BACKGROUND);
}

#[test]
fn a_single_disc_is_visible_in_a_huge_thin_world() {
    let scene = Scene { size: [1e6, 50.0], ..create_world(true, &[(0, 5e5, 25.0)], &[]) };
    let rows = render_pixels(&[scene], Style::default());
    assert_eq!((rows[0].len(), rows.len()), (4096, 1));
    assert!(rows[0][2048][0] > 100);
}

#[test]
fn cells_are_sharp_when_enlarged_and_averaged_when_shrunk() {
    let rows = render_pixels(&[create_grid(3, &[1, 0, 0, 0, 0, 2])], Style::default());
    assert_eq!((rows[0].len(), rows.len()), (801, 534));
    assert_eq!([rows[266][266], rows[266][267], rows[267][534]], [RED, BACKGROUND, BEIGE]);

    let rows = render_pixels(&[create_grid(400, &[0, 1].repeat(400))], STYLE);
    assert_eq!(rows, [[[135, 37, 47]; 200]]);
}

#[test]
fn the_png_stores_its_command() {
    let reader = encode_png(&[create_world(true, &[], &[])], STYLE);
    let text = &reader.info().utf8_text[0];
    assert_eq!((text.keyword.as_str(), text.get_text().unwrap().as_str()), ("Comment", COMMAND));
}

#[test]
fn the_gif_loops_and_each_frame_matches_the_png() {
    let scenes = [10.0, 10.0, 13.3, 99.0].map(|x| {
        create_world(true, &[(0, x, 10.0), (2, 30.0, 35.0), (31, 60.0, 35.0), (1, 80.0, 35.0)], &[])
    });
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(Cursor::new(encode_gif(&scenes, COMMAND))).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);

    let mut screen = vec![[0; 3]; 200 * 100];
    let mut painted = Vec::new();
    for scene in scenes {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        let opaque = frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0);
        painted.push(opaque.clone().count());
        opaque.for_each(|(index, pixel)| screen[index].copy_from_slice(&pixel[..3]));
        let exact = render_pixels(&[scene], STYLE).concat();
        let errors = screen.as_flattened().iter().zip(exact.as_flattened());
        // Half a level of the longest gradient.
        assert!(errors.map(|(a, b)| a.abs_diff(*b)).max().unwrap() <= 17);
    }
    assert!(decoder.read_next_frame().unwrap().is_none());
    assert_eq!(painted[..2], [200 * 100, 0]);
}

#[test]
fn the_gif_stores_a_command_longer_than_one_block() {
    let command = COMMAND.repeat(7);
    let (first, rest) = command.as_bytes().split_at(255);
    let comment = [&[0x21, 0xFE, 255], first, &[rest.len() as u8], rest, &[0]].concat();
    let file = encode_gif(&[create_world(true, &[], &[])], &command);
    assert!(file.windows(comment.len()).any(|window| window == comment));
}

#[test]
fn a_trajectory_frame_is_extended_xyz() {
    let (mut file, scene) =
        (Vec::new(), create_world(true, &[(0, 1.5, 2.0), (2, 99.125, 0.0)], &[]));
    write_xyz_frame(&mut file, &scene, "12e4").unwrap();
    let expected = "2\nLattice=\"100 0 0 0 50 0 0 0 10\" Properties=species:S:1:pos:R:3:colour:I:1:\
        velo:R:3:momenta:R:3:masses:R:1:radius:R:1 pbc=\"T T F\" step=7 run_id=run-12e4\n\
        H 1.5 2 0 0 0.5 -0.25 0 0.5 -0.25 0 1 5\n\
        Li 99.125 0 0 2 0.5 -0.25 0 0.5 -0.25 0 1 5\n";
    assert_eq!(String::from_utf8(file).unwrap(), expected);
    assert_eq!(read_xyz_run_id(expected.as_bytes()).as_deref(), Some("12e4"));
    assert_eq!(read_xyz_run_id(expected.replace(" run_id=run-12e4", "").as_bytes()), None);
    assert_eq!(read_xyz_run_id(std::io::repeat(b'1')), None);
    let error = write_xyz_frame(Vec::new(), &create_grid(1, &[0]), "0").unwrap_err();
    assert_eq!(error.to_string(), "trajectory: expected particles, got a grid of cells");
}

fn set_radius(mut scene: Scene, value: f64) -> Scene {
    if let Content::Discs { radius, .. } = &mut scene.content {
        *radius = value;
    }
    scene
}

#[test]
fn point_particles_are_drawn_at_a_size_that_suits_their_density() {
    // A hundredth of the longer side, and a tenth of the spacing of 200 discs in 100 by 50.
    for (count, radius) in [(1, 1.0), (200, 0.5)] {
        let scene = create_world(true, &vec![(0, 20.0, 10.0); count], &[]);
        let [points, discs] = [0.0, radius].map(|radius| [set_radius(scene.clone(), radius)]);
        let rows = render_pixels(&points, Style::default());
        assert!(rows == render_pixels(&discs, Style::default()) && rows[80][160] == RED);
        assert_eq!(encode_gif(&points, ""), encode_gif(&discs, ""));

        let mut file = Vec::new();
        write_xyz_frame(&mut file, &points[0], "0").unwrap();
        let text = String::from_utf8(file).unwrap();
        assert!(text.contains(&format!("\"100 0 0 0 50 0 0 0 {}\"", 2.0 * radius)), "{text}");
        assert!(text.ends_with(" 1 0\n"), "{text}");
    }
}

#[test]
fn images_do_not_depend_on_the_unit_of_length() {
    // At radius 1.2 the default size is on a rounding boundary: 3 × 400 / 1.2 = 1000 pixels.
    for radius in [5.0, 1.2, 0.0] {
        let render = |unit| {
            let scenes = create_moving_world(unit, radius);
            (render_pixels(&scenes, Style::default()), encode_gif(&scenes, ""))
        };
        let expected = render(1.0);
        for unit in [0.0025, 0.1, 10.0] {
            assert!(render(unit) == expected, "radius {radius}, unit {unit}");
        }
    }
}

fn is_recognised(bytes: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    is_rulespace_image(file.path())
}

#[test]
fn images_with_a_rulespace_comment_are_recognised() {
    let scenes = [create_world(true, &[], &[])];
    let long_command = format!("rulespace run n32w{}", "-0.12345678_".repeat(1024));
    let is_png_recognised = |comment| {
        let mut file = Vec::new();
        write_png(&mut file, &scenes, STYLE, comment).unwrap();
        is_recognised(&file)
    };
    for (comment, expected) in
        [(COMMAND, true), (&long_command, true), ("", false), ("Figure 1, step 3", false)]
    {
        assert_eq!(is_png_recognised(comment), expected, "{comment}");
        assert_eq!(is_recognised(&encode_gif(&scenes, comment)), expected, "{comment}");
    }
    assert!(is_png_recognised("B3/S23, step 12"));
}

#[test]
fn released_images_are_recognised_unless_resaved_or_truncated() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/images");
    for name in ["0.2.0.png", "0.2.0.gif", "0.2.0-colour-blind.gif"] {
        let bytes = std::fs::read(directory.join(name)).unwrap();
        assert!(is_recognised(&bytes), "{name}");
        assert!((0..60).all(|length| !is_recognised(&bytes[..length])), "{name}");
    }
    // Pillow saved the first two again, with their comments.
    for name in ["resaved.png", "resaved.gif", "missing.png", "."] {
        assert!(!is_rulespace_image(&directory.join(name)), "{name}");
    }
}

#[test]
fn invalid_scenes_and_sizes_are_rejected() {
    let create_disc = |colour, x, links| create_world(true, &[(colour, x, 1.0)], links);
    let valid = create_disc(0, 1.0, &[]);
    let cases = [
        (vec![], "scenes: expected at least 1, got 0"),
        (
            vec![create_world(true, &[], &[]), valid.clone()],
            "scenes[1]: expected 0 discs in [100.0, 50.0], got 1 discs in [100.0, 50.0]",
        ),
        (vec![create_disc(0, f64::NAN, &[])], "discs[0]: expected a finite position, got NaN, 1"),
        (vec![create_disc(0, 1.0, &[[0, 1]])], "links: expected indices below 1, got 1"),
        (vec![create_disc(32, 1.0, &[])], "colours: expected at most 32, got 33"),
        (
            vec![set_radius(valid.clone(), -1.0)],
            "radius: expected a finite length of at least 0, got -1",
        ),
        (vec![create_grid(2, &[0; 3])], "states: expected whole rows of 2, got 3 cells"),
        (
            vec![Scene { size: [0.0, 1.0], ..valid.clone() }],
            "size: expected positive lengths, got [0.0, 1.0]",
        ),
    ];
    for (scenes, expected) in cases {
        assert_eq!(write_png(Vec::new(), &scenes, STYLE, "").unwrap_err().to_string(), expected);
    }
    let mut writer = GifWriter::new(Vec::new(), &valid, STYLE, "").unwrap();
    let error = writer.add_frame(&create_grid(1, &[0])).unwrap_err();
    assert_eq!(error.to_string(), "frame size: expected [200, 100] pixels, got [200, 200]");
    let error = write_png(Vec::new(), &[valid], Style { pixels: Some(8193), ..STYLE }, "");
    assert_eq!(error.unwrap_err().to_string(), "pixels: expected 16 to 8192, got 8193");
}

#[test]
fn a_full_output_buffer_is_an_error() {
    let scenes = [create_world(true, &[(0, 1.0, 1.0)], &[])];
    let png_error = write_png(&mut [0; 200][..], &scenes, STYLE, "").err();
    let gif_error = GifWriter::new(&mut [0; 900][..], &scenes[0], STYLE, "").err();
    for error in [png_error, gif_error] {
        assert_eq!(error.unwrap().to_string(), "failed to write whole buffer");
    }
}

#[test]
fn palettes_have_distinct_names_and_colours() {
    for palette in [Palette::Default, Palette::ColourBlind] {
        assert_eq!(palette.to_string().parse::<Palette>().unwrap(), palette);
        let names: HashSet<_> =
            (0..MAX_COLOURS).map(|index| palette.get_colour_name(index)).collect();
        assert_eq!(names.len(), MAX_COLOURS);
        let mut seen = vec![palette.get_background()];
        for index in 0..MAX_COLOURS {
            let colour = palette.get_colour(index);
            let get_distance =
                |other: &Rgb| (0..3).map(|c| u32::from(colour[c].abs_diff(other[c]))).sum();
            let min_distance: u32 = seen.iter().map(get_distance).min().unwrap();
            assert!(
                min_distance >= if index < 10 { 80 } else { 40 },
                "{palette} {index}: {min_distance}"
            );
            seen.push(colour);
        }
    }
    assert_eq!("Color_Blind".parse::<Palette>().unwrap(), Palette::ColourBlind);
    let message = "neon".parse::<Palette>().unwrap_err().to_string();
    assert_eq!(message, "palette: expected default or colour-blind, got \"neon\"");
}

#[test]
fn far_discs_are_smaller_dimmer_and_behind_near_ones() {
    let discs = [(0, 20.0, 25.0), (2, 20.0, 25.0), (0, 50.0, 25.0), (0, 80.0, 25.0)];
    let depth =
        Depth { size: 10.0, positions: vec![0.0, 5.0, 0.0, 10.0], velocities: vec![0.0; 4] };
    let scene = Scene { depth: Some(depth), ..create_world(false, &discs, &[]) };
    let row = &render_pixels(&[scene], STYLE)[50];
    assert_eq!([row[40], row[100], row[160]], [RED, RED, [112, 41, 53]]);
    let count_pixels = |x: usize| row[x - 20..x + 20].iter().filter(|&&it| it == row[x]).count();
    assert!(count_pixels(100).abs_diff(25) <= 1 && count_pixels(160).abs_diff(12) <= 2);
}
