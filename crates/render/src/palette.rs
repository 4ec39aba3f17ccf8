//! The colours of particles and of outcomes.

use crate::Error;

/// Red, green and blue, in sRGB.
pub type Rgb = [u8; 3];

/// The number of colours in a palette.
pub const MAX_COLOURS: usize = 32;

pub(crate) const BOND_COLOUR: Rgb = [205, 215, 220];

type NamedColour = (&'static str, Rgb);

/// The first three are those of Artem Yashin's article, whose "blue" is a blue-green.
const DEFAULT: [NamedColour; 8] = [
    ("red", [250, 20, 20]),
    ("beige", [200, 140, 100]),
    ("blue", [80, 170, 140]),
    ("yellow", [250, 225, 60]),
    ("violet", [160, 110, 250]),
    ("white", [245, 245, 245]),
    ("sky", [80, 185, 255]),
    ("orange", [255, 135, 0]),
];

/// Masataka Okabe and Kei Ito's Color Universal Design set, with white in place of black.
const COLOUR_BLIND: [NamedColour; 8] = [
    ("vermilion", [213, 94, 0]),
    ("yellow", [240, 228, 66]),
    ("sky", [86, 180, 233]),
    ("white", [255, 255, 255]),
    ("green", [0, 158, 115]),
    ("mauve", [204, 121, 167]),
    ("blue", [0, 114, 178]),
    ("amber", [230, 159, 0]),
];

/// Both palettes continue with these, the most distinct first.
const CONTINUATION: [NamedColour; MAX_COLOURS - 8] = [
    ("lime", [110, 230, 50]),
    ("magenta", [245, 50, 190]),
    ("pink", [255, 180, 205]),
    ("cyan", [50, 245, 235]),
    ("cobalt", [50, 95, 245]),
    ("olive", [140, 140, 25]),
    ("grey", [140, 148, 155]),
    ("crimson", [185, 30, 80]),
    ("mint", [175, 255, 190]),
    ("brown", [145, 85, 35]),
    ("lavender", [195, 185, 255]),
    ("forest", [35, 140, 50]),
    ("coral", [255, 110, 110]),
    ("purple", [155, 35, 195]),
    ("cream", [255, 228, 170]),
    ("teal", [0, 130, 145]),
    ("orchid", [245, 135, 250]),
    ("gold", [200, 170, 45]),
    ("slate", [105, 115, 180]),
    ("emerald", [0, 220, 135]),
    ("plum", [150, 85, 125]),
    ("ice", [170, 225, 235]),
    ("brick", [180, 55, 30]),
    ("sage", [160, 190, 120]),
];

/// A background and [`MAX_COLOURS`] named colours. It parses from, and prints as, its name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Palette {
    /// `default`: the article's red, beige and blue-green on dark blue.
    #[default]
    Default,
    /// `colour-blind`: Okabe and Ito's eight colours on near black.
    ColourBlind,
}

impl Palette {
    /// Returns the colour of empty space.
    pub fn get_background(self) -> Rgb {
        match self {
            Self::Default => [20, 55, 75],
            Self::ColourBlind => [18, 20, 26],
        }
    }

    /// Returns the colour at `index` modulo [`MAX_COLOURS`].
    pub fn get_colour(self, index: usize) -> Rgb {
        self.get_named_colour(index).1
    }

    /// Returns the name of that colour, which is one lower-case word.
    pub fn get_colour_name(self, index: usize) -> &'static str {
        self.get_named_colour(index).0
    }

    fn get_named_colour(self, index: usize) -> NamedColour {
        match (self, index % MAX_COLOURS) {
            (Self::Default, index @ ..8) => DEFAULT[index],
            (Self::ColourBlind, index @ ..8) => COLOUR_BLIND[index],
            (_, index) => CONTINUATION[index - 8],
        }
    }
}

impl std::str::FromStr for Palette {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_lowercase().replace(['-', '_', ' '], "").as_str() {
            "default" => Ok(Self::Default),
            "colourblind" | "colorblind" => Ok(Self::ColourBlind),
            _ => Err(Error::Invalid(format!(
                "palette: expected default or colour-blind, got {name:?}"
            ))),
        }
    }
}

/// Returns the colour of an outcome in the atlas and in plots, from Okabe and Ito's set.
pub fn get_outcome_colour(outcome: &str) -> Option<Rgb> {
    let name = match outcome {
        "frozen" | "still" => "sky",
        "chasing" | "gear" => "amber",
        "chaotic" | "unstable" => "mauve",
        "gliders" | "glider" | "survived" => "green",
        "periodic" | "oscillator" => "yellow",
        "dead" | "extinct" => "blue",
        _ => return None,
    };
    COLOUR_BLIND.iter().find(|colour| colour.0 == name).map(|colour| colour.1)
}
