//! Writing the saves and the clipboard of Tom Mohr's particle-life-app.

use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use rulespace_render::{Content, Scene, Style, write_png};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::mohr_import::{APP_DT, APP_FRICTION_TIME, MAX_APP_RANGE, PARTICLE_COLUMNS};
use crate::error::{Result, bail};
use crate::rule::Rule;
use crate::settings::{Settings, Value};

const APP_CORE_RADIUS: &str = "0.3";
const THUMBNAIL_PIXELS: u32 = 256;

/// The format that the name of a file asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MohrFormat {
    Save,
    Clipboard,
}

impl MohrFormat {
    pub fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "zip" => Some(Self::Save),
            "tsv" => Some(Self::Clipboard),
            _ => None,
        }
    }

    /// Rejects a world that the app would run differently.
    pub fn check_world(self, settings: &Settings) -> Result<()> {
        let format_setting = |name| settings.get(name).map(Value::to_string).unwrap_or_default();
        let size = settings.get("size").map_or(&[][..], Value::get_sides);
        let cause = if format_setting("law") != "mohr" {
            "only runs --law mohr".into()
        } else if size.len() != 2 {
            "has only 2 dimensions".into()
        } else if format_setting("core_radius") != APP_CORE_RADIUS {
            format!("has a core_radius of {APP_CORE_RADIUS}, not {}", format_setting("core_radius"))
        } else if self == Self::Clipboard {
            return Ok(());
        } else if size[0] != size[1] {
            format!("has a square world, not {}", format_setting("size"))
        } else if get_number(settings, "range") > MAX_APP_RANGE * size[0] {
            format!("counts pairs twice at a range above a third of the size, {}", size[0])
        } else {
            return Ok(());
        };
        bail!("a .zip or .tsv file is for Tom Mohr's app, which {cause}; save to .json instead")
    }

    /// Writes a world that has passed [`Self::check_world`].
    pub fn write(
        self,
        mut output: impl Write + Seek,
        rule: &Rule,
        settings: &Settings,
        scene: &Scene,
    ) -> io::Result<()> {
        let matrix = if let Rule::Chase(rule) = rule {
            format_matrix(rule.weights())
        } else {
            String::new()
        };
        if self == Self::Clipboard {
            return output.write_all(matrix.as_bytes());
        }
        // Lengths are scaled to the unit square, and time so that a step is one of the app's.
        let (side, time_ratio) = (scene.size[0], get_number(settings, "dt") / APP_DT);
        let mut archive = ZipWriter::new(output);
        let options = SimpleFileOptions::DEFAULT;

        archive.start_file("particles.tsv", options)?;
        let mut table = BufWriter::new(&mut archive);
        writeln!(table, "{}", PARTICLE_COLUMNS.join("\t"))?;
        if let Content::Discs { discs, .. } = &scene.content {
            for disc in discs {
                let [x, y] = disc.position.map(|it| (it / side).clamp(0.0, 1.0));
                let [vx, vy] = disc.velocity.map(|it| f64::from(it) * time_ratio / side);
                writeln!(table, "{x}\t{y}\t{vx}\t{vy}\t{}", disc.colour)?;
            }
        }
        table.into_inner().map_err(|error| error.into_error())?;

        archive.start_file("physics.toml", options)?;
        let boundaries = if scene.periodic { "periodic" } else { "clamped" };
        let force = get_number(settings, "strength") * time_ratio * time_ratio;
        let radius = get_number(settings, "range") / side;
        let friction = libm::pow(get_number(settings, "friction"), APP_FRICTION_TIME / APP_DT);
        writeln!(archive, "boundaries = \"{boundaries}\"\nforce = {force:?}\nradius = {radius:?}")?;
        writeln!(archive, "friction = {friction:?}")?;

        archive.start_file("matrix.tsv", options)?;
        archive.write_all(matrix.as_bytes())?;

        archive.start_file("img.png", options)?;
        let style = Style { pixels: Some(THUMBNAIL_PIXELS), ..Style::default() };
        write_png(&mut archive, std::slice::from_ref(scene), style, &rule.to_string())
            .map_err(io::Error::other)?;
        archive.finish()?.flush()
    }
}

fn get_number(settings: &Settings, name: &str) -> f64 {
    if let Some(&Value::Number(number)) = settings.get(name) { number } else { f64::NAN }
}

/// Formats attractions as the app does, with more than its six decimals where they are needed.
fn format_matrix(weights: &[f32]) -> String {
    let format_entry = |&weight: &f32| {
        let attraction = 0.0 - weight;
        let shortest = attraction.to_string();
        let (whole, decimals) = shortest.split_once('.').unwrap_or((&shortest, ""));
        format!("{whole}.{decimals:0<6}")
    };
    let format_row =
        |row: &[f32]| row.iter().map(format_entry).collect::<Vec<_>>().join("\t") + "\n";
    weights.chunks(weights.len().isqrt()).map(format_row).collect()
}
