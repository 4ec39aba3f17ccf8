//! Scenes for the tests.

use rulespace_render::{Content, Disc, Scene};

/// Creates a 100 by 50 world of discs of radius 5, each given as colour, x and y.
pub fn create_world(periodic: bool, discs: &[(u8, f64, f64)], links: &[[u32; 2]]) -> Scene {
    let to_disc = |&(colour, x, y)| Disc { colour, position: [x, y], velocity: [0.5, -0.25] };
    let discs = discs.iter().map(to_disc).collect();
    let content = Content::Discs { discs, radius: 5.0, links: links.to_vec() };
    Scene { size: [100.0, 50.0], periodic, step: 7, content, depth: None }
}

/// Creates a periodic grid with one unit per cell.
pub fn create_grid(columns: usize, states: &[u8]) -> Scene {
    let size = [columns as f64, (states.len() / columns) as f64];
    let content = Content::Cells { columns, states: states.to_vec() };
    Scene { size, periodic: true, step: 0, content, depth: None }
}

/// Creates six scenes of 30 moving discs on a 400 by 300 torus, with lengths multiplied by `unit`.
pub fn create_moving_world(unit: f64, radius: f64) -> Vec<Scene> {
    let create_scene = |step: u64| {
        let create_disc = |index: u8| {
            let (phase, distance) = (f64::from(index), 7.0 * step as f64);
            let x = (97.137 * phase + distance * (phase + 0.5).cos()).rem_euclid(400.0);
            let y = (61.713 * phase + distance * (phase + 0.5).sin()).rem_euclid(300.0);
            Disc { colour: index % 3, position: [x * unit, y * unit], velocity: [0.0; 2] }
        };
        let discs = (0..30).map(create_disc).collect();
        let content = Content::Discs { discs, radius: radius * unit, links: vec![[0, 4]] };
        Scene { size: [400.0 * unit, 300.0 * unit], periodic: true, step, content, depth: None }
    };
    (0..6).map(create_scene).collect()
}
